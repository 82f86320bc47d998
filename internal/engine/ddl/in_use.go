package ddl

import (
	"qserver/internal/catalog"
	"qserver/internal/catalog/depend"
	"qserver/internal/pgerr"
)

// requireIdle refuses a command on a table while rows that it would invalidate are held elsewhere: by a statement that
// this one runs within, or by triggers and checks that the transaction has put off.
func requireIdle(c *Context, table *catalog.Relation, command string) error {
	if err := requireUnused(c, table, command); err != nil {
		return err
	}
	for _, id := range c.Session.AwaitedTables() {
		for awaited := c.relation(id); awaited != nil; awaited = c.Names.Catalog.Parent(awaited) {
			if awaited.ID == table.ID {
				return pgerr.New(pgerr.ObjectInUse,
					`cannot %s "%s" because it has pending trigger events`, command, c.relation(id).Name)
			}
		}
	}
	return nil
}

// requireUnused is requireIdle for a command that leaves the table's rows, and its partitions', as they are.
func requireUnused(c *Context, table *catalog.Relation, command string) error {
	for above := table; above != nil; above = c.Names.Catalog.Parent(above) {
		if c.Storage.IsInUse(above.ID) {
			return pgerr.New(pgerr.ObjectInUse,
				`cannot %s "%s" because it is being used by active queries in this session`, command, table.Name)
		}
	}
	return nil
}

// requireDroppable is requireIdle for the drop of a table, or of one of its columns.
func requireDroppable(c *Context, part depend.Part) error {
	table := c.relation(part.Object)
	switch {
	case table == nil || part.Constraint != 0 || part.IsDefault:
		return nil
	case part.IsWhole():
		return requireIdle(c, table, "DROP TABLE")
	}
	return requireIdle(c, table, "ALTER TABLE")
}
