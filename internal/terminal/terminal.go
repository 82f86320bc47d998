// Package terminal spells out the characters by which text could command a terminal, or reorder what it shows.
// Data, and the names of files, come from other people than the one who reads them.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// Is reports whether a writer is a terminal.
func Is(stream io.Writer) bool {
	file, isFile := stream.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// isUnsafe reports whether a character is a C0 or C1 control, DEL, or one that reorders the text after it.
// The directional marks are safe: they act as one letter does, and Arabic and Hebrew text needs them.
func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || (r >= '\u202a' && r <= '\u202e') || (r >= '\u2066' && r <= '\u2069')
}

// notation says how unsafe characters are spelled out.
type notation struct {
	// kept are the controls that lay the text out, and so stay as they are.
	kept string
	// isJSON asks for \u001B in place of \x1B, so that JSON stays valid and keeps its meaning.
	isJSON bool
}

func (n notation) spell(text string) string {
	var spelled strings.Builder
	done := 0
	for at, r := range text {
		isByte := r == utf8.RuneError && !strings.HasPrefix(text[at:], "\ufffd")
		if !isByte && (!isUnsafe(r) || strings.ContainsRune(n.kept, r)) {
			continue
		}
		spelled.WriteString(text[done:at])
		done = at + 1
		switch control := strings.IndexRune("\t\n\r", r); {
		case control >= 0:
			spelled.WriteString([]string{`\t`, `\n`, `\r`}[control])
		case isByte, r < utf8.RuneSelf && !n.isJSON:
			fmt.Fprintf(&spelled, `\x%02X`, text[at])
		default:
			fmt.Fprintf(&spelled, `\u%04X`, r)
			done = at + utf8.RuneLen(r)
		}
	}
	if done == 0 {
		return text
	}
	return spelled.String() + text[done:]
}

// Line returns text that is safe to print, and stays on one line.
func Line(text string) string { return notation{}.spell(text) }

// Lines is Line for text whose line feeds are kept.
func Lines(text string) string { return notation{kept: "\n"}.spell(text) }

// NewWriter returns a writer that makes text safe, and keeps its line feeds and tabs.
func NewWriter(out io.Writer) io.Writer { return &writer{notation: notation{kept: "\n\t"}, out: out} }

// Guard returns NewWriter's writer for a terminal. A pipe or a file is returned as it is, to get the exact data.
func Guard(out io.Writer) io.Writer {
	if !Is(out) {
		return out
	}
	return NewWriter(out)
}

// GuardJSON is Guard with JSON's own escapes.
func GuardJSON(out io.Writer) io.Writer {
	if !Is(out) {
		return out
	}
	return &writer{notation: notation{kept: "\n\t", isJSON: true}, out: out}
}

type writer struct {
	notation
	out io.Writer
	// unfinished is the start of a character whose end is yet to be written.
	unfinished string
}

func (w *writer) Write(data []byte) (int, error) {
	text := w.unfinished + string(data)
	end := len(text)
	for at := max(end-utf8.UTFMax, 0); at < end; at++ {
		if !utf8.FullRuneInString(text[at:]) {
			end = at
		}
	}
	w.unfinished = text[end:]
	_, err := io.WriteString(w.out, w.spell(text[:end]))
	if err != nil {
		return 0, err
	}
	return len(data), nil
}
