package parquet

import (
	"encoding/binary"

	"github.com/apache/arrow-go/v18/parquet"

	"qserver/internal/pgerr"
	"qserver/internal/vector"
)

// valueDecoder reads the values of one page, in any encoding but a dictionary's.
type valueDecoder interface {
	// read sets each word to the next value: a number's bits, with the sign extended, or a span of
	// the heap. That has the values in order, and between those of varying length only spaces.
	read(words []int64) (heap []byte, err error)
}

// newValueDecoder may change the data, which holds at most so many entries.
func newValueDecoder(l *leaf, encoding parquet.Encoding, data []byte, entries int) (valueDecoder, error) {
	isInteger := l.physical == parquet.Types.Int32 || l.physical == parquet.Types.Int64
	isString := l.physical == parquet.Types.ByteArray
	switch known := parquet.Encodings; {
	case encoding == known.Plain:
		return plainDecoder(l, data), nil
	case encoding == known.RLE && l.physical == parquet.Types.Boolean:
		encoded, _, err := cutSized(data)
		return &booleanRuns{runs: runs{data: encoded, width: 1}}, err
	case encoding == known.ByteStreamSplit && l.width > 0:
		if len(data)%l.width != 0 {
			return nil, errShortPage
		}
		return plainDecoder(l, interleave(data, l.width)), nil
	case encoding == known.DeltaBinaryPacked && isInteger:
		numbers, err := newDeltas(data, entries)
		return &deltaIntegers{numbers, l.width}, err
	case encoding == known.DeltaLengthByteArray && isString:
		return newSizedStrings(data, entries)
	case encoding == known.DeltaByteArray && (isString || l.physical == parquet.Types.FixedLenByteArray):
		return newPrefixedStrings(data, entries, l.width)
	}
	return nil, pgerr.Unsupported("encoding %s for %s", encoding, l.physical)
}

// cutSized splits off some bytes that follow their count.
func cutSized(data []byte) (sized, rest []byte, err error) {
	if len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
		return nil, nil, errShortPage
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:], nil
}

func plainDecoder(l *leaf, data []byte) valueDecoder {
	switch l.physical {
	case parquet.Types.Boolean:
		return &plainBooleans{data: data}
	case parquet.Types.ByteArray:
		return &plainStrings{data}
	}
	return &plainFixed{
		data, l.width, l.physical == parquet.Types.FixedLenByteArray || l.physical == parquet.Types.Int96,
	}
}

// interleave puts together values whose first bytes are stored first, then their second bytes, and so on.
func interleave(streams []byte, width int) []byte {
	values, count := make([]byte, len(streams)), len(streams)/width
	for stream := range min(width, len(streams)) {
		for i, b := range streams[stream*count:][:count] {
			values[i*width+stream] = b
		}
	}
	return values
}

type plainBooleans struct {
	data []byte
	bit  int
}

func (d *plainBooleans) read(words []int64) ([]byte, error) {
	if d.bit+len(words) > 8*len(d.data) {
		return nil, errShortPage
	}
	unpack(words, d.data, uint(d.bit), 1)
	d.bit += len(words)
	return nil, nil
}

type booleanRuns struct {
	runs runs
	bits []int32
}

func (d *booleanRuns) read(words []int64) ([]byte, error) {
	bits := vector.Sized(&d.bits, len(words))
	err := d.runs.read(bits, 2)
	for i, bit := range bits {
		words[i] = int64(bit)
	}
	return nil, err
}

type plainFixed struct {
	data    []byte
	width   int
	asSpans bool
}

func (d *plainFixed) read(words []int64) ([]byte, error) {
	size := len(words) * d.width
	if size > len(d.data) {
		return nil, errShortPage
	}
	stored := d.data[:size]
	d.data = d.data[size:]
	switch {
	case d.asSpans:
		for i := range words {
			words[i] = vector.Span(i*d.width, d.width)
		}
	case d.width == 4:
		for i := range words {
			words[i] = int64(int32(binary.LittleEndian.Uint32(stored[4*i : 4*i+4])))
		}
	default:
		for i := range words {
			words[i] = int64(binary.LittleEndian.Uint64(stored[8*i : 8*i+8]))
		}
	}
	return stored, nil
}

// plainStrings each follow their length. It overwrites that with spaces, so that a batch is checked as one text, and
// not copied.
type plainStrings struct{ data []byte }

func (d *plainStrings) read(words []int64) ([]byte, error) {
	const spaces = 0x20202020
	data, end := d.data, 0
	for i := range words {
		start := end + 4
		if start > len(data) {
			return nil, errShortPage
		}
		prefix := data[end:start]
		length := int(binary.LittleEndian.Uint32(prefix))
		binary.LittleEndian.PutUint32(prefix, spaces)
		words[i], end = vector.Span(start, length), start+length
	}
	if end > len(data) {
		return nil, errShortPage
	}
	d.data = data[end:]
	return data[:end], nil
}

type deltaIntegers struct {
	numbers deltas
	width   int
}

func (d *deltaIntegers) read(words []int64) ([]byte, error) {
	err := d.numbers.read(words)
	if d.width == 4 {
		for i, word := range words {
			words[i] = int64(int32(word))
		}
	}
	return nil, err
}

// sizedStrings follow the lengths of all of them.
type sizedStrings struct {
	lengths deltas
	data    []byte
}

func newSizedStrings(data []byte, entries int) (d *sizedStrings, err error) {
	d = &sizedStrings{}
	if d.lengths, err = newDeltas(data, entries); err == nil {
		_, d.data, err = d.lengths.survey()
	}
	return d, err
}

func (d *sizedStrings) read(words []int64) ([]byte, error) {
	if err := d.lengths.read(words); err != nil {
		return nil, err
	}
	end := 0
	for i, word := range words {
		length := int(uint32(word))
		words[i], end = vector.Span(end, length), end+length
	}
	if end > len(d.data) {
		return nil, errShortPage
	}
	heap := d.data[:end]
	d.data = d.data[end:]
	return heap, nil
}

// prefixedStrings each start with a part of the one before.
type prefixedStrings struct {
	prefixes deltas
	suffixes *sizedStrings
	// longest is the most bytes that a string shares, and width those that each must have, unless it is 0.
	longest, width int
	shared         []int64
	last, heap     []byte
}

func newPrefixedStrings(data []byte, entries, width int) (d *prefixedStrings, err error) {
	d = &prefixedStrings{width: width}
	if d.prefixes, err = newDeltas(data, entries); err != nil {
		return nil, err
	}
	if d.longest, data, err = d.prefixes.survey(); err != nil {
		return nil, err
	}
	d.suffixes, err = newSizedStrings(data, entries)
	return d, err
}

func (d *prefixedStrings) read(words []int64) ([]byte, error) {
	shared := vector.Sized(&d.shared, len(words))
	if err := d.prefixes.read(shared); err != nil {
		return nil, err
	}
	stored, err := d.suffixes.read(words)
	if err != nil {
		return nil, err
	}
	var suffixes vector.Vector
	suffixes.Borrow(words, stored)
	heap, last := d.heap[:0], d.last
	for i, word := range shared {
		start, length, suffix := len(heap), int(uint32(word)), suffixes.Text(i)
		if length > len(last) || (d.width > 0 && length+len(suffix) != d.width) {
			return nil, damaged("a string has an invalid length")
		}
		heap = append(append(heap, last[:length]...), suffix...)
		last = heap[start:]
		words[i] = vector.Span(start, len(last))
	}
	d.heap, d.last = heap, append(d.last[:0], last...)
	return heap, nil
}
