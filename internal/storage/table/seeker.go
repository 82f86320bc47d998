package table

import (
	"cmp"

	"qserver/internal/storage/disk"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Probes is some questions for a Seeker, one in each row.
type Probes struct {
	Rows int
	// Equal has a vector for each column of the series, of that column's type less its modifier.
	Equal []*vector.Vector
	// NullsMatch has a NULL in Equal find the rows with a NULL. Otherwise it finds none.
	NullsMatch bool
	// Bounds are on the column after the series. A NULL in one finds no row.
	Bounds []Bound
}

// Bound is "column Op value", for an inequality.
type Bound struct {
	Op     types.CompareOp
	Values *vector.Vector
}

// Seeker finds the rows of many series through an index, for the inner side of a join. It is for one goroutine.
type Seeker struct {
	search *indexSearch
	// rows is made with the first batch.
	rows *indexRows

	probes Probes
	// probe is the one that is being answered.
	probe  int
	bounds []bound
	owners []int32
}

// NewSeeker returns a seeker that has no probes yet. It reads nothing.
func (v *View) NewSeeker(options ScanOptions, order IndexOrder) *Seeker {
	return &Seeker{search: v.newIndexSearch(options, order)}
}

// Start drops the rows that are left, and takes up some probes, which must stay as they are while it answers them.
func (s *Seeker) Start(probes Probes) {
	if s.probes, s.probe = probes, -1; s.rows != nil {
		s.rows.stop()
	}
}

// Next returns the next rows, at least one, with the probe that each answers, or nil at the end.
// They come by probe and then in the index's order, and are good until the next call.
func (s *Seeker) Next() (rows *vector.Batch, probes []int32, err error) {
	if s.rows == nil {
		damage := disk.Guard(func() { err = s.search.findRuns() })
		s.rows = new(s.search.newRows(nil))
		s.rows.nextSeries, s.rows.failure = s.nextProbe, cmp.Or(damage, err)
	}
	s.owners = s.owners[:0]
	rows, err = s.rows.nextBatch(s.noteOwners)
	return rows, s.owners, err
}

func (s *Seeker) noteOwners() {
	for len(s.owners) < s.rows.gather.rows {
		s.owners = append(s.owners, int32(s.probe))
	}
}

func (s *Seeker) nextProbe() bool {
	for s.probe+1 < s.probes.Rows {
		if s.probe++; s.readProbe() {
			s.rows.startSeries(s.bounds)
			return true
		}
	}
	return false
}

// readProbe sets the walk's prefix and the bounds, and reports whether any row can answer.
func (s *Seeker) readProbe() bool {
	for i, values := range s.probes.Equal {
		if s.rows.prefix[i] = values.Value(s.probe); s.rows.prefix[i].Null && !s.probes.NullsMatch {
			return false
		}
	}
	s.bounds = s.bounds[:0]
	for _, b := range s.probes.Bounds {
		switch value, fixed := b.Values.Value(s.probe), s.search.fixed; {
		case value.Null:
			return false
		case len(fixed) == 0:
			s.bounds = append(s.bounds, bound{b.Op, value})
		case !b.Op.Holds(s.search.key[s.search.order.Series].Type.Compare(fixed[0], value)):
			return false
		}
	}
	return true
}

// Blocks counts the blocks that rows were read from, each time that the seeker came to one.
func (s *Seeker) Blocks() BlockCounts {
	if s.rows == nil {
		return BlockCounts{}
	}
	return BlockCounts{Read: s.rows.blocks}
}
