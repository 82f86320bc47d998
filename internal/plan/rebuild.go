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

func (n Scan) rebuild(m mapper) Node {
	n.Output = mapSlice(n.Output, m.define)
	return &n
}

func (n Values) rebuild(m mapper) Node {
	n.Output, n.Rows = mapSlice(n.Output, m.define), mapSlice(n.Rows, m.exprs)
	return &n
}

func (n FileScan) rebuild(m mapper) Node {
	n.Output = mapSlice(n.Output, m.define)
	return &n
}

func (n Feed) rebuild(m mapper) Node {
	n.Output = mapSlice(n.Output, m.define)
	return &n
}

func (n Filter) rebuild(m mapper) Node {
	n.Input, n.Condition = m.node(n.Input), m.expr(n.Condition)
	return &n
}

func (n Barrier) rebuild(m mapper) Node {
	n.Input = m.node(n.Input)
	return &n
}

func (n Project) rebuild(m mapper) Node {
	n.Input, n.Assignments = m.node(n.Input), mapSlice(n.Assignments, m.assignment)
	return &n
}

func (n Expand) rebuild(m mapper) Node {
	n.Input, n.Ordinality = m.node(n.Input), m.defineOptional(n.Ordinality)
	n.Calls = mapSlice(n.Calls, func(call SetCall) SetCall {
		call.Value, call.Output = m.expr(call.Value), mapSlice(call.Output, m.define)
		return call
	})
	return &n
}

func (n Join) rebuild(m mapper) Node {
	n.Left, n.Right = m.node(n.Left), m.node(n.Right)
	n.Condition, n.Test, n.Mark = m.expr(n.Condition), m.expr(n.Test), m.defineOptional(n.Mark)
	return &n
}

func (n Aggregate) rebuild(m mapper) Node {
	n.Input, n.Keys, n.Calls = m.node(n.Input), mapSlice(n.Keys, m.assignment), mapSlice(n.Calls, m.call)
	return &n
}

func (n Sort) rebuild(m mapper) Node {
	n.Input, n.Keys = m.node(n.Input), mapSlice(n.Keys, m.sortKey)
	return &n
}

func (n Limit) rebuild(m mapper) Node {
	n.Input, n.Count, n.Offset, n.Ties = m.node(n.Input), m.expr(n.Count), m.expr(n.Offset), m.exprs(n.Ties)
	return &n
}

func (n DistinctOn) rebuild(m mapper) Node {
	n.Input, n.Keys = m.node(n.Input), m.exprs(n.Keys)
	return &n
}

func (n Append) rebuild(m mapper) Node {
	n.Arms, n.Output = mapSlice(n.Arms, m.arm), mapSlice(n.Output, m.define)
	return &n
}

func (n SetOp) rebuild(m mapper) Node {
	n.Left, n.Right, n.Output = m.arm(n.Left), m.arm(n.Right), mapSlice(n.Output, m.define)
	return &n
}

func (n With) rebuild(m mapper) Node {
	n.Definition, n.Input = m.arm(n.Definition), m.node(n.Input)
	return &n
}

func (n SharedScan) rebuild(m mapper) Node {
	n.Output = mapSlice(n.Output, m.define)
	return &n
}

func (n Recursive) rebuild(m mapper) Node {
	n.Start, n.Step, n.Output = m.arm(n.Start), m.arm(n.Step), mapSlice(n.Output, m.define)
	return &n
}

func (n Window) rebuild(m mapper) Node {
	n.Input, n.PartitionBy, n.OrderBy = m.node(n.Input), m.exprs(n.PartitionBy), mapSlice(n.OrderBy, m.sortKey)
	n.Calls = mapSlice(n.Calls, func(call WindowCall) WindowCall {
		call.AggregateCall = m.call(call.AggregateCall)
		call.Frame.Start.Offset, call.Frame.End.Offset = m.expr(call.Frame.Start.Offset), m.expr(call.Frame.End.Offset)
		return call
	})
	return &n
}

func (n Fill) rebuild(m mapper) Node {
	n.Input, n.Time, n.Bound, n.Groups = m.node(n.Input), m.read(n.Time), m.expr(n.Bound), mapSlice(n.Groups, m.read)
	n.Fills = mapSlice(n.Fills, func(filled FilledColumn) FilledColumn {
		return FilledColumn{Output: m.define(filled.Output), Input: m.read(filled.Input), Constant: m.expr(filled.Constant)}
	})
	return &n
}

func (n GapFill) rebuild(m mapper) Node {
	bound := func(b TimeBound) TimeBound {
		b.Value = m.expr(b.Value)
		return b
	}
	n.Input, n.Keys, n.Bucket = m.node(n.Input), mapSlice(n.Keys, m.read), m.read(n.Bucket)
	n.Width, n.Origin = m.expr(n.Width), m.expr(n.Origin)
	n.Lower, n.Upper = mapSlice(n.Lower, bound), mapSlice(n.Upper, bound)
	return &n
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
		branches := mapSlice(e.Branches, func(b Branch) Branch { return Branch{When: m.expr(b.When), Then: m.expr(b.Then)} })
		return &Case{Branches: branches, Else: m.expr(e.Else), DataType: e.DataType}
	case *Coalesce:
		return &Coalesce{Args: m.exprs(e.Args), DataType: e.DataType}
	case *Let:
		return &Let{Column: m.define(e.Column), Value: m.expr(e.Value), Body: m.expr(e.Body)}
	case *AnyElement:
		return &AnyElement{Array: m.expr(e.Array), Element: m.define(e.Element), Test: m.expr(e.Test)}
	case *MapArray:
		return &MapArray{Array: m.expr(e.Array), Element: m.define(e.Element), Body: m.expr(e.Body), DataType: e.DataType}
	case *Subquery:
		return &Subquery{Kind: e.Kind, Query: m.node(e.Query), Value: m.expr(e.Value), DataType: e.DataType}
	}
	return e
}
