package ddl

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
)

const maxColumns = 1600

// newRelation returns a relation that has no columns yet, and the one that already has its name, if any.
func (c *Context) newRelation(
	name *pg.RangeVar, kind catalog.RelationKind,
) (created, existing *catalog.Relation, err error) {
	schema, err := c.creationSchema(name)
	if err != nil {
		return nil, nil, err
	}
	created = &catalog.Relation{
		ID: c.Store.NewOID(), Schema: schema.ID, Name: name.Relname, Kind: kind, ArrayType: c.Store.NewOID(),
	}
	return created, c.Names.RelationIn(schema.ID, name.Relname), nil
}

// save puts a copy of a relation, so the caller may go on changing it.
func (c *Context) save(relation *catalog.Relation) error { return c.put(relation.Clone()) }

func (c *Context) relation(id types.OID) *catalog.Relation { return c.Names.Catalog.RelationByID(id) }

// alteredRelation returns the relation that an ALTER names. Under IF EXISTS, a missing one gives nil and no error.
func (c *Context) alteredRelation(name *pg.RangeVar, missingOK bool) (*catalog.Relation, error) {
	relation, err := c.owned(name)
	switch {
	case missingOK && (pgerr.Is(err, pgerr.UndefinedTable) || pgerr.Is(err, pgerr.InvalidSchemaName)):
		c.notice(`relation "%s" does not exist, skipping`, name.Relname)
		return nil, nil
	case err == nil && c.isTemporary(relation) && relation.Schema != c.Names.OwnSchema():
		return nil, pgerr.New(pgerr.FeatureNotSupported, "cannot alter temporary tables of other sessions")
	}
	return relation, err
}

func isTable(relation *catalog.Relation) bool {
	return relation.Kind == catalog.Table || relation.Kind == catalog.PartitionedTable
}

// wrongKind returns the error for what no relation of this one's kind can do. The message has a verb for its name.
func wrongKind(relation *catalog.Relation, message string) *pgerr.Error {
	return pgerr.New(pgerr.WrongObjectType, message, relation.Name).WithDetail("%s", relation.Kind.Refusal())
}

// addColumn gives a column its ID and appends it.
func addColumn(relation *catalog.Relation, column *catalog.Column) error {
	switch {
	case len(relation.Columns) >= maxColumns:
		return pgerr.New(pgerr.TooManyColumns, "tables can have at most %d columns", maxColumns)
	case relation.Column(column.Name) != nil:
		return pgerr.New(pgerr.DuplicateColumn, `column "%s" specified more than once`, column.Name)
	}
	if err := cmp.Or(checkColumnName(relation, column.Name), checkColumnType(relation, column)); err != nil {
		return err
	}
	column.ID = relation.NextColumnID()
	relation.Columns = append(relation.Columns, column)
	return nil
}

func checkColumnName(relation *catalog.Relation, name string) error {
	if relation.Kind != catalog.View && relation.Kind != catalog.CompositeType &&
		slices.Contains(catalog.SystemColumnNames, name) {
		return pgerr.New(pgerr.DuplicateColumn, `column name "%s" conflicts with a system column name`, name)
	}
	return nil
}

func checkColumnType(relation *catalog.Relation, column *catalog.Column) error {
	switch element := cmp.Or(column.Type.Elem, column.Type); {
	case element.Category == types.CategoryPseudo || element.Is(types.Unknown):
		return pgerr.New(pgerr.InvalidTableDefinition, `column "%s" has pseudo-type %s`, column.Name, column.Type)
	case contains(element, relation.ID):
		return pgerr.New(pgerr.InvalidTableDefinition,
			"composite type %s cannot be made a member of itself", relation.Name)
	}
	return nil
}

// contains reports whether a type is, or has among its parts, the type with an OID.
func contains(t *types.Type, id types.OID) bool {
	t = cmp.Or(t.Elem, t)
	return t.OID == id || (t.Ranges != nil && contains(t.Ranges.Subtype, id)) ||
		slices.ContainsFunc(t.Fields, func(field types.Field) bool { return contains(field.Type, id) })
}

// addResultColumns adds a column for each result of a query. The first take their names from aliases.
func addResultColumns(relation *catalog.Relation, results []plan.Result, aliases []string) error {
	for i, result := range results {
		column := &catalog.Column{Name: result.Name, Type: result.Column.Type(), Collation: result.Collation}
		if i < len(aliases) {
			column.Name = aliases[i]
		}
		if result.LacksCollation {
			return noCollation(relation, column)
		}
		if err := addColumn(relation, column); err != nil {
			return err
		}
	}
	return nil
}

func noCollation(relation *catalog.Relation, column *catalog.Column) error {
	err := pgerr.New(pgerr.IndeterminateCollation,
		`no collation was derived for column "%s" with collatable type %s`, column.Name, column.Type)
	if relation.Kind == catalog.View {
		err = pgerr.New(pgerr.IndeterminateCollation,
			`could not determine which collation to use for view column "%s"`, column.Name)
	}
	return err.WithHint("Use the COLLATE clause to set the collation explicitly.")
}
