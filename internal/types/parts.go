package types

import (
	"cmp"
	"encoding/binary"
	"slices"

	"qserver/internal/pgerr"
	"qserver/internal/types/decimal"
)

// This file has what arrays and records share. Both are lists of packed parts.

// The byte before each part of a key puts a shorter list first, and NULL last.
const (
	keyEnd = iota
	keyValue
	keyNull
)

func appendPartsKey(dst []byte, packed string, typeOf func(int) *Type) []byte {
	for i := 0; packed != ""; i++ {
		var part Value
		part, packed = CutPacked(packed)
		if part.Null {
			dst = append(dst, keyNull)
		} else {
			dst = typeOf(i).AppendKey(append(dst, keyValue), part)
		}
	}
	return append(dst, keyEnd)
}

func compareParts(a, b string, typeOf func(int) *Type) int {
	for i := 0; a != "" && b != ""; i++ {
		var left, right Value
		left, a = CutPacked(a)
		right, b = CutPacked(b)
		if order := typeOf(i).CompareNullsLast(left, right); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a), len(b))
}

// CompareNullsLast is Compare for values that may be NULL, which equals itself.
func (t *Type) CompareNullsLast(a, b Value) int {
	if a.Null || b.Null {
		return cmp.Compare(BoolValue(a.Null).Word, BoolValue(b.Null).Word)
	}
	return t.Compare(a, b)
}

// quoting is the way that a part's text is set off from the punctuation around it.
type quoting struct {
	needsQuotes [256]bool
	// beforeQuote escapes a quotation mark. A backslash always escapes itself.
	beforeQuote byte
}

func newQuoting(punctuation string, beforeQuote byte) *quoting {
	q := &quoting{beforeQuote: beforeQuote}
	for _, c := range []byte(punctuation + `"\` + decimal.Whitespace) {
		q.needsQuotes[c] = true
	}
	return q
}

// apply quotes dst[start:] in place, if it needs that or always is set.
func (q *quoting) apply(dst []byte, start int, always bool) []byte {
	end, escapes := len(dst), 0
	needed := always || start == end
	for _, c := range dst[start:] {
		needed = needed || q.needsQuotes[c]
		if c == '"' || c == '\\' {
			escapes++
		}
	}
	if !needed {
		return dst
	}
	dst = slices.Grow(dst, escapes+2)[:end+escapes+2]
	to := len(dst) - 1
	put := func(c byte) { dst[to] = c; to-- }
	put('"')
	for from := end - 1; from >= start; from-- {
		c := dst[from]
		put(c)
		switch c {
		case '"':
			put(q.beforeQuote)
		case '\\':
			put(c)
		}
	}
	put('"')
	return dst
}

func appendInt32s(dst []byte, numbers ...int32) []byte {
	for _, n := range numbers {
		dst = binary.BigEndian.AppendUint32(dst, uint32(n))
	}
	return dst
}

// appendBinaryPart appends a value after its size, which is -1 for NULL.
func appendBinaryPart(dst []byte, t *Type, v Value, env *Env) []byte {
	dst = appendInt32s(dst, -1)
	if start := len(dst); !v.Null {
		dst = t.AppendBinary(dst, v, env)
		binary.BigEndian.PutUint32(dst[start-4:], uint32(len(dst)-start))
	}
	return dst
}

// binaryReader reads the binary format of a list. After its first error it gives zeros.
type binaryReader struct {
	data []byte
	err  error
}

func (r *binaryReader) int32() int32 {
	if r.err == nil && len(r.data) < 4 {
		r.err = requireSize(r.data, 4)
	}
	if r.err != nil {
		return 0
	}
	n := int32(binary.BigEndian.Uint32(r.data))
	r.data = r.data[4:]
	return n
}

func (r *binaryReader) part(t *Type, env *Env) (v Value) {
	switch size := int(r.int32()); {
	case r.err != nil || size == -1:
		return Null()
	case size < 0 || size > len(r.data):
		r.err = pgerr.New(pgerr.InvalidBinaryRepresentation, "insufficient data left in message")
	default:
		v, r.err = t.ParseBinary(r.data[:size], env)
		r.data = r.data[size:]
	}
	return v
}

func (r *binaryReader) finish() error { return cmp.Or(r.err, requireSize(r.data, 0)) }

// isOtherBuiltin reports whether binary data names the wrong type. The OIDs of
// users' types differ between servers, so only built-in ones are held to.
func isOtherBuiltin(oid OID, want *Type) bool {
	const firstUnpinnedOID = 10000
	return oid != want.OID && oid < firstUnpinnedOID && want.OID < firstUnpinnedOID
}

func builtinName(oid OID) string {
	if t := ByOID(oid); t != nil {
		return t.SQLName
	}
	return "???"
}
