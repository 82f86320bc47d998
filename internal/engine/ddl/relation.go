package ddl

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
)

const maxColumns = 1600

var systemColumnNames = []string{"tableoid", "cmax", "xmax", "cmin", "xmin", "ctid"}

// newRelation returns a relation that has no columns yet, and the one that already has its name, if any.
func (c *Context) newRelation(name *pg.RangeVar, kind catalog.RelationKind) (created, existing *catalog.Relation, err error) {
	if name.Relpersistence == "t" || name.Schemaname == "pg_temp" {
		return nil, nil, pgerr.Unsupported("a temporary %s", relationNouns[kind])
	}
	schema, err := c.Names.CreationSchema(name)
	if err != nil {
		return nil, nil, err
	}
	created = &catalog.Relation{ID: c.Session.NewOID(), Schema: schema.ID, Name: name.Relname, Kind: kind}
	return created, c.Names.Catalog.Relation(schema.ID, name.Relname), nil
}

// putRelation adds a relation to the catalog, or replaces the one with its ID.
func (c *Context) putRelation(relation *catalog.Relation) error {
	if relation.Schema == catalog.SystemSchema {
		return pgerr.New(pgerr.InsufficientPrivilege, `permission denied to create "%s.%s"`, c.Names.SchemaName(relation), relation.Name).
			WithDetail("System catalog modifications are currently disallowed.")
	}
	return c.Storage.Put(c.Ctx, relation)
}

// addColumn gives a column its ID and appends it.
func addColumn(relation *catalog.Relation, column *catalog.Column) error {
	element := column.Type
	if element.IsArray() {
		element = element.Elem
	}
	switch {
	case len(relation.Columns) >= maxColumns:
		return pgerr.New(pgerr.TooManyColumns, "tables can have at most %d columns", maxColumns)
	case relation.Column(column.Name) != nil:
		return pgerr.New(pgerr.DuplicateColumn, `column "%s" specified more than once`, column.Name)
	case relation.Kind != catalog.View && slices.Contains(systemColumnNames, column.Name):
		return pgerr.New(pgerr.DuplicateColumn, `column name "%s" conflicts with a system column name`, column.Name)
	case element.Category == types.CategoryPseudo || element.Is(types.Unknown):
		return pgerr.New(pgerr.InvalidTableDefinition, `column "%s" has pseudo-type %s`, column.Name, column.Type)
	}
	column.ID = relation.NextColumnID()
	relation.Columns = append(relation.Columns, column)
	return nil
}

// addResultColumns adds a column for each result of a query. The first take their names from aliases.
func addResultColumns(relation *catalog.Relation, results []plan.Result, aliases []string) error {
	for i, result := range results {
		column := &catalog.Column{Name: result.Name, Type: result.Column.Type()}
		if i < len(aliases) {
			column.Name = aliases[i]
		}
		if err := addColumn(relation, column); err != nil {
			return err
		}
	}
	return nil
}
