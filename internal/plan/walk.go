package plan

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/types"
)

func same[T any](item T) T { return item }

// noting wraps f, and sets changed if it ever returns something other than its argument.
func noting[T comparable](changed *bool, f func(T) T) func(T) T {
	return func(item T) T {
		mapped := f(item)
		*changed = *changed || mapped != item
		return mapped
	}
}

// MapInputs returns n with each input passed through f: a copy, unless none changes.
func MapInputs(n Node, f func(Node) Node) Node {
	switch n := n.(type) {
	case *Scan, *Values, *SharedScan:
		return n
	case *Filter:
		if input := f(n.Input); input != n.Input {
			return &Filter{Input: input, Condition: n.Condition}
		}
		return n
	case *Project:
		if input := f(n.Input); input != n.Input {
			return &Project{Input: input, Assignments: n.Assignments}
		}
		return n
	}
	changed := false
	if mapped := n.rebuild(mapper{node: noting(&changed, f), onExpr: same[Expr], define: same[*Column]}); changed {
		return mapped
	}
	return n
}

// MapExprs returns n with each of its own expressions passed through f: a copy, unless
// none changes. Where n reads a column directly, as an Arm does, f must return a column.
func MapExprs(n Node, f func(Expr) Expr) Node {
	changed := false
	if mapped := n.rebuild(mapper{node: same[Node], onExpr: noting(&changed, f), define: same[*Column]}); changed {
		return mapped
	}
	return n
}

// MapArgs returns e with each direct subexpression passed through f: a copy,
// unless none changes. That of a Subquery is its Value.
func MapArgs(e Expr, f func(Expr) Expr) Expr {
	switch e.(type) {
	case *Column, *Const, *Param:
		return e
	}
	changed := false
	if mapped := rebuildExpr(e, mapper{node: same[Node], onExpr: noting(&changed, f), define: same[*Column]}); changed {
		return mapped
	}
	return e
}

// Inputs returns the inputs of n.
func Inputs(n Node) []Node {
	if join, ok := n.(*Join); ok {
		return []Node{join.Left, join.Right}
	}
	var inputs []Node
	MapInputs(n, func(input Node) Node { inputs = append(inputs, input); return input })
	return inputs
}

// Exprs returns n's own expressions, and the columns that it reads directly.
func Exprs(n Node) []Expr {
	switch n := n.(type) {
	case *Scan:
		return nil
	case *Filter:
		return []Expr{n.Condition}
	}
	var exprs []Expr
	MapExprs(n, func(e Expr) Expr { exprs = append(exprs, e); return e })
	return exprs
}

// Args returns the direct subexpressions of e. The caller must not change the slice.
func Args(e Expr) []Expr {
	switch e := e.(type) {
	case *Column, *Const, *Param:
		return nil
	case *Call:
		return e.Args
	case *Compare:
		return []Expr{e.Left, e.Right}
	case *And:
		return e.Terms
	case *Or:
		return e.Terms
	case *In:
		return append([]Expr{e.Arg}, e.List...)
	}
	var args []Expr
	MapArgs(e, func(arg Expr) Expr { args = append(args, arg); return arg })
	return args
}

// Contains reports whether e or a subexpression matches. It does not look into the queries of subqueries.
func Contains(e Expr, matches func(Expr) bool) bool {
	if matches(e) {
		return true
	}
	var args []Expr
	switch e := e.(type) {
	case *Compare:
		return Contains(e.Left, matches) || Contains(e.Right, matches)
	case *In:
		if Contains(e.Arg, matches) {
			return true
		}
		args = e.List
	default:
		args = Args(e)
	}
	return slices.ContainsFunc(args, func(arg Expr) bool { return Contains(arg, matches) })
}

// HasSubquery reports whether e has a subquery.
func HasSubquery(e Expr) bool { return Contains(e, is[*Subquery]) }

// deepMapper rebuilds a whole tree, subqueries included. An expression for which
// replace returns another is replaced, and not looked into.
func deepMapper(replace func(Expr) Expr, define func(*Column) *Column) *mapper {
	m := &mapper{define: define}
	m.node = func(n Node) Node { return n.rebuild(*m) }
	m.onExpr = func(e Expr) Expr {
		if replaced := replace(e); replaced != nil {
			return replaced
		}
		return rebuildExpr(e, *m)
	}
	return m
}

// Replace returns e with each subexpression for which replace returns another
// swapped for that, inside subqueries too. replace returns nil for the rest.
func Replace(e Expr, replace func(Expr) Expr) Expr {
	return deepMapper(replace, same[*Column]).expr(e)
}

// ReplaceIn is Replace for every expression in the tree beneath n.
func ReplaceIn(n Node, replace func(Expr) Expr) Node {
	return deepMapper(replace, same[*Column]).node(n)
}

// Substitute returns e with columns swapped for expressions.
func Substitute(e Expr, values map[*Column]Expr) Expr {
	return Replace(e, func(e Expr) Expr {
		if column, ok := e.(*Column); ok {
			return values[column]
		}
		return nil
	})
}

// Clone returns a copy of arm in which every column that it defines is a fresh one.
func Clone(arm Arm, source *ColumnSource) Arm {
	return cloner(source, func(m *mapper) { m.node(arm.Input) }).arm(arm)
}

// CloneExpr is Clone for an expression that is to stand in a second place.
func CloneExpr(e Expr, source *ColumnSource) Expr {
	return cloner(source, func(m *mapper) { m.expr(e) }).expr(e)
}

// cloner returns the mapper that renames the columns defined in what walk visits.
func cloner(source *ColumnSource, walk func(*mapper)) *mapper {
	fresh := map[*Column]*Column{}
	for _, c := range definedIn(walk) {
		fresh[c] = source.New(c.Name, c.DataType)
		fresh[c].Table = c.Table
	}
	return renamer(fresh)
}

// definedIn lists the columns that are defined in what walk visits.
func definedIn(walk func(*mapper)) (defined []*Column) {
	walk(deepMapper(func(Expr) Expr { return nil }, func(c *Column) *Column {
		defined = append(defined, c)
		return c
	}))
	return defined
}

// renamer returns the mapper that swaps columns for others, where they are defined and where they are read.
func renamer(fresh map[*Column]*Column) *mapper {
	rename := func(c *Column) *Column {
		if renamed, ok := fresh[c]; ok {
			return renamed
		}
		return c
	}
	return deepMapper(func(e Expr) Expr {
		if column, ok := e.(*Column); ok {
			return rename(column)
		}
		return nil
	}, rename)
}

// FreeColumns returns the columns that e reads and does not define, in order of first use.
func FreeColumns(e Expr) []*Column {
	// Most expressions define nothing and read few columns, and need no maps.
	const few = 16
	var read []*Column
	if !Contains(e, func(e Expr) bool {
		if column, ok := e.(*Column); ok && !slices.Contains(read, column) {
			read = append(read, column)
		}
		return len(read) > few || localColumn(e) != nil || is[*Subquery](e)
	}) {
		return read
	}
	return freeColumns(func(m *mapper) { m.expr(e) })
}

// OuterColumns returns the columns that the tree beneath n reads and does not define.
func OuterColumns(n Node) []*Column {
	return freeColumns(func(m *mapper) { m.node(n) })
}

func freeColumns(walk func(*mapper)) []*Column {
	var read []*Column
	seen, defined := map[*Column]bool{}, map[*Column]bool{}
	walk(deepMapper(func(e Expr) Expr {
		if column, ok := e.(*Column); ok && !seen[column] {
			seen[column] = true
			read = append(read, column)
		}
		return nil
	}, func(c *Column) *Column { defined[c] = true; return c }))
	return slices.DeleteFunc(read, func(c *Column) bool { return defined[c] })
}

// VolatilityOf returns the highest volatility of the functions that e calls, in subqueries too.
func VolatilityOf(e Expr) function.Volatility {
	highest := function.Immutable
	if e != nil && Contains(e, func(e Expr) bool {
		if call, ok := e.(*Call); ok {
			highest = max(highest, call.Function.Volatility)
		}
		return is[*Subquery](e)
	}) {
		return volatility(func(m *mapper) { m.expr(e) })
	}
	return highest
}

// IsVolatile reports whether the tree beneath n calls a volatile function.
func IsVolatile(n Node) bool {
	return volatility(func(m *mapper) { m.node(n) }) == function.Volatile
}

func volatility(walk func(*mapper)) function.Volatility {
	highest := function.Immutable
	walk(deepMapper(func(e Expr) Expr {
		if call, ok := e.(*Call); ok {
			highest = max(highest, call.Function.Volatility)
		}
		return nil
	}, same[*Column]))
	return highest
}

// Walk calls visit for n and each node beneath it, in subqueries too, parents first.
func Walk(n Node, visit func(Node)) {
	visit(n)
	for _, input := range Inputs(n) {
		Walk(input, visit)
	}
	for _, e := range Exprs(n) {
		Contains(e, func(e Expr) bool {
			if subquery, ok := e.(*Subquery); ok {
				Walk(subquery.Query, visit)
			}
			return false
		})
	}
}

// Bare returns what is beneath the casts that change neither values nor their order.
func Bare(e Expr) Expr {
	for {
		call, ok := e.(*Call)
		if !ok || call.Function.Kind != function.Conversion || call.Function.NewKernel != nil {
			return e
		}
		if from, to := call.Args[0].Type(), call.DataType; from.Rep != to.Rep ||
			(from.Rep != types.RepFloat && (from.HasKey() || to.HasKey())) {
			return e
		}
		e = call.Args[0]
	}
}
