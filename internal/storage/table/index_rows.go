package table

import (
	"cmp"
	"math"
	"slices"

	"qserver/internal/storage/disk"
	"qserver/internal/storage/segment"
	"qserver/internal/vector"
)

// indexRows makes batches of the rows of a seriesWalk that are live and pass the predicates left to test.
type indexRows struct {
	seriesWalk
	filter rowFilter
	gather gatherer
	// nextSeries starts the walk on another series, and reports whether there was one.
	nextSeries func() bool

	// quota is the number of rows that the series may still give, and step how many to try next for them.
	quota int64
	step  int
	// effort is the number of rows to try for a batch. It starts small where the reader may want only the first.
	effort int
	blocks int64
	// tried counts the rows looked at, and seeks those of them that did not lie beside the last.
	tried, seeks int64

	positions, sorted, kept []int32
	ids                     []int64
}

const (
	firstEffort = 16
	// longStretch is a number of rows that is better passed on as it is read than copied into a fuller batch.
	longStretch = 256
)

// newRows takes the detached readers of the same columns, if there are any.
func (s *indexSearch) newRows(columns []*columnReader) indexRows {
	r := indexRows{seriesWalk: s.newWalk(), filter: s.view.newRowFilter(s.residual), effort: s.options.BatchRows}
	r.gather.columns = columns
	r.gather.init(s.view, s.options.Columns, s.order.Descending)
	return r
}

// startSeries is seriesWalk.start.
func (r *indexRows) startSeries(bounds []bound) {
	r.start(bounds)
	r.quota, r.step = cmp.Or(r.order.Limit, math.MaxInt64), 1
}

// nextBatch returns at least one row, good until the next call, or nil at the end.
// It calls picked, unless that is nil, whenever the batch has gained rows of the present series.
func (r *indexRows) nextBatch(picked func()) (batch *vector.Batch, err error) {
	damage := disk.Guard(func() {
		r.gather.reset()
		for r.gather.rows == 0 && r.failure == nil && r.pick(picked) {
			r.effort = min(4*r.effort, r.options.BatchRows)
			if r.gather.rows == 0 {
				r.failure = cmp.Or(r.failure, r.interrupted())
			}
		}
		if r.gather.rows > 0 && r.failure == nil {
			batch = r.gather.read()
		}
	})
	return batch, cmp.Or(damage, r.failure)
}

// pick tries a batch's worth of rows, and reports whether there may be more.
func (r *indexRows) pick(picked func()) bool {
	effort := min(r.effort, r.options.BatchRows)
	for tried, width := 0, 0; tried < effort && width < vector.BatchBytes; {
		most := int(min(int64(effort-tried), max(r.quota, int64(r.step)), int64(r.gather.mostRows)))
		c, ranks := r.next(most)
		if c == nil {
			if r.failure != nil || !r.nextSeries() {
				return false
			}
			// A series with no rows counts, so that a long run of them can be interrupted.
			tried += vector.Bit(r.gather.rows == 0)
			continue
		}
		before := r.gather.rows
		r.add(c, ranks)
		added := r.gather.rows - before
		if r.quota -= int64(added); r.quota == 0 {
			r.stop()
		} else if added < ranks.Len() {
			r.step = min(4*r.step, segment.BlockRows)
		}
		if added > 0 && picked != nil {
			picked()
		}
		if added >= longStretch {
			break
		}
		tried, width = tried+ranks.Len(), width+added*r.gather.rowBytes
	}
	return true
}

// add picks those of some rows of a run that pass, as far as the quota goes.
func (r *indexRows) add(c *cursor, ranks segment.Ranks) {
	r.tried += int64(ranks.Len())
	if r.seeks++; !c.InOrder() {
		r.seeks += int64(ranks.Len() - 1)
	}
	isTested := r.displaced != nil || r.filter.mayDrop()
	if c.number == displacedRun {
		r.addDisplaced(c, ranks)
		return
	}
	if c.InOrder() && !isTested {
		r.countBlocks(c, ranks.Start, ranks.End)
		r.gather.addRange(c.number, ranks.Start, ranks.End)
		return
	}
	r.positions = c.AppendPositions(r.positions[:0], ranks)
	positions := r.positions
	switch {
	case c.InOrder():
		positions = r.passing(c, positions)
	case isTested:
		r.sorted = append(r.sorted[:0], positions...)
		slices.Sort(r.sorted)
		kept := r.passing(c, r.sorted)
		positions = slices.DeleteFunc(positions, func(row int32) bool {
			_, found := slices.BinarySearch(kept, row)
			return !found
		})
	default:
		r.blocks += int64(len(positions))
	}
	if r.order.Descending {
		slices.Reverse(positions)
	}
	for _, row := range positions[:min(int64(len(positions)), r.quota)] {
		r.gather.addRange(c.number, int(row), int(row)+1)
	}
}

// passing returns those of some ascending positions whose rows are live, pass the tests, and are not displaced.
func (r *indexRows) passing(c *cursor, positions []int32) []int32 {
	r.kept = r.kept[:0]
	for len(positions) > 0 {
		rows := firstBlock(segment.Listed(positions))
		positions = positions[rows.Len():]
		r.countBlocks(c, rows.Start, rows.End)
		if rows = r.filter.keep(c.Segment, rows); rows.Len() == 0 {
			continue
		}
		if r.displaced != nil {
			r.ids = c.AppendIDs(r.ids[:0], rows)
		}
		for i := range rows.Len() {
			if r.displaced == nil || !r.displaced.Contains(uint64(r.ids[i])) {
				r.kept = append(r.kept, int32(rows.At(i)))
			}
		}
	}
	return r.kept
}

// addDisplaced is add for a run that has only keys and IDs. The rows themselves are in the view's segments.
func (r *indexRows) addDisplaced(c *cursor, ranks segment.Ranks) {
	r.positions = c.AppendPositions(r.positions[:0], ranks)
	if r.order.Descending {
		slices.Reverse(r.positions)
	}
	for i, quota := 0, r.quota; i < len(r.positions) && quota > 0; i++ {
		id := c.ID(int(r.positions[i]))
		number := r.view.segmentNumber(id)
		row, _ := r.view.layer.rows[number].Position(id)
		if r.blocks++; r.filter.keep(r.view.layer.rows[number], segment.Selection{Start: row, End: row + 1}).Len() > 0 {
			r.gather.addRange(number, row, row+1)
			quota--
		}
	}
}

// countBlocks counts the blocks of some positions, but not one that the run was in already.
func (r *indexRows) countBlocks(c *cursor, start, end int) {
	first, last := start/segment.BlockRows, (end-1)/segment.BlockRows
	r.blocks += int64(last - first + vector.Bit(c.block < first || c.block > last))
	if c.block = last; r.order.Descending && r.order.Series == 0 {
		c.block = first
	}
}
