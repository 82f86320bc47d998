package seek

import (
	"slices"

	"qserver/internal/executor/pipeline"
	"qserver/internal/executor/scan"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
)

// search is what an index join asks of its table. The workers share it, and it does not change after start.
type search struct {
	*pipeline.Scope
	builder Builder
	node    *plan.IndexJoin

	// outerColumns are those of the outer batches, and columns those that are read from the table.
	outerColumns, columns []*plan.Column
	// values make a probe of an outer row: one for each key, and then one for each of the bounds.
	values []plan.Expr
	bounds []*plan.Compare
	// stored are the terms that storage applies, and rest those that are tested on what it gives.
	stored, rest []plan.Expr

	// order has the sort keys of a Nearest, of which the index gives the first indexed, in direction.
	order     []sortKey
	indexed   int
	direction function.Direction
	// readsTies says that the rows which the index cannot tell from the last
	// one wanted must be read too, and keepsTies that those equal in order are put out.
	readsTies, keepsTies bool

	// The rest are set by start. A probe needs count matches, or with 0 all, and drops the first offset.
	count, offset int64
	predicates    []filter.Predicate
	tree          *partitionTree
}

type sortKey struct {
	position int
	function.Direction
}

func (k sortKey) compare(t *types.Type, a, b types.Value) int {
	switch {
	case a.Null && b.Null:
		return 0
	case a.Null != b.Null && a.Null == k.NullsFirst:
		return -1
	case a.Null != b.Null:
		return 1
	case k.Descending:
		return t.Compare(b, a)
	}
	return t.Compare(a, b)
}

func newSearch(scope *pipeline.Scope, builder Builder, n *plan.IndexJoin, outerColumns, wanted []*plan.Column) *search {
	keys, bounds, others := n.Search()
	s := &search{Scope: scope, builder: builder, node: n, outerColumns: outerColumns, bounds: bounds}
	for _, term := range slices.Concat(keys, bounds) {
		s.values = append(s.values, term.Right)
	}
	for _, term := range others {
		if _, _, ok := n.Inner.StoredTerm(term); ok && !s.varies(term) {
			s.stored = append(s.stored, term)
		} else {
			s.rest = append(s.rest, term)
		}
	}
	read := append(slices.Clip(s.rest), n.Condition)
	if n.Nearest == nil {
		s.columns = pipeline.ColumnsRead(n.Inner, wanted, read...)
		return s
	}
	for _, key := range n.Nearest.Order {
		read = append(read, key.Value)
	}
	s.columns = pipeline.ColumnsRead(n.Inner, wanted, read...)
	for _, key := range n.Nearest.Order {
		s.order = append(s.order, sortKey{slices.Index(s.columns, key.Value.(*plan.Column)), key.Direction})
	}
	if s.indexed = n.Nearest.Indexed; s.indexed > 0 {
		s.direction = s.order[0].Direction
	}
	s.keepsTies, s.readsTies = n.Nearest.Ties, n.Nearest.Ties || s.indexed < len(s.order)
	return s
}

// varies reports whether a term may judge a row of the table differently for another outer row, or in another run.
func (s *search) varies(term plan.Expr) bool { return !s.Inputs.IsInvariant(s.node.Inner, term) }

// start computes what is the same for all probes, and reports whether the index can serve them.
func (s *search) start() bool {
	if s.tree != nil {
		return true
	}
	s.predicates = nil
	for _, term := range s.stored {
		simple, column, _ := s.node.Inner.StoredTerm(term)
		predicate, err := scan.PredicateOf(s.Eval, simple, column)
		if err != nil {
			return false
		}
		s.predicates = append(s.predicates, predicate)
	}
	switch {
	case s.node.Nearest != nil:
		if !s.computeCount() {
			return false
		}
	case s.node.Kind == plan.SemiJoin, s.node.Kind == plan.AntiJoin, s.node.Kind == plan.MarkJoin:
		s.count = 1
	}
	s.tree = s.newPartitionTree()
	return true
}

func (s *search) computeCount() bool {
	rowCount := func(e plan.Expr) (int64, bool) {
		if e == nil {
			return 0, true
		}
		value, err := s.Eval.Value(e)
		return value.Word, err == nil && !value.Null && value.Word >= 0 && value.Word <= plan.MostNearest
	}
	count, counts := rowCount(s.node.Nearest.Count)
	offset, skips := rowCount(s.node.Nearest.Offset)
	s.count, s.offset = offset+count, offset
	return counts && skips && count > 0
}

// canStream reports whether the rows that storage gives for a batch of probes need no picking or sorting.
func (s *search) canStream() bool {
	return s.tree.partitions == nil && (s.count == 0 || (len(s.rest) == 0 && !s.readsTies && s.offset == 0))
}
