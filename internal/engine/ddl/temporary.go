package ddl

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/depend"
	"qserver/internal/engine/names"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// The values of a name's Relpersistence, other than that of a lasting relation.
const (
	temporary = "t"
	unlogged  = "u"
)

// creationSchema returns the schema in which a new object goes. It makes the connection's temporary one when that is
// first needed.
func (c *Context) creationSchema(name *pg.RangeVar) (*catalog.Schema, error) {
	path := c.Names.SearchPath
	isTemporary := name.Schemaname == names.Temporary ||
		name.Schemaname == "" && (name.Relpersistence == temporary || len(path) > 0 && path[0] == names.Temporary)
	if isTemporary {
		name = &pg.RangeVar{
			Catalogname: name.Catalogname, Schemaname: names.Temporary,
			Relname: name.Relname, Relpersistence: name.Relpersistence,
		}
		if c.Names.OwnSchema() == 0 {
			if err := c.put(&catalog.Schema{
				ID: c.Store.NewOID(), Name: c.Names.TemporarySchema, Temporary: true,
			}); err != nil {
				return nil, err
			}
		}
	}
	schema, err := c.Names.CreationSchema(name)
	switch {
	case err == nil && schema.Internal:
		return nil, errInternalSchema
	case err != nil:
		return nil, err
	case schema.Temporary && schema.ID != c.Names.OwnSchema():
		return nil, pgerr.New(pgerr.InvalidTableDefinition,
			"cannot create relations in temporary schemas of other sessions")
	case schema.Temporary && c.Session.IsRestricted():
		// It would outlast the work, and shadow the tables of whoever asked for that.
		return nil, pgerr.New(pgerr.InsufficientPrivilege,
			"cannot create temporary table within security-restricted operation")
	case name.Relpersistence == temporary && !schema.Temporary:
		return nil, pgerr.New(pgerr.InvalidTableDefinition, "cannot create temporary relation in non-temporary schema")
	case name.Relpersistence == unlogged && schema.Temporary:
		return nil, pgerr.New(pgerr.InvalidTableDefinition,
			"only temporary relations may be created in temporary schemas")
	}
	return schema, c.access().MayCreateIn(c.rights(), schema)
}

func (c *Context) isTemporary(object catalog.Object) bool { return c.Names.Catalog.IsTemporary(object) }

// readsTemporary reports whether stored text names a temporary relation.
func readsTemporary(objects *catalog.Catalog, text *catalog.StoredSQL) bool {
	for _, pin := range text.Relations {
		if objects.IsTemporary(objects.Object(pin.ID)) {
			return true
		}
	}
	return false
}

// checkLifetimes refuses a permanent object that depends on a temporary one, which a restart would remove.
func (c *Context) checkLifetimes(object catalog.Object) error {
	if c.Names.OwnSchema() == 0 || c.isTemporary(object) {
		return nil
	}
	if slices.ContainsFunc(object.Dependencies(), func(id types.OID) bool {
		return c.isTemporary(c.Names.Catalog.Object(id))
	}) {
		return pgerr.Unsupported("a permanent object that depends on a temporary one")
	}
	return nil
}

func (c *Context) setCommitAction(table *catalog.Relation, action pg.OnCommitAction) error {
	switch {
	case action == pg.OnCommitAction_ONCOMMIT_NOOP:
	case !c.isTemporary(table):
		return pgerr.New(pgerr.InvalidTableDefinition, "ON COMMIT can only be used on temporary tables")
	case action == pg.OnCommitAction_ONCOMMIT_DELETE_ROWS:
		table.OnCommit = catalog.DeleteRows
	case action == pg.OnCommitAction_ONCOMMIT_DROP:
		table.OnCommit = catalog.DropTable
	}
	if table.OnCommit != catalog.PreserveRows {
		c.Session.ExpectCommitActions()
	}
	return nil
}

// BeforeCommit carries out the ON COMMIT of the connection's temporary tables.
func (c *Context) BeforeCommit() error {
	var emptied []*catalog.Relation
	var dropped []depend.Part
	for _, object := range c.Names.Catalog.Dependents(c.Names.OwnSchema()) {
		switch table, isRelation := object.(*catalog.Relation); {
		case !isRelation:
		case table.OnCommit == catalog.DeleteRows:
			emptied = append(emptied, table)
		case table.OnCommit == catalog.DropTable:
			dropped = append(dropped, depend.Whole(table))
		}
	}
	if child, parent := outsideReferrer(c.Names.Catalog, emptied); child != nil {
		return pgerr.New(pgerr.FeatureNotSupported, "unsupported ON COMMIT and foreign key combination").
			WithDetail(`Table "%s" references "%s", but they do not have the same ON COMMIT setting.`,
				child.Name, parent.Name)
	}
	for _, table := range emptied {
		if c.Storage.RowCount(table) > 0 {
			if err := c.Storage.Truncate(c.Ctx, table); err != nil {
				return err
			}
		}
	}
	return c.dropQuietly(dropped...)
}

// outsideReferrer finds a table outside the list that has a foreign key to one in it.
func outsideReferrer(objects *catalog.Catalog, tables []*catalog.Relation) (child, parent *catalog.Relation) {
	isListed := map[types.OID]bool{}
	for _, table := range tables {
		isListed[table.ID] = true
	}
	for _, parent := range tables {
		for child := range objects.Referrers(parent.ID) {
			if !isListed[child.ID] {
				return child, parent
			}
		}
	}
	return nil, nil
}

// DropTemporary drops all that is in the connection's temporary schema.
func (c *Context) DropTemporary() error {
	var objects []depend.Part
	own := c.Names.OwnSchema()
	for _, object := range c.Names.Catalog.Dependents(own) {
		if object.Identity().Name.Parent == own {
			objects = append(objects, depend.Whole(object))
		}
	}
	return c.dropQuietly(objects...)
}

// DropTemporarySchema drops the connection's temporary schema, with all that is in it.
func (c *Context) DropTemporarySchema() error {
	return c.dropQuietly(depend.Part{Object: c.Names.OwnSchema()})
}
