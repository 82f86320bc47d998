package pgcopy

import (
	"fmt"

	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// convert turns the fields of a column into its vector.
func (c *chunk) convert(column int) {
	fields, out := c.columnFields(column), c.batch.Columns[column]
	c.applyForceOptions(c.Columns[column], fields)
	out.Reset(len(fields))
	c.defaults[column] = c.defaults[column][:0]
	convertUsual := c.shortcut(out)
	for row := convertUsual(fields, 0); row < len(fields); row = convertUsual(fields, row+1) {
		var failure *pgerr.Error
		f := fields[row]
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

// shortcut returns a loop that converts fields from a row on for as long as
// they are spelled in the usual way, and returns the row at which it stops.
func (c *chunk) shortcut(out *vector.Vector) func(fields []field, row int) int {
	switch parse := out.Type.WordParser(c.Env); {
	case c.Format == Binary:
	case parse != nil:
		return func(fields []field, row int) int { return c.convertWords(parse, out, fields, row) }
	case out.Type.Is(types.Text), out.Type.Is(types.Varchar), out.Type.Is(types.Bpchar):
		return func(fields []field, row int) int { return c.convertStrings(out, fields, row) }
	}
	return func(_ []field, row int) int { return row }
}

func (c *chunk) convertWords(parse types.WordParser, out *vector.Vector, fields []field, row int) int {
	for ; row < len(fields) && fields[row].length >= 0; row++ {
		word, scale, ok := parse(c.text(fields[row]))
		if !ok {
			break
		}
		out.SetWord(row, word, scale)
	}
	return row
}

func (c *chunk) convertStrings(out *vector.Vector, fields []field, row int) int {
	for ; row < len(fields) && fields[row].length >= 0; row++ {
		start := int(fields[row].start)
		kept, padding, err := out.Type.FitText(c.text(fields[row]), false)
		if err != nil {
			return row
		}
		if padding > 0 {
			start, c.data = len(c.data), append(c.data, kept...)
			for range padding {
				c.data = append(c.data, ' ')
			}
		}
		out.Words[row] = vector.Span(start, len(kept)+padding)
	}
	return row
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
		value, err = out.Type.ParseBinaryIn(c.Encoding, c.data[f.start:][:f.length], c.Env)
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
