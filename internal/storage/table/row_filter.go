package table

import (
	"cmp"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/storage/filter"
	"qserver/internal/storage/segment"
	"qserver/internal/vector"
)

// rowFilter finds the rows of a view that are live and pass some predicates, for one goroutine. It rules a block out
// by its summaries if it can, and otherwise narrows a selection by the deletes and by each condition in turn.
type rowFilter struct {
	deleted []deletion
	live    liveFilter
	tests   []*test
	room    []int32
	blocks  BlockCounts
}

// test is the condition on one column, with its record so far.
type test struct {
	*segment.Condition
	reader         *columnReader
	tried, removed float64
}

func (t *test) worth() float64 { return (t.removed + 1) / (t.tried + 2) / t.Cost() }

// mayPass reports whether any of some rows of one block could pass, with no look at their values.
func (t *test) mayPass(s *segment.Segment, rows segment.Selection) bool {
	if t.reader.column == catalog.Ctid {
		return mayPassCtids(t.Condition, s, rows)
	}
	stored := t.reader.asStored(s, rows)
	return stored == nil || t.MayPass(stored, rows.Start/segment.BlockRows)
}

func (v *View) newRowFilter(predicates []filter.Predicate) rowFilter {
	f := rowFilter{deleted: v.layer.deleted}
	for i, first := range predicates {
		if !slices.ContainsFunc(predicates[:i], func(p filter.Predicate) bool { return p.Column == first.Column }) {
			reader := v.newColumnReader(first.Column)
			condition := segment.NewCondition(reader.column.Type, predicatesOn(predicates, first.Column))
			f.tests = append(f.tests, &test{Condition: condition, reader: reader})
		}
	}
	return f
}

// predicatesOn returns those of some predicates that test a column.
func predicatesOn(predicates []filter.Predicate, column catalog.ColumnID) (found []*filter.Predicate) {
	for i := range predicates {
		if predicates[i].Column == column {
			found = append(found, &predicates[i])
		}
	}
	return found
}

func (f *rowFilter) detach() {
	f.deleted, f.blocks = nil, BlockCounts{}
	for _, t := range f.tests {
		t.reader.detach()
		t.Forget()
	}
}

func (f *rowFilter) attach(v *View) {
	f.deleted = v.layer.deleted
	for _, t := range f.tests {
		t.reader.attach(v)
		t.Replan()
	}
}

// mayDrop reports whether keep has anything to do.
func (f *rowFilter) mayDrop() bool { return len(f.deleted)+len(f.tests) > 0 }

// reorder puts first the tests that have removed the most rows for their cost.
func (f *rowFilter) reorder() {
	slices.SortStableFunc(f.tests, func(a, b *test) int { return cmp.Compare(b.worth(), a.worth()) })
}

// narrowed returns the first of some rows, as many as keep may be given.
func (f *rowFilter) narrowed(s *segment.Segment, rows segment.Selection) segment.Selection {
	for _, t := range f.tests {
		rows = t.reader.narrowed(s, rows)
	}
	return rows
}

// keep returns those of some rows of one block that pass. They are good until the next call.
func (f *rowFilter) keep(s *segment.Segment, rows segment.Selection) segment.Selection {
	for _, t := range f.tests {
		if !t.mayPass(s, rows) {
			f.blocks.Skipped++
			return segment.Selection{}
		}
	}
	f.blocks.Read++
	if len(f.room) < rows.Len() {
		f.room = make([]int32, min(2*rows.Len(), segment.BlockRows))
	}
	rows = f.live.keep(f.deleted, s, rows, f.room)
	for _, t := range f.tests {
		tried := rows.Len()
		if tried == 0 {
			break
		}
		if stored := t.reader.asStored(s, rows); stored != nil {
			rows = t.Keep(stored, rows, f.room)
		} else {
			rows = t.KeepDecoded(func(left segment.Selection) *vector.Vector {
				return t.reader.read(s, left)
			}, rows, f.room)
		}
		t.tried += float64(tried)
		t.removed += float64(tried - rows.Len())
	}
	return rows
}
