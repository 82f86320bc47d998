package ddl

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
)

// pg_dump builds the index of a partitioned table in steps: on ONLY the parent,
// then on each partition, and then ALTER INDEX ... ATTACH PARTITION. Here a key
// must hold at every moment, so the first step already gives each partition a
// provisional index, and the second only names it. The primary key of an upsert
// table, which its WITH clause has already made, is declared again in the same way.

// hasShapeOf reports whether an index of a table is the one that d defines, names aside.
func (d indexDefinition) hasShapeOf(own *catalog.Index, table *catalog.Relation) bool {
	sameText := func(a, b *catalog.StoredSQL) bool { return a == b || (a != nil && b != nil && a.Text == b.Text) }
	sameTerm := func(a, b catalog.IndexTerm) bool {
		return a.Column == b.Column && sameText(a.Expression, b.Expression) &&
			a.Descending == b.Descending && a.NullsFirst == b.NullsFirst
	}
	key := table.EnforcingKey(own.ID)
	sameKey := key == d.key || (key != nil && d.key != nil &&
		key.Primary == d.key.Primary && key.IndexOnly == d.key.IndexOnly &&
		actsLike(key, d.key))
	return sameKey && own.Method == d.Method && slices.EqualFunc(own.Terms, d.Terms, sameTerm) &&
		slices.Equal(own.Included, d.Included) && sameText(own.Predicate, d.Predicate)
}

// confirmIndex gives d's name to the provisional index that it defines, and reports whether there is one.
func (c *Context) confirmIndex(table *catalog.Relation, d indexDefinition) (bool, error) {
	isUpsertKey := table.Upsert && d.key != nil && d.key.Primary && d.Name != ""
	for _, own := range c.Names.Catalog.Indexes(table.ID) {
		if d.Parent != 0 || (!own.Provisional && !isUpsertKey) || !d.hasShapeOf(own, table) {
			continue
		}
		confirmed := *own
		confirmed.Name, confirmed.Provisional = cmp.Or(d.Name, own.Name), false
		if key := table.EnforcingKey(own.ID); key != nil {
			key.Name = confirmed.Name
		}
		return true, cmp.Or(c.put(&confirmed), c.save(table))
	}
	return false, nil
}

// attachIndex only checks, since each partition has had its part of the index from the start.
func (c *Context) attachIndex(parent *catalog.Relation, attach *pg.PartitionCmd) error {
	child, err := c.Names.Existing(attach.Name)
	if err != nil {
		return err
	}
	index, isIndex := c.Names.Catalog.Object(child.ID).(*catalog.Index)
	switch {
	case !isIndex:
		return catalog.NotA(child, catalog.IndexRelation)
	case index.Parent != parent.ID:
		return pgerr.New(pgerr.ObjectNotInPrerequisiteState,
			`cannot attach index "%s" as a partition of index "%s"`, child.Name, parent.Name)
	}
	return nil
}
