package plan

import (
	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/fileformat"
	"qserver/internal/function"
	"qserver/internal/types"
)

// Node is a relational operator.
//
// Rows have an order where a node gives them one (see KeepsOrder), and the
// executor delivers it on any number of cores to whatever reads them in order:
// the client, Limit, Fill, Write, or an order-sensitive aggregate.
type Node interface {
	// Columns returns the columns that the node puts out.
	Columns() []*Column
	// rebuild returns a copy with each input and expression passed through m.
	rebuild(m mapper) Node
}

// Statement is a plan with what a client is told about its result.
type Statement struct {
	Root Node
	// Results are columns of Root, which may put out others too. One may be listed twice.
	Results []Result
	// ReturnsRows is false for a write without RETURNING.
	ReturnsRows bool
	Params      []*types.Type
	// Source is a copy of the binder's, from which the rules go on.
	Source ColumnSource
	// Accesses are the privileges without which the statement may not run.
	Accesses []*Access
	// RunsRoutines says that some function runs statements of its own, and RunsVolatileRoutines that those may write.
	RunsRoutines, RunsVolatileRoutines bool
	// ReadsFiles says that the plan is good for one run only, since files change unannounced.
	ReadsFiles bool
}

// Access is a statement's use of one relation.
type Access struct {
	Relation   *catalog.Relation
	Privileges privilege.Set
	// Through is the use of the view that names the relation, whose owner must have the privileges.
	// If it is nil, the current role must.
	Through *Access
}

// Result is a column that a client sees.
type Result struct {
	Name   string
	Column *Column
	// Table and Attribute say which stored column it is, or are zero.
	Table     types.OID
	Attribute catalog.ColumnID
	// Collation is set where it is not that of the type. LacksCollation says that two are in conflict.
	Collation      types.Collation
	LacksCollation bool
}

// Scan reads a stored table, in insertion order. Of a partitioned table it reads each partition
// in turn, leaving out those that a Filter directly above rules out when the scan runs.
type Scan struct {
	Table *catalog.Relation
	Alias string
	// Output[i] is the table's column Stored[i].
	Output []*Column
	Stored []catalog.ColumnID
	// Partitions, unless nil, are the only direct partitions to read.
	Partitions []types.OID
	// Keyed has each table of the family that is partitioned by an expression.
	Keyed map[types.OID]*PartitionKeys
}

// PartitionKeys are the keys of a partitioned table. They read Row, which has a column for each of
// the table's and is no part of the plan.
type PartitionKeys struct {
	Row  []*Column
	Keys []Expr
}

// FileScan reads files, in order. A Filter directly above lets it skip parts of them.
type FileScan struct {
	Function string
	Names    []string
	Table    fileformat.Table
	// Output[i] is the table's column Positions[i]. Those ascend.
	Output    []*Column
	Positions []int
}

// Values puts out literal rows, in order. One row of no columns is what a SELECT without FROM reads.
type Values struct {
	Output []*Column
	Rows   [][]Expr
}

// Feed puts out the batches that the caller of the executor supplies, in order, as COPY FROM does.
type Feed struct {
	Output []*Column
}

// Filter keeps the rows for which Condition is true. Directly above a Scan,
// its simple terms are handed to storage, which skips blocks by them.
type Filter struct {
	Input     Node
	Condition Expr
}

// Barrier passes on the rows of a view that hides others. No expression that might tell of its arguments,
// by an error or to a user's function, may move beneath it, where it would meet the hidden rows.
type Barrier struct {
	Input Node
	View  string
	// Declared is set for a security_barrier view. It lets only leakproof calls pass, not total ones,
	// and is never removed.
	Declared bool
}

// Project puts out one column for each assignment, and no others.
type Project struct {
	Input       Node
	Assignments []Assignment
}

// Assignment defines a column. Where Value is Column itself, it passes an input column on.
type Assignment struct {
	Column *Column
	Value  Expr
}

// Expand repeats each input row for each row of its set-returning calls, which
// advance together; those that end early are padded with NULLs.
type Expand struct {
	Input Node
	Calls []SetCall
	// Ordinality, if set, numbers the rows made from each input row from 1.
	Ordinality *Column
}

// SetCall is one call in an Expand. A scalar function is a set of one row.
type SetCall struct {
	// Value is a Call of a set-returning function, or any scalar expression.
	Value Expr
	// Output has a column for each field if Spread, and otherwise one for the whole value.
	Output []*Column
	Spread bool
}

// JoinKind says which rows a Join puts out.
type JoinKind uint8

const (
	// InnerJoin puts out the pairs that match.
	InnerJoin JoinKind = iota
	// LeftJoin adds the left rows without a match, padded with NULLs.
	LeftJoin
	// RightJoin adds the right rows without a match, padded with NULLs.
	RightJoin
	// FullJoin adds both.
	FullJoin
	// SemiJoin puts out each left row that has a match, once.
	SemiJoin
	// AntiJoin puts out each left row that has no match.
	AntiJoin
	// MarkJoin puts out each left row once, with Mark: the OR of Test over its matches.
	MarkJoin
	// SingleJoin is a LeftJoin that fails with 21000 where a left row has two matches.
	SingleJoin
)

// Join pairs the rows of two inputs. The executor hashes on those terms of
// Condition that are Equal or NotDistinct between the two sides (see SplitKeys).
type Join struct {
	Kind        JoinKind
	Left, Right Node
	// Condition is never nil: a cross join has TRUE.
	Condition Expr
	// Lateral says that Right reads columns of Left, and is run for each of its rows, in order.
	Lateral bool
	// BuildLeft has the executor hold Left in memory and stream Right past it.
	// Otherwise it holds Right, and the rows of Left keep their order.
	BuildLeft bool
	// KeepOrder says that the join stands for a filter or projection whose order
	// is read above, so the rules may neither set BuildLeft nor reorder it.
	KeepOrder bool
	// Mark and Test are for a MarkJoin. Test is TRUE for EXISTS.
	Mark *Column
	Test Expr
}

// Aggregate groups rows. With no keys it puts out one row even for empty input.
// DISTINCT is an Aggregate with no calls, and GROUPING SETS an Append of Aggregates.
type Aggregate struct {
	Input Node
	// Keys put out the value of each group. A key may pass an input column on.
	Keys  []Assignment
	Calls []AggregateCall
}

// AggregateCall is a call of an aggregate or window function.
type AggregateCall struct {
	Output   *Column
	Function *function.Function
	Args     []Expr
	Distinct bool
	// Filter, if set, picks the rows that count.
	Filter Expr
	// OrderBy is the call's own ORDER BY, or its WITHIN GROUP.
	OrderBy []SortKey
}

// SortKey is one term of an ORDER BY.
type SortKey struct {
	Value Expr
	function.Direction
}

// Sort orders rows. Ties keep their input order.
type Sort struct {
	Input Node
	Keys  []SortKey
	// ExpectsOrder says that the rows mostly come in order already, as readings do in time. The executor
	// checks that first, and if so passes them straight through. The keys all ascend, with NULLs last.
	ExpectsOrder bool
}

// Limit skips Offset rows and puts out the next Count. Either may be nil or
// NULL; both are int8 and read no input column. Directly above a Sort, only
// the rows that are needed are kept while sorting.
type Limit struct {
	Input         Node
	Count, Offset Expr
	// Ties, if set, also lets through the rows that equal the last one in these.
	Ties []Expr
}

// DistinctOn keeps the first of each run of rows with equal keys.
type DistinctOn struct {
	Input Node
	Keys  []Expr
}

// Arm is an input whose columns go into other columns by position. They have the same Reps.
type Arm struct {
	Input Node
	// From[i] is the column of Input that becomes output i.
	From []*Column
}

// Append puts out the rows of each arm in turn: UNION ALL.
type Append struct {
	Output []*Column
	Arms   []Arm
}

// SetOp is INTERSECT, or EXCEPT.
type SetOp struct {
	Output      []*Column
	Left, Right Arm
	Except, All bool
}

// SharedID identifies the rows of a With or a Recursive within a statement.
type SharedID int32

// With runs Input, in which SharedScans read the rows of Definition. Those are
// computed at most once for each run of the With, no further than they are read, and keep their order.
type With struct {
	ID         SharedID
	Name       string
	Definition Arm
	Input      Node
	// Materialized forbids the rules to put Definition in place of its scans.
	Materialized bool
	// Writes says that Definition changes a table, and so runs to its end whether it is read or not.
	Writes bool
	// GroupingSets says that the binder made this node for GROUP BY. Until a rule changes it, Input is an Append with
	// an arm for each set: an Aggregate of a SharedScan, maybe beneath a Project. All have the same calls.
	GroupingSets bool
}

// SharedScan reads the rows of an enclosing With, or the last round of an enclosing Recursive.
type SharedScan struct {
	ID   SharedID
	Name string
	// Output[i] is the shared rows' column Positions[i].
	Output    []*Column
	Positions []int
}

// Recursive puts out Start, and then Step over the last round's rows until there are none.
type Recursive struct {
	ID          SharedID
	Output      []*Column
	Start, Step Arm
	// Distinct drops the rows that were put out before.
	Distinct bool
}
