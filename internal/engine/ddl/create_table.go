package ddl

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/names"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func (c *Context) createTable(create *pg.CreateStmt) error {
	table, existing, err := c.newRelation(create.Relation, catalog.Table)
	if err != nil {
		return pgerr.From(err).At(create.Relation.Location)
	}
	if existing != nil && create.IfNotExists {
		c.skip(pgerr.DuplicateTable, existing.Identity().Name.Taken())
		return nil
	}
	switch {
	case create.Partspec != nil || create.Partbound != nil:
		return pgerr.Unsupported("table partitioning")
	case c.Parsed.TableClauses(create) != nil:
		return pgerr.Unsupported("UNIQUE KEY")
	case len(create.InhRelations) > 0:
		return pgerr.Unsupported("table inheritance")
	case create.OfTypename != nil:
		return pgerr.Unsupported("a typed table")
	}
	if err := checkStorage(create.Options, create.Oncommit, create.Tablespacename, create.AccessMethod); err != nil {
		return err
	}
	for _, element := range create.TableElts {
		if err := c.addElement(table, element); err != nil {
			return err
		}
	}
	return c.putRelation(table)
}

func (c *Context) addElement(table *catalog.Relation, element *pg.Node) error {
	switch e := element.Node.(type) {
	case *pg.Node_ColumnDef:
		return c.defineColumn(table, e.ColumnDef)
	case *pg.Node_Constraint:
		return unsupportedConstraint(e.Constraint)
	}
	return pgerr.Unsupported("LIKE in CREATE TABLE")
}

func (c *Context) defineColumn(table *catalog.Relation, definition *pg.ColumnDef) error {
	columnType, err := c.columnType(definition)
	if err != nil {
		return err
	}
	column := &catalog.Column{Name: definition.Colname, Type: columnType}
	if err := addColumn(table, column); err != nil {
		return err
	}
	return c.constrainColumn(table, column, definition.Constraints)
}

var (
	serialTypes = []string{"smallserial", "serial2", "serial", "serial4", "bigserial", "serial8"}
	// defaultCollations are the names of the one collation that there is.
	defaultCollations = []string{"default", "C.utf8", "pg_c_utf8"}
)

func (c *Context) columnType(definition *pg.ColumnDef) (*types.Type, error) {
	switch name := names.Strings(definition.TypeName.Names); {
	case len(name) == 1 && slices.Contains(serialTypes, name[0]):
		return nil, pgerr.Unsupported("type %s", name[0]).At(definition.TypeName.Location)
	case definition.TypeName.Setof:
		return nil, pgerr.New(pgerr.InvalidTableDefinition, `column "%s" cannot be declared SETOF`, definition.Colname)
	case len(definition.Fdwoptions) > 0:
		return nil, pgerr.Unsupported("OPTIONS on a column")
	}
	columnType, err := c.Session.Binder().TypeName(definition.TypeName)
	if err != nil || definition.CollClause == nil {
		return columnType, err
	}
	collation, location := names.Strings(definition.CollClause.Collname), definition.CollClause.Location
	switch {
	case columnType.Category != types.CategoryString && (!columnType.IsArray() || columnType.Elem.Category != types.CategoryString):
		return nil, pgerr.New(pgerr.DatatypeMismatch, "collations are not supported by type %s", columnType).At(location)
	case !slices.Contains(defaultCollations, collation[len(collation)-1]):
		return nil, pgerr.Unsupported(`collation "%s" on a column`, strings.Join(collation, ".")).At(location)
	}
	return columnType, nil
}

func (c *Context) constrainColumn(table *catalog.Relation, column *catalog.Column, constraints []*pg.Node) (err error) {
	var sawNullability, sawDefault bool
	for _, node := range constraints {
		constraint := node.GetConstraint()
		conflict := func(what string) error {
			return pgerr.New(pgerr.SyntaxError, `%s for column "%s" of table "%s"`, what, column.Name, table.Name).At(constraint.Location)
		}
		switch constraint.Contype {
		case pg.ConstrType_CONSTR_NULL, pg.ConstrType_CONSTR_NOTNULL:
			notNull := constraint.Contype == pg.ConstrType_CONSTR_NOTNULL
			if sawNullability && notNull != column.NotNull {
				return conflict("conflicting NULL/NOT NULL declarations")
			}
			sawNullability, column.NotNull = true, notNull
		case pg.ConstrType_CONSTR_DEFAULT:
			if sawDefault {
				return conflict("multiple default values specified")
			}
			sawDefault = true
			if column.Default, err = c.Session.Binder().StoreDefault(constraint.RawExpr, column); err != nil {
				return err
			}
		default:
			return unsupportedConstraint(constraint)
		}
	}
	return nil
}

var constraintNames = map[pg.ConstrType]string{
	pg.ConstrType_CONSTR_CHECK:     "a CHECK constraint",
	pg.ConstrType_CONSTR_PRIMARY:   "a PRIMARY KEY constraint",
	pg.ConstrType_CONSTR_UNIQUE:    "a UNIQUE constraint",
	pg.ConstrType_CONSTR_FOREIGN:   "a FOREIGN KEY constraint",
	pg.ConstrType_CONSTR_EXCLUSION: "an EXCLUDE constraint",
	pg.ConstrType_CONSTR_IDENTITY:  "an identity column",
	pg.ConstrType_CONSTR_GENERATED: "a generated column",
}

func unsupportedConstraint(constraint *pg.Constraint) error {
	name, found := constraintNames[constraint.Contype]
	if !found {
		name = "a deferrable constraint"
	}
	return pgerr.Unsupported("%s", name).At(constraint.Location)
}
