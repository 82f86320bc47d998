// Package catalog holds the schema objects of a database, versioned with transactions.
package catalog

import (
	"encoding/binary"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	iradix "github.com/hashicorp/go-immutable-radix/v2"

	"qserver/internal/types"
)

// Catalog is the objects of one database at one moment. It never changes: With
// and Without return another that shares most of its memory, so a statement
// holds a catalog for free and a transaction's private one is a few nodes.
// Storage decides which catalog a transaction sees, and locks names and objects.
type Catalog struct {
	version      uint64
	database     types.OID
	byID, byName *iradix.Tree[Object]
	byLink       *iradix.Tree[types.OID]
	derived      sync.Map
}

var lastVersion atomic.Uint64

// Of returns a catalog of the given objects.
func Of(objects ...Object) *Catalog {
	c := newCatalog(DefaultDatabase, iradix.New[Object](), iradix.New[Object](), iradix.New[types.OID]())
	for _, object := range objects {
		c = c.With(object)
	}
	return c
}

// New returns the catalog of a new database, which has the schema public.
func New() *Catalog { return Of(&Schema{ID: PublicSchema, Name: "public"}) }

func newCatalog(database types.OID, byID, byName *iradix.Tree[Object], byLink *iradix.Tree[types.OID]) *Catalog {
	return &Catalog{version: lastVersion.Add(1), database: database, byID: byID, byName: byName, byLink: byLink}
}

// Version is a stamp that no other catalog in the process has. A plan is good while it stays the same.
func (c *Catalog) Version() uint64 { return c.version }

func idKey(id types.OID) []byte { return binary.BigEndian.AppendUint32(make([]byte, 0, 4), uint32(id)) }

// AppendKey appends bytes that stand for the name, and order names by scope and then by text.
func (n Name) AppendKey(dst []byte) []byte {
	return append(binary.BigEndian.AppendUint32(append(dst, byte(n.Space)), uint32(n.Parent)), n.Text...)
}

// With returns a catalog that has an object, in place of any with its ID. No other object may have its name.
func (c *Catalog) With(object Object) *Catalog {
	identity := object.Identity()
	byID, old, replaced := c.byID.Insert(idKey(identity.ID), object)
	byName := c.byName
	if replaced && old.Identity().Name != identity.Name {
		byName, _, _ = byName.Delete(old.Identity().Name.AppendKey(nil))
	}
	byName, _, _ = byName.Insert(identity.Name.AppendKey(nil), object)
	return newCatalog(c.database, byID, byName, c.relinked(old, object))
}

// Without returns a catalog that lacks an object.
func (c *Catalog) Without(id types.OID) *Catalog {
	byID, old, found := c.byID.Delete(idKey(id))
	if !found {
		return c
	}
	byName, _, _ := c.byName.Delete(old.Identity().Name.AppendKey(nil))
	return newCatalog(c.database, byID, byName, c.relinked(old, nil))
}

// Object returns the object with an ID, or nil.
func (c *Catalog) Object(id types.OID) Object {
	object, _ := c.byID.Get(idKey(id))
	return object
}

// Named returns the object with a name, or nil.
func (c *Catalog) Named(name Name) Object {
	object, _ := c.byName.Get(name.AppendKey(make([]byte, 0, 80)))
	return object
}

// Schema returns the schema with a name, or nil.
func (c *Catalog) Schema(name string) *Schema {
	schema, _ := c.Named(Name{Space: SchemaNames, Text: name}).(*Schema)
	return schema
}

// SchemaByID returns the schema with an ID, or nil.
func (c *Catalog) SchemaByID(id types.OID) *Schema {
	schema, _ := c.Object(id).(*Schema)
	return schema
}

// Relation returns the relation with a name in a schema, or nil.
func (c *Catalog) Relation(schema types.OID, name string) *Relation {
	relation, _ := c.Named(Name{Space: RelationNames, Parent: schema, Text: name}).(*Relation)
	return relation
}

// RelationByID returns the relation with an ID, or nil.
func (c *Catalog) RelationByID(id types.OID) *Relation {
	relation, _ := c.Object(id).(*Relation)
	return relation
}

// All yields the objects of one kind, such as *Relation, in the order of their IDs.
func All[T Object](c *Catalog) iter.Seq[T] {
	return func(yield func(T) bool) {
		c.byID.Root().Walk(func(_ []byte, object Object) (stop bool) {
			wanted, ok := object.(T)
			return ok && !yield(wanted)
		})
	}
}

// Dependents returns the objects that depend directly on one, in the order of their IDs.
func (c *Catalog) Dependents(id types.OID) []Object {
	var dependents []Object
	for object := range All[Object](c) {
		if slices.Contains(object.Dependencies(), id) {
			dependents = append(dependents, object)
		}
	}
	return dependents
}

// IsTemporary reports whether an object is a temporary schema, or lies within one.
func (c *Catalog) IsTemporary(object Object) bool {
	for ; object != nil; object = c.Object(object.Identity().Name.Parent) {
		if schema, ok := object.(*Schema); ok {
			return schema.Temporary
		}
	}
	return false
}

// Derived returns something that is worked out from a catalog alone, and keeps it with the
// catalog. The key's type is the caller's own, so that no two callers share a key.
func Derived[K comparable, V any](c *Catalog, key K, derive func() V) V {
	value, found := c.derived.Load(key)
	if !found {
		value, _ = c.derived.LoadOrStore(key, derive())
	}
	return value.(V)
}
