package bind

import (
	"slices"

	"qserver/internal/eval"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/gapfill"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
)

var fillMethods = map[parser.FillMethod]plan.FillMethod{
	parser.FillPrevious: plan.FillPrevious,
	parser.FillNext:     plan.FillNext,
	parser.FillLinear:   plan.FillLinear,
	parser.FillConstant: plan.FillConstant,
}

// fill applies a FILL clause to the computed select list, whose targets then are the filled columns.
func (b *Binder) fill(clause *parser.Fill, k *block, input plan.Node) (plan.Node, error) {
	b.hasFill = true
	node := &plan.Fill{Method: fillMethods[clause.Method]}
	time, err := k.fillTime(clause)
	if err != nil {
		return nil, err
	}
	if node.Groups, err = lists.MapOrFail(clause.Groups, k.fillGroup); err != nil {
		return nil, err
	}
	if node.Bound, err = b.fixedValue(clause.Bound, types.Interval, k.scope, inFill, "TIME_BOUND"); err != nil {
		return nil, err
	}
	if bound, ok := node.Bound.(*plan.Const); ok {
		if err := plan.CheckTimeBound(bound.Value); err != nil {
			return nil, tree.Located(err, tree.Start(clause.Bound))
		}
	}
	if node.Method == plan.FillLinear || node.Bound != nil {
		node.Time = time
	}
	node.Input, k.order = b.inFillOrder(k, input, node.Groups, time), givenOrder
	node.Groups = append(node.Groups, columnsOf(k.series)...)
	for _, t := range k.targets[:k.shown] {
		filled := plan.FilledColumn{Input: t.column()}
		if node.Method == plan.FillConstant {
			filled.Constant = b.fillConstant(clause.Constant, t.Type())
		}
		if fills(node, filled) {
			filled.Output = b.columns.New(t.name, t.Type())
			if node.Method == plan.FillLinear {
				// As with any arithmetic, a value between two of a domain need not be of it.
				filled.Output = b.columns.New(t.name, t.Type().Plain())
			}
			node.Fills, t.Expr = append(node.Fills, filled), filled.Output
		}
	}
	return node, nil
}

// fills reports whether a Fill can change a column. A group's keys are the same
// throughout it, and a row without a time is left alone wherever time counts.
func fills(node *plan.Fill, filled plan.FilledColumn) bool {
	t := filled.Input.Type()
	switch {
	case filled.Input == node.Time, slices.Contains(node.Groups, filled.Input):
		return false
	case node.Method == plan.FillConstant:
		return filled.Constant != nil
	case node.Method == plan.FillLinear:
		return t.IsInteger() || t.Rep == types.RepFloat || t.Rep == types.RepNumeric || gapfill.IsTime(t)
	}
	return true
}

// fillTime returns the time column, or nil if there is none and none is needed.
func (k *block) fillTime(clause *parser.Fill) (*plan.Column, error) {
	if clause.TimeColumn != nil {
		column, err := k.fillColumn(*clause.TimeColumn, "TIME_COLUMN")
		if err == nil && !gapfill.IsTime(column.Type()) {
			err = pgerr.New(pgerr.DatatypeMismatch,
				"TIME_COLUMN must be of type timestamp, timestamptz or date, not %s", column.Type()).
				At(clause.TimeColumn.Location)
		}
		return column, err
	}
	if i := leftmostTime(k.targets[:k.shown], (*target).Type); i >= 0 {
		return k.targets[i].column(), nil
	}
	if clause.Method == parser.FillLinear || clause.Bound != nil || len(clause.Groups) > 0 {
		return nil, pgerr.New(pgerr.InvalidColumnReference,
			"FILL needs a time column here, and the select list has none").
			WithHint("LINEAR, TIME_BOUND and FILL_GROUP need a timestamp, timestamptz or date in the select list.").
			At(clause.Location)
	}
	return nil, nil
}

func (k *block) fillGroup(named parser.FillColumn) (*plan.Column, error) {
	column, err := k.fillColumn(named, "FILL_GROUP")
	if err != nil {
		return nil, err
	}
	return column, checkGroupable(column.Type(), named.Location)
}

func (k *block) fillColumn(named parser.FillColumn, keyword string) (*plan.Column, error) {
	var t *target
	var err error
	if named.Name == "" {
		t, err = k.outputAt(named.Position, keyword, named.Location)
	} else if t, err = k.outputNamed(named.Name, keyword, named.Location); t == nil && err == nil {
		err = pgerr.New(pgerr.InvalidColumnReference, "%s \"%s\" is not in select list", keyword, named.Name).
			At(named.Location)
	}
	if err != nil {
		return nil, err
	}
	return t.column(), nil
}

// inFillOrder sorts FILL's input. The order is settled here, from the query as
// written, so that no choice of plan can change an answer.
func (b *Binder) inFillOrder(k *block, input plan.Node, groups []*plan.Column, time *plan.Column) plan.Node {
	keys := slices.Clone(groups)
	if len(groups) > 0 || k.order != givenOrder {
		keys = append(keys, time)
	}
	if k.order.isStored() {
		keys = append(keys, b.exposeTableTime(input))
	}
	if k.order == unordered || k.order == partitionOrder {
		keys = append(keys, columnsOf(k.targets[:k.shown])...)
	}
	var order []*plan.Column
	for _, key := range keys {
		if key != nil && key.Type().Ordered() && !slices.Contains(order, key) {
			order = append(order, key)
		}
	}
	if len(order) == 0 {
		return input
	}
	return &plan.Sort{
		Input: input, Keys: build.Ascending(order...), ExpectsOrder: k.order.isStored() && len(groups) == 0,
	}
}

// fillConstant reads CONSTANT's text as a cast to t would, and returns nil where that fails.
// An integer also takes a whole number that is written otherwise, such as 0.0.
func (b *Binder) fillConstant(text *string, t *types.Type) plan.Expr {
	if text == nil {
		return nil
	}
	literal := *text
	if number, err := decimal.Parse(literal); t.IsInteger() && err == nil && number.IsInteger() {
		literal = number.Trim().String()
	}
	cast, err := b.coercer().Coerce(coerce.Unlocated(build.UnknownConst(literal)), t, function.Explicit)
	if err != nil {
		return nil
	}
	value, err := eval.Constant(cast, b.Context, nil)
	if err != nil {
		return nil
	}
	return &plan.Const{Value: value, DataType: t}
}
