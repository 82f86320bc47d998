package pipeline

import (
	"qserver/internal/catalog"
	"qserver/internal/eval"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/storage/filter"
	"qserver/internal/storage/table"
)

// Scope is what a part of a plan runs with. It never changes once a source has been made in it, and a copy serves each
// part that differs, such as a subquery.
type Scope struct {
	Run    *Run
	Eval   *eval.Context
	Inputs Inputs
	// Workers is the most goroutines that run one pipeline.
	Workers int
	// Repeated is set where the sources may be run many times: for each outer row, or each round of a recursion.
	Repeated bool
	// MayStop is set where the reader of the rows may want only the first few; see effects.go.
	MayStop bool
}

// Inputs builds the sources of the nodes beneath an operator. It is all that an operator knows of the builder.
type Inputs interface {
	// BuildFor returns the source of a node. Its batches have just the wanted columns, in that order.
	BuildFor(n plan.Node, wanted Demand) Source
	// Input returns the source of a node and its columns, which are those wanted and those that exprs read.
	Input(n plan.Node, wanted Demand, exprs ...plan.Expr) (Source, []*plan.Column)
	// ComputedInFull returns the source of some expressions over the rows of a node, for a reader that takes them all.
	ComputedInFull(n plan.Node, wanted Demand, exprs []plan.Expr) Source
	// IsInvariant reports whether some expressions over the rows of a node come out the same on every run.
	IsInvariant(n plan.Node, exprs ...plan.Expr) bool
}

// KeySet is the values of a join's key, which are known by the time that a scan of its probe side starts.
type KeySet interface {
	// Predicates returns the set in storage's terms, for a table of so many rows, or nothing if it is unlikely to pay.
	Predicates(column catalog.ColumnID, tableRows int64) []filter.Predicate
}

// Demand is what the reader of a node wants of it. All but the columns are hints, which a node may ignore.
type Demand struct {
	Columns []*plan.Column
	// Filters name rows that a join above will drop.
	Filters []ColumnFilter
	// FirstRows, if set, has by the start of each run how many rows will be read at most, or -1.
	FirstRows *int
	// Leading, if set, says which rows of a scan beneath can be among those that a sort keeps.
	Leading *LeadingRows
	// TakesJobs says that the first rows are taken off a queue, so the next statement will want those after them.
	TakesJobs bool
	// Tally, if set, says that the rows of a scan beneath only go into some aggregates.
	Tally *Tally
}

// Tally lets a scan leave out the blocks whose statistics answer some ungrouped aggregates; see table.Tally.
type Tally struct {
	Scan      *plan.Scan
	Questions []table.Question
	// Counts is what the aggregate must add to each of its counts, or nil. The scan sets it as it starts.
	Counts []int64
}

// ColumnFilter says that a row is of no use unless a column has one of the values of a join's key.
// A join builds its table before its probe side starts, so every scan beneath can apply it.
type ColumnFilter struct {
	Column *plan.Column
	Keys   KeySet
}

// FiltersBeneath returns the filters on assigned columns that are copies of input columns, as filters on those.
func FiltersBeneath(assignments []plan.Assignment, filters []ColumnFilter) []ColumnFilter {
	var beneath []ColumnFilter
	for _, f := range filters {
		for _, assignment := range assignments {
			if column, ok := plan.Bare(assignment.Value).(*plan.Column); ok && assignment.Column == f.Column {
				beneath = append(beneath, ColumnFilter{Column: column, Keys: f.Keys})
			}
		}
	}
	return beneath
}

// LeadingRows says that only the first rows of a whole table, in the order of a column, will be read:
//
//	SELECT * FROM t ORDER BY ts DESC LIMIT 10
//
// The blocks' summaries then show a value that enough rows reach, and blocks that fall short of it are skipped.
type LeadingRows struct {
	Scan   *plan.Scan
	Column catalog.ColumnID
	function.Direction
	// Count is the FirstRows of the sort's Demand.
	Count *int
}
