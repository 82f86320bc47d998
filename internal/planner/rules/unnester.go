package rules

import (
	"slices"

	"qserver/internal/plan"
)

// unnester joins subqueries, one after another, to the rows that they are computed for.
type unnester struct {
	*Context
	// rows is base with the joins that have been added. None but the last drops or repeats a row.
	base, rows plan.Node
	// shared is set once a subquery reads base a second time. All then read the one copy.
	shared plan.SharedID
	// keepOrder says that the order of the rows is read above.
	keepOrder bool
}

const outerRowsName = "outer_rows"

func (c *Context) newUnnester(rows plan.Node, use orderUse) *unnester {
	return &unnester{Context: c, base: rows, rows: rows, keepOrder: orderShows(rows, use)}
}

// join completes a join of the rows with a lifted subquery, and reports whether it could be lifted.
func (u *unnester) join(l *lifter, right lifted, join *plan.Join) bool {
	if l.failed {
		return false
	}
	u.has |= unnested | joins | outerJoins | filters
	for _, term := range plan.Conjuncts(join.Condition) {
		right.terms = appendGuarded(right.terms, term)
	}
	join.Left, join.Right, join.Condition = u.rows, u.unnest(right.node, unread), plan.AllOf(right.terms...)
	join.KeepOrder = join.KeepOrder || u.keepOrder
	u.rows, u.shared = join, l.shared
	return true
}

// filter drops the rows that fail a condition.
func (u *unnester) filter(condition plan.Expr) {
	rows := u.result()
	if filter, ok := rows.(*plan.Filter); ok && !u.callsVolatile(filter) {
		rows, condition = filter.Input, plan.AllOf(append(plan.Conjuncts(filter.Condition), condition)...)
	}
	u.rows = filtered(rows, condition)
	u.base = u.rows
}

// result returns the rows with all their joins, and makes that the new base.
func (u *unnester) result() plan.Node {
	if u.shared != 0 {
		// What is above goes on reading the same columns, which the scan now defines.
		scan := &plan.SharedScan{ID: u.shared, Name: outerRowsName, Output: u.base.Columns()}
		for i := range scan.Output {
			scan.Positions = append(scan.Positions, i)
		}
		definition := plan.Clone(plan.Arm{Input: u.base, From: scan.Output}, &u.statement.Source)
		u.estimator.Share(u.shared, definition)
		u.rows = &plan.With{
			ID: u.shared, Name: outerRowsName, Definition: definition,
			Input: u.withBase(u.rows, scan), Materialized: true,
		}
	}
	u.base, u.shared = u.rows, 0
	return u.rows
}

func (u *unnester) withBase(n, base plan.Node) plan.Node {
	if n == u.base {
		return base
	}
	join := n.(*plan.Join)
	return withInputs(join, u.withBase(join.Left, base), join.Right)
}

// scanOuter returns a new scan of the outer rows, and its column for each outer one.
func (l *lifter) scanOuter() (*plan.SharedScan, definitions) {
	columns := l.outerRows.Columns()
	if l.shared == 0 {
		l.lastShared++
		l.shared = l.lastShared
		l.estimator.Share(l.shared, plan.Arm{Input: l.outerRows, From: columns})
	}
	scan := &plan.SharedScan{ID: l.shared, Name: outerRowsName, Output: mapEach(l.read, l.newColumn)}
	copies := definitions{}
	for i, column := range l.read {
		scan.Output[i].Table = ""
		scan.Positions, copies[column] = append(scan.Positions, slices.Index(columns, column)), scan.Output[i]
	}
	return scan, copies
}
