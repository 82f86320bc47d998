package catalog

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"qserver/internal/catalog/sorted"
	"qserver/internal/types"
)

// link leads from an ID, a name or both to an object that has them in its definition. The links are a catalog's
// secondary indexes: they are derived from its objects, and never stored.
type link struct {
	name     string
	from, to types.OID
	kind     linkKind
}

type linkKind byte

const (
	// toDependent leads from each of an object's Dependencies.
	toDependent linkKind = iota
	// toIndex, toSequence and toReferrer lead from a table to its indexes, to its sequences, and to the tables whose
	// foreign keys refer to it.
	toIndex
	toSequence
	toReferrer
	// toDeclaringReferrer is toReferrer without the keys that partitions inherit.
	toDeclaringReferrer
	// toPartition leads from a table or an index to its direct partitions, and toSubpartitioned from a table to those
	// that are partitioned in turn.
	toPartition
	toSubpartitioned
	// toOwner leads from the ID of a check, a foreign key or an array type to the object that it is part of.
	toOwner
	// toDefaulted leads from a defaultSlot to each table with a default that falls into it.
	toDefaulted
	// toScheduled leads from SystemSchema to each relation that has a background job.
	toScheduled
	// toRollup leads from a table to the roll-ups over it, and toFrozen from a roll-up to its FrozenBuckets.
	toRollup
	toFrozen

	// The other kinds have a name. toShortNamed leads from a table and a Bound's Name to the partition.
	toShortNamed
	// toConstrained leads from a schema and a constraint's name to each table or domain that has it.
	toConstrained
	// toTriggered leads from a table and a triggeredName to each direct partition that has such a row trigger.
	toTriggered
	// toNamed leads from a name alone to the schemas that have it, and to what has it in any schema.
	toNamed
)

// linkSet is the links of a catalog. Most have no name, and those are kept small and free of pointers.
type linkSet struct {
	unnamed [toShortNamed]sorted.Map[linkEnds, struct{}]
	named   sorted.Map[link, struct{}]
}

type linkEnds struct{ from, to types.OID }

func newLinkSet() (s linkSet) {
	for kind := range s.unnamed {
		s.unnamed[kind] = sorted.New[linkEnds, struct{}](func(a, b linkEnds) int {
			return cmp.Compare(uint64(a.from)<<32|uint64(a.to), uint64(b.from)<<32|uint64(b.to))
		})
	}
	s.named = sorted.New[link, struct{}](compareLinks)
	return s
}

func (s *linkSet) add(l link) {
	if l.kind < toShortNamed {
		s.unnamed[l.kind] = s.unnamed[l.kind].With(linkEnds{l.from, l.to}, struct{}{})
	} else {
		s.named = s.named.With(l, struct{}{})
	}
}

func (s *linkSet) remove(l link) {
	if l.kind < toShortNamed {
		s.unnamed[l.kind] = s.unnamed[l.kind].Without(linkEnds{l.from, l.to})
	} else {
		s.named = s.named.Without(l)
	}
}

// targets yields the IDs that links lead to, in order.
func (s *linkSet) targets(kind linkKind, from types.OID, name string) iter.Seq[types.OID] {
	return func(yield func(types.OID) bool) {
		if kind < toShortNamed {
			for each := range s.unnamed[kind].From(linkEnds{from: from}) {
				if each.from != from || !yield(each.to) {
					return
				}
			}
			return
		}
		for each := range s.named.From(link{kind: kind, from: from, name: name}) {
			if each.kind != kind || each.from != from || each.name != name || !yield(each.to) {
				return
			}
		}
	}
}

func compareLinks(a, b link) int {
	switch {
	case a.kind != b.kind:
		return cmp.Compare(a.kind, b.kind)
	case a.name != b.name:
		return strings.Compare(a.name, b.name)
	}
	return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to))
}

// linkList gathers the links to one object.
type linkList struct {
	to  types.OID
	all []link
}

// add passes over a link that leads from nothing.
func (l *linkList) add(kind linkKind, from types.OID, name string) {
	if from != 0 || name != "" {
		l.all = append(l.all, link{kind: kind, from: from, name: name, to: l.to})
	}
}

// linksTo returns the links to an object, which may be nil, in order.
func linksTo(object Object) []link {
	if object == nil {
		return nil
	}
	l := linkList{to: object.Identity().ID}
	for _, id := range object.Dependencies() {
		l.add(toDependent, id, "")
	}
	switch o := object.(type) {
	case *Schema:
		l.add(toNamed, 0, o.Name)
	case *Function:
		l.add(toNamed, 0, o.Name)
	case *Index:
		l.add(toNamed, 0, o.Name)
		l.add(toIndex, o.Table, "")
		l.add(toPartition, o.Parent, "")
	case *Sequence:
		l.add(toNamed, 0, o.Name)
		l.add(toSequence, o.Table, "")
	case *Range:
		l.add(toNamed, 0, o.Name)
		l.add(toOwner, o.ArrayOID, "")
	case *Enum:
		l.add(toNamed, 0, o.Name)
		l.add(toOwner, o.ArrayType, "")
	case *ExtensionType:
		l.add(toNamed, 0, TypeOf(o).Name)
		l.add(toOwner, TypeOf(o).ArrayOID, "")
	case *Domain:
		l.add(toOwner, o.ArrayType, "")
		l.addRelation(o.AsTable())
	case *Relation:
		l.addRelation(o)
	}
	slices.SortFunc(l.all, compareLinks)
	return slices.Compact(l.all)
}

func (l *linkList) addRelation(r *Relation) {
	l.add(toNamed, 0, r.Name)
	l.add(toOwner, r.ArrayType, "")
	for _, column := range r.Columns {
		if column.Source() != nil && r.Kind != DomainRelation {
			l.add(toDefaulted, defaultSlot(r.ID, column.ID), "")
		}
	}
	for _, check := range r.Checks {
		l.add(toConstrained, r.Schema, check.Name)
		l.add(toOwner, check.ID, "")
	}
	l.addTriggers(r)
	for _, policy := range r.Security.Policies {
		l.add(toOwner, policy.ID, "")
	}
	for _, key := range r.EnforcingKeys() {
		if !key.IndexOnly {
			l.add(toConstrained, r.Schema, key.Name)
		}
	}
	for _, key := range r.ForeignKeys {
		l.add(toConstrained, r.Schema, key.Name)
		l.add(toOwner, key.ID, "")
		l.add(toReferrer, key.Table, "")
		if key.Parent == 0 {
			l.add(toDeclaringReferrer, key.Table, "")
		}
	}
	l.addRollup(r)
	if r.Retention != "" || r.Rollup != nil {
		l.add(toScheduled, SystemSchema, "")
	}
	if r.Bound == nil {
		return
	}
	l.add(toPartition, r.Bound.Parent, "")
	if r.Bound.Name != "" {
		l.add(toShortNamed, r.Bound.Parent, r.Bound.Name)
	}
	if r.Partitioning != nil {
		l.add(toSubpartitioned, r.Bound.Parent, "")
	}
}

// relink changes the links of a new catalog, in which one object has taken the place of another. Either may be nil.
func (c *Catalog) relink(old, object Object) {
	before, after := linksTo(old), linksTo(object)
	for _, each := range before {
		if _, stays := slices.BinarySearchFunc(after, each, compareLinks); !stays {
			c.links.remove(each)
		}
	}
	for _, each := range after {
		if _, exists := slices.BinarySearchFunc(before, each, compareLinks); !exists {
			c.links.add(each)
		}
	}
}

// linked returns the objects that links lead to, in the order of their IDs.
func linked[T Object](c *Catalog, kind linkKind, from types.OID, name string) (objects []T) {
	if c.reads != nil {
		noteRead(c, link{kind: kind, from: from, name: name}, func(c *Catalog) []Object {
			return linked[Object](c, kind, from, name)
		})
	}
	for id := range c.links.targets(kind, from, name) {
		objects = append(objects, c.byID.Get(id).(T))
	}
	return objects
}

// isLinked reports whether linked would return anything.
func (c *Catalog) isLinked(kind linkKind, from types.OID, name string) bool {
	c.noteWideRead()
	for range c.links.targets(kind, from, name) {
		return true
	}
	return false
}

// linkedByName returns the objects that links lead to from the names in a range, which includes its ends.
func (c *Catalog) linkedByName(kind linkKind, low, high string) (objects []Object) {
	c.noteWideRead()
	for each := range c.links.named.From(link{kind: kind, name: low}) {
		if each.kind != kind || each.name > high {
			break
		}
		objects = append(objects, c.byID.Get(each.to))
	}
	return objects
}

// Dependents returns the objects that depend directly on one, in the order of their IDs.
func (c *Catalog) Dependents(id types.OID) []Object { return linked[Object](c, toDependent, id, "") }

// HasConstraint reports whether any table or domain in a schema has a constraint with a name.
func (c *Catalog) HasConstraint(schema types.OID, name string) bool {
	return c.isLinked(toConstrained, schema, name)
}

// Constrained returns the tables and domains, in any schema, that have a constraint with a name from low to high.
// One with several is listed for each.
func (c *Catalog) Constrained(low, high string) []Object {
	return c.linkedByName(toConstrained, low, high)
}

// NamedWithin returns the schemas, and the objects in any schema, that have a name from low to high.
func (c *Catalog) NamedWithin(low, high string) []Object { return c.linkedByName(toNamed, low, high) }

// Scheduled returns the relations that have a background job.
func (c *Catalog) Scheduled() []*Relation { return linked[*Relation](c, toScheduled, SystemSchema, "") }

// DirectReferrers returns the tables whose foreign keys name a table. See also Referrers.
func (c *Catalog) DirectReferrers(table types.OID) []*Relation {
	return linked[*Relation](c, toReferrer, table, "")
}

// DeclaringReferrers is DirectReferrers without the partitions that only inherit such a key.
func (c *Catalog) DeclaringReferrers(table types.OID) []*Relation {
	return linked[*Relation](c, toDeclaringReferrer, table, "")
}

// IsReferenced reports whether any foreign key names a table.
func (c *Catalog) IsReferenced(table types.OID) bool { return c.isLinked(toReferrer, table, "") }

// OwnerOf returns the object that a check, a foreign key, an array type or a DefaultID is part of, or nil.
func (c *Catalog) OwnerOf(part types.OID) Object {
	for _, owner := range linked[Object](c, toOwner, part, "") {
		return owner
	}
	if defaults := c.defaultsIn(part &^ (defaultsInSlot - 1)); int(part%defaultsInSlot) < len(defaults) {
		return c.Object(defaults[part%defaultsInSlot].table)
	}
	return nil
}
