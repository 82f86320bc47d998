package names

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
)

// ListedColumns returns the columns of a table that a statement lists, or for no list all that it may.
func ListedColumns(table *catalog.Relation, listed []string, withGenerated bool) ([]*catalog.Column, error) {
	isBarred := func(column *catalog.Column) bool { return column.Generated != nil && !withGenerated }
	if len(listed) == 0 {
		return lists.Without(table.Columns, isBarred), nil
	}
	columns := make([]*catalog.Column, len(listed))
	for i, name := range listed {
		columns[i] = table.Column(name)
		if columns[i] == nil {
			return nil, pgerr.New(pgerr.UndefinedColumn,
				`column "%s" of relation "%s" does not exist`, name, table.Name)
		}
		if isBarred(columns[i]) {
			return nil, pgerr.New(pgerr.InvalidColumnReference, `column "%s" is a generated column`, name).
				WithDetail("Generated columns cannot be used in COPY.")
		}
		if slices.Contains(columns[:i], columns[i]) {
			return nil, pgerr.New(pgerr.DuplicateColumn, `column "%s" specified more than once`, name)
		}
	}
	return columns, nil
}
