package jsonl

import (
	"bytes"
	"strings"

	"qserver/internal/fileformat/textfile"
	"qserver/internal/types"
	"qserver/internal/types/jsontext"
)

// layout is how a file holds its documents.
type layout uint8

const (
	// oneAfterAnother has nothing but white space between them.
	oneAfterAnother layout = iota
	inArray
)

const whiteSpace = " \t\r\n"

func layoutOf(file *textfile.Text) layout {
	// An error is met again when the blocks are read.
	head, _ := file.Peek(textfile.BlockBytes)
	text := strings.TrimLeft(types.AsText(head), whiteSpace)
	if !strings.HasPrefix(text, "[") {
		return oneAfterAnother
	}
	if end, closed := skipContainer(text, 0); closed && strings.TrimLeft(text[end:], whiteSpace) != "" {
		return oneAfterAnother
	}
	return inArray
}

func (l layout) cutter() textfile.Cutter {
	if l == inArray {
		return cutElements
	}
	return cutDocuments
}

// cutDocuments finds the last line end between two documents. No string holds a
// line end, and one inside a document has punctuation on one side or the other.
func cutDocuments(data []byte) int {
	for end := len(data); ; {
		at := bytes.LastIndexAny(data[:end], "\r\n")
		if at < 0 {
			return 0
		}
		before, after := bytes.TrimRight(data[:at], whiteSpace), bytes.TrimLeft(data[at:], whiteSpace)
		if len(before) == 0 && len(after) == 0 {
			return textfile.CutLines(data)
		}
		if len(after) > 0 && strings.IndexByte("}],:", after[0]) < 0 &&
			(len(before) == 0 || strings.IndexByte("{[,:", before[len(before)-1]) < 0) {
			return len(data) - len(after)
		}
		end = len(before)
	}
}

// cutElements cuts before the array's last comma. So each block but the first starts
// with one, and the last is never empty, which would hide that the array has no end.
func cutElements(data []byte) (cut int) {
	text, depth := types.AsText(data), 0
	if strings.HasPrefix(text, ",") {
		depth = 1
	}
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = skipString(text, i) - 1
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		case ',':
			if depth == 1 {
				cut = i
			}
		}
	}
	return cut
}

// skipString returns the offset past the string that opens at i, or past the text's end. It checks nothing.
func skipString(text string, i int) int {
	for i++; i < len(text); i++ {
		i = jsontext.SkipPlain(text, i, '"')
		if i == len(text) || text[i] == '"' {
			break
		}
		if text[i] == '\\' {
			i++
		}
	}
	return i + 1
}

// skipContainer returns the offset past the array or object that opens at i. It only counts brackets.
func skipContainer(text string, i int) (end int, closed bool) {
	for depth := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = skipString(text, i) - 1
		case '[', '{':
			depth++
		case ']', '}':
			depth--
			if depth == 0 {
				return i + 1, true
			}
		}
	}
	return i, false
}
