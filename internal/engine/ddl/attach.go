package ddl

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/ddl/trigger"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
)

func (c *Context) attachPartition(parent *catalog.Relation, attach *pg.PartitionCmd) (err error) {
	if parent, err = c.partitionedTable(parent, tableNotPartitioned); err != nil {
		return err
	}
	table, err := c.owned(attach.Name)
	switch {
	case err != nil:
		return err
	case !isTable(table):
		return wrongKind(table, `ALTER action ATTACH PARTITION cannot be performed on relation "%s"`)
	case table.Bound != nil:
		return pgerr.New(pgerr.WrongObjectType, `"%s" is already a partition`, table.Name)
	case slices.Contains(c.Names.Catalog.Family(table), parent):
		return pgerr.New(pgerr.DuplicateTable, "circular inheritance not allowed").
			WithDetail(`"%s" is already a child of "%s".`, parent.Name, table.Name)
	}
	table = table.Clone()
	if err := c.bound(table, parent, attach.Bound); err != nil {
		return err
	}
	if err := c.checkSameShape(table, parent); err != nil {
		return err
	}
	for _, column := range parent.Columns {
		if own := table.Column(column.Name); column.Identity != 0 {
			own.Identity, own.Default = column.Identity, column.Default
		}
	}
	if err := c.save(table); err != nil {
		return err
	}
	if err := c.inheritKeys(table); err != nil {
		return err
	}
	// Writers of its own partitions must see the new bound too.
	for _, member := range c.Names.Catalog.Family(c.relation(table.ID)) {
		member = member.Clone()
		member.Upsert = parent.Upsert
		if err := c.save(member); err != nil {
			return err
		}
	}
	if err := c.validate().Attached(c.relation(table.ID)); err != nil {
		return err
	}
	return c.claimFromDefault(c.relation(table.ID), false)
}

// checkSameShape fails unless a table has a parent's columns and checks.
func (c *Context) checkSameShape(table, parent *catalog.Relation) error {
	mismatch := func(format string, args ...any) *pgerr.Error {
		return pgerr.New(pgerr.DatatypeMismatch, format, args...)
	}
	for _, own := range table.Columns {
		if own.Identity != 0 {
			return pgerr.New(pgerr.ObjectNotInPrerequisiteState,
				`table "%s" being attached contains an identity column "%s"`, table.Name, own.Name)
		}
		if parent.Column(own.Name) == nil {
			return mismatch(`table "%s" contains column "%s" not found in parent "%s"`,
				table.Name, own.Name, parent.Name).
				WithDetail("The new partition may contain only the columns present in parent.")
		}
	}
	for _, column := range parent.Columns {
		switch own := table.Column(column.Name); {
		case own == nil:
			return mismatch(`child table is missing column "%s"`, column.Name)
		case !own.Type.Equal(column.Type):
			return mismatch(`child table "%s" has different type for column "%s"`, table.Name, column.Name)
		case own.Collation != column.Collation:
			return pgerr.New(pgerr.CollationMismatch,
				`child table "%s" has different collation for column "%s"`, table.Name, column.Name)
		case column.NotNull && !own.NotNull:
			return mismatch(`column "%s" in child table must be marked NOT NULL`, column.Name)
		case column.Generated != nil && own.Generated == nil:
			return mismatch(`column "%s" in child table must be a generated column`, column.Name)
		case column.Generated == nil && own.Generated != nil:
			return mismatch(`column "%s" in child table must not be a generated column`, column.Name)
		}
	}
	for _, check := range parent.Checks {
		own := table.Check(check.Name)
		if own == nil {
			return mismatch(`child table is missing constraint "%s"`, check.Name)
		}
		if same, err := c.sameCondition(table, own.Condition, check.Condition.Rehomed(parent, table)); err != nil ||
			!same {
			return cmp.Or[error](err, mismatch(`child table "%s" has different definition for check constraint "%s"`,
				table.Name, check.Name))
		}
	}
	return nil
}

func (c *Context) sameCondition(table *catalog.Relation, a, b *catalog.StoredSQL) (bool, error) {
	binder := c.Session.Binder()
	row := binder.Row(table)
	first, firstErr := binder.Check(&catalog.Check{Condition: a}, table, row)
	second, secondErr := binder.Check(&catalog.Check{Condition: b}, table, row)
	return plan.Equal(first, second), cmp.Or(firstErr, secondErr)
}

func (c *Context) detachPartition(parent *catalog.Relation, detach *pg.PartitionCmd) (err error) {
	if parent, err = c.partitionedTable(parent, tableNotPartitioned); err != nil {
		return err
	}
	table, err := c.Names.Existing(detach.Name)
	switch {
	case err != nil:
		return err
	case table.Bound == nil || table.Bound.Parent != parent.ID:
		return pgerr.New(pgerr.UndefinedTable,
			`relation "%s" is not a partition of relation "%s"`, table.Name, parent.Name)
	}
	return editor{c}.Detach(table)
}

func (e editor) Detach(table *catalog.Relation) error {
	c := e.c
	if err := c.validate().Unreferenced(table); err != nil {
		return err
	}
	if err := trigger.Disinherit(c.Edit(), table); err != nil {
		return err
	}
	table = c.relation(table.ID).Clone()
	table.Bound = nil
	for _, column := range table.Columns {
		if column.Identity != 0 {
			column.Identity, column.Default = 0, nil
		}
	}
	for _, key := range table.ForeignKeys {
		key.Parent = 0
	}
	for _, index := range c.Names.Catalog.Indexes(table.ID) {
		freed := *index
		freed.Parent = 0
		if err := c.put(&freed); err != nil {
			return err
		}
	}
	return c.save(table)
}
