package mysqldump

import (
	"bytes"
	"io"
	"strings"

	"qserver/internal/pgerr"
)

const (
	// maxStatementBytes bounds what is kept of a statement, which is all but its rows or its body.
	maxStatementBytes = 64 << 20
	tokenBytes        = 48
	maxDelimiterBytes = 16
)

// head is a statement, up to its rows if it is an INSERT, or up to its body if it creates a view or a routine.
type head struct {
	tokens tokens
	line   int64
	// hasRows says that the scanner stands after VALUES.
	hasRows bool
	// versioned says that it starts in a versioned comment.
	versioned bool
}

// nextHead returns the next statement, or io.EOF.
func (d *dump) nextHead() (*head, error) {
	if h := d.ahead; h != nil {
		d.ahead = nil
		return h, nil
	}
	for s := d.scan; ; {
		switch kind := s.next(); {
		case kind == endOfFile && s.inVersioned:
			return nil, cutShort("inside a comment")
		case kind == endOfFile:
			d.line = s.line
			return nil, io.EOF
		case kind == word && bytes.EqualFold(s.value, []byte("delimiter")):
			fields := strings.Fields(string(s.restOfLine()))
			d.line = s.line
			if len(fields) == 0 || len(fields[0]) > maxDelimiterBytes {
				return nil, pgerr.New(pgerr.SyntaxError, "invalid DELIMITER")
			}
			s.delimiter = fields[0]
		case kind != endOfStatement:
			d.line = s.line
			return d.readHead(kind)
		}
	}
}

func (d *dump) readHead(kind tokenKind) (*head, error) {
	s := d.scan
	h := &head{line: s.line, versioned: s.inVersioned, tokens: make(tokens, 0, 8)}
	for size := 0; kind != endOfStatement; kind = s.next() {
		if kind == endOfFile {
			return nil, cutShort("inside the statement that starts on this line")
		}
		size += len(s.value) + tokenBytes
		if size > maxStatementBytes {
			return nil, pgerr.New(pgerr.ProgramLimitExceeded, "a statement other than INSERT is too long")
		}
		if err := d.keep(h, kind); err != nil {
			return nil, err
		}
		first, last := h.tokens[0], h.tokens[len(h.tokens)-1]
		switch {
		case first.kind != word && s.has(1):
			return nil, h.tokens.unexpected()
		case last.kind != word:
		case first.isAny("insert", "replace") &&
			(last.is("values") || (last.is("value") && !h.tokens.isInParentheses())):
			h.hasRows = true
			return h, nil
		case len(h.tokens) <= 6 && last.isAny("table", "tables", "into", "exists", "use", "database", "sequence") &&
			s.skipBlanks() && s.at(`"`):
			d.sawQuotedName, s.ansiQuotes = true, true
		}
		if first.is("create") && h.tokens.reachesBody() {
			return h, d.skipStatement()
		}
	}
	return h, nil
}

func (ts tokens) isInParentheses() bool {
	for i := len(ts) - 1; i >= 0 && !ts[i].is(")"); i-- {
		if ts[i].is("(") {
			return true
		}
	}
	return false
}

// reachesBody reports whether a CREATE of something that is left out has come past its name.
func (ts tokens) reachesBody() bool {
	// ALGORITHM, DEFINER, SQL SECURITY, IF NOT EXISTS and a name with its database fit in this many tokens.
	const longestStart = 40
	return len(ts) == longestStart && !ts[1].isAny("table", "sequence", "index") &&
		!ts[2].is("index") && !ts[3].isAny("table", "sequence", "index")
}

func (d *dump) skipStatement() error {
	for {
		switch d.scan.next() {
		case endOfStatement:
			return nil
		case endOfFile:
			return cutShort("inside the statement that starts on this line")
		default:
		}
	}
}

// keep adds the scanner's token to a statement, as UTF-8. A string that is not text is kept as bytes.
func (d *dump) keep(h *head, kind tokenKind) error {
	s, from := d.scan, d.charset
	if last := len(h.tokens) - 1; last > 0 && (kind == quotedText || kind == rawBytes) && h.tokens[last].kind == word {
		if named, found := introduced([]byte(h.tokens[last].text)); found {
			// A definition is printed in one character set, whatever its strings say of themselves.
			h.tokens, s.spaced = h.tokens[:last], true
			if named == binaryCharset {
				kind = rawBytes
			} else if kind == rawBytes {
				kind, from = quotedText, named
			}
		}
	}
	text := s.value
	if kind != rawBytes {
		decoded, err := from.decode(text)
		if err == nil && bytes.IndexByte(decoded, 0) >= 0 {
			err = damaged(0)
		}
		switch {
		case err == nil:
			text = decoded
		case kind == quotedText:
			kind = rawBytes
		default:
			return err
		}
	}
	h.tokens = append(h.tokens, token{kind: kind, text: string(text), spaced: s.spaced, line: s.line})
	return nil
}
