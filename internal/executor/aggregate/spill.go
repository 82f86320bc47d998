package aggregate

import (
	"slices"

	"qserver/internal/executor/pipeline"
	"qserver/internal/executor/spill"
	"qserver/internal/vector"
)

// spilledGroups is the output of an aggregation in which some table overflowed. Its morsels are partitions.
//
// A key that one worker spilled may be in the table of another. So where there are
// several tables, each partition starts from their groups that belong to it. A lone
// table is final as it is, which spares the calls that cannot be merged: it is put
// out first, in a wave of its own, and makes room.
type spilledGroups struct {
	parts []groupPart
	// waiting is set during the wave of a lone table.
	waiting bool
}

// groupPart is all that there is of some groups.
type groupPart struct {
	// level is the number of times that the rows have been partitioned.
	level int
	rows  []*spill.Block
	// begun has the groups in each of the aggregation's tables.
	begun [][]int32
}

// divert spills the rows of a batch that would start a group, and feeds the others to their groups.
func (g *grouper) divert(in, values *vector.Batch) error {
	rows := values
	if g.filters {
		rows = pipeline.Beside(&g.spilled, values, in.Columns...)
	}
	known, groups, err := g.overflow.divert(g.keys.Of(values), rows)
	if len(known) == 0 || err != nil {
		return err
	}
	if g.filters {
		in = g.pickers[0].Select(in, known)
	}
	if err := g.feed(in, g.pickers[1].Select(values, known), groups); err != nil {
		return err
	}
	return g.table.account()
}

// addSpilled takes rows that divert wrote. Their values are not computed again, as they may be volatile.
func (g *grouper) addSpilled(rows *vector.Batch) error {
	values := vector.Batch{Columns: rows.Columns[:g.width], Rows: rows.Rows}
	return g.addValues(&vector.Batch{Columns: rows.Columns[g.width:], Rows: rows.Rows}, &values)
}

// startSpilled returns the morsels of the first wave.
func (a *aggregation) startSpilled(overflows []*overflow) (int, error) {
	partitions, err := finishOverflows(overflows...)
	if err != nil {
		return 0, err
	}
	a.spilled = &spilledGroups{parts: partsOf(partitions, 1), waiting: len(a.tables) == 1}
	if a.spilled.waiting {
		a.spilled.parts = withRows(a.spilled.parts)
		return 1, nil
	}
	begun := make([][spill.Parts][]int32, len(a.tables))
	a.ForEach(len(a.tables), func(i int) { begun[i] = a.tables[i].divide() })
	for part := range a.spilled.parts {
		for i := range begun {
			a.spilled.parts[part].begun = append(a.spilled.parts[part].begun, begun[i][part])
		}
	}
	return len(a.spilled.parts), nil
}

// advanceSpilled returns the morsels of a later wave.
func (a *aggregation) advanceSpilled() int {
	if a.spilled == nil || !a.spilled.waiting {
		return 0
	}
	a.spilled.waiting = false
	a.tables[0].reset()
	return len(a.spilled.parts)
}

func partsOf(partitions *spill.Partitions, level int) []groupPart {
	parts := make([]groupPart, len(partitions))
	for i, rows := range partitions {
		parts[i] = groupPart{level: level, rows: rows}
	}
	return parts
}

func withRows(parts []groupPart) []groupPart {
	return slices.DeleteFunc(parts, func(part groupPart) bool { return len(part.rows) == 0 })
}

// divide returns the groups that belong to each partition of the first level.
func (t *groupTable) divide() (parts [spill.Parts][]int32) {
	var divider spill.Divider
	for groups := range slices.Chunk(vector.AllRows(t.len()), vector.BatchRows) {
		for part, members := range divider.Divide(t.groups.Keys().Columns, groups) {
			parts[part] = append(parts[part], members...)
		}
	}
	return parts
}

// loadSpilled groups the last pending part. What overflows again becomes pending in its place.
func (r *groupReader) loadSpilled() error {
	a, part := r.aggregation, r.pending[len(r.pending)-1]
	r.pending = r.pending[:len(r.pending)-1]
	g := r.emptyRegrouper(part.level)
	for i, groups := range part.begun {
		if err := g.table.merge(a.tables[i], groups); err != nil {
			return err
		}
	}
	r.blocks.Blocks = part.rows
	if err := a.Run.Each(r.worker, &r.blocks, g.addSpilled); err != nil {
		return err
	}
	return r.finishRegrouping(g)
}

// emptyRegrouper returns the reader's own grouper, for rows that have been partitioned level times.
func (r *groupReader) emptyRegrouper(level int) *grouper {
	if r.regrouper == nil {
		r.regrouper = r.aggregation.newGrouper()
	}
	g := r.regrouper
	g.reset()
	g.level, r.table = level, g.table
	return g
}

func (r *groupReader) finishRegrouping(g *grouper) error {
	if g.overflow != nil {
		partitions, err := finishOverflows(g.overflow)
		if err != nil {
			return err
		}
		r.pending = append(r.pending, withRows(partsOf(partitions, g.level+1))...)
	}
	return g.finish()
}

// addUnseen takes the rows of a DISTINCT call that overflowed, a partition at a time.
func (f *callFeed) addUnseen() error {
	if f.unseen == nil {
		return nil
	}
	partitions, err := finishOverflows(f.unseen)
	if err != nil {
		return err
	}
	var blocks pipeline.BlockReader
	for _, part := range withRows(partsOf(partitions, f.level+1)) {
		f.seen.Reset()
		f.unseen, f.level, blocks.Blocks = nil, part.level, part.rows
		if err := f.Run.Each(pipeline.FirstWorker, &blocks, f.addTagged); err != nil {
			return err
		}
		if err := f.addUnseen(); err != nil {
			return err
		}
	}
	return nil
}
