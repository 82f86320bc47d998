// Package conformance holds qserver to PostgreSQL's answers, over the wire.
//
// A case file is a SQL script. Each statement's answer follows it in comments
// that are recorded from PostgreSQL and never from qserver:
//
//	select k, v from a full join b using (k) order by k;
//	--: k int4|v text
//	--> 1|NULL
//
// docs/testing.md describes the format.
package conformance

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"qserver/internal/tools/sqldiff"
)

// fileDirectiveMarker starts directives that hold for the rest of the file.
const fileDirectiveMarker = "--@@"

// defaultConnection runs the statements that name none.
const defaultConnection = "main"

// File is a parsed case file.
type File struct {
	Path    string
	Cases   []*Case
	trailer []string // comments after the last case
}

// Case is one statement and its expected answer.
type Case struct {
	sqldiff.Statement

	spec       bool // the answer was derived from the docs, and PostgreSQL never sees the statement
	details    bool // check an error's position, detail, hint and context too
	anyMessage bool
	hasData    bool // CopyData came from a directive

	connection string
	awaits     string // a connection whose statement ends of itself after this one, as by a timeout
	or40001    bool   // a serialization failure is a right answer too

	source []string // the lines as written, from the end of the previous answer
	answer []string
}

// FindFiles lists the case files in or at the given paths.
func FindFiles(paths ...string) ([]string, error) {
	var files []string
	for _, root := range paths {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && (path == root || filepath.Ext(path) == ".sql") {
				files = append(files, path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// ReadFile parses the case file at path.
func ReadFile(path string) (*File, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parseFile(path, string(text))
}

func parseFile(path, text string) (*File, error) {
	p := fileParser{lines: strings.Split(strings.TrimSuffix(text, "\n"), "\n")}
	p.defaults.connection = defaultConnection
	file := &File{Path: path}
	for {
		start := p.next
		parsed, err := p.parseCase()
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, p.next, err)
		}
		if parsed == nil {
			file.trailer = p.lines[start:]
			return file, nil
		}
		file.Cases = append(file.Cases, parsed)
	}
}

// String gives the file's text: as it was written, but with the current answers.
func (f *File) String() string {
	var lines []string
	for _, c := range f.Cases {
		lines = append(append(lines, c.source...), c.answer...)
	}
	return strings.Join(append(lines, f.trailer...), "\n") + "\n"
}

type fileParser struct {
	lines    []string
	next     int
	defaults Case // what file directives have set so far
}

func (p *fileParser) peek() (string, bool) {
	if p.next == len(p.lines) {
		return "", false
	}
	return p.lines[p.next], true
}

// takeWhile consumes the lines that match.
func (p *fileParser) takeWhile(matches func(line string) bool) []string {
	start := p.next
	for p.next < len(p.lines) && matches(p.lines[p.next]) {
		p.next++
	}
	return p.lines[start:p.next]
}

// parseCase returns nil when only comments remain.
func (p *fileParser) parseCase() (*Case, error) {
	start, c := p.next, p.defaults
	if err := p.parsePreamble(&c); err != nil || p.next == len(p.lines) {
		return nil, err
	}
	c.Line = p.next + 1
	if err := p.parseSQL(&c); err != nil {
		return nil, err
	}
	if c.ReadsCopyData() && !c.hasData {
		for _, line := range p.takeWhile(func(line string) bool { return line != sqldiff.EndOfCopyData }) {
			c.CopyData += line + "\n"
		}
		if p.next == len(p.lines) {
			return nil, fmt.Errorf("the COPY data of line %d does not end with %s", c.Line, sqldiff.EndOfCopyData)
		}
		p.next++
	}
	for _, line := range p.takeWhile(func(line string) bool { return strings.HasPrefix(line, sqldiff.TwinMarker) }) {
		c.Twin += strings.TrimPrefix(line, sqldiff.TwinMarker) + "\n"
	}
	c.source = p.lines[start:p.next]
	c.answer = p.takeWhile(isAnswerLine)
	return &c, nil
}

// parsePreamble reads the blank lines, comments and directives before a statement.
func (p *fileParser) parsePreamble(c *Case) error {
	for {
		line, ok := p.peek()
		if !ok || strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "--") {
			return nil
		}
		p.next++
		var err error
		if text, ok := strings.CutPrefix(line, fileDirectiveMarker); ok {
			err = errors.Join(p.defaults.apply(text), c.apply(text))
		} else if text, ok := strings.CutPrefix(line, sqldiff.DirectiveMarker); ok {
			err = c.apply(text)
		} else if isAnswerLine(line) || strings.HasPrefix(line, sqldiff.TwinMarker) {
			err = errors.New("this line must directly follow its statement")
		}
		if err != nil {
			return err
		}
	}
}

var statementEnd = regexp.MustCompile(`;\s*(--.*)?$`)

// parseSQL reads up to a line that ends with a semicolon and is not followed by
// an indented one. Going by lines lets a case hold text that does not lex.
func (p *fileParser) parseSQL(c *Case) error {
	start := p.next
	for p.next < len(p.lines) {
		ends := statementEnd.MatchString(p.lines[p.next])
		p.next++
		c.SQL = strings.Join(p.lines[start:p.next], "\n")
		following, _ := p.peek()
		indented := strings.HasPrefix(following, " ") && strings.TrimSpace(following) != ""
		if ends && (!indented || c.ReadsCopyData()) {
			return nil
		}
	}
	return fmt.Errorf("the statement of line %d does not end with a semicolon", start+1)
}

// apply carries out a line of directives. The value of params or stdin is the rest of the line.
func (c *Case) apply(directives string) (err error) {
	switches := map[string]*bool{
		"restart": &c.Restart, "spec": &c.spec, "details": &c.details, "any-message": &c.anyMessage,
		"simple": &c.SimpleOnly, "text": &c.TextOnly, "or-40001": &c.or40001,
	}
	connections := map[string]*string{"on": &c.connection, "awaits": &c.awaits}
	word, rest, _ := strings.Cut(strings.TrimLeft(directives, " "), " ")
	switch word {
	case "":
		return nil
	case "params":
		c.Parameters = sqldiff.ParseRow(rest)
		return nil
	case "stdin":
		c.hasData = true
		if c.CopyData, err = strconv.Unquote(rest); err != nil {
			return errors.New("stdin takes a string quoted as in Go")
		}
		return nil
	}
	if on, found := switches[word]; found {
		*on = true
	} else if name, found := connections[word]; found {
		*name, rest, _ = strings.Cut(strings.TrimLeft(rest, " "), " ")
		if *name == "" {
			return fmt.Errorf("%s takes the name of a connection", word)
		}
	} else if !c.Allow(word) {
		return fmt.Errorf("unknown directive %q", word)
	}
	return c.apply(rest)
}
