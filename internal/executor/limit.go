package executor

import (
	"math"
	"slices"

	"qserver/internal/eval"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/vector"
)

// limiter is one run of a Limit.
type limiter struct {
	input        *cursor
	skip, remain int64
	// ties is nil without WITH TIES. tying is set once only ties can follow.
	ties   *runFinder
	tying  bool
	picker vector.Picker
}

func (b *builder) limit(n *plan.Limit, wanted demand) (source, []*plan.Column) {
	firstRows := new(int)
	input, columns := b.input(n.Input, demand{columns: wanted.columns, firstRows: firstRows}, n.Ties...)
	return b.serial(input, func(s *stream) (_ readerFunc, err error) {
		l := &limiter{input: s.input}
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
		case max(l.skip, l.remain) < mostRows:
			*firstRows = int(l.skip + l.remain)
		}
		return l.next, nil
	}), columns
}

// rowCount computes the value of a LIMIT or OFFSET clause.
func (b *builder) rowCount(e plan.Expr, absent int64, code pgerr.Code, clause string) (int64, error) {
	if e == nil {
		return absent, nil
	}
	value, err := b.eval.Value(e)
	switch {
	case err != nil || value.Null:
		return absent, err
	case value.Word < 0:
		return 0, pgerr.New(code, "%s must not be negative", clause)
	}
	return value.Word, nil
}

func (l *limiter) next() (*vector.Batch, error) {
	if l.remain == 0 && !l.tying {
		l.input.end()
		return nil, nil
	}
	batch, err := l.input.next()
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
	return &runFinder{keys: b.eval.NewProjection(keys, columns)}
}

// starts says of each row whether it begins a run. The result is good until the next call.
func (f *runFinder) starts(batch *vector.Batch) ([]bool, error) {
	keys, err := f.keys.Eval(batch)
	if err != nil {
		return nil, err
	}
	return f.runs.Starts(keys.Columns, batch.Rows), nil
}

func (b *builder) distinctOn(n *plan.DistinctOn, wanted demand) (source, []*plan.Column) {
	columns, partitionKeys := columnsRead(n.Input, wanted.columns, n.Keys...), n.Keys
	if slices.ContainsFunc(n.Keys, isVolatile) {
		partitionKeys = nil
	}
	return b.byPartition(n.Input, columns, partitionKeys, func(s *stream) (readerFunc, error) {
		runs := b.newRunFinder(n.Keys, columns)
		var buffer []int32
		return s.keeping(func(batch *vector.Batch) ([]int32, error) {
			starts, err := runs.starts(batch)
			if err != nil {
				return nil, err
			}
			return vector.SelectFlagged(starts, true, vector.AllRows(batch.Rows), vector.Sized(&buffer, batch.Rows)), nil
		}), nil
	}), columns
}
