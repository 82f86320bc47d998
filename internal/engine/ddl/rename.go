package ddl

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/ddl/routines"
	"qserver/internal/engine/names"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Everything refers to objects and columns by ID, so a new name changes only the object that has it.

func (c *Context) rename(rename *pg.RenameStmt) (tag string, err error) {
	said := rename.RenameType
	switch said {
	case pg.ObjectType_OBJECT_SCHEMA:
		return alterTag(said), c.renameSchema(rename.Subname, rename.Newname)
	case pg.ObjectType_OBJECT_DOMCONSTRAINT:
		return alterTag(pg.ObjectType_OBJECT_DOMAIN), c.renameDomainCheck(rename)
	case pg.ObjectType_OBJECT_COLUMN, pg.ObjectType_OBJECT_ATTRIBUTE:
		said = rename.RelationType
	case pg.ObjectType_OBJECT_TABCONSTRAINT:
		said = pg.ObjectType_OBJECT_TABLE
	case pg.ObjectType_OBJECT_TABLE, pg.ObjectType_OBJECT_VIEW,
		pg.ObjectType_OBJECT_MATVIEW, pg.ObjectType_OBJECT_SEQUENCE, pg.ObjectType_OBJECT_INDEX:
	default:
		return alterTag(said), c.relocateNamed(said, rename.Object, 0, rename.Newname)
	}
	tag = alterTag(said)
	if said == pg.ObjectType_OBJECT_INDEX {
		// For history's sake, ALTER INDEX renames anything that ALTER TABLE does.
		said = pg.ObjectType_OBJECT_TABLE
	}
	switch relation, err := c.alteredAs(said, rename.Relation, rename.MissingOk); {
	case relation == nil:
		return tag, err
	case rename.RenameType == pg.ObjectType_OBJECT_TABCONSTRAINT:
		return tag, c.renameConstraint(relation.Clone(), rename.Subname, rename.Newname)
	case rename.Subname != "":
		return tag, c.renameColumn(relation.Clone(), rename.Subname, rename.Newname)
	default:
		return tag, c.renameRelation(relation, rename.Newname)
	}
}

func alterTag(kind pg.ObjectType) string { return "ALTER " + parser.ObjectName(kind) }

func (c *Context) renameSchema(from, to string) error {
	schema := c.Names.Catalog.Schema(from)
	switch {
	case schema == nil:
		return names.NoSuchSchema(from)
	case c.Names.Schema(to) != nil:
		return catalog.Name{Space: catalog.SchemaNames, Text: to}.Taken()
	case schema.Temporary:
		return pgerr.Unsupported("renaming a temporary schema")
	}
	renamed := *schema
	renamed.Name = to
	return cmp.Or(checkSchemaName(to), c.put(&renamed))
}

func (c *Context) renameRelation(relation *catalog.Relation, name string) error {
	if other := c.Names.RelationIn(relation.Schema, name); other != nil {
		return other.Identity().Name.Taken()
	}
	if index, ok := c.Names.Catalog.Object(relation.ID).(*catalog.Index); ok {
		table := c.relation(index.Table).Clone()
		if key := table.EnforcingKey(index.ID); key != nil {
			if err := requireNoConstraint(table, name); err != nil && !key.IndexOnly {
				return err
			}
			key.Name = name
			if err := c.save(table); err != nil {
				return err
			}
		}
	}
	return c.relocate(c.Names.Catalog.Object(relation.ID), relation.Schema, name)
}

// relocate gives an object that lies in a schema another schema or name.
func (c *Context) relocate(object catalog.Object, schema types.OID, name string) error {
	switch o := object.(type) {
	case *catalog.Relation:
		o = o.Clone()
		o.Schema, o.Name, object = schema, name, o
	case *catalog.Sequence:
		o = new(*o)
		o.Schema, o.Name, object = schema, name, o
	case *catalog.Domain:
		o = o.Clone()
		o.Schema, o.Name, object = schema, name, o
	case *catalog.Range:
		o = new(*o)
		o.Schema, o.Name, object = schema, name, o
	case *catalog.Collation:
		o = new(*o)
		o.Schema, o.Name, object = schema, name, o
	case *catalog.Enum:
		o = new(*o)
		o.Schema, o.Name, object = schema, name, o
	case *catalog.Function:
		o = new(*o)
		o.Schema, o.Name, object = schema, name, o
	case *catalog.Index:
		o = new(*o)
		o.Schema, o.Name, object = schema, name, o
	}
	return c.put(object)
}

// relocateNamed renames or moves an object that is not a relation. A zero schema or an empty name stays as it is.
func (c *Context) relocateNamed(kind pg.ObjectType, written *pg.Node, schema types.OID, name string) error {
	find := dropKinds[kind]
	if find == nil {
		return pgerr.Unsupported("%s", alterTag(kind))
	}
	object, _, err := find(c, written)
	if err != nil {
		return err
	}
	old := object.Identity().Name
	if f, ok := object.(*catalog.Function); ok {
		old.Text = f.Name
	}
	return c.relocate(object, cmp.Or(schema, old.Parent), cmp.Or(name, old.Text))
}

func (c *Context) renameColumn(relation *catalog.Relation, from, to string) error {
	column := relation.Column(from)
	switch {
	case relation.Kind == catalog.SequenceRelation || relation.Kind == catalog.IndexRelation:
		return wrongKind(relation, `cannot rename columns of relation "%s"`)
	case column != nil && relation.Bound != nil && c.Names.Catalog.Parent(relation).Column(from) != nil:
		return pgerr.New(pgerr.InvalidTableDefinition, `cannot rename inherited column "%s"`, from)
	case column == nil && slices.Contains(catalog.SystemColumnNames, from):
		return pgerr.New(pgerr.FeatureNotSupported, `cannot rename system column "%s"`, from)
	case column == nil:
		return pgerr.New(pgerr.UndefinedColumn, `column "%s" does not exist`, from)
	case relation.Column(to) != nil:
		return columnTaken(relation, to)
	}
	if err := routines.CheckRenameColumn(c.Edit(), relation, column); err != nil {
		return err
	}
	column.Name = to
	if err := cmp.Or(checkColumnName(relation, to), c.save(relation)); err != nil {
		return err
	}
	return c.eachPartition(relation, func(child *catalog.Relation) error { return c.renameColumn(child, from, to) })
}

func (c *Context) renameConstraint(table *catalog.Relation, from, to string) error {
	id, found := constraints(table)[from]
	switch {
	case !found:
		return pgerr.New(pgerr.UndefinedObject, `constraint "%s" for table "%s" does not exist`, from, table.Name)
	case table.EnforcingKey(id) != nil:
		return c.renameRelation(catalog.AsRelation(c.Names.Catalog.Object(id)), to)
	case table.Bound != nil && c.Names.Catalog.Parent(table).Check(from) != nil:
		return pgerr.New(pgerr.InvalidTableDefinition, `cannot rename inherited constraint "%s"`, from)
	case table.HasConstraint(to):
		return requireNoConstraint(table, to)
	}
	for _, check := range table.Checks {
		if check.ID == id {
			check.Name = to
		}
	}
	if t := table.ConstraintTrigger(from); t != nil {
		t.Constraint.Name = to
	}
	for _, key := range table.ForeignKeys {
		if key.ID == id {
			key.Name = to
		}
	}
	if err := c.save(table); err != nil || table.Check(to) == nil {
		return err
	}
	return c.eachPartition(table, func(child *catalog.Relation) error { return c.renameConstraint(child, from, to) })
}

func (c *Context) setSchema(alter *pg.AlterObjectSchemaStmt) (tag string, err error) {
	tag = alterTag(alter.ObjectType)
	var relation *catalog.Relation
	if alter.Relation != nil {
		relation, err = c.alteredAs(alter.ObjectType, alter.Relation, alter.MissingOk)
		if relation == nil {
			return tag, err
		}
	}
	switch schema := c.Names.Schema(alter.Newschema); {
	case alter.Newschema == names.Temporary || schema != nil && schema.Temporary ||
		relation != nil && c.isTemporary(relation):
		return "", pgerr.New(pgerr.FeatureNotSupported, "cannot move objects into or out of temporary schemas")
	case schema == nil:
		return "", names.NoSuchSchema(alter.Newschema)
	case schema.Internal:
		return "", errInternalSchema
	case relation == nil:
		return tag, c.relocateNamed(alter.ObjectType, alter.Object, schema.ID, "")
	default:
		return tag, c.moveRelation(relation, schema)
	}
}

// moveRelation moves a relation, with its indexes and sequences.
func (c *Context) moveRelation(relation *catalog.Relation, schema *catalog.Schema) error {
	moved := []catalog.Object{c.Names.Catalog.Object(relation.ID)}
	if relation.Kind == catalog.IndexRelation {
		return pgerr.New(pgerr.WrongObjectType, `cannot change schema of index "%s"`, relation.Name).
			WithHint("Change the schema of the table instead.")
	}
	if sequence, ok := moved[0].(*catalog.Sequence); ok && sequence.Table != 0 {
		return pgerr.New(pgerr.FeatureNotSupported, "cannot move an owned sequence into another schema").
			WithDetail(`Sequence "%s" is linked to table "%s".`, sequence.Name, c.relation(sequence.Table).Name)
	}
	for _, index := range c.Names.Catalog.Indexes(relation.ID) {
		moved = append(moved, index)
	}
	for _, sequence := range c.Names.Catalog.Sequences(relation.ID) {
		moved = append(moved, sequence)
	}
	if frozen := c.Names.Catalog.FrozenBuckets(relation.ID); frozen != nil {
		moved = append(moved, frozen)
	}
	for _, object := range moved {
		name := object.Identity().Name.Text
		if schema.ID != relation.Schema && c.Names.RelationIn(schema.ID, name) != nil {
			return pgerr.New(pgerr.DuplicateTable, `relation "%s" already exists in schema "%s"`, name, schema.Name)
		}
		if err := c.relocate(object, schema.ID, name); err != nil {
			return err
		}
	}
	return nil
}
