package csv

import (
	"fmt"
	"strconv"
	"strings"

	"qserver/internal/fileformat/textfile"
	"qserver/internal/pgerr"
)

func errorAt(block *textfile.Block, offset int, code pgerr.Code, format string, args ...any) *pgerr.Error {
	return pgerr.New(code, `file "%s", line %d: %s`, block.Name, block.LineAt(offset), fmt.Sprintf(format, args...))
}

// excerpt returns the start of the first line of some text, for a message.
func excerpt[T string | []byte](text T) string {
	const limit = 100
	line := string(text[:min(len(text), limit+1)])
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		return line[:end]
	}
	if len(line) > limit {
		return strings.ToValidUTF8(line[:limit], "") + "..."
	}
	return line
}

func (s *settings) faultError(block *textfile.Block, offset int, problem fault) error {
	noQuotes := s.Spell(quoteOption, "")
	switch problem {
	case unclosedQuote:
		return errorAt(block, offset, pgerr.BadCopyFileFormat, "a quote is never closed").
			WithDetail("The field starts: %s", excerpt(block.Data[offset:])).
			WithHint("The file may be truncated. If its quotes are only text, give %s.", noQuotes)
	case textAfterQuote:
		return errorAt(block, offset, pgerr.BadCopyFileFormat, "a field in quotes goes on after its closing quote").
			WithDetail("The field starts: %s", excerpt(block.Data[offset:])).
			WithHint("A quote within quotes must be doubled. If the file's quotes are only text, give %s.", noQuotes)
	case backslashedQuote:
		return errorAt(block, offset, pgerr.BadCopyFileFormat, "a quote within quotes follows a backslash").
			WithHint("Give %s if that is how the file escapes quotes.", s.Spell(escapeOption, `\`))
	case tooWide, noFault:
	}
	return errorAt(block, offset, pgerr.TooManyColumns, "the row has more than %d fields", maxFields)
}

// footerLines returns how many lines there are from an offset to the file's end, if they are few enough to be a footer.
func (r *records) footerLines(start int) string {
	const most = 10
	for lines := 1; lines <= most && r.block.Last; lines++ {
		if r.file.lineFromEnd(r.block.Data, lines) == start {
			return strconv.Itoa(lines)
		}
	}
	return ""
}
