package plan

import (
	"cmp"
	"reflect"
	"slices"
)

// Equal reports whether two expressions compute the same thing in the same way.
// Constants must be identical.
func Equal(a, b Expr) bool { return equal(a, b, nil) }

// equal takes the columns that enclosing expressions of a define, mapped to those of b.
func equal(a, b Expr, locals map[*Column]*Column) bool {
	if a == b {
		return true
	}
	if subquery, ok := a.(*Subquery); ok {
		other, ok := b.(*Subquery)
		return ok && sameSubquery(subquery, other)
	}
	if a == nil || b == nil || !sameOperation(a, b, locals) {
		return false
	}
	if local := localColumn(a); local != nil {
		if locals == nil {
			locals = map[*Column]*Column{}
		}
		locals[local] = localColumn(b)
	}
	return slices.EqualFunc(Args(a), Args(b), func(a, b Expr) bool { return equal(a, b, locals) })
}

// sameSubquery reports whether two subqueries differ only in the columns and WITH queries that they define.
func sameSubquery(a, b *Subquery) bool {
	ours, theirs := definedIn(func(m *mapper) { m.expr(a) }), definedIn(func(m *mapper) { m.expr(b) })
	if len(ours) != len(theirs) {
		return false
	}
	counterparts := make(map[*Column]*Column, len(theirs))
	for i, column := range theirs {
		counterparts[column] = ours[i]
	}
	return reflect.DeepEqual(renumberShared(renamer(nil).expr(a)), renumberShared(renamer(counterparts).expr(b)))
}

// renumberShared changes a copy of a subquery, so that the WITH queries in it are known by their order alone.
func renumberShared(subquery Expr) Expr {
	numbers := map[SharedID]SharedID{}
	define := func(id *SharedID) {
		// No query outside it has a negative ID.
		numbers[*id] = -1 - SharedID(len(numbers))
		*id = numbers[*id]
	}
	Walk(subquery.(*Subquery).Query, func(n Node) {
		switch n := n.(type) {
		case *With:
			define(&n.ID)
		case *Recursive:
			define(&n.ID)
		case *SharedScan:
			n.ID = cmp.Or(numbers[n.ID], n.ID)
		}
	})
	return subquery
}

func sameOperation(a, b Expr, locals map[*Column]*Column) bool {
	switch a := a.(type) {
	case *Column:
		other, ok := b.(*Column)
		return ok && locals[a] == other
	case *Const:
		other, ok := b.(*Const)
		return ok && a.Value == other.Value && a.DataType.Equal(other.DataType)
	case *Param:
		other, ok := b.(*Param)
		return ok && a.Index == other.Index
	case *Call:
		other, ok := b.(*Call)
		return ok && a.Function.Same(other.Function) && a.DataType.Equal(other.DataType)
	case *Compare:
		other, ok := b.(*Compare)
		return ok && a.Op == other.Op
	case *And:
		return is[*And](b)
	case *Or:
		return is[*Or](b)
	case *Not:
		return is[*Not](b)
	case *IsNull:
		return is[*IsNull](b)
	case *In:
		return is[*In](b)
	case *Case:
		return is[*Case](b)
	case *Coalesce:
		return is[*Coalesce](b)
	case *Let:
		return is[*Let](b)
	case *AnyElement:
		return is[*AnyElement](b)
	case *MapArray:
		return is[*MapArray](b)
	}
	return false
}

func is[T Expr](e Expr) bool {
	_, ok := e.(T)
	return ok
}

// localColumn returns the column that e defines for its own use, or nil.
func localColumn(e Expr) *Column {
	switch e := e.(type) {
	case *Let:
		return e.Column
	case *AnyElement:
		return e.Element
	case *MapArray:
		return e.Element
	}
	return nil
}
