package types

import (
	"bytes"
	"slices"
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types/decimal"
)

// The types that the system catalogs are made of.
var (
	Xid = builtin(Type{
		OID: 28, ArrayOID: 1011, Name: "xid", SQLName: "xid", Rep: RepInt,
		Category: CategoryUser, Length: 4, codec: oidCodec{},
	})
	Int2Vector = vectorOf(22, 1006, Int2, vectorCodec{arrayCodec{elem: Int2}})
	OidVector  = vectorOf(30, 1013, Oid, oidVectorCodec{vectorCodec{arrayCodec{elem: Oid}}})

	NodeTree = shownOnly(194, 0, "pg_node_tree", CategoryInternal)
	ACLItem  = shownOnly(1033, 1034, "aclitem", CategoryUser)
	_        = shownOnly(3220, 3221, "pg_lsn", CategoryUser)
)

// shownOnly returns a type whose values are texts that only the server makes.
func shownOnly(oid, arrayOID OID, name string, category Category) *Type {
	return builtin(Type{
		OID: oid, ArrayOID: arrayOID, Name: name, SQLName: name, Rep: RepBytes,
		Category: category, Length: -1, codec: shownOnlyCodec{},
	})
}

type shownOnlyCodec struct{ textCodec }

func (shownOnlyCodec) parseText(t *Type, _ string, _ *Env) (Value, error) {
	return Value{}, pgerr.Unsupported("input of type %s", t)
}

func (c shownOnlyCodec) parseBinary(t *Type, _ []byte, env *Env) (Value, error) {
	return c.parseText(t, "", env)
}

// IsShownOnly reports whether no client can give a value of the type.
func (t *Type) IsShownOnly() bool {
	_, ok := t.codec.(shownOnlyCodec)
	return ok
}

// vectorOf returns a list type that counts from 0 and is written with spaces. It passes for an array of elem.
func vectorOf(oid, arrayOID OID, elem *Type, codec codec) *Type {
	name := elem.Name + "vector"
	return builtin(Type{
		OID: oid, ArrayOID: arrayOID, Name: name, SQLName: name, Rep: RepBytes, Category: CategoryArray, Length: -1,
		Elem: elem, codec: codec,
	})
}

// IsVector reports whether the type is int2vector or oidvector.
func (t *Type) IsVector() bool {
	switch t.codec.(type) {
	case vectorCodec, oidVectorCodec:
		return true
	}
	return false
}

// Stacks reports whether an array of the type's values has one more dimension than they, and the same type.
func (t *Type) Stacks() bool { return t.IsArray() && !t.IsVector() }

// VectorValue returns a value of int2vector or oidvector.
func VectorValue(elems []Value) Value {
	list := ListOf(elems)
	if len(elems) > 0 {
		list.Dims[0].Lower = 0
	}
	return list.Value()
}

type vectorCodec struct{ arrayCodec }

func (vectorCodec) parseText(t *Type, text string, env *Env) (Value, error) {
	var elems []Value
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool {
		return strings.ContainsRune(decimal.Whitespace, r)
	}) {
		elem, err := t.Elem.ParseText(word, env)
		if err != nil {
			return Value{}, err
		}
		elems = append(elems, elem)
	}
	return VectorValue(elems), nil
}

// CheckVector fails unless an array has the shape of a vector: one dimension, and no NULL.
func CheckVector(t *Type, list Array) error {
	if len(list.Dims) != 1 || slices.ContainsFunc(list.Elems, func(elem Value) bool { return elem.Null }) {
		return pgerr.New(pgerr.DatatypeMismatch, "array is not a valid %s", t)
	}
	return nil
}

func (c vectorCodec) appendText(t *Type, dst []byte, v Value, env *Env) []byte {
	var list Array
	list.Decode(v)
	if len(list.Elems) > 0 && CheckVector(t, list) != nil {
		// A function such as array_agg has made it. Spaces alone would hide its shape.
		return c.arrayCodec.appendText(t, dst, v, env)
	}
	for i, elem := range list.Elems {
		if i > 0 {
			dst = append(dst, ' ')
		}
		dst = t.Elem.AppendText(dst, elem, env)
	}
	return dst
}

// oidVectorCodec orders by length and then by element, whatever the lower bound. An int2vector orders as an array.
type oidVectorCodec struct{ vectorCodec }

func (oidVectorCodec) appendKey(_ *Type, dst []byte, v Value) []byte {
	var list Array
	list.Decode(v)
	dst = appendIntKey(dst, int64(len(list.Elems)))
	for _, elem := range list.Elems {
		dst = appendIntKey(dst, elem.Word)
	}
	return dst
}

// AppendStoredKey is AppendKey for the hashes in stored indexes, which need no order but may never change.
// They have an oidvector as an array that counts from 0.
func (t *Type) AppendStoredKey(dst []byte, v Value) []byte {
	c, isOidVector := t.codec.(oidVectorCodec)
	if !isOidVector {
		return t.AppendKey(dst, v)
	}
	var list Array
	list.Decode(v)
	return c.arrayCodec.appendKey(t, dst, VectorValue(list.Elems))
}

func (c oidVectorCodec) compare(a, b Value) int {
	return bytes.Compare(c.appendKey(nil, nil, a), c.appendKey(nil, nil, b))
}

// IsCatalogOnly reports whether the type, or its element, exists for the sake of the system's columns, and lacks most
// of its operations.
func (t *Type) IsCatalogOnly() bool {
	if t.IsArray() {
		t = t.Elem
	}
	return t.IsShownOnly()
}
