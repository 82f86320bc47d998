package catalog

import (
	"slices"

	iradix "github.com/hashicorp/go-immutable-radix/v2"

	"qserver/internal/types"
)

// A link leads from something to an object that names it, so that adding a
// table to a catalog of thousands need not go through them all.
type linkKind byte

const (
	// toIndex, toSequence and toReferrer lead from a table to its indexes, its sequences and the tables whose foreign keys refer to it.
	toIndex linkKind = iota
	toSequence
	toReferrer
	// toConstrained leads from a constraint's name in a schema to each table that has it.
	toConstrained
)

// linkPrefix begins the key of each link of a kind from one place. The linked object's ID ends it.
func linkPrefix(kind linkKind, from types.OID, name string) []byte {
	return append(slices.Concat([]byte{byte(kind)}, idKey(from), []byte(name)), 0)
}

// linksTo returns the keys of the links to an object, which may be nil.
func linksTo(object Object) map[string]bool {
	keys := map[string]bool{}
	add := func(kind linkKind, from types.OID, name string) {
		keys[string(append(linkPrefix(kind, from, name), idKey(object.Identity().ID)...))] = true
	}
	switch o := object.(type) {
	case *Index:
		add(toIndex, o.Table, "")
	case *Sequence:
		add(toSequence, o.Table, "")
	case *Relation:
		for _, check := range o.Checks {
			add(toConstrained, o.Schema, check.Name)
		}
		for _, key := range o.Keys {
			if !key.IndexOnly {
				add(toConstrained, o.Schema, key.Name)
			}
		}
		for _, key := range o.ForeignKeys {
			add(toConstrained, o.Schema, key.Name)
			add(toReferrer, key.Table, "")
		}
	}
	return keys
}

// relinked returns the links as they are once one object has taken the place of another. Either may be nil.
func (c *Catalog) relinked(old, object Object) *iradix.Tree[types.OID] {
	links, before, after := c.byLink, linksTo(old), linksTo(object)
	for key := range before {
		if !after[key] {
			links, _, _ = links.Delete([]byte(key))
		}
	}
	for key := range after {
		if !before[key] {
			links, _, _ = links.Insert([]byte(key), object.Identity().ID)
		}
	}
	return links
}

// linked returns the objects that links lead to, in the order of their IDs.
func linked[T Object](c *Catalog, kind linkKind, from types.OID, name string) (objects []T) {
	c.byLink.Root().WalkPrefix(linkPrefix(kind, from, name), func(_ []byte, id types.OID) (stop bool) {
		objects = append(objects, c.Object(id).(T))
		return false
	})
	return objects
}

// HasConstraint reports whether any table in a schema has a constraint with a name.
func (c *Catalog) HasConstraint(schema types.OID, name string) bool {
	return len(linked[*Relation](c, toConstrained, schema, name)) > 0
}
