// Package parser turns SQL text into PostgreSQL 17's raw parse tree, using
// PostgreSQL's own grammar through pg_query_go.
//
// That grammar knows nothing of qserver's extensions, and it overflows the C
// stack on very deep input. So text takes four steps:
//
//  1. A small lexer cuts it into tokens, from which the depth is bounded.
//  2. Each extension clause is read and lifted out. What it leaves behind is
//     plain PostgreSQL of the same byte length, so every location stays true.
//  3. The grammar parses that text.
//  4. Each clause is attached to its node, found by location. A clause that
//     finds no node is a syntax error, so none is ever dropped.
//
// Only word sequences that PostgreSQL rejects are lifted, which is why no new
// word is reserved. The exceptions are "FROM t PARTITION (x)" and "t ASOF JOIN u".
package parser

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/pgerr"
)

var recent statementCache

// Parse returns the statements of sql; blank text has none. The result is
// shared with other callers and must not be changed. An error is a
// *pgerr.Error whose Position is set.
func Parse(sql string) ([]*Statement, error) {
	if statements, found := recent.get(sql); found {
		return statements, nil
	}
	statements, err := parse(sql)
	if err != nil {
		return nil, pgerr.From(err).Locate(sql)
	}
	recent.put(sql, statements)
	return statements, nil
}

func parse(sql string) ([]*Statement, error) {
	tokens, err := admit(sql)
	if err != nil {
		return nil, err
	}
	lifter := &lifter{tokenList: tokens}
	if err := lifter.liftAll(); err != nil {
		return nil, err
	}
	tree, failure := runGrammar(lifter.plainText())
	if failure != nil {
		return nil, lifter.explain(failure)
	}
	statements := make([]*Statement, len(tree))
	for i, raw := range tree {
		statements[i] = &Statement{Node: raw.Stmt, Source: sql}
		statements[i].Start, statements[i].End = tokens.extent(raw)
	}
	if len(statements) > 0 {
		statements[0].Notices = truncationNotices(sql, tokens.tokens)
	}
	return statements, lifter.attachAll(statements)
}

// admit returns the tokens of text that is safe to give to the grammar.
func admit(sql string) (*tokenList, error) {
	if err := pgerr.CheckEncoding(sql); err != nil {
		return nil, err
	}
	tokens, err := tokenize(sql)
	if err != nil {
		return nil, err
	}
	return tokens, checkDepth(tokens.tokens)
}

// ParseTypeName parses a type as it is written in a cast, such as
// "numeric(10,2)[]". Its locations, and those of errors, are unknown.
func ParseTypeName(text string) (*pg.TypeName, error) {
	tree, err := parseEnclosed("type name", "SELECT CAST(NULL AS ", text)
	if err != nil {
		return nil, err
	}
	name := firstTarget(tree).GetTypeCast().GetTypeName()
	relocate(name, func(int32) int32 { return -1 })
	return name, nil
}

// ParseColumnDefinitions parses names and types, such as "a int, b text", into ColumnDef nodes with no locations.
func ParseColumnDefinitions(text string) ([]*pg.Node, error) {
	tree, err := parseEnclosed("column list", "SELECT FROM f() AS (", text)
	if err != nil {
		return nil, err
	}
	function := tree[0].Stmt.GetSelectStmt().FromClause[0].GetRangeFunction()
	relocate(function, func(int32) int32 { return -1 })
	return function.Coldeflist, nil
}

// parseEnclosed parses some text between a prefix that opens a parenthesis and the one that closes it.
func parseEnclosed(what, prefix, text string) ([]*pg.RawStmt, error) {
	tokens, err := admit(text)
	if err != nil {
		return nil, pgerr.From(err).Unlocated()
	}
	invalid := pgerr.New(pgerr.SyntaxError, `invalid %s "%s"`, what, text)
	if len(tokens.tokens) == 0 || tokens.is(0, "setof") {
		return nil, invalid
	}
	// Unless the text closes the parenthesis itself, only what is wanted can stand inside it.
	for i, t := range tokens.tokens {
		if t.key == ")" && t.partner < 0 {
			return nil, tokens.syntaxError(i).Unlocated().WithContext("%s", invalid.Message)
		}
	}
	tree, failure := runGrammar(prefix + text + "\n)")
	if failure != nil {
		if failure.offset > len(prefix)+len(text) {
			failure.err = tokens.syntaxError(len(tokens.tokens)).Unlocated()
		}
		return nil, failure.err.WithContext("%s", invalid.Message)
	}
	return tree, nil
}
