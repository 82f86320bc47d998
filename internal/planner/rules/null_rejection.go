package rules

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/plan"
)

// nullSide asks what an expression gives when every column of a set is NULL,
// as those of a join's padded side are. Its answers are cautious: a no may be wrong.
type nullSide struct {
	columns columnSet
	// defined has the columns that are computed between the side and the expression.
	defined definitions
	known   map[nullQuestion]bool
}

// nullQuestion is one asked of a defined column. The answers are kept, or a
// chain of columns that each read the last twice would take exponential time.
type nullQuestion struct {
	column *plan.Column
	about  outcome
}

// outcome is what an expression is shown never to be.
type outcome uint8

const (
	neverTrue outcome = 1 << iota
	neverFalse
	alwaysNull = neverTrue | neverFalse
)

// propagates reports whether e is NULL. It passes through strict operations only.
func (s *nullSide) propagates(e plan.Expr) bool { return s.proves(e, alwaysNull) }

// rejects reports whether e is not TRUE.
func (s *nullSide) rejects(e plan.Expr) bool { return s.proves(e, neverTrue) }

// proves tells "not true" from "not false", which NOT swaps. A single flag for
// both would claim that NOT NOT (c IS NULL) rejects c.
func (s *nullSide) proves(e plan.Expr, about outcome) bool {
	holds := func(e plan.Expr) bool { return s.proves(e, about) }
	switch e := e.(type) {
	case *plan.Column:
		return s.columns.has(e) || s.provesOfDefinition(e, about)
	case *plan.Not:
		if about != alwaysNull {
			about ^= alwaysNull
		}
		return s.proves(e.Arg, about)
	case *plan.IsNull:
		return about == neverFalse && s.propagates(e.Arg)
	case *plan.And:
		return (about == neverTrue && slices.ContainsFunc(e.Terms, holds)) ||
			(about == neverFalse && all(e.Terms, holds))
	case *plan.Or:
		return (about == neverTrue && all(e.Terms, holds)) ||
			(about == neverFalse && slices.ContainsFunc(e.Terms, holds))
	case *plan.In:
		return s.propagates(e.Arg) || all(e.List, s.propagates) ||
			(about == neverFalse && slices.ContainsFunc(e.List, s.propagates))
	case *plan.Compare:
		return e.Op.Strict() && (s.propagates(e.Left) || s.propagates(e.Right))
	case *plan.Call:
		return isStrict(e) && slices.ContainsFunc(e.Args, s.propagates)
	case *plan.Let:
		if s.defined == nil {
			s.defined = definitions{}
		}
		s.defined[e.Column] = e.Value
		return holds(e.Body)
	}
	return false
}

func (s *nullSide) provesOfDefinition(column *plan.Column, about outcome) bool {
	value, ok := s.defined[column]
	if !ok {
		return false
	}
	question := nullQuestion{column, about}
	answer, ok := s.known[question]
	if !ok {
		answer = s.proves(value, about)
		if s.known == nil {
			s.known = map[nullQuestion]bool{}
		}
		s.known[question] = answer
	}
	return answer
}

func isStrict(call *plan.Call) bool {
	return !call.Function.SeesNulls && call.Function.Kind != function.SetReturning
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// isNeverNull reports whether a column that n puts out cannot be NULL.
func isNeverNull(n plan.Node, column *plan.Column) bool {
	side := nullSide{columns: setOf(column)}
	switch n := n.(type) {
	case *plan.Scan:
		if i := slices.Index(n.Output, column); i >= 0 {
			stored := n.Table.ColumnByID(n.Stored[i])
			return stored != nil && stored.NotNull
		}
	case *plan.Filter:
		return side.rejects(n.Condition) || isNeverNull(n.Input, column)
	case *plan.Barrier, *plan.Sort, *plan.Limit, *plan.DistinctOn:
		return isNeverNull(plan.Inputs(n)[0], column)
	case *plan.Project:
		return assignsNoNull(n.Input, n.Assignments, column)
	case *plan.Aggregate:
		return assignsNoNull(n.Input, n.Keys, column)
	case *plan.Join:
		if slices.Contains(n.Right.Columns(), column) {
			return !padsRight(n.Kind) &&
				((n.Kind == plan.InnerJoin && side.rejects(n.Condition)) || isNeverNull(n.Right, column))
		}
		return !padsLeft(n.Kind) &&
			((dropsUnmatchedLeft(n.Kind) && side.rejects(n.Condition)) || isNeverNull(n.Left, column))
	}
	return false
}

func assignsNoNull(input plan.Node, assignments []plan.Assignment, column *plan.Column) bool {
	i := slices.IndexFunc(assignments, func(a plan.Assignment) bool { return a.Column == column })
	if i < 0 {
		return false
	}
	switch value := assignments[i].Value.(type) {
	case *plan.Const:
		return !value.Value.Null
	case *plan.Column:
		return isNeverNull(input, value)
	}
	return false
}
