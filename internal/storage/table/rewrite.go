package table

import (
	"cmp"
	"context"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/storage/segment"
	"qserver/internal/vector"
	"qserver/internal/vector/radix"
)

// spareRewrite returns a step that only notes the order of a lone segment whose rows arrived in it, or else the step.
func (c *Compaction) spareRewrite(planned step) step {
	p := planned.pieces[0]
	if !planned.sorts || len(planned.pieces) > 1 || p.dead || p.rekeyed {
		return planned
	}
	whole := &merger{view: c.view, sources: []source{{p, p.All()}}, rows: p.Rows}
	if !slices.IsSorted(whole.order(c.clusterKey, p.AppendIDs(nil, p.All()))) {
		return planned
	}
	sorted := *p
	sorted.Segment = p.WithClusterKey(c.clusterKey)
	return step{pieces: []*piece{&sorted}, indexes: true}
}

// rewrite returns the live rows of a step's pieces as one segment, or as more if updates have made them very wide.
func (c *Compaction) rewrite(ctx context.Context, step step, save Saver) ([]*segment.Segment, error) {
	first, last := step.pieces[0], step.pieces[len(step.pieces)-1]
	c.deleted.RemoveRange(uint64(first.First), uint64(last.Last)+1)
	m := c.view.newMerger(step.pieces)
	if m.rows == 0 {
		return nil, nil
	}
	if m.outgrows(c.capacity.bytes + c.capacity.bytes/2) {
		c.unfinished = c.unfinished || c.clusterKey != nil
		return c.recut(ctx, m.sources, step, save)
	}
	var key []catalog.ColumnID
	if step.sorts {
		key = c.clusterKey
	}
	// Indexes and merges need a segment to ascend, so only a table too small for those takes the declared directions.
	whole := total(step.pieces)
	if step.sorts && len(c.steps) == 1 && !c.limits.DeservesFile(whole.rows, whole.stored) {
		m.directions = c.declared
	}
	s, err := m.merge(ctx, key)
	if err != nil {
		return nil, err
	}
	if m.directions == nil && (step.sorts || (len(step.pieces) == 1 && first.sorted && !first.rekeyed)) {
		s = s.WithClusterKey(c.clusterKey)
	}
	s, err = c.finish(s, step, save)
	return []*segment.Segment{s}, err
}

// merger makes one segment of the live rows of several. It works a column at a time, so that only one is ever decoded.
type merger struct {
	view    *View
	sources []source
	rows    int
	// directions, unless nil, are those of the key's columns.
	directions []radix.Direction
}

type source struct {
	*piece
	rows segment.Selection
}

func (v *View) newMerger(pieces []*piece) *merger {
	m := &merger{view: v}
	var filter liveFilter
	for _, p := range pieces {
		rows := p.All()
		switch {
		case p.live.rows == 0:
			continue
		case p.live.rows < p.Rows:
			rows = filter.keep(v.layer.deleted, p.Segment, rows, make([]int32, p.Rows))
		}
		m.sources, m.rows = append(m.sources, source{p, rows}), m.rows+rows.Len()
	}
	return m
}

// outgrows reports whether the strings may be longer than some bytes.
// Those of a lone segment that has not grown count as short enough, since they were when it was made.
func (m *merger) outgrows(bytes int) bool {
	width := 0
	for _, s := range m.sources {
		width += s.width
	}
	return width > bytes && (len(m.sources) > 1 || m.sources[0].grown > 0)
}

// merge sorts the rows by a key. If that is nil, they keep their order.
func (m *merger) merge(ctx context.Context, key []catalog.ColumnID) (*segment.Segment, error) {
	ids := make([]int64, 0, m.rows)
	for _, s := range m.sources {
		ids = s.AppendIDs(ids, s.rows)
	}
	var order []int32
	if key != nil {
		order = m.order(key, ids)
		ids = vector.Gather(new([]int64), ids, order)
	}
	merged := segment.OfRows(ids)
	var joined, sorted vector.Vector
	for _, column := range m.view.keptColumns() {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		values := m.read(column.ID, &joined)
		if order != nil {
			sorted.Type = column.Type
			sorted.Pick(values, order)
			values = &sorted
		}
		merged = merged.WithColumn(column.ID, values)
	}
	return merged, nil
}

// order returns the rows, which have some IDs, in the order of a key and then of ID.
func (m *merger) order(key []catalog.ColumnID, ids []int64) []int32 {
	var keys []*vector.Vector
	for _, id := range key {
		keys = append(keys, m.read(id, new(vector.Vector)))
	}
	// The sort is stable, and most sources have their ties in order already.
	if slices.ContainsFunc(m.sources, func(s source) bool { return s.IsShuffled() && (!s.sorted || s.rekeyed) }) {
		byID := vector.New(rowIDColumn.Type)
		byID.Borrow(ids, nil)
		keys = append(keys, byID)
	}
	directions := make([]radix.Direction, len(keys))
	copy(directions, m.directions)
	return radix.Order(keys, directions, m.rows, vector.Serially)
}

// read puts a column's present values in a vector of any type.
func (m *merger) read(id catalog.ColumnID, values *vector.Vector) *vector.Vector {
	reader := m.view.newColumnReader(id)
	values.Type = reader.column.Type
	values.Reset(m.rows)
	values.Reset(0)
	for _, s := range m.sources {
		for start := 0; start < s.rows.Len(); start += morselRows {
			values.Append(reader.read(s.Segment, s.rows.Slice(start, min(start+morselRows, s.rows.Len()))))
		}
	}
	return values
}

// recut returns the live rows of some segments in the order of their IDs, in segments of the size that loads make.
func (c *Compaction) recut(
	ctx context.Context, sources []source, step step, save Saver,
) (made []*segment.Segment, _ error) {
	layer := c.view.layer
	layer.rows = nil
	for _, s := range sources {
		layer.rows = append(layer.rows, s.Segment)
	}
	var columns []catalog.ColumnID
	values := new(vector.Batch)
	for _, column := range c.view.keptColumns() {
		columns, values.Columns = append(columns, column.ID), append(values.Columns, vector.New(column.Type))
	}
	var (
		ids    []int64
		width  int
		cutter vector.Cutter
	)
	endSegment := func() error {
		s, err := c.finish(segment.NewSparse(ids, columns, values), step, save)
		made, ids, width = append(made, s), nil, 0
		values.Reset(0)
		return cmp.Or(err, ctx.Err())
	}
	options := ScanOptions{Columns: append(slices.Clone(columns), catalog.RowIDColumn), InsertionOrder: true}
	err := NewView(c.view.relation, layer).Each(options, func(batch *vector.Batch) (bool, error) {
		for rows := cutter.First(batch); rows != nil; rows = cutter.Next() {
			if width > c.limits.Bytes+c.limits.Bytes/2 || len(ids) >= c.limits.Rows {
				if err := endSegment(); err != nil {
					return false, err
				}
			}
			values.Append(rows)
			ids, width = append(ids, rows.Columns[len(columns)].Flatten().Words...), width+rows.Width()
		}
		return true, nil
	})
	if err == nil && len(ids) > 0 {
		err = endSegment()
	}
	return made, err
}
