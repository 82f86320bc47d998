package executor

import (
	"slices"

	"qserver/internal/executor/spill"
	"qserver/internal/vector"
	"qserver/internal/vector/hashtable"
)

// overflow takes the rows for which a table of groups has no room. Once the table
// is full it admits no new key: rows whose key it has go on to it, and the others
// go to partitions on disk, each of which later gets a table of its own. Every
// table takes at least one batch, so the partitions run out, however the keys are skewed.
type overflow struct {
	table        *hashtable.Groups
	partitioner  *spill.Partitioner
	known, other []int32
	groups       []int32
}

// newOverflow closes a table, whose rows have been partitioned level times, to new keys.
func (r *run) newOverflow(table *hashtable.Groups, file *spill.File, level int) *overflow {
	table.StopGrowing()
	return &overflow{table: table, partitioner: file.NewPartitioner(level, r.BatchRows, &r.account)}
}

// divert spills the rows whose keys the table lacks. It returns the others with their groups, which are good until the next call.
func (o *overflow) divert(keys, rows *vector.Batch) (known, groups []int32, _ error) {
	o.known, o.other, o.groups = o.known[:0], o.other[:0], o.groups[:0]
	for row, group := range o.table.Find(keys) {
		if group == hashtable.NoGroup {
			o.other = append(o.other, int32(row))
		} else {
			o.known, o.groups = append(o.known, int32(row)), append(o.groups, group)
		}
	}
	return o.known, o.groups, o.partitioner.Add(rows, keys.Columns, o.other)
}

// finishOverflows returns the rows that were diverted.
func finishOverflows(overflows ...*overflow) (*spill.Partitions, error) {
	var partitioners []*spill.Partitioner
	for _, o := range overflows {
		partitioners = append(partitioners, o.partitioner)
	}
	return spill.Finish(partitioners...)
}

// blockReader gives the rows of some blocks.
type blockReader struct {
	blocks []*spill.Block
	reader spill.Reader
}

func (r *blockReader) next() (*vector.Batch, error) {
	if len(r.blocks) == 0 {
		return nil, nil
	}
	block := r.blocks[0]
	r.blocks = r.blocks[1:]
	return r.reader.Read(block)
}

// rowsIn returns how many rows some blocks have.
func rowsIn(blocks []*spill.Block) (rows int) {
	for _, block := range blocks {
		rows += block.Rows
	}
	return rows
}

// beside returns a batch of the columns of two, in the memory of out.
func beside(out, left *vector.Batch, right ...*vector.Vector) *vector.Batch {
	out.Rows, out.Columns = left.Rows, append(append(out.Columns[:0], left.Columns...), right...)
	return out
}

// positionsFrom returns the positions from first up to end.
func positionsFrom(first, end int) []int {
	positions := slices.Grow([]int(nil), end-first)
	for ; first < end; first++ {
		positions = append(positions, first)
	}
	return positions
}
