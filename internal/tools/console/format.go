package console

import (
	"bufio"
	"errors"
	"slices"
	"strings"

	"qserver/internal/engine"
	"qserver/internal/fileformat/pgcopy"
	"qserver/internal/function/json"
	"qserver/internal/types"
	"qserver/internal/types/jsontext"
	"qserver/internal/vector"
)

// Format is a way to print results, and a flag.
type Format string

// The formats.
const (
	Table     Format = "table"
	CSV       Format = "csv"
	JSON      Format = "json"
	JSONLines Format = "jsonl"
)

// Formats has their names.
var Formats = []string{string(Table), string(CSV), string(JSON), string(JSONLines)}

func (f *Format) Set(name string) error {
	name = strings.ToLower(name)
	if !slices.Contains(Formats, name) {
		return errors.New("choose from " + strings.Join(Formats, ", "))
	}
	*f = Format(name)
	return nil
}

func (f *Format) String() string { return string(*f) }

func (*Format) Type() string { return "format" }

// printer prints one result.
type printer interface {
	Write(*vector.Batch) error
	Finish() error
}

func (f Format) newPrinter(out *bufio.Writer, columns []engine.Column, env *types.Env) (printer, error) {
	switch f {
	case CSV:
		return newCSV(out, columns, env)
	case JSON, JSONLines:
		return &objects{out: out, columns: columns, appendValue: json.Appender(env), inArray: f == JSON}, nil
	}
	return newTable(out, columns, env), nil
}

// newCSV prints as COPY does, so that an empty string is told from NULL by its quotes.
func newCSV(out *bufio.Writer, columns []engine.Column, env *types.Env) (printer, error) {
	options, copied := pgcopy.DefaultOptions(pgcopy.CSV), make([]pgcopy.Column, len(columns))
	options.Header = pgcopy.WithHeader
	for i, column := range columns {
		copied[i] = pgcopy.Column{Name: column.Name, Type: column.Type}
	}
	return pgcopy.NewWriter(out, options, copied, env)
}

// objects prints each row on a line, as row_to_json does.
type objects struct {
	out         *bufio.Writer
	columns     []engine.Column
	appendValue func([]byte, *types.Type, types.Value) []byte
	inArray     bool
	hasRows     bool
}

func (o *objects) Write(batch *vector.Batch) error {
	var line []byte
	for row := range batch.Rows {
		line = line[:0]
		switch {
		case o.inArray && o.hasRows:
			line = append(line, ",\n"...)
		case o.inArray:
			line = append(line, '[')
		}
		line, o.hasRows = o.appendRow(line, batch, row), true
		if !o.inArray {
			line = append(line, '\n')
		}
		if _, err := o.out.Write(line); err != nil {
			return err
		}
	}
	return nil
}

func (o *objects) appendRow(line []byte, batch *vector.Batch, row int) []byte {
	start := len(line)
	line = append(line, '{')
	for i, column := range o.columns {
		if i > 0 {
			line = append(line, ',')
		}
		line = append(jsontext.AppendString(line, column.Name), ':')
		line = o.appendValue(line, column.Type, batch.Columns[i].Value(row))
	}
	// A json value keeps its author's line ends, which can only be white space.
	for i, c := range line[start:] {
		if c == '\n' || c == '\r' {
			line[start+i] = ' '
		}
	}
	return append(line, '}')
}

func (o *objects) Finish() (err error) {
	switch {
	case o.inArray && o.hasRows:
		_, err = o.out.WriteString("]\n")
	case o.inArray:
		_, err = o.out.WriteString("[]\n")
	}
	return err
}
