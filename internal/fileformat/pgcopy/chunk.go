package pgcopy

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// chunk is the records of one batch, and the memory in which they are parsed. Chunks are reused.
type chunk struct {
	*Source
	// data has each record and a newline, then padding, then the fields that had
	// to be rewritten. It is the heap of every string column, so strings are not copied.
	data    []byte
	records []record
	// fields has a run for each column, with an entry for each record.
	fields []field
	// skipped has, under SkipBadRows, the first bad column of each row, or -1.
	skipped []int
	// defaults has, for each column, the rows that take its default.
	defaults [][]int32
	// batch has the rows before the one that failed.
	batch   *vector.Batch
	failure *pgerr.Error
	parsed  chan struct{}
}

type record struct {
	text field
	line int64
}

func newChunk(source *Source) *chunk {
	c := &chunk{Source: source, batch: &vector.Batch{}, defaults: make([][]int32, len(source.Columns)), parsed: make(chan struct{}, 1)}
	for _, column := range source.Columns {
		c.batch.Columns = append(c.batch.Columns, vector.New(column.Type))
	}
	return c
}

func (c *chunk) reset() {
	c.data, c.records, c.failure = c.data[:0], c.records[:0], nil
}

func (c *chunk) add(text []byte, line int64) error {
	start := len(c.data)
	if c.Encoding == nil || c.Format == Binary {
		c.data = append(c.data, text...)
	} else {
		decoded, err := c.Encoding.decode(c.data, text)
		if err != nil {
			return err
		}
		c.data = decoded
	}
	if len(c.data)-start > maxRecordBytes {
		return errRowTooLong
	}
	c.records = append(c.records, record{span(start, len(c.data)), line})
	c.data = append(c.data, '\n')
	return nil
}

// seal ends the records with the padding that indexEither needs, and fails at the first that is not UTF-8.
func (c *chunk) seal() {
	c.batch.Rows = len(c.records)
	all := c.text(span(0, len(c.data)))
	c.data = append(c.data, make([]byte, 8)...)
	if c.Format == Binary || types.CheckEncoding(all) == nil {
		return
	}
	for row, r := range c.records {
		if types.CheckEncoding(c.text(r.text)) != nil {
			// The message shows the bytes that follow, even past the end of the line.
			c.fail(row, c.atLine(types.CheckEncoding(all[r.text.start:]), r.line))
			return
		}
	}
}

// parse fills the batch. Each step looks only at what comes before the failure
// found so far, so the last failure to be recorded is the first in the input.
func (c *chunk) parse() {
	defer func() {
		if cause := recover(); cause != nil {
			c.fail(0, pgerr.New(pgerr.InternalError, "reading COPY data: %v", cause))
		}
		c.parsed <- struct{}{}
	}()
	c.seal()
	c.fields = slices.Grow(c.fields[:0], len(c.records)*len(c.Columns))[:len(c.records)*len(c.Columns)]
	c.skipped = c.skipped[:0]
	if c.SkipBadRows {
		for range c.records {
			c.skipped = append(c.skipped, -1)
		}
	}
	c.split()
	for column := range c.Columns {
		c.convert(column)
	}
	for _, column := range c.batch.Columns {
		column.Truncate(c.batch.Rows)
		if column.Type.Rep == types.RepBytes {
			column.BorrowHeap(c.data)
		}
	}
}

func (c *chunk) fail(row int, failure *pgerr.Error) { c.batch.Rows, c.failure = row, failure }

func (c *chunk) columnFields(column int) []field {
	return c.fields[column*len(c.records):][:c.batch.Rows]
}

func (c *chunk) split() {
	fields := make([]field, 0, len(c.Columns)+1)
	for row, r := range c.records[:c.batch.Rows] {
		var err *pgerr.Error
		if fields, err = c.splitRecord(fields[:0], r); err != nil {
			c.fail(row, c.atRecord(err, row))
			return
		}
		for len(fields) < len(c.Columns) {
			fields = append(fields, missingField)
		}
		for column := range c.Columns {
			c.fields[column*len(c.records)+row] = fields[column]
		}
	}
}

func (c *chunk) splitRecord(fields []field, r record) ([]field, *pgerr.Error) {
	start, end := r.text.bounds()
	if c.Format == Binary {
		return c.splitTuple(fields, start, end), nil
	}
	fields, err := c.splitLine(fields, start, end)
	if len(fields) > len(c.Columns) && (len(c.Columns) > 0 || start < end) {
		return nil, badFormat("extra data after last expected column")
	}
	return fields, err
}

// convert turns the fields of a column into its vector.
func (c *chunk) convert(column int) {
	fields, out := c.columnFields(column), c.batch.Columns[column]
	c.applyForceOptions(c.Columns[column], fields)
	out.Reset(len(fields))
	c.defaults[column] = c.defaults[column][:0]
	for row, f := range fields {
		var failure *pgerr.Error
		if f.length < 0 {
			out.SetNull(row)
			failure = c.convertMarker(row, column, f)
		} else if err := c.convertField(out, row, f); err != nil {
			out.SetNull(row)
			failure = c.badValue(err, row, column, f)
		}
		if failure != nil {
			c.fail(row, failure)
			return
		}
	}
}

func (c *chunk) convertMarker(row, column int, marker field) *pgerr.Error {
	switch {
	case marker == nullField || (c.SkipBadRows && c.skipped[row] >= 0):
		return nil
	case marker == defaultField:
		c.defaults[column] = append(c.defaults[column], int32(row))
		return nil
	case marker == badSizeField:
		return c.atColumn(badFormat("invalid field size"), row, column)
	case c.Format == Binary:
		return c.atColumn(badFormat("unexpected EOF in COPY data"), row, column)
	}
	return c.atRecord(badFormat(`missing data for column "%s"`, c.Columns[column].Name), row)
}

func (c *chunk) convertField(out *vector.Vector, row int, f field) (err error) {
	var value types.Value
	if c.Format == Binary {
		value, err = out.Type.ParseBinary(c.data[f.start:][:f.length], c.Env)
	} else {
		value, err = out.Type.ParseText(c.text(f), c.Env)
	}
	if err != nil {
		return err
	}
	switch out.Type.Rep {
	case types.RepInt, types.RepFloat:
		out.Words[row] = value.Word
	case types.RepBytes:
		start := int(f.start)
		if value.Bytes != c.text(f) {
			start, c.data = len(c.data), append(c.data, value.Bytes...)
		}
		out.Words[row] = vector.Span(start, len(value.Bytes))
	default:
		out.Set(row, value)
	}
	return nil
}

// badValue marks the row to be dropped, if the options say so, or else returns the error with its place.
func (c *chunk) badValue(err error, row, column int, f field) *pgerr.Error {
	if c.SkipBadRows {
		if c.skipped[row] < 0 {
			c.skipped[row] = column
		}
		return nil
	}
	located := c.atColumn(err, row, column)
	if c.Format != Binary {
		located.Context += fmt.Sprintf(`: "%s"`, shorten(c.text(f)))
	}
	return located
}

func (c *chunk) applyForceOptions(column Column, fields []field) {
	if !column.ForceNotNull && !column.ForceNull {
		return
	}
	marker := span(len(c.data), len(c.data)+len(c.Null))
	c.data = append(c.data, c.Null...)
	for row, f := range fields {
		switch {
		case f == nullField && column.ForceNotNull:
			fields[row] = marker
		case f.length >= 0 && column.ForceNull && c.text(f) == c.Null:
			fields[row] = nullField
		}
	}
}

func (s *Source) atLine(err error, line int64) *pgerr.Error {
	return pgerr.From(err).WithContext("COPY %s, line %d", s.Table, line)
}

func (c *chunk) atRecord(err error, row int) *pgerr.Error {
	r := c.records[row]
	if c.Format == Binary {
		return c.atLine(err, r.line)
	}
	return pgerr.From(err).WithContext(`COPY %s, line %d: "%s"`, c.Table, r.line, shorten(c.text(r.text)))
}

func (c *chunk) atColumn(err error, row, column int) *pgerr.Error {
	return pgerr.From(err).WithContext("COPY %s, line %d, column %s", c.Table, c.records[row].line, c.Columns[column].Name)
}

// shorten cuts the text that a message quotes.
func shorten(text string) string {
	const limit = 100
	if len(text) <= limit {
		return text
	}
	end := limit
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "..."
}
