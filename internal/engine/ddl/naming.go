package ddl

import (
	"strconv"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/types"
)

// chooseName returns "table_columns_label" for something that a statement left
// unnamed, with a number after the label if that name is taken.
func chooseName(table string, columns []string, label string, isTaken func(string) bool) string {
	joined := strings.Join(columns, "_")
	name := fitName(table, joined, label)
	for number := 1; isTaken(name); number++ {
		name = fitName(table, joined, label+strconv.Itoa(number))
	}
	return name
}

// fitName shortens the longer of table and columns until the whole is a name.
func fitName(table, columns, label string) string {
	room := parser.MaxNameBytes - len("_"+label)
	if columns == "" {
		return parser.ClipName(table, room) + "_" + label
	}
	room -= len("_")
	forTable := min(len(table), max(room-len(columns), (room+1)/2))
	return parser.ClipName(table, forTable) + "_" + parser.ClipName(columns, room-forTable) + "_" + label
}

// constraints returns the ID of each of a table's constraints, by its name.
func constraints(table *catalog.Relation) map[string]types.OID {
	ids := map[string]types.OID{}
	for _, check := range table.Checks {
		ids[check.Name] = check.ID
	}
	for _, key := range table.ForeignKeys {
		ids[key.Name] = key.ID
	}
	for _, t := range table.Triggers {
		if t.Constraint.ID != 0 {
			ids[t.Constraint.Name] = t.Constraint.ID
		}
	}
	for _, key := range table.EnforcingKeys() {
		if !key.IndexOnly {
			ids[key.Name] = key.ID
		}
	}
	return ids
}

// constraintNameTaken returns the test of whether a table, or any other in its schema, has a constraint of a name.
func (c *Context) constraintNameTaken(table *catalog.Relation) func(string) bool {
	return func(name string) bool {
		return table.HasConstraint(name) || c.Names.Catalog.HasConstraint(table.Schema, name)
	}
}

// relationNameTaken returns the test of whether a schema has a relation of a name.
func (c *Context) relationNameTaken(schema types.OID) func(string) bool {
	return func(name string) bool { return c.Names.RelationIn(schema, name) != nil }
}

func columnNames(table *catalog.Relation, ids []catalog.ColumnID) []string {
	return lists.Map(ids, func(id catalog.ColumnID) string { return table.ColumnByID(id).Name })
}

func (editor) ChooseName(table string, columns []string, label string, isTaken func(string) bool) string {
	return chooseName(table, columns, label, isTaken)
}
