// Package partition finds the partitions that hold given values.
package partition

import (
	"cmp"
	"iter"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/catalog/sorted"
	"qserver/internal/types"
)

// Map is the direct partitions of one table, arranged for look-up. It never changes.
type Map struct {
	Table    *catalog.Relation
	KeyTypes []*types.Type
	*index
}

// index implements catalog.PartitionIndex. The catalog keeps it, so no statement sorts a table's bounds again.
type index struct {
	Default, holdNull *catalog.Relation

	strategy catalog.Strategy
	count    int
	// order has the types of a position's values.
	order []*types.Type
	// entries has one for each range, each listed value but NULL, or each modulus and remainder, by its from.
	entries sorted.Map[position, *entry]
	// moduli are those of the hash partitions, in order. Each divides the next, so they are few.
	moduli []int64
}

type entry struct {
	// to is set for a range, which does not include it.
	from, to  position
	partition *catalog.Relation
}

// position is a key, or the end of a range. One that lacks some values has MINVALUE or MAXVALUE for them.
type position struct {
	values []types.Value
	// infinite is -1 for MINVALUE and 1 for MAXVALUE.
	infinite int
}

// limit is one key's part in a position.
type limit struct {
	infinite int
	value    types.Value
}

func (p position) limit(key int) limit {
	if key < len(p.values) {
		return limit{value: p.values[key]}
	}
	return limit{infinite: p.infinite}
}

func positionOf(limits []catalog.RangeLimit) (p position) {
	for _, end := range limits {
		if p.infinite = end.Infinite; p.infinite != 0 {
			break
		}
		value, _ := types.CutPacked(string(end.Value))
		p.values = append(p.values, value)
	}
	return p
}

func residue(modulus, remainder int64) position {
	return position{values: []types.Value{types.IntValue(modulus), types.IntValue(remainder)}}
}

func comparePositions(order []*types.Type, a, b position) int {
	for i, t := range order {
		if i >= len(a.values) || i >= len(b.values) {
			return cmp.Compare(a.limit(i).infinite, b.limit(i).infinite)
		}
		if result := t.Compare(a.values[i], b.values[i]); result != 0 {
			return result
		}
	}
	return 0
}

func (x *index) compare(a, b position) int { return comparePositions(x.order, a, b) }

// Of returns the map of a partitioned table.
func Of(c *catalog.Catalog, table *catalog.Relation) *Map {
	kept := c.PartitionIndex(table.ID, func() catalog.PartitionIndex {
		return New(table, c.Partitions(table.ID)).index
	})
	return &Map{Table: table, KeyTypes: table.PartitionKeyTypes(), index: kept.(*index)}
}

// New returns the map of a table with the given partitions.
func New(table *catalog.Relation, partitions []*catalog.Relation) *Map {
	keyTypes := table.PartitionKeyTypes()
	order := rangeOrder(table, keyTypes)
	if table.Partitioning.Strategy == catalog.ByHash {
		order = []*types.Type{types.Int8, types.Int8}
	}
	x := &index{strategy: table.Partitioning.Strategy, order: order}
	x.entries = sorted.New[position, *entry](func(a, b position) int { return comparePositions(order, a, b) })
	for _, partition := range partitions {
		x.add(partition)
	}
	return &Map{Table: table, KeyTypes: keyTypes, index: x}
}

// rangeOrder returns the types by which a table's keys are ordered.
func rangeOrder(table *catalog.Relation, keyTypes []*types.Type) []*types.Type {
	order := slices.Clone(keyTypes)
	for i, key := range table.Partitioning.Keys {
		linguistic, err := key.Locale.Order()
		if err != nil {
			// The machine has lost the locale. This ends just the statement, which could find no row's partition.
			panic(err)
		}
		order[i] = order[i].OrderedBy(linguistic)
	}
	return order
}

// Order returns the type that orders a key's values, which is collated where the ranges follow a locale.
func (m *Map) Order(key int) *types.Type {
	if m.strategy == catalog.ByRange {
		return m.order[key]
	}
	return m.KeyTypes[key]
}

// With returns a map that has one more partition.
func (m *Map) With(partition *catalog.Relation) *Map {
	return &Map{Table: m.Table, KeyTypes: m.KeyTypes, index: m.Replace(nil, partition).(*index)}
}

// Replace implements catalog.PartitionIndex.
func (x *index) Replace(old, partition *catalog.Relation) catalog.PartitionIndex {
	next := new(*x)
	if old != nil {
		next.remove(old)
	}
	if partition != nil {
		next.add(partition)
	}
	return next
}

// entriesOf also reports whether a partition lists NULL.
func (x *index) entriesOf(partition *catalog.Relation) (entries []*entry, holdsNull bool) {
	switch bound := partition.Bound; {
	case bound.Default:
		return nil, false
	case x.strategy == catalog.ByRange:
		return []*entry{{positionOf(bound.From), positionOf(bound.To), partition}}, false
	case x.strategy == catalog.ByHash:
		return []*entry{{from: residue(bound.Modulus, bound.Remainder), partition: partition}}, false
	}
	for _, value := range ListedValues(partition.Bound) {
		if value.Null {
			holdsNull = true
		} else {
			entries = append(entries, &entry{from: position{values: []types.Value{value}}, partition: partition})
		}
	}
	return entries, holdsNull
}

func (x *index) add(partition *catalog.Relation) {
	entries, holdsNull := x.entriesOf(partition)
	for _, each := range entries {
		x.entries = x.entries.With(each.from, each)
	}
	if holdsNull {
		x.holdNull = partition
	}
	if partition.Bound.Default {
		x.Default = partition
	}
	if at, found := slices.BinarySearch(x.moduli, partition.Bound.Modulus); !found && x.strategy == catalog.ByHash {
		x.moduli = slices.Insert(slices.Clone(x.moduli), at, partition.Bound.Modulus)
	}
	x.count++
}

func (x *index) remove(partition *catalog.Relation) {
	entries, holdsNull := x.entriesOf(partition)
	for _, each := range entries {
		x.entries = x.entries.Without(each.from)
	}
	if holdsNull {
		x.holdNull = nil
	}
	if partition.Bound.Default {
		x.Default = nil
	}
	x.moduli = slices.DeleteFunc(slices.Clone(x.moduli), func(modulus int64) bool {
		last := x.entries.Floor(residue(modulus, modulus))
		return last == nil || last.partition.Bound.Modulus != modulus
	})
	x.count--
}

// ListedValues returns the values of a list partition's bound.
func ListedValues(bound *catalog.Bound) []types.Value {
	return types.DecodeRecord(nil, types.TextValue(string(bound.Values)))
}

// Route returns the partition that holds the rows with a key, or nil.
func (m *Map) Route(key []types.Value) *catalog.Relation { return cmp.Or(m.claimant(key), m.Default) }

// claimant is Route without the default partition.
func (m *Map) claimant(key []types.Value) *catalog.Relation {
	switch at := (position{values: key}); {
	case m.strategy == catalog.ByHash:
		hash := hashKey(m.KeyTypes, key)
		for _, modulus := range m.moduli {
			if found := m.entries.Get(residue(modulus, int64(hash%uint64(modulus)))); found != nil {
				return found.partition
			}
		}
	case hasNull(key):
		return m.holdNull
	case m.strategy == catalog.ByList:
		if found := m.entries.Get(at); found != nil {
			return found.partition
		}
	default:
		if found := m.rangeAround(at); found != nil {
			return found.partition
		}
	}
	return nil
}

func hasNull(key []types.Value) bool {
	return slices.ContainsFunc(key, func(v types.Value) bool { return v.Null })
}

func (x *index) rangeAround(at position) *entry {
	if found := x.entries.Floor(at); found != nil && x.compare(at, found.to) < 0 {
		return found
	}
	return nil
}

// near yields the entries in order, from the last that starts no later than a position, or else from the first.
func (x *index) near(at position) iter.Seq2[position, *entry] {
	if before := x.entries.Floor(at); before != nil {
		at = before.from
	}
	return x.entries.From(at)
}
