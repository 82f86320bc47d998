package bind

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/gapfill"
	"qserver/internal/planner/bind/overload"
	"qserver/internal/planner/bind/tree"
)

// grouper rewrites the expressions that are evaluated after grouping, so that they read keys and aggregates alone.
type grouper struct {
	*Binder
	block *block
	// ungrouped are the columns before grouping.
	ungrouped []*plan.Column
	// keyColumns[i] holds key i after grouping.
	keyColumns []*plan.Column
	err        error
}

// aggregate groups input if the block calls for it. It also returns the gap filling that a key asks for, or nil.
func (b *Binder) aggregate(k *block, input plan.Node) (plan.Node, *gapfill.Gaps, error) {
	s := k.scope
	if len(k.stmt.GroupClause) == 0 && k.having == nil && len(s.aggregates) == 0 && len(s.groupings) == 0 {
		return input, nil, nil
	}
	k.order = unordered
	if len(k.grouping.sets) == 0 {
		k.grouping.sets = []groupingSet{nil}
	}
	g := &grouper{Binder: b, block: k, ungrouped: input.Columns()}
	for _, key := range k.grouping.keys {
		g.keyColumns = append(g.keyColumns, b.columns.New("", key.Type()))
	}
	if err := g.rewriteBlock(); err != nil {
		return nil, nil, err
	}
	gaps, err := b.gapFill(k).Find(g.keyColumns)
	if clause := b.statement.Fill(k.stmt); gaps != nil && clause != nil && clause.Seeded {
		input, err = b.gapFill(k).Seed(gaps, k.input, clause.Method, g.addKey)
	}
	if err != nil {
		return nil, nil, err
	}
	node, err := g.groupRows(input)
	return node, gaps, err
}

func (g *grouper) rewriteBlock() error {
	k := g.block
	for _, t := range k.targets {
		if index, found := k.grouping.keyOf[t]; found {
			t.Expr = g.keyColumns[index]
		} else {
			g.rewrite(&t.Expr)
		}
	}
	if k.having != nil {
		g.rewrite(&k.having)
	}
	for _, e := range k.scope.windows.inputs() {
		g.rewrite(e)
	}
	for _, use := range k.scope.aggregates {
		// Direct arguments are read with each row, but must be the same throughout a group.
		for _, direct := range use.Args[:overload.DirectArguments(use.Function, len(use.Args))] {
			g.rewrite(&direct)
		}
	}
	return g.err
}

func (g *grouper) rewrite(e *plan.Expr) {
	*e = plan.Replace(g.spellOutMergedKeys(*e, g.block.scope), func(e plan.Expr) plan.Expr {
		if i := g.block.grouping.indexOf(e); i >= 0 && !build.IsConstant(e) {
			return g.keyColumns[i]
		}
		if column, ok := e.(*plan.Column); ok && g.err == nil && slices.Contains(g.ungrouped, column) {
			if g.isFixedByKey(column) {
				return g.addKey(column)
			}
			g.err = g.ungroupedError(column)
		}
		return nil
	})
}

// isFixedByKey reports whether a column is of a table whose whole primary key is in every grouping set.
func (g *grouper) isFixedByKey(column *plan.Column) bool {
	grouping := &g.block.grouping
	for _, it := range g.block.scope.seen {
		if it.relation == nil || it.relation.PrimaryKey() == nil || it.relation.PrimaryKey().Deferrable ||
			!it.holds(column) {
			continue
		}
		ungrouped := slices.Clone(it.relation.PrimaryKey().Columns)
		for _, attr := range it.attributes {
			if attr.column == nil {
				continue
			}
			if key := grouping.indexOf(attr.column); !slices.ContainsFunc(grouping.sets, func(set groupingSet) bool {
				return !slices.Contains(set, key)
			}) {
				ungrouped = slices.DeleteFunc(ungrouped, func(id catalog.ColumnID) bool {
					return id == g.origins[attr.column].column
				})
			}
		}
		key := it.relation.PrimaryKey().ID
		if len(ungrouped) == 0 && g.pinning != nil && !slices.Contains(g.pinning.Keys, key) {
			g.pinning.Keys = append(g.pinning.Keys, key)
		}
		return len(ungrouped) == 0
	}
	return false
}

// addKey groups every set by one more column, and returns its value after grouping.
func (g *grouper) addKey(column *plan.Column) *plan.Column {
	grouping := &g.block.grouping
	for i, set := range grouping.sets {
		grouping.sets[i] = set.union(groupingSet{len(grouping.keys)})
	}
	grouping.keys, g.keyColumns = append(grouping.keys, coerce.Unlocated(column)),
		append(g.keyColumns, g.columns.New("", column.Type()))
	return g.keyColumns[len(g.keyColumns)-1]
}

func (g *grouper) ungroupedError(column *plan.Column) error {
	s := g.block.scope
	at, mentioned := s.mentions[column]
	if !mentioned {
		at = tree.Nowhere
	}
	return pgerr.New(pgerr.GroupingError,
		"column \"%s\" must appear in the GROUP BY clause or be used in an aggregate function", s.nameOf(column)).At(at)
}

// nameOf returns "table.column" for a column of the level's FROM clause.
func (s *scope) nameOf(column *plan.Column) string {
	for _, it := range s.seen {
		for _, attr := range it.attributes {
			if attr.column == column && it.name != "" {
				return it.name + "." + attr.name
			}
		}
		if it.name != "" && it.holds(column) {
			return it.name + ".*"
		}
	}
	return "unnamed_subquery." + column.Name
}

// groupRows makes the nodes that put out the keys, the aggregates and the results of GROUPING.
func (g *grouper) groupRows(input plan.Node) (plan.Node, error) {
	k := g.block
	keys := lists.Map(k.grouping.keys, func(key operand) plan.Expr { return key.Expr })
	input = g.builder().ExpandSets(input, build.SlotsOf(keys)...)
	if len(k.grouping.sets) == 1 && len(k.scope.groupings) == 0 {
		calls, _ := k.aggregateCalls()
		return g.groupBySet(input, k.grouping.sets[0], keys, calls), nil
	}
	// Each set groups the same rows, so those and their keys are computed once.
	input, computedKeys := g.builder().Computed(input, keys)
	for i, column := range computedKeys {
		keys[i] = column
	}
	input = g.computeVolatileArguments(input)
	calls, results := k.aggregateCalls()
	rows := plan.Arm{Input: input, From: input.Columns()}
	with := &plan.With{ID: g.newSharedID(), Name: "grouping_input", Definition: rows, GroupingSets: true}
	all := &plan.Append{Output: slices.Clone(g.keyColumns)}
	for _, use := range k.scope.aggregates {
		all.Output = append(all.Output, use.Output)
	}
	for _, use := range k.scope.groupings {
		all.Output = append(all.Output, use.output)
	}
	for _, set := range k.grouping.sets {
		values, err := g.valuesOfSet(set, results)
		if err != nil {
			return nil, err
		}
		grouped := g.groupBySet(build.SharedScan(with.ID, with.Name, with.Definition.From), set, keys, calls)
		all.Arms = append(all.Arms, plan.Clone(g.projected(grouped, values), &g.columns))
	}
	with.Input = all
	return with, nil
}

func (k *block) aggregateCalls() (calls []plan.AggregateCall, outputs []plan.Expr) {
	for _, use := range k.scope.aggregates {
		calls, outputs = append(calls, use.AggregateCall), append(outputs, use.Output)
	}
	return calls, outputs
}

// computeVolatileArguments computes the aggregates' volatile arguments and filters once for each row, and not again for
// each grouping set.
func (g *grouper) computeVolatileArguments(input plan.Node) plan.Node {
	for i := range g.block.scope.aggregates {
		call := &g.block.scope.aggregates[i].AggregateCall
		var computed []plan.Assignment
		compute := func(slot *plan.Expr, condition plan.Expr) {
			if plan.VolatilityOf(*slot) != function.Volatile {
				return
			}
			value := *slot
			if condition != nil {
				value = build.OnlyIf(plan.CloneExpr(condition, &g.columns), value)
			}
			// ORDER BY may repeat an argument.
			same := slices.IndexFunc(computed, func(other plan.Assignment) bool {
				return plan.Equal(other.Value, value)
			})
			if same < 0 {
				same, computed = len(computed),
					append(computed, plan.Assignment{Column: g.columns.New("", value.Type()), Value: value})
			}
			*slot = computed[same].Column
		}
		compute(&call.Filter, nil)
		input, computed = build.Extended(input, computed), nil
		call.Args, call.OrderBy = slices.Clone(call.Args), slices.Clone(call.OrderBy)
		for arg := overload.DirectArguments(call.Function, len(call.Args)); arg < len(call.Args); arg++ {
			compute(&call.Args[arg], call.Filter)
		}
		for key := range call.OrderBy {
			compute(&call.OrderBy[key].Value, call.Filter)
		}
		input = build.Extended(input, computed)
	}
	return input
}

func (g *grouper) groupBySet(input plan.Node, set groupingSet, keys []plan.Expr, calls []plan.AggregateCall) plan.Node {
	node := &plan.Aggregate{Input: input}
	for _, i := range set {
		node.Keys = append(node.Keys, plan.Assignment{Column: g.keyColumns[i], Value: keys[i]})
	}
	for _, call := range calls {
		node.Calls = append(node.Calls, g.callInSet(call, set))
	}
	return node
}

// callInSet gives a call's direct arguments NULL for the keys that a set leaves out.
func (g *grouper) callInSet(call plan.AggregateCall, set groupingSet) plan.AggregateCall {
	call.Args = slices.Clone(call.Args)
	for i := range overload.DirectArguments(call.Function, len(call.Args)) {
		call.Args[i] = plan.Replace(g.spellOutMergedKeys(call.Args[i], g.block.scope), func(e plan.Expr) plan.Expr {
			switch key := g.block.grouping.indexOf(e); {
			case key < 0, build.IsConstant(e):
				return nil
			case slices.Contains(set, key):
				return e
			}
			return plan.NullConst(e.Type())
		})
	}
	return call
}

// valuesOfSet returns what one grouping set gives for each key, aggregate and call of GROUPING.
func (g *grouper) valuesOfSet(set groupingSet, aggregates []plan.Expr) ([]plan.Expr, error) {
	k := g.block
	var values []plan.Expr
	for i, column := range g.keyColumns {
		if slices.Contains(set, i) {
			values = append(values, column)
		} else {
			values = append(values, plan.NullConst(column.Type()))
		}
	}
	values = append(values, aggregates...)
	for _, use := range k.scope.groupings {
		absent := int64(0)
		for _, arg := range use.args {
			i := k.grouping.indexOf(g.spellOutMergedKeys(arg.Expr, k.scope))
			if i < 0 {
				return nil, pgerr.New(pgerr.GroupingError,
					"arguments to GROUPING must be grouping expressions of the associated query level").At(arg.At)
			}
			absent <<= 1
			if !slices.Contains(set, i) {
				absent |= 1
			}
		}
		values = append(values, build.IntConst(absent))
	}
	return values, nil
}
