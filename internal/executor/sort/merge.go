package sort

import (
	"slices"

	"qserver/internal/executor/pipeline"
	"qserver/internal/executor/spill"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/types"
	"qserver/internal/vector"
	"qserver/internal/vector/radix"
)

// sortedRun is rows in order, on disk. They have a last column more than the
// sort's input, their ordinal, which is the last key: no two tie, and the merge is stable.
type sortedRun struct {
	blocks []*spill.Block
	// fences has the keys of the first row of each block. It is nil in a run of wide rows, for a wideMerge.
	fences *vector.Batch
}

// runKeys returns the keys of the rows in runs.
func (s *Sorter) runKeys() Keys {
	return Keys{
		append(slices.Clip(s.keys.Positions), len(s.types)),
		append(slices.Clip(s.keys.Directions), function.Direction{}),
	}
}

// spill moves a worker's rows to a run.
func (top *topN) spill() error {
	if top.list.Rows == 0 {
		return nil
	}
	s, chunks := top.sorter, top.list.Chunks
	held := s.Run.Account.Reserve()
	defer held.Release()
	rows, order, err := s.keys.SortLists(s.types, []*pipeline.RowList{top.list}, &held, s.Run.Serially)
	if err != nil {
		return err
	}
	ordinals := vector.New(types.Int8)
	ordinals.Reset(rows.Rows)
	ordinals.Reset(0)
	for _, chunk := range chunks {
		pipeline.NumberFrom(pipeline.Ordinal(chunk.Position, top.spilled), chunk.Rows, ordinals)
		top.spilled += chunk.Rows
	}
	rows.Columns = append(rows.Columns, ordinals)
	run, err := s.writeRun(rows, order[:min(top.keep, len(order))])
	top.runs = append(top.runs, run)
	return err
}

func (s *Sorter) writeRun(rows *vector.Batch, order []int32) (sortedRun, error) {
	const blockBytes, fewestBlocks = 64 << 10, 4
	const widestBlock, widestFence = 4 * blockBytes, 256
	var (
		run    sortedRun
		picker vector.Picker
		firsts []int32
	)
	// A merge reads a block of each run again for each morsel, so even a short run has several.
	blockRows := min(blockBytes/(rows.Size()/rows.Rows+radix.BytesPerRow), max(len(order)/fewestBlocks, fewestBlocks))
	isWide := false
	for len(order) > 0 {
		part := picker.Pick(rows, order[:min(max(1, blockRows), len(order))])
		if part.WidthBound() > widestBlock {
			part = picker.Pick(rows, order[:part.EndWithin(0, widestBlock)])
			isWide = isWide || part.Width() > widestBlock
		}
		block, err := s.file.Write(part)
		if err == nil {
			err = s.Run.Check()
		}
		if err != nil {
			return run, err
		}
		run.blocks, firsts = append(run.blocks, block), append(firsts, order[0])
		order = order[block.Rows:]
	}
	fences := pipeline.Choose(s.runKeys().Positions).Of(picker.Pick(rows, firsts))
	if !isWide && fences.Width() <= widestFence*fences.Rows {
		run.fences = vector.NewBatch(fences.Types())
		run.fences.Append(fences)
	}
	return run, nil
}

func (r *sortedRun) isWide() bool { return r.fences == nil }

func (r *sortedRun) append(next sortedRun) {
	switch {
	case next.isWide():
		r.fences = nil
	case len(r.blocks) == 0:
		r.fences = vector.NewBatch(next.fences.Types())
		r.fences.Append(next.fences)
	case !r.isWide():
		r.fences.Append(next.fences)
	}
	r.blocks = append(r.blocks, next.blocks...)
}

// mergeRuns spills what the workers still hold, plans the merge of all runs, and returns its morsels.
func (s *Sorter) mergeRuns(workers []*topN) (int, error) {
	err := s.Parallel(len(workers), func(_ *pipeline.Worker, i int) error { return workers[i].spill() })
	if err != nil {
		return 0, err
	}
	var runs []sortedRun
	blockBytes := 1
	for _, top := range workers {
		runs = append(runs, top.runs...)
	}
	if slices.ContainsFunc(runs, func(run sortedRun) bool { return run.isWide() }) {
		return 1, s.mergeWide(runs)
	}
	for _, run := range runs {
		for _, block := range run.blocks {
			// The vectors that blocks are copied to may be twice as large as they need be.
			blockBytes = max(blockBytes, 2*block.Bytes+radix.BytesPerRow*block.Rows)
		}
	}
	const fewestRuns, blocksPerRun = 8, 8
	room := s.Run.Account.Share() / s.Workers / blockBytes
	mostRuns := max(room/3, fewestRuns)
	width := min(len(runs), mostRuns)
	morselBlocks := max(min(room-width, blocksPerRun*max(width, fewestRuns)), 2*width)
	s.memory.Set(s.Workers * (morselBlocks + width) * blockBytes)
	for len(runs) > mostRuns {
		// Merging no more than it takes leaves the most rows to be read just once.
		count := min(mostRuns, len(runs)-mostRuns+1)
		longer, err := s.writeMerge(s.newMerge(runs[:count], morselBlocks))
		if err != nil {
			return 0, err
		}
		runs = append(runs[count:], longer)
		if longer.isWide() {
			return 1, s.mergeWide(runs)
		}
	}
	s.merge = s.newMerge(runs, morselBlocks)
	return len(s.merge.morsels), nil
}

// merge is some runs, cut at their fences into morsels that follow each other in
// order. A worker reads the blocks that may have rows of its morsel, and sorts them.
// So all cores merge at once, and no code but the sort's own decides the order.
type merge struct {
	keys    Keys
	morsels []mergeMorsel
	// wide, if it is set, gives all the rows as one morsel.
	wide *wideMerge
}

type mergeMorsel struct {
	// own are the blocks that begin in the morsel, which starts at the first row of the first.
	own []*spill.Block
	// carried has each run's last block that began earlier.
	carried []*spill.Block
}

func (s *Sorter) newMerge(runs []sortedRun, morselBlocks int) *merge {
	var (
		all   sortedRun
		runOf []int
	)
	for i, run := range runs {
		all.append(run)
		runOf = append(runOf, slices.Repeat([]int{i}, len(run.blocks))...)
	}
	m, latest := &merge{keys: s.runKeys()}, make([]*spill.Block, len(runs))
	order := radix.Order(all.fences.Columns, m.keys.Directions, all.fences.Rows, vector.Serially)
	for fences := range slices.Chunk(order, morselBlocks) {
		morsel := mergeMorsel{carried: lists.Without(latest, func(b *spill.Block) bool {
			return b == nil
		})}
		for _, i := range fences {
			morsel.own, latest[runOf[i]] = append(morsel.own, all.blocks[i]), all.blocks[i]
		}
		m.morsels = append(m.morsels, morsel)
	}
	return m
}

// writeMerge makes one run of a merge.
func (s *Sorter) writeMerge(m *merge) (whole sortedRun, _ error) {
	parts, mergers := make([]sortedRun, len(m.morsels)), make([]merger, s.Workers)
	err := s.Parallel(len(parts), func(w *pipeline.Worker, morsel int) error {
		rows, order, err := mergers[w.ID].load(m, morsel)
		if err == nil {
			parts[morsel], err = s.writeRun(rows, order)
		}
		return err
	})
	if err != nil {
		return whole, err
	}
	for _, part := range parts {
		whole.append(part)
	}
	return whole, nil
}

// merger has the buffers with which one worker sorts morsels of a merge.
type merger struct {
	reader spill.Reader
	rows   *vector.Batch
}

// load returns a batch with those of its rows that make a morsel, in order. They are good until the next call.
func (r *merger) load(m *merge, morsel int) (*vector.Batch, []int32, error) {
	if r.rows != nil {
		r.rows.Reset(0)
	}
	if err := r.read(m.morsels[morsel].own); err != nil {
		return nil, nil, err
	}
	nextMorselsRow, isLast := int32(r.rows.Rows), morsel == len(m.morsels)-1
	others := m.morsels[morsel].carried
	if !isLast {
		others = slices.Concat(m.morsels[morsel+1].own[:1], others)
	}
	if err := r.read(others); err != nil {
		return nil, nil, err
	}
	order := m.keys.order(r.rows, vector.Serially)
	if !isLast {
		order = order[:slices.Index(order, nextMorselsRow)]
	}
	return r.rows, order[slices.Index(order, 0):], nil
}

func (r *merger) read(blocks []*spill.Block) error {
	for _, block := range blocks {
		batch, err := r.reader.Read(block)
		if err != nil {
			return err
		}
		if r.rows == nil {
			r.rows = vector.NewBatch(batch.Types())
		}
		r.rows.Append(batch)
	}
	return nil
}
