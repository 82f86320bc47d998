package types

import (
	"slices"
	"strings"

	"qserver/internal/types/locale"
)

// A collated type orders the texts within its values by a locale. It serves only Compare and AppendKey: no column,
// vector or expression has one. Values are equal under it just where they are under the type that it was made from.

// collatedCodec is that of a string type or of jsonb.
type collatedCodec struct {
	codec
	order *locale.Order
}

// compared returns the text that a string is compared by.
func (c collatedCodec) compared(v Value) string {
	switch c.codec.(type) {
	case bpcharCodec:
		return Unpad(v.Bytes)
	case citextCodec:
		return strings.ToLower(v.Bytes)
	}
	return v.Bytes
}

func (c collatedCodec) isJSONB() bool {
	_, is := c.codec.(jsonbCodec)
	return is
}

func (c collatedCodec) appendKey(_ *Type, dst []byte, v Value) []byte {
	if c.isJSONB() {
		return v.JSONB().AppendKeyBy(dst, c.order.AppendKey)
	}
	return c.order.AppendKey(dst, c.compared(v))
}

func (c collatedCodec) compare(a, b Value) int {
	if c.isJSONB() {
		return strings.Compare(AsText(c.appendKey(nil, nil, a)), AsText(c.appendKey(nil, nil, b)))
	}
	return c.order.Compare(c.compared(a), c.compared(b))
}

// OrderedBy returns the collated type for strings, jsonb or an array of either. It returns any other type as it is,
// as it does for a nil order.
func (t *Type) OrderedBy(order *locale.Order) *Type {
	switch {
	case order == nil:
		return t
	case t.IsArray():
		return t.withElement(t.Elem.OrderedBy(order))
	case t.Category != CategoryString && !t.Is(JSONB):
		return t
	}
	collated := *t
	collated.codec = collatedCodec{t.codec, order}
	return &collated
}

// WithOrderedFields returns the collated type for a record or an array of them, given that of each field.
// It returns t if none of those is collated.
func (t *Type) WithOrderedFields(fields []Field) *Type {
	switch {
	case t.IsArray():
		return t.withElement(t.Elem.WithOrderedFields(fields))
	case slices.Equal(fields, t.Fields):
		return t
	}
	collated := *t
	collated.Fields, collated.codec = fields, recordCodec{fields}
	return &collated
}

func (t *Type) withElement(element *Type) *Type {
	if element == t.Elem {
		return t
	}
	collated := *t
	collated.Elem, collated.codec = element, arrayCodec{element}
	return &collated
}

// OrdersTextLike reports whether two types of one shape have the same locale, or none, in each place.
func (t *Type) OrdersTextLike(other *Type) bool {
	if t.IsArray() && other.IsArray() {
		return t.Elem.OrdersTextLike(other.Elem)
	}
	ours, _ := t.codec.(collatedCodec)
	theirs, _ := other.codec.(collatedCodec)
	return ours.order == theirs.order &&
		slices.EqualFunc(t.Fields, other.Fields, func(a, b Field) bool { return a.Type.OrdersTextLike(b.Type) })
}
