// Package asof runs as-of joins: it finds, for each left row, the nearest right row of the same keys.
//
// The rows of one key are a series. All cores collect the right rows into a table that has each series in order,
// nearest first (table.go). Readings mostly arrive in time order, so that takes one counting pass and no sort. The left
// rows then stream past, and each searches its series (match.go).
//
// Where the left rows are few they are read first, and only those right rows are kept that may be nearest to one of
// them (thin.go). Where the right rows do not fit in memory, both sides go through the external sort and are merged, a
// slice of the right rows at a time (merge.go).
//
// # Invariants
//
//  1. A row with a NULL time, or a NULL in a key that = compares, is in no table and finds nothing.
//  2. Of right rows that tie, the first in their input's order is taken, on any number of cores and in all three ways.
//  3. Left rows keep their order, unless the join spills and the plan says AnyOrder.
package asof

import (
	"errors"
	"slices"
	"strings"

	"qserver/internal/eval"
	"qserver/internal/executor/memory"
	"qserver/internal/executor/pipeline"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// side says where things are in the batches of one input.
type side struct {
	types []*types.Type
	// columns come first. The join puts out the first so many of them, and its conditions read the others.
	columns []*plan.Column
	output  int
	// stored is how many of the first values a table keeps of each row.
	stored int
	keys   []int
	time   int
}

// spec is what a join does, wherever its rows come from.
type spec struct {
	*pipeline.Scope
	node        *plan.AsOfJoin
	left, right side
	// ties are the positions of the node's Ties in the right rows.
	ties []int
	// hasWords says that a time is one word. Others are stored with their rows, and compared as values.
	hasWords bool
}

// join is the source of an AsOfJoin.
type join struct {
	spec
	leftRows, rightRows pipeline.Source
	// few is nil unless the left rows are read first. It is then leftRows too.
	few *fewRows
	// matched is leftRows once they have been through the table, and merged stands in for it if that did not fit.
	matched, merged pipeline.Source
	// invariant keeps the table from one run to the next. repeatable says that the right rows may be read twice.
	invariant, repeatable bool

	table  *table
	memory memory.Reservation
	// running is nil before a run, and for one that has no rows.
	running pipeline.Source
	started bool
}

// New returns the source of an AsOfJoin, and its columns, which include those wanted.
func New(scope *pipeline.Scope, n *plan.AsOfJoin, wanted pipeline.Demand) (pipeline.Source, []*plan.Column) {
	j := &join{spec: spec{Scope: scope, node: n}, memory: scope.Run.Account.Reserve()}
	j.hasWords = vector.IsPlainInt(n.Time.Right.Type()) || n.Time.Right.Type().Rep == types.RepFloat
	leftExprs, rightExprs := j.layOut(wanted.Columns)

	j.repeatable = !plan.IsVolatile(n.Right) && !plan.WritesOrLocks(n.Right) &&
		!slices.ContainsFunc(rightExprs, pipeline.IsVolatile)
	j.invariant = scope.Repeated && scope.Inputs.IsInvariant(n.Right, slices.Concat(rightExprs, j.ownTerms())...)

	filters := slices.DeleteFunc(slices.Clone(wanted.Filters), func(f pipeline.ColumnFilter) bool {
		return !slices.Contains(n.Left.Columns(), f.Column)
	})
	input, columns := scope.Inputs.Input(n.Left, pipeline.Demand{Filters: filters}, leftExprs...)
	j.leftRows = scope.Pipe(input, func() pipeline.Operator { return scope.NewProjector(leftExprs, columns) })

	var hints pipeline.Demand
	if n.FewLeft > 0 && j.hasWords && !j.invariant {
		j.few = j.newFewRows(j.leftRows)
		j.leftRows, hints.Filters = j.few, j.few.filters()
	}
	j.rightRows = j.withoutHopeless(scope.Inputs.ComputedInFull(n.Right, hints, rightExprs))
	j.matched = scope.Pipe(j.leftRows, func() pipeline.Operator {
		m := j.newMatcher(lists.Indexes(j.left.output))
		return pipeline.Transform(func(in *vector.Batch) (*vector.Batch, error) {
			if err := m.match(j.table, in); err != nil {
				return nil, err
			}
			return m.pairs(j.table, in, vector.AllRows(in.Rows)), nil
		}).AsOperator()
	})
	return j, slices.Concat(j.left.columns[:j.left.output], j.right.columns[:j.right.output])
}

// layOut sets the sides, and returns the expressions that make the batches of each.
func (s *spec) layOut(wanted []*plan.Column) (left, right pipeline.ExprList) {
	n := s.node
	begin := func(input plan.Node, list *pipeline.ExprList) side {
		output := pipeline.ColumnsRead(input, wanted)
		pipeline.AddExprs(list, output...)
		pipeline.AddExprs(list, pipeline.ColumnsRead(input, nil, n.Reach, n.Residual, n.Condition)...)
		begun := side{output: len(output)}
		for _, column := range *list {
			begun.columns = append(begun.columns, column.(*plan.Column))
		}
		return begun
	}
	s.left, s.right = begin(n.Left, &left), begin(n.Right, &right)
	for _, key := range n.Ties {
		s.ties = append(s.ties, pipeline.AddExprs(&right, key.Value)...)
	}
	if !s.hasWords {
		pipeline.AddExprs(&right, n.Time.Right)
	}
	s.right.stored = len(right)
	for _, key := range n.Keys {
		if len(plan.Args(plan.Bare(key.Left))) > 0 {
			key.Left = s.gated(key.Left)
		}
		s.left.keys = append(s.left.keys, pipeline.AddExprs(&left, key.Left)...)
		s.right.keys = append(s.right.keys, pipeline.AddExprs(&right, key.Right)...)
	}
	s.left.time = pipeline.AddExprs(&left, s.gated(n.Time.Left))[0]
	s.right.time = pipeline.AddExprs(&right, n.Time.Right)[0]
	s.left.types, s.right.types = eval.TypesOf(left), eval.TypesOf(right)
	return left, right
}

// gated returns a value that is computed only for the left rows that pass the Gate, and is NULL for the rest.
func (s *spec) gated(value plan.Expr) plan.Expr {
	if s.node.Gate == nil {
		return value
	}
	return &plan.Case{
		Branches: []plan.Branch{{When: s.node.Gate, Then: value}},
		Else:     plan.NullConst(value.Type()), DataType: value.Type(),
	}
}

// ownTerms returns the terms of the Residual that a right row passes or fails by itself.
func (s *spec) ownTerms() pipeline.ExprList {
	return slices.DeleteFunc(plan.Conjuncts(s.node.Residual), func(term plan.Expr) bool {
		readsLeft, _ := s.node.Reads(term)
		return readsLeft || pipeline.IsVolatile(term)
	})
}

// withoutHopeless drops the right rows that fail one of their ownTerms, lest each left row try them all.
// Such a term is there because it may give an error, which counts only for a row that some left row reaches. So a
// batch that gives one is kept whole.
func (s *spec) withoutHopeless(rows pipeline.Source) pipeline.Source {
	terms := s.ownTerms()
	if len(terms) == 0 {
		return rows
	}
	return s.Transform(rows, func() pipeline.Transform {
		predicate := s.Eval.NewPredicate(plan.AllOf(terms...), s.right.columns)
		var picker vector.Picker
		return func(in *vector.Batch) (*vector.Batch, error) {
			tested := vector.Batch{Columns: in.Columns[:len(s.right.columns)], Rows: in.Rows}
			if passed, err := predicate.Select(&tested); err == nil {
				return picker.Select(in, passed), nil
			}
			return in, nil
		}
	})
}

func (j *join) Advance() (_ int, err error) {
	if !j.started {
		j.started = true
		if j.running, err = j.start(); err != nil {
			return 0, j.unlessNeverProbed(err)
		}
	}
	if j.running == nil {
		return 0, nil
	}
	return j.running.Advance()
}

// start returns the source that gives this run's rows, or nil if there are none.
func (j *join) start() (_ pipeline.Source, err error) {
	if j.few != nil {
		if err := j.few.read(); err != nil || j.few.isEmpty() {
			return nil, err
		}
	}
	if j.table == nil && j.repeatable {
		if j.table, err = j.collect(); err != nil && !errors.Is(err, errNoRoom) {
			return nil, err
		}
	}
	switch {
	case j.table == nil:
		if j.merged == nil {
			j.merged = j.newMerge(j.leftRows, j.rightRows)
		}
		return j.merged, nil
	case len(j.table.entries) == 0 && j.node.Kind == plan.InnerJoin:
		return nil, nil
	}
	return j.matched, nil
}

// errNoRoom ends the reading of right rows that do not fit in memory. They are read again, into a sort.
var errNoRoom = errors.New("the right rows of an as-of join do not fit")

// collect reads the right rows into a table.
func (j *join) collect() (*table, error) {
	type worker struct {
		*collector
		thinner *thinner
	}
	workers := pipeline.NewPerWorker(j.Scope, func() *worker {
		w := &worker{collector: j.newCollector(&j.right)}
		if j.few != nil && j.few.table != nil && j.node.Residual == nil && len(j.ties) == 0 {
			w.thinner = j.newThinner(j.few.table, w.collector)
		}
		return w
	})
	err := j.Drain(j.rightRows, func(w *pipeline.Worker, position int, batch *vector.Batch) error {
		own := workers.Get(w)
		if own.thinner != nil {
			own.thinner.add(position, batch)
		} else {
			own.add(position, batch)
		}
		if !own.fits() {
			return errNoRoom
		}
		return nil
	})
	var collectors []*collector
	for _, w := range workers.Made() {
		if w.thinner != nil {
			w.thinner.finish()
		}
		defer w.release()
		collectors = append(collectors, w.collector)
	}
	if err != nil {
		return nil, err
	}
	return j.newTable(&j.right, collectors, &j.memory)
}

// unlessNeverProbed forgets a data error of the right side if there is no left row, as the join may stand for a
// subquery, which PostgreSQL runs only for a row.
func (j *join) unlessNeverProbed(failure error) error {
	code := pgerr.From(failure).Code
	excusable := code == pgerr.CardinalityViolation || strings.HasPrefix(string(code), "22")
	plan.Walk(j.node.Right, func(n plan.Node) {
		_, isShared := n.(*plan.SharedScan)
		excusable = excusable && !isShared
	})
	if !excusable {
		return failure
	}
	rows := j.NewCursor(j.leftRows)
	defer rows.End()
	if batch, err := rows.Next(); batch == nil {
		return err
	}
	return failure
}

func (j *join) Open(w *pipeline.Worker, morsel int) pipeline.Reader { return j.running.Open(w, morsel) }

func (j *join) Rewind() {
	if j.merged != nil {
		j.merged.Rewind()
	}
	j.matched.Rewind()
	j.started, j.running = false, nil
	if !j.invariant || j.table == nil {
		j.table = nil
		j.memory.Release()
	}
}
