// Package fill binds the FILL clause, and settles the order in which it reads its rows.
package fill

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/eval"
	"qserver/internal/function"
	"qserver/internal/function/axis"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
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

// Binder binds the FILL clause of one query, whose select list has been computed.
type Binder struct {
	coerce.Coercer
	Select Select
	Input  plan.Node
	Order  Order
	// Outputs are the columns of the select list.
	Outputs []*plan.Column
	// Series are the other keys of a gap-filled query.
	Series []*plan.Column
	// CTEs has the definitions that are in reach.
	CTEs map[plan.SharedID]*plan.Arm
}

// Select is what only the binder knows of the query.
type Select interface {
	// Output finds a column of the select list for an option.
	Output(named parser.FillColumn, keyword string) (*plan.Column, error)
	// FixedInterval binds an interval that may read no row. It gives nil for nil.
	FixedInterval(node *pg.Node, keyword string) (plan.Expr, error)
	CheckGroupable(t *types.Type, at int32) error
}

// Bind returns the node of a clause.
func (b Binder) Bind(clause *parser.Fill) (*plan.Fill, error) {
	node := &plan.Fill{Method: fillMethods[clause.Method]}
	time, err := b.time(clause)
	if err != nil {
		return nil, err
	}
	if node.Groups, err = lists.MapOrFail(clause.Groups, b.group); err != nil {
		return nil, err
	}
	if node.Bound, err = b.Select.FixedInterval(clause.Bound, "TIME_BOUND"); err != nil {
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
	node.Input = b.inOrder(node.Groups, time)
	node.Groups = append(node.Groups, b.Series...)
	for _, output := range b.Outputs {
		filled, t := plan.FilledColumn{Input: output}, output.Type()
		if node.Method == plan.FillConstant {
			filled.Constant = b.constant(clause.Constant, t)
		}
		if node.Method == plan.FillLinear {
			// As with any arithmetic, a value between two of a domain need not be of it.
			t = t.Plain()
		}
		if fills(node, filled) {
			filled.Output = b.Columns.New(output.Name, t)
			node.Fills = append(node.Fills, filled)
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
		return axis.Interpolates(t)
	}
	return true
}

// time returns the time column, or nil if there is none and none is needed.
func (b Binder) time(clause *parser.Fill) (*plan.Column, error) {
	if clause.TimeColumn != nil {
		column, err := b.Select.Output(*clause.TimeColumn, "TIME_COLUMN")
		switch {
		case err != nil, axis.IsTime(column.Type()):
		case !axis.IsNumber(column.Type()):
			err = pgerr.New(pgerr.DatatypeMismatch,
				"TIME_COLUMN must be a timestamp, timestamptz, date or number, not %s", column.Type()).
				At(clause.TimeColumn.Location)
		case clause.Bound != nil:
			err = pgerr.New(pgerr.DatatypeMismatch,
				"TIME_BOUND needs a TIME_COLUMN of type timestamp, timestamptz or date, not %s", column.Type()).
				WithHint("Leave TIME_BOUND out, or select the number as a time, as with to_timestamp.").
				At(clause.TimeColumn.Location)
		}
		return column, err
	}
	if i := leftmostTime(b.Outputs, (*plan.Column).Type); i >= 0 {
		return b.Outputs[i], nil
	}
	if clause.Method == parser.FillLinear || clause.Bound != nil || len(clause.Groups) > 0 {
		return nil, pgerr.New(pgerr.InvalidColumnReference,
			"FILL needs a time column here, and the select list has none").
			WithHint("LINEAR, TIME_BOUND and FILL_GROUP need a timestamp, timestamptz or date in the select list. " +
				"To go by a number, name it as the TIME_COLUMN.").
			At(clause.Location)
	}
	return nil, nil
}

func (b Binder) group(named parser.FillColumn) (*plan.Column, error) {
	column, err := b.Select.Output(named, "FILL_GROUP")
	if err != nil {
		return nil, err
	}
	return column, b.Select.CheckGroupable(column.Type(), named.Location)
}

// inOrder sorts FILL's input. The order is settled here, from the query as
// written, so that no choice of plan can change an answer.
func (b Binder) inOrder(groups []*plan.Column, time *plan.Column) plan.Node {
	keys := slices.Clone(groups)
	if len(groups) > 0 || b.Order != GivenOrder {
		keys = append(keys, time)
	}
	if b.Order.isStored() {
		keys = append(keys, timeExposer{b.Builder, b.CTEs}.expose(b.Input))
	}
	if b.Order == Unordered || b.Order == partitionOrder {
		keys = append(keys, b.Outputs...)
	}
	var order []*plan.Column
	for _, key := range keys {
		if key != nil && key.Type().Ordered() && !slices.Contains(order, key) {
			order = append(order, key)
		}
	}
	if len(order) == 0 {
		return b.Input
	}
	return &plan.Sort{
		Input: b.Input, Keys: build.Ascending(order...), ExpectsOrder: b.Order.isStored() && len(groups) == 0,
	}
}

// constant reads CONSTANT's text as a cast to t would, and returns nil where that fails.
// An integer also takes a whole number that is written otherwise, such as 0.0.
func (b Binder) constant(text *string, t *types.Type) plan.Expr {
	if text == nil {
		return nil
	}
	literal := *text
	if number, err := decimal.Parse(literal); t.IsInteger() && err == nil && number.IsInteger() {
		literal = number.Trim().String()
	}
	cast, err := b.Coerce(coerce.Unlocated(build.UnknownConst(literal)), t, function.Explicit)
	if err != nil {
		return nil
	}
	value, err := eval.Constant(cast, b.Context, nil)
	if err != nil {
		return nil
	}
	return &plan.Const{Value: value, DataType: t}
}
