package statement

import (
	"slices"

	"qserver/internal/types"
	"qserver/internal/vector"
)

// Spool gathers the values of a routine's set, which spill to disk if need be, and then gives them as one column.
type Spool struct {
	runner *Runner
	// last has the values that are not yet in earlier, which is nil until there are too many for one batch.
	last    *vector.Batch
	earlier *listedRows
}

// NewSpool returns an empty one.
func (r *Runner) NewSpool(t *types.Type) *Spool {
	return &Spool{runner: r, last: vector.NewBatch([]*types.Type{t})}
}

// Add copies a value.
func (s *Spool) Add(value types.Value) error {
	column := s.last.Columns[0]
	column.AppendValue(value)
	if s.last.Rows++; s.last.Rows < vector.BatchRows && len(column.Heap) < vector.BatchBytes/2 {
		return nil
	}
	if s.earlier == nil {
		s.earlier = s.runner.newListedRows()
	}
	defer s.last.Reset(0)
	return s.earlier.list.AddChunk(s.last)
}

// Next implements Rows.
func (s *Spool) Next() (batch *vector.Batch, err error) {
	if s.earlier != nil {
		if batch, err = s.earlier.Next(); batch != nil || err != nil {
			return batch, err
		}
	}
	if s.last != nil && s.last.Rows > 0 {
		batch, s.last = s.last, nil
	}
	return batch, nil
}

// Close implements Rows.
func (s *Spool) Close() {
	if s.last = nil; s.earlier != nil {
		s.earlier.Close()
	}
}

// routineSet implements function.Generator. It runs a routine to its end, and then reads what that has returned.
type routineSet struct {
	call  routineCall
	rows  Rows
	batch *vector.Batch
	row   int
}

func (g *routineSet) Start(args []types.Value) (err error) {
	g.close()
	if g.rows, err = callRoutine(&g.call, args, Routines.Rows); err == nil {
		g.call.snap.sets = append(g.call.snap.sets, g)
	}
	return err
}

func (g *routineSet) Next(out []*vector.Vector, limit int) (count int, err error) {
	for ; count < limit && g.rows != nil; count++ {
		if g.batch == nil || g.row == g.batch.Rows {
			if g.batch, err = g.rows.Next(); g.batch == nil {
				g.close()
				break
			}
			g.row = 0
		}
		out[0].AppendValue(g.batch.Columns[0].Value(g.row))
		g.row++
	}
	return count, err
}

func (g *routineSet) close() {
	if g.rows != nil {
		g.rows.Close()
		snap := g.call.snap
		snap.sets = slices.DeleteFunc(snap.sets, func(open *routineSet) bool { return open == g })
	}
	g.rows, g.batch = nil, nil
}

// closeSets frees the sets that the snapshot's statement has not read to their end.
func (snap *Snapshot) closeSets() {
	for len(snap.sets) > 0 {
		snap.sets[0].close()
	}
}
