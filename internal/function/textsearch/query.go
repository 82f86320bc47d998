package textsearch

import (
	"cmp"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/lexeme"
)

func registerQueries(r *function.Registry) {
	r.Operator("&&", tsQuery, joining(lexeme.And), tsQuery, tsQuery)
	r.Operator("||", tsQuery, joining(lexeme.Or), tsQuery, tsQuery)
	r.Operator("<->", tsQuery, joining(lexeme.Phrase), tsQuery, tsQuery)
	r.Func("tsquery_phrase", tsQuery, joining(lexeme.Phrase), tsQuery, tsQuery, types.Int4)
	r.Operator("!!", tsQuery, takingApart(func(args []types.Value) (types.Value, error) {
		if q := queryIn(args[0]); q != nil {
			return types.TSQueryValue(&lexeme.Query{Op: lexeme.Not, Right: q}, nil)
		}
		return args[0], nil
	}), tsQuery)
	r.Operator("@>", types.Bool, function.Total2(hasLexemesOf), tsQuery, tsQuery)
	r.Operator("<@", types.Bool, function.Total2(func(a, b string) bool {
		return hasLexemesOf(b, a)
	}), tsQuery, tsQuery)
	r.Func("numnode", types.Int4, function.Total1(func(stored string) int64 {
		nodes, _ := lexeme.LoadQuery(stored).Size()
		return int64(nodes)
	}), tsQuery)
	r.Func("querytree", types.Text, function.Total1(func(stored string) string {
		if stored == "" {
			return ""
		}
		return cmp.Or(string(required(lexeme.LoadQuery(stored)).AppendText(nil)), "T")
	}), tsQuery)
	r.Func("ts_rewrite", tsQuery, function.PerRow(rewriteByPair), tsQuery, tsQuery, tsQuery)
	r.Func("ts_rewrite", tsQuery, function.PerRow(rewriteByTable), tsQuery, types.Text).Volatile().RunsStatements = true
}

// joining implements an operator between two queries. A third argument is the distance of a phrase.
func joining(op lexeme.Op) function.Implementation {
	return takingApart(func(args []types.Value) (types.Value, error) {
		distance := function.Bit(op == lexeme.Phrase)
		if len(args) > 2 {
			distance = args[2].Word
		}
		if distance < 0 || distance > lexeme.MaxDistance {
			return types.Value{}, lexeme.ErrDistance
		}
		left, right := lexeme.Draft{Query: queryIn(args[0])}, lexeme.Draft{Query: queryIn(args[1])}
		return types.TSQueryValue(lexeme.Join(op, int(distance), left, right).Query, nil)
	})
}

// hasLexemesOf takes no notice of the operators.
func hasLexemesOf(outer, inner string) bool {
	has := map[string]bool{}
	for _, operand := range lexeme.LoadQuery(outer).Operands() {
		has[operand.Text] = true
	}
	for _, operand := range lexeme.LoadQuery(inner).Operands() {
		if !has[operand.Text] {
			return false
		}
	}
	return true
}

// required returns the part of a query that names lexemes which a match must have, or nil if it may have none.
func required(q *lexeme.Query) *lexeme.Query {
	switch q.Op {
	case lexeme.Operand:
		return q
	case lexeme.Not:
		return nil
	}
	switch left, right := required(q.Left), required(q.Right); {
	case left != nil && right != nil:
		return &lexeme.Query{Op: q.Op, Left: left, Right: right, Distance: q.Distance}
	case q.Op == lexeme.Or:
		return nil
	default:
		return cmp.Or(left, right)
	}
}
