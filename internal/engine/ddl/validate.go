package ddl

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/eval"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/dml"
	"qserver/internal/storage"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// A constraint is tested on a table's rows after the table is saved, which keeps all writers out.

// scan visits some columns of all the rows that a table has now.
func (c *Context) scan(table *catalog.Relation, columns []catalog.ColumnID, visit func(*vector.Batch) error) error {
	view, err := c.Storage.Current(table)
	if err != nil {
		return err
	}
	return c.scanView(view, columns, visit)
}

func (c *Context) scanView(view *storage.View, columns []catalog.ColumnID, visit func(*vector.Batch) error) error {
	return view.Each(storage.ScanOptions{Columns: columns}, func(rows *vector.Batch) (bool, error) {
		if c.Ctx.Err() != nil {
			return false, context.Cause(c.Ctx)
		}
		return true, visit(rows)
	})
}

func (c *Context) evaluator() *eval.Context { return &eval.Context{Function: c.Kernels} }

// violation returns an error with the fields that name a table and its constraint.
func (c *Context) violation(table *catalog.Relation, constraint string, code pgerr.Code, format string, args ...any) *pgerr.Error {
	err := pgerr.New(code, format, args...)
	err.Schema, err.Table, err.Constraint = c.Names.SchemaName(table), table.Name, constraint
	return err
}

func (c *Context) validateNotNull(table *catalog.Relation, columns []*catalog.Column) error {
	for _, column := range columns {
		err := c.scan(table, []catalog.ColumnID{column.ID}, func(rows *vector.Batch) error {
			if !slices.Contains(rows.Flatten().Columns[0].Nulls, true) {
				return nil
			}
			err := c.violation(table, "", pgerr.NotNullViolation, `column "%s" of relation "%s" contains null values`, column.Name, table.Name)
			err.Column = column.Name
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Context) validateCheck(table *catalog.Relation, check *catalog.Check) error {
	// With no row to test, the functions that it calls need not bind, as they may not while a dump is restored.
	view, err := c.Storage.Current(table)
	if err != nil || check.NotValid || view.RowCount() == 0 {
		return err
	}
	binder := c.Session.Binder()
	row := binder.Row(table)
	condition, err := binder.Check(check, table, row)
	if err != nil {
		return err
	}
	var ids []catalog.ColumnID
	var read []*plan.Column
	used := plan.FreeColumns(condition)
	for i, column := range table.Columns {
		if slices.Contains(used, row[i]) {
			ids, read = append(ids, column.ID), append(read, row[i])
		}
	}
	breaks := c.evaluator().NewPredicate(&plan.Not{Arg: condition}, read)
	return c.scanView(view, ids, func(rows *vector.Batch) error {
		broken, err := breaks.Select(rows)
		if err == nil && len(broken) > 0 {
			return c.violation(table, check.Name, pgerr.CheckViolation, `check constraint "%s" of relation "%s" is violated by some row`, check.Name, table.Name)
		}
		return err
	})
}

func (c *Context) validateKey(table *catalog.Relation, key *catalog.Key) error {
	view, err := c.Storage.Current(table)
	if err != nil {
		return err
	}
	duplicate, err := view.FindDuplicate(c.Ctx, key)
	if err != nil || duplicate == nil {
		return err
	}
	names, err := c.termNames(table, key)
	if err != nil {
		return err
	}
	return c.violation(table, key.Name, pgerr.UniqueViolation, `could not create unique index "%s"`, key.Name).
		WithDetail("Key %s is duplicated.", c.describeKey(table, key.Terms(), names, duplicate))
}

// describeKey prints "(a, b)=(1, 2)".
func (c *Context) describeKey(table *catalog.Relation, ids []catalog.ColumnID, names []string, values []types.Value) string {
	texts := make([]string, len(ids))
	for i, id := range ids {
		if texts[i] = "null"; !values[i].Null {
			texts[i] = table.ColumnByID(id).Type.FormatText(values[i], c.Kernels.Env)
		}
	}
	return "(" + strings.Join(names, ", ") + ")=(" + strings.Join(texts, ", ") + ")"
}

func (c *Context) validateForeignKey(table *catalog.Relation, key *catalog.ForeignKey) error {
	parent := c.relation(key.Table)
	if err := checkKeyTypes(table, parent, key); err != nil || key.NotValid {
		return err
	}
	return c.scanReferences(table, key, parent, false, func(values []types.Value) error {
		nulls := len(slices.DeleteFunc(slices.Clone(values), func(v types.Value) bool { return !v.Null }))
		if nulls == len(values) || (nulls > 0 && !key.MatchFull) {
			return nil
		}
		violation := c.violation(table, key.Name, pgerr.ForeignKeyViolation, `insert or update on table "%s" violates foreign key constraint "%s"`, table.Name, key.Name)
		if nulls > 0 {
			return violation.WithDetail("MATCH FULL does not allow mixing of null and nonnull key values.")
		}
		return violation.WithDetail(`Key %s is not present in table "%s".`, c.describeKey(table, key.Columns, columnNames(table, key.Columns), values), parent.Name)
	})
}

// scanReferences visits the values of a foreign key in those rows of its table that do, or do
// not, refer to a row of among, which is the referenced table or one of its partitions.
func (c *Context) scanReferences(table *catalog.Relation, key *catalog.ForeignKey, among *catalog.Relation, wanted bool, visit func([]types.Value) error) error {
	parent := c.relation(key.Table)
	reference, err := dml.Reference(c.Session.Binder(), key, table, parent)
	if err != nil {
		return err
	}
	asParent := c.evaluator().NewProjection(reference.AsParent, reference.ChildKey)
	return c.scan(table, key.Columns, func(rows *vector.Batch) error {
		probes, err := asParent.Eval(rows)
		if err != nil {
			return err
		}
		found := make([]bool, rows.Rows)
		for _, leaf := range c.Names.Catalog.Leaves(among) {
			if err := c.markFound(leaf, parent.Counterparts(key.Referenced, leaf), probes, found); err != nil {
				return err
			}
		}
		for row := 0; row < rows.Rows && err == nil; row++ {
			if found[row] == wanted {
				err = visit(rows.Row(row, nil))
			}
		}
		return err
	})
}

func (c *Context) markFound(table *catalog.Relation, columns []catalog.ColumnID, probes *vector.Batch, found []bool) error {
	view, err := c.Storage.Current(table)
	if err != nil {
		return err
	}
	matches, err := view.Lookup(columns, probes.Flatten().Columns, false)
	for _, match := range matches {
		found[match.Probe] = true
	}
	return err
}

// validateColumns tests all the constraints that bear on some columns, whose values have changed.
func (c *Context) validateColumns(table *catalog.Relation, changed []catalog.ColumnID) (err error) {
	test := func(read []catalog.ColumnID, validate func() error) {
		if err == nil && slices.ContainsFunc(read, func(id catalog.ColumnID) bool { return slices.Contains(changed, id) }) {
			err = validate()
		}
	}
	for _, column := range table.Columns {
		if column.Type.HasDomain() {
			test([]catalog.ColumnID{column.ID}, func() error { return c.validateDomainsOf(table, column, nil) })
		}
		if column.NotNull {
			test([]catalog.ColumnID{column.ID}, func() error { return c.validateNotNull(table, []*catalog.Column{column}) })
		}
	}
	for _, check := range table.Checks {
		test(check.Condition.OwnerColumns(), func() error { return c.validateCheck(table, check) })
	}
	for _, key := range table.Keys {
		test(key.Columns, func() error { return c.validateKey(table, key) })
	}
	for _, key := range table.ForeignKeys {
		test(key.Columns, func() error { return c.validateForeignKey(table, key) })
	}
	for child, key := range c.Names.Catalog.Referrers(table.ID) {
		// A new version of the child keeps its writers out.
		test(key.Referenced, func() error { return cmp.Or(c.save(child), c.validateForeignKey(child, key)) })
	}
	return err
}
