package pgcopy

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"

	"qserver/internal/types"
	"qserver/internal/vector"
)

// Writer writes rows in one of the formats, with one call of Write for each.
type Writer struct {
	Options
	columns []Column
	env     *types.Env
	out     io.Writer
	// special marks the bytes that make a value need escapes or quotes.
	special  [256]bool
	row, raw []byte
}

// NewWriter returns a writer that has written the header, if there is one.
func NewWriter(out io.Writer, options Options, columns []Column, env *types.Env) (*Writer, error) {
	w := &Writer{Options: options, columns: columns, env: env, out: out}
	specials := []byte{w.Delimiter, '\r', '\n', w.Quote}
	if w.Format == Text {
		specials = []byte{w.Delimiter, '\r', '\n', '\\', '\b', '\f', '\t', '\v'}
	}
	for _, b := range specials {
		w.special[b] = true
	}
	switch {
	case w.Format == Binary:
		// No flags and no extension. As in PostgreSQL, the header travels with the first row.
		w.row = binary.BigEndian.AppendUint64([]byte(signature), 0)
	case w.Header != NoHeader:
		for i, column := range columns {
			start := w.startField(i)
			w.row = append(w.row, column.Name...)
			w.protect(start, false)
		}
		return w, w.endLine()
	}
	return w, nil
}

// Write writes the rows of a batch.
func (w *Writer) Write(batch *vector.Batch) error {
	writeRow := w.writeLine
	if w.Format == Binary {
		writeRow = w.writeTuple
	}
	for row := range batch.Rows {
		if err := writeRow(batch, row); err != nil {
			return err
		}
	}
	return nil
}

// Finish writes what ends the data.
func (w *Writer) Finish() error {
	if w.Format != Binary {
		return nil
	}
	w.row = binary.BigEndian.AppendUint16(w.row, trailer&0xffff)
	return w.flush()
}

func (w *Writer) writeTuple(batch *vector.Batch, row int) (err error) {
	w.row = binary.BigEndian.AppendUint16(w.row, uint16(len(w.columns)))
	for i, column := range w.columns {
		w.row = binary.BigEndian.AppendUint32(w.row, nullLength&0xffffffff)
		if value, start := batch.Columns[i].Value(row), len(w.row); !value.Null {
			if w.row, err = column.Type.AppendBinaryIn(w.Encoding, w.row, value, w.env); err != nil {
				return err
			}
			binary.BigEndian.PutUint32(w.row[start-4:], uint32(len(w.row)-start))
		}
	}
	return w.flush()
}

func (w *Writer) writeLine(batch *vector.Batch, row int) error {
	for i := range w.columns {
		start := w.startField(i)
		if value := batch.Columns[i].Value(row); value.Null {
			w.row = append(w.row, w.Null...)
		} else {
			w.row = w.columns[i].Type.AppendText(w.row, value, w.env)
			w.protect(start, w.columns[i].ForceQuote)
		}
	}
	return w.endLine()
}

func (w *Writer) startField(column int) (start int) {
	if column > 0 {
		w.row = append(w.row, w.Delimiter)
	}
	return len(w.row)
}

// protect rewrites the value that starts at an offset of the row, if it would not be read back as it is.
func (w *Writer) protect(start int, forceQuote bool) {
	value := w.row[start:]
	ambiguous := w.Format == CSV &&
		(forceQuote || string(value) == w.Null || (len(w.columns) == 1 && string(value) == `\.`))
	if !ambiguous && !slices.ContainsFunc(value, func(b byte) bool { return w.special[b] }) {
		return
	}
	w.raw, w.row = append(w.raw[:0], value...), w.row[:start]
	if w.Format == CSV {
		w.appendQuoted(w.raw)
	} else {
		w.appendEscaped(w.raw)
	}
}

func (w *Writer) appendQuoted(value []byte) {
	w.row = append(w.row, w.Quote)
	for _, b := range value {
		if b == w.Quote || b == w.Escape {
			w.row = append(w.row, w.Escape)
		}
		w.row = append(w.row, b)
	}
	w.row = append(w.row, w.Quote)
}

func (w *Writer) appendEscaped(value []byte) {
	for _, b := range value {
		if w.special[b] {
			w.row = append(w.row, '\\')
			if letter := bytes.IndexByte(escapedControls[:], b); letter >= 0 {
				b = byte(letter)
			}
		}
		w.row = append(w.row, b)
	}
}

func (w *Writer) endLine() (err error) {
	w.row = append(w.row, '\n')
	if w.Encoding != nil {
		if w.row, err = w.Encoding.Encode(w.row); err != nil {
			return err
		}
	}
	return w.flush()
}

func (w *Writer) flush() error {
	_, err := w.out.Write(w.row)
	w.row = w.row[:0]
	return err
}
