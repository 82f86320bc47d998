package sqldiff

import (
	"fmt"
	"slices"
	"strings"

	"qserver/internal/parser"
)

// Comments that mean something in a script, and the line that ends COPY's data.
const (
	DirectiveMarker = "--@"
	TwinMarker      = "--~"
	EndOfCopyData   = `\.`
)

// Script is statements to run in order, starting from an empty schema.
type Script []Statement

// String writes the script as SQL, with twins and directives in comments as case files have them.
func (s Script) String() string {
	var text strings.Builder
	for _, statement := range s {
		if words := statement.directives(); words != nil {
			text.WriteString(DirectiveMarker + " " + strings.Join(words, " ") + "\n")
		}
		text.WriteString(statement.SQL + ";\n")
		if statement.Twin != "" {
			text.WriteString(TwinMarker + " " + strings.ReplaceAll(statement.Twin, "\n", "\n"+TwinMarker+" ") + "\n")
		}
	}
	return text.String()
}

// ParseScript reads SQL as psql does, with COPY's data in line. It also reads
// twins, and the directives that grant leeway. An error starts with its line number.
func ParseScript(text string) (Script, error) {
	reader := scriptReader{rest: strings.TrimPrefix(text, "\ufeff"), line: 1}
	var script Script
	var next Statement
	for reader.rest != "" {
		switch token := firstToken(reader.rest); {
		case strings.HasPrefix(token, TwinMarker) && script != nil:
			script[len(script)-1].Twin += strings.TrimPrefix(reader.takeLine(), TwinMarker)
		case strings.HasPrefix(token, DirectiveMarker+" "):
			for word := range strings.FieldsSeq(reader.takeLine()) {
				next.Allow(word)
			}
		case isBlank(token) || token == ";":
			reader.take(len(token))
		case token == `\`:
			if err := parser.CheckPsqlCommand(reader.rest); err != nil {
				return nil, fmt.Errorf("%d: %w", reader.line, err)
			}
			reader.takeLine()
		default:
			next.Line = reader.line
			next.SQL = reader.takeStatement()
			if next.ReadsCopyData() {
				next.CopyData = reader.takeCopyData()
			}
			script, next = append(script, next), Statement{}
		}
	}
	return script, nil
}

type scriptReader struct {
	rest string
	line int
}

func (r *scriptReader) take(length int) string {
	taken := r.rest[:length]
	r.rest, r.line = r.rest[length:], r.line+strings.Count(taken, "\n")
	return taken
}

func (r *scriptReader) takeLine() string {
	if end := strings.IndexByte(r.rest, '\n'); end >= 0 {
		return r.take(end + 1)
	}
	return r.take(len(r.rest))
}

// takeStatement stops before the statement's semicolon, or before a command of psql.
func (r *scriptReader) takeStatement() string {
	switch cut := parser.CutStatement(r.rest); {
	case cut.Backslash > 0:
		return r.take(cut.Backslash)
	case cut.Terminated:
		return r.take(cut.Next - len(";"))
	default:
		return r.take(cut.Next)
	}
}

// takeCopyData reads the lines after the current one, to the end marker or the end of the text.
func (r *scriptReader) takeCopyData() string {
	r.takeLine()
	var data strings.Builder
	for r.rest != "" {
		line := r.takeLine()
		if strings.TrimRight(line, "\r\n") == EndOfCopyData {
			break
		}
		data.WriteString(line)
	}
	return data.String()
}

// startsWith reports whether the terms begin with one of the phrases.
func startsWith(terms []string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool {
		words := strings.Fields(phrase)
		return len(terms) >= len(words) && slices.Equal(terms[:len(words)], words)
	})
}

// holds reports whether one of the phrases is among the terms.
func holds(terms []string, phrases ...string) bool {
	for i, term := range terms {
		for _, phrase := range phrases {
			if strings.HasPrefix(phrase, term) && startsWith(terms[i:], phrase) {
				return true
			}
		}
	}
	return false
}
