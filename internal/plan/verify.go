package plan

import (
	"errors"
	"fmt"
	"slices"

	"qserver/internal/types"
)

// Verify checks the invariants that the binder and every rule must keep: each
// column is defined by one node and read only where it is in scope, each
// SharedScan has its source, and each condition is a boolean.
func Verify(statement *Statement) error {
	v := verifier{definers: map[*Column]Node{}, scope: map[*Column]int{}, shared: map[SharedID]int{}}
	v.node(statement.Root)
	columns := statement.Root.Columns()
	for _, result := range statement.Results {
		v.require(slices.Contains(columns, result.Column), statement.Root, "does not put out result %s", result.Name)
	}
	return errors.Join(v.faults...)
}

type verifier struct {
	definers map[*Column]Node
	// scope counts the ways in which each column is in scope.
	scope map[*Column]int
	// shared has the number of columns of each enclosing With and Recursive.
	shared map[SharedID]int
	faults []error
}

func (v *verifier) require(holds bool, n Node, format string, args ...any) {
	if !holds {
		v.faults = append(v.faults, fmt.Errorf("%T %s", n, fmt.Sprintf(format, args...)))
	}
}

func (v *verifier) within(columns []*Column, check func()) {
	for _, column := range columns {
		v.scope[column]++
	}
	check()
	for _, column := range columns {
		v.scope[column]--
	}
}

func (v *verifier) node(n Node) {
	v.operation(n)
	var readable []*Column
	for i, input := range Inputs(n) {
		var outer []*Column
		if join, ok := n.(*Join); ok && join.Lateral && i == 1 {
			outer = readable
		}
		v.within(outer, func() { v.node(input) })
		readable = append(readable, input.Columns()...)
	}
	if write, ok := n.(*Write); ok {
		readable = append(readable, write.locals()...)
	}
	if seeds, ok := n.(*Seeds); ok {
		readable = append(readable, seeds.locals()...)
	}
	v.within(readable, func() {
		n.rebuild(mapper{
			node:   same[Node],
			onExpr: func(e Expr) Expr { v.expr(e, n); return e },
			define: func(c *Column) *Column { v.define(c, n); return c },
		})
	})
}

func (v *verifier) define(column *Column, n Node) {
	v.require(v.definers[column] == nil, n,
		"defines column %d %q, as a %T does", column.ID, column.Name, v.definers[column])
	v.definers[column] = n
}

// operation checks what is particular to a kind of node.
func (v *verifier) operation(n Node) {
	switch n := n.(type) {
	case *Filter:
		v.require(n.Condition.Type().Is(types.Bool), n, "has a condition of type %s", n.Condition.Type())
	case *Join:
		v.require(n.Condition.Type().Is(types.Bool), n, "has a condition of type %s", n.Condition.Type())
		v.require(!n.BuildLeft || (!n.KeepOrder && !n.Lateral), n, "holds the input whose order it must keep")
		v.require((n.Kind == MarkJoin) == (n.Mark != nil && n.Test != nil), n, "has a mark only if it is a mark join")
	case *Append:
		for _, arm := range n.Arms {
			v.require(len(arm.From) == len(n.Output), n,
				"has an arm of %d columns for %d", len(arm.From), len(n.Output))
		}
	case *With:
		v.shared[n.ID] = len(n.Definition.From)
	case *Recursive:
		v.shared[n.ID] = len(n.Output)
	case *SharedScan:
		width, ok := v.shared[n.ID]
		v.require(ok && !slices.ContainsFunc(n.Positions, func(p int) bool {
			return p >= width
		}), n, "reads what %s does not have", n.Name)
	}
}

func (v *verifier) expr(e Expr, n Node) {
	var locals []*Column
	switch e := e.(type) {
	case *Column:
		v.require(v.scope[e] > 0, n, "reads column %d %q out of scope", e.ID, e.Name)
	case *Subquery:
		v.node(e.Query)
		locals = e.Query.Columns()
	default:
		if local := localColumn(e); local != nil {
			locals = []*Column{local}
		}
	}
	v.within(locals, func() {
		for _, arg := range Args(e) {
			v.expr(arg, n)
		}
	})
}
