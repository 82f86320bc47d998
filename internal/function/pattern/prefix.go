package pattern

import (
	"strings"
	"unicode/utf8"
)

// LikePrefix is the Prefix of LIKE.
func LikePrefix(pattern string) (prefix string, isWhole bool) {
	var literal []byte
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '%' || c == '_' || (c == '\\' && i+1 == len(pattern)):
			return string(literal), false
		case c == '\\':
			i++
		}
		literal = append(literal, pattern[i])
	}
	return string(literal), true
}

const regexpSpecials = `\^$.|?*+()[]{}`

// RegexpPrefix is the Prefix of ~. It knows the patterns that begin with ^ and some literals, which may be within
// parentheses as in psql's "^(name)$". For any other it returns no prefix, which is always right.
func RegexpPrefix(pattern string) (prefix string, isWhole bool) {
	body, isAnchored := strings.CutPrefix(pattern, "^")
	for _, mayBypassStart := range []string{"|", "(?", ")*", ")?", "){"} {
		if !isAnchored || strings.Contains(body, mayBypassStart) {
			return "", false
		}
	}
	rest := strings.TrimLeft(body, "(")
	end := strings.Repeat(")", len(body)-len(rest)) + "$"
	var literal []byte
	for rest != "" && rest != end {
		_, size := utf8.DecodeRuneInString(rest)
		character := rest[:size]
		if len(rest) > 1 && rest[0] == '\\' && strings.Contains(regexpSpecials, rest[1:2]) {
			character, size = rest[1:2], 2
		} else if strings.Contains(regexpSpecials, character) {
			break
		}
		if rest = rest[size:]; rest != "" && strings.ContainsAny(rest[:1], "*?{") {
			break
		}
		literal = append(literal, character...)
	}
	return string(literal), rest == end
}
