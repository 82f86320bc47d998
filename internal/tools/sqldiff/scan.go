package sqldiff

import "strings"

// scan splits SQL into tokens, with words in lower case and no comments. It
// accepts any text, since invalid statements are compared too.
func scan(sql string) []string {
	tokens := make([]string, 0, len(sql)/4)
	for sql != "" {
		token := firstToken(sql)
		sql = sql[len(token):]
		switch {
		case isBlank(token):
		case isWord(token):
			tokens = append(tokens, strings.ToLower(token))
		default:
			tokens = append(tokens, token)
		}
	}
	return tokens
}

func isBlank(token string) bool {
	return token[0] <= ' ' || strings.HasPrefix(token, "--") || strings.HasPrefix(token, "/*")
}

func isWord(token string) bool { return isWordByte(token[0]) && !strings.HasPrefix(token[1:], "'") }

func isWordByte(b byte) bool {
	return 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9' || b == '_' || b >= 0x80
}

// firstToken returns the word, quoted text, comment or single byte that sql starts with.
func firstToken(sql string) string {
	length := 1
	switch {
	case strings.HasPrefix(sql, "--"):
		length = strings.IndexAny(sql, "\r\n")
		if length < 0 {
			return sql
		}
	case strings.HasPrefix(sql, "/*"):
		length = commentLength(sql)
	case sql[0] == '\'' || sql[0] == '"':
		length = quotedLength(sql, false)
	case sql[0]|0x20 == 'e' && strings.HasPrefix(sql[1:], "'"):
		length += quotedLength(sql[1:], true)
	case sql[0] == '$':
		length = dollarQuotedLength(sql)
	case isWordByte(sql[0]):
		for length < len(sql) && (isWordByte(sql[length]) || sql[length] == '$') {
			length++
		}
	}
	return sql[:length]
}

func quotedLength(sql string, backslashEscapes bool) int {
	for i := 1; i < len(sql); i++ {
		switch {
		case sql[i] == '\\' && backslashEscapes, sql[i] == sql[0] && i+1 < len(sql) && sql[i+1] == sql[0]:
			i++
		case sql[i] == sql[0]:
			return i + 1
		}
	}
	return len(sql)
}

// dollarQuotedLength gives 1 for a dollar sign that opens no string, as in $1.
func dollarQuotedLength(sql string) int {
	end := 1
	for end < len(sql) && isWordByte(sql[end]) {
		end++
	}
	if end == len(sql) || sql[end] != '$' || '0' <= sql[1] && sql[1] <= '9' {
		return 1
	}
	tag := sql[:end+1]
	body, _, _ := strings.Cut(sql[len(tag):], tag)
	return min(len(sql), len(body)+2*len(tag))
}

// commentLength measures the block comment, perhaps nested, that sql starts with.
func commentLength(sql string) int {
	depth := 0
	for i := 0; i+1 < len(sql); i++ {
		switch sql[i : i+2] {
		case "/*":
			depth, i = depth+1, i+1
		case "*/":
			depth, i = depth-1, i+1
			if depth == 0 {
				return i + 1
			}
		}
	}
	return len(sql)
}

// topLevel joins each bracketed run of tokens into one term.
func topLevel(tokens []string) []string {
	var terms []string
	depth, start := 0, 0
	for i, token := range tokens {
		switch token {
		case "(", "[":
			depth++
		case ")", "]":
			depth = max(depth-1, 0)
		}
		if depth == 0 {
			terms = append(terms, strings.Join(tokens[start:i+1], " "))
			start = i + 1
		}
	}
	return terms
}
