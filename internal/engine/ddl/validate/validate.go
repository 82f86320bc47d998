// Package validate tests the rows that a table already has against a constraint that DDL gives it.
//
// It only reads: it changes neither the catalog nor a row. The caller saves the table first, which keeps all writers
// out until the transaction ends, so what holds here still holds at the commit.
package validate

import (
	"context"
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/engine/names"
	"qserver/internal/eval"
	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/storage"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Context is the statement whose rows are read.
type Context struct {
	Ctx     context.Context
	Names   *names.Scope
	Kernels *function.Context
	Storage *storage.Statement
	// Binder returns a new binder.
	Binder func() *bind.Binder
}

// scan visits some columns of all the rows that a table has now.
func (c *Context) scan(table *catalog.Relation, columns []catalog.ColumnID, visit func(*vector.Batch) error) error {
	view, err := c.Storage.Current(table)
	if err != nil {
		return err
	}
	return c.ScanView(view, columns, visit)
}

// ScanView visits some columns of all the rows in a view, in the order of insertion, which a rewrite must keep.
func (c *Context) ScanView(view *storage.View, columns []catalog.ColumnID, visit func(*vector.Batch) error) error {
	options := storage.ScanOptions{Columns: columns, InsertionOrder: true}
	return view.Each(options, func(rows *vector.Batch) (bool, error) {
		if c.Ctx.Err() != nil {
			return false, context.Cause(c.Ctx)
		}
		return true, visit(rows)
	})
}

func (c *Context) evaluator() *eval.Context { return &eval.Context{Function: c.Kernels} }

// Violation returns an error with the fields that name a table and its constraint.
func (c *Context) Violation(
	table *catalog.Relation, constraint string, code pgerr.Code, format string, args ...any,
) *pgerr.Error {
	err := pgerr.New(code, format, args...)
	err.Schema, err.Table, err.Constraint = c.Names.SchemaName(table), table.Name, constraint
	return err
}

// NotNull fails if one of some columns holds a NULL.
func (c *Context) NotNull(table *catalog.Relation, columns []*catalog.Column) error {
	for _, column := range columns {
		err := c.scan(table, []catalog.ColumnID{column.ID}, func(rows *vector.Batch) error {
			if !slices.Contains(rows.Flatten().Columns[0].Nulls, true) {
				return nil
			}
			err := c.Violation(table, "", pgerr.NotNullViolation,
				`column "%s" of relation "%s" contains null values`, column.Name, table.Name)
			err.Column = column.Name
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Check fails if a row breaks a check, unless that is NOT VALID.
func (c *Context) Check(table *catalog.Relation, check *catalog.Check) error {
	// With no row to test, the functions that it calls need not bind, as they may not while a dump is restored.
	view, err := c.Storage.Current(table)
	if err != nil || check.NotValid || view.RowCount() == 0 {
		return err
	}
	binder := c.Binder()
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
	return c.ScanView(view, ids, func(rows *vector.Batch) error {
		broken, err := breaks.Select(rows)
		if err == nil && len(broken) > 0 {
			return c.Violation(table, check.Name, pgerr.CheckViolation,
				`check constraint "%s" of relation "%s" is violated by some row`, check.Name, table.Name)
		}
		return err
	})
}

// Key fails if two rows have the same key, or clash under one that is an exclusion constraint.
func (c *Context) Key(table *catalog.Relation, key *catalog.Key) error {
	if key.IsExclusion() {
		return c.exclusion(table, key)
	}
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
	return c.Violation(table, key.Name, pgerr.UniqueViolation, `could not create unique index "%s"`, key.Name).
		WithDetail("Key %s is duplicated.", c.describeKey(table, key.Terms(), names, duplicate))
}

// describeKey prints "(a, b)=(1, 2)".
func (c *Context) describeKey(
	table *catalog.Relation, ids []catalog.ColumnID, names []string, values []types.Value,
) string {
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = "null"
		if !values[i].Null {
			texts[i] = table.ColumnByID(id).Type.FormatText(values[i], c.Kernels.Env)
		}
	}
	return "(" + strings.Join(names, ", ") + ")=(" + strings.Join(texts, ", ") + ")"
}

// termNames returns what an error calls each term of a key.
func (c *Context) termNames(table *catalog.Relation, key *catalog.Key) ([]string, error) {
	binder := c.Binder()
	hidden, err := binder.HiddenValues(key, table, binder.Row(table))
	if err != nil {
		return nil, err
	}
	var names []string
	for _, id := range key.Terms() {
		if column := table.ColumnByID(id); slices.Contains(key.Hidden, column) {
			names = append(names, hidden[slices.Index(key.Hidden, column)].Text)
		} else {
			names = append(names, parser.QuoteIdentifier(column.Name))
		}
	}
	return names, nil
}

// Domains tests a column's values against the domains in its type, or only one.
func (c *Context) Domains(table *catalog.Relation, column *catalog.Column, only *catalog.Domain) error {
	binder := c.Binder()
	value := binder.Row(table)[slices.IndexFunc(table.Columns, func(each *catalog.Column) bool {
		return each.ID == column.ID
	})]
	conforms, err := binder.Definer().Conforms(value, only)
	if err != nil {
		return err
	}
	test := c.evaluator().NewPredicate(conforms, []*plan.Column{value})
	return c.scan(table, []catalog.ColumnID{column.ID}, func(rows *vector.Batch) error {
		_, err := test.Select(rows)
		return err
	})
}
