// Package catalog holds the schema objects of a database, versioned with transactions.
package catalog

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"weak"

	"qserver/internal/catalog/sorted"
	"qserver/internal/types"
)

// Catalog is the objects of one database at one moment. It never changes: With
// and Without return another that shares most of its memory, so a statement
// holds a catalog for free and a transaction's private one is a few nodes.
// Storage decides which catalog a transaction sees, and locks names and objects.
//
// A change or a look-up takes time in step with what it touches, and with the logarithm of the rest. Only All visits
// every object, so no work that is about one table may use it: it follows a link instead.
type Catalog struct {
	contents
	// reads is set by Recording. Every look-up must then tell it, by noteRead or noteWideRead.
	reads   *Reads
	derived sync.Map
	// lastChange lets DDL and its transaction, which each apply every change, do the work once.
	lastChange atomic.Pointer[change]
}

// change is a call of With or Without. It keeps no catalog alive, or an old snapshot would hold all later ones.
type change struct {
	old, object Object
	result      weak.Pointer[Catalog]
}

type contents struct {
	version       uint64
	lastStep      *step
	database      types.OID
	byID          sorted.Map[types.OID, Object]
	byName        sorted.Map[Name, types.OID]
	links         linkSet
	partitionSets sorted.Map[types.OID, *partitionSet]
}

var lastVersion atomic.Uint64

// Of returns a catalog of the given objects.
func Of(objects ...Object) *Catalog {
	c := &Catalog{contents: contents{
		version: lastVersion.Add(1), lastStep: new(step), database: DefaultDatabase,
		byID: sorted.New[types.OID, Object](cmp.Compare), byName: sorted.New[Name, types.OID](compareNames),
		links: newLinkSet(), partitionSets: sorted.New[types.OID, *partitionSet](cmp.Compare),
	}}
	for _, object := range objects {
		c = c.With(object)
	}
	return c
}

// New returns the catalog of a new database, which has the schema public.
func New() *Catalog { return Of(&Schema{ID: PublicSchema, Name: "public"}) }

// Version is a stamp that no catalog with other objects has, in this process. See Reads for a finer test.
func (c *Catalog) Version() uint64 { return c.version }

func compareNames(a, b Name) int {
	if a.Space != b.Space || a.Parent != b.Parent {
		return cmp.Or(cmp.Compare(a.Space, b.Space), cmp.Compare(a.Parent, b.Parent))
	}
	return strings.Compare(a.Text, b.Text)
}

// AppendKey appends bytes that stand for the name, and order names by scope and then by text.
func (n Name) AppendKey(dst []byte) []byte {
	return append(binary.BigEndian.AppendUint32(append(dst, byte(n.Space)), uint32(n.Parent)), n.Text...)
}

// With returns a catalog that has an object, in place of any with its ID. No other object may have its name.
func (c *Catalog) With(object Object) *Catalog {
	return c.replace(c.byID.Get(object.Identity().ID), object)
}

// Without returns a catalog that lacks an object.
func (c *Catalog) Without(id types.OID) *Catalog {
	if old := c.byID.Get(id); old != nil {
		return c.replace(old, nil)
	}
	return c
}

// replace returns a catalog in which one object has taken the place of another. Either may be nil.
func (c *Catalog) replace(old, object Object) *Catalog {
	c.noteWideRead()
	if last := c.lastChange.Load(); last != nil && last.old == old && last.object == object {
		if result := last.result.Value(); result != nil {
			return result
		}
	}
	next := &Catalog{contents: c.contents}
	next.apply(old, object)
	c.lastChange.Store(&change{old, object, weak.Make(next)})
	return next
}

// WithAll is With for each of many objects. It leaves far less garbage among the catalog's nodes.
func (c *Catalog) WithAll(objects []Object) *Catalog {
	c.noteWideRead()
	next := &Catalog{contents: c.contents}
	next.setDraft(true)
	for _, object := range objects {
		next.apply(next.byID.Get(object.Identity().ID), object)
	}
	next.setDraft(false)
	return next
}

func (c *contents) setDraft(isDraft bool) {
	c.byID = c.byID.AsDraft(isDraft)
	c.byName = c.byName.AsDraft(isDraft)
	c.links.named = c.links.named.AsDraft(isDraft)
	for kind := range c.links.unnamed {
		c.links.unnamed[kind] = c.links.unnamed[kind].AsDraft(isDraft)
	}
}

// apply is replace within a new catalog.
func (c *Catalog) apply(old, object Object) {
	c.version = lastVersion.Add(1)
	var before, after Identity
	if old != nil {
		before = old.Identity()
	}
	if object != nil {
		after = object.Identity()
		c.byID = c.byID.With(after.ID, object)
	} else {
		c.byID = c.byID.Without(before.ID)
	}
	if old != nil && before != after {
		c.byName = c.byName.Without(before.Name)
	}
	if object != nil && before != after {
		c.byName = c.byName.With(after.Name, after.ID)
	}
	c.lastStep = c.lastStep.followedBy(cmp.Or(before.ID, after.ID))
	c.relink(old, object)
	c.repartition(old, object)
}

// Object returns the object with an ID, or nil.
func (c *Catalog) Object(id types.OID) Object {
	if c.reads != nil {
		noteRead(c, id, func(c *Catalog) []Object { return []Object{c.Object(id)} })
	}
	return c.byID.Get(id)
}

// Named returns the object with a name, or nil.
func (c *Catalog) Named(name Name) Object {
	if c.reads != nil {
		noteRead(c, name, func(c *Catalog) []Object { return []Object{c.Named(name)} })
	}
	return c.byID.Get(c.byName.Get(name))
}

type namePrefix Name

// namedLike returns the objects whose names have the scope of one, and begin with its text.
func namedLike[T Object](c *Catalog, prefix Name) (objects []T) {
	if c.reads != nil {
		noteRead(c, namePrefix(prefix), func(c *Catalog) []Object { return namedLike[Object](c, prefix) })
	}
	for name, id := range c.byName.From(prefix) {
		if name.Space != prefix.Space || name.Parent != prefix.Parent || !strings.HasPrefix(name.Text, prefix.Text) {
			break
		}
		objects = append(objects, c.byID.Get(id).(T))
	}
	return objects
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

// All yields the objects of one kind, such as *Relation, in the order of their IDs. For a kind with a name space
// apart from that of relations, it visits no others.
func All[T Object](c *Catalog) iter.Seq[T] {
	c.noteWideRead()
	if space, isApart := spaceOf[T](); isApart {
		return slices.Values(allIn[T](c, space))
	}
	return func(yield func(T) bool) {
		for _, object := range c.byID.All() {
			if wanted, ok := object.(T); ok && !yield(wanted) {
				return
			}
		}
	}
}

func spaceOf[T Object]() (space NameSpace, isApart bool) {
	var kind T
	switch Object(kind).(type) {
	case *Schema:
		return SchemaNames, true
	case *Role:
		return RoleNames, true
	case *Database:
		return DatabaseNames, true
	case *Function:
		return FunctionNames, true
	case *Enum, *Domain, *Range:
		return TypeNames, true
	}
	return 0, false
}

func allIn[T Object](c *Catalog, space NameSpace) (objects []T) {
	var ids []types.OID
	for name, id := range c.byName.From(Name{Space: space}) {
		if name.Space != space {
			break
		}
		ids = append(ids, id)
	}
	slices.Sort(ids)
	for _, id := range ids {
		if wanted, ok := c.byID.Get(id).(T); ok {
			objects = append(objects, wanted)
		}
	}
	return objects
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
