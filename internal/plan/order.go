package plan

// KeepsOrder returns the input whose order the rows of n keep, or nil if they
// have an order of their own (Scan, Values, Sort) or none.
func KeepsOrder(n Node) Node {
	switch n := n.(type) {
	case *Filter, *Barrier, *Project, *Expand, *Limit, *DistinctOn, *Fill, *GapFill, *Lock:
		return Inputs(n)[0]
	case *With:
		return n.Input
	case *Join:
		if !n.BuildLeft && n.Kind != RightJoin && n.Kind != FullJoin {
			return n.Left
		}
	}
	return nil
}
