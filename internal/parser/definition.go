package parser

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/lists"
	"qserver/internal/pgerr"
)

// DefiningQuery returns the text of the query in CREATE [MATERIALIZED] VIEW ... AS query.
func (s *Statement) DefiningQuery(query *pg.Node) (string, error) {
	if s.Node.GetCreateSchemaStmt() != nil {
		return s.deparsed(query, "CREATE SCHEMA")
	}
	tokens, err := tokenize(s.Text())
	if err != nil {
		return "", err
	}
	first, recursive := 0, false
	for ; !tokens.is(first, "as") && !tokens.endsStatement(first); first = tokens.after(first) {
		recursive = recursive || tokens.is(first, "recursive", "view")
	}
	end := first
	for !tokens.endsStatement(end) && !tokens.startsViewOption(end) {
		end = tokens.after(end)
	}
	if recursive {
		// The grammar wraps the query in a WITH RECURSIVE that is not in the text.
		return s.deparsed(query, "CREATE RECURSIVE VIEW")
	}
	return tokens.text[tokens.at(first+1).start:tokens.at(end-1).end], nil
}

// deparsed prints a query from its tree, which has none of the extension clauses.
func (s *Statement) deparsed(query *pg.Node, place string) (string, error) {
	if len(s.fills)+len(s.partitions)+len(s.ignoreNulls)+len(s.asOfs) > 0 {
		return "", pgerr.Unsupported("an extension clause in %s", place)
	}
	return deparse(query)
}

// startsViewOption reports whether the rest of the statement is WITH [NO] DATA or WITH ... CHECK OPTION.
func (l *tokenList) startsViewOption(i int) bool {
	for _, option := range [][]string{
		{"with", "data"}, {"with", "no", "data"},
		{"with", "check", "option"}, {"with", "local", "check", "option"}, {"with", "cascaded", "check", "option"},
	} {
		if l.is(i, option...) && l.endsStatement(i+len(option)) {
			return true
		}
	}
	return false
}

// ExpressionQuery returns "SELECT expression" for an expression without subqueries.
func ExpressionQuery(expression *pg.Node) (string, error) {
	query := &pg.SelectStmt{
		TargetList:  []*pg.Node{pg.MakeResTargetNodeWithVal(expression, -1)},
		Op:          pg.SetOperation_SETOP_NONE,
		LimitOption: pg.LimitOption_LIMIT_OPTION_DEFAULT,
	}
	return deparse(&pg.Node{Node: &pg.Node_SelectStmt{SelectStmt: query}})
}

// SelectedExpression undoes ExpressionQuery. It reports false if the expression has since been given a name.
func SelectedExpression(query string) (string, bool) {
	parsed, err := Parse(query)
	if err != nil || len(parsed) != 1 {
		return "", false
	}
	targets := parsed[0].Node.GetSelectStmt().GetTargetList()
	expression, isSelect := strings.CutPrefix(query, "SELECT ")
	return expression, isSelect && len(targets) == 1 && targets[0].GetResTarget().Name == ""
}

// treeVersion is the PostgreSQL release whose trees the deparser takes.
const treeVersion = 170007

func deparse(statement *pg.Node) (string, error) {
	sql, err := pg.Deparse(&pg.ParseResult{Version: treeVersion, Stmts: []*pg.RawStmt{{Stmt: statement}}})
	sql, _ = SpellOutAliases(sql)
	return sql, err
}

// FunctionBody returns the RETURN or BEGIN ATOMIC of a function as the text of its statements.
func (s *Statement) FunctionBody(body *pg.Node) (string, error) {
	if len(s.fills)+len(s.partitions)+len(s.ignoreNulls)+len(s.asOfs) > 0 {
		return "", pgerr.Unsupported("an extension clause in a function body that is not quoted")
	}
	statements := []*pg.Node{body}
	if block := body.GetList().GetItems(); block != nil {
		statements = block[0].GetList().GetItems()
	}
	texts, err := lists.MapOrFail(statements, func(statement *pg.Node) (string, error) {
		if returning := statement.GetReturnStmt(); returning != nil {
			return ExpressionQuery(returning.Returnval)
		}
		if !IsQueryOrWrite(statement) {
			return "", pgerr.Unsupported("a statement other than a query or a write in BEGIN ATOMIC")
		}
		return deparse(statement)
	})
	return strings.Join(texts, ";\n "), err
}
