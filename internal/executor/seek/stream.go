package seek

import "qserver/internal/vector"

// stream is the finder that passes on what the index gives. That is in order for any
// number of probes of one table, and for one probe of any number of partitions.
type stream struct {
	*searcher
	probes []int32
	// leaves are the tables that are yet to be searched.
	leaves []*partitionTree
	isOpen bool
}

func (s *stream) start() { s.startOn(vector.AllRows(s.outer.Rows)) }

func (s *stream) startOn(probes []int32) {
	s.probes, s.leaves, s.isOpen = probes, s.leaves[:0], false
	// The visit fails only if its visitor does.
	_ = s.visit(s.tree, probes, visitor{search: func(leaf *partitionTree, _ []int32) error {
		s.leaves = append(s.leaves, leaf)
		return nil
	}})
}

func (s *stream) next() (matches, error) {
	for s.isOpen || len(s.leaves) > 0 {
		if !s.isOpen {
			s.open(s.leaves[0], s.probes, s.count)
			s.leaves, s.isOpen = s.leaves[1:], true
		}
		found, err := s.read()
		if err != nil {
			return matches{}, err
		}
		if s.isOpen = found.rows != nil; s.isOpen {
			return s.residual.keep(s.outer, found)
		}
	}
	return matches{}, nil
}
