package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/tree"
)

// PostgreSQL's limits on GROUP BY.
const (
	maxGroupingSets = 4096
	maxCubeElements = 12
)

// grouping is a bound GROUP BY.
type grouping struct {
	// keys are its different expressions, with merged join keys spelled out.
	keys []operand
	// sets are the grouping sets. A plain GROUP BY has one.
	sets []groupingSet
	// keyOf has the key of each entry of the select list that grouping sets name. Such an entry
	// is NULL in the sets that leave it out, even if it is a constant or equals another key.
	keyOf map[*target]int
}

// groupingSet lists indexes of keys, in ascending order.
type groupingSet []int

func (set groupingSet) union(other groupingSet) groupingSet {
	both := slices.Concat(set, other)
	slices.Sort(both)
	return slices.Compact(both)
}

func (g *grouping) indexOf(e plan.Expr) int {
	return slices.IndexFunc(g.keys, func(key operand) bool { return plan.Equal(key.Expr, e) })
}

func (b *Binder) groupBy(k *block) error {
	if slices.ContainsFunc(k.stmt.GroupClause, func(node *pg.Node) bool { return node.GetGroupingSet() != nil }) {
		k.grouping.keyOf = map[*target]int{}
	}
	sets := []groupingSet{nil}
	for _, node := range k.stmt.GroupClause {
		choices, err := b.groupingSets(k, node)
		if err != nil {
			return err
		}
		if len(sets)*len(choices) > maxGroupingSets {
			return tooManySets(tree.Start(node))
		}
		sets = combineSets(sets, choices)
	}
	for _, set := range sets {
		if !k.stmt.GroupDistinct ||
			!slices.ContainsFunc(k.grouping.sets, func(seen groupingSet) bool { return slices.Equal(seen, set) }) {
			k.grouping.sets = append(k.grouping.sets, set)
		}
	}
	return nil
}

func tooManySets(at int32) error {
	return pgerr.New(pgerr.StatementTooComplex, "too many grouping sets present (maximum %d)", maxGroupingSets).At(at)
}

// combineSets returns the union of each set with each choice.
func combineSets(sets, choices []groupingSet) (combined []groupingSet) {
	for _, set := range sets {
		for _, choice := range choices {
			combined = append(combined, set.union(choice))
		}
	}
	return combined
}

// groupingSets returns the sets that one element of GROUP BY stands for.
func (b *Binder) groupingSets(k *block, node *pg.Node) ([]groupingSet, error) {
	clause := node.GetGroupingSet()
	if clause == nil {
		set, err := b.groupingUnit(k, node)
		return []groupingSet{set}, err
	}
	if clause.Kind == pg.GroupingSetKind_GROUPING_SET_CUBE && len(clause.Content) > maxCubeElements {
		return nil, pgerr.New(pgerr.TooManyColumns, "CUBE is limited to %d elements", maxCubeElements).
			At(clause.Location)
	}
	var sets []groupingSet
	if clause.Kind != pg.GroupingSetKind_GROUPING_SET_SETS {
		sets = []groupingSet{nil}
	}
	for _, element := range clause.Content {
		choices, err := b.groupingSets(k, element)
		if err != nil {
			return nil, err
		}
		switch clause.Kind {
		case pg.GroupingSetKind_GROUPING_SET_ROLLUP:
			sets = slices.Insert(sets, 0, sets[0].union(choices[0]))
		case pg.GroupingSetKind_GROUPING_SET_CUBE:
			sets = combineSets(sets, append(choices, nil))
		default:
			sets = append(sets, choices...)
		}
		if len(sets) > maxGroupingSets {
			return nil, tooManySets(clause.Location)
		}
	}
	return sets, nil
}

// groupingUnit binds one key, or a parenthesised list of keys.
func (b *Binder) groupingUnit(k *block, node *pg.Node) (set groupingSet, err error) {
	if row := node.GetRowExpr(); row.GetRowFormat() == pg.CoercionForm_COERCE_IMPLICIT_CAST {
		parts, err := lists.MapOrFail(row.Args, func(arg *pg.Node) (groupingSet, error) {
			return b.groupingUnit(k, arg)
		})
		return set.union(slices.Concat(parts...)), err
	}
	needed := len(k.targets)
	t, err := b.findTarget(k, node, inGroupBy)
	if err != nil {
		return nil, err
	}
	k.targets = k.targets[:needed]
	read := plan.FreeColumns(t.Expr)
	if at, found := k.scope.aggregateAmong(read); found {
		return nil, pgerr.New(pgerr.GroupingError, "aggregate functions are not allowed in GROUP BY").At(at)
	}
	if at, found := k.scope.windows.among(read); found {
		return nil, pgerr.New(pgerr.WindowingError, "window functions are not allowed in GROUP BY").At(at)
	}
	key := operand{Expr: b.spellOutMergedKeys(t.Expr, k.scope), At: t.At}
	return groupingSet{k.grouping.add(key, t, slices.Contains(k.targets[:k.shown], t))},
		checkGroupable(t.Type(), tree.Start(node))
}

// add returns the index of a key, which is the value of t.
func (g *grouping) add(key operand, t *target, isShown bool) int {
	if index, found := g.keyOf[t]; found {
		return index
	}
	ownsKey := isShown && g.keyOf != nil
	index := g.indexOf(key.Expr)
	if index < 0 || ownsKey {
		index, g.keys = len(g.keys), append(g.keys, key)
	}
	if ownsKey {
		g.keyOf[t] = index
	}
	return index
}
