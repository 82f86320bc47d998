// Package plan defines what the binder makes, the rules rewrite and the
// executor runs: trees of relational nodes with typed expressions.
//
// Nodes and expressions never change once made, so plans can be cached and
// shared; a rewrite builds new ones. Columns are known by identity. Nothing
// after binding looks at their names or relies on their positions.
package plan

import (
	"qserver/internal/function"
	"qserver/internal/types"
)

// Expr is a typed scalar expression.
type Expr interface {
	Type() *types.Type
}

// ColumnID numbers the columns of one statement from 1.
type ColumnID int32

// Column is a value that exactly one node, Let or array expression defines, and
// also the expression that reads it. A column that a subquery or the right side
// of a lateral join reads but does not define is an outer reference.
type Column struct {
	ID ColumnID
	// Table and Name are for EXPLAIN and messages. A computed column may have neither.
	Table, Name string
	DataType    *types.Type
}

// ColumnSource makes the columns of one statement.
type ColumnSource struct{ last ColumnID }

// New returns a column with a fresh ID.
func (s *ColumnSource) New(name string, t *types.Type) *Column {
	s.last++
	return &Column{ID: s.last, Name: name, DataType: t}
}

// Const is a literal.
type Const struct {
	Value    types.Value
	DataType *types.Type
}

// Param is $1 (Index 0), $2 and so on.
type Param struct {
	Index    int
	DataType *types.Type
}

// Call is a call of a scalar function, operator or cast. A cast without a kernel only relabels its argument.
type Call struct {
	Function *function.Function
	Args     []Expr
	DataType *types.Type
}

// Compare compares two values that order alike: of one type, or of types that
// differ only in width, such as int4 and int8, float4 and float8, or name and text.
type Compare struct {
	Op          types.CompareOp
	Left, Right Expr
}

// AsWritten returns the comparison that compare(a, b) < 0 stands for, with the collated type that it goes by.
// It returns any other as it is, and nil.
func (e *Compare) AsWritten() (*Compare, *types.Type) {
	call, isCall := e.Left.(*Call)
	if !isCall || call.Function.Intrinsic != function.CollatedCompare {
		return e, nil
	}
	return &Compare{Op: e.Op, Left: call.Args[0], Right: call.Args[1]}, call.Function.Ordered()
}

// And is true if all terms are. Each is evaluated only on the rows that those before it leave open.
type And struct{ Terms []Expr }

// Or is true if any term is. Each is evaluated only on the rows that those before it leave open.
type Or struct{ Terms []Expr }

// Not is negation. IS NOT NULL and NOT IN are Not of their positive forms.
type Not struct{ Arg Expr }

// IsNull tests the value itself, even of a record; the binder spells out the test of its fields.
type IsNull struct{ Arg Expr }

// In is Arg = List[0] OR Arg = List[1] OR ..., with Arg evaluated once. All order alike, as in Compare.
type In struct {
	Arg  Expr
	List []Expr
}

// Case gives the result of the first branch whose condition is true. Else is never nil.
type Case struct {
	Branches []Branch
	Else     Expr
	DataType *types.Type
}

// Branch is one WHEN of a Case.
type Branch struct{ When, Then Expr }

// Coalesce gives the first argument that is not NULL, and evaluates none after it.
type Coalesce struct {
	Args     []Expr
	DataType *types.Type
}

// Let evaluates Value once, and gives Body, in which Column stands for it.
type Let struct {
	Column      *Column
	Value, Body Expr
}

// AnyElement is the OR of Test over an array's elements, for which Element
// stands. It is false for an empty array and NULL for a NULL one.
type AnyElement struct {
	Array   Expr
	Element *Column
	Test    Expr
}

// MapArray gives an array of the same shape with Body in place of each element, for which Element stands.
type MapArray struct {
	Array    Expr
	Element  *Column
	Body     Expr
	DataType *types.Type
}

// SubqueryKind says what a Subquery makes of its rows.
type SubqueryKind uint8

const (
	// ScalarSubquery gives Value for the one row, NULL for none, and 21000 for more.
	ScalarSubquery SubqueryKind = iota
	// ExistsSubquery says whether there is a row. It has no Value.
	ExistsSubquery
	// AnySubquery gives the OR of Value over the rows. ALL is NOT ANY of the negated test.
	AnySubquery
	// ArraySubquery gives Value for each row, in order, as an array. Arrays stack into one more dimension.
	ArraySubquery
)

// Subquery is a query inside an expression. The rules turn most into joins; the
// executor runs the rest when a row reaches them.
type Subquery struct {
	Kind  SubqueryKind
	Query Node
	// Value reads the columns of Query. In an AnySubquery it is the test, and reads outer ones too.
	Value    Expr
	DataType *types.Type
}

func (e *Column) Type() *types.Type   { return e.DataType }
func (e *Const) Type() *types.Type    { return e.DataType }
func (e *Param) Type() *types.Type    { return e.DataType }
func (e *Call) Type() *types.Type     { return e.DataType }
func (*Compare) Type() *types.Type    { return types.Bool }
func (*And) Type() *types.Type        { return types.Bool }
func (*Or) Type() *types.Type         { return types.Bool }
func (*Not) Type() *types.Type        { return types.Bool }
func (*IsNull) Type() *types.Type     { return types.Bool }
func (*In) Type() *types.Type         { return types.Bool }
func (e *Case) Type() *types.Type     { return e.DataType }
func (e *Coalesce) Type() *types.Type { return e.DataType }
func (e *Let) Type() *types.Type      { return e.Body.Type() }
func (*AnyElement) Type() *types.Type { return types.Bool }
func (e *MapArray) Type() *types.Type { return e.DataType }
func (e *Subquery) Type() *types.Type { return e.DataType }

// BoolConst returns TRUE or FALSE.
func BoolConst(b bool) *Const { return &Const{Value: types.BoolValue(b), DataType: types.Bool} }

// NullConst returns the NULL of a type.
func NullConst(t *types.Type) *Const { return &Const{Value: types.Null(), DataType: t} }

// AllOf returns the AND of terms, which is TRUE for none.
func AllOf(terms ...Expr) Expr {
	switch len(terms) {
	case 0:
		return BoolConst(true)
	case 1:
		return terms[0]
	}
	return &And{Terms: terms}
}

// AnyOf returns the OR of terms, which is FALSE for none.
func AnyOf(terms ...Expr) Expr {
	switch len(terms) {
	case 0:
		return BoolConst(false)
	case 1:
		return terms[0]
	}
	return &Or{Terms: terms}
}

// Conjuncts returns the terms that must all be true for e to be. It returns none for nil or TRUE.
func Conjuncts(e Expr) []Expr {
	switch e := e.(type) {
	case nil:
		return nil
	case *Const:
		if e.Value.Bool() {
			return nil
		}
	case *And:
		var terms []Expr
		for _, term := range e.Terms {
			terms = append(terms, Conjuncts(term)...)
		}
		return terms
	}
	return []Expr{e}
}
