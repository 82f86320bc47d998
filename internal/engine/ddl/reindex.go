package ddl

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/names"
	"qserver/internal/engine/option"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// reindex computes the expressions of indexes again. The rest of an index follows from immutable
// segments, and so cannot go stale or bloat.
func (c *Context) reindex(statement *pg.ReindexStmt) error {
	concurrently, err := readReindexOptions(statement.Params)
	if err == nil && concurrently {
		err = c.Session.ForbidBlock("REINDEX CONCURRENTLY")
	}
	if err != nil {
		return err
	}
	var indexes []*catalog.Index
	switch statement.Kind {
	case pg.ReindexObjectType_REINDEX_OBJECT_INDEX:
		indexes, err = c.reindexedIndex(statement.Relation)
	case pg.ReindexObjectType_REINDEX_OBJECT_TABLE:
		indexes, err = c.reindexedTable(statement.Relation, concurrently)
	case pg.ReindexObjectType_REINDEX_OBJECT_SCHEMA:
		indexes, err = c.reindexedSchema(statement.Name)
	default:
		indexes, err = c.reindexedDatabase(statement, concurrently)
	}
	if err != nil {
		return err
	}
	return c.recompute(indexes)
}

func readReindexOptions(options []*pg.Node) (concurrently bool, err error) {
	for _, each := range option.List(options) {
		switch each.Defname {
		case "verbose":
			_, err = each.Bool()
		case "concurrently":
			concurrently, err = each.Bool()
		case "tablespace":
			var name string
			if name, err = each.Text(); err == nil {
				err = checkIndexStorage(nil, name)
			}
		default:
			err = each.Fail(pgerr.SyntaxError, `unrecognized REINDEX option "%s"`, each.Defname)
		}
		if err != nil {
			return false, err
		}
	}
	return concurrently, nil
}

func (c *Context) reindexedIndex(name *pg.RangeVar) ([]*catalog.Index, error) {
	named, err := c.Names.Existing(name)
	if err != nil {
		return nil, err
	}
	index, isIndex := c.Names.Catalog.Object(named.ID).(*catalog.Index)
	if !isIndex {
		return nil, catalog.NotA(named, catalog.IndexRelation)
	}
	switch table := c.relation(index.Table); {
	case c.rights().Held(table)&privilege.Maintain == 0:
		return nil, pgerr.New(pgerr.InsufficientPrivilege, "permission denied for index %s", index.Name)
	case c.isOthersTemporary(table):
		return nil, pgerr.New(pgerr.FeatureNotSupported, "cannot reindex temporary tables of other sessions")
	case table.Partitioning != nil:
		return c.leafIndexes(index), c.Session.ForbidBlock("REINDEX INDEX")
	}
	return []*catalog.Index{index}, nil
}

func (c *Context) reindexedTable(name *pg.RangeVar, concurrently bool) (indexes []*catalog.Index, _ error) {
	table, err := c.maintained(name, "reindex")
	if err != nil || system.Holds(table.ID) {
		return nil, err
	}
	if table.Partitioning != nil {
		for _, leaf := range c.Names.Catalog.Leaves(table) {
			indexes = append(indexes, c.Names.Catalog.Indexes(leaf.ID)...)
		}
		return indexes, c.Session.ForbidBlock("REINDEX TABLE")
	}
	switch indexes = c.Names.Catalog.Indexes(table.ID); {
	case len(indexes) > 0:
	case concurrently:
		c.notice(`table "%s" has no indexes that can be reindexed concurrently`, table.Name)
	default:
		c.notice(`table "%s" has no indexes to reindex`, table.Name)
	}
	return indexes, nil
}

func (c *Context) reindexedSchema(name string) ([]*catalog.Index, error) {
	if err := c.Session.ForbidBlock("REINDEX SCHEMA"); err != nil {
		return nil, err
	}
	schema := c.Names.Schema(name)
	if schema == nil {
		return nil, names.NoSuchSchema(name)
	}
	indexes := slices.DeleteFunc(c.allIndexes(), func(index *catalog.Index) bool { return index.Schema != schema.ID })
	return indexes, c.mayMaintainAll(schema)
}

func (c *Context) reindexedDatabase(statement *pg.ReindexStmt, concurrently bool) (indexes []*catalog.Index, _ error) {
	command, isSystem := "REINDEX DATABASE", statement.Kind == pg.ReindexObjectType_REINDEX_OBJECT_SYSTEM
	if isSystem {
		command = "REINDEX SYSTEM"
	} else {
		indexes = c.allIndexes()
	}
	if err := c.Session.ForbidBlock(command); err != nil {
		return nil, err
	}
	database := c.Names.Catalog.Object(c.Names.Catalog.DatabaseID())
	switch {
	case isSystem && concurrently:
		return nil, pgerr.New(pgerr.FeatureNotSupported, "cannot reindex system catalogs concurrently")
	case statement.Name != "" && statement.Name != database.Identity().Name.Text:
		return nil, pgerr.New(pgerr.FeatureNotSupported, "can only reindex the currently open database")
	}
	return indexes, c.mayMaintainAll(database)
}

// mayMaintainAll fails unless the role may maintain every table of a schema or a database.
func (c *Context) mayMaintainAll(container catalog.Object) error {
	if c.rights().Inherits(catalog.MaintainAllData) {
		return nil
	}
	return c.requireOwner(container)
}

func (c *Context) allIndexes() []*catalog.Index {
	indexes := slices.Collect(catalog.All[*catalog.Index](c.Names.Catalog))
	return slices.DeleteFunc(indexes, func(index *catalog.Index) bool {
		return c.isOthersTemporary(c.relation(index.Table))
	})
}

// recompute rewrites each table for which one of some indexes has, or should have, hidden columns.
func (c *Context) recompute(indexes []*catalog.Index) error {
	done := map[types.OID]bool{}
	for _, index := range indexes {
		table := c.relation(index.Table)
		hasHidden := slices.ContainsFunc(table.AllKeys(), func(key *catalog.Key) bool {
			return key.ID == index.ID && len(key.Hidden) > 0
		})
		if done[table.ID] || table.Partitioning != nil || (!hasHidden && !lacksHiddenColumns(table, index)) {
			continue
		}
		done[table.ID] = true
		restore := c.onBehalfOf(c.ownerID(table))
		err := c.storeExpressions(table.Clone(), c.Names.Catalog.Indexes(table.ID)...)
		if restore(); err != nil {
			return err
		}
	}
	return nil
}
