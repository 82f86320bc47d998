package executor

import (
	"slices"

	"qserver/internal/executor/pipeline"
	"qserver/internal/executor/scan"
	"qserver/internal/plan"
	"qserver/internal/vector"
)

func (b *builder) project(n *plan.Project, wanted pipeline.Demand) (pipeline.Source, []*plan.Column) {
	var (
		columns []*plan.Column
		exprs   []plan.Expr
	)
	for _, assignment := range n.Assignments {
		if slices.Contains(wanted.Columns, assignment.Column) || pipeline.IsVolatile(assignment.Value) {
			columns, exprs = append(columns, assignment.Column), append(exprs, assignment.Value)
		}
	}
	wanted.Filters = pipeline.FiltersBeneath(n.Assignments, wanted.Filters)
	if b.execution.statement.RunsVolatileRoutines && writeBeneath(n.Input) != nil &&
		slices.ContainsFunc(exprs, pipeline.IsVolatile) {
		return b.returnedInTurn(n.Input, wanted, exprs), columns
	}
	return b.computed(n.Input, wanted, exprs), columns
}

func (b *builder) filter(n *plan.Filter, wanted pipeline.Demand) pipeline.Source {
	if leaf, ok := n.Input.(*plan.Scan); ok && !pipeline.IsVolatile(n.Condition) {
		return b.table(leaf, plan.Conjuncts(n.Condition), wanted)
	}
	if leaf, ok := n.Input.(*plan.SourceScan); ok && !pipeline.IsVolatile(n.Condition) {
		return scan.Source(&b.Scope, leaf, plan.Conjuncts(n.Condition), wanted)
	}
	input, columns := b.Input(n.Input, pipeline.Demand{Columns: wanted.Columns, Filters: wanted.Filters}, n.Condition)
	return b.Where(input, columns, []plan.Expr{n.Condition}, wanted.Columns)
}

func (b *builder) values(n *plan.Values) pipeline.Source {
	out, batchRows := pipeline.NewBatch(n.Output), b.Run.BatchRows
	if len(n.Rows) > 1 && slices.ContainsFunc(n.Rows, func(row []plan.Expr) bool { return b.RowsAtOnce(row...) == 1 }) {
		batchRows = 1
	}
	return b.Serial(nil, func(*pipeline.Stream) (pipeline.ReaderFunc, error) {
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
				if err != nil && (taken == 0 || slices.ContainsFunc(rows[taken], pipeline.IsVolatile)) {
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
		value, err := b.Eval.Value(e)
		if err != nil {
			return 0, err
		}
		out.Columns[i].Set(row, value)
		width += len(value.Bytes)
	}
	return width, nil
}
