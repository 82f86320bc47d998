package executor

import (
	"slices"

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
	return b.transform(input, func() transform {
		predicate, choice := b.eval.NewPredicate(condition, columns), newColumnChoice(columns, wanted)
		var picker vector.Picker
		return func(in *vector.Batch) (*vector.Batch, error) {
			rows, err := predicate.Select(in)
			if len(rows) == 0 || err != nil {
				return nil, err
			}
			return picker.Select(choice.of(in), rows), nil
		}
	})
}

func (b *builder) values(n *plan.Values) source {
	out := newBatch(n.Output)
	return b.serial(nil, func(*stream) (readerFunc, error) {
		rows := n.Rows
		return func() (*vector.Batch, error) {
			if len(rows) == 0 {
				return nil, nil
			}
			out.Reset(min(len(rows), b.run.BatchRows))
			for row, exprs := range rows[:out.Rows] {
				for i, e := range exprs {
					value, err := b.eval.Value(e)
					if err != nil {
						return nil, err
					}
					out.Columns[i].Set(row, value)
				}
			}
			rows = rows[out.Rows:]
			return out, nil
		}, nil
	})
}
