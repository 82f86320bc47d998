package collate

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function"
	"qserver/internal/function/construct"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
	"qserver/internal/types/locale"
)

// This file rewrites whatever orders text under a linguistic collation:
//
//	ORDER BY a   =>   ORDER BY sort_key(a)
//	a < b        =>   compare(a, b) < 0
//	min(a)       =>   the twin of min that compares by the locale
//
// What is left of a plan orders by bytes, as storage does, so no rule, scan or operator need know of collations.

// ordered returns the collated type by which some values are ordered among themselves, or nil if their bytes will do.
func (c *collator) ordered(values ...plan.Expr) *types.Type {
	t := values[0].Type()
	var collated *types.Type
	switch element := cmp.Or(t.Elem, t); {
	case len(element.Fields) > 0:
		collated = t.WithOrderedFields(c.orderedFields(element.Fields, values))
	case element.Is(types.JSONB):
		collated = t.OrderedBy(c.collations.Env.Order)
	case t.Collation() != "":
		collated = t.OrderedBy(c.orderOf(c.combined(values)))
	}
	if collated == t {
		return nil
	}
	return collated
}

// orderedFields takes records, or arrays of them. Each field has a collation of its own.
func (c *collator) orderedFields(fields []types.Field, records []plan.Expr) []types.Field {
	fields = slices.Clone(fields)
	for i, field := range fields {
		parts := lists.Map(records, func(record plan.Expr) plan.Expr {
			return &plan.Call{
				Function: construct.Field, Args: []plan.Expr{record, build.IntConst(int64(i))}, DataType: field.Type,
			}
		})
		fields[i].Type = cmp.Or(c.ordered(parts...), field.Type)
	}
	return fields
}

func (c *collator) orderOf(d derivation) *locale.Order {
	if c.isInConflict(d) {
		c.fail(indeterminate("string comparison"))
	}
	if d.strength == indeterminately {
		return nil
	}
	order, err := c.collations.Order(d.collation)
	c.fail(err)
	return order
}

// isInConflict reports whether a derivation is between two collations of which one is linguistic. Two that both sort
// by code point give the same answers, so their conflict is let pass.
func (c *collator) isInConflict(d derivation) bool {
	return d.strength == indeterminately && slices.ContainsFunc(d.rivals[:], c.isLinguistic)
}

func (c *collator) isLinguistic(collation types.Collation) bool {
	if collation.IsDefault() {
		return c.collations.Env.Order != nil
	}
	return c.collations.Locale(collation).IsLinguistic()
}

// requireCollations checks the keys that rows are sorted or grouped by.
func (c *collator) requireCollations(keys ...plan.Expr) {
	for _, key := range keys {
		if d := c.of(key); c.isInConflict(d) {
			c.fail(c.mismatch("implicit", d.rivals[0], d.rivals[1]).
				WithHint("You can choose the collation by applying the COLLATE clause to one or both expressions."))
		}
	}
}

func keyOf(value plan.Expr, ordered *types.Type) plan.Expr {
	if ordered == nil {
		return value
	}
	return &plan.Call{
		Function: construct.SortKey.Under(function.Collating{Ordered: ordered}), Args: []plan.Expr{value},
		DataType: types.Bytea,
	}
}

// sortKeys returns a copy, since nodes may share their keys.
func (c *collator) sortKeys(keys []plan.SortKey) []plan.SortKey {
	keys = slices.Clone(keys)
	for i, key := range keys {
		c.requireCollations(key.Value)
		keys[i].Value = keyOf(key.Value, c.ordered(key.Value))
	}
	return keys
}

func (c *collator) orderNode(node plan.Node) {
	switch n := node.(type) {
	case *plan.Sort:
		n.Keys = c.sortKeys(n.Keys)
	case *plan.Window:
		c.requireCollations(n.PartitionBy...)
		n.OrderBy = c.sortKeys(n.OrderBy)
		for i := range n.Calls {
			c.orderAggregate(&n.Calls[i].AggregateCall)
		}
	case *plan.Aggregate:
		for _, key := range n.Keys {
			c.requireCollations(key.Value)
		}
		for i := range n.Calls {
			c.orderAggregate(&n.Calls[i])
		}
	case *plan.SetOp:
		c.requireCollations(plan.AsExprs(n.Output)...)
	case *plan.AsOfJoin:
		n.Ties = c.sortKeys(n.Ties)
		if n.Time.Left != nil {
			c.orderPair(&n.Time.Left, &n.Time.Right)
		}
	}
}

func (c *collator) orderPair(a, b *plan.Expr) *types.Type {
	ordered := c.ordered(*a, *b)
	*a, *b = keyOf(*a, ordered), keyOf(*b, ordered)
	return ordered
}

func (c *collator) orderAggregate(call *plan.AggregateCall) {
	f := call.Function
	if call.Distinct && f.IsOrderSensitive && slices.ContainsFunc(call.Args, c.isOrderedByLocale) {
		// The executor would sort the distinct values by their bytes.
		for _, arg := range call.Args {
			again := plan.CloneExpr(arg, c.columns)
			call.OrderBy = append(slices.Clip(call.OrderBy), plan.SortKey{Value: keyOf(again, c.ordered(arg))})
		}
	}
	call.OrderBy = c.sortKeys(call.OrderBy)
	switch {
	case f.IsOrderedSet && f.DirectArgs < 0:
		call.Args = slices.Clone(call.Args)
		for i := range call.OrderBy {
			if sorted := &call.Args[len(call.OrderBy)+i]; c.orderPair(sorted, &call.Args[i]) != nil {
				call.OrderBy[i].Value = plan.CloneExpr(*sorted, c.columns)
			}
		}
	case f.Collates == function.UsesOrder:
		// That of first and last is their second argument's.
		call.Function = under(f, c.ordered(call.Args[len(call.Args)-1]))
	case f.Collates == function.AssumesDefault:
		if d := c.combined(call.Args); c.orderOf(d) != c.collations.Env.Order {
			c.fail(pgerr.Unsupported("aggregate %s on text that sorts otherwise than the database does", f.Name).
				WithHint(`Give its arguments COLLATE "default".`))
		}
	}
}

func (c *collator) isOrderedByLocale(e plan.Expr) bool { return c.ordered(e) != nil }

func under(f *function.Function, ordered *types.Type) *function.Function {
	if ordered == nil {
		return f
	}
	return f.Under(function.Collating{Ordered: ordered})
}

func (c *collator) orderExpr(e plan.Expr) {
	switch e := e.(type) {
	case *plan.Call:
		if e.Function.Collates == function.UsesOrder {
			e.Function = under(e.Function, c.ordered(e.Args...))
		}
	case *plan.Compare:
		if e.Op.Holds(-1) == e.Op.Holds(1) {
			if c.isInConflict(c.combined(plan.Args(e))) {
				c.fail(indeterminate("string comparison"))
			}
		} else if ordered := c.ordered(e.Left, e.Right); ordered != nil {
			compare := &plan.Call{Function: under(construct.Compare, ordered), Args: plan.Args(e), DataType: types.Int4}
			e.Left, e.Right = compare, build.IntConst(0)
		}
	}
}

// AsSortedBy returns a value as a term of ORDER BY sorts it. USING ~<~ goes by bytes, whatever the collation.
func AsSortedBy(term *pg.SortBy, value plan.Expr) plan.Expr {
	if len(term.GetUseOp()) > 0 && tree.LastName(term.UseOp)[0] == '~' {
		return build.Collated(value, types.CCollation)
	}
	return value
}
