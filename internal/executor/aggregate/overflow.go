package aggregate

import (
	"qserver/internal/executor/pipeline"
	"qserver/internal/executor/spill"
	"qserver/internal/vector"
	"qserver/internal/vector/hashtable"
)

// overflow takes the rows for which a table of groups has no room. Once the table
// is full it takes no new key: rows whose key it has go on to it, and the others
// go to partitions on disk, each of which later gets a table of its own. Every
// table takes at least one batch, so the partitions run out, however the keys are skewed.
type overflow struct {
	table        *hashtable.Groups
	partitioner  *spill.Partitioner
	known, other []int32
	groups       []int32
}

// newOverflow closes a table, whose rows have been partitioned level times, to new keys.
func newOverflow(r *pipeline.Run, table *hashtable.Groups, file *spill.File, level int) *overflow {
	table.StopGrowing()
	return &overflow{table: table, partitioner: file.NewPartitioner(level, r.BatchRows, &r.Account)}
}

// divert spills the rows whose keys the table lacks. It returns the others with their groups, which
// are good until the next call.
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
