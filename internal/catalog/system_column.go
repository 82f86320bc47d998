package catalog

import "qserver/internal/types"

// The IDs of the system columns other than tableoid.
const (
	// CtidColumn is the row's ID in the form of a page and an offset. Storage computes it.
	CtidColumn ColumnID = -3
	// XminColumn is the transaction that last inserted or updated the row. Storage keeps it with every segment.
	XminColumn ColumnID = -4
	// XmaxColumn is known only to RETURNING.
	XmaxColumn ColumnID = -5
)

// The descriptions of those columns. Rows of format 1 have no xmin, and count as frozen.
var (
	Ctid = &Column{ID: CtidColumn, Name: "ctid", Type: types.Tid, NotNull: true}
	Xmin = &Column{
		ID: XminColumn, Name: "xmin", Type: types.Xid, NotNull: true,
		Missing: types.AppendPacked(nil, types.IntValue(types.FrozenXID)),
	}
	Xmax = &Column{ID: XmaxColumn, Name: "xmax", Type: types.Xid, NotNull: true}
)

// SystemColumnNames are those that every table has in PostgreSQL.
var SystemColumnNames = []string{"tableoid", "cmax", "xmax", "cmin", "xmin", "ctid"}
