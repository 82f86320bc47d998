package types

import (
	"bytes"
	"encoding/binary"
	"strings"
)

// keyed is the codec of a type whose values do not order as their Rep's plain
// bits or bytes do. Every RepFloat, RepNumeric and RepInterval type has one.
type keyed interface {
	// appendKey appends bytes that order as the values do, and that are the
	// same just where the values are equal. No key is a prefix of another.
	appendKey(t *Type, dst []byte, v Value) []byte
}

// comparer is a keyed codec that can compare without building keys.
type comparer interface {
	compare(a, b Value) int
}

// HasKey reports whether the type's order is not that of its plain words or bytes.
func (t *Type) HasKey() bool {
	_, ok := t.codec.(keyed)
	return ok
}

// AppendKey appends bytes that order as the type's values do, and that are
// the same just where the values are equal. No key is a prefix of another, so
// keys can be joined. The value is not NULL.
func (t *Type) AppendKey(dst []byte, v Value) []byte {
	if withKey, ok := t.codec.(keyed); ok {
		return withKey.appendKey(t, dst, v)
	}
	if t.Rep == RepInt {
		return appendIntKey(dst, v.Word)
	}
	return appendBytesKey(dst, v.Bytes)
}

// Compare orders two values that are not NULL, and returns -1, 0 or 1.
func (t *Type) Compare(a, b Value) int {
	switch codec := t.codec.(type) {
	case comparer:
		return codec.compare(a, b)
	case keyed:
		return bytes.Compare(codec.appendKey(t, nil, a), codec.appendKey(t, nil, b))
	}
	switch {
	case t.Rep == RepBytes:
		return strings.Compare(a.Bytes, b.Bytes)
	case a.Word < b.Word:
		return -1
	case a.Word > b.Word:
		return 1
	}
	return 0
}

func appendIntKey(dst []byte, n int64) []byte {
	return binary.BigEndian.AppendUint64(dst, uint64(n)^1<<63)
}

// appendBytesKey ends the key with 00 00, and writes a zero byte as 00 01.
func appendBytesKey(dst []byte, s string) []byte {
	for {
		zero := strings.IndexByte(s, 0)
		if zero < 0 {
			return append(append(dst, s...), 0, 0)
		}
		dst = append(append(dst, s[:zero]...), 0, 1)
		s = s[zero+1:]
	}
}

// CompareOp is one of SQL's comparisons.
type CompareOp uint8

// The comparisons. The last two treat NULL as a value, and never give NULL.
const (
	Equal CompareOp = iota + 1
	NotEqual
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
	Distinct
	NotDistinct
)

var compareOps = [...]struct {
	text             string
	flipped, negated CompareOp
}{
	Equal:          {"=", Equal, NotEqual},
	NotEqual:       {"<>", NotEqual, Equal},
	Less:           {"<", Greater, GreaterOrEqual},
	LessOrEqual:    {"<=", GreaterOrEqual, Greater},
	Greater:        {">", Less, LessOrEqual},
	GreaterOrEqual: {">=", LessOrEqual, Less},
	Distinct:       {"IS DISTINCT FROM", Distinct, NotDistinct},
	NotDistinct:    {"IS NOT DISTINCT FROM", NotDistinct, Distinct},
}

func (op CompareOp) String() string { return compareOps[op].text }

// Flipped returns the comparison that gives the same answer with its sides swapped.
func (op CompareOp) Flipped() CompareOp { return compareOps[op].flipped }

// Negated returns the comparison that gives the opposite answer.
func (op CompareOp) Negated() CompareOp { return compareOps[op].negated }

// Strict reports whether a NULL on either side gives NULL.
func (op CompareOp) Strict() bool { return op < Distinct }

// Holds reports whether two values that compare as order satisfy the comparison.
func (op CompareOp) Holds(order int) bool {
	switch op {
	case Equal, NotDistinct:
		return order == 0
	case Less:
		return order < 0
	case LessOrEqual:
		return order <= 0
	case Greater:
		return order > 0
	case GreaterOrEqual:
		return order >= 0
	default:
		return order != 0
	}
}
