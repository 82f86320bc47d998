// Package trigram has the functions and operators of the extension pg_trgm, which measure how alike two texts are
// by the runs of three characters that their words share.
package trigram

import (
	"fmt"
	"hash/crc32"
	"slices"
	"unicode"
	"unicode/utf8"

	"qserver/internal/types"
)

// trigram is three bytes, the first one highest. Each has its top bit flipped, since PostgreSQL sorts them as signed.
// Three characters that take more bytes are stood for by three bytes of their checksum.
type trigram uint32

const signBits trigram = 0x808080

// occurrence is a trigram at its place in a text.
type occurrence struct {
	trigram
	startsWord, endsWord bool
}

// appendOccurrences appends the trigrams of a text in order. A word is a run of letters and digits, in lower case,
// with two spaces before it and one after.
func appendOccurrences(dst []occurrence, text string, ctype types.Ctype) []occurrence {
	first, second := ' ', ' '
	endWord := func() {
		if second != ' ' {
			dst = append(dst, occurrence{trigram: trigramOf(first, second, ' '), endsWord: true})
		}
		first, second = ' ', ' '
	}
	for _, r := range text {
		if !ctype.IsAlphanumeric(r) {
			endWord()
			continue
		}
		r = unicode.ToLower(r)
		dst = append(dst, occurrence{trigram: trigramOf(first, second, r), startsWord: second == ' '})
		first, second = second, r
	}
	endWord()
	return dst
}

func trigramOf(a, b, c rune) trigram {
	if a|b|c < utf8.RuneSelf {
		return trigram(a<<16|b<<8|c) ^ signBits
	}
	// This is CRC-32's table applied from the wrong end, as PostgreSQL's oldest checksum does.
	sum := ^uint32(0)
	for _, each := range utf8.AppendRune(utf8.AppendRune(utf8.AppendRune(make([]byte, 0, 3*utf8.UTFMax), a), b), c) {
		sum = crc32.IEEETable[byte(sum>>24)^each] ^ sum<<8
	}
	sum = ^sum
	return trigram(sum&0xFF<<16|sum&0xFF00|sum>>16&0xFF) ^ signBits
}

// String returns the three characters, or else their bytes in hex.
func (t trigram) String() string {
	t ^= signBits
	bytes := []byte{byte(t >> 16), byte(t >> 8), byte(t)}
	if slices.ContainsFunc(bytes, func(b byte) bool { return b != ' ' && !types.ASCIICtype.IsAlphanumeric(rune(b)) }) {
		return fmt.Sprintf("0x%06x", uint32(t))
	}
	return string(bytes)
}

// appendSet appends the distinct trigrams of some occurrences, in order, to an empty slice.
func appendSet(dst []trigram, occurrences []occurrence) []trigram {
	for _, each := range occurrences {
		dst = append(dst, each.trigram)
	}
	slices.Sort(dst)
	return slices.Compact(dst)
}

// ratio is the share of the trigrams of two sets that both have.
func ratio(shared, size, otherSize int) float32 {
	if shared == 0 {
		return 0
	}
	return float32(shared) / float32(size+otherSize-shared)
}

func similarity(a, b []trigram) float32 {
	shared := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			i, j, shared = i+1, j+1, shared+1
		}
	}
	return ratio(shared, len(a), len(b))
}
