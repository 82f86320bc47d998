// Package bitstring holds the values of bit and bit varying.
package bitstring

import (
	"strings"
	"unicode/utf8"

	"qserver/internal/pgerr"
)

// Bits is a bit string as it is stored: eight bits to a byte, the first one highest, and then a byte that counts the
// bits that the last one has to spare. Those are zero. The empty bit string has no bytes at all.
type Bits string

// Len returns the number of bits.
func (b Bits) Len() int {
	if b == "" {
		return 0
	}
	return 8*(len(b)-1) - int(b[len(b)-1])
}

// Bytes returns the bits, padded with zeros.
func (b Bits) Bytes() string { return string(b[:max(0, len(b)-1)]) }

// At returns one bit, counted from 0.
func (b Bits) At(i int) byte { return b[i/8] >> (7 - i%8) & 1 }

// ByteAt returns the eight bits from one on. Those before the first and after the last are zero.
func (b Bits) ByteAt(i int) byte {
	whole := func(index int) uint16 {
		if index < 0 || index >= len(b)-1 {
			return 0
		}
		return uint16(b[index])
	}
	return byte((whole(i>>3)<<8 | whole(i>>3+1)) >> (8 - i&7))
}

// Size returns how many bytes hold so many bits.
func Size(length int) int { return (length + 7) / 8 }

// Make returns a bit string of a length, given each of its bytes.
func Make(length int, byteAt func(index int) byte) Bits {
	if length == 0 {
		return ""
	}
	var stored strings.Builder
	last := Size(length) - 1
	spare := 8*(last+1) - length
	stored.Grow(last + 2)
	for i := range last {
		stored.WriteByte(byteAt(i))
	}
	stored.WriteByte(byteAt(last) >> spare << spare)
	stored.WriteByte(byte(spare))
	return Bits(stored.String())
}

// Window returns so many bits from one on, with zeros where it reaches beyond either end.
func (b Bits) Window(from, length int) Bits {
	return Make(length, func(i int) byte { return b.ByteAt(from + 8*i) })
}

// Concat returns b followed by other.
func (b Bits) Concat(other Bits) Bits {
	first := b.Len()
	return Make(first+other.Len(), func(i int) byte { return b.ByteAt(8*i) | other.ByteAt(8*i-first) })
}

// Parse reads binary digits, which may follow a b, or hexadecimal ones after an x.
func Parse(text string) (Bits, error) {
	kind, alphabet, width := "binary", "01", 1
	switch {
	case text == "":
	case text[0] == 'x' || text[0] == 'X':
		kind, alphabet, width, text = "hexadecimal", "0123456789abcdefABCDEF", 4, text[1:]
	case text[0] == 'b' || text[0] == 'B':
		text = text[1:]
	}
	if rest := strings.TrimLeft(text, alphabet); rest != "" {
		r, _ := utf8.DecodeRuneInString(rest)
		return "", pgerr.New(pgerr.InvalidTextRepresentation, `"%c" is not a valid %s digit`, r, kind)
	}
	perByte := 8 / width
	return Make(width*len(text), func(i int) (packed byte) {
		for j, digit := range []byte(text[i*perByte : min((i+1)*perByte, len(text))]) {
			// A letter has bit 6 set, and counts from 1 in its low bits.
			packed |= (digit&0xF + 9*(digit>>6)) << (8 - (j+1)*width)
		}
		return packed
	}), nil
}

// AppendText appends a digit for each bit.
func (b Bits) AppendText(dst []byte) []byte {
	for i := range b.Len() {
		dst = append(dst, '0'+b.At(i))
	}
	return dst
}
