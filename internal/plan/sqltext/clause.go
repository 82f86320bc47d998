package sqltext

import (
	"strings"

	"qserver/internal/plan"
)

// SortKeys returns the terms of an ORDER BY.
func (p *Printer) SortKeys(keys []plan.SortKey) []string {
	texts := make([]string, len(keys))
	for i, key := range keys {
		texts[i] = p.Expr(key.Value)
		if key.Descending {
			texts[i] += " DESC"
		}
		switch {
		case key.NullsFirst && !key.Descending:
			texts[i] += " NULLS FIRST"
		case !key.NullsFirst && key.Descending:
			texts[i] += " NULLS LAST"
		}
	}
	return texts
}

// AggregateCall returns a call of an aggregate or window function, without any OVER clause.
func (p *Printer) AggregateCall(call plan.AggregateCall) string {
	f := call.Function
	args, order := p.List(call.Args), strings.Join(p.SortKeys(call.OrderBy), ", ")
	switch {
	case f.IsOrderedSet:
		direct := f.DirectArgs
		if direct < 0 {
			direct = len(call.OrderBy)
		}
		args = p.List(call.Args[:min(direct, len(call.Args))]) + ") WITHIN GROUP (ORDER BY " + order
	case order != "":
		args += " ORDER BY " + order
	case args == "" && f.NewAccumulator != nil:
		args = "*"
	}
	if call.Distinct {
		args = "DISTINCT " + args
	}
	text := f.Name + "(" + args + ")"
	if call.Filter != nil {
		text += " FILTER (WHERE " + p.Expr(call.Filter) + ")"
	}
	return text
}
