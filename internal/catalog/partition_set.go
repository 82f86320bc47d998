package catalog

import (
	"cmp"
	"slices"
	"sync/atomic"

	"qserver/internal/types"
)

// partitionSet stands for the direct partitions of one table. Catalogs share one until a partition is added, changed
// or removed, so its identity tells whether that has happened.
type partitionSet struct {
	count int
	// index is nil until it is first asked for. From then on, each set's is derived from that of the last.
	index atomic.Pointer[PartitionIndex]
}

// PartitionIndex is the direct partitions of a table, arranged by their bounds. It never changes.
type PartitionIndex interface {
	// Replace returns an index in which one partition has taken the place of another. Either may be nil.
	Replace(old, partition *Relation) PartitionIndex
}

// PartitionIndex returns the index of a table's partitions. It calls build for the first, and keeps that up to date.
func (c *Catalog) PartitionIndex(table types.OID, build func() PartitionIndex) PartitionIndex {
	set := c.partitionSet(table)
	if set == nil {
		return build()
	}
	if set.index.Load() == nil {
		set.index.CompareAndSwap(nil, new(build()))
	}
	return *set.index.Load()
}

type partitionsOf types.OID

// partitionSet returns nil for a table without partitions.
func (c *Catalog) partitionSet(table types.OID) *partitionSet {
	if c.reads != nil {
		noteRead(c, partitionsOf(table), func(c *Catalog) []*partitionSet {
			return []*partitionSet{c.partitionSet(table)}
		})
	}
	return c.partitionSets.Get(table)
}

// repartition changes the sets of a new catalog, in which one object has taken the place of another.
func (c *Catalog) repartition(old, object Object) {
	asPartition := func(object Object) *Relation {
		if relation, ok := object.(*Relation); ok && relation.Bound != nil {
			return relation
		}
		return nil
	}
	before, after := asPartition(old), asPartition(object)
	if before != nil && after != nil && before.Bound.Parent != after.Bound.Parent {
		c.replacePartition(before, nil)
		before = nil
	}
	if before != nil || after != nil {
		c.replacePartition(before, after)
	}
}

func (c *Catalog) replacePartition(old, partition *Relation) {
	parent, next := cmp.Or(old, partition).Bound.Parent, &partitionSet{}
	if set := c.partitionSets.Get(parent); set != nil {
		next.count = set.count
		if index := set.index.Load(); index != nil {
			next.index.Store(new((*index).Replace(old, partition)))
		}
	}
	switch {
	case old == nil:
		next.count++
	case partition == nil:
		next.count--
	}
	if next.count == 0 {
		c.partitionSets = c.partitionSets.Without(parent)
	} else {
		c.partitionSets = c.partitionSets.With(parent, next)
	}
}

// Partitions returns the direct partitions of a table, in the order of their IDs.
func (c *Catalog) Partitions(table types.OID) []*Relation {
	return linked[*Relation](c, toPartition, table, "")
}

// PartitionObjects is Partitions for a table or an index.
func (c *Catalog) PartitionObjects(id types.OID) []Object {
	return linked[Object](c, toPartition, id, "")
}

// HasPartitions reports whether a table or an index has any.
func (c *Catalog) HasPartitions(id types.OID) bool { return c.isLinked(toPartition, id, "") }

// Subpartitioned returns those of a table's direct partitions that are partitioned in turn.
// To a recording catalog, it is a look-up of all the partitions.
func (c *Catalog) Subpartitioned(table types.OID) []*Relation {
	if c.partitionSet(table) == nil {
		return nil
	}
	return linked[*Relation](c, toSubpartitioned, table, "")
}

// ShortNamed returns the direct partition of a table whose Bound has a Name, or nil.
func (c *Catalog) ShortNamed(table types.OID, name string) *Relation {
	for _, partition := range linked[*Relation](c, toShortNamed, table, name) {
		return partition
	}
	return nil
}

// SamePartitions reports whether a table is known to have the same partitions, at every level, in another catalog.
// It does not visit those that store rows, and may be false where they are the same.
func (c *Catalog) SamePartitions(other *Catalog, table types.OID) bool {
	return c.partitionSet(table) == other.partitionSet(table) &&
		!slices.ContainsFunc(c.Subpartitioned(table), func(r *Relation) bool { return !c.SamePartitions(other, r.ID) })
}
