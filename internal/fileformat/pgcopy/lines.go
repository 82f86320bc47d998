package pgcopy

import (
	"bytes"
	"errors"
	"io"
)

// recordScanner cuts the data into records.
type recordScanner interface {
	// next returns a record, which is good until the next call, or else io.EOF or errPaused.
	next() ([]byte, error)
	// line returns the number that messages give the last record, or the one that failed.
	line() int64
}

// lineScanner finds the lines of the text and CSV formats. The first line end
// decides how all must be spelled.
type lineScanner struct {
	*input
	options *Options
	lineEnd string
	number  int64
	ended   bool
}

// scannedLine is the extent of a line at the start of the pending bytes.
type scannedLine struct {
	length  int
	lineEnd string
	// quotedLines counts the line ends inside quotes.
	quotedLines int64
	// last says that the data, or an end marker, follows.
	last bool
	// incomplete says that more bytes are needed to tell.
	incomplete bool
}

func (s *lineScanner) line() int64 { return s.number }

func (s *lineScanner) next() ([]byte, error) {
	if s.ended {
		return nil, io.EOF
	}
	s.number++
	if length, found := s.plainLine(); found {
		return s.take(length + len(s.lineEnd))[:length], nil
	}
	scanned, err := s.scan()
	for err == nil && scanned.incomplete {
		if err = s.refill(); err == nil {
			scanned, err = s.scan()
		}
	}
	if errors.Is(err, errPaused) {
		s.number--
	}
	s.number += scanned.quotedLines
	if err != nil {
		return nil, err
	}
	if scanned.last {
		return s.lastLine(scanned.length)
	}
	s.lineEnd = scanned.lineEnd
	return s.take(scanned.length + len(s.lineEnd))[:scanned.length], nil
}

func (s *lineScanner) lastLine(length int) ([]byte, error) {
	s.ended = true
	line := s.take(length)
	if !s.atEnd {
		line = bytes.Clone(line)
	}
	if err := s.discard(); err != nil {
		return nil, err
	}
	if length == 0 {
		return nil, io.EOF
	}
	return line, nil
}

// plainLine finds the end of a line with vectorized searches alone, if nothing in it can hide or forbid that end.
func (s *lineScanner) plainLine() (length int, found bool) {
	if s.lineEnd == "" || s.lineEnd == "\r" {
		return 0, false
	}
	length = bytes.IndexByte(s.pending, '\n') + 1 - len(s.lineEnd)
	if length <= 0 || s.pending[length] != s.lineEnd[0] {
		return 0, false
	}
	line := s.pending[:length]
	switch {
	case bytes.IndexByte(line, '\r') >= 0:
		return 0, false
	case s.options.Format == Text:
		return length, bytes.IndexByte(line, '\\') < 0 ||
			(line[length-1] != '\\' && !bytes.Contains(line, []byte(`\.`)))
	case line[0] == '\\', s.options.Escape != s.options.Quote && bytes.IndexByte(line, s.options.Escape) >= 0:
		return 0, false
	}
	return length, bytes.Count(line, []byte{s.options.Quote})%2 == 0
}

// scan finds the end of any line, a byte at a time.
func (s *lineScanner) scan() (line scannedLine, err error) {
	// Nothing below looks further ahead than an end marker and its line end, or past a newline.
	const lookAhead = len("\\.\r\n")
	data, isCSV := s.pending, s.options.Format == CSV
	for i := 0; i < len(data); i++ {
		if len(data)-i < lookAhead && !s.atEnd && data[len(data)-1] != '\n' {
			break
		}
		line.length = i
		switch c := data[i]; {
		case c == '\n' || c == '\r':
			line.lineEnd, err = s.checkLineEnd(data[i:])
			return line, err
		case c == '\\' && (!isCSV || i == 0) && bytes.HasPrefix(data[i:], []byte(`\.`)):
			line.last, err = s.isEndMarker(data[i+2:])
			if line.last || err != nil {
				return line, err
			}
		case isCSV && c == s.options.Quote:
			i = s.skipQuoted(i+1, &line)
		case !isCSV && c == '\\':
			i++
		}
	}
	if !s.atEnd {
		return scannedLine{incomplete: true}, nil
	}
	line.length, line.last = len(data), true
	return line, nil
}

// skipQuoted returns the offset of the quote that closes what is open at start, or the end of the pending bytes.
func (s *lineScanner) skipQuoted(start int, line *scannedLine) int {
	data, quote, escape := s.pending, s.options.Quote, s.options.Escape
	counted := byte('\r')
	if s.lineEnd == "\n" {
		counted = '\n'
	}
	for i := start; i < len(data); i++ {
		switch c := data[i]; {
		case c == escape && i+1 < len(data) && (data[i+1] == quote || data[i+1] == escape):
			i++
		case c == quote:
			return i
		case c == counted:
			line.quotedLines++
		}
	}
	return len(data)
}

// checkLineEnd returns the line end that data starts with, if it is spelled as the earlier ones.
func (s *lineScanner) checkLineEnd(data []byte) (string, error) {
	found := "\n"
	if data[0] == '\r' {
		found = "\r"
		if s.lineEnd != "\r" && bytes.HasPrefix(data, []byte("\r\n")) {
			found = "\r\n"
		}
	}
	if s.lineEnd == "" || s.lineEnd == found {
		return found, nil
	}
	name, escape := "carriage return", `\r`
	if found == "\n" {
		name, escape = "newline", `\n`
	}
	if s.options.Format == CSV {
		return "", badFormat("unquoted %s found in data", name).WithHint("Use quoted CSV field to represent %s.", name)
	}
	return "", badFormat("literal %s found in data", name).WithHint(`Use "%s" to represent %s.`, escape, name)
}

// isEndMarker reports whether a backslash and a period, followed by rest, end the data.
func (s *lineScanner) isEndMarker(rest []byte) (bool, error) {
	mismatch := badFormat("end-of-copy marker does not match previous newline style")
	isCSV, wanted := s.options.Format == CSV, s.lineEnd
	if wanted == "\r\n" {
		if bytes.HasPrefix(rest, []byte("\n")) {
			if isCSV {
				return false, nil
			}
			return false, mismatch
		}
		rest, wanted = bytes.TrimPrefix(rest, []byte("\r")), "\n"
	}
	switch {
	case len(rest) > 0 && (rest[0] == '\n' || rest[0] == '\r'):
		if wanted != "" && rest[0] != wanted[0] {
			return false, mismatch
		}
		return true, nil
	case isCSV:
		return false, nil
	}
	return false, badFormat("end-of-copy marker corrupt")
}
