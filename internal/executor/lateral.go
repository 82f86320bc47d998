package executor

import (
	"slices"

	"qserver/internal/eval"
	"qserver/internal/executor/join"
	"qserver/internal/executor/pipeline"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// lateral runs the right side for each left row, with the condition as a filter
// on it. The kinds that ask only whether there is a match are subqueries.
func (b *builder) lateral(n *plan.Join, wanted pipeline.Demand) (pipeline.Source, []*plan.Column) {
	right := n.Right
	if len(plan.Conjuncts(n.Condition)) > 0 {
		right = &plan.Filter{Input: right, Condition: n.Condition}
	}
	exists := &plan.Subquery{Kind: plan.ExistsSubquery, Query: right, DataType: types.Bool}
	switch n.Kind {
	case plan.SemiJoin:
		return b.dispatch(&plan.Filter{Input: n.Left, Condition: exists}, wanted)
	case plan.AntiJoin:
		return b.dispatch(&plan.Filter{Input: n.Left, Condition: &plan.Not{Arg: exists}}, wanted)
	case plan.MarkJoin:
		mark := plan.Assignment{
			Column: n.Mark,
			Value:  &plan.Subquery{Kind: plan.AnySubquery, Query: right, Value: n.Test, DataType: types.Bool},
		}
		return b.dispatch(&plan.Project{
			Input: n.Left, Assignments: append(plan.PassOn(n.Left.Columns()), mark),
		}, wanted)
	}
	outer := plan.OuterColumns(right)
	leftOutput := pipeline.ColumnsRead(n.Left, wanted.Columns)
	rightOutput := pipeline.ColumnsRead(right, wanted.Columns)
	input, columns := b.Input(n.Left, pipeline.Demand{Columns: leftOutput}, exists)
	var outerValues pipeline.ExprList
	pipeline.AddExprs(&outerValues, outer...)
	return b.Pipe(input, func() pipeline.Operator {
		return &lateralJoin{
			kind: n.Kind, batchRows: b.RowsAtOnce(exists), outer: b.Eval.NewProjection(outerValues, columns),
			subplan: b.newSubplan(outer, func(inner *builder) pipeline.Source {
				return inner.build(right, rightOutput)
			}),
			left: pipeline.NewColumnChoice(columns, leftOutput), right: pipeline.NewBatch(rightOutput),
		}
	}), slices.Concat(leftOutput, rightOutput)
}

// lateralJoin gathers the right rows of many left rows into each batch.
type lateralJoin struct {
	kind      plan.JoinKind
	batchRows int
	outer     *eval.Projection
	subplan   *subplan
	left      *pipeline.ColumnChoice

	in, outerValues *vector.Batch
	// row is the left row that the subplan is running for, and matches how many rows it has given.
	row, matches int
	// waiting is a batch of the subplan for which there was no room.
	waiting *vector.Batch

	owners []int32
	// right has the right rows so far, which are so wide.
	right  *vector.Batch
	width  int
	picker vector.Picker
	out    vector.Batch
}

func (l *lateralJoin) Push(in *vector.Batch) (err error) {
	if l.outerValues, err = l.outer.Eval(in); err == nil {
		l.in, l.waiting = l.left.Of(in), nil
		l.moveTo(0)
	}
	return err
}

func (l *lateralJoin) moveTo(row int) {
	if l.row, l.matches = row, 0; row < l.in.Rows {
		l.subplan.restart(l.outerValues, row)
	}
}

func (l *lateralJoin) Next() (_ *vector.Batch, err error) {
	l.owners = l.owners[:0]
	l.right.Reset(0)
	l.width = 0
	for l.row < l.in.Rows && l.right.Rows < l.batchRows && l.width < vector.BatchBytes {
		if l.waiting == nil {
			if l.waiting, err = l.subplan.rows.Next(); err != nil {
				return nil, err
			}
		}
		if l.waiting != nil && l.right.Rows+l.waiting.Rows > vector.BatchRows {
			break
		}
		if err := l.take(); err != nil {
			return nil, err
		}
	}
	if l.right.Rows == 0 {
		return nil, nil
	}
	return pipeline.Beside(&l.out, l.picker.Pick(l.in, l.owners), l.right.Columns...), nil
}

// take adds the waiting rows to the output. If there are none, it ends the left row.
func (l *lateralJoin) take() error {
	row := int32(l.row)
	if l.waiting != nil {
		if l.matches += l.waiting.Rows; l.matches > 1 && l.kind == plan.SingleJoin {
			return join.ErrManyRows
		}
		l.right.Append(l.waiting)
		l.waiting, l.width = nil, l.width+l.waiting.Width()
	} else {
		if l.matches == 0 && l.kind != plan.InnerJoin {
			l.right.Rows++
			for _, column := range l.right.Columns {
				column.AppendValue(types.Null())
			}
		}
		l.moveTo(l.row + 1)
	}
	for len(l.owners) < l.right.Rows {
		l.owners = append(l.owners, row)
	}
	return nil
}
