package bind

import (
	"slices"

	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/types"
)

// padding is a side of an outer join, whose row may be made of NULLs. A whole row
// from such a side is itself NULL, which a row whose columns are all NULL is not.
type padding struct {
	side *plan.Node
	// present is TRUE in the side's own rows. It is added when a whole row first needs it.
	present *plan.Column
}

// markPadded tells the items of a join's inputs if it is the first to pad them.
func markPadded(node plan.Node, left, right []*item) {
	if join, ok := node.(*plan.AsOfJoin); ok && join.Kind == plan.LeftJoin {
		(&padding{side: &join.Right}).cover(right)
	}
	join, ok := node.(*plan.Join)
	if !ok {
		return
	}
	if join.Kind == plan.RightJoin || join.Kind == plan.FullJoin {
		(&padding{side: &join.Left}).cover(left)
	}
	if join.Kind == plan.LeftJoin || join.Kind == plan.FullJoin {
		(&padding{side: &join.Right}).cover(right)
	}
}

func (p *padding) cover(items []*item) {
	for _, it := range items {
		if it.padding == nil {
			it.padding = p
		}
	}
}

// unlessPadded gives NULL in place of an item's whole row where an outer join made it up.
func (b *Binder) unlessPadded(row plan.Expr, it *item, level *scope, at int32) plan.Expr {
	p := it.padding
	if p == nil {
		return row
	}
	b.addPresence(p, level)
	present := b.use(level, attribute{column: p.present}, at)
	return build.OnlyIf(present, row)
}

// addPresence gives a side its column that says the row is there, and passes it up the level's FROM clause.
func (b *Binder) addPresence(p *padding, level *scope) {
	if p == nil || p.present != nil {
		return
	}
	p.present = b.columns.New("*", types.Bool)
	*p.side = build.Extended(*p.side, []plan.Assignment{{Column: p.present, Value: plan.BoolConst(true)}})
	for _, project := range level.keyProjections {
		if slices.Contains(project.Input.Columns(), p.present) {
			project.Assignments = append(project.Assignments, plan.Assignment{Column: p.present, Value: p.present})
		}
	}
}

// addAllPresences serves a write, which builds on its FROM clause before it has bound RETURNING.
func (b *Binder) addAllPresences(s *scope) {
	for _, it := range s.seen {
		b.addPresence(it.padding, s)
	}
}

// holds reports whether a column is one of the item's, or says that its row is there.
func (it *item) holds(column *plan.Column) bool {
	return it.padding != nil && it.padding.present == column ||
		slices.ContainsFunc(it.attributes, func(attr attribute) bool { return attr.column == column })
}
