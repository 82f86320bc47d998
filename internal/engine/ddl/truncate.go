package ddl

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/pgerr"
	"qserver/internal/storage/lock"
	"qserver/internal/types"
)

func (c *Context) truncate(truncate *pg.TruncateStmt) (tag string, err error) {
	tables, err := c.truncatedTables(truncate)
	if err != nil {
		return "", err
	}
	for _, table := range tables {
		if err := requireIdle(c, table, "TRUNCATE"); err != nil {
			return "", err
		}
		// A trigger sees the rows that are about to go, and has no weaker lock to deadlock with.
		if len(table.Triggers) > 0 {
			if err := c.Storage.LockTable(c.Ctx, table, lock.AccessExclusive, lock.Wait); err != nil {
				return "", err
			}
		}
	}
	return "TRUNCATE TABLE", c.Session.Truncating(tables, func() error {
		for _, table := range tables {
			if err := c.Storage.Truncate(c.Ctx, table); err != nil {
				return err
			}
			if truncate.RestartSeqs {
				if err := c.restartSequences(table); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (c *Context) truncatedTables(truncate *pg.TruncateStmt) (tables []*catalog.Relation, err error) {
	isListed := map[types.OID]bool{}
	for _, name := range truncate.Relations {
		switch table, err := c.usable(name.GetRangeVar(), privilege.Truncate); {
		case err != nil:
			return nil, err
		case !isTable(table):
			return nil, catalog.NotA(table, catalog.Table)
		case c.isTemporary(table) && table.Schema != c.Names.OwnSchema():
			return nil, pgerr.New(pgerr.FeatureNotSupported, "cannot truncate temporary tables of other sessions")
		case table.ShowsPartitions() && !name.GetRangeVar().Inh:
			return nil, pgerr.New(pgerr.WrongObjectType, "cannot truncate only a partitioned table")
		default:
			for _, member := range c.Names.Catalog.Family(table) {
				if !isListed[member.ID] {
					tables, isListed[member.ID] = append(tables, member), true
				}
			}
		}
	}
	// A key that refers to a table refers to its partitions too.
	isSearched := map[types.OID]bool{}
	for i := 0; i < len(tables); i++ {
		for above := tables[i]; above != nil && !isSearched[above.ID]; above = c.Names.Catalog.Parent(above) {
			isSearched[above.ID] = true
			for _, child := range c.Names.Catalog.DirectReferrers(above.ID) {
				if isListed[child.ID] {
					continue
				}
				if err := c.cascadeTruncate(truncate, child, tables[i]); err != nil {
					return nil, err
				}
				tables, isListed[child.ID] = append(tables, child), true
			}
		}
	}
	return tables, nil
}

// cascadeTruncate fails unless a statement may also empty a table that refers to one which it empties.
func (c *Context) cascadeTruncate(truncate *pg.TruncateStmt, child, parent *catalog.Relation) error {
	if truncate.Behavior != pg.DropBehavior_DROP_CASCADE {
		return pgerr.New(pgerr.FeatureNotSupported, "cannot truncate a table referenced in a foreign key constraint").
			WithDetail(`Table "%s" references "%s".`, child.Name, parent.Name).
			WithHint(`Truncate table "%s" at the same time, or use TRUNCATE ... CASCADE.`, child.Name)
	}
	if err := c.rights().Require(child, privilege.Truncate); err != nil {
		return err
	}
	c.notice(`truncate cascades to table "%s"`, child.Name)
	return nil
}

func (c *Context) restartSequences(table *catalog.Relation) error {
	for _, sequence := range c.Names.Catalog.Sequences(table.ID) {
		restarted := *sequence
		restarted.Counter, restarted.First = c.Store.NewOID(), sequence.Start
		if err := c.put(&restarted); err != nil {
			return err
		}
	}
	return nil
}
