package pgcopy

import (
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
	c := &chunk{
		Source: source, batch: &vector.Batch{},
		defaults: make([][]int32, len(source.Columns)), parsed: make(chan struct{}, 1),
	}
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
		decoded, err := c.Encoding.Decode(c.data, text)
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
	if c.Format == Binary || pgerr.CheckEncoding(all) == nil {
		return
	}
	for row, r := range c.records {
		if pgerr.CheckEncoding(c.text(r.text)) != nil {
			// The message shows the bytes that follow, even past the end of the line.
			c.fail(row, c.atLine(pgerr.CheckEncoding(all[r.text.start:]), r.line))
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
	return pgerr.From(err).
		WithContext("COPY %s, line %d, column %s", c.Table, c.records[row].line, c.Columns[column].Name)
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
