package plan

import (
	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/types"
)

// Statement is a plan with what a client is told about its result.
type Statement struct {
	Root Node
	// Results are columns of Root, which may put out others too. One may be listed twice.
	Results []Result
	// ReturnsRows is false for a write without RETURNING.
	ReturnsRows bool
	Params      []*types.Type
	// Source is a copy of the binder's, from which the rules go on.
	Source ColumnSource
	// Accesses are the privileges without which the statement may not run.
	Accesses []*Access
	// Denial is set if it calls a function that the role may not.
	Denial error
	// Writes are its Write nodes as they were bound.
	Writes []*Write
	// RunsRoutines says that some function runs statements of its own, and RunsVolatileRoutines that those may write.
	RunsRoutines, RunsVolatileRoutines bool
	// ReadsFiles says that the plan is good for one run only, since files change unannounced.
	ReadsFiles bool
	// ReadsOrder says that whoever takes the results relies on the order in which a table's rows were inserted.
	ReadsOrder bool
}

// RequireInsertionOrder has each scan of a plan that is still being bound give its rows in the order of insertion.
func RequireInsertionOrder(root Node) {
	Walk(root, func(n Node) {
		if scan, ok := n.(*Scan); ok {
			scan.AnyOrder = false
		}
	})
}

// Access is a statement's use of one relation.
type Access struct {
	Relation   *catalog.Relation
	Privileges privilege.Set
	// Read, Inserted and Updated are the columns on which those privileges will do, in place of the whole relation.
	// They may repeat some.
	Read, Inserted, Updated []catalog.ColumnID
	// Through is the use of the view that names the relation, whose owner must have the privileges.
	// If it is nil, the current role must.
	Through *Access
}

// Result is a column that a client sees.
type Result struct {
	Name   string
	Column *Column
	// Table and Attribute say which stored column it is, or are zero.
	Table     types.OID
	Attribute catalog.ColumnID
	// Collation is set where it is not that of the type. LacksCollation says that two are in conflict.
	Collation      types.Collation
	LacksCollation bool
}
