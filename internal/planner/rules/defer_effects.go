package rules

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/plan"
)

// deferEffects tests the conditions that have effects after a sort by a table's key, where a LIMIT follows:
//
//	SELECT id FROM jobs WHERE pg_try_advisory_lock(id) ORDER BY id LIMIT 1
//	=>   SELECT id FROM (SELECT id FROM jobs ORDER BY id) WHERE pg_try_advisory_lock(id) LIMIT 1
//
// PostgreSQL reads such rows from the key's index, and so takes one lock. Job queues rely on that.
func deferEffects(c *Context, root plan.Node) plan.Node {
	return bottomUp(root, func(n plan.Node) plan.Node {
		if limit, ok := n.(*plan.Limit); ok && limit.Count != nil {
			return plan.MapInputs(limit, c.withEffectsLast)
		}
		return n
	})
}

func (c *Context) withEffectsLast(n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Project, *plan.Lock:
		return plan.MapInputs(n, c.withEffectsLast)
	case *plan.Sort:
		return c.sortedBeforeEffects(n)
	}
	return n
}

func (c *Context) sortedBeforeEffects(sort *plan.Sort) plan.Node {
	input := sort.Input
	project, isProjected := input.(*plan.Project)
	if isProjected {
		input = project.Input
	}
	filter, ok := input.(*plan.Filter)
	if !ok || len(sort.Keys) == 0 || !hasEffects(filter.Condition) {
		return sort
	}
	if !isProjected {
		project = &plan.Project{Input: filter, Assignments: plan.PassOn(filter.Columns())}
	}
	// The projection would be computed for rows that the conditions drop.
	computes := func(a plan.Assignment) bool { return !isTrivial(a.Value) }
	if slices.ContainsFunc(project.Assignments, computes) || !leadsKey(sort.Keys[0].Value, project, filter.Input) {
		return sort
	}
	late, early := partition(plan.Conjuncts(filter.Condition), hasEffects)
	input = filter.Input
	if len(early) > 0 {
		input = &plan.Filter{Input: input, Condition: plan.AllOf(early...)}
	}
	beneath := passingOn(&plan.Project{Input: input, Assignments: project.Assignments}, late)
	return &plan.Filter{Input: withInput(sort, beneath), Condition: plan.AllOf(late...)}
}

func hasEffects(e plan.Expr) bool { return len(plan.EffectfulCalls(nil, e)) > 0 }

// leadsKey reports whether a column of a projection is the first of some key of the table that is scanned.
func leadsKey(e plan.Expr, project *plan.Project, table plan.Node) bool {
	scan, isScan := table.(*plan.Scan)
	assigned := slices.IndexFunc(project.Assignments, func(a plan.Assignment) bool { return plan.Expr(a.Column) == e })
	if !isScan || assigned < 0 {
		return false
	}
	column, _ := project.Assignments[assigned].Value.(*plan.Column)
	position := slices.Index(scan.Output, column)
	return position >= 0 && slices.ContainsFunc(scan.Table.Keys, func(key *catalog.Key) bool {
		return key.Columns[0] == scan.Stored[position]
	})
}
