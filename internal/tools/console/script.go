package console

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

const (
	// pieceBytes is the most of a line that is read at once.
	pieceBytes = 64 << 10
	// maxStatementBytes is also the protocol's limit.
	maxStatementBytes = 1 << 30
)

// script reads statements one at a time, so that it may be of any length, and be typed.
type script struct {
	in *bufio.Reader
	// pending has been read and not used. It starts on line.
	pending string
	line    int
	ended   bool
}

// statement is one of a script, and the line on which it starts.
type statement struct {
	sql  string
	line int
}

// newScript reads UTF-8, or what a byte order mark says.
func newScript(in io.Reader) *script {
	return &script{
		in: bufio.NewReaderSize(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), pieceBytes), line: 1,
	}
}

// next returns io.EOF after the last statement.
func (s *script) next() (statement, error) {
	for {
		cut := parser.CutStatement(s.pending)
		text := s.pending[cut.Start:]
		switch isCommand := strings.HasPrefix(text, `\`); {
		case isCommand && (s.ended || strings.Contains(text, "\n")):
			s.take(cut.Start)
			if err := parser.CheckPsqlCommand(text); err != nil {
				return statement{line: s.line}, err
			}
			line, _, _ := strings.Cut(text, "\n")
			s.take(len(line))
		case !s.ended && (isCommand || !cut.Terminated):
			if err := s.readMore(); err != nil {
				return statement{line: s.line}, err
			}
		case cut.Start < cut.End:
			s.take(cut.Start)
			next := statement{sql: text[:cut.End-cut.Start], line: s.line}
			s.take(cut.Next - cut.Start)
			return next, nil
		case cut.Terminated:
			s.take(cut.Next)
		default:
			return statement{}, io.EOF
		}
	}
}

func (s *script) take(length int) {
	s.line += strings.Count(s.pending[:length], "\n")
	s.pending = s.pending[length:]
}

// readMore reads to the end of a line that has a semicolon. A long statement
// must also double first, so that the time to find its end stays linear.
func (s *script) readMore() error {
	var text strings.Builder
	text.WriteString(s.pending)
	for mayEnd, endsLine := false, false; !s.ended &&
		(!mayEnd || !endsLine || len(s.pending) > pieceBytes && text.Len() < 2*len(s.pending)); {
		piece, err := s.piece()
		if err != nil {
			return err
		}
		text.WriteString(piece)
		if text.Len() > maxStatementBytes {
			return pgerr.New(pgerr.ProgramLimitExceeded, "a statement may be at most 1 GB long")
		}
		mayEnd, endsLine = mayEnd || strings.Contains(piece, ";"), strings.HasSuffix(piece, "\n")
	}
	s.pending = text.String()
	return nil
}

// piece reads a line from the input, or a part of a long one.
func (s *script) piece() (string, error) {
	piece, err := s.in.ReadSlice('\n')
	s.ended = errors.Is(err, io.EOF)
	if s.ended || errors.Is(err, bufio.ErrBufferFull) {
		err = nil
	}
	return string(piece), err
}

// copyData is the lines that follow COPY FROM STDIN in a script, up to one that is "\.".
type copyData struct {
	*script
	unread            string
	startsLine, atEnd bool
}

// copyData starts on the line after the last statement. What else is on that statement's line waits until the data has
// been read.
func (s *script) copyData() (data *copyData, finish func() error) {
	restOfLine, after, found := strings.Cut(s.pending, "\n")
	s.pending = after
	data = &copyData{script: s, startsLine: true}
	return data, func() error {
		_, err := io.Copy(io.Discard, data)
		if found {
			s.pending = restOfLine + "\n" + s.pending
		}
		return err
	}
}

func (d *copyData) Read(p []byte) (n int, err error) {
	for n < len(p) && !d.atEnd && err == nil {
		if d.unread == "" {
			err = d.nextLine()
		}
		copied := copy(p[n:], d.unread)
		d.unread, n = d.unread[copied:], n+copied
	}
	if n == 0 && d.atEnd {
		return 0, io.EOF
	}
	return n, err
}

func (d *copyData) nextLine() (err error) {
	if d.pending == "" && !d.ended {
		d.pending, err = d.piece()
	}
	line := d.pending
	if end := strings.IndexByte(line, '\n'); end >= 0 {
		line = line[:end+1]
	}
	d.take(len(line))
	d.atEnd = err == nil && (line == "" || d.startsLine && strings.TrimRight(line, "\r\n") == `\.`)
	if !d.atEnd {
		d.unread, d.startsLine = line, strings.HasSuffix(line, "\n")
	}
	return err
}
