package sqldiff

import (
	"regexp"
	"strings"
)

var (
	tokenPattern = regexp.MustCompile(`(?s)^(?:\s+|--[^\n]*` +
		`|[eE]'(?:[^'\\]|\\.|'')*'|'(?:[^']|'')*'|"(?:[^"]|"")*"` +
		`|\$\pL?\w*\$|[\pL\w][\pL\w$]*|/\*|.)`)
	commentEdge = regexp.MustCompile(`/\*|\*/`)
)

// scan splits SQL into tokens, with words in lower case and no comments. It
// accepts any text, since invalid statements are compared too.
func scan(sql string) []string {
	var tokens []string
	for sql != "" {
		token := tokenPattern.FindString(sql)
		switch {
		case token == "/*":
			token = sql[:commentLength(sql)]
		case strings.HasPrefix(token, "--") || strings.TrimSpace(token) == "":
		case len(token) > 1 && token[0] == '$':
			body, _, _ := strings.Cut(sql[len(token):], token)
			token = sql[:min(len(sql), len(body)+2*len(token))]
			tokens = append(tokens, token)
		case strings.ContainsAny(token, `'"`):
			tokens = append(tokens, token)
		default:
			tokens = append(tokens, strings.ToLower(token))
		}
		sql = sql[len(token):]
	}
	return tokens
}

// commentLength measures the block comment, perhaps nested, that sql starts with.
func commentLength(sql string) int {
	depth := 0
	for _, edge := range commentEdge.FindAllStringIndex(sql, -1) {
		if sql[edge[0]] == '/' {
			depth++
		} else if depth--; depth == 0 {
			return edge[1]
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
