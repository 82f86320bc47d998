package sort

import (
	"slices"

	"qserver/internal/executor/pipeline"
	"qserver/internal/vector"
)

// wideMerge merges runs of wide rows, one row at a time and on one core.
//
// The usual merge holds the first key of every block, and dozens of blocks for each worker. Where a
// row or a key is about as large as a block, that is most of the data. This one holds a block of each run.
type wideMerge struct {
	sorter *Sorter
	keys   Keys
	// batchBytes is the greatest width of a batch of several rows.
	batchBytes int
	// unread are the runs that have not been started, and heads the others that have rows left, by their next rows.
	unread []sortedRun
	heads  []*runHead

	out    *vector.Batch
	picker vector.Picker
}

// runHead is the next row of a run, with its block.
type runHead struct {
	blocks pipeline.BlockReader
	batch  *vector.Batch
	row    int
}

// mergeWide makes the runs few enough that a block of each fits, and readies their merge.
func (s *Sorter) mergeWide(runs []sortedRun) error {
	blockBytes := 1
	for _, run := range runs {
		for _, block := range run.blocks {
			// A reader's buffer may be twice as large as it need be.
			blockBytes = max(blockBytes, 2*block.Bytes)
		}
	}
	s.memory.Release()
	mostRuns := max(s.Run.Account.Share()/blockBytes, 2)
	if err := s.memory.Resize(min(len(runs), mostRuns) * blockBytes); err != nil {
		return err
	}
	for len(runs) > mostRuns {
		count := min(mostRuns, len(runs)-mostRuns+1)
		var longer sortedRun
		merged := s.newWideMerge(runs[:count], blockBytes/2)
		err := s.Run.Each(pipeline.FirstWorker, merged, func(rows *vector.Batch) error {
			block, err := s.file.Write(rows)
			longer.blocks = append(longer.blocks, block)
			return err
		})
		if err != nil {
			return err
		}
		runs = append(runs[count:], longer)
	}
	s.merge = &merge{wide: s.newWideMerge(runs, vector.BatchBytes)}
	return nil
}

func (s *Sorter) newWideMerge(runs []sortedRun, batchBytes int) *wideMerge {
	return &wideMerge{sorter: s, keys: s.runKeys(), batchBytes: batchBytes, unread: runs}
}

func (m *wideMerge) Next() (*vector.Batch, error) {
	for ; len(m.unread) > 0; m.unread = m.unread[1:] {
		if err := m.enter(&runHead{blocks: pipeline.BlockReader{Blocks: m.unread[0].blocks}}); err != nil {
			return nil, err
		}
	}
	if len(m.heads) == 0 {
		return nil, nil
	}
	if m.out == nil {
		m.out = vector.NewBatch(m.heads[0].batch.Types())
	}
	m.out.Reset(0)
	for room := m.batchBytes; len(m.heads) > 0 && m.out.Rows < m.sorter.Run.BatchRows; {
		head := m.heads[0]
		row := m.picker.Slice(head.batch, head.row, head.row+1)
		room -= row.Width()
		if room < 0 && m.out.Rows > 0 {
			break
		}
		m.out.Append(row)
		m.heads = slices.Delete(m.heads, 0, 1)
		head.row++
		if err := m.enter(head); err != nil {
			return nil, err
		}
	}
	return m.out, nil
}

// enter puts a run in its place among the heads, unless it has ended.
func (m *wideMerge) enter(head *runHead) (err error) {
	if head.batch == nil || head.row == head.batch.Rows {
		head.row = 0
		if head.batch, err = head.blocks.Next(); head.batch == nil {
			return err
		}
	}
	place, _ := slices.BinarySearchFunc(m.heads, head, m.compare)
	m.heads = slices.Insert(m.heads, place, head)
	return nil
}

func (m *wideMerge) compare(a, b *runHead) int {
	for i, position := range m.keys.Positions {
		column, direction := a.batch.Columns[position], m.keys.Directions[i]
		x, y := column.Value(a.row), b.batch.Columns[position].Value(b.row)
		order, isReversed := column.Type.CompareNullsLast(x, y), direction.Descending
		if x.Null || y.Null {
			isReversed = direction.NullsFirst
		}
		switch {
		case order != 0 && isReversed:
			return -order
		case order != 0:
			return order
		}
	}
	return 0
}
