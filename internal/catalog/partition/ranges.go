package partition

import (
	"sort"

	"qserver/internal/catalog"
	"qserver/internal/types"
)

// Len returns the number of partitions.
func (m *Map) Len() int { return m.count }

// Ranges are some partitions of a table that has one range key. They are for searching many times by inequalities.
type Ranges struct {
	index   *index
	entries []*entry
}

// Ranges takes partitions in the order of their bounds, without the default one.
func (m *Map) Ranges(partitions []*catalog.Relation) Ranges {
	r := Ranges{index: m.index}
	for _, partition := range partitions {
		entries, _ := m.entriesOf(partition)
		r.entries = append(r.entries, entries...)
	}
	return r
}

// Where returns the places, from first up to end, of the partitions that
// can have a row for which "key op value" is true. The value is not NULL.
func (r Ranges) Where(op types.CompareOp, value types.Value) (first, end int) {
	at, count := position{values: []types.Value{value}}, len(r.entries)
	if op == types.Greater || op == types.GreaterOrEqual {
		return sort.Search(count, func(i int) bool { return r.index.compare(at, r.entries[i].to) < 0 }), count
	}
	return 0, sort.Search(count, func(i int) bool { return !op.Holds(r.index.compare(r.entries[i].from, at)) })
}
