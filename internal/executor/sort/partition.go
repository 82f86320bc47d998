package sort

import (
	"slices"

	"qserver/internal/executor/memory"
	"qserver/internal/executor/pipeline"
	"qserver/internal/lists"
	"qserver/internal/types"
	"qserver/internal/vector"
	"qserver/internal/vector/hashtable"
	"qserver/internal/vector/radix"
)

// partitioning is the layout of a partitioned sort, which suits leading keys that have few values, as a device or a
// region has. Each worker scatters the rows of a morsel into a bucket for each value, while they are in its cache.
// The output is then the buckets of one value after another, and only the rows of a few values are ever sorted
// together. Those that came in the order of the other keys, as readings come in the order of time, need no sort.
//
// Partitioning keeps the order of rows with equal keys. So where it turns out not to pay, or not to fit, the buckets
// can be fed to the usual sort in place of the input.
type partitioning struct {
	leading, rest Keys
	types         []*types.Type
	// payload has the positions of the columns that buckets hold. It leaves out the leading keys, which are stored once
	// for each group, unless equal values of their type can differ, as 1.0 and 1.00 do.
	payload []int
}

func newPartitioning(columns []*types.Type, keys Keys, leading int) *partitioning {
	p := &partitioning{types: columns, leading: Keys{keys.Positions[:leading], keys.Directions[:leading]}}
	for i, position := range keys.Positions {
		if !slices.Contains(p.leading.Positions, position) {
			p.rest.Positions = append(p.rest.Positions, position)
			p.rest.Directions = append(p.rest.Directions, keys.Directions[i])
		}
	}
	for position, t := range columns {
		if !t.EqualIsIdentical() || !slices.Contains(p.leading.Positions, position) {
			p.payload = append(p.payload, position)
		}
	}
	return p
}

// whole puts the leading keys of some rows back beside their payload, in the memory of out.
func (p *partitioning) whole(payload, keys, out *vector.Batch) *vector.Batch {
	out.Rows, out.Columns = payload.Rows, slices.Grow(out.Columns[:0], len(p.types))[:len(p.types)]
	for i, position := range p.leading.Positions {
		out.Columns[position] = keys.Columns[i]
	}
	for i, position := range p.payload {
		out.Columns[position] = payload.Columns[i]
	}
	return out
}

// chunk is consecutive rows of one morsel, rearranged into buckets.
type chunk struct {
	position int
	buckets  []bucket
}

// bucket is some rows of a batch that have the same leading keys, which are numbered by group.
type bucket struct {
	rows              *vector.Batch
	group, start, end int32
}

// appendGroups appends the bucket's group once for each row.
func (b bucket) appendGroups(groups []int32) []int32 {
	groups = slices.Grow(groups, int(b.end-b.start))
	for range b.end - b.start {
		groups = append(groups, b.group)
	}
	return groups
}

// partitioner scatters one worker's rows into buckets.
type partitioner struct {
	*partitioning
	batchRows     int
	keys, payload *pipeline.ColumnChoice
	groups        *hashtable.Groups
	memory        memory.Reservation

	chunks               []chunk
	rows, buckets, bytes int

	// staged has the rows that are yet to be partitioned, and stagedGroups the group of each.
	staged       *vector.Batch
	stagedGroups []int32
	position     int
	// next is zero for each group, between flushes.
	next, order []int32
	picker      vector.Picker
}

func (s *Sorter) newPartitioner() *partitioner {
	p := s.partitioning
	return &partitioner{
		partitioning: p, batchRows: s.Run.BatchRows, keys: pipeline.Choose(p.leading.Positions),
		payload: pipeline.Choose(p.payload), memory: s.Run.Account.Reserve(),
		groups: hashtable.NewGroups(lists.Gather(p.types, p.leading.Positions)),
		staged: vector.NewBatch(lists.Gather(p.types, p.payload)),
	}
}

// add takes a batch, and reports whether partitioning should go on.
func (p *partitioner) add(position int, batch *vector.Batch) bool {
	const chunkBatches, chunkBytes, rowsPerBucket, spareBucketsPerBatchRow, groupsPerBatchRow = 16, 8 << 20, 8, 2, 32
	// Reading buckets copies them, thousands of rows at a time.
	const widestRow = 1 << 10
	if position != p.position || p.staged.Rows >= chunkBatches*p.batchRows || p.staged.Size() > chunkBytes {
		p.flush()
		if p.staged.Size() > chunkBytes {
			p.staged = vector.NewBatch(p.staged.Types())
		}
	}
	p.position, p.rows = position, p.rows+batch.Rows
	p.stagedGroups = append(p.stagedGroups, p.groups.Assign(p.keys.Of(batch))...)
	p.staged.Append(p.payload.Of(batch))
	return max(p.buckets, p.groups.Len()) <= p.rows/rowsPerBucket+spareBucketsPerBatchRow*p.batchRows &&
		p.size()+p.staged.Size() <= 2*chunkBytes+widestRow*p.rows &&
		p.groups.Len() <= groupsPerBatchRow*p.batchRows && p.rows <= pipeline.MostRows &&
		p.memory.Fits(p.size()+p.staged.Size()+radix.BytesPerRow*p.rows)
}

func (p *partitioner) size() int {
	const bucketBytes = 2 * 24
	return p.bytes + p.groups.Size() + bucketBytes*p.buckets
}

// flush makes a chunk of the staged rows, by a counting sort on their groups.
func (p *partitioner) flush() {
	if p.staged.Rows == 0 {
		return
	}
	p.next = append(p.next, make([]int32, p.groups.Len()-len(p.next))...)
	var buckets []bucket
	rows, next := vector.NewBatch(p.staged.Types()), p.next
	for _, group := range p.stagedGroups {
		if next[group]++; next[group] == 1 {
			buckets = append(buckets, bucket{rows: rows, group: group})
		}
	}
	start := int32(0)
	for i := range buckets {
		b := &buckets[i]
		b.start, b.end = start, start+next[b.group]
		next[b.group], start = b.start, b.end
	}
	order := vector.Sized(&p.order, p.staged.Rows)
	for row, group := range p.stagedGroups {
		order[next[group]] = int32(row)
		next[group]++
	}
	for _, b := range buckets {
		next[b.group] = 0
	}
	rows.Append(p.picker.Pick(p.staged, order))
	p.chunks = append(p.chunks, chunk{p.position, buckets})
	p.buckets += len(buckets)
	p.bytes += rows.Size()
	p.staged.Reset(0)
	p.stagedGroups = p.stagedGroups[:0]
}

// abandon ends partitioning: it passes all the rows to take, a batch at a time, and frees them.
func (p *partitioner) abandon(take func(position int, batch *vector.Batch) error) error {
	p.flush()
	defer p.memory.Release()
	var (
		groups       []int32
		whole        vector.Batch
		keys, sliced vector.Picker
	)
	for i, c := range p.chunks {
		rows := c.buckets[0].rows
		p.chunks[i], p.bytes, groups = chunk{}, p.bytes-rows.Size(), groups[:0]
		p.memory.Set(p.size())
		for _, b := range c.buckets {
			groups = b.appendGroups(groups)
		}
		p.whole(rows, keys.Pick(p.groups.Keys(), groups), &whole)
		for start := 0; start < whole.Rows; start += p.batchRows {
			if err := take(c.position, sliced.Slice(&whole, start, min(start+p.batchRows, whole.Rows))); err != nil {
				return err
			}
		}
	}
	return nil
}
