package rules

import "qserver/internal/plan"

// inlineCTEs puts the definition of a CTE in place of its only scan, and drops
// one that has none:
//
//	WITH c AS (SELECT ...) SELECT * FROM c WHERE p   =>   SELECT * FROM (SELECT ...) WHERE p
//
// The other rules can then work across it. A CTE stays shared if it is read
// twice, is MATERIALIZED, calls a volatile function, or is read in each round of
// a recursion. One that writes runs even if nothing reads it.
func inlineCTEs(c *Context, root plan.Node) plan.Node {
	in := inliner{
		Context: c, scans: map[plan.SharedID]int{},
		inlined: map[plan.SharedID]plan.Arm{}, depths: map[plan.SharedID]int{},
	}
	in.count(root, 0)
	return in.rewrite(root)
}

type inliner struct {
	*Context
	// scans counts those of each CTE. One that is repeated by a recursion counts twice.
	scans map[plan.SharedID]int
	// depths has the number of recursive steps around each CTE's definition.
	depths  map[plan.SharedID]int
	inlined map[plan.SharedID]plan.Arm
}

func (in *inliner) count(n plan.Node, depth int) {
	switch n := n.(type) {
	case *plan.SharedScan:
		in.scans[n.ID] += 1 + depth - in.depths[n.ID]
	case *plan.With:
		in.depths[n.ID] = depth
		in.count(n.Input, depth)
		if !in.isDead(n) {
			in.count(n.Definition.Input, depth)
		}
	case *plan.Recursive:
		in.count(n.Start.Input, depth)
		in.count(n.Step.Input, depth+1)
	default:
		for _, input := range plan.Inputs(n) {
			in.count(input, depth)
		}
		in.mapSubqueries(n, func(s *plan.Subquery) plan.Node { in.count(s.Query, depth); return s.Query })
	}
}

func (in *inliner) isDead(n *plan.With) bool {
	return in.scans[n.ID] == 0 && !n.Writes
}

func (in *inliner) rewrite(n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.With:
		if in.isDead(n) {
			return in.rewrite(n.Input)
		}
		if in.scans[n.ID] == 1 && !n.Materialized && !in.hasEffects(n.Definition.Input) {
			in.inlined[n.ID] = n.Definition
			return in.rewrite(n.Input)
		}
	case *plan.SharedScan:
		if definition, ok := in.inlined[n.ID]; ok {
			assignments := make([]plan.Assignment, len(n.Output))
			for i, column := range n.Output {
				assignments[i] = plan.Assignment{Column: column, Value: definition.From[n.Positions[i]]}
			}
			return &plan.Project{Input: in.rewrite(definition.Input), Assignments: assignments}
		}
	}
	return in.mapSubqueries(plan.MapInputs(n, in.rewrite), func(s *plan.Subquery) plan.Node {
		return in.rewrite(s.Query)
	})
}
