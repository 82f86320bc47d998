package partition

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/types"
)

// maxKeysToRoute bounds the combinations of single values that Select looks up one by one.
const maxKeysToRoute = 1000

// Select returns the partitions that can hold a row whose keys lie in the given
// sets, in the order of their bounds, with the default last. A row always lives
// where it would be routed, so the default is left out where the others cover the sets.
func (m *Map) Select(keys []Set) []*catalog.Relation {
	if slices.ContainsFunc(keys, Set.isEmpty) {
		return nil
	}
	selected, covered := m.overlapping(keys[0])
	if m.Default != nil && (len(keys) > 1 || !Intersection(keys[0], covered.complement()).isEmpty()) {
		selected = append(selected, m.Default)
	}
	if routed, ok := m.routeEach(keys); ok {
		return slices.DeleteFunc(selected, func(partition *catalog.Relation) bool { return !routed[partition] })
	}
	return selected
}

// overlapping returns the partitions whose first key can be in a set, and the values of it that they hold.
func (m *Map) overlapping(first Set) (selected []*catalog.Relation, covered Set) {
	covered, seen := Nothing(first.t), map[*catalog.Relation]bool{}
	take := func(partition *catalog.Relation) {
		if !seen[partition] {
			selected, seen[partition] = append(selected, partition), true
		}
	}
	consider := func(partition *catalog.Relation, held span) {
		if first.overlaps(held) {
			take(partition)
			covered.spans = append(covered.spans, held)
		}
	}
	for _, entry := range m.listed {
		consider(entry.partition, span{cut{limit: limit{value: entry.value}}, cut{limit{value: entry.value}, true}})
	}
	for _, held := range m.ranges {
		// With more keys, the range ends partway through the rows that have its last first key.
		consider(held.partition, span{cut{limit: held.from[0]}, cut{held.to[0], len(held.to) > 1 && held.to[1].infinite >= 0}})
	}
	if covered.null = first.null && m.holdNull != nil; covered.null {
		take(m.holdNull)
	}
	return append(selected, m.residues...), Union(covered)
}

// routeEach routes every key that the sets allow, if those are few.
func (m *Map) routeEach(sets []Set) (map[*catalog.Relation]bool, bool) {
	keys := [][]types.Value{nil}
	for _, set := range sets {
		values, ok := set.points()
		if !ok || len(keys)*len(values) > maxKeysToRoute {
			return nil, false
		}
		var longer [][]types.Value
		for _, key := range keys {
			for _, value := range values {
				longer = append(longer, append(slices.Clip(key), value))
			}
		}
		keys = longer
	}
	routed := map[*catalog.Relation]bool{}
	for _, key := range keys {
		routed[m.Route(key)] = true
	}
	return routed, true
}
