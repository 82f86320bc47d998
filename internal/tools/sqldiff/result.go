// Package sqldiff runs SQL on two servers that speak PostgreSQL's protocol and
// says how their answers differ.
//
// It shares no code with the engine, so a fault there cannot hide itself here.
// Answers are compared as text, and only what PostgreSQL leaves undefined is
// excused: see Leeway.
package sqldiff

import (
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"
)

// Result is a server's whole answer to one statement: an error, or else a
// command tag with any rows. The output of COPY TO is one row a line, with no
// columns.
type Result struct {
	Parameters []string // inferred types of $1, $2, ...
	Columns    []Column
	Rows       []Row
	Tag        string
	Error      *Error

	// Decoded marks rows that came in binary, where the client chose the
	// spelling of floats.
	Decoded bool
}

// Column describes one output column.
type Column struct {
	Name string
	Type string // one name for each built-in OID
}

func (c Column) String() string { return c.Name + " " + c.Type }

// Error is an error that a server reported.
type Error struct {
	Code     string
	Message  string
	Detail   string
	Hint     string
	Context  string
	Position int
}

func (e *Error) String() string { return strings.TrimSpace(e.Code + " " + e.Message) }

// Value is one value in PostgreSQL's text form.
type Value struct {
	Text string
	Null bool
}

// Row is a list of values. Its text form is one line that ParseRow reads back:
// values joined by "|", with NULL for a null.
type Row []Value

const nullText = "NULL"

var escaper = strings.NewReplacer(`\`, `\\`, "|", `\|`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "\x00", `\0`)

var unescaped = map[byte]byte{'n': '\n', 'r': '\r', 't': '\t', 's': ' ', '0': 0}

func (r Row) String() string {
	cells := make([]string, len(r))
	for i, value := range r {
		switch {
		case value.Null:
			cells[i] = nullText
		case value.Text == nullText:
			cells[i] = `\` + nullText
		default:
			cells[i] = escaper.Replace(value.Text)
		}
	}
	line := strings.Join(cells, "|")
	// Editors strip a space at the end of a line.
	if kept, found := strings.CutSuffix(line, " "); found {
		return kept + `\s`
	}
	return line
}

// ParseRow reads the text form of a row.
func ParseRow(line string) Row {
	var row Row
	var text []byte
	start := 0
	for i := 0; i <= len(line); i++ {
		switch {
		case i == len(line) || line[i] == '|':
			if line[start:i] == nullText {
				row = append(row, Value{Null: true})
			} else {
				row = append(row, Value{Text: string(text)})
			}
			text, start = text[:0], i+1
		case line[i] == '\\' && i+1 < len(line):
			i++
			char, special := unescaped[line[i]]
			if !special {
				char = line[i]
			}
			text = append(text, char)
		default:
			text = append(text, line[i])
		}
	}
	return row
}

// firstUserOID is where the OIDs begin that each server hands out for itself.
const firstUserOID = 16384

func typeName(types *pgtype.Map, oid uint32) string {
	if known, ok := types.TypeForOID(oid); ok {
		return known.Name
	}
	if oid >= firstUserOID {
		return "user-defined"
	}
	return strconv.FormatUint(uint64(oid), 10)
}
