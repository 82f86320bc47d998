package jsonb

import (
	"cmp"
	"encoding/binary"
	"strings"

	"qserver/internal/types/jsontext"
)

// rank is 0 for an empty array, which PostgreSQL puts before all else when it is the whole value.
func (v Value) rank() byte {
	if v.Kind() == jsontext.Array && v.Len() == 0 {
		return 0
	}
	return 1
}

// Compare orders values by kind, and containers by their size and then their parts.
func Compare(a, b Value) int { return cmp.Or(cmp.Compare(a.rank(), b.rank()), compare(a, b)) }

func compare(a, b Value) int {
	switch kind := a.Kind(); {
	case kind != b.Kind():
		return cmp.Compare(kind, b.Kind())
	case kind == jsontext.Number:
		return a.Decimal().Compare(b.Decimal())
	case kind == jsontext.String:
		return strings.Compare(a.body(), b.body())
	case kind.IsScalar():
		return cmp.Compare(a.detail(), b.detail())
	}
	left, right := a.parts(), b.parts()
	order := cmp.Compare(left.count, right.count)
	for i := 0; order == 0 && i < left.count; i++ {
		if a.Kind() == jsontext.Object && i%2 == 0 {
			order = cmp.Compare(left.at(i), right.at(i))
		} else {
			order = compare(left.at(i), right.at(i))
		}
	}
	return order
}

// AppendKey appends bytes that order as Compare does. No key is a prefix of another.
func (v Value) AppendKey(dst []byte) []byte { return v.AppendKeyBy(dst, appendTextKey) }

// AppendKeyBy is AppendKey for another order of strings and field names, given the way to make their keys.
func (v Value) AppendKeyBy(dst []byte, ofText func([]byte, string) []byte) []byte {
	return v.appendKey(append(dst, v.rank()), ofText)
}

// appendTextKey ends a string with a zero byte, which none holds.
func appendTextKey(dst []byte, text string) []byte { return append(append(dst, text...), 0) }

func (v Value) appendKey(dst []byte, ofText func([]byte, string) []byte) []byte {
	kind := v.Kind()
	dst = append(dst, byte(kind))
	switch {
	case kind == jsontext.Number:
		return v.Decimal().AppendKey(dst)
	case kind == jsontext.String:
		return ofText(dst, v.body())
	case kind.IsScalar():
		return append(append(dst, v.body()...), byte(v.detail()))
	}
	p := v.parts()
	dst = binary.BigEndian.AppendUint32(dst, uint32(p.count))
	for i := range p.count {
		if kind == jsontext.Object && i%2 == 0 {
			dst = ofText(dst, string(p.at(i)))
		} else {
			dst = p.at(i).appendKey(dst, ofText)
		}
	}
	return dst
}

// Contains is the operator @>. Only a whole array contains a bare scalar.
// Arrays are compared element with element, so stops is told of the bytes that are read. If it says to stop,
// the answer means nothing.
func (v Value) Contains(wanted Value, stops func(bytes int) bool) bool {
	if v.Kind() == jsontext.Array && wanted.Kind().IsScalar() {
		return v.someElementContains(wanted, stops)
	}
	return v.contains(wanted, stops)
}

func (v Value) contains(wanted Value, stops func(int) bool) bool {
	switch {
	case v.Kind() != wanted.Kind():
		return false
	case v.Kind().IsScalar():
		return v == wanted || compare(v, wanted) == 0
	case v.Kind() == jsontext.Array:
		for element := range wanted.Elements() {
			if stops(len(v)) || !v.someElementContains(element, stops) {
				return false
			}
		}
		return true
	}
	for key, value := range wanted.Members() {
		if found := v.Field(key); found == "" || !found.contains(value, stops) {
			return false
		}
	}
	return true
}

func (v Value) someElementContains(wanted Value, stops func(int) bool) bool {
	for element := range v.Elements() {
		if element.contains(wanted, stops) {
			return true
		}
	}
	return false
}

// IsString reports whether the value is a certain string.
func (v Value) IsString(text string) bool { return v.Kind() == jsontext.String && v.body() == text }

// HasKey is the operator ?: whether the text is a key of an object, an element of an array, or the value itself.
func (v Value) HasKey(text string) bool {
	if v.Kind() != jsontext.Array {
		return v.IsString(text) || v.Field(text) != ""
	}
	for element := range v.Elements() {
		if element.IsString(text) {
			return true
		}
	}
	return false
}
