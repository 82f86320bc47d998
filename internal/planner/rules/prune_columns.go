package rules

import (
	"slices"

	"qserver/internal/plan"
)

// pruneColumns drops the columns that nothing reads, and the work that makes them:
//
//	SELECT a FROM (SELECT *, b + 1 FROM t)   =>   SELECT a FROM (SELECT a FROM t)
//
// A volatile call stays, for its effect. A column is read only above the node
// that defines it, so one pass from the root meets every reader first.
func pruneColumns(c *Context, root plan.Node) plan.Node { return newPruner(c).prune(root) }

// pruneAndNarrow also projects away, beneath the nodes that copy whole rows,
// the columns that only a filter or an earlier join needed.
func pruneAndNarrow(c *Context, root plan.Node) plan.Node {
	p := newPruner(c)
	p.narrows = true
	return p.prune(root)
}

type pruner struct {
	*Context
	read    columnSet
	narrows bool
	// positions has, for each enclosing With, those that its scans read, in their new order.
	positions map[plan.SharedID][]int
}

func newPruner(c *Context) *pruner {
	p := &pruner{Context: c}
	for _, result := range c.statement.Results {
		p.read.add(result.Column)
	}
	return p
}

func (p *pruner) prune(n plan.Node) plan.Node {
	if with, ok := n.(*plan.With); ok {
		return p.with(with)
	}
	n = p.dropUnread(n)
	n = plan.MapExprs(n, p.expr)
	switch n := n.(type) {
	case *plan.Join:
		right := p.narrow(n.Right) // A lateral one reads the left.
		return withInputs(n, p.narrow(n.Left), right)
	case *plan.Sort, *plan.Window, *plan.Expand, *plan.Fill, *plan.GapFill:
		return plan.MapInputs(n, p.narrow)
	case *plan.Recursive:
		pruned := plan.MapInputs(n, p.prune).(*plan.Recursive)
		p.estimator.Share(n.ID, pruned.Start)
		return pruned
	}
	return withoutIdleNode(plan.MapInputs(n, p.prune))
}

// narrow prunes n, and leaves it only the columns that are read above it.
func (p *pruner) narrow(n plan.Node) plan.Node {
	if !p.narrows {
		return p.prune(n)
	}
	wanted := p.read.among(n.Columns())
	n = p.prune(n)
	if len(n.Columns()) == len(wanted) {
		return n
	}
	if project, ok := n.(*plan.Project); ok && !p.callsVolatile(n) {
		return &plan.Project{Input: project.Input, Assignments: keep(project.Assignments, func(a plan.Assignment) bool {
			return slices.Contains(wanted, a.Column)
		})}
	}
	return &plan.Project{Input: n, Assignments: plan.PassOn(wanted)}
}

// withoutIdleNode skips a projection that passes on all its input.
func withoutIdleNode(n plan.Node) plan.Node {
	project, ok := n.(*plan.Project)
	if ok && !slices.ContainsFunc(project.Assignments, func(a plan.Assignment) bool { return !passesOn(a) }) &&
		len(project.Assignments) == len(project.Input.Columns()) {
		return project.Input
	}
	return n
}

// expr notes the columns that e reads, and prunes its subqueries.
func (p *pruner) expr(e plan.Expr) plan.Expr {
	if !plan.Contains(e, func(e plan.Expr) bool {
		if column, ok := e.(*plan.Column); ok {
			p.read.add(column)
		}
		return is[*plan.Subquery](e)
	}) {
		return e
	}
	e = plan.MapArgs(e, p.expr)
	if s, ok := e.(*plan.Subquery); ok {
		return withQuery(s, p.prune(s.Query))
	}
	return e
}

// dropUnread returns n without the columns that it defines in vain.
func (p *pruner) dropUnread(n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Scan:
		scan, kept := *n, p.positionsRead(n.Output)
		scan.Output, scan.Stored = pick(n.Output, kept), pick(n.Stored, kept)
		return &scan
	case *plan.SourceScan:
		scan, kept := *n, p.positionsRead(n.Output)
		scan.Output, scan.Positions = pick(n.Output, kept), pick(n.Positions, kept)
		return &scan
	case *plan.Write:
		return n.Narrowed(p.read.has)
	case *plan.Values:
		return p.values(n)
	case *plan.SharedScan:
		return p.sharedScan(n)
	case *plan.Project:
		return &plan.Project{Input: n.Input, Assignments: keep(n.Assignments, func(a plan.Assignment) bool {
			return p.read.has(a.Column) || p.isVolatile(a.Value)
		})}
	case *plan.Aggregate:
		return p.aggregate(n)
	case *plan.Window:
		window := *n
		window.Calls = keep(n.Calls, func(call plan.WindowCall) bool {
			return p.read.has(call.Output) || p.callsVolatile(n)
		})
		return p.unlessIdle(&window, len(window.Calls))
	case *plan.Fill:
		fill := *n
		fill.Fills = keep(n.Fills, func(filled plan.FilledColumn) bool { return p.read.has(filled.Output) })
		return p.unlessIdle(&fill, len(fill.Fills))
	case *plan.Append:
		union, kept := *n, p.positionsRead(n.Output)
		union.Output = pick(n.Output, kept)
		union.Arms = mapEach(n.Arms, func(arm plan.Arm) plan.Arm {
			return plan.Arm{Input: arm.Input, From: pick(arm.From, kept)}
		})
		return &union
	}
	return n
}

// unlessIdle skips a node that only adds columns, if it adds none. One whose
// own expressions can fail stays: a FILL with a negative bound is an error.
func (p *pruner) unlessIdle(n plan.Node, added int) plan.Node {
	if fill, ok := n.(*plan.Fill); added > 0 || (ok && fill.Bound != nil) {
		return n
	}
	input := plan.Inputs(n)[0]
	return &plan.Project{Input: input, Assignments: plan.PassOn(p.read.among(input.Columns()))}
}

func (p *pruner) positionsRead(columns []*plan.Column) []int {
	positions := make([]int, 0, len(columns))
	for i, column := range columns {
		if p.read.has(column) {
			positions = append(positions, i)
		}
	}
	return positions
}

func pick[T any](items []T, positions []int) []T {
	return mapEach(positions, func(i int) T { return items[i] })
}

func (p *pruner) values(n *plan.Values) plan.Node {
	kept := p.positionsRead(n.Output)
	if len(kept) == len(n.Output) || p.callsVolatile(n) {
		return n
	}
	return &plan.Values{
		Output: pick(n.Output, kept),
		Rows:   mapEach(n.Rows, func(row []plan.Expr) []plan.Expr { return pick(row, kept) }),
	}
}

func (p *pruner) aggregate(n *plan.Aggregate) plan.Node {
	calls := keep(n.Calls, func(call plan.AggregateCall) bool { return p.read.has(call.Output) })
	switch {
	case len(calls) == len(n.Calls) || p.callsVolatile(n):
		return n
	case len(calls)+len(n.Keys) == 0 && !p.hasEffects(n):
		return plan.OneRow()
	}
	return &plan.Aggregate{Input: n.Input, Keys: n.Keys, Calls: calls}
}

func (p *pruner) with(n *plan.With) plan.Node {
	if p.positions == nil {
		p.positions = map[plan.SharedID][]int{}
	}
	with := *n
	p.positions[n.ID] = []int{}
	with.Input = p.prune(n.Input)
	from := pick(n.Definition.From, p.positions[n.ID])
	p.read.add(from...)
	with.Definition = plan.Arm{Input: p.prune(n.Definition.Input), From: from}
	// The scans' positions have changed, so the definition that the estimator knows no longer fits them.
	p.estimator.Share(n.ID, with.Definition)
	return &with
}

func (p *pruner) sharedScan(n *plan.SharedScan) plan.Node {
	kept := p.positionsRead(n.Output)
	scan := &plan.SharedScan{ID: n.ID, Name: n.Name, Output: pick(n.Output, kept), Positions: pick(n.Positions, kept)}
	if read, ok := p.positions[n.ID]; ok {
		for i, position := range scan.Positions {
			if !slices.Contains(read, position) {
				read = append(read, position)
			}
			scan.Positions[i] = slices.Index(read, position)
		}
		p.positions[n.ID] = read
	}
	return scan
}
