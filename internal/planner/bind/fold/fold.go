// Package fold computes the aggregates that CREATE AGGREGATE defines, from the bound calls of their functions.
package fold

import (
	"strings"

	"qserver/internal/eval"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Steps is an aggregate for some types of arguments.
type Steps struct {
	Initial types.Value
	// Transition has the state for its first parameter, and the aggregate's arguments for the others.
	Transition plan.Expr
	// IsStrict skips the rows with a NULL, keeps a NULL state, and starts from the first row if Initial is NULL.
	IsStrict bool
	// Final has the state for its one parameter.
	Final plan.Expr
}

// NewAccumulator implements the aggregate. It must be given the rows in order, and cannot be merged.
func (s Steps) NewAccumulator(call *function.Call) function.Accumulator {
	return &accumulator{
		Steps: s, call: call, transition: eval.NewProgram(s.Transition, 1+len(call.Args), call.Context),
		final: eval.NewProgram(s.Final, 1, call.Context),
	}
}

type group struct {
	state    types.Value
	hasBegun bool
}

type accumulator struct {
	Steps
	call              *function.Call
	transition, final *eval.Program
	groups            []group
	heldBytes         int
}

func (a *accumulator) Grow(groups int) {
	for len(a.groups) < groups {
		a.groups = append(a.groups, group{a.Initial, !a.Initial.Null})
		a.heldBytes += len(a.Initial.Bytes)
	}
}

func (a *accumulator) Update(groups []int32, args []*vector.Vector, rows int) error {
	params := a.transition.Params
	for row := range rows {
		g, hasNull := &a.groups[0], false
		if groups != nil {
			g = &a.groups[groups[row]]
		}
		for i, arg := range args {
			params[1+i] = arg.Value(row)
			hasNull = hasNull || params[1+i].Null
		}
		switch {
		case a.IsStrict && (hasNull || (g.hasBegun && g.state.Null)):
		case a.IsStrict && !g.hasBegun:
			a.set(g, params[1])
		default:
			params[0] = g.state
			state, err := a.transition.Run()
			if err != nil {
				return err
			}
			a.set(g, *state)
		}
		// A state that grows with each row makes even one batch long.
		if len(g.state.Bytes) > vector.BatchRows && a.call.Ctx.Err() != nil {
			return a.call.Ctx.Err()
		}
	}
	return nil
}

func (a *accumulator) set(g *group, state types.Value) {
	a.heldBytes += len(state.Bytes) - len(g.state.Bytes)
	state.Bytes = strings.Clone(state.Bytes)
	g.state, g.hasBegun = state, true
}

func (a *accumulator) Merge(function.Accumulator, []int32, []int32) error {
	return pgerr.New(pgerr.InternalError, "an order-sensitive aggregate cannot be merged")
}

func (a *accumulator) Result(first int, out *vector.Vector) error {
	for row, g := range a.groups[first : first+out.Len()] {
		a.final.Params[0] = g.state
		result, err := a.final.Run()
		if err != nil {
			return err
		}
		out.Set(row, *result)
	}
	return nil
}

func (a *accumulator) Reset() { a.groups, a.heldBytes = a.groups[:0], 0 }

func (a *accumulator) Size() int { return cap(a.groups)*(function.ValueBytes+8) + a.heldBytes }
