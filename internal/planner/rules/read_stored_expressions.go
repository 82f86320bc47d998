package rules

import (
	"slices"

	"qserver/internal/plan"
)

// readStoredExpressions reads, in place of an expression that a table has an index on, the hidden column that stores
// it. Storage can then test that column, and the index can find and order rows, as for any other.
func readStoredExpressions(c *Context, root plan.Node) plan.Node {
	return bottomUp(root, func(n plan.Node) plan.Node {
		switch n.(type) {
		case *plan.Filter, *plan.Project, *plan.Sort, *plan.Aggregate:
		default:
			return n
		}
		input := plan.Inputs(n)[0]
		filter, isFiltered := input.(*plan.Filter)
		if isFiltered {
			input = filter.Input
		}
		scan, ok := input.(*plan.Scan)
		if !ok || scan.Expressions == nil || slices.ContainsFunc(plan.Exprs(n), plan.HasSubquery) {
			return n
		}
		n, scan = c.withStoredExpressions(n, scan)
		if isFiltered {
			return withInput(n, withInput(filter, scan))
		}
		return withInput(n, scan)
	})
}

// withStoredExpressions returns a node that reads hidden columns, and the scan beneath it that puts them out.
func (c *Context) withStoredExpressions(n plan.Node, scan *plan.Scan) (plan.Node, *plan.Scan) {
	outputs := map[*plan.Column]plan.Expr{}
	for i, column := range scan.Table.Columns {
		if at := slices.Index(scan.Stored, column.ID); at >= 0 {
			outputs[scan.Expressions.Row[i]] = scan.Output[at]
		}
	}
	widened := *scan
	read := func(stored plan.StoredExpression) *plan.Column {
		if at := slices.Index(widened.Stored, stored.ID); at >= 0 {
			return widened.Output[at]
		}
		column := c.statement.Source.New(stored.Text, stored.Value.Type())
		widened.Output = append(slices.Clip(widened.Output), column)
		widened.Stored = append(slices.Clip(widened.Stored), stored.ID)
		return column
	}
	values := make([]plan.Expr, len(scan.Expressions.Stored))
	for i, stored := range scan.Expressions.Stored {
		values[i] = plan.Substitute(stored.Value, outputs)
	}
	var replace func(plan.Expr) plan.Expr
	replace = func(e plan.Expr) plan.Expr {
		isSame := func(value plan.Expr) bool { return value.Type().Equal(e.Type()) && plan.Equal(value, e) }
		if i := slices.IndexFunc(values, isSame); i >= 0 {
			return read(scan.Expressions.Stored[i])
		}
		return plan.MapArgs(e, replace)
	}
	return plan.MapExprs(n, replace), &widened
}
