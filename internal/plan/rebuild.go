package plan

import "slices"

// mapper says what becomes of each part of a node when it is rebuilt.
type mapper struct {
	node func(Node) Node
	// onExpr gets the expressions, and also the columns that a node reads directly,
	// for which it must return a column.
	onExpr func(Expr) Expr
	// define gets the columns that the node defines.
	define func(*Column) *Column
}

func (m mapper) expr(e Expr) Expr {
	if e == nil {
		return nil
	}
	return m.onExpr(e)
}

// exprs shares the list if nothing in it changes, as with most rows of a long VALUES.
func (m mapper) exprs(list []Expr) []Expr {
	for i, e := range list {
		if first := m.expr(e); first != e {
			return slices.Concat(list[:i], []Expr{first}, mapSlice(list[i+1:], m.expr))
		}
	}
	return slices.Clip(list)
}

func (m mapper) read(c *Column) *Column {
	if c == nil {
		return nil
	}
	return m.onExpr(c).(*Column)
}

func (m mapper) defineOptional(c *Column) *Column {
	if c == nil {
		return nil
	}
	return m.define(c)
}

func (m mapper) assignment(a Assignment) Assignment {
	value := m.expr(a.Value)
	if a.Value == Expr(a.Column) && value == a.Value {
		return a
	}
	return Assignment{Column: m.define(a.Column), Value: value}
}

func (m mapper) sortKey(key SortKey) SortKey {
	key.Value = m.expr(key.Value)
	return key
}

func (m mapper) arm(arm Arm) Arm {
	return Arm{Input: m.node(arm.Input), From: mapSlice(arm.From, m.read)}
}

func (m mapper) call(call AggregateCall) AggregateCall {
	call.Output, call.Args = m.define(call.Output), m.exprs(call.Args)
	call.Filter, call.OrderBy = m.expr(call.Filter), mapSlice(call.OrderBy, m.sortKey)
	return call
}

func mapSlice[T any](items []T, f func(T) T) []T {
	if items == nil {
		return nil
	}
	mapped := make([]T, len(items))
	for i, item := range items {
		mapped[i] = f(item)
	}
	return mapped
}

// rebuildExpr returns e with each of its parts passed through m. A leaf is returned as it is.
func rebuildExpr(e Expr, m mapper) Expr {
	switch e := e.(type) {
	case *Call:
		return &Call{Function: e.Function, Args: m.exprs(e.Args), DataType: e.DataType}
	case *Compare:
		return &Compare{Op: e.Op, Left: m.expr(e.Left), Right: m.expr(e.Right)}
	case *And:
		return &And{Terms: m.exprs(e.Terms)}
	case *Or:
		return &Or{Terms: m.exprs(e.Terms)}
	case *Not:
		return &Not{Arg: m.expr(e.Arg)}
	case *IsNull:
		return &IsNull{Arg: m.expr(e.Arg)}
	case *In:
		return &In{Arg: m.expr(e.Arg), List: m.exprs(e.List)}
	case *Case:
		branches := mapSlice(e.Branches, func(b Branch) Branch {
			return Branch{When: m.expr(b.When), Then: m.expr(b.Then)}
		})
		return &Case{Branches: branches, Else: m.expr(e.Else), DataType: e.DataType}
	case *Coalesce:
		return &Coalesce{Args: m.exprs(e.Args), DataType: e.DataType}
	case *Let:
		return &Let{Column: m.define(e.Column), Value: m.expr(e.Value), Body: m.expr(e.Body)}
	case *AnyElement:
		return &AnyElement{Array: m.expr(e.Array), Element: m.define(e.Element), Test: m.expr(e.Test)}
	case *MapArray:
		return &MapArray{
			Array: m.expr(e.Array), Element: m.define(e.Element), Body: m.expr(e.Body), DataType: e.DataType,
		}
	case *Subquery:
		return &Subquery{Kind: e.Kind, Query: m.node(e.Query), Value: m.expr(e.Value), DataType: e.DataType}
	}
	return e
}
