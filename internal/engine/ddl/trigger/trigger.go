// Package trigger runs the statements that create, rename, switch and drop triggers.
//
// A trigger is part of its relation, so each of these puts a changed copy of that. A row trigger of a partitioned table
// has a clone in each partition, which follows it. The chunks of a hypertable have none: they use their table's.
package trigger

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/depend"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/engine/names"
	"qserver/internal/pgerr"
)

// Command returns the runner of a statement, or nil if it is not one of this package's.
func Command(node *pg.Node) edit.Runner {
	switch {
	case node.GetCreateTrigStmt() != nil:
		return edit.Untagged(create, node.GetCreateTrigStmt())
	case node.GetDropStmt().GetRemoveType() == pg.ObjectType_OBJECT_TRIGGER:
		return edit.Untagged(drop, node.GetDropStmt())
	case node.GetRenameStmt().GetRenameType() == pg.ObjectType_OBJECT_TRIGGER:
		return func(c *edit.Context) (string, error) { return "ALTER TRIGGER", rename(c, node.GetRenameStmt()) }
	}
	return nil
}

func missing(table *catalog.Relation, name string) error {
	return pgerr.New(pgerr.UndefinedObject, `trigger "%s" for table "%s" does not exist`, name, table.Name)
}

func duplicate(table *catalog.Relation, name, complaint string) error {
	return pgerr.New(pgerr.DuplicateObject, `trigger "%s" for relation "%s" %s`, name, table.Name, complaint)
}

func partOf(table *catalog.Relation, t *catalog.Trigger) depend.Part {
	return depend.Part{Object: table.ID, Constraint: t.ID}
}

// save puts a clone whose triggers have changed. Whoever may change those need not own the table, or its partitions.
func save(c *edit.Context, table *catalog.Relation) error {
	defer c.OnBehalfOf(c.Names.Role)()
	table.SortTriggers()
	return c.Put(table.Clone())
}

// eachPartition visits a clone of each direct partition that has clones of a table's row triggers.
func eachPartition(c *edit.Context, table *catalog.Relation, visit func(*catalog.Relation) error) error {
	if !table.ShowsPartitions() {
		return nil
	}
	for _, child := range c.Names.Catalog.Partitions(table.ID) {
		if err := visit(child.Clone()); err != nil {
			return err
		}
	}
	return nil
}

// find returns the trigger that DROP or COMMENT names, with its table, if the role owns that.
func find(c *edit.Context, name *pg.Node) (*catalog.Relation, *catalog.Trigger, error) {
	parts := names.Strings(name.GetList().Items)
	table, err := c.Names.ExistingDotted(parts[:len(parts)-1])
	if err != nil {
		return nil, nil, err
	}
	t := table.Trigger(parts[len(parts)-1])
	switch {
	case t == nil:
		return nil, nil, missing(table, parts[len(parts)-1])
	case !c.Names.Rights().Owns(table):
		return nil, nil, pgerr.New(pgerr.InsufficientPrivilege, "must be owner of relation %s", table.Name)
	}
	return table, t, nil
}

// Subject returns what COMMENT ON TRIGGER is about.
func Subject(c *edit.Context, name *pg.Node) (catalog.Subject, error) {
	table, t, err := find(c, name)
	if err != nil {
		return catalog.Subject{}, err
	}
	return catalog.Subject{Object: table.ID, Constraint: t.ID}, nil
}

func drop(c *edit.Context, drop *pg.DropStmt) error {
	table, t, err := find(c, drop.Objects[0])
	parts := names.Strings(drop.Objects[0].GetList().Items)
	written := strings.Join(parts[:len(parts)-1], ".")
	switch {
	case drop.MissingOk && pgerr.Is(err, pgerr.UndefinedObject):
		c.Notice(`trigger "%s" for relation "%s" does not exist, skipping`, parts[len(parts)-1], written)
		return nil
	case pgerr.Is(err, pgerr.UndefinedTable) || pgerr.Is(err, pgerr.InvalidSchemaName):
		return c.SkipOrFail(drop.MissingOk, pgerr.SuccessfulCompletion, err)
	case err != nil:
		return err
	case t.Parent != 0:
		return Required(c, partOf(table, t), table, t)
	}
	return c.Drop(drop.Behavior, partOf(table, t))
}

// Required returns the error for dropping a part that exists only for a trigger, or for the one that it is a clone of.
func Required(c *edit.Context, part depend.Part, table *catalog.Relation, t *catalog.Trigger) error {
	owner := partOf(table, t)
	if part == owner {
		owner = depend.Part{Object: table.Bound.Parent, Constraint: t.Parent}
	}
	return pgerr.New(pgerr.DependentObjectsStillExist, "cannot drop %s because %s requires it",
		c.Describe(part), c.Describe(owner)).WithHint("You can drop %s instead.", c.Describe(owner))
}

func rename(c *edit.Context, rename *pg.RenameStmt) error {
	table, err := c.Owned(rename.Relation)
	if err != nil {
		return err
	}
	if err := requireTableOrView(table); err != nil {
		return err
	}
	table = table.Clone()
	switch t := table.Trigger(rename.Subname); {
	case t == nil:
		return missing(table, rename.Subname)
	case t.Parent != 0:
		// PostgreSQL 17 gives this error no code of its own.
		return pgerr.New(pgerr.InternalError, `cannot rename trigger "%s" on table "%s"`, t.Name, table.Name).
			WithHint(`Rename the trigger on the partitioned table "%s" instead.`, c.Names.Catalog.Parent(table).Name)
	case t.Name == rename.Newname:
		return nil
	default:
		return renameWithClones(c, table, t, rename.Newname)
	}
}

func renameWithClones(c *edit.Context, table *catalog.Relation, t *catalog.Trigger, name string) error {
	if table.Trigger(name) != nil {
		return duplicate(table, name, "already exists")
	}
	t.Name = name
	if err := save(c, table); err != nil || !t.ForEachRow {
		return err
	}
	return eachPartition(c, table, func(child *catalog.Relation) error {
		return renameWithClones(c, child, child.CloneOf(t), name)
	})
}
