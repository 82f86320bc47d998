package system

import (
	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/types"
)

// Usage is the room that a part of a table takes, and the names of its encodings.
type Usage struct {
	Bytes     int64
	Encodings []string
}

// Footprint is the Usage of each part of a stored table.
type Footprint struct {
	Columns         map[catalog.ColumnID]Usage
	RowIDs, Indexes Usage
}

// footprintView returns qserver_columns. Its IDs are the last below those of users, which PostgreSQL does not reach.
func footprintView() builtinRelation {
	view := &catalog.Relation{
		ID: catalog.FirstUserOID - 2, Schema: Schema.ID, Name: "qserver_columns", Kind: catalog.View,
	}
	view.Columns = []*catalog.Column{
		{ID: 1, Name: "schema_name", Type: types.Name},
		{ID: 2, Name: "table_name", Type: types.Name},
		{ID: 3, Name: "part", Type: types.Text},
		{ID: 4, Name: "column_name", Type: types.Name},
		{ID: 5, Name: "encodings", Type: types.ArrayOf(types.Text)},
		{ID: 6, Name: "bytes", Type: types.Int8},
	}
	return builtinRelation{Relation: view, rowType: view.ID + 1}
}

// footprintRows leaves out the tables that the role may not read, since encodings tell something of the values.
func footprintRows(in *Inspector, t *table) {
	rights := in.RightsOf(in.Role).InSnapshot(in.Catalog)
	for r := range subjects[*catalog.Relation](t) {
		if !isStored(r) || rights.Held(r)&privilege.Select == 0 {
			continue
		}
		add := func(part, column string, usage Usage) {
			t.add(row{
				"schema_name": in.schemaOf(r), "table_name": text(r.Name),
				"part": text(part), "column_name": optional(column),
				"encodings": types.ListOf(each(usage.Encodings, text)).Value(), "bytes": number(usage.Bytes),
			})
		}
		footprint := in.Server.Footprint(r)
		for _, column := range r.Columns {
			add("column", column.Name, footprint.Columns[column.ID])
		}
		if footprint.RowIDs.Bytes > 0 {
			add("row ids", "", footprint.RowIDs)
		}
		if footprint.Indexes.Bytes > 0 {
			add("indexes", "", footprint.Indexes)
		}
	}
}
