package ddl

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/ddl/rollups"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

// tableDefinition is a table that is being created, with the elements that wait until it has all of its columns.
type tableDefinition struct {
	table       *catalog.Relation
	columns     []*declaredColumn
	constraints []*pg.Constraint
	likes       []like
}

func (c *Context) createTable(create *pg.CreateStmt) error {
	table, existing, err := c.newRelation(create.Relation, catalog.Table)
	if err != nil {
		return pgerr.From(err).At(create.Relation.Location)
	}
	if existing != nil && create.IfNotExists {
		c.skip(pgerr.DuplicateTable, existing.Identity().Name.Taken())
		return nil
	}
	d := &tableDefinition{table: table}
	switch {
	case create.Partbound != nil && existing != nil:
		// Or else a statement that is run twice would be told that the partition overlaps itself.
		err = existing.Identity().Name.Taken()
	case create.Partbound != nil:
		err = c.partitionOf(d, create)
	case len(create.InhRelations) > 0:
		err = pgerr.Unsupported("table inheritance")
	case create.OfTypename != nil:
		err = pgerr.Unsupported("a typed table")
	}
	if err != nil {
		return err
	}
	for _, element := range create.TableElts {
		if err := c.addElement(d, element); err != nil {
			return err
		}
	}
	parameters, err := rollups.ReadTableOptions(c.Edit(), table, create.Options)
	if err != nil {
		return err
	}
	options, parameters, err := splitOptions(c, parameters)
	if err != nil {
		return err
	}
	if err := cmp.Or(d.readUniqueKey(c.Parsed.TableClauses(create), options),
		c.readPartitioning(table, create, options)); err != nil {
		return err
	}
	if err := cmp.Or(c.setCommitAction(table, create.Oncommit),
		checkStorage(parameters, create.Tablespacename, create.AccessMethod)); err != nil {
		return err
	}
	if err := c.defineTable(d); err != nil {
		return err
	}
	if err := c.completeFamily(c.relation(table.ID), c.Parsed.TableClauses(create)); err != nil {
		return err
	}
	return options.set(table)
}

func (c *Context) addElement(d *tableDefinition, element *pg.Node) error {
	switch e := element.Node.(type) {
	case *pg.Node_Constraint:
		d.constraints = append(d.constraints, e.Constraint)
		return nil
	case *pg.Node_TableLikeClause:
		return c.addLikeColumns(d, e.TableLikeClause)
	}
	if element.GetColumnDef().TypeName == nil {
		return d.amendColumn(element.GetColumnDef())
	}
	column, err := c.declareColumn(d.table, element.GetColumnDef())
	if err != nil {
		return err
	}
	d.columns, d.constraints = append(d.columns, column), append(d.constraints, column.constraints...)
	return addColumn(d.table, column.Column)
}

// readUniqueKey makes the table an upsert table if it has a UNIQUE KEY, or takes that from its options.
func (d *tableDefinition) readUniqueKey(clauses *parser.TableClauses, options tableOptions) error {
	declare := func(columns []string, at int32) {
		d.table.Upsert, d.constraints = true, append(d.constraints, primaryKeyOn(columns, at))
	}
	if clauses != nil && len(clauses.UniqueKey) > 0 {
		var columns []string
		for _, column := range clauses.UniqueKey {
			columns = append(columns, column.Name)
		}
		declare(columns, clauses.UniqueKey[0].Location)
	}
	if !options.has(uniqueKeyOption) {
		return nil
	}
	columns, err := uniqueKeyColumns(options.given[uniqueKeyOption])
	declare(columns, options.given[uniqueKeyOption].Location)
	delete(options.given, uniqueKeyOption)
	return err
}

// defineTable puts a table that has all of its columns, and then what it declares.
func (c *Context) defineTable(d *tableDefinition) error {
	keys, err := declaredKeys(d.table, d.constraints, true)
	if err != nil {
		return err
	}
	if err := c.save(d.table); err != nil {
		return err
	}
	for _, column := range d.columns {
		if err := c.bindSource(d.table, column); err != nil {
			return err
		}
	}
	if err := c.addConstraints(d.table, d.constraints, keys, true); err != nil {
		return err
	}
	for _, source := range d.likes {
		if err := c.copyDetails(source, d.table); err != nil {
			return err
		}
	}
	if err := c.addForeignKeys(d.table, d.constraints, true); err != nil || d.table.Bound == nil {
		return err
	}
	return c.inheritKeys(d.table)
}

// ofKind returns those of some constraints that have any of the given kinds.
func ofKind(constraints []*pg.Constraint, kinds ...pg.ConstrType) []*pg.Constraint {
	return lists.Without(constraints, func(each *pg.Constraint) bool { return !slices.Contains(kinds, each.Contype) })
}
