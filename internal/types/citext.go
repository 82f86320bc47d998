package types

import (
	"cmp"
	"unicode"
	"unicode/utf8"
)

// Citext is text that keeps its case, and compares without it.
var Citext = ofExtension(CitextExtension, 0, Type{
	Name: "citext", SQLName: "citext", Rep: RepBytes, Category: CategoryString, Length: -1, codec: citextCodec{},
})

// citextCodec orders values as their lower case does, by code point.
type citextCodec struct{ textCodec }

// appendKey ends the key as appendBytesKey does. Text has no zero byte to escape.
func (citextCodec) appendKey(_ *Type, dst []byte, v Value) []byte {
	for _, r := range v.Bytes {
		dst = utf8.AppendRune(dst, unicode.ToLower(r))
	}
	return append(dst, 0, 0)
}

func (citextCodec) compare(a, b Value) int {
	left, right := a.Bytes, b.Bytes
	for left != "" && right != "" {
		l, leftSize := utf8.DecodeRuneInString(left)
		r, rightSize := utf8.DecodeRuneInString(right)
		if l != r {
			if order := cmp.Compare(unicode.ToLower(l), unicode.ToLower(r)); order != 0 {
				return order
			}
		}
		left, right = left[leftSize:], right[rightSize:]
	}
	return cmp.Compare(len(left), len(right))
}
