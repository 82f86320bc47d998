package executor

import (
	"errors"

	"qserver/internal/executor/pipeline"
	"qserver/internal/executor/scan"
	"qserver/internal/plan"
	"qserver/internal/vector"
)

// table returns the rows of a scan for which all terms are true. If its path runs out of patience, the rows
// are sorted into the very order that the index has, and those that it has given already are passed over.
func (b *builder) table(n *plan.Scan, terms []plan.Expr, wanted pipeline.Demand) pipeline.Source {
	if !n.IsOrdered() || n.Path.Order.Patience == 0 {
		return scan.Table(&b.Scope, n, terms, wanted)
	}
	// A join's filter lets different rows by each time.
	wanted.Filters = nil
	s, rows := &tentativeScan{}, scan.Table(&b.Scope, n, terms, wanted)
	s.Source = b.Serial(rows, func(index *pipeline.Stream) (pipeline.ReaderFunc, error) {
		var (
			given  int
			picker vector.Picker
		)
		return func() (*vector.Batch, error) {
			if s.sorted == nil {
				batch, err := index.Input.Next()
				if batch != nil {
					given += batch.Rows
				}
				if !errors.Is(err, scan.ErrImpatient) {
					return batch, err
				}
				index.Input.End()
				sorted, plain := scan.SortedAlike(n, terms)
				b.Run.CountBlocksAs(plain, n)
				s.sorted = b.NewCursor(b.BuildFor(sorted, wanted))
			}
			batch, err := s.sorted.Next()
			if batch == nil || given == 0 {
				return batch, err
			}
			skipped := min(given, batch.Rows)
			given -= skipped
			return picker.Slice(batch, skipped, batch.Rows), nil
		}, nil
	})
	return s
}

// tentativeScan is an index scan that may give way to a sort.
type tentativeScan struct {
	pipeline.Source
	// sorted is nil until it has.
	sorted *pipeline.Cursor
}

func (s *tentativeScan) Rewind() {
	if s.Source.Rewind(); s.sorted != nil {
		s.sorted.End()
		s.sorted = nil
	}
}
