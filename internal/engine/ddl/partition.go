package ddl

import (
	"fmt"
	"reflect"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/depend"
	"qserver/internal/catalog/partition"
	"qserver/internal/engine/ddl/trigger"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

// partitionedTable returns the table that a partition is to join. It saves it
// anew, so that its writers wait, and then start again and see the change.
func (c *Context) partitionedTable(parent *catalog.Relation, refusal string) (*catalog.Relation, error) {
	if !parent.ShowsPartitions() {
		return nil, pgerr.New(pgerr.InvalidObjectDefinition, refusal, parent.Name)
	}
	err := c.save(parent)
	return c.relation(parent.ID), err
}

const tableNotPartitioned = `table "%s" is not partitioned`

// bound gives a table its place among a parent's partitions.
func (c *Context) bound(table, parent *catalog.Relation, spec *pg.PartitionBoundSpec) (err error) {
	if table.Bound, err = c.readBound(parent, spec); err != nil {
		return err
	}
	if err := c.checkNewPartition(table, parent); err != nil {
		values := slices.Concat(spec.Listdatums, spec.Lowerdatums)
		if len(values) > 0 && values[0].GetAConst() != nil {
			return pgerr.From(err).At(values[0].GetAConst().Location)
		}
		return pgerr.From(err).At(spec.Location)
	}
	return nil
}

func (c *Context) checkNewPartition(table, parent *catalog.Relation) error {
	if c.isTemporary(table) != c.isTemporary(parent) {
		kinds := map[bool]string{true: "temporary", false: "permanent"}
		return pgerr.New(pgerr.WrongObjectType, `cannot create a %s relation as partition of %s relation "%s"`,
			kinds[c.isTemporary(table)], kinds[c.isTemporary(parent)], parent.Name)
	}
	return partition.Of(c.Names.Catalog, parent).CheckNew(table.Name, table.Bound, c.Kernels.Env)
}

// partitionOf begins the definition of a table that is created as a partition.
func (c *Context) partitionOf(d *tableDefinition, create *pg.CreateStmt) error {
	parent, err := c.owned(create.InhRelations[0].GetRangeVar())
	if err != nil {
		return err
	}
	if err := requireUnused(c, parent, "CREATE TABLE .. PARTITION OF"); err != nil {
		return err
	}
	if !isTable(parent) {
		return pgerr.New(pgerr.WrongObjectType, `inherited relation "%s" is not a table or foreign table`, parent.Name)
	}
	if parent, err = c.partitionedTable(parent, `"%s" is not partitioned`); err != nil {
		return err
	}
	if err := d.inheritColumns(parent); err != nil {
		return err
	}
	return c.bound(d.table, parent, create.Partbound)
}

// inheritColumns gives a new partition its parent's columns. They draw on the parent's sequences.
func (d *tableDefinition) inheritColumns(parent *catalog.Relation) error {
	if err := d.copyColumns(like{parent, likeGenerated | likeConstraints}); err != nil {
		return err
	}
	for i, column := range parent.Columns {
		d.table.Columns[i].Default, d.table.Columns[i].Identity = column.Default, column.Identity
	}
	return nil
}

// amendColumn applies what PARTITION OF says of an inherited column.
func (d *tableDefinition) amendColumn(definition *pg.ColumnDef) error {
	amended := &declaredColumn{Column: d.table.Column(definition.Colname)}
	if amended.Column == nil {
		return pgerr.New(pgerr.UndefinedColumn, `column "%s" does not exist`, definition.Colname)
	}
	if err := amended.readClauses(d.table, definition.Constraints); err != nil {
		return err
	}
	if amended.source != nil && amended.source.Contype != pg.ConstrType_CONSTR_DEFAULT {
		return pgerr.Unsupported("an identity or generated column of a partition's own").At(amended.source.Location)
	}
	d.columns, d.constraints = append(d.columns, amended), append(d.constraints, amended.constraints...)
	return nil
}

// inheritKeys gives a partition each index and foreign key of its parent, unless it has its like, and its triggers.
func (c *Context) inheritKeys(table *catalog.Relation) error {
	parent := c.Names.Catalog.Parent(table)
	table.Upsert = parent.Upsert
	for _, index := range c.Names.Catalog.Indexes(parent.ID) {
		if err := c.inheritIndex(table, parent, index); err != nil {
			return err
		}
	}
	for _, key := range parent.ForeignKeys {
		if err := c.inheritForeignKey(table, parent, key, false); err != nil {
			return err
		}
	}
	if err := c.save(table); err != nil {
		return err
	}
	return trigger.Inherit(c.Edit(), table)
}

func (c *Context) inheritIndex(table, parent *catalog.Relation, index *catalog.Index) error {
	wanted := copyIndex(index, parent, table)
	wanted.Parent, wanted.Provisional, wanted.Clustered = index.ID, c.isOnly && !parent.IsHypertable(), index.Clustered
	for _, own := range c.Names.Catalog.Indexes(table.ID) {
		key := table.EnforcingKey(own.ID)
		hasSameColumns := own.Predicate == nil && wanted.Predicate == nil && (key == nil) == (wanted.key == nil) &&
			slices.EqualFunc(own.Terms, wanted.Terms, func(a, b catalog.IndexTerm) bool {
				return a.Column != 0 && a.Column == b.Column
			}) &&
			(key == nil || actsLike(key, wanted.key))
		if own.Parent == 0 && (hasSameColumns || wanted.hasShapeOf(own, table)) {
			adopted := *own
			adopted.Parent = index.ID
			return c.put(&adopted)
		}
	}
	return c.addIndex(table, wanted)
}

func (c *Context) inheritForeignKey(table, parent *catalog.Relation, key *catalog.ForeignKey, isAnnounced bool) error {
	wanted := *key
	wanted.Parent, wanted.Columns, wanted.DeleteSets = key.ID,
		parent.Counterparts(key.Columns, table), parent.Counterparts(key.DeleteSets, table)
	for _, own := range table.ForeignKeys {
		if own.Parent == 0 && own.Key == key.Key && slices.Equal(own.Columns, wanted.Columns) &&
			slices.Equal(own.Referenced, key.Referenced) &&
			own.OnUpdate == key.OnUpdate && own.OnDelete == key.OnDelete &&
			own.MatchFull == key.MatchFull && !own.NotValid {
			own.Parent = key.ID
			return c.save(table)
		}
	}
	if table.HasConstraint(wanted.Name) {
		wanted.Name = ""
	}
	return c.addForeignKey(table, &wanted, isAnnounced)
}

// saveFamily saves a table and its partitions anew, so that their writers wait, and then start again.
func (c *Context) saveFamily(table *catalog.Relation) error {
	for _, member := range c.Names.Catalog.Family(table) {
		if err := c.save(member); err != nil {
			return err
		}
	}
	return nil
}

// eachPartition visits a clone of each direct partition of a table.
func (c *Context) eachPartition(table *catalog.Relation, visit func(*catalog.Relation) error) error {
	if table.Partitioning == nil {
		return nil
	}
	for _, child := range c.Names.Catalog.Partitions(table.ID) {
		if err := visit(c.relation(child.ID).Clone()); err != nil {
			return err
		}
	}
	return nil
}

// completeFamily makes sure that a new table takes no row from a default partition, and makes the partitions that it
// lists.
func (c *Context) completeFamily(table *catalog.Relation, clauses *parser.TableClauses) error {
	if table.Bound != nil {
		if err := c.claimFromDefault(table, false); err != nil {
			return err
		}
	}
	if clauses == nil {
		return nil
	}
	for _, definition := range clauses.Partitions {
		if err := c.addNamedPartition(table, definition); err != nil {
			return err
		}
	}
	return nil
}

// addNamedPartition makes a partition that a parent's own definition, or ADD PARTITION, describes.
func (c *Context) addNamedPartition(parent *catalog.Relation, definition parser.PartitionDefinition) error {
	name := definition.Name
	if definition.Default {
		name = "default"
	}
	table := &catalog.Relation{
		ID: c.Store.NewOID(), Schema: parent.Schema, Name: partition.TableName(parent.Name, name), Kind: catalog.Table,
	}
	spec := &pg.PartitionBoundSpec{
		Strategy: string(catalog.ByList), IsDefault: definition.Default,
		Listdatums: definition.Values, Location: definition.Location,
	}
	if err := c.bound(table, parent, spec); err != nil {
		return err
	}
	table.Bound.Name = definition.Name
	if err := c.definePartition(table, parent); err != nil {
		return err
	}
	return c.claimFromDefault(c.relation(table.ID), true)
}

func (c *Context) definePartition(table, parent *catalog.Relation) error {
	d := &tableDefinition{table: table}
	if err := d.inheritColumns(parent); err != nil {
		return err
	}
	if err := c.defineTable(d); err != nil {
		return err
	}
	// Thousands of partitions need not each have a copy of the columns. An edit clones them first.
	sharing, columns := *c.relation(table.ID), c.relation(parent.ID).Columns
	if !reflect.DeepEqual(sharing.Columns, columns) {
		return nil
	}
	sharing.Columns = slices.Clip(columns)
	return c.write(&sharing)
}

// AutoPartition makes the partition that AUTO has found a row to need. It takes no lock that keeps out other writers
// of the parent: the caller has made sure that none is making the same partition.
func (c *Context) AutoPartition(parent *catalog.Relation, bound *catalog.Bound) (*catalog.Relation, error) {
	table := &catalog.Relation{ID: c.Store.NewOID(), Schema: parent.Schema, Kind: catalog.Table, Bound: bound}
	if parent.IsHypertable() {
		table.Schema = c.Names.Catalog.Schema(catalog.ChunkSchema).ID
	}
	// The name may be in use, as by a partition of a table that once had the parent's name.
	for number, short := 1, bound.Name; table.Name == ""; number++ {
		name := table.Identity().Name
		name.Text = partition.TableName(parent.Name, short)
		if err := c.Storage.LockName(c.Ctx, name); err != nil {
			return nil, err
		}
		if c.Storage.LatestCatalog().Named(name) == nil {
			table.Name = name.Text
		}
		short = fmt.Sprintf("%s_%d", bound.Name, number)
	}
	defer c.onBehalfOf(c.ownerID(parent))()
	err := c.definePartition(table, parent)
	return c.relation(table.ID), err
}

// OwnCommand returns the runner of a statement of qserver's own, or nil if it is not one of this package's.
func OwnCommand(command parser.Command) Runner {
	switch command := command.(type) {
	case *parser.AddPartition:
		return untagged((*Context).addPartition, command)
	case *parser.DropPartition:
		return untagged((*Context).dropPartition, command)
	}
	return nil
}

func (c *Context) addPartition(add *parser.AddPartition) error {
	parent, err := c.alteredRelation(add.Table, add.MissingOK)
	if parent == nil {
		return err
	}
	if parent, err = c.partitionedTable(parent, tableNotPartitioned); err != nil {
		return err
	}
	if err := requireIdle(c, parent, "ALTER TABLE"); err != nil {
		return err
	}
	return c.addNamedPartition(parent, add.Partition)
}

func (c *Context) dropPartition(drop *parser.DropPartition) error {
	parent, err := c.alteredRelation(drop.Table, drop.MissingOK)
	if parent == nil {
		return err
	}
	if parent, err = c.partitionedTable(parent, tableNotPartitioned); err != nil {
		return err
	}
	dropped, err := partition.Named(c.Names.Catalog, parent, drop.Partition)
	if err != nil {
		return err
	}
	return c.dropParts(pg.DropBehavior_DROP_RESTRICT, depend.Whole(dropped))
}
