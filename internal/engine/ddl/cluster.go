package ddl

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/engine/option"
	"qserver/internal/pgerr"
	"qserver/internal/storage/lock"
)

func (c *Context) cluster(statement *pg.ClusterStmt) error {
	verbose, err := readClusterOptions(statement.Params)
	if err != nil {
		return err
	}
	if statement.Relation == nil {
		marked := slices.Collect(catalog.All[*catalog.Index](c.Names.Catalog))
		marked = slices.DeleteFunc(marked, func(index *catalog.Index) bool { return !index.Clustered })
		return c.clusterEach(marked, verbose)
	}
	table, err := c.maintained(statement.Relation, "cluster")
	if err != nil {
		return err
	}
	index := c.Names.Catalog.ClusteredIndex(table.ID)
	if statement.Indexname != "" {
		index, err = c.clusterIndex(table, statement.Indexname)
	}
	switch {
	case err != nil:
		return err
	case index == nil:
		return pgerr.New(pgerr.UndefinedObject, `there is no previously clustered index for table "%s"`, table.Name)
	case table.Partitioning != nil:
		return c.clusterEach(c.leafIndexes(index), verbose)
	}
	return c.clusterTable(table, index, verbose)
}

func readClusterOptions(options []*pg.Node) (verbose bool, err error) {
	for _, each := range option.List(options) {
		if each.Defname != "verbose" {
			return false, each.Fail(pgerr.SyntaxError, `unrecognized CLUSTER option "%s"`, each.Defname)
		}
		if verbose, err = each.Bool(); err != nil {
			return false, err
		}
	}
	return verbose, nil
}

// maintained returns the table or materialized view that CLUSTER or REINDEX names, if the role may maintain it.
func (c *Context) maintained(name *pg.RangeVar, verb string) (*catalog.Relation, error) {
	table, err := c.Names.Readable(name)
	switch {
	case err != nil:
		return nil, err
	case !isTable(table) && table.Kind != catalog.MaterializedView:
		return nil, pgerr.New(pgerr.WrongObjectType, `"%s" is not a table or materialized view`, table.Name)
	case c.isOthersTemporary(table):
		return nil, pgerr.New(pgerr.FeatureNotSupported, "cannot %s temporary tables of other sessions", verb)
	}
	return table, c.rights().Require(table, privilege.Maintain)
}

func (c *Context) isOthersTemporary(table *catalog.Relation) bool {
	return c.isTemporary(table) && table.Schema != c.Names.OwnSchema()
}

// clusterIndex returns the index of a name, if a table can be put in its order.
func (c *Context) clusterIndex(table *catalog.Relation, name string) (*catalog.Index, error) {
	named := c.Names.RelationIn(table.Schema, name)
	if named == nil {
		return nil, pgerr.New(pgerr.UndefinedObject, `index "%s" for table "%s" does not exist`, name, table.Name)
	}
	switch index, isIndex := c.Names.Catalog.Object(named.ID).(*catalog.Index); {
	case !isIndex:
		return nil, catalog.NotA(named, catalog.IndexRelation)
	case index.Table != table.ID:
		return nil, pgerr.New(pgerr.WrongObjectType, `"%s" is not an index for table "%s"`, name, table.Name)
	case index.Method == "gist":
		return nil, pgerr.Unsupported("clustering on a gist index")
	case index.Method != defaultIndexMethod:
		return nil, pgerr.New(pgerr.FeatureNotSupported,
			`cannot cluster on index "%s" because access method does not support clustering`, name)
	case index.Predicate != nil:
		return nil, pgerr.New(pgerr.FeatureNotSupported, `cannot cluster on partial index "%s"`, name)
	default:
		return index, nil
	}
}

// leafIndexes returns the parts of an index that are on tables with rows of their own.
func (c *Context) leafIndexes(whole *catalog.Index) (parts []*catalog.Index) {
	for _, leaf := range c.Names.Catalog.Leaves(c.relation(whole.Table)) {
		for _, index := range c.Names.Catalog.Indexes(leaf.ID) {
			if c.Names.Catalog.IsPartOf(index.ID, whole.ID) {
				parts = append(parts, index)
			}
		}
	}
	return parts
}

// clusterEach clusters the tables of some indexes, but for those that the role may not maintain.
func (c *Context) clusterEach(indexes []*catalog.Index, verbose bool) error {
	if err := c.Session.ForbidBlock("CLUSTER"); err != nil {
		return err
	}
	for _, index := range indexes {
		switch table := c.relation(index.Table); {
		case c.isOthersTemporary(table):
		case c.rights().Held(table)&privilege.Maintain == 0:
			c.Session.Notify(pgerr.Notice(pgerr.SeverityWarning, pgerr.Warning,
				`permission denied to cluster "%s", skipping it`, table.Name))
		default:
			if err := c.clusterTable(table, index, verbose); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Context) clusterTable(table *catalog.Relation, index *catalog.Index, verbose bool) error {
	defer c.onBehalfOf(c.ownerID(table))()
	if verbose {
		c.Session.Notify(pgerr.Notice(pgerr.SeverityInfo, pgerr.SuccessfulCompletion,
			`clustering "%s.%s" using sequential scan and sort`, c.Names.SchemaName(table), table.Name))
	}
	if err := c.Storage.LockTable(c.Ctx, table, lock.AccessExclusive, lock.Wait); err != nil {
		return err
	}
	if err := c.markClustered(table, index); err != nil {
		return err
	}
	return c.Storage.Cluster(c.Ctx, c.relation(table.ID))
}

// markClustered makes an index, or none, the one that a table is kept in the order of.
func (c *Context) markClustered(table *catalog.Relation, chosen *catalog.Index) error {
	// The table is saved even if it stays the same, so that two transactions cannot each mark an index.
	if err := c.save(table); err != nil {
		return err
	}
	for _, index := range c.Names.Catalog.Indexes(table.ID) {
		if marked := *index; marked.Clustered != (index == chosen) {
			marked.Clustered = index == chosen
			if err := c.put(&marked); err != nil {
				return err
			}
		}
	}
	if chosen != nil && lacksHiddenColumns(table, chosen) {
		return c.storeExpressions(table.Clone(), chosen)
	}
	return c.eachPartition(table, func(chunk *catalog.Relation) error {
		for _, part := range c.Names.Catalog.Indexes(chunk.ID) {
			if chosen != nil && part.Parent == chosen.ID {
				return c.markClustered(chunk, part)
			}
		}
		return c.markClustered(chunk, nil)
	})
}

// alterCluster carries out CLUSTER ON and SET WITHOUT CLUSTER. Compaction then moves the rows.
func (c *Context) alterCluster(table *catalog.Relation, command *pg.AlterTableCmd) (err error) {
	var index *catalog.Index
	if command.Subtype == pg.AlterTableType_AT_ClusterOn {
		index, err = c.clusterIndex(table, command.Name)
	}
	switch {
	case err != nil:
		return err
	case table.ShowsPartitions():
		return pgerr.New(pgerr.FeatureNotSupported, "cannot mark index clustered in partitioned table")
	}
	return c.markClustered(table, index)
}
