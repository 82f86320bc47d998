package parser

import "strings"

// QuoteIdentifier returns name as SQL, in double quotes only where
// PostgreSQL's quote_ident would add them.
func QuoteIdentifier(name string) string {
	if isPlainName(name) {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

func isPlainName(name string) bool {
	for i := range len(name) {
		c := name[i]
		if (c < 'a' || c > 'z') && c != '_' && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	keyword, found := keywords[name]
	return name != "" && (!found || keyword.Category == Unreserved)
}

// QuoteLiteral returns text as a SQL string, as PostgreSQL's quote_literal does.
func QuoteLiteral(text string) string {
	quoted := "'" + strings.ReplaceAll(text, "'", "''") + "'"
	if strings.Contains(text, `\`) {
		return "E" + strings.ReplaceAll(quoted, `\`, `\\`)
	}
	return quoted
}
