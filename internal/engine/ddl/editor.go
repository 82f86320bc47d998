package ddl

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/depend"
	"qserver/internal/catalog/privilege"
	"qserver/internal/engine/ddl/access"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/types"
)

// access returns the context in which package access runs, for the same statement.
func (c *Context) access() *access.Context {
	return &access.Context{Names: c.Names, Env: c.Kernels.Env, Store: c.Store, Session: c.Session, Editor: editor{c}}
}

// Edit returns the context in which the other subpackages run, for the same statement.
func (c *Context) Edit() *edit.Context {
	return &edit.Context{
		Ctx: c.Ctx, Parsed: c.Parsed, Names: c.Names, Kernels: c.Kernels, Store: c.Store, Storage: c.Storage,
		Session: c.Session, Editor: editor{c},
	}
}

// editor implements access.Editor and edit.Editor. It keeps the unchecked changes out of Context's exported methods.
type editor struct{ c *Context }

func (e editor) Write(object catalog.Object) error { return e.c.write(object) }
func (e editor) Erase(id types.OID) error          { return e.c.erase(id) }
func (e editor) Describe(part depend.Part) string  { return e.c.describe().part(part) }

func (e editor) Put(object catalog.Object) error                    { return e.c.put(object) }
func (e editor) Owned(name *pg.RangeVar) (*catalog.Relation, error) { return e.c.owned(name) }
func (e editor) OnBehalfOf(role types.OID) (restore func())         { return e.c.onBehalfOf(role) }

func (e editor) Usable(name *pg.RangeVar, needed privilege.Set) (*catalog.Relation, error) {
	return e.c.usable(name, needed)
}

func (e editor) CreationSchema(name *pg.RangeVar) (*catalog.Schema, error) {
	return e.c.creationSchema(name)
}

func (e editor) Drop(behavior pg.DropBehavior, targets ...depend.Part) error {
	return e.c.dropParts(behavior, targets...)
}

func (e editor) Find(kind pg.ObjectType, name *pg.Node) (object catalog.Object, err error) {
	if find := dropKinds[kind]; find != nil {
		object, _, err = find(e.c, name)
	}
	return object, err
}

func (e editor) TypeID(name *pg.TypeName) (types.OID, error) {
	t, err := e.c.Session.Binder().TypeName(name)
	if err != nil {
		return 0, err
	}
	return t.DeclaredOID(), nil
}

// write is put without its checks, for the statements that have rules of their own.
func (c *Context) write(object catalog.Object) error {
	if err := c.Storage.Put(c.Ctx, object); err != nil {
		return err
	}
	c.Names.Catalog = c.Names.Catalog.With(object)
	return nil
}

// erase drops an object with no check, and no care for what depends on it.
func (c *Context) erase(id types.OID) error {
	if err := c.Storage.Drop(c.Ctx, id); err != nil {
		return err
	}
	for _, record := range c.Names.Catalog.AccessRecords(id) {
		c.Names.Catalog = c.Names.Catalog.Without(record.Identity().ID)
	}
	c.Names.Catalog = c.Names.Catalog.Without(id)
	return nil
}
