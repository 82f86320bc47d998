package ddl

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/depend"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/storage/lock"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// rewrite writes all of a table's rows again, with other values in some columns.
type rewrite struct {
	*Context
	// old has the columns of the new table, with the types in which the rows are stored.
	old    *catalog.Relation
	binder *bind.Binder
	// values has what each column becomes, computed from row, which is the old one.
	row    []*plan.Column
	values []plan.Expr
}

func (c *Context) newRewrite(old *catalog.Relation) *rewrite {
	r := &rewrite{Context: c, old: old.Clone(), binder: c.Session.Binder()}
	r.row = r.binder.Row(old)
	r.values = plan.AsExprs(r.row)
	return r
}

func (r *rewrite) regenerate(table *catalog.Relation, column *catalog.Column) (err error) {
	if r.values[slices.Index(table.Columns, column)], err = r.binder.Generated(column, table, r.row); err != nil {
		return err
	}
	return r.into(table)
}

// into saves the table's new definition, and the rows to suit it.
func (r *rewrite) into(table *catalog.Relation) error {
	stored := r.relation(table.ID)
	if err := requireIdle(r.Context, stored, "rewrite"); err != nil {
		return err
	}
	if err := r.Storage.LockTable(r.Ctx, stored, lock.AccessExclusive, lock.Wait); err != nil {
		return err
	}
	rows, err := r.Storage.Current(r.old)
	if err != nil {
		return err
	}
	if err := r.typeHiddenColumns(table); err != nil {
		return err
	}
	ids := make([]catalog.ColumnID, len(table.Columns))
	for i, column := range table.Columns {
		ids[i], column.Missing = column.ID, nil
	}
	if err := r.Storage.Overwrite(r.Ctx, stored); err != nil {
		return err
	}
	if err := r.save(table); err != nil {
		return err
	}
	defer r.Session.Rewriting(stored)()
	saved, convert := r.relation(table.ID), r.evaluator().NewProjection(r.values, r.row)
	store := r.ownersAppender(saved, stored)
	err = r.validate().ScanView(rows, ids, func(old *vector.Batch) error {
		for rest := vector.AllRows(old.Rows); len(rest) > 0; {
			converted, err := convert.EvalFirst(old, rest)
			if err != nil {
				return err
			}
			rest = rest[converted.Rows:]
			if err := cmp.Or(store(converted), r.Ctx.Err()); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	var changed []catalog.ColumnID
	for i, value := range r.values {
		if value != plan.Expr(r.row[i]) {
			changed = append(changed, ids[i])
		}
	}
	for _, hidden := range saved.StoredColumns()[len(ids):] {
		changed = append(changed, hidden.ID)
	}
	return r.validateColumns(saved, changed)
}

// retypeColumns carries out the ALTER COLUMN ... TYPE actions of one statement.
func (c *Context) retypeColumns(table *catalog.Relation, commands []*pg.AlterTableCmd) error {
	if len(commands) == 0 {
		return nil
	}
	r := c.newRewrite(table)
	for i, command := range commands {
		column, err := findAltered(table, command)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(commands[:i], func(earlier *pg.AlterTableCmd) bool {
			return earlier.Name == command.Name
		}) {
			return pgerr.New(pgerr.FeatureNotSupported, `cannot alter type of column "%s" twice`, column.Name)
		}
		if err := r.retype(column); err != nil {
			return err
		}
	}
	for _, index := range c.Names.Catalog.Indexes(table.ID) {
		if err := checkIndexedTypes(index, table); err != nil {
			return err
		}
	}
	store := r.into
	if r.keepsValues(table) {
		store = r.relabel
	}
	if err := store(table); err != nil {
		return err
	}
	return c.eachPartition(table, func(child *catalog.Relation) error { return c.retypeColumns(child, commands) })
}

// keepsValues reports whether every stored value stays as it is, and means the same, in a retyped table.
func (r *rewrite) keepsValues(table *catalog.Relation) bool {
	for i, value := range r.values {
		if !onlyWidens(value, r.row[i]) ||
			table.Columns[i].EffectiveCollation() != r.old.Columns[i].EffectiveCollation() {
			return false
		}
		// An expression may give another value of a wider type, as a shift does.
		isRead := func(hidden *catalog.Column) bool {
			return slices.Contains(hidden.Generated.OwnerColumns(), table.Columns[i].ID)
		}
		hidden := table.StoredColumns()[len(table.Columns):]
		if !value.Type().Is(r.row[i].Type()) && slices.ContainsFunc(hidden, isRead) {
			return false
		}
	}
	return true
}

// onlyWidens reports whether an expression is a column, cast only to types that hold each of its values.
func onlyWidens(value plan.Expr, column *plan.Column) bool {
	cast, isCall := value.(*plan.Call)
	if !isCall {
		return value == plan.Expr(column)
	}
	return cast.Function.Kind == function.Conversion &&
		cast.Type().Contains(column.Type()) && onlyWidens(cast.Args[0], column)
}

// relabel saves a table's new definition and leaves its rows alone. They meet its constraints as they did before.
func (r *rewrite) relabel(table *catalog.Relation) error {
	if err := r.typeHiddenColumns(table); err != nil {
		return err
	}
	return r.save(table)
}

func (r *rewrite) retype(a alteredColumn) (err error) {
	definition, position := a.command.Def.GetColumnDef(), slices.Index(a.table.Columns, a.Column)
	if definition.RawDefault != nil && a.Generated != nil {
		return pgerr.New(pgerr.InvalidColumnDefinition, "cannot specify USING when altering type of generated column").
			WithDetail(`Column "%s" is a generated column.`, a.Name)
	}
	if err := r.setType(a.Column, definition); err != nil {
		return err
	}
	if err := cmp.Or(checkColumnType(a.table, a.Column), r.retypeSequence(a)); err != nil {
		return err
	}
	if r.values[position], err = r.binder.Definer().Retyped(definition.RawDefault, r.old, r.row, a.Column); err != nil {
		return err
	}
	return r.checkRetypable(a)
}

func (c *Context) retypeSequence(a alteredColumn) error {
	switch {
	case a.Identity == 0, a.table.Bound != nil:
		return nil
	case !a.Type.IsInteger():
		return errIdentityType
	}
	name := &pg.Node{Node: &pg.Node_TypeName{TypeName: systemTypeName(a.Type)}}
	sequence := new(*identitySequence(c.Names.Catalog, a.table, a.Column))
	return c.configureSequence(sequence, []*pg.Node{pg.MakeSimpleDefElemNode("as", name, -1)})
}

func systemTypeName(t *types.Type) *pg.TypeName {
	return &pg.TypeName{Names: systemName(t.Name), Typemod: -1}
}

// systemName names a built-in object, whatever the search path has before pg_catalog.
func systemName(name string) []*pg.Node {
	return []*pg.Node{pg.MakeStrNode("pg_catalog"), pg.MakeStrNode(name)}
}

// checkRetypable refuses to change the type of a column that a view, a generated column or a function uses.
func (c *Context) checkRetypable(a alteredColumn) error {
	const message = "cannot alter type of a column used by a %s"
	for _, each := range depend.Build(c.Names.Catalog).Dependents(depend.Part{Object: a.table.ID, Column: a.ID}) {
		switch reader := each.Dependent; {
		case a.table.TriggerByID(reader.Constraint) != nil && each.Kind != depend.Auto:
			return pgerr.New(pgerr.FeatureNotSupported, "cannot alter type of a column used in a trigger definition").
				WithDetail(`%s depends on column "%s"`, c.describe().part(reader), a.Name)
		case reader.Constraint != 0 && c.relation(reader.Object) != nil &&
			c.relation(reader.Object).Security.PolicyByID(reader.Constraint) != nil:
			return pgerr.New(pgerr.FeatureNotSupported, "cannot alter type of a column used in a policy definition").
				WithDetail(`%s depends on column "%s"`, c.describe().part(reader), a.Name)
		case each.Kind == depend.Auto || reader.Constraint != 0:
		case reader.Column != 0:
			return pgerr.New(pgerr.FeatureNotSupported, message, "generated column").
				WithDetail(`Column "%s" is used by generated column "%s".`,
					a.Name, a.table.ColumnByID(reader.Column).Name)
		case c.relation(reader.Object) != nil:
			return pgerr.New(pgerr.FeatureNotSupported, message, "view or rule").
				WithDetail(`rule _RETURN on %s depends on column "%s"`, c.describe().part(reader), a.Name)
		default:
			return pgerr.New(pgerr.FeatureNotSupported, message, "function or procedure").
				WithDetail(`%s depends on column "%s"`, c.describe().part(reader), a.Name)
		}
	}
	return nil
}

// validateColumns tests all the constraints that bear on some columns, whose values have changed.
func (c *Context) validateColumns(table *catalog.Relation, changed []catalog.ColumnID) (err error) {
	test := func(read []catalog.ColumnID, validate func() error) {
		if err == nil && slices.ContainsFunc(read, func(id catalog.ColumnID) bool {
			return slices.Contains(changed, id)
		}) {
			err = validate()
		}
	}
	for _, column := range table.Columns {
		if column.Type.HasDomain() {
			test([]catalog.ColumnID{column.ID}, func() error { return c.validate().Domains(table, column, nil) })
		}
		if column.NotNull {
			test([]catalog.ColumnID{column.ID}, func() error {
				return c.validate().NotNull(table, []*catalog.Column{column})
			})
		}
	}
	for _, check := range table.Checks {
		test(check.Condition.OwnerColumns(), func() error { return c.validate().Check(table, check) })
	}
	for _, key := range table.EnforcingKeys() {
		test(key.Columns, func() error { return c.validate().Key(table, key) })
	}
	for _, key := range table.ForeignKeys {
		test(key.Columns, func() error { return c.validate().ForeignKey(table, key) })
	}
	for child, key := range c.Names.Catalog.Referrers(table.ID) {
		// A new version of the child keeps its writers out.
		test(key.Referenced, func() error { return cmp.Or(c.save(child), c.validate().ForeignKey(child, key)) })
	}
	return err
}
