package partition

import (
	"maps"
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
	if routed, ok := m.routeEach(keys); ok && m.strategy != catalog.ByList {
		return slices.SortedFunc(maps.Keys(routed), m.comparePartitions)
	}
	selected, covered := m.overlapping(keys[0])
	if m.Default != nil && (len(keys) > 1 || !Intersection(keys[0], covered.complement()).isEmpty()) {
		selected = append(selected, m.Default)
	}
	return selected
}

// comparePartitions orders those of a range or hash table by their bounds, with the default last.
func (x *index) comparePartitions(a, b *catalog.Relation) int {
	start := func(partition *catalog.Relation) position {
		if entries, _ := x.entriesOf(partition); entries != nil {
			return entries[0].from
		}
		return position{infinite: 1}
	}
	return x.compare(start(a), start(b))
}

// overlapping returns the partitions whose first key can be in a set, and the values of it that they hold.
func (m *Map) overlapping(first Set) (selected []*catalog.Relation, covered Set) {
	covered, seen := Nothing(first.t), map[*catalog.Relation]bool{}
	take := func(partition *catalog.Relation) {
		if !seen[partition] {
			selected, seen[partition] = append(selected, partition), true
		}
	}
	if m.strategy == catalog.ByHash {
		for _, each := range m.entries.All() {
			take(each.partition)
		}
		return selected, covered
	}
	for _, wanted := range first.spans {
		start := position{infinite: -1}
		if wanted.from.infinite == 0 {
			start.values = []types.Value{wanted.from.value}
		}
		for _, each := range m.near(start) {
			held := m.spanOf(each)
			if compareCuts(first.t, held.from, wanted.to) >= 0 {
				break
			}
			if compareCuts(first.t, wanted.from, held.to) < 0 {
				take(each.partition)
				covered.spans = append(covered.spans, held)
			}
		}
	}
	if covered.null = first.null && m.holdNull != nil; covered.null {
		take(m.holdNull)
	}
	return selected, Union(covered)
}

// spanOf returns the values of the first key that a listed value or a range takes in.
func (m *Map) spanOf(e *entry) span {
	from := cut{limit: e.from.limit(0)}
	if m.strategy == catalog.ByList {
		return span{from, cut{from.limit, true}}
	}
	// With more keys, the range ends partway through the rows that have its last first key.
	return span{from, cut{e.to.limit(0), len(m.KeyTypes) > 1 && e.to.limit(1).infinite >= 0}}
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
	delete(routed, nil)
	return routed, true
}
