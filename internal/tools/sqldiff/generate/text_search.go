package generate

import (
	"fmt"
	"strings"

	"qserver/internal/tools/sqldiff"
)

var (
	searchWords = strings.Fields(`cat cats rat running run the a of is fat Sky skies generously ate stars
		supernova foo-bar café x1 42 3.14 me@example.com example.org/a.html`)
	// tokenPieces make every kind of token, and texts that come close to one. None ends in an escaped character,
	// after which PostgreSQL drops the rest of a text that has an open tag.
	tokenPieces = append(
		strings.Fields(`a b ab com Foo e E x 1 23 0 . . . - - _ @ / / : :// .. ~ + & # ; &amp; &#x1F; < >
		<b> </b> /> <!-- --> <!D <?x <script> </script> <style ' " \"a = , ? % ( é ß 中 ٣ — ’`),
		" ", " ", "\n", "\u0301", "\u00a0")
	lexemes = []string{"a", "b", "c", "ab", "abc", "d"}
)

func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// pieces returns a literal of some pieces.
func pieces(s *source, most int, from []string) string {
	return quoted(strings.Join(repeat(s, 0, most, func(s *source) string { return pick(s, from...) }), ""))
}

func prose(s *source) string {
	return quoted(strings.Join(repeat(s, 0, pick(s, 8, 60), func(s *source) string {
		return pick(s, searchWords...) + pick(s, " ", " ", " ", ", ", ". ", " <i>")
	}), ""))
}

func vectorLiteral(s *source) string {
	return quoted(strings.Join(repeat(s, 0, 6, func(s *source) string {
		positions := repeat(s, pick(s, 1, 1, 1, 1, 0), 3, func(s *source) string {
			return fmt.Sprint(1+s.below(9), pick(s, "", "", "A", "B", "C"))
		})
		return strings.TrimSuffix(pick(s, lexemes...)+":"+strings.Join(positions, ","), ":")
	}), " ")) + "::tsvector"
}

// queryText returns a tsquery over some words, each followed by one of some marks.
func queryText(s *source, depth int, words []string, marks ...string) string {
	if depth == 0 || s.below(4) == 0 {
		return pick(s, words...) + pick(s, marks...)
	}
	left := queryText(s.part(), depth-1, words, marks...)
	if s.oneIn(6) {
		return "!" + left
	}
	both := left + pick(s, " & ", " | ", " & ", " | ", " <-> ", " <2> ", " <0> ") +
		queryText(s.part(), depth-1, words, marks...)
	return pick(s, both, "("+both+")")
}

func queryLiteral(s *source, marks ...string) string {
	return quoted(queryText(s.part(), 3, lexemes, marks...)) + "::tsquery"
}

func populateTextSearch(*source) (sqldiff.Script, queryMaker) {
	return nil, func(s *source) sqldiff.Statement {
		return sqldiff.Statement{SQL: "select " + pick(s, tokenizing, normalizing, comparing, highlighting)(s.part())}
	}
}

func tokenizing(s *source) string {
	return "array_agg(t)::text from ts_parse('default', " + pieces(s, 12, tokenPieces) + ") t"
}

func normalizing(s *source) string {
	config := pick(s, "", "'english', ", "'simple', ")
	switch s.below(6) {
	case 0:
		return "to_tsvector(" + config + pick(s, prose(s), pieces(s, 12, tokenPieces)) + ")"
	case 1:
		return "to_tsquery(" + config + quoted(queryText(s.part(), 3, searchWords[:16], "", "", ":*", ":AB")) + ")"
	case 2:
		return pick(s, "plainto", "phraseto") + "_tsquery(" + config + prose(s) + ")"
	case 3:
		typed := append(strings.Fields(`cat rats the or OR or - - " " : ( ) & | ! < <-> ' \ . é`),
			" ", " ", " ", " ", " ")
		return "websearch_to_tsquery(" + config + pieces(s, 10, typed) + ")"
	}
	written := append(strings.Fields(`a b é : : 1 23 , A * ' '' \ & | ! ( ) <-> <2> <`), " ", " ")
	return pieces(s, 7, written) + pick(s, "::tsvector", "::tsquery")
}

func comparing(s *source) string {
	v, q := vectorLiteral(s), queryLiteral(s, "", "", "", ":*", ":A", ":*BD")
	switch s.below(6) {
	case 0:
		return fmt.Sprintf("%s @@ %s, querytree(%[2]s), numnode(%[2]s), tsquerysend(%[2]s)", v, q)
	case 1:
		// Which of two operands with one text counts is not settled, so all or none are prefixes.
		return fmt.Sprintf("ts_rank(%s%s, %s, %d)", pick(s, "", "'{0.3,0,-1,0.9}', "), v,
			queryLiteral(s, pick(s, "", ":*")), s.below(64))
	case 2:
		return fmt.Sprintf("ts_rank_cd(%s%s, %s, %d)", pick(s, "", "'{0.3,0.5,-1,0.9}', "), v, q, s.below(64))
	case 3:
		return fmt.Sprintf("%s || %s, sign(tsvector_cmp(%[1]s, %[2]s)), tsvectorsend(%[1]s)", v, vectorLiteral(s))
	case 4:
		return fmt.Sprintf("%s <-> %s, tsquery_cmp(%[1]s, %[2]s), %[1]s @> %[2]s", q, queryLiteral(s, ""))
	}
	few := func(depth int) string { return quoted(queryText(s.part(), depth, lexemes[:3], "")) }
	if s.oneIn(2) {
		rule := func(*source) string { return fmt.Sprintf("(%s::tsquery, %s::tsquery)", few(1), few(1)) }
		return fmt.Sprintf("ts_rewrite(%s, %s)", few(3), quoted("values "+commas(repeat(s, 1, 3, rule))))
	}
	return fmt.Sprintf("ts_rewrite(%s, %s, %s)", few(4), few(1), pick(s, few(2), "''"))
}

func highlighting(s *source) string {
	least := 1 + s.below(6)
	options := fmt.Sprintf("MinWords=%d, MaxWords=%d, ShortWord=%d, MaxFragments=%d, HighlightAll=%t",
		least, least+1+s.below(8), s.below(5), pick(s, 0, 0, 1, 3), s.oneIn(10))
	return fmt.Sprintf("ts_headline(%s, to_tsquery(%s), %s)", prose(s),
		quoted(queryText(s.part(), 2, searchWords[:16], "", "", "", ":*")),
		pick(s, quoted(options), quoted(options), "''"))
}
