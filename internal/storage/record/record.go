// Package record writes and reads the integers and byte strings that storage's records are made of.
package record

import (
	"encoding/binary"
	"errors"
)

// Writer builds a record.
type Writer struct{ Data []byte }

// Int appends a zigzag varint.
func (w *Writer) Int(n int64) { w.Data = binary.AppendVarint(w.Data, n) }

// Count appends a number that is not negative.
func (w *Writer) Count(n int) { w.Int(int64(n)) }

// Bool appends 0 or 1.
func (w *Writer) Bool(b bool) {
	if b {
		w.Int(1)
	} else {
		w.Int(0)
	}
}

// Bytes appends a length and that many bytes.
func (w *Writer) Bytes(data []byte) {
	w.Count(len(data))
	w.Data = append(w.Data, data...)
}

// ErrMalformed is the error of a Reader that met something no Writer wrote.
var ErrMalformed = errors.New("malformed record")

// Reader takes a record apart. After a fault every read gives zero, and Err tells of it.
type Reader struct {
	rest   []byte
	failed bool
}

// NewReader returns a reader at the start of a record.
func NewReader(data []byte) *Reader { return &Reader{rest: data} }

// Require fails the reader unless a condition holds, and reports whether all is well.
func (r *Reader) Require(condition bool) bool {
	if !condition {
		r.rest, r.failed = nil, true
	}
	return !r.failed
}

// OK reports whether all is well so far.
func (r *Reader) OK() bool { return !r.failed }

// Err returns ErrMalformed unless the whole record was read without a fault.
func (r *Reader) Err() error {
	if r.failed || len(r.rest) > 0 {
		return ErrMalformed
	}
	return nil
}

// Int reads what Writer.Int wrote.
func (r *Reader) Int() int64 {
	n, size := binary.Varint(r.rest)
	if !r.Require(size > 0) {
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

// Count reads a number from 0 to limit.
func (r *Reader) Count(limit int) int {
	n := r.Int()
	if !r.Require(n >= 0 && n <= int64(limit)) {
		return 0
	}
	return int(n)
}

// Items reads the length of a list whose items take at least a byte each.
func (r *Reader) Items() int { return r.Count(max(len(r.rest)-1, 0)) }

// Bool reads what Writer.Bool wrote.
func (r *Reader) Bool() bool { return r.Count(1) == 1 }

// Bytes reads what Writer.Bytes wrote. The result shares the record's memory.
func (r *Reader) Bytes() []byte {
	length := r.Items()
	if !r.Require(length <= len(r.rest)) {
		return nil
	}
	data := r.rest[:length]
	r.rest = r.rest[length:]
	return data
}
