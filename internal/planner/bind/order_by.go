package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/collate"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// ordering is a term of a query's ORDER BY.
type ordering struct {
	target *target
	function.Direction
	term *pg.SortBy
	at   int32
}

func sortKeys(orderings []ordering) []plan.SortKey {
	return lists.Map(orderings, func(o ordering) plan.SortKey {
		return plan.SortKey{Value: collate.AsSortedBy(o.term, o.target.Expr), Direction: o.Direction}
	})
}

func (b *Binder) orderBy(k *block) error {
	for _, node := range k.stmt.SortClause {
		term := node.GetSortBy()
		t, err := b.findTarget(k, term.Node, inOrderBy)
		if err != nil {
			return err
		}
		direction, err := sortDirection(term, t.Type())
		if err != nil {
			return err
		}
		k.orderBy = append(k.orderBy, ordering{t, direction, term, tree.Start(node)})
	}
	return nil
}

// sortKey binds a term of the ORDER BY of an aggregate or window, where names and numbers are plain expressions.
func (b *Binder) sortKey(term *pg.SortBy, s *scope) (key plan.SortKey, err error) {
	value, err := b.operand(term.Node, s)
	if err != nil {
		return key, err
	}
	if key.Value, err = b.coercer().Known(value); err != nil {
		return key, err
	}
	key.Direction, err = sortDirection(term, key.Value.Type())
	key.Value = collate.AsSortedBy(term, key.Value)
	return key, err
}

func sortDirection(term *pg.SortBy, t *types.Type) (direction function.Direction, err error) {
	if !t.Ordered() {
		return direction, pgerr.New(pgerr.UndefinedFunction, "could not identify an ordering operator for type %s", t).
			WithHint("Use an explicit ordering operator or modify the query.").At(tree.Start(term.Node))
	}
	direction.Descending = term.SortbyDir == pg.SortByDir_SORTBY_DESC
	if term.SortbyDir == pg.SortByDir_SORTBY_USING {
		operator := tree.LastName(term.UseOp)
		if coerce.IsString(t) && (operator == "~<~" || operator == "~>~") {
			operator = operator[1:2]
		}
		if t.Is(types.Hstore) && (operator == "#<#" || operator == "#>#") {
			operator = operator[1:2]
		}
		if operator != "<" && operator != ">" {
			return direction, pgerr.New(pgerr.WrongObjectType,
				"operator %s is not a valid ordering operator", operator).
				WithHint("Ordering operators must be \"<\" or \">\" members of btree operator families.").
				At(term.Location)
		}
		direction.Descending = operator == ">"
	}
	direction.NullsFirst = term.SortbyNulls == pg.SortByNulls_SORTBY_NULLS_FIRST ||
		(direction.Descending && term.SortbyNulls != pg.SortByNulls_SORTBY_NULLS_LAST)
	return direction, nil
}

func checkGroupable(t *types.Type, at int32) error {
	if t.Ordered() {
		return nil
	}
	return pgerr.New(pgerr.UndefinedFunction, "could not identify an equality operator for type %s", t).At(at)
}

// findTarget returns the target that a term of ORDER BY, GROUP BY or DISTINCT ON
// stands for: an output's name or number, or an expression, which it adds if it is new.
func (b *Binder) findTarget(k *block, node *pg.Node, in *clause) (*target, error) {
	defer k.scope.Enter(in)()
	t, err := k.findOutput(node, in)
	if t == nil && err == nil {
		t, err = b.expressionTarget(k, node)
	}
	if err != nil {
		return nil, err
	}
	t.Expr, err = b.coercer().Known(t.operand)
	return t, err
}

func (k *block) findOutput(node *pg.Node, in *clause) (*target, error) {
	if literal := node.GetAConst(); literal != nil {
		if literal.GetIval() == nil {
			return nil, pgerr.New(pgerr.SyntaxError, "non-integer constant in %s", in.name).At(literal.Location)
		}
		return k.outputAt(int(literal.GetIval().Ival), in.name, literal.Location)
	}
	ref := node.GetColumnRef()
	if len(ref.GetFields()) != 1 {
		return nil, nil
	}
	name := tree.LastName(ref.Fields)
	if in == inGroupBy {
		// Only here does an input column come before an output of its name.
		if attr, err := k.scope.findBare(name, ref.Location); err != nil || attr.column != nil {
			return nil, err
		}
	}
	return k.outputNamed(name, in.name, ref.Location)
}

func (k *block) outputAt(position int, keyword string, at int32) (*target, error) {
	if position < 1 || position > k.shown {
		return nil, pgerr.New(pgerr.InvalidColumnReference,
			"%s position %d is not in select list", keyword, position).At(at)
	}
	return k.targets[position-1], nil
}

// outputNamed returns nil if no output has the name.
func (k *block) outputNamed(name, keyword string, at int32) (found *target, err error) {
	for _, t := range k.targets[:k.shown] {
		switch {
		case t.name != name:
		case found == nil:
			found = t
		case !plan.Equal(found.Expr, t.Expr):
			return nil, pgerr.New(pgerr.AmbiguousColumn, "%s \"%s\" is ambiguous", keyword, name).At(at)
		}
	}
	return found, nil
}

func (b *Binder) expressionTarget(k *block, node *pg.Node) (*target, error) {
	value, err := b.operand(node, k.scope)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(k.targets, func(t *target) bool { return plan.Equal(t.Expr, value.Expr) }); i >= 0 {
		return k.targets[i], nil
	}
	// Two subqueries are the same only if they are written alike.
	if plan.Contains(value.Expr, build.IsSubquery) {
		if i := slices.IndexFunc(k.targets, func(t *target) bool {
			return k.written[t] != nil && parser.SameTree(k.written[t], node)
		}); i >= 0 {
			return k.targets[i], nil
		}
	}
	k.targets = append(k.targets, &target{operand: value})
	return k.targets[len(k.targets)-1], nil
}

// isDistinct reports whether the block has a plain DISTINCT, which the grammar marks with one empty node.
func (k *block) isDistinct() bool {
	return len(k.stmt.DistinctClause) == 1 && k.stmt.DistinctClause[0].GetNode() == nil
}

func (b *Binder) distinct(k *block) (err error) {
	if !k.isDistinct() {
		return b.distinctOn(k)
	}
	if k.shown == 0 {
		return pgerr.New(pgerr.SyntaxError, "SELECT DISTINCT must have at least one column")
	}
	for _, o := range k.orderBy {
		if slices.Index(k.targets, o.target) >= k.shown {
			return pgerr.New(pgerr.InvalidColumnReference,
				"for SELECT DISTINCT, ORDER BY expressions must appear in select list").At(o.at)
		}
	}
	for _, t := range k.targets[:k.shown] {
		if t.Expr, err = b.coercer().Known(t.operand); err != nil {
			return err
		}
		if err := checkGroupable(t.Type(), t.At); err != nil {
			return err
		}
	}
	return nil
}

// distinctOn binds DISTINCT ON, whose keys must lead the ORDER BY.
func (b *Binder) distinctOn(k *block) (err error) {
	nodes := k.stmt.DistinctClause
	if k.distinctOn, err = lists.MapOrFail(nodes,
		func(node *pg.Node) (*target, error) { return b.findTarget(k, node, inDistinctOn) }); err != nil {
		return err
	}
	leading := slices.IndexFunc(k.orderBy, func(o ordering) bool { return !slices.Contains(k.distinctOn, o.target) })
	for i, t := range k.distinctOn {
		if leading >= 0 && !slices.ContainsFunc(k.orderBy[:leading], func(o ordering) bool { return o.target == t }) {
			return pgerr.New(pgerr.InvalidColumnReference,
				"SELECT DISTINCT ON expressions must match initial ORDER BY expressions").At(tree.Start(nodes[i]))
		}
		if err := checkGroupable(t.Type(), tree.Start(nodes[i])); err != nil {
			return err
		}
	}
	return nil
}

// deduplicateAndSort applies DISTINCT and ORDER BY to the computed targets.
func (b *Binder) deduplicateAndSort(k *block, node plan.Node, order []plan.SortKey) plan.Node {
	if len(order) > 0 {
		k.order = givenOrder
	} else if len(k.stmt.DistinctClause) > 0 {
		k.order = unordered
	}
	if k.isDistinct() {
		node = &plan.Aggregate{Input: node, Keys: plan.PassOn(columnsOf(k.targets[:k.shown]))}
	}
	if len(k.distinctOn) == 0 {
		return build.Sorted(node, order)
	}
	distinct := &plan.DistinctOn{}
	for _, column := range columnsOf(k.distinctOn) {
		distinct.Keys = append(distinct.Keys, column)
		if !slices.ContainsFunc(order, func(key plan.SortKey) bool { return key.Value == plan.Expr(column) }) {
			order = slices.Concat(order, build.Ascending(column))
		}
	}
	distinct.Input = build.Sorted(node, order)
	return distinct
}
