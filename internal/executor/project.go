package executor

import (
	"slices"

	"qserver/internal/eval"
	"qserver/internal/plan"
	"qserver/internal/vector"
)

func (b *builder) project(n *plan.Project, wanted demand) (source, []*plan.Column) {
	var (
		columns []*plan.Column
		exprs   []plan.Expr
	)
	for _, assignment := range n.Assignments {
		if slices.Contains(wanted.columns, assignment.Column) || isVolatile(assignment.Value) {
			columns, exprs = append(columns, assignment.Column), append(exprs, assignment.Value)
		}
	}
	wanted.filters = filtersBeneath(n.Assignments, wanted.filters)
	return b.computed(n.Input, wanted, exprs), columns
}

func (b *builder) filter(n *plan.Filter, wanted demand) source {
	if scan, ok := n.Input.(*plan.Scan); ok && !isVolatile(n.Condition) {
		return b.scan(scan, plan.Conjuncts(n.Condition), wanted)
	}
	if scan, ok := n.Input.(*plan.FileScan); ok && !isVolatile(n.Condition) {
		return b.fileScan(scan, plan.Conjuncts(n.Condition), wanted)
	}
	input, columns := b.input(n.Input, demand{columns: wanted.columns, filters: wanted.filters}, n.Condition)
	return b.where(input, columns, n.Condition, wanted.columns)
}

// where returns the wanted columns of the rows for which a condition is true, as views.
func (b *builder) where(input source, columns []*plan.Column, condition plan.Expr, wanted []*plan.Column) source {
	return b.pipe(input, func() operator {
		return &selection{predicate: b.eval.NewPredicate(condition, columns), output: newColumnChoice(columns, wanted)}
	})
}

// selection is the operator of a condition. It puts out the rows that come before one that fails, as a
// LIMIT may want no more, and only then gives the error.
type selection struct {
	predicate *eval.Predicate
	output    *columnChoice
	picker    vector.Picker

	passed  *vector.Batch
	failure error
}

func (s *selection) push(in *vector.Batch) error {
	rows, err := s.predicate.SelectToFailure(in)
	s.passed, s.failure = nil, err
	if len(rows) > 0 {
		s.passed = s.picker.Select(s.output.of(in), rows)
	}
	return nil
}

func (s *selection) next() (*vector.Batch, error) {
	passed := s.passed
	if passed == nil {
		return nil, s.failure
	}
	s.passed = nil
	return passed, nil
}

func (s *selection) release() { s.predicate.Release() }

// projector is the operator of a list of expressions. Wide results make several batches of one.
type projector struct {
	projection *eval.Projection
	in         *vector.Batch
	// rest are the rows of in that have not been computed.
	rest []int32
}

func (b *builder) newProjector(exprs []plan.Expr, columns []*plan.Column) *projector {
	return &projector{projection: b.eval.NewProjection(exprs, columns)}
}

func (p *projector) push(in *vector.Batch) error {
	p.in, p.rest = in, vector.AllRows(in.Rows)
	return nil
}

func (p *projector) next() (*vector.Batch, error) {
	if len(p.rest) == 0 {
		return nil, nil
	}
	out, err := p.projection.EvalFirst(p.in, p.rest)
	if err != nil {
		return nil, err
	}
	p.rest = p.rest[out.Rows:]
	return out, nil
}

// sourceOf returns the rows of the input from which next has just computed out, in the memory of picker.
func (p *projector) sourceOf(out *vector.Batch, picker *vector.Picker) *vector.Batch {
	if out.Rows == p.in.Rows {
		return p.in
	}
	end := p.in.Rows - len(p.rest)
	return picker.Slice(p.in, end-out.Rows, end)
}

func (p *projector) release() { p.projection.Release() }

func (b *builder) values(n *plan.Values) source {
	out, batchRows := newBatch(n.Output), b.run.BatchRows
	if len(n.Rows) > 1 && slices.ContainsFunc(n.Rows, func(row []plan.Expr) bool { return b.rowsAtOnce(row...) == 1 }) {
		batchRows = 1
	}
	return b.serial(nil, func(*stream) (readerFunc, error) {
		rows := n.Rows
		var picker vector.Picker
		return func() (*vector.Batch, error) {
			if len(rows) == 0 {
				return nil, nil
			}
			out.Reset(min(len(rows), batchRows))
			taken := 0
			for width := 0; taken < out.Rows && width < vector.BatchBytes; taken++ {
				rowWidth, err := b.setRow(out, taken, rows[taken])
				if err != nil && (taken == 0 || slices.ContainsFunc(rows[taken], isVolatile)) {
					return nil, err
				}
				if err != nil {
					break // It fails again if this row is asked for.
				}
				width += rowWidth
			}
			rows = rows[taken:]
			if taken == out.Rows {
				return out, nil
			}
			return picker.Slice(out, 0, taken), nil
		}, nil
	})
}

// setRow computes the values of a row, and returns their width.
func (b *builder) setRow(out *vector.Batch, row int, exprs []plan.Expr) (width int, _ error) {
	for i, e := range exprs {
		value, err := b.eval.Value(e)
		if err != nil {
			return 0, err
		}
		out.Columns[i].Set(row, value)
		width += len(value.Bytes)
	}
	return width, nil
}
