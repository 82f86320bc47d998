package system

import (
	"slices"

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
	Xmin            Usage
}

func footprintView() builtinRelation {
	return ownView(catalog.FirstUserOID-2, "qserver_columns", []types.Field{
		{Name: "schema_name", Type: types.Name}, {Name: "table_name", Type: types.Name},
		{Name: "part", Type: types.Text}, {Name: "column_name", Type: types.Name},
		{Name: "encodings", Type: types.ArrayOf(types.Text)}, {Name: "bytes", Type: types.Int8},
	})
}

// footprintRows leaves out the tables that the role may not read whole, since encodings tell of the values.
func footprintRows(in *Inspector, t *table) {
	rights := in.RightsOf(in.Role).InSnapshot(in.Catalog)
	for r := range subjects[*catalog.Relation](t) {
		if !isStored(r) || rights.Held(r)&privilege.Select == 0 || !rights.SeesAllRows(r) {
			continue
		}
		add := func(part, column string, usage Usage) {
			t.add(row{
				"schema_name": in.schemaOf(r), "table_name": text(r.Name),
				"part": text(part), "column_name": optional(column),
				"encodings": types.ListOf(each(usage.Encodings, text)).Value(), "bytes": number(usage.Bytes),
			})
		}
		footprint := in.footprint(r)
		for _, column := range r.Columns {
			add("column", column.Name, footprint.Columns[column.ID])
		}
		if footprint.RowIDs.Bytes > 0 {
			add("row ids", "", footprint.RowIDs)
		}
		if footprint.Xmin.Bytes > 0 {
			add("xmin", "", footprint.Xmin)
		}
		if footprint.Indexes.Bytes > 0 {
			add("indexes", "", footprint.Indexes)
		}
	}
}

// footprint adds up those of a hypertable's chunks.
func (in *Inspector) footprint(r *catalog.Relation) Footprint {
	plus := func(a, b Usage) Usage {
		for _, name := range b.Encodings {
			if !slices.Contains(a.Encodings, name) {
				a.Encodings = append(a.Encodings, name)
			}
		}
		return Usage{a.Bytes + b.Bytes, a.Encodings}
	}
	whole := Footprint{Columns: map[catalog.ColumnID]Usage{}}
	for _, leaf := range in.Catalog.Leaves(r) {
		part := in.Server.Footprint(leaf)
		for _, column := range r.Columns {
			whole.Columns[column.ID] = plus(whole.Columns[column.ID], part.Columns[r.Counterpart(column.ID, leaf)])
		}
		whole.Xmin = plus(whole.Xmin, part.Xmin)
		whole.RowIDs, whole.Indexes = plus(whole.RowIDs, part.RowIDs), plus(whole.Indexes, part.Indexes)
	}
	return whole
}
