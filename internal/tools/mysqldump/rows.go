package mysqldump

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"vitess.io/vitess/go/vt/sqlparser"

	"qserver/internal/lists"
	"qserver/internal/pgerr"
)

// rowsPerCopy bounds the lines that are remembered, by which a row that the database refuses is found in the dump.
const rowsPerCopy = 1 << 19

// rowStream reads the rows of an INSERT, and of the like ones straight after it, as the text of COPY statements.
type rowStream struct {
	converter
	head *head
	// columns are those of the dump's rows.
	columns []*column
	// numbered is an AUTO_INCREMENT column that the rows lack.
	numbered *column
	// withOrdinal adds each row's position as a last field.
	withOrdinal bool

	// text is what the present COPY has yet to read, and held a row that waits for the next one.
	text, held []byte
	sent       int
	lines      []int64
	// paused ends the present COPY, and done the last one.
	paused, done bool
	err          error
}

func (d *dump) insert(h *head) error {
	ts := lists.Without(h.tokens, func(t token) bool {
		return t.isAny("delayed", "low_priority", "high_priority")
	})
	for i, t := range ts {
		if i > 0 && t.kind == word && !t.isAny("ignore", "into", "partition") && i < len(ts)-1 {
			ts[i].kind = quotedName
		}
	}
	parsed, err := parse[*sqlparser.Insert]("", ts[:len(ts)-1], "values (0)")
	if err != nil {
		return err
	}
	target, err := parsed.Table.TableName()
	if err != nil {
		return ts.unexpected()
	}
	name := d.resolve(sourceName{target.Qualifier.String(), target.Name.String()})
	if isSystemDatabase(name.database) {
		return d.skipStatement()
	}
	t, err := d.tableForRows(name)
	if err != nil {
		return err
	}
	r := &rowStream{converter: converter{dump: d, table: t}, head: h}
	if err := r.chooseColumns(parsed.Columns); err != nil {
		return err
	}
	store := r.copyInto
	if t.uniqueKey() != nil && (parsed.Action == sqlparser.ReplaceAct || bool(parsed.Ignore)) {
		r.withOrdinal = true
		store = func(string) error { return r.merge(parsed.Action == sqlparser.ReplaceAct) }
	}
	for !r.done || r.held != nil {
		if len(r.repairs) > 0 {
			if err := d.db.Exec(strings.Join(r.repairs, "; ")); err != nil {
				return err
			}
		}
		r.repairs, r.lines, r.text, r.sent, r.paused = nil, r.lines[:0], r.text[:0], 0, r.done
		if r.held != nil {
			r.text, r.lines, r.held = append(r.text, r.held...), append(r.lines, d.line), nil
		}
		if err := store(t.qualified()); err != nil {
			return err
		}
		t.rows += int64(len(r.lines))
	}
	return nil
}

func (r *rowStream) chooseColumns(listed sqlparser.Columns) error {
	t := r.table
	r.columns = t.columns
	if len(listed) > 0 {
		r.columns = make([]*column, len(listed))
	}
	for i, name := range listed {
		r.columns[i] = t.column(name.String())
		if r.columns[i] == nil {
			return pgerr.New(pgerr.UndefinedColumn, `column "%s" of table %s does not exist`, name.String(), t)
		}
	}
	for _, c := range t.columns {
		switch given := slices.Contains(r.columns, c); {
		case c.generation != nil:
			if err := r.expectGenerated(t, c, given); err != nil {
				return err
			}
		case given:
		case c.autoIncrement && t.created:
			r.numbered = c
		case !t.created && !c.generated:
			// It may be a generated column that an earlier dump could not translate.
			r.notes.add(missingValues, "%s", t.describe(c))
		}
	}
	return nil
}

// stored returns the names of the columns that the text has.
func (r *rowStream) stored() (names []string) {
	for _, c := range r.columns {
		if name := c.loadedAs(); name != "" {
			names = append(names, name)
		}
	}
	if r.numbered != nil {
		names = append(names, quote(r.numbered.name))
	}
	return names
}

var copyLine = regexp.MustCompile(`(?s)^COPY .*?, line (\d+)(?:, column ([^:]*))?`)

func (r *rowStream) copyInto(table string) error {
	names := r.stored()
	if r.withOrdinal {
		names = append(names, ordinal)
	}
	err := r.db.Copy(fmt.Sprintf("COPY %s (%s) FROM STDIN", table, strings.Join(names, ", ")), r)
	if r.err != nil || err == nil {
		return r.err
	}
	return r.locate(err)
}

// locate moves an error from its line of the COPY to that of the dump.
func (r *rowStream) locate(err error) error {
	refusal := *pgerr.From(err)
	if len(r.lines) == 0 {
		return err
	}
	r.line = r.lines[0]
	parts := copyLine.FindStringSubmatch(refusal.Context)
	refusal.Context = fmt.Sprintf("table %s, in the rows from this line to line %d", r.table, r.lines[len(r.lines)-1])
	if parts != nil {
		if row, err := strconv.Atoi(parts[1]); err == nil && row >= 1 && row <= len(r.lines) {
			r.line, refusal.Context = r.lines[row-1], "table "+r.table.String()
		}
		if parts[2] != "" {
			refusal.Context += ", column " + parts[2]
		}
	}
	return &refusal
}

// Read gives the text of one COPY.
func (r *rowStream) Read(p []byte) (int, error) {
	if r.sent == len(r.text) {
		for r.text, r.sent = r.text[:0], 0; len(r.text) < len(p) && !r.paused && r.err == nil; {
			r.err = r.readRow()
		}
	}
	if r.err != nil {
		return 0, r.err
	}
	if len(r.text) == 0 {
		return 0, io.EOF
	}
	n := copy(p, r.text[r.sent:])
	r.sent += n
	return n, nil
}

func (r *rowStream) isSymbol(kind tokenKind, b byte) bool {
	return kind == symbol && r.scan.value[0] == b
}

func (r *rowStream) unexpected(kind tokenKind) error {
	r.line = r.scan.line
	switch kind {
	case endOfFile:
		return cutShort("inside an INSERT")
	case endOfStatement:
		return syntaxError(r.scan.delimiter)
	case word:
		if !r.scan.has(1) {
			return cutShort("inside an INSERT")
		}
		if r.scan.at("(") || bytes.EqualFold(r.scan.value, []byte("on")) ||
			bytes.EqualFold(r.scan.value, []byte("default")) {
			return pgerr.Unsupported("%.40q in an INSERT of a dump", r.scan.value).
				WithHint("Rows may hold only literals, as mysqldump writes them.")
		}
	default:
	}
	return syntaxError(string(r.scan.value))
}

func (r *rowStream) readRow() error {
	if kind := r.scan.next(); !r.isSymbol(kind, '(') {
		return r.unexpected(kind)
	}
	r.line = r.scan.line
	start := len(r.text)
	for i, c := range r.columns {
		if err := r.readField(c); err != nil {
			return err
		}
		kind := r.scan.next()
		more := r.isSymbol(kind, ',')
		if !more && !r.isSymbol(kind, ')') {
			return r.unexpected(kind)
		}
		if more != (i < len(r.columns)-1) {
			return pgerr.New(pgerr.BadCopyFileFormat,
				"a row of table %s does not have %d values", r.table, len(r.columns))
		}
	}
	if r.numbered != nil {
		r.appendNumbered()
	}
	if r.withOrdinal {
		r.text = append(strconv.AppendInt(r.text, r.table.rows+int64(len(r.lines)), 10), '\t')
	}
	if len(r.text) == start {
		return pgerr.Unsupported("a row with only generated columns")
	}
	r.text[len(r.text)-1] = '\n'
	r.paused = len(r.repairs) > 0 || len(r.lines) == rowsPerCopy
	if r.paused {
		r.held, r.text = slices.Clone(r.text[start:]), r.text[:start]
	} else {
		r.lines = append(r.lines, r.line)
	}
	return r.findNextRow()
}

// findNextRow goes on to the next statement if it is the same but for its rows, as when each row has its own.
func (r *rowStream) findNextRow() error {
	kind := r.scan.next()
	if r.isSymbol(kind, ',') {
		return nil
	}
	if kind != endOfStatement {
		return r.unexpected(kind)
	}
	line := r.line
	next, err := r.nextHead()
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	r.line = line
	if err != nil || !next.hasRows ||
		!slices.EqualFunc(next.tokens, r.head.tokens, func(a, b token) bool { return a.text == b.text }) {
		r.ahead, r.paused, r.done = next, true, true
	}
	return nil
}

func (r *rowStream) readField(c *column) error {
	v, err := r.readValue()
	if err != nil || (c.generated && c.generation == nil) {
		return err
	}
	if c.autoIncrement && v.isNull() && r.table.created {
		r.appendNumbered()
		return nil
	}
	text, err := r.convert(c, v)
	switch {
	case err != nil:
		return err
	case text == nil:
		r.text = append(r.text, `\N`...)
	case v.kind == number && c.class.isNumber():
		r.text = append(r.text, text...)
	default:
		r.text = appendCopyText(r.text, text)
	}
	r.text = append(r.text, '\t')
	if c.autoIncrement {
		if n, err := strconv.ParseInt(string(text), 10, 64); err == nil {
			r.table.lastNumber = max(r.table.lastNumber, n)
		}
	}
	return nil
}

func (r *rowStream) appendNumbered() {
	r.table.lastNumber++
	r.text = append(strconv.AppendInt(r.text, r.table.lastNumber, 10), '\t')
}

func (r *rowStream) readValue() (value, error) {
	s := r.scan
	switch kind := s.next(); {
	case kind == number, kind == quotedText:
		return value{kind, s.value, r.charset}, nil
	case kind == rawBytes:
		return value{kind: kind, text: s.value}, nil
	case r.isSymbol(kind, '-'), r.isSymbol(kind, '+'):
		sign := s.value[0]
		kind = s.next()
		if kind != number {
			return value{}, r.unexpected(kind)
		}
		s.value = slices.Insert(s.value, 0, sign)
		return value{kind, s.value, r.charset}, nil
	case kind != word:
		return value{}, r.unexpected(kind)
	case bytes.EqualFold(s.value, []byte("null")):
		return value{kind: word}, nil
	case bytes.EqualFold(s.value, []byte("true")):
		return value{number, []byte("1"), r.charset}, nil
	case bytes.EqualFold(s.value, []byte("false")):
		return value{number, []byte("0"), r.charset}, nil
	}
	named, found := introduced(s.value)
	if !found {
		return value{}, r.unexpected(word)
	}
	kind := s.next()
	if kind != quotedText && kind != rawBytes {
		return value{}, r.unexpected(kind)
	}
	if named == binaryCharset {
		kind = rawBytes
	}
	return value{kind, s.value, named}, nil
}

var copyEscapes = [256]byte{'\\': '\\', '\t': 't', '\n': 'n', '\r': 'r'}

func appendCopyText(dst, text []byte) []byte {
	start := 0
	for i, b := range text {
		if escape := copyEscapes[b]; escape != 0 {
			dst, start = append(append(dst, text[start:i]...), '\\', escape), i+1
		}
	}
	return append(dst, text[start:]...)
}
