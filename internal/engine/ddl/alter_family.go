package ddl

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
)

// A partition has its parent's columns, under the same names, and its
// constraints. ALTER passes each change down, and refuses one that would part them.

// checkFamily refuses an action that would leave a table and its partitions unlike. recurses is false under ONLY.
func (c *Context) checkFamily(table *catalog.Relation, command *pg.AlterTableCmd, recurses bool) error {
	kind, column := command.Subtype, table.Column(command.Name)
	changesColumn := kind == pg.AlterTableType_AT_DropColumn || kind == pg.AlterTableType_AT_AlterColumnType
	if parent := c.Names.Catalog.Parent(table); parent != nil {
		if err := c.checkNotInherited(table, parent, command); err != nil {
			return err
		}
	}
	switch {
	case changesColumn && column != nil:
		for _, member := range c.Names.Catalog.Family(table) {
			if member.IsInPartitionKey(table.Counterpart(column.ID, member)) {
				return pgerr.New(pgerr.InvalidTableDefinition,
					`cannot %s column "%s" because it is part of the partition key of relation "%s"`,
					verbOf(kind), column.Name, member.Name)
			}
		}
	case kind == pg.AlterTableType_AT_DetachPartition && command.Def.GetPartitionCmd().Concurrent:
		return pgerr.Unsupported("DETACH PARTITION ... CONCURRENTLY")
	}
	// A key is added to the partitions even under ONLY, since it could not hold otherwise.
	mustRecurse := changesColumn || kind == pg.AlterTableType_AT_AddColumn || kind == pg.AlterTableType_AT_SetNotNull ||
		command.Def.GetConstraint().GetContype() == pg.ConstrType_CONSTR_CHECK
	if mustRecurse && !recurses && c.Names.Catalog.HasPartitions(table.ID) {
		return pgerr.New(pgerr.InvalidTableDefinition, "the change must be made to the partitions too").
			WithHint("Do not specify the ONLY keyword.")
	}
	return nil
}

func verbOf(kind pg.AlterTableType) string {
	if kind == pg.AlterTableType_AT_DropColumn {
		return "drop"
	}
	return "alter"
}

func (c *Context) checkNotInherited(table, parent *catalog.Relation, command *pg.AlterTableCmd) error {
	inherited := parent.Column(command.Name)
	switch kind := command.Subtype; kind {
	case pg.AlterTableType_AT_AddColumn:
		return pgerr.New(pgerr.WrongObjectType, "cannot add column to a partition")
	case pg.AlterTableType_AT_DropColumn, pg.AlterTableType_AT_AlterColumnType, pg.AlterTableType_AT_DropExpression:
		if inherited != nil {
			return pgerr.New(pgerr.InvalidTableDefinition,
				`cannot %s inherited column "%s"`, verbOf(kind), inherited.Name)
		}
	case pg.AlterTableType_AT_DropNotNull:
		if inherited != nil && inherited.NotNull {
			return pgerr.New(pgerr.InvalidTableDefinition,
				`column "%s" is marked NOT NULL in parent table`, inherited.Name)
		}
	case pg.AlterTableType_AT_AddIdentity, pg.AlterTableType_AT_SetIdentity, pg.AlterTableType_AT_DropIdentity:
		return pgerr.New(pgerr.InvalidTableDefinition, "cannot change the identity of a column of a partition")
	case pg.AlterTableType_AT_DropConstraint:
		if isInherited(c.Names.Catalog, table, command.Name) {
			return pgerr.New(pgerr.InvalidTableDefinition,
				`cannot drop inherited constraint "%s" of relation "%s"`, command.Name, table.Name)
		}
	default:
	}
	return nil
}

// isInherited reports whether a table has a constraint on account of its parent.
func isInherited(objects *catalog.Catalog, table *catalog.Relation, name string) bool {
	if index, ok := objects.Object(constraints(table)[name]).(*catalog.Index); ok {
		return index.Parent != 0
	}
	parent := objects.Parent(table)
	return (parent != nil && parent.Check(name) != nil) ||
		slices.ContainsFunc(table.ForeignKeys, func(key *catalog.ForeignKey) bool {
			return key.Name == name && key.Parent != 0
		})
}

// alterPartitions repeats an ALTER TABLE action on a table's partitions. ADD and DROP are not handled here: the
// code that adds a column or constraint recurses itself, and a drop cascades to the partitions' copies.
func (c *Context) alterPartitions(table *catalog.Relation, command *pg.AlterTableCmd) error {
	var repeat func(child *catalog.Relation) error
	switch command.Subtype {
	case pg.AlterTableType_AT_ColumnDefault, pg.AlterTableType_AT_SetNotNull, pg.AlterTableType_AT_DropNotNull,
		pg.AlterTableType_AT_SetExpression, pg.AlterTableType_AT_DropExpression:
		repeat = func(child *catalog.Relation) error { return actions[command.Subtype].run(c, child, command) }
	case pg.AlterTableType_AT_ValidateConstraint:
		repeat = func(child *catalog.Relation) error {
			if !child.HasConstraint(command.Name) {
				return nil
			}
			return c.validateConstraint(child, command)
		}
	case pg.AlterTableType_AT_AddIdentity, pg.AlterTableType_AT_SetIdentity, pg.AlterTableType_AT_DropIdentity:
		repeat = func(child *catalog.Relation) error {
			own, source := child.Column(command.Name), table.Column(command.Name)
			own.Identity, own.Default = source.Identity, source.Default
			return c.save(child)
		}
	default:
		return nil
	}
	return c.eachPartition(table, func(child *catalog.Relation) error {
		if err := repeat(child); err != nil {
			return err
		}
		return c.alterPartitions(c.relation(child.ID), command)
	})
}

// inheritColumn gives a table's partitions the column that it has gained.
func (c *Context) inheritColumn(table *catalog.Relation, added *catalog.Column) error {
	return c.eachPartition(table, func(child *catalog.Relation) error {
		column := new(*added)
		if err := addColumn(child, column); err != nil {
			return err
		}
		column.Generated, column.Missing = added.Generated.Rehomed(table, child), nil
		return c.completeColumn(child, column)
	})
}
