// Package partition finds the partitions that hold given values.
package partition

import (
	"cmp"
	"slices"
	"sort"

	"qserver/internal/catalog"
	"qserver/internal/types"
)

// Map is the direct partitions of one table, arranged for look-up. It never changes once it is shared.
type Map struct {
	Table    *catalog.Relation
	KeyTypes []*types.Type
	Default  *catalog.Relation

	count int
	// listed is sorted by value, ranges by start, and residues by modulus and remainder.
	listed   []listed
	holdNull *catalog.Relation
	ranges   []keyRange
	residues []*catalog.Relation
}

type listed struct {
	value     types.Value
	partition *catalog.Relation
}

type keyRange struct {
	from, to  []limit
	partition *catalog.Relation
}

// limit is a catalog.RangeLimit with its value decoded.
type limit struct {
	infinite int
	value    types.Value
}

type mapKey types.OID

// Of returns the map of a partitioned table.
func Of(c *catalog.Catalog, table *catalog.Relation) *Map {
	return catalog.Derived(c, mapKey(table.ID), func() *Map { return New(table, c.Partitions(table.ID)) })
}

// New returns the map of a table with the given partitions.
func New(table *catalog.Relation, partitions []*catalog.Relation) *Map {
	m := &Map{Table: table, KeyTypes: table.PartitionKeyTypes()}
	for _, partition := range partitions {
		m.Add(partition)
	}
	return m
}

// Clone returns a copy that is not shared.
func (m *Map) Clone() *Map {
	clone := *m
	clone.listed, clone.ranges, clone.residues = slices.Clone(m.listed), slices.Clone(m.ranges), slices.Clone(m.residues)
	return &clone
}

// Add gives a map that is not shared one more partition.
func (m *Map) Add(partition *catalog.Relation) {
	m.count++
	switch bound := partition.Bound; {
	case bound.Default:
		m.Default = partition
	case m.strategy() == catalog.ByRange:
		m.ranges = insertSorted(m.ranges, keyRange{limitsOf(bound.From), limitsOf(bound.To), partition},
			func(a, b keyRange) int { return m.compareLimits(a.from, b.from) })
	case m.strategy() == catalog.ByHash:
		m.residues = insertSorted(m.residues, partition, func(a, b *catalog.Relation) int {
			return cmp.Or(cmp.Compare(a.Bound.Modulus, b.Bound.Modulus), cmp.Compare(a.Bound.Remainder, b.Bound.Remainder))
		})
	default:
		for _, value := range ListedValues(bound) {
			if value.Null {
				m.holdNull = partition
			} else {
				m.listed = insertSorted(m.listed, listed{value, partition}, func(a, b listed) int { return m.KeyTypes[0].Compare(a.value, b.value) })
			}
		}
	}
}

func insertSorted[T any](sorted []T, item T, compare func(a, b T) int) []T {
	i, _ := slices.BinarySearchFunc(sorted, item, compare)
	return slices.Insert(sorted, i, item)
}

func (m *Map) strategy() catalog.Strategy { return m.Table.Partitioning.Strategy }

// ListedValues returns the values of a list partition's bound.
func ListedValues(bound *catalog.Bound) []types.Value {
	return types.DecodeRecord(nil, types.TextValue(string(bound.Values)))
}

func limitsOf(stored []catalog.RangeLimit) []limit {
	limits := make([]limit, len(stored))
	for i, end := range stored {
		if limits[i].infinite = end.Infinite; end.Infinite == 0 {
			limits[i].value, _ = types.CutPacked(string(end.Value))
		}
	}
	return limits
}

func (m *Map) compareLimits(a, b []limit) int {
	for i, t := range m.KeyTypes {
		if a[i].infinite != 0 || b[i].infinite != 0 {
			return cmp.Compare(a[i].infinite, b[i].infinite)
		}
		if order := t.Compare(a[i].value, b[i].value); order != 0 {
			return order
		}
	}
	return 0
}

func (m *Map) compareKey(key []types.Value, limits []limit) int {
	for i, t := range m.KeyTypes {
		if limits[i].infinite != 0 {
			return -limits[i].infinite
		}
		if order := t.Compare(key[i], limits[i].value); order != 0 {
			return order
		}
	}
	return 0
}

// Route returns the partition that holds the rows with a key, or nil.
func (m *Map) Route(key []types.Value) *catalog.Relation { return cmp.Or(m.claimant(key), m.Default) }

// claimant is Route without the default partition.
func (m *Map) claimant(key []types.Value) *catalog.Relation {
	switch {
	case m.strategy() == catalog.ByHash:
		hash := hashKey(m.KeyTypes, key)
		for _, partition := range m.residues {
			if hash%uint64(partition.Bound.Modulus) == uint64(partition.Bound.Remainder) {
				return partition
			}
		}
	case slices.ContainsFunc(key, func(v types.Value) bool { return v.Null }):
		return m.holdNull
	case m.strategy() == catalog.ByList:
		if i, found := sort.Find(len(m.listed), func(i int) int { return m.KeyTypes[0].Compare(key[0], m.listed[i].value) }); found {
			return m.listed[i].partition
		}
	default:
		i := sort.Search(len(m.ranges), func(i int) bool { return m.compareKey(key, m.ranges[i].to) < 0 })
		if i < len(m.ranges) && m.compareKey(key, m.ranges[i].from) >= 0 {
			return m.ranges[i].partition
		}
	}
	return nil
}
