package scan

import (
	"container/heap"
	"slices"
	"sort"

	"qserver/internal/catalog"
	"qserver/internal/executor/memory"
	"qserver/internal/executor/pipeline"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// merge puts the rows of several runs of partitions in the order of a path. It is a heap of those with rows left.
type merge struct {
	run   *pipeline.Run
	order *plan.IndexOrder
	// keys has the place of each ordering column in the runs' batches, which begin with the columns that are put out.
	keys     []int
	keyTypes []*types.Type
	// waiting are the runs whose next batch must be read before any row is put out.
	heads, waiting []*mergeHead
	memory         *memory.Reservation

	// batchRows starts small, since a LIMIT mostly wants few.
	batchRows int
	out       *vector.Batch
	shown     vector.Batch
	picker    vector.Picker
}

// mergeHead is a run, with its present batch.
type mergeHead struct {
	pipeline.Reader
	batch      *vector.Batch
	row, bytes int
}

func (s *tableScan) newMerge(
	runs [][]*catalog.Relation, newRun func([]*catalog.Relation, []catalog.ColumnID) pipeline.Reader,
) *merge {
	m := &merge{
		run: s.Run, order: s.node.Path.Order, memory: &s.memory, batchRows: 4, out: pipeline.NewBatch(s.columns),
	}
	columns := slices.Clip(s.stored)
	for _, id := range orderingColumns(s.node) {
		if !slices.Contains(columns, id) {
			columns = append(columns, id)
		}
		m.keys = append(m.keys, slices.Index(columns, id))
		m.keyTypes = append(m.keyTypes, storedType(s.node.Table, id))
	}
	for _, leaves := range runs {
		m.waiting = append(m.waiting, &mergeHead{Reader: newRun(leaves, columns)})
	}
	return m
}

func storedType(table *catalog.Relation, id catalog.ColumnID) *types.Type {
	switch id {
	case catalog.TableColumn:
		return types.Oid
	case catalog.RowIDColumn:
		return types.Int8
	}
	return table.ColumnByID(id).Type
}

func (m *merge) Next() (*vector.Batch, error) {
	if err := m.refill(); err != nil || len(m.heads) == 0 {
		return nil, err
	}
	m.out.Reset(0)
	m.batchRows = min(4*m.batchRows, m.run.BatchRows)
	for len(m.waiting) == 0 && m.out.Rows < m.batchRows && m.out.Size() < vector.BatchBytes {
		h := heap.Pop(m).(*mergeHead)
		end := m.endOfLead(h, min(h.batch.Rows, h.row+m.batchRows-m.out.Rows))
		m.shown = vector.Batch{Rows: h.batch.Rows, Columns: h.batch.Columns[:len(m.out.Columns)]}
		m.out.Append(m.picker.Slice(&m.shown, h.row, end))
		if h.row = end; end < h.batch.Rows {
			heap.Push(m, h)
		} else {
			m.waiting = append(m.waiting, h)
		}
	}
	return m.out, nil
}

func (m *merge) refill() (err error) {
	for _, h := range m.waiting {
		if h.batch, err = h.Next(); err != nil {
			return err
		}
		m.memory.Add(-h.bytes)
		if h.row, h.bytes = 0, 0; h.batch != nil {
			h.bytes = h.batch.Flatten().Size()
			m.memory.Add(h.bytes)
			heap.Push(m, h)
		}
	}
	m.waiting = m.waiting[:0]
	return nil
}

// endOfLead returns the first row of the leading run, up to a most, that comes after the next row of another.
func (m *merge) endOfLead(h *mergeHead, most int) int {
	if len(m.heads) == 0 {
		return most
	}
	second := m.heads[0]
	isAfter := func(i int) bool { return m.precedes(second, second.row, h, h.row+1+i) }
	if h.row+1 == most || isAfter(0) {
		return h.row + 1
	}
	return h.row + 1 + sort.Search(most-h.row-1, isAfter)
}

func (m *merge) precedes(a *mergeHead, i int, b *mergeHead, j int) bool {
	for position, column := range m.keys {
		x, y := a.batch.Columns[column].Value(i), b.batch.Columns[column].Value(j)
		direction := m.order.Direction(position)
		if x.Null != y.Null {
			return x.Null == direction.NullsFirst
		}
		if order := m.keyTypes[position].CompareNullsLast(x, y); order != 0 {
			return (order < 0) != direction.Descending
		}
	}
	return false
}

func (m *merge) Len() int      { return len(m.heads) }
func (m *merge) Swap(i, j int) { m.heads[i], m.heads[j] = m.heads[j], m.heads[i] }
func (m *merge) Push(head any) { m.heads = append(m.heads, head.(*mergeHead)) }

func (m *merge) Less(i, j int) bool {
	return m.precedes(m.heads[i], m.heads[i].row, m.heads[j], m.heads[j].row)
}

func (m *merge) Pop() any {
	last := m.heads[len(m.heads)-1]
	m.heads = m.heads[:len(m.heads)-1]
	return last
}
