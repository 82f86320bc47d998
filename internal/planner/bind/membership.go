package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
)

// inList binds IN (name is =) and NOT IN (name is <>). As in PostgreSQL, the
// items that read no column of this level take a common type with the left side
// where they have one, and the others are compared one by one.
func (b *Binder) inList(name string, e *pg.A_Expr, s *scope) (plan.Expr, error) {
	nodes := e.Rexpr.GetList().Items
	combine := plan.AnyOf
	if name == "<>" {
		combine = plan.AllOf
	}
	if e.Lexpr.GetRowExpr() != nil {
		terms, err := lists.MapOrFail(nodes, func(node *pg.Node) (plan.Expr, error) {
			return b.applyOperator(name, e.Lexpr, node, s, e.Location)
		})
		return combine(terms...), err
	}
	operands, err := b.operands(append([]*pg.Node{e.Lexpr}, nodes...), s)
	if err != nil {
		return nil, err
	}
	left, items := operands[0], operands[1:]
	varies := func(item operand) bool { return b.readsLevel(item.Expr, s) }
	fixed := lists.Without(items, varies)
	var terms []plan.Expr
	if common := b.resolver().ListType(left, fixed); common != nil {
		grouped, err := b.resolver().GroupInList(name, left, fixed, common, e.Location)
		if err != nil {
			return nil, err
		}
		terms, items = append(terms, grouped), slices.DeleteFunc(items, func(item operand) bool {
			return !varies(item)
		})
	}
	for _, item := range items {
		if len(terms) > 0 {
			left.Expr = plan.CloneExpr(left.Expr, &b.columns)
		}
		term, err := b.resolver().Operator(name, e.Location, left, item)
		if err != nil {
			return nil, err
		}
		terms = append(terms, term)
	}
	return combine(terms...), nil
}

// readsLevel reports whether e reads a column of the FROM clause of s.
func (b *Binder) readsLevel(e plan.Expr, s *scope) bool {
	if build.IsConstant(e) {
		return false
	}
	return slices.ContainsFunc(plan.FreeColumns(e), func(c *plan.Column) bool { return b.levels[c] == s })
}
