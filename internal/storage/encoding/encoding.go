// Package encoding compresses blocks of up to BlockRows values, and reads and filters them in that form.
//
// A block is a byte string that begins with its Kind and its number of values. There are three sorts: Words,
// Flags and Texts. Encodings cascade, as in BtrBlocks: the integers that a float stands for, the differences
// between neighbours and the ends of strings are each a block of Words again, with an encoding of its own.
//
// Invariants:
//   - Every encoding is exact to the bit. Arithmetic on words wraps, so no value is too large.
//   - A few rows can be read without decoding the others, except in a page of zstd.
//   - Nothing that a read returns refers to the block, which may lie in a mapping that is about to go.
//   - A block's slice has Padding bytes of capacity after its end, which reads may load and then ignore.
//   - A read of bytes that no Encoder wrote gives some values or panics with ErrMalformed, and does nothing else.
package encoding

import (
	"encoding/binary"
	"errors"
	"slices"
	"sync"

	"qserver/internal/vector"
)

const (
	// BlockRows is the most values in a block.
	BlockRows = vector.BatchRows
	// Padding is the size of the widest load.
	Padding = 16
)

// Kind names an encoding. Blocks store it, so the numbers must not change.
type Kind uint8

// The encodings of Words, then of Flags, then of Texts.
const (
	Constant Kind = iota
	Sequence
	Packed
	Delta
	Runs
	Dictionary
	Decimal
	Folded
	FlagBits
	FlagRuns
	Plain
	Symbols
	Zstd
	kindCount
)

var kindNames = [kindCount]string{
	Constant: "constant", Sequence: "sequence", Packed: "bit-packed", Delta: "delta", Runs: "run-length",
	Dictionary: "dictionary", Decimal: "alp", Folded: "float-bits", FlagBits: "null-bits", FlagRuns: "null-runs",
	Plain: "plain", Symbols: "fsst", Zstd: "zstd",
}

func (k Kind) String() string { return kindNames[k] }

// Kinds is a set with the bit 1<<k for each Kind k.
type Kinds uint32

// Has reports whether a kind is in the set.
func (s Kinds) Has(k Kind) bool { return s>>k&1 != 0 }

// Names returns the names of the kinds in the set.
func (s Kinds) Names() (names []string) {
	for k := range kindCount {
		if s.Has(k) {
			names = append(names, k.String())
		}
	}
	return names
}

// Encoder appends blocks to Data.
type Encoder struct {
	Data []byte
	// Used gathers the encodings of the blocks, those within other blocks too.
	Used Kinds

	// levels has the working memory of each step of a cascade, of which depth are in use.
	levels []*profile
	depth  int
	// words and bytes hold what floats and strings are turned into before that is encoded.
	words, places, outliers []int64
	bytes                   []byte
}

var encoders = sync.Pool{New: func() any { return new(Encoder) }}

// NewEncoder returns an encoder with no blocks. Finish lets its memory be used again.
func NewEncoder() *Encoder { return encoders.Get().(*Encoder) }

// Finish ends the use of the encoder, and returns its blocks in memory of their own, with Padding.
func (e *Encoder) Finish() (blocks []byte) {
	const keptBytes = 4 << 20
	if len(e.Data) > keptBytes {
		blocks, e.Data = slices.Grow(e.Data, Padding), nil
	} else {
		blocks = Padded(e.Data)
	}
	if cap(e.Data)+cap(e.bytes) > 2*keptBytes {
		e.Data, e.bytes = nil, nil
	}
	e.Data, e.Used = e.Data[:0], 0
	encoders.Put(e)
	return blocks
}

// Padded returns a copy of some blocks that can be read.
func Padded(blocks []byte) []byte { return append(make([]byte, 0, len(blocks)+Padding), blocks...) }

func (e *Encoder) begin(kind Kind, count int) {
	e.Data, e.Used = binary.LittleEndian.AppendUint16(append(e.Data, byte(kind)), uint16(count)), e.Used|1<<kind
}

func (e *Encoder) count(n int)     { e.Data = binary.AppendUvarint(e.Data, uint64(n)) }
func (e *Encoder) integer(n int64) { e.Data = binary.AppendVarint(e.Data, n) }

// Section runs write, and puts the length of what that appends before it. It is for a block that others follow.
func (e *Encoder) Section(write func()) {
	start := len(e.Data)
	write()
	var room [binary.MaxVarintLen64]byte
	length := binary.AppendUvarint(room[:0], uint64(len(e.Data)-start))
	e.Data = append(e.Data, length...)
	copy(e.Data[start+len(length):], e.Data[start:])
	copy(e.Data[start:], length)
}

// CutSection returns the Section that some bytes begin with, and the rest.
func CutSection(data []byte) (section, rest []byte) {
	c := cursor{data: data}
	section = c.take(c.number(len(data)))
	return section, c.data
}

// ErrMalformed is what a read panics with if its block is not one that an Encoder wrote.
var ErrMalformed = errors.New("malformed block")

// Try runs a read, and reports false if it met a malformed block.
func Try(read func()) (ok bool) {
	defer func() {
		if recovered := recover(); recovered != nil && recovered != any(ErrMalformed) {
			panic(recovered)
		}
	}()
	read()
	return true
}

func require(condition bool) {
	if !condition {
		panic(ErrMalformed)
	}
}

// cursor takes a block apart.
type cursor struct {
	data []byte
	// values is the number of values in the block.
	values int
	// inner are the encodings that a block within this one may have. None recurs, which bounds the depth.
	inner Kinds
}

// open reads the header of a block that must have one of some encodings, and some rows.
func open(block []byte, allowed Kinds, rows Rows) (Kind, cursor) {
	const headerBytes = 3
	require(len(block) >= headerBytes && cap(block)-len(block) >= Padding)
	kind, values := Kind(block[0]), int(binary.LittleEndian.Uint16(block[1:]))
	require(allowed.Has(kind) && values <= BlockRows && rows.End-rows.origin() <= values)
	return kind, cursor{data: block[headerBytes:], values: values, inner: allowed &^ (1 << kind)}
}

func (c *cursor) byte() byte {
	require(len(c.data) > 0)
	b := c.data[0]
	c.data = c.data[1:]
	return b
}

func (c *cursor) take(size int) []byte {
	require(size <= len(c.data))
	taken := c.data[:size]
	c.data = c.data[size:]
	return taken
}

func (c *cursor) unsigned() uint64 {
	if data := c.data; len(data) > 0 && data[0] < 0x80 {
		c.data = data[1:]
		return uint64(data[0])
	}
	n, size := binary.Uvarint(c.data)
	require(size > 0)
	c.data = c.data[size:]
	return n
}

func (c *cursor) number(limit int) int {
	n := c.unsigned()
	require(n <= uint64(limit))
	return int(n)
}

func (c *cursor) integer() int64 {
	n := c.unsigned()
	return int64(n>>1) ^ -int64(n&1)
}
