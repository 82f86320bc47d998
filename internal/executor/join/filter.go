package join

import (
	"slices"
	"sync/atomic"

	"qserver/internal/catalog"
	"qserver/internal/executor/pipeline"
	"qserver/internal/plan"
	"qserver/internal/storage/filter"
	"qserver/internal/vector"
	"qserver/internal/vector/hashtable"
)

// keyFilter is the values of one integer key in a join's table.
type keyFilter struct {
	join *hashJoin
	key  int
}

// ownFilters returns the filters that the join puts on its probe side.
func (j *hashJoin) ownFilters() []pipeline.ColumnFilter {
	if !j.dropsUnmatchedProbes() {
		return nil
	}
	var filters []pipeline.ColumnFilter
	for i, key := range j.probe.keys {
		if column, ok := plan.Bare(key).(*plan.Column); ok && j.ops[i].Strict() && vector.IsPlainInt(column.DataType) {
			filters = append(filters, pipeline.ColumnFilter{Column: column, Keys: &keyFilter{join: j, key: i}})
		}
	}
	return filters
}

// passedFilters returns the filters from above that one side may apply: those on
// its own columns, and those on columns that equal one of its keys in every row
// that is put out. A side that pads applies none, lest it make padded rows of matches.
func (j *hashJoin) passedFilters(side joinSide, filters []pipeline.ColumnFilter) []pipeline.ColumnFilter {
	kind := j.node.Kind
	if rulesOf(kind, side.node == j.node.Left).padProbe {
		return nil
	}
	other := j.probe
	if side.node == other.node {
		other = j.held
	}
	transfers := kind == plan.InnerJoin || kind == plan.SemiJoin
	var passed []pipeline.ColumnFilter
	for _, f := range filters {
		if slices.Contains(side.node.Columns(), f.Column) {
			passed = append(passed, f)
		}
		for i, key := range other.keys {
			if column, ok := plan.Bare(side.keys[i]).(*plan.Column); ok && transfers &&
				plan.Bare(key) == plan.Expr(f.Column) {
				passed = append(passed, pipeline.ColumnFilter{Column: column, Keys: f.Keys})
			}
		}
	}
	return passed
}

// Predicates implements pipeline.KeySet.
func (f *keyFilter) Predicates(column catalog.ColumnID, tableRows int64) []filter.Predicate {
	table := f.join.table
	if table == nil {
		return nil // It was spilled, or could not be built; see unlessNeverProbed.
	}
	set := table.index.Filter()
	if set == nil {
		if int64(len(table.indexed)) > tableRows/4 {
			return nil
		}
		set = hashtable.NewFilter(table.keys.Columns[f.key].Words, table.indexed)
	}
	return []filter.Predicate{{Column: column, Kind: filter.MatchWords, Words: &restingFilter{set: set}}}
}

// restingFilter lets some batches by untested after one in which it dropped little.
type restingFilter struct {
	set     *hashtable.Filter
	resting atomic.Int32
}

func (f *restingFilter) Bounds() (low, high int64) { return f.set.Low, f.set.High }

func (f *restingFilter) Keep(kept []int32, words []int64, rows []int32) []int32 {
	const restingBatches, fewestRows = 32, 256
	if f.resting.Load() > 0 {
		f.resting.Add(-1)
		return append(kept, rows...)
	}
	kept = f.set.Select(words, rows, kept[:len(rows)])
	if len(rows) >= fewestRows && len(kept) > len(rows)*7/8 {
		f.resting.Store(restingBatches)
	}
	return kept
}
