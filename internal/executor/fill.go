package executor

import (
	"slices"

	"qserver/internal/eval"
	"qserver/internal/executor/fill"
	"qserver/internal/executor/pipeline"
	"qserver/internal/function"
	"qserver/internal/function/axis"
	"qserver/internal/lists"
	"qserver/internal/plan"
)

func (b *builder) fill(n *plan.Fill, wanted pipeline.Demand) (pipeline.Source, []*plan.Column) {
	fills := lists.Without(n.Fills, func(f plan.FilledColumn) bool {
		return !slices.Contains(wanted.Columns, f.Output)
	})
	if n.Method == plan.FillConstant {
		return b.fillConstant(n, fills, wanted)
	}
	read := slices.Concat(wanted.Columns, n.Groups, []*plan.Column{n.Time})
	for _, filled := range fills {
		read = append(read, filled.Input)
	}
	columns := pipeline.Among(n.Input.Columns(), read)
	inputs := slices.Clip(columns)
	spec := fill.Spec{Time: slices.Index(columns, n.Time)}
	for _, group := range n.Groups {
		spec.Groups = append(spec.Groups, slices.Index(columns, group))
	}
	for _, filled := range fills {
		spec.Columns = append(spec.Columns, slices.Index(columns, filled.Input))
		columns = append(columns, filled.Output)
	}
	groups := plan.AsExprs(n.Groups)
	return b.byPartition(n.Input, inputs, groups, func(s *pipeline.Stream) (_ pipeline.ReaderFunc, err error) {
		spec := spec
		if spec.Method, err = b.fillMethod(n); err != nil {
			return nil, err
		}
		return fill.New(spec, s.Input.Next, s.NewList(b.Run)).Next, nil
	}), columns
}

// fillConstant needs no other row, so it runs on all cores.
func (b *builder) fillConstant(
	n *plan.Fill, fills []plan.FilledColumn, wanted pipeline.Demand,
) (pipeline.Source, []*plan.Column) {
	project := &plan.Project{Input: n.Input, Assignments: plan.PassOn(n.Input.Columns())}
	for _, filled := range fills {
		value := &plan.Coalesce{Args: []plan.Expr{filled.Input, filled.Constant}, DataType: filled.Output.Type()}
		project.Assignments = append(project.Assignments, plan.Assignment{Column: filled.Output, Value: value})
	}
	return b.project(project, wanted)
}

func (b *builder) fillMethod(n *plan.Fill) (fill.Method, error) {
	var bound *fill.Bound
	if n.Bound != nil {
		limit, err := b.Eval.Value(n.Bound)
		if err != nil {
			return fill.Method{}, err
		}
		if err := plan.CheckTimeBound(limit); err != nil {
			return fill.Method{}, err
		}
		bound = fill.NewBound(limit.AsInterval(), n.Time.Type(), b.Eval.Function.Env)
	}
	switch n.Method {
	case plan.FillLinear:
		return fill.Linear(n.Time.Type(), bound), nil
	case plan.FillNext:
		return fill.Next(bound), nil
	}
	return fill.Previous(bound), nil
}

func (b *builder) gapFill(n *plan.GapFill, wanted pipeline.Demand) (pipeline.Source, []*plan.Column) {
	columns := slices.Concat(n.Keys, []*plan.Column{n.Bucket})
	for _, column := range wanted.Columns {
		if !slices.Contains(columns, column) {
			columns = append(columns, column)
		}
	}
	keys := plan.AsExprs(n.Keys)
	return b.byPartition(n.Input, columns, keys, func(s *pipeline.Stream) (pipeline.ReaderFunc, error) {
		buckets, err := b.buckets(n)
		if buckets == nil || err != nil {
			return pipeline.BatchesOf(), err
		}
		return fill.NewGapFiller(buckets, eval.TypesOf(columns), len(n.Keys), s.Input.Next).Next, nil
	}), columns
}

// buckets returns nil if a NULL leaves no time in any bucket.
func (b *builder) buckets(n *plan.GapFill) (*fill.Range, error) {
	args, err := b.Eval.Values(n.Args)
	if err != nil {
		return nil, err
	}
	t := n.Bucket.Type()
	from, to := axis.Ends(t)
	for i, bound := range slices.Concat(n.Lower, n.Upper) {
		time, err := b.Eval.Value(bound)
		switch {
		case time.Null || err != nil:
			return nil, err
		case i < len(n.Lower):
			from = max(from, time.Word)
		default:
			to = min(to, time.Word)
		}
	}
	call := &function.Call{Context: b.Eval.Function, Args: lists.Map(n.Args, plan.Expr.Type), Result: t}
	buckets, err := n.Function.Grid.Buckets(call, args)
	if buckets == nil || err != nil {
		return nil, err
	}
	return fill.NewRange(n, buckets, from, to)
}
