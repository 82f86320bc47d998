package ddl

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/depend"
	"qserver/internal/engine/ddl/replica"
	"qserver/internal/engine/option"
	"qserver/internal/eval"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
)

func (c *Context) addTableColumn(table *catalog.Relation, command *pg.AlterTableCmd) error {
	definition := command.Def.GetColumnDef()
	if table.Column(definition.Colname) != nil {
		return c.skipOrFail(command.MissingOk, pgerr.DuplicateColumn, columnTaken(table, definition.Colname))
	}
	column, err := c.declareColumn(table, definition)
	if err != nil {
		return err
	}
	if err := addColumn(table, column.Column); err != nil {
		return err
	}
	if err := c.bindSource(table, column); err != nil {
		return err
	}
	if err := c.completeColumn(table, column.Column); err != nil {
		return err
	}
	return c.addDeclared(table, column.constraints)
}

// completeColumn saves a table with a new column, fills and checks that, and passes it down to the table's partitions.
func (c *Context) completeColumn(table *catalog.Relation, column *catalog.Column) error {
	if err := c.fillColumn(table, column); err != nil {
		return err
	}
	if column.NotNull {
		if err := c.validate().NotNull(table, []*catalog.Column{column}); err != nil {
			return err
		}
	}
	return c.inheritColumn(table, column)
}

func columnTaken(table *catalog.Relation, name string) error {
	return pgerr.New(pgerr.DuplicateColumn, `column "%s" of relation "%s" already exists`, name, table.Name)
}

// fillColumn saves a table with a new column. The rows are written again only if they get different values in it.
func (c *Context) fillColumn(table *catalog.Relation, column *catalog.Column) error {
	r := c.newRewrite(table)
	value, err := r.binder.Default(column)
	switch {
	case err != nil:
		return err
	case column.Generated != nil:
		return r.regenerate(table, column)
	case plan.VolatilityOf(value) == function.Volatile || column.Type.HasDomain():
		r.values[len(r.values)-1] = value
		return r.into(table)
	}
	missing, err := eval.Constant(value, c.Kernels, nil)
	if err != nil {
		return err
	}
	if !missing.Null {
		column.Missing = types.AppendPacked(nil, missing)
	}
	return c.save(table)
}

func (c *Context) dropColumn(table *catalog.Relation, command *pg.AlterTableCmd) error {
	if slices.Contains(catalog.SystemColumnNames, command.Name) {
		return pgerr.New(pgerr.FeatureNotSupported, `cannot drop system column "%s"`, command.Name)
	}
	column, err := table.ExistingColumn(command.Name)
	if err != nil {
		return c.skipOrFail(command.MissingOk, pgerr.SuccessfulCompletion, err)
	}
	return c.dropParts(command.Behavior, depend.Part{Object: table.ID, Column: column.ID})
}

// alteredColumn is the subject of an ALTER COLUMN, in a clone of its table.
type alteredColumn struct {
	*catalog.Column
	table   *catalog.Relation
	command *pg.AlterTableCmd
}

func findAltered(table *catalog.Relation, command *pg.AlterTableCmd) (alteredColumn, error) {
	if slices.Contains(catalog.SystemColumnNames, command.Name) && table.Column(command.Name) == nil {
		return alteredColumn{}, pgerr.New(pgerr.FeatureNotSupported, `cannot alter system column "%s"`, command.Name)
	}
	column, err := table.ExistingColumn(command.Name)
	return alteredColumn{column, table, command}, err
}

// ofColumn makes an action of a change to one column.
func ofColumn(change func(*Context, alteredColumn) error) func(*Context, *catalog.Relation, *pg.AlterTableCmd) error {
	return func(c *Context, table *catalog.Relation, command *pg.AlterTableCmd) error {
		column, err := findAltered(table, command)
		if err != nil {
			return err
		}
		return change(c, column)
	}
}

// fail returns an error that says something of the column.
func (a alteredColumn) fail(code pgerr.Code, predicate string) *pgerr.Error {
	return pgerr.New(code, `column "%s" of relation "%s" %s`, a.Name, a.table.Name, predicate)
}

func (c *Context) alterDefault(a alteredColumn) error {
	const instead = "Use ALTER TABLE ... ALTER COLUMN ... %s instead."
	switch drops := a.command.Def == nil; {
	case a.Identity != 0 && drops:
		return a.fail(pgerr.SyntaxError, "is an identity column").WithHint(instead, "DROP IDENTITY")
	case a.Identity != 0:
		return a.fail(pgerr.SyntaxError, "is an identity column")
	case a.Generated != nil && drops:
		return a.fail(pgerr.SyntaxError, "is a generated column").WithHint(instead, "DROP EXPRESSION")
	case a.Generated != nil:
		return a.fail(pgerr.SyntaxError, "is a generated column").WithHint(instead, "SET EXPRESSION")
	}
	if err := c.setDefault(a.Column, a.command.Def); err != nil {
		return err
	}
	return c.save(a.table)
}

func (c *Context) setNotNull(a alteredColumn) error { return c.makeNotNull(a.table, a.ID) }

func (c *Context) dropNotNull(a alteredColumn) error {
	switch key := a.table.PrimaryKey(); {
	case a.Identity != 0:
		return a.fail(pgerr.SyntaxError, "is an identity column")
	case key != nil && slices.Contains(key.Columns, a.ID):
		return pgerr.New(pgerr.InvalidTableDefinition, `column "%s" is in a primary key`, a.Name)
	}
	if err := replica.CheckNullable(a.table, a.Column); err != nil {
		return err
	}
	a.NotNull = false
	return c.save(a.table)
}

func (c *Context) setExpression(a alteredColumn) (err error) {
	if a.Generated == nil {
		return a.fail(pgerr.ObjectNotInPrerequisiteState, "is not a generated column")
	}
	if a.Generated, err = c.definer().StoreGenerated(a.command.Def, a.table, a.Column); err != nil {
		return err
	}
	return c.newRewrite(a.table).regenerate(a.table, a.Column)
}

func (c *Context) dropExpression(a alteredColumn) error {
	if a.Generated == nil {
		return c.skipOrFail(a.command.MissingOk, pgerr.SuccessfulCompletion,
			a.fail(pgerr.ObjectNotInPrerequisiteState, "is not a stored generated column"))
	}
	a.Generated = nil
	return c.save(a.table)
}

func (c *Context) addIdentity(a alteredColumn) error {
	switch {
	case !a.Type.IsInteger():
		return errIdentityType
	case !a.NotNull:
		return a.fail(pgerr.ObjectNotInPrerequisiteState, "must be declared NOT NULL before identity can be added")
	case a.Identity != 0:
		return a.fail(pgerr.ObjectNotInPrerequisiteState, "is already an identity column")
	case a.Default != nil || a.Generated != nil:
		return a.fail(pgerr.ObjectNotInPrerequisiteState, "already has a default value")
	}
	clause := a.command.Def.GetConstraint()
	a.Identity = catalog.IdentityKind(clause.GeneratedWhen[0])
	if err := c.addSequence(a.table, a.Column, &catalog.Sequence{}, clause.Options); err != nil {
		return err
	}
	return c.save(a.table)
}

func (a alteredColumn) notIdentity() error {
	return a.fail(pgerr.ObjectNotInPrerequisiteState, "is not an identity column")
}

func (c *Context) setIdentity(a alteredColumn) error {
	if a.Identity == 0 {
		return a.notIdentity()
	}
	options := a.command.Def.GetList().Items
	for _, each := range option.List(options) {
		if each.Defname == "generated" {
			a.Identity = catalog.IdentityKind(each.Arg.GetInteger().Ival)
		}
	}
	sequence := new(*identitySequence(c.Names.Catalog, a.table, a.Column))
	return cmp.Or(c.configureSequence(sequence, options), c.save(a.table))
}

func (c *Context) dropIdentity(a alteredColumn) error {
	if a.Identity == 0 {
		return c.skipOrFail(a.command.MissingOk, pgerr.SuccessfulCompletion, a.notIdentity())
	}
	sequence := identitySequence(c.Names.Catalog, a.table, a.Column)
	a.Identity, a.Default = 0, nil
	if err := c.save(a.table); err != nil {
		return err
	}
	return c.dropParts(pg.DropBehavior_DROP_RESTRICT, depend.Whole(sequence))
}
