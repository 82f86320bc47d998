package load

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"qserver/internal/parser"
	"qserver/internal/types"
)

var (
	quote   = parser.QuoteIdentifier
	literal = parser.QuoteLiteral
)

// splitName reads a name as SQL does. One that SQL would refuse for want of quotes is taken as it is.
func splitName(text string) []string {
	if parts, ok := parser.SplitIdentifiers(text, '.'); ok && len(parts) > 0 {
		return parts
	}
	return []string{text}
}

func (l *loader) schema() string {
	if parts := splitName(l.Schema); len(parts) == 1 {
		return parts[0]
	}
	return l.Schema
}

// tableFor returns the name of an input's table, as SQL.
func (l *loader) tableFor(in *input) (string, error) {
	parts := []string{nameAfter(in.name)}
	if l.Table != "" {
		parts = splitName(l.Table)
	}
	if l.Schema != "" {
		parts = append([]string{l.schema()}, parts...)
	}
	if len(parts) > 2 {
		return "", fmt.Errorf("--table takes a name, or without --schema a schema and a name")
	}
	for i, part := range parts {
		parts[i] = quote(types.ClipName(part))
	}
	return strings.Join(parts, "."), nil
}

// nameAfter makes a name that needs no quotes: "Sales 2024.csv.gz" gives sales_2024.
func nameAfter(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	stem, extension := splitExtension(path)
	if info, err := os.Stat(path); err == nil && info.IsDir() && formatOfExtension[extension] == "" {
		stem = filepath.Base(path)
	}
	words := strings.FieldsFunc(strings.ToLower(stem), func(r rune) bool {
		return r != '_' && !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit)
	})
	name := strings.Join(words, "_")
	switch {
	case name == "":
		return "data"
	case name[0] >= '0' && name[0] <= '9', strings.HasPrefix(name, "pg_"), isReserved(name):
		return "t_" + name
	}
	return name
}

func isReserved(name string) bool {
	return slices.ContainsFunc(parser.Keywords(), func(keyword parser.Keyword) bool {
		return keyword.Word == name && keyword.Category != parser.Unreserved && keyword.Category != parser.ColumnName
	})
}
