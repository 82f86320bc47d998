package executor

import (
	"slices"

	"qserver/internal/executor/pipeline"
	"qserver/internal/executor/window"
	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/vector"
)

// window sorts its input, and computes its calls on as many whole partitions at a time as fill a batch.
func (b *builder) window(n *plan.Window, wanted pipeline.Demand) (pipeline.Source, []*plan.Column) {
	var exprs []plan.Expr
	place := func(e plan.Expr) int {
		if i := slices.IndexFunc(exprs, func(other plan.Expr) bool { return plan.Equal(e, other) }); i >= 0 {
			return i
		}
		exprs = append(exprs, e)
		return len(exprs) - 1
	}
	outputs := pipeline.Among(n.Input.Columns(), wanted.Columns)
	for _, column := range outputs {
		place(column)
	}
	passed := len(outputs)
	calls := lists.Without(n.Calls, func(call plan.WindowCall) bool {
		return !slices.Contains(wanted.Columns, call.Output)
	})
	computer := window.New(n, calls, place, b.Eval)
	for _, call := range calls {
		outputs = append(outputs, call.Output)
	}
	input, columns, keys := sortedForWindow(n, exprs, place)
	return b.byPartition(input, columns, keys, func(s *pipeline.Stream) (pipeline.ReaderFunc, error) {
		partitions := computer.Partitions(s.Input.Next, window.Room{
			Memory: &s.Memory, Rows: s.NewList(b.Run), BatchRows: b.Run.BatchRows,
		})
		var out vector.Batch
		return func() (*vector.Batch, error) {
			rows, results, err := partitions.Next()
			if rows == nil || err != nil {
				return nil, err
			}
			out.Rows, out.Columns = rows.Rows, append(append(out.Columns[:0], rows.Columns[:passed]...), results...)
			return &out, nil
		}, nil
	}), outputs
}

// sortedForWindow computes each expression once, and sorts by the window's keys, which are among them.
// It returns that plan with its columns, and those of the partition's keys.
func sortedForWindow(
	n *plan.Window, exprs []plan.Expr, place func(plan.Expr) int,
) (_ plan.Node, _ []*plan.Column, keys []plan.Expr) {
	project := &plan.Project{Input: n.Input}
	for _, e := range exprs {
		project.Assignments = append(project.Assignments, plan.Assignment{
			Column: &plan.Column{DataType: e.Type()}, Value: e,
		})
	}
	columns := project.Columns()
	sort := &plan.Sort{Input: project}
	for _, key := range n.PartitionBy {
		sort.Keys, keys = append(sort.Keys, plan.SortKey{Value: columns[place(key)]}), append(keys, columns[place(key)])
	}
	for _, key := range n.OrderBy {
		sort.Keys = append(sort.Keys, plan.SortKey{Value: columns[place(key.Value)], Direction: key.Direction})
	}
	if len(sort.Keys) == 0 || n.Presorted {
		return project, columns, keys
	}
	return sort, columns, keys
}
