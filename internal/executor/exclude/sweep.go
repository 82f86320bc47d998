package exclude

import (
	"qserver/internal/storage"
	"qserver/internal/vector"
)

// CanSweep reports whether, if any two rows clash, two do that are neighbours in sorted order.
func (f *Finder) CanSweep() bool { return f.Overlap >= 0 || len(f.Series) == len(f.Left) }

// Sweep reads a whole view in sorted order, and returns the IDs of two rows that clash, or nil.
// It costs a fraction of a search for each row, since it merges the segments once.
func (f *Finder) Sweep(view *storage.View) (pair []int64, err error) {
	scan, err := view.IndexScan(f.scanOptions(), storage.IndexOrder{Key: f.columnsAt(f.sortedBy())})
	if err != nil || scan.Morsels() == 0 {
		return nil, err
	}
	reader := scan.NewReader()
	reader.Start(0)
	// run has the last row of the batch before, and then those of this one.
	var run Rows
	var picker vector.Picker
	for {
		batch, err := reader.Next()
		if batch == nil {
			return nil, err
		}
		rows := WithIDs(batch)
		if run.Batch == nil || run.Rows == 0 {
			run = rows
		} else {
			run = run.Only([]int32{int32(run.Rows - 1)})
			run.Append(rows.Batch)
			run.IDs = append(run.IDs, rows.IDs...)
		}
		if run.Rows < 2 {
			continue
		}
		clashing, err := f.clashing(run.Batch, vector.Sequence(run.Rows-1), picker.Slice(run.Batch, 1, run.Rows))
		if len(clashing) > 0 {
			return run.IDs[clashing[0]:][:2], nil
		} else if err != nil {
			return nil, err
		}
	}
}

// WithIDs is Constrained for a batch whose last column has the IDs.
func WithIDs(batch *vector.Batch) Rows {
	last := len(batch.Columns) - 1
	return Constrained(&vector.Batch{Columns: batch.Columns[:last], Rows: batch.Rows},
		batch.Columns[last].Flatten().Words)
}
