package sort

import (
	"cmp"
	"slices"

	"qserver/internal/executor/pipeline"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/types"
	"qserver/internal/vector"
	"qserver/internal/vector/radix"
)

// partitionedRows is the buckets of all partitioners, in the order of their keys and then of the input.
type partitionedRows struct {
	// keys has each value of the leading keys, in order. The buckets' groups are its rows.
	keys *vector.Batch
	// morsels hold whole groups.
	morsels [][]bucket
}

// gatherBuckets merges the workers' buckets by key. It returns nil if some group is too large for one worker.
func (s *Sorter) gatherBuckets(partitioners []*partitioner) *partitionedRows {
	type rankedChunk struct {
		chunk
		ranks []int32
	}
	keys, ranks := s.partitioning.rank(partitioners)
	var chunks []rankedChunk
	next, sizes := make([]int, keys.Rows+1), make([]int, keys.Rows)
	rows, bytes := 0, 0
	for i, p := range partitioners {
		p.flush()
		rows, bytes = rows+p.rows, bytes+p.size()
		for _, c := range p.chunks {
			chunks = append(chunks, rankedChunk{c, ranks[i]})
			for _, b := range c.buckets {
				next[ranks[i][b.group]+1]++
				sizes[ranks[i][b.group]] += int(b.end - b.start)
			}
		}
	}
	morselRows := s.partitionMorselRows()
	largest := slices.Max(sizes)
	loaded := min(s.Workers*(largest+morselRows), rows) * (bytes/rows + radix.BytesPerRow)
	if largest > morselRows && (2*s.Workers*largest > 3*rows || loaded > radix.BytesPerRow*rows+s.Run.Account.Share()) {
		return nil
	}
	for _, p := range partitioners {
		p.memory.Release()
	}
	s.memory.Set(bytes + loaded)

	for group := range sizes {
		next[group+1] += next[group]
	}
	slices.SortStableFunc(chunks, func(a, b rankedChunk) int { return cmp.Compare(a.position, b.position) })
	buckets := make([]bucket, next[len(sizes)])
	for _, c := range chunks {
		for _, b := range c.buckets {
			b.group = c.ranks[b.group]
			buckets[next[b.group]] = b
			next[b.group]++
		}
	}
	partitioned, first, filled := &partitionedRows{keys: keys}, 0, 0
	for group, size := range sizes {
		filled += size
		if filled >= morselRows || group == len(sizes)-1 {
			partitioned.morsels, first, filled = append(partitioned.morsels, buckets[first:next[group]]), next[group], 0
		}
	}
	return partitioned
}

// rank returns the distinct keys of some partitioners in order, and where each group of each partitioner is among them.
func (p *partitioning) rank(partitioners []*partitioner) (*vector.Batch, [][]int32) {
	all := vector.NewBatch(lists.Gather(p.types, p.leading.Positions))
	for _, partitioner := range partitioners {
		all.Append(partitioner.groups.Keys())
	}
	var (
		sorted, firsts vector.Picker
		runs           vector.Runs
		distinct       []int32
	)
	order, places := radix.Order(all.Columns, p.leading.Directions, all.Rows, vector.Serially), make([]int32, all.Rows)
	for i, starts := range runs.Starts(sorted.Pick(all, order).Columns, all.Rows) {
		if starts {
			distinct = append(distinct, order[i])
		}
		places[order[i]] = int32(len(distinct) - 1)
	}
	ranks := make([][]int32, len(partitioners))
	for i, partitioner := range partitioners {
		ranks[i], places = places[:partitioner.groups.Len()], places[partitioner.groups.Len():]
	}
	keys := vector.NewBatch(all.Types())
	keys.Append(firsts.Pick(all, distinct))
	for _, key := range keys.Columns {
		if key.Type.Rep == types.RepBytes {
			key.MarkDictionary()
		}
	}
	return keys, ranks
}

// bucketLoader has the buffers with which one worker sorts morsels of partitioned rows.
type bucketLoader struct {
	payload      *vector.Batch
	whole        vector.Batch
	groups       []int32
	words        []int64
	sliced, keys vector.Picker
}

// load returns the rows of some buckets with their order, which is nil if they are in it. They are
// good until the next call.
func (l *bucketLoader) load(p *partitioning, keys *vector.Batch, buckets []bucket) (*vector.Batch, []int32) {
	if l.payload == nil {
		l.payload = vector.NewBatch(lists.Gather(p.types, p.payload))
	}
	l.payload.Reset(0)
	l.groups = l.groups[:0]
	for _, b := range buckets {
		l.payload.Append(l.sliced.Slice(b.rows, int(b.start), int(b.end)))
		l.groups = b.appendGroups(l.groups)
	}
	rows := p.whole(l.payload, l.keys.Pick(keys, l.groups), &l.whole)
	if l.isInOrder(p.rest, rows) {
		return rows, nil
	}
	groups := vector.New(types.Int4)
	groups.Reset(rows.Rows)
	for row, group := range l.groups {
		groups.Words[row] = int64(group)
	}
	columns := append([]*vector.Vector{groups}, pipeline.Choose(p.rest.Positions).Of(rows).Columns...)
	return rows, radix.Order(columns,
		append([]function.Direction{{}}, p.rest.Directions...), rows.Rows, vector.Serially)
}

// isInOrder reports whether the first of the keys shows each group to be in order.
func (l *bucketLoader) isInOrder(keys Keys, rows *vector.Batch) bool {
	if len(keys.Positions) == 0 {
		return true
	}
	key := rows.Columns[keys.Positions[0]]
	words := key.OrderedWords(&l.words)
	if words == nil || key.Nulls != nil {
		return false
	}
	invert, mayTie := -int64(vector.Bit(keys.Directions[0].Descending)), len(keys.Positions) == 1
	for row := 1; row < len(words); row++ {
		before, word := words[row-1]^invert, words[row]^invert
		if before >= word && (before != word || !mayTie) && l.groups[row-1] == l.groups[row] {
			return false
		}
	}
	return true
}
