package executor

import (
	"math"
	"slices"

	"qserver/internal/eval"
	"qserver/internal/executor/pipeline"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/vector"
)

// limiter is one run of a Limit.
type limiter struct {
	input        *pipeline.Cursor
	skip, remain int64
	// ties is nil without WITH TIES. tying is set once only ties can follow.
	ties   *runFinder
	tying  bool
	picker vector.Picker
}

func (b *builder) limit(n *plan.Limit, wanted pipeline.Demand) (pipeline.Source, []*plan.Column) {
	firstRows := new(int)
	input, columns := b.Input(n.Input, pipeline.Demand{Columns: wanted.Columns, FirstRows: firstRows}, n.Ties...)
	return b.Serial(input, func(s *pipeline.Stream) (_ pipeline.ReaderFunc, err error) {
		l := &limiter{input: s.Input}
		if l.skip, err = b.rowCount(n.Offset, 0, pgerr.InvalidRowCountInResultOffsetClause, "OFFSET"); err != nil {
			return nil, err
		}
		if l.remain, err = b.rowCount(n.Count, math.MaxInt64, pgerr.InvalidRowCountInLimitClause, "LIMIT"); err != nil {
			return nil, err
		}
		*firstRows = -1
		switch {
		case len(n.Ties) > 0:
			l.ties = b.newRunFinder(n.Ties, columns)
		case max(l.skip, l.remain) < pipeline.MostRows:
			*firstRows = int(l.skip + l.remain)
		}
		return l.Next, nil
	}), columns
}

// rowCount computes the value of a LIMIT or OFFSET clause.
func (b *builder) rowCount(e plan.Expr, absent int64, code pgerr.Code, clause string) (int64, error) {
	if e == nil {
		return absent, nil
	}
	value, err := b.Eval.Value(e)
	switch {
	case err != nil || value.Null:
		return absent, err
	case value.Word < 0:
		return 0, pgerr.New(code, "%s must not be negative", clause)
	}
	return value.Word, nil
}

func (l *limiter) Next() (*vector.Batch, error) {
	if l.remain == 0 && !l.tying {
		l.input.End()
		return nil, nil
	}
	batch, err := l.input.Next()
	if batch == nil {
		return nil, err
	}
	start := min(l.skip, int64(batch.Rows))
	taken := min(l.remain, int64(batch.Rows)-start)
	l.skip, l.remain = l.skip-start, l.remain-taken
	end := int(start + taken)
	if l.ties != nil && l.remain == 0 {
		if end, err = l.endOfTies(batch, end); err != nil {
			return nil, err
		}
	}
	return l.picker.Slice(batch, int(start), end), nil
}

// endOfTies returns the first row from end on that differs from the row before it.
func (l *limiter) endOfTies(batch *vector.Batch, end int) (int, error) {
	starts, err := l.ties.starts(batch)
	if err != nil {
		return 0, err
	}
	more := slices.Index(starts[end:], true)
	if l.tying = more < 0; l.tying {
		return batch.Rows, nil
	}
	return end + more, nil
}

// runFinder finds where the runs of rows with equal keys begin, in a stream of batches.
type runFinder struct {
	keys *eval.Projection
	runs vector.Runs
}

func (b *builder) newRunFinder(keys []plan.Expr, columns []*plan.Column) *runFinder {
	return &runFinder{keys: b.Eval.NewProjection(keys, columns)}
}

// starts says of each row whether it begins a run. The result is good until the next call.
func (f *runFinder) starts(batch *vector.Batch) ([]bool, error) {
	keys, err := f.keys.Eval(batch)
	if err != nil {
		return nil, err
	}
	return f.runs.Starts(keys.Columns, batch.Rows), nil
}

func (b *builder) distinctOn(n *plan.DistinctOn, wanted pipeline.Demand) (pipeline.Source, []*plan.Column) {
	columns, partitionKeys := pipeline.ColumnsRead(n.Input, wanted.Columns, n.Keys...), n.Keys
	if slices.ContainsFunc(n.Keys, pipeline.IsVolatile) {
		partitionKeys = nil
	}
	return b.byPartition(n.Input, columns, partitionKeys, func(s *pipeline.Stream) (pipeline.ReaderFunc, error) {
		runs := b.newRunFinder(n.Keys, columns)
		var buffer []int32
		return s.Keeping(func(batch *vector.Batch) ([]int32, error) {
			starts, err := runs.starts(batch)
			if err != nil {
				return nil, err
			}
			all := vector.AllRows(batch.Rows)
			return vector.SelectFlagged(starts, true, all, vector.Sized(&buffer, batch.Rows)), nil
		}), nil
	}), columns
}
