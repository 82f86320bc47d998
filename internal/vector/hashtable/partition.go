package hashtable

import (
	"math"
	"math/bits"

	"qserver/internal/vector"
)

// Partitions sorts the groups of several tables into parts, such that equal keys
// are in the same part. The parts can then be merged, or spilled, one by one.
type Partitions struct {
	// The groups of a table that are in part p are groups[starts[p]:starts[p+1]].
	starts, groups [][]int32
}

// Partition divides the tables' groups into so many parts, which is a power of
// two. Where every table is direct, a part is a range of keys, so that it too is
// merged without hashing and its groups lie close together.
func Partition(tables []*Groups, parts int, forEach vector.ForEach) *Partitions {
	p := &Partitions{starts: make([][]int32, len(tables)), groups: make([][]int32, len(tables))}
	low, shift, byRange := rangeOfParts(tables, parts)
	forEach(len(tables), func(i int) {
		table := tables[i]
		ids := make([]int32, table.Len())
		if key := table.keys.Columns[0]; byRange {
			for group, word := range key.Words {
				ids[group] = int32(uint64(word-low)>>shift) * int32(vector.Bit(!key.IsNull(group)))
			}
		} else {
			table.eachHash(func(group int32, hash uint64) { ids[group] = int32(hash>>16) & int32(parts-1) })
		}
		p.starts[i], p.groups[i] = arrange(vector.AllRows(len(ids)), ids, parts)
	})
	return p
}

func rangeOfParts(tables []*Groups, parts int) (low int64, shift int, ok bool) {
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	for _, table := range tables {
		if !table.isDirect {
			return 0, 0, false
		}
		if used := table.direct.used; used.size > 1 {
			low, high = min(low, used.low), max(high, used.low+int64(used.size-2))
		}
	}
	return low, bits.Len64(uint64(high-low) / uint64(parts)), true
}

// Groups returns those of a table's groups that are in a part, in ascending order.
func (p *Partitions) Groups(table, part int) []int32 {
	return p.groups[table][p.starts[table][part]:p.starts[table][part+1]]
}
