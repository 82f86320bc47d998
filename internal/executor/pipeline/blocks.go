package pipeline

import (
	"sync/atomic"

	"qserver/internal/plan"
)

// blockTotals are the blocks of storage that all the readers of a node have read and skipped.
type blockTotals struct{ read, skipped atomic.Int64 }

// BlockTally adds the counts of one of storage's readers to those of a node, for EXPLAIN ANALYZE.
type BlockTally struct {
	totals        *blockTotals
	read, skipped int64
}

// NewBlockTally returns the tally for a new reader, or nil unless the run CountsBlocks.
func (r *Run) NewBlockTally(n plan.Node) *BlockTally {
	if !r.CountsBlocks {
		return nil
	}
	totals, _ := r.blocks.LoadOrStore(n, &blockTotals{})
	return &BlockTally{totals: totals.(*blockTotals)}
}

// Update takes what the reader has read and skipped so far.
func (t *BlockTally) Update(read, skipped int64) {
	t.totals.read.Add(read - t.read)
	t.totals.skipped.Add(skipped - t.skipped)
	t.read, t.skipped = read, skipped
}

// Blocks returns the blocks that a node has read and skipped, and whether it has had a tally.
func (r *Run) Blocks(n plan.Node) (read, skipped int64, ok bool) {
	found, ok := r.blocks.Load(n)
	if !ok {
		return 0, 0, false
	}
	totals := found.(*blockTotals)
	return totals.read.Load(), totals.skipped.Load(), true
}

// CountBlocksAs has the blocks of a node that the executor has made up count as those of one in the plan.
func (r *Run) CountBlocksAs(made, planned plan.Node) {
	if tally := r.NewBlockTally(planned); tally != nil {
		r.blocks.Store(made, tally.totals)
	}
}
