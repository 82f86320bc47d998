package pgimport

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"qserver/internal/pgerr"
)

const (
	bufferBytes = 64 << 10
	// mostStatementBytes is PostgreSQL's own limit, on a row too.
	mostStatementBytes = 1 << 30
)

// scanner cuts a dump into statements as psql does, and holds one statement or one row at a time. The server's parser
// cannot do that, since a dump may have syntax that it refuses, and what follows a COPY is no SQL.
type scanner struct {
	in *bufio.Reader
	// decode is nil for text that needs no conversion.
	decode decoder
	// escapes is standard_conforming_strings = off.
	escapes bool
	// remark is told of each comment line between statements.
	remark func(text string)

	line int64
	// rest is what is left of the line.
	rest          []byte
	long, decoded []byte
	// text is the statement so far, with a space for each comment.
	text []byte
	// err is the first failure, or io.EOF.
	err error
}

func newScanner(in io.Reader) *scanner {
	return &scanner{in: bufio.NewReaderSize(in, bufferBytes), remark: func(string) {}}
}

// parse returns the first statement of some SQL.
func parse(sql string) (*statement, error) {
	const small = 256
	s := &scanner{in: bufio.NewReaderSize(strings.NewReader(sql+"\n;"), small), remark: func(string) {}}
	return s.next()
}

// fill reports whether anything is left, and reads a line if need be.
func (s *scanner) fill() bool {
	if len(s.rest) > 0 || s.err != nil {
		return len(s.rest) > 0
	}
	line, err := s.in.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		s.long = append(s.long[:0], line...)
		for errors.Is(err, bufio.ErrBufferFull) && len(s.long) <= mostStatementBytes {
			line, err = s.in.ReadSlice('\n')
			s.long = append(s.long, line...)
		}
		line = s.long
	}
	if len(line) > 0 {
		s.line++
	}
	if s.line == 1 {
		line = bytes.TrimPrefix(line, []byte("\xef\xbb\xbf"))
	}
	if len(line)+len(s.text) > mostStatementBytes {
		err = pgerr.New(pgerr.ProgramLimitExceeded, "a statement or a row is longer than 1 GB")
	}
	if s.err = err; s.decode != nil && (err == nil || errors.Is(err, io.EOF)) {
		if s.decoded, err = s.decode(s.decoded[:0], line); err != nil {
			s.err = err
		}
		line = s.decoded
	}
	if s.err == nil || errors.Is(s.err, io.EOF) {
		s.rest = line
	}
	return len(s.rest) > 0
}

func (s *scanner) take(bytes int) {
	s.text, s.rest = append(s.text, s.rest[:bytes]...), s.rest[bytes:]
}

func (s *scanner) startsWith(prefix string) bool {
	return len(s.rest) >= len(prefix) && string(s.rest[:len(prefix)]) == prefix
}

func cutShort(where string) error {
	return pgerr.New(pgerr.BadCopyFileFormat, "the dump is cut short: it ends %s", where)
}

// ended returns why there is no more, in a place where there has to be.
func (s *scanner) ended(where string) error {
	if errors.Is(s.err, io.EOF) {
		return cutShort(where)
	}
	return s.err
}

// next returns a statement without its semicolon, or a line that starts with a backslash. At the end it gives io.EOF.
func (s *scanner) next() (*statement, error) {
	stmt := &statement{}
	s.text = s.text[:0]
	// A semicolon ends nothing within parentheses, or within the BEGIN ATOMIC and CASE of a routine's body.
	depth, blocks := 0, 0
	for s.fill() {
		c, isFirst := s.rest[0], len(stmt.tokens) == 0
		if isFirst {
			s.text, stmt.line = s.text[:0], s.line
		}
		switch {
		case c == ' ' || c >= '\t' && c <= '\r':
			s.take(1)
		case s.startsWith("--"):
			if isFirst {
				s.remark(string(bytes.TrimSpace(s.rest[2:])))
			}
			s.text, s.rest = append(s.text, '\n'), nil
		case s.startsWith("/*"):
			if !s.skipComment() {
				return nil, s.ended("inside a comment")
			}
		case c == '\\' && isFirst:
			stmt.text, stmt.isCommand, s.rest = string(bytes.TrimSpace(s.rest)), true, nil
			return stmt, nil
		case c == ';' && depth == 0 && blocks == 0:
			if s.rest = s.rest[1:]; !isFirst {
				stmt.text = string(s.text[:stmt.tokens[len(stmt.tokens)-1].end])
				s.text = s.text[:0]
				return stmt, nil
			}
		default:
			t, isWhole := s.token()
			if !isWhole {
				return nil, s.ended("inside a statement")
			}
			if c == ')' || c == ']' {
				depth = max(depth-1, 0)
			}
			t.depth = int32(depth)
			if c == '(' || c == '[' {
				depth++
			}
			if stmt.tokens = append(stmt.tokens, t); t.kind == word && depth == 0 {
				blocks = s.blocksAfter(stmt.tokens, blocks)
			}
		}
	}
	if len(stmt.tokens) > 0 {
		return nil, s.ended("inside a statement")
	}
	return nil, s.err
}

func (s *scanner) blocksAfter(tokens []token, blocks int) int {
	is := func(back int, keyword string) bool {
		t := tokens[max(len(tokens)-back, 0)]
		return t.kind == word && bytes.EqualFold(s.text[t.start:t.end], []byte(keyword))
	}
	switch {
	case is(1, "atomic") && is(2, "begin"), blocks > 0 && is(1, "case"):
		return blocks + 1
	case blocks > 0 && is(1, "end"):
		return blocks - 1
	}
	return blocks
}

func (s *scanner) skipComment() (isClosed bool) {
	for depth := 0; s.fill(); {
		switch {
		case s.startsWith("/*"):
			depth, s.rest = depth+1, s.rest[2:]
		case s.startsWith("*/"):
			if depth, s.rest = depth-1, s.rest[2:]; depth == 0 {
				s.text = append(s.text, ' ')
				return true
			}
		default:
			s.rest = s.rest[1:]
		}
	}
	return false
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || c >= 0x80 || isDigit(c)
}

func (s *scanner) token() (t token, isWhole bool) {
	t.start, isWhole = int32(len(s.text)), true
	switch c := s.rest[0]; {
	case c == '"':
		t.kind, isWhole = quotedName, s.quoted(false)
	case c == '\'' && s.escapes:
		// The server reads backslashes only in a string that is marked.
		s.text = append(s.text, " E"...)
		t.kind, t.start, isWhole = literal, t.start+1, s.quoted(true)
	case c == '\'':
		t.kind, isWhole = literal, s.quoted(false)
	case len(s.rest) > 1 && s.rest[1] == '\'' && strings.IndexByte("eEbBxX", c) >= 0:
		s.take(1)
		t.kind, isWhole = literal, s.quoted(c|0x20 == 'e')
	case s.dollarTag() != "":
		t.kind, isWhole = literal, s.dollarQuoted(s.dollarTag())
	case isWordByte(c):
		length := 1
		for length < len(s.rest) && (isWordByte(s.rest[length]) || s.rest[length] == '$' && !isDigit(c)) {
			length++
		}
		t.kind = word
		s.take(length)
	default:
		t.kind = symbol
		s.take(1)
	}
	t.end = int32(len(s.text))
	return t, isWhole
}

func (s *scanner) quoted(hasEscapes bool) (isClosed bool) {
	quote, stops := s.rest[0], string(s.rest[:1])
	if s.take(1); hasEscapes {
		stops += `\`
	}
	for s.fill() {
		switch at := bytes.IndexAny(s.rest, stops); {
		case at < 0:
			s.take(len(s.rest))
		case s.rest[at] != quote, at+1 < len(s.rest) && s.rest[at+1] == quote:
			s.take(min(at+2, len(s.rest)))
		default:
			s.take(at + 1)
			return true
		}
	}
	return false
}

// dollarTag returns the $tag$ that comes next, if one does.
func (s *scanner) dollarTag() string {
	if s.rest[0] != '$' {
		return ""
	}
	for i := 1; i < len(s.rest); i++ {
		if s.rest[i] == '$' {
			return string(s.rest[:i+1])
		}
		if !isWordByte(s.rest[i]) || i == 1 && isDigit(s.rest[i]) {
			break
		}
	}
	return ""
}

func (s *scanner) dollarQuoted(tag string) (isClosed bool) {
	for s.take(len(tag)); s.fill(); s.take(len(s.rest)) {
		if at := bytes.Index(s.rest, []byte(tag)); at >= 0 {
			s.take(at + len(tag))
			return true
		}
	}
	return false
}

// copyData reads the rows that follow a COPY FROM STDIN, from the next line up to the line "\.".
type copyData struct {
	scan   *scanner
	isDone bool
}

func (s *scanner) copyData() *copyData {
	s.rest = nil
	return &copyData{scan: s}
}

func (d *copyData) Read(p []byte) (n int, _ error) {
	s := d.scan
	for n < len(p) && !d.isDone {
		if len(s.rest) == 0 {
			if !s.fill() {
				return n, s.ended("inside the rows of a COPY")
			}
			if s.rest[0] == '\\' && string(bytes.TrimRight(s.rest, "\r\n")) == `\.` {
				s.rest, d.isDone = nil, true
			}
		}
		copied := copy(p[n:], s.rest)
		n, s.rest = n+copied, s.rest[copied:]
	}
	if n == 0 && d.isDone {
		return 0, io.EOF
	}
	return n, nil
}
