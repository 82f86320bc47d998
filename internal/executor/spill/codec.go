package spill

import (
	"sync"
	"unsafe"

	"qserver/internal/vector"
)

// A column is its scale, and then its Words, High, Nulls and Heap. Each of those
// is a count, and that many elements padded to whole words.

const wordBytes = 8

type element interface{ int64 | bool | byte }

// viewAs returns the first elements that the memory of some words holds.
func viewAs[T element](words []int64, count int) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(words))), count)
}

func wordsFor[T element](count int) int {
	var one T
	return (count*int(unsafe.Sizeof(one)) + wordBytes - 1) / wordBytes
}

type encoder struct {
	words   []int64
	compact vector.Vector
}

var encoders = sync.Pool{New: func() any { return new(encoder) }}

// recycle keeps the encoder for another block, unless a wide one has made it large.
func (e *encoder) recycle() {
	if wordBytes*cap(e.words) <= 4*vector.BatchBytes {
		encoders.Put(e)
	}
}

// encode returns bytes that are good until the next call.
func (e *encoder) encode(batch *vector.Batch) []byte {
	words := e.words[:0]
	for _, column := range batch.Columns {
		// A heap may hold the strings of many other rows.
		if heap := len(column.Flatten().Heap); heap > 0 && heap > column.Width() {
			e.compact.Type = column.Type
			e.compact.Reset(0)
			e.compact.Append(column)
			column = &e.compact
		}
		words = append(words, column.Scale)
		words = put(words, column.Words)
		words = put(words, column.High)
		words = put(words, column.Nulls)
		words = put(words, column.Heap)
	}
	e.words = words
	return viewAs[byte](words, wordBytes*len(words))
}

func put[T element](words []int64, elements []T) []int64 {
	words = append(words, int64(len(elements)))
	start := len(words)
	words = append(words, make([]int64, wordsFor[T](len(elements)))...)
	copy(viewAs[T](words[start:], len(elements)), elements)
	return words
}

// take returns the next elements, or nil if there are none, and moves past them.
func take[T element](words *[]int64) []T {
	count, rest := int((*words)[0]), (*words)[1:]
	*words = rest[wordsFor[T](count):]
	if count == 0 {
		return nil
	}
	return viewAs[T](rest, count)
}

// decode makes out a batch over the words of a block.
func decode(words []int64, block *Block, out *vector.Batch) {
	if len(out.Columns) != len(block.types) {
		*out = *vector.NewBatch(block.types)
	}
	out.Rows = block.Rows
	for i, column := range out.Columns {
		scale := words[0]
		words = words[1:]
		values, high, nulls, heap := take[int64](&words), take[int64](&words), take[bool](&words), take[byte](&words)
		column.Borrow(values, heap)
		column.SetScale(scale)
		column.Type, column.High, column.Nulls = block.types[i], high, nulls
	}
}
