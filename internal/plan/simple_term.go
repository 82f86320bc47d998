package plan

import (
	"slices"

	"qserver/internal/types"
)

// SimpleTerm is a test of one column against values that are the same for all rows.
// Storage, an index or a file's reader can apply it, once its operands are computed.
type SimpleTerm struct {
	Column *Column
	Kind   TermKind
	// Op is for a CompareTerm, and is strict.
	Op       types.CompareOp
	Operands []Expr
}

// TermKind tells simple terms apart.
type TermKind uint8

const (
	// CompareTerm is Column Op Operands[0].
	CompareTerm TermKind = iota
	// InTerm is Column IN (Operands).
	InTerm
	// InArrayTerm is Column = ANY (Operands[0]).
	InArrayTerm
	// NullTerm is Column IS NULL.
	NullTerm
	// NotNullTerm is Column IS NOT NULL.
	NotNullTerm
)

// SimpleTermOf recognises a simple term over the rows of a node. The caller sees to it that the term is not volatile.
func SimpleTermOf(n Node, term Expr) (SimpleTerm, bool) {
	columns := n.Columns()
	isOwn := func(column *Column) bool { return slices.Contains(columns, column) }
	varies := func(operand Expr) bool { return slices.ContainsFunc(FreeColumns(operand), isOwn) }
	test := func(tested Expr, kind TermKind, op types.CompareOp, operands ...Expr) (SimpleTerm, bool) {
		column, _ := Bare(tested).(*Column)
		ok := isOwn(column) && !slices.ContainsFunc(operands, varies)
		return SimpleTerm{Column: column, Kind: kind, Op: op, Operands: operands}, ok
	}
	switch term := term.(type) {
	case *Compare:
		if !term.Op.Strict() {
			break
		}
		if simple, ok := test(term.Left, CompareTerm, term.Op, term.Right); ok {
			return simple, true
		}
		return test(term.Right, CompareTerm, term.Op.Flipped(), term.Left)
	case *In:
		return test(term.Arg, InTerm, 0, term.List...)
	case *AnyElement:
		if equal, ok := term.Test.(*Compare); ok && equal.Op == types.Equal && Bare(equal.Right) == Expr(term.Element) {
			return test(equal.Left, InArrayTerm, 0, term.Array)
		}
	case *IsNull:
		return test(term.Arg, NullTerm, 0)
	case *Not:
		if null, ok := term.Arg.(*IsNull); ok {
			return test(null.Arg, NotNullTerm, 0)
		}
		return test(term.Arg, CompareTerm, types.Equal, &Const{Value: types.BoolValue(false), DataType: types.Bool})
	case *Column:
		return test(term, CompareTerm, types.Equal, &Const{Value: types.BoolValue(true), DataType: types.Bool})
	}
	return SimpleTerm{}, false
}

// Fixes reports whether the rows that pass all sort alike by the column.
func (t SimpleTerm) Fixes() bool {
	return t.Kind == NullTerm || (t.Kind == CompareTerm && t.Op == types.Equal)
}

// lists reports whether the term names each value that passes.
func (t SimpleTerm) lists() bool { return t.Fixes() || t.Kind == InTerm || t.Kind == InArrayTerm }

// narrows reports whether an index can find the values that pass without reading most others.
func (t SimpleTerm) narrows() bool {
	return t.lists() || (t.Kind == CompareTerm && t.Op != types.NotEqual)
}
