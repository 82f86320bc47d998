package rules

import (
	"slices"
	"unicode/utf8"

	"qserver/internal/catalog"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// boundPrefixes gives an index the range in which the strings with a constant prefix lie:
//
//	name LIKE 'ab%c'   =>   name >= 'ab' AND name < 'ac' AND name LIKE 'ab%c'
//
// That holds in every collation, since these bounds compare bytes, as the index does.
func boundPrefixes(c *Context, root plan.Node) plan.Node {
	return bottomUp(root, func(n plan.Node) plan.Node {
		filter, ok := n.(*plan.Filter)
		if !ok || !isScan(filter.Input) {
			return n
		}
		var bounds []plan.Expr
		for _, term := range plan.Conjuncts(filter.Condition) {
			if subject, prefix := prefixTested(term); prefix != "" && c.isIndexed(filter.Input.(*plan.Scan), subject) {
				bounds = append(bounds, prefixBounds(subject, prefix)...)
			}
		}
		if len(bounds) == 0 {
			return n
		}
		return filtered(filter.Input, append(bounds, plan.Conjuncts(filter.Condition)...)...)
	})
}

func (c *Context) isIndexed(scan *plan.Scan, e plan.Expr) bool {
	id, ok := scan.StoredColumn(e)
	return ok && slices.ContainsFunc(c.sortKeys(scan.Table), func(key catalog.SortKey) bool {
		return slices.Contains(key.Columns, id)
	})
}

// prefixTested returns a text and what it starts with wherever a term is true, which may be "".
func prefixTested(term plan.Expr) (subject plan.Expr, prefix string) {
	call, ok := term.(*plan.Call)
	if !ok || call.Function.Prefix == nil || !call.Args[0].Type().Is(types.Text) {
		return nil, ""
	}
	if pattern, ok := call.Args[1].(*plan.Const); ok && !pattern.Value.Null {
		prefix, _ = call.Function.Prefix(pattern.Value.Bytes)
	}
	if !utf8.ValidString(prefix) {
		return nil, ""
	}
	return call.Args[0], prefix
}

func prefixBounds(subject plan.Expr, prefix string) []plan.Expr {
	bound := func(op types.CompareOp, text string) plan.Expr {
		limit := &plan.Const{Value: types.TextValue(text), DataType: types.Text}
		return &plan.Compare{Op: op, Left: subject, Right: limit}
	}
	bounds := []plan.Expr{bound(types.GreaterOrEqual, prefix)}
	for chars := []rune(prefix); len(chars) > 0; chars = chars[:len(chars)-1] {
		if chars[len(chars)-1]++; utf8.ValidRune(chars[len(chars)-1]) {
			return append(bounds, bound(types.Less, string(chars)))
		}
	}
	return bounds
}
