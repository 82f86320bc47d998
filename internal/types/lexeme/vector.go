// Package lexeme has the values of text search: a tsvector is a Vector, and a tsquery is a Query.
package lexeme

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"
	"sort"
	"strconv"
	"strings"

	"qserver/internal/pgerr"
)

// PostgreSQL's limits.
const (
	// MaxBytes is the length of the longest lexeme.
	MaxBytes = 2046
	// MaxPlace is the last place in a document. Words past it count as being there.
	MaxPlace = 1<<14 - 1
	// MaxPositions is the most that a lexeme has.
	MaxPositions = 256
	// maxTotalBytes bounds the lexemes of one value, with their positions.
	maxTotalBytes = 1<<20 - 1
)

// Weight labels a position: 0 is D, the default, and 3 is A.
type Weight uint8

// Letter returns the weight's capital.
func (w Weight) Letter() byte { return 'D' - byte(w) }

// WeightOf reads a letter of either case.
func WeightOf(letter byte) (Weight, bool) {
	w := Weight('d' - letter)
	if letter < 'a' {
		w = Weight('D' - letter)
	}
	return w, w <= 3
}

// Position is a place in a document, from 1, with a weight in its top two bits.
type Position uint16

// At returns the position of a place, or of MaxPlace if it is past that.
func At(place int, w Weight) Position { return Position(w)<<14 | Position(min(place, MaxPlace)) }

func (p Position) Place() int { return int(p & MaxPlace) }

func (p Position) Weight() Weight { return Weight(p >> 14) }

// Entry is a lexeme with its positions, of which it may have none.
type Entry struct {
	Text      string
	Positions []Position
}

// Vector is the stored form of a tsvector, which can be searched as it is. It has the offset of each entry in 4 bytes,
// and then the entries in the order of their texts: the text's length in 2 bytes, the text, and 2 bytes for each
// position, in the order of their places. Numbers are big-endian. The empty string has no entries.
type Vector string

func uint16At(s Vector, at int) int { return int(s[at])<<8 | int(s[at+1]) }

func (v Vector) offset(i int) int { return uint16At(v, 4*i)<<16 | uint16At(v, 4*i+2) }

// Len returns the number of entries.
func (v Vector) Len() int {
	if v == "" {
		return 0
	}
	return v.offset(0) / 4
}

// Text returns the lexeme of an entry.
func (v Vector) Text(i int) string {
	start := v.offset(i)
	return string(v[start+2:][:uint16At(v, start)])
}

// AppendPositions appends those of an entry.
func (v Vector) AppendPositions(dst []Position, i int) []Position {
	start, end := v.offset(i), len(v)
	if i+1 < v.Len() {
		end = v.offset(i + 1)
	}
	for at := start + 2 + uint16At(v, start); at < end; at += 2 {
		dst = append(dst, Position(uint16At(v, at)))
	}
	return dst
}

// Find returns the entries, from start up to end, that have a text, or with isPrefix begin with it.
func (v Vector) Find(text string, isPrefix bool) (start, end int) {
	count := v.Len()
	start = sort.Search(count, func(i int) bool { return v.Text(i) >= text })
	for end = start; end < count && (v.Text(end) == text || (isPrefix && strings.HasPrefix(v.Text(end), text))); {
		end++
	}
	return start, end
}

// All gives the entries. Their positions are good until the next.
func (v Vector) All() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		var positions []Position
		for i := range v.Len() {
			positions = v.AppendPositions(positions[:0], i)
			if !yield(Entry{v.Text(i), positions}) {
				return
			}
		}
	}
}

// Entries returns the entries, with positions of their own.
func (v Vector) Entries() []Entry {
	entries := make([]Entry, v.Len())
	for i := range entries {
		entries[i] = Entry{v.Text(i), v.AppendPositions(nil, i)}
	}
	return entries
}

// VectorOf sorts and merges entries, which it changes. Of two positions in one place the heavier stays.
func VectorOf(entries []Entry) (Vector, error) {
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Text, b.Text) })
	merged := entries[:0]
	for _, e := range entries {
		if last := len(merged) - 1; last >= 0 && merged[last].Text == e.Text {
			merged[last].Positions = append(merged[last].Positions, e.Positions...)
		} else {
			merged = append(merged, e)
		}
	}
	stored, size := make([]byte, 4*len(merged)), 0
	for i, e := range merged {
		slices.SortFunc(e.Positions, func(a, b Position) int { return cmp.Or(a.Place()-b.Place(), cmp.Compare(b, a)) })
		e.Positions = slices.CompactFunc(e.Positions, func(a, b Position) bool { return a.Place() == b.Place() })
		e.Positions = e.Positions[:min(len(e.Positions), MaxPositions)]
		size = e.sizeAfter(size)
		if len(e.Text) > MaxBytes {
			return "", pgerr.New(pgerr.ProgramLimitExceeded,
				"word is too long (%d bytes, max %d bytes)", len(e.Text), MaxBytes)
		}
		binary.BigEndian.PutUint32(stored[4*i:], uint32(len(stored)))
		stored = append(binary.BigEndian.AppendUint16(stored, uint16(len(e.Text))), e.Text...)
		stored = appendPositions(stored, e.Positions)
	}
	if size > maxTotalBytes {
		return "", pgerr.New(pgerr.ProgramLimitExceeded,
			"string is too long for tsvector (%d bytes, max %d bytes)", size, maxTotalBytes)
	}
	return Vector(stored), nil
}

func appendPositions(dst []byte, positions []Position) []byte {
	for _, p := range positions {
		dst = binary.BigEndian.AppendUint16(dst, uint16(p))
	}
	return dst
}

// sizeAfter adds an entry to the bytes that PostgreSQL would take for those before it. Its limit and order go by that.
func (e Entry) sizeAfter(size int) int {
	size += len(e.Text)
	if len(e.Positions) > 0 {
		size += size%2 + 2 + 2*len(e.Positions)
	}
	return size
}

// AppendKey appends bytes that order as PostgreSQL orders vectors: by their size, and only then by their entries.
func (v Vector) AppendKey(dst []byte) []byte {
	size := 0
	for e := range v.All() {
		size = e.sizeAfter(size)
	}
	dst = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(dst, uint32(size+4*v.Len())), uint32(v.Len()))
	for e := range v.All() {
		dst = append(append(append(dst, byte(1-min(len(e.Positions), 1))), e.Text...), 0)
		dst = binary.BigEndian.AppendUint16(dst, ^uint16(len(e.Positions)))
		for _, p := range e.Positions {
			dst = binary.BigEndian.AppendUint16(dst, ^(uint16(p.Place())<<2 | uint16(p.Weight())))
		}
	}
	return dst
}

// ParseVector reads the text form.
func ParseVector(text string) (Vector, error) {
	s := scanner{text: text, typeName: "tsvector"}
	var entries []Entry
	for s.skipSpace(); !s.atEnd(); s.skipSpace() {
		word, err := s.word(":")
		entry := Entry{Text: word}
		for separator := byte(':'); err == nil && s.accept(separator); separator = ',' {
			var p Position
			p, err = s.position()
			entry.Positions = append(entry.Positions, p)
		}
		if err != nil {
			return "", err
		}
		entries = append(entries, entry)
	}
	return VectorOf(entries)
}

// position reads a place and its weight.
func (s *scanner) position() (Position, error) {
	place, ok := s.number(MaxPlace)
	switch {
	case !ok:
		return 0, s.syntaxError()
	case place == 0:
		return 0, pgerr.New(pgerr.SyntaxError, `wrong position info in tsvector: "%s"`, s.text)
	}
	var weight Weight
	for ; !s.atEnd() && !s.atSpace() && s.peek() != ','; s.at++ {
		w, isWeight := WeightOf(s.peek())
		if s.peek() == '*' {
			w, isWeight = WeightOf('A')
		}
		switch {
		case isWeight && weight == 0:
			weight = w
		case !isDigit(s.peek()):
			return 0, s.syntaxError()
		}
	}
	return At(place, weight), nil
}

// AppendText appends the text form.
func (v Vector) AppendText(dst []byte) []byte {
	start := len(dst)
	for e := range v.All() {
		if len(dst) > start {
			dst = append(dst, ' ')
		}
		dst = appendQuoted(dst, e.Text)
		for i, p := range e.Positions {
			dst = strconv.AppendInt(append(dst, ":,"[min(i, 1)]), int64(p.Place()), 10)
			if p.Weight() > 0 {
				dst = append(dst, p.Weight().Letter())
			}
		}
	}
	return dst
}

// AppendBinary appends the binary form.
func (v Vector) AppendBinary(dst []byte) []byte {
	dst = binary.BigEndian.AppendUint32(dst, uint32(v.Len()))
	for e := range v.All() {
		dst = binary.BigEndian.AppendUint16(append(append(dst, e.Text...), 0), uint16(len(e.Positions)))
		dst = appendPositions(dst, e.Positions)
	}
	return dst
}

// ParseBinaryVector reads the binary form.
func ParseBinaryVector(data []byte) (Vector, error) {
	m := message{rest: string(data)}
	var entries []Entry
	for count := m.number(4); len(entries) < count && m.err == nil; {
		entry := Entry{Text: m.text()}
		for count := m.number(2); len(entry.Positions) < count && m.err == nil; {
			p := Position(m.number(2))
			if last := len(entry.Positions) - 1; p.Place() == 0 ||
				(last >= 0 && p.Place() <= entry.Positions[last].Place()) {
				m.fail("position information is misordered")
			}
			entry.Positions = append(entry.Positions, p)
		}
		if len(entry.Positions) > MaxPositions {
			m.fail("unexpected number of tsvector positions")
		}
		entries = append(entries, entry)
	}
	if err := m.end(); err != nil {
		return "", err
	}
	return VectorOf(entries)
}
