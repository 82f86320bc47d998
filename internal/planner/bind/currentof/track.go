// Package currentof binds WHERE CURRENT OF. A cursor's query puts out the tableoid and ctid of its rows after
// its results, and the condition compares the target's with those of the row that the cursor is on.
package currentof

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/plan"
)

// Tracked says whose rows a cursor can name.
type Tracked struct {
	// Tables each have two results, the tableoid and the ctid, in this order after the query's own.
	Tables []*catalog.Relation
	// AreLocked says that they are those of FOR UPDATE or FOR SHARE.
	AreLocked bool
}

// Track adds to the results of a bound query the places of the rows that it locks, or else
// of those that it simply scans.
func Track(query *plan.Statement) (tracked Tracked) {
	var scans []*plan.Scan
	scans, tracked.AreLocked = scansOf(query.Root, nil)
	for _, scan := range scans {
		tableID, ctid := slices.Index(scan.Stored, catalog.TableColumn), slices.Index(scan.Stored, catalog.CtidColumn)
		if tableID < 0 || ctid < 0 {
			continue
		}
		place := []*plan.Column{scan.Output[tableID], scan.Output[ctid]}
		if root := exposed(query.Root, place); slices.Contains(root.Columns(), place[1]) {
			query.Root, tracked.Tables = root, append(tracked.Tables, scan.Table)
			query.Results = append(query.Results, plan.Result{Column: place[0]}, plan.Result{Column: place[1]})
		}
	}
	return tracked
}

// scansOf follows the nodes that put out their input's rows one for one.
// order is the first key of a sort above, or nil.
func scansOf(n plan.Node, order plan.Expr) (scans []*plan.Scan, areLocked bool) {
	switch n := n.(type) {
	case *plan.Lock:
		plan.Walk(n.Input, func(below plan.Node) {
			if scan, ok := below.(*plan.Scan); ok && slices.ContainsFunc(n.Tables, func(t plan.LockedTable) bool {
				return slices.Contains(scan.Output, t.RowID)
			}) {
				scans = append(scans, scan)
			}
		})
		return scans, true
	case *plan.Scan:
		// PostgreSQL cannot name a row that has been sorted, but it reads the order of a key from its index.
		column, _ := n.StoredColumn(order)
		leads := func(key *catalog.Key) bool { return key.Columns[0] == column }
		if order == nil || slices.ContainsFunc(n.Table.Keys, leads) {
			return []*plan.Scan{n}, false
		}
	case *plan.Project:
		if i := slices.Index(plan.AsExprs(n.Columns()), order); i >= 0 {
			order = n.Assignments[i].Value
		}
		return scansOf(n.Input, order)
	case *plan.Sort:
		return scansOf(n.Input, n.Keys[0].Value)
	case *plan.Filter:
		return scansOf(n.Input, order)
	case *plan.Barrier:
		return scansOf(n.Input, order)
	case *plan.Limit:
		return scansOf(n.Input, order)
	case *plan.With:
		return scansOf(n.Input, order)
	}
	return nil, false
}

// exposed returns a node in which each projection passes some columns on, if it is given them.
func exposed(n plan.Node, columns []*plan.Column) plan.Node {
	n = plan.MapInputs(n, func(input plan.Node) plan.Node { return exposed(input, columns) })
	project, isProject := n.(*plan.Project)
	if !isProject {
		return n
	}
	wider := *project
	for _, column := range columns {
		if slices.Contains(project.Input.Columns(), column) && !slices.Contains(project.Columns(), column) {
			wider.Assignments = append(slices.Clip(wider.Assignments), plan.Assignment{Column: column, Value: column})
		}
	}
	return &wider
}
