// Package jsonb is the stored form of jsonb values, with their order and containment.
//
// A value ends in a tag byte, and its container knows where it starts:
//
//	null, false, true   tag
//	string              bytes, tag
//	number              varint coefficient, varint scale unless 0, tag; or decimal's wide form, tag
//	array               elements, the end of each, their count, tag
//	object              the same, with each key's bytes before its value
//
// Ends and count take 1, 2 or 4 bytes, as the tag says. Keys are distinct and
// sorted by length, then bytes. So an element is found at once and a member by
// binary search; every part of a value is itself a value, shared and not
// copied; and with the bookkeeping last, a builder only appends.
// The form is stored, so it must not change.
package jsonb

import (
	"cmp"
	"encoding/binary"
	"iter"
	"strings"

	"qserver/internal/types/decimal"
	"qserver/internal/types/jsontext"
)

// Value is a JSON value in the stored form. The empty Value stands for none.
type Value string

// A tag has the kind in its high bits. The low bits hold a boolean's value, a
// number's form or the width of a container's ends.
const (
	kindShift  = 4
	detailMask = 1<<kindShift - 1
)

// The forms of a number.
const (
	narrowNumber = iota
	wideNumber
)

func tag(kind jsontext.Kind, detail int) byte { return byte(kind)<<kindShift | byte(detail) }

// The values that have only a tag.
const (
	Null  = Value(rune(jsontext.Null << kindShift))
	False = Value(rune(jsontext.Boolean << kindShift))
	True  = Value(rune(jsontext.Boolean<<kindShift | 1))
)

// Bool returns a boolean.
func Bool(b bool) Value {
	if b {
		return True
	}
	return False
}

// String returns a string.
func String(text string) Value { return Value(text + string(rune(tag(jsontext.String, 0)))) }

// Number returns a finite number.
func Number(d decimal.Decimal) Value { return Value(appendNumber(nil, d)) }

func appendNumber(dst []byte, d decimal.Decimal) []byte {
	if !d.IsNarrow() {
		return append(append(dst, d.Wide...), tag(jsontext.Number, wideNumber))
	}
	dst = binary.AppendVarint(dst, d.Coefficient)
	if d.Scale != 0 {
		dst = binary.AppendVarint(dst, d.Scale)
	}
	return append(dst, tag(jsontext.Number, narrowNumber))
}

// Kind returns the value's kind.
func (v Value) Kind() jsontext.Kind { return jsontext.Kind(v[len(v)-1] >> kindShift) }

func (v Value) detail() int { return int(v[len(v)-1] & detailMask) }

func (v Value) body() string { return string(v[:len(v)-1]) }

// Decimal returns the value of a number.
func (v Value) Decimal() decimal.Decimal {
	if v.detail() == wideNumber {
		return decimal.Decimal{Scale: decimal.MarkWide, Wide: v.body()}
	}
	body := []byte(v.body())
	coefficient, size := binary.Varint(body)
	scale, _ := binary.Varint(body[size:])
	return decimal.New(coefficient, scale)
}

// Text returns a string as it is, and any other value as JSON text.
func (v Value) Text() string {
	if v.Kind() == jsontext.String {
		return v.body()
	}
	return string(v.AppendText(nil))
}

// parts reads a container: the elements of an array, or the keys and values of an object in turn.
type parts struct {
	data               Value
	count, width, ends int
}

func (v Value) parts() parts {
	p := parts{data: v, width: v.detail()}
	p.count = p.number(len(v) - 1 - p.width)
	p.ends = len(v) - 1 - p.width*(p.count+1)
	return p
}

func (p *parts) number(offset int) int {
	switch b := p.data[offset:]; p.width {
	case 1:
		return int(b[0])
	case 2:
		return int(b[0]) | int(b[1])<<8
	default:
		return int(b[0]) | int(b[1])<<8 | int(b[2])<<16 | int(b[3])<<24
	}
}

func (p *parts) at(i int) Value {
	start := 0
	if i > 0 {
		start = p.number(p.ends + (i-1)*p.width)
	}
	return p.data[start:p.number(p.ends+i*p.width)]
}

// Len returns the number of an array's elements or an object's members.
func (v Value) Len() int {
	if v.Kind() == jsontext.Object {
		return v.parts().count / 2
	}
	return v.parts().count
}

// Element returns an element by its index, which counts from the end if it is
// negative. It is empty if there is none, or if v is no array.
func (v Value) Element(index int) Value {
	if v.Kind() != jsontext.Array {
		return ""
	}
	p := v.parts()
	if index < 0 {
		index += p.count
	}
	if index < 0 || index >= p.count {
		return ""
	}
	return p.at(index)
}

func compareKeys(a, b string) int {
	if len(a) != len(b) {
		return cmp.Compare(len(a), len(b))
	}
	return strings.Compare(a, b)
}

// Field returns the member with a key. It is empty if there is none, or if v is no object.
func (v Value) Field(key string) Value {
	if v.Kind() != jsontext.Object {
		return ""
	}
	p := v.parts()
	for low, high := 0, p.count/2; low < high; {
		middle := (low + high) / 2
		switch order := compareKeys(string(p.at(2*middle)), key); {
		case order == 0:
			return p.at(2*middle + 1)
		case order < 0:
			low = middle + 1
		default:
			high = middle
		}
	}
	return ""
}

// Elements yields those of an array, or the values of an object.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		p, step := v.parts(), 1
		if v.Kind() == jsontext.Object {
			step = 2
		}
		for i := step - 1; i < p.count && yield(p.at(i)); {
			i += step
		}
	}
}

// Members yields the keys and values of an object.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		p := v.parts()
		for i := 0; i < p.count && yield(string(p.at(i)), p.at(i+1)); {
			i += 2
		}
	}
}
