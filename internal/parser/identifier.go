package parser

import (
	"fmt"
	"regexp"
	"strings"

	"qserver/internal/pgerr"
)

// MaxNameBytes is the length to which identifiers are cut.
const MaxNameBytes = 63

// ClipName cuts a name to at most so many bytes, between characters.
func ClipName(name string, bytes int) string {
	return strings.ToValidUTF8(name[:min(len(name), bytes)], "")
}

// truncationNotices tells of each identifier that the grammar cuts.
func truncationNotices(sql string, tokens []token) (notices []*pgerr.Error) {
	for _, t := range tokens {
		if t.end-t.start <= MaxNameBytes {
			continue
		}
		var name string
		switch text := sql[t.start:t.end]; {
		case t.kind == tokenWord:
			name = lowerASCII(text)
		case t.kind == tokenQuotedName && text[0] == '"':
			name = strings.ReplaceAll(text[1:len(text)-1], `""`, `"`)
		}
		if len(name) > MaxNameBytes {
			notices = append(notices, pgerr.Notice(pgerr.SeverityNotice, pgerr.NameTooLong,
				`identifier "%s" will be truncated to "%s"`, name, ClipName(name, MaxNameBytes)))
		}
	}
	return notices
}

var listItems = map[byte]*regexp.Regexp{',': listItem(','), '.': listItem('.')}

func listItem(separator byte) *regexp.Regexp {
	return regexp.MustCompile(fmt.Sprintf(`^\s*(?:"((?:[^"]|"")*)"|([^\s%[1]c"][^\s%[1]c]*))\s*([%[1]c]|$)`, separator))
}

// SplitIdentifiers reads the identifiers in a string, which has commas or dots between them.
func SplitIdentifiers(list string, separator byte) (names []string, ok bool) {
	for more := strings.TrimSpace(list) != ""; more; {
		parts := listItems[separator].FindStringSubmatch(list)
		if parts == nil {
			return nil, false
		}
		name := strings.ReplaceAll(parts[1], `""`, `"`) + strings.Map(FoldLetter, parts[2])
		names = append(names, ClipName(name, MaxNameBytes))
		list, more = list[len(parts[0]):], parts[3] != ""
	}
	return names, true
}

// FoldLetter lowers an ASCII letter, as an unquoted name is read.
func FoldLetter(r rune) rune {
	if r >= 'A' && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}
