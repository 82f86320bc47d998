package textfile

import (
	"fmt"
	"strings"

	"qserver/internal/pgerr"
)

// ErrorAt returns an error that names the file, and the line of an offset in Data.
func (b *Block) ErrorAt(offset int, code pgerr.Code, format string, args ...any) *pgerr.Error {
	return pgerr.New(code, `file "%s", line %d: %s`, b.Name, b.LineAt(offset), fmt.Sprintf(format, args...))
}

// NoticeAt is ErrorAt for a notice.
func (b *Block) NoticeAt(offset int, format string, args ...any) *pgerr.Error {
	notice := b.ErrorAt(offset, pgerr.SuccessfulCompletion, format, args...)
	notice.Severity = pgerr.SeverityNotice
	return notice
}

// Excerpt returns the start of the first line of some text, for a message.
func Excerpt[T string | []byte](text T) string {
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
