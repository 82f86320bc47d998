package scan

import (
	"errors"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/executor/pipeline"
	"qserver/internal/plan"
	"qserver/internal/storage"
	"qserver/internal/vector"
)

// ErrImpatient ends the rows of a path that has used up its Patience. Those before it were the first in its order.
var ErrImpatient = errors.New("the index has cost more than a sort")

// indexOrder returns the order of an ordered path in the terms of one stored table.
func indexOrder(n *plan.Scan, leaf *catalog.Relation, limit int64) storage.IndexOrder {
	order := n.Path.Order
	return storage.IndexOrder{
		Key: n.Table.Counterparts(n.Path.Columns, leaf), Series: order.Series, Descending: order.Descending,
		SeriesDescending: order.SeriesDescending, NullsFirst: order.NullsFirst, Limit: limit,
	}
}

// seriesLimit returns the most rows that are needed of each series, or 0. Storage counts those that pass its
// predicates, so it must have all of them.
func (s *tableScan) seriesLimit() int64 {
	if !s.isExact {
		return 0
	}
	limit := s.node.Path.Order.Limit
	if s.firstRows != nil && *s.firstRows > 0 && len(s.filters) == 0 && (limit == 0 || int64(*s.firstRows) < limit) {
		return int64(*s.firstRows)
	}
	return limit
}

// inTurn returns one reader for all the rows of an ordered path, given the runs of its stored tables.
func (s *tableScan) inTurn(runs [][]*catalog.Relation) pipeline.Reader {
	if s.listsSeries() {
		return &seriesReader{scan: s, leaves: slices.Concat(runs...)}
	}
	spent := new(int64)
	newRun := func(leaves []*catalog.Relation, columns []catalog.ColumnID) pipeline.Reader {
		return &runReader{leafReader: s.newLeafReader(columns), columns: columns, leaves: leaves, spent: spent}
	}
	if len(runs) == 1 {
		return newRun(runs[0], s.stored)
	}
	return s.newMerge(runs, newRun)
}

// runReader reads some stored tables one after another, and opens none before its rows are needed.
type runReader struct {
	*leafReader
	columns []catalog.ColumnID
	leaves  []*catalog.Relation

	leaf            leafScan
	morsel, morsels int
	// spent is the work of all the runs of a scan. counted is the part of that which the present table's reader did.
	spent   *int64
	counted int64
}

// The work of a seek, of passing on a row, and of testing one, which a plain scan would share among all cores.
const seekWork, givenWork, testedWork = 32, 8, 1

func (r *runReader) Next() (*vector.Batch, error) {
	for {
		if err := r.check(); err != nil {
			return nil, err
		}
		if r.morsel < r.morsels {
			batch, err := r.leafReader.Next()
			if err != nil {
				return nil, err
			}
			if batch != nil {
				*r.spent += givenWork * int64(batch.Rows)
				return batch, nil
			}
			r.morsel++
		} else if len(r.leaves) == 0 {
			return nil, nil
		} else if err := r.openLeaf(); err != nil {
			return nil, err
		}
		if r.morsel < r.morsels {
			r.start(r.leaf, r.morsel)
		}
	}
}

func (r *runReader) openLeaf() (err error) {
	r.stored, r.counted = nil, 0
	if r.leaf, err = r.scan.open(r.leaves[0], r.columns, r.check); err != nil {
		return err
	}
	r.leaves, r.morsel, r.morsels = r.leaves[1:], 0, r.leaf.morsels()
	return nil
}

// check is called between batches, and by storage while it searches for one.
func (r *runReader) check() error {
	if reader, ok := r.stored.(*storage.IndexReader); ok {
		rows, seeks := reader.Effort()
		work := seeks*seekWork + rows*testedWork*int64(r.scan.Workers)
		*r.spent, r.counted = *r.spent+work-r.counted, work
	}
	if patience := r.scan.node.Path.Order.Patience; patience > 0 && *r.spent > patience*seekWork {
		return ErrImpatient
	}
	return r.scan.Run.Check()
}

// orderingColumns returns the columns that put all the rows of an ordered path in order, but for the row ID.
func orderingColumns(n *plan.Scan) []catalog.ColumnID {
	if n.Table.Partitioning == nil {
		return slices.Clip(n.Path.Columns)
	}
	return append(slices.Clip(n.Path.Columns), catalog.TableColumn)
}

// SortedAlike returns a plan for the rows of an ordered path, in just the same order, that sorts them.
func SortedAlike(n *plan.Scan, terms []plan.Expr) (*plan.Sort, *plan.Scan) {
	path, plain := *n.Path, *n
	path.Order, plain.Path, plain.AnyOrder = nil, &path, true
	sort := &plan.Sort{Input: &plan.Filter{Input: &plain, Condition: plan.AllOf(terms...)}}
	for i, id := range append(orderingColumns(n), catalog.RowIDColumn) {
		if !slices.Contains(plain.Stored, id) {
			plain.Output = append(slices.Clip(plain.Output), &plan.Column{DataType: storedType(n.Table, id)})
			plain.Stored = append(slices.Clip(plain.Stored), id)
		}
		column := plain.Output[slices.Index(plain.Stored, id)]
		sort.Keys = append(sort.Keys, plan.SortKey{Value: column, Direction: n.Path.Order.Direction(i)})
	}
	return sort, &plain
}
