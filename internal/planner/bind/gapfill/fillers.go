package gapfill

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/function/axis"
	"qserver/internal/function/construct"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/types"
)

// A filler is a call of locf, nocb or interpolate. It is bound as any call is, and becomes a Fill once there are gaps.

func isFiller(e plan.Expr) bool {
	call, ok := e.(*plan.Call)
	return ok && call.Function.Intrinsic.FillsGaps()
}

// HasFiller reports whether an expression calls locf, nocb or interpolate.
func HasFiller(e plan.Expr) bool { return plan.Contains(e, isFiller) }

// Misplaced returns the error for a filler that stands where there are no gaps.
func Misplaced(name string, at int32) error {
	return pgerr.New(pgerr.GroupingError, "%s is allowed only in the select list of a gap-filled query", name).
		WithHint("Write SELECT date_bin_gapfill('1 hour', ts), %s(avg(x)) FROM t WHERE ts >= ... AND ts < ... "+
			"GROUP BY 1. To fill other rows, use the FILL clause.", name).At(at)
}

// CheckFiller gives the arguments of a filler their types.
func CheckFiller(c coerce.Coercer, call *plan.Call, at int32) (_ plan.Expr, err error) {
	call.DataType = call.DataType.Plain()
	switch name, t := call.Function.Name, call.DataType; {
	case slices.ContainsFunc(call.Args, build.ReturnsSet):
		err = pgerr.Unsupported("a set-returning function in %s", name).At(at)
	case call.Function.Intrinsic == function.Nocb:
	case call.Function.Intrinsic == function.Locf && unlessNull(call.Args[1]) == nil:
		call.Args[1] = plan.NullConst(t)
	case call.Function.Intrinsic == function.Locf:
		call.Args[1], err = c.Coerce(coerce.Operand{Expr: call.Args[1], At: at}, t, function.Assignment)
	case !axis.Interpolates(t):
		err = pgerr.New(pgerr.DatatypeMismatch, "cannot interpolate values of type %s", t).
			WithHint("interpolate takes a number, date or timestamp. locf and nocb take any type.").At(at)
	default:
		for i, point := range call.Args[1:] {
			if unlessNull(point) == nil {
				call.Args[1+i] = plan.NullConst(types.Record)
			} else if len(point.Type().Fields) != 2 {
				err = pgerr.New(pgerr.DatatypeMismatch, "prev and next of %s must be records of two fields", name).
					WithHint("Write (SELECT (ts, x) FROM t WHERE ts < ... ORDER BY ts DESC LIMIT 1).").At(at)
			}
		}
	}
	return call, err
}

// filling makes the Fill nodes for some fillers of which none reads another.
type filling struct {
	Binder
	rows *Filled
	// inputs are what the nodes read, and fills has the filled copies of those by method.
	inputs []plan.Assignment
	fills  [plan.FillLinear + 1][]plan.FilledColumn
	err    error
}

// computeFillers replaces the fillers in some expressions by what new nodes put out, the innermost first.
func (b Binder) computeFillers(rows *Filled, exprs []*plan.Expr) error {
	for slices.ContainsFunc(exprs, func(e *plan.Expr) bool { return HasFiller(*e) }) {
		f := &filling{Binder: b, rows: rows}
		for _, e := range exprs {
			*e = f.replaceInnermost(*e)
		}
		if f.err != nil {
			return f.err
		}
		rows.sort()
		for _, input := range f.inputs {
			// One may read another, so each has a projection of its own.
			rows.Node = build.Extended(rows.Node, []plan.Assignment{input})
		}
		for method, fills := range f.fills {
			if len(fills) == 0 {
				continue
			}
			node := &plan.Fill{Input: rows.Node, Method: plan.FillMethod(method), Groups: rows.Series, Fills: fills}
			if node.Method == plan.FillLinear {
				node.Time = rows.Bucket
			}
			rows.Node = node
		}
	}
	return nil
}

func (f *filling) replaceInnermost(e plan.Expr) plan.Expr {
	if slices.ContainsFunc(plan.Args(e), HasFiller) {
		return plan.MapArgs(e, f.replaceInnermost)
	}
	if !isFiller(e) {
		return e
	}
	call := e.(*plan.Call)
	value := f.input(build.Relabel(call.Args[0], call.DataType))
	var result plan.Expr
	switch call.Function.Intrinsic {
	case function.Locf:
		result = f.locf(value, call.Args[1], call.Args[2])
	case function.Nocb:
		result = f.fill(plan.FillNext, value)
	default:
		result = f.interpolate(value, unlessNull(call.Args[1]), unlessNull(call.Args[2]))
	}
	if f.rows.Known != nil {
		f.rows.Known = plan.AnyOf(f.rows.Known, wasFilled(value, f.clone(result)))
	}
	return result
}

func isNotNull(e plan.Expr) plan.Expr { return &plan.Not{Arg: &plan.IsNull{Arg: e}} }

func wasFilled(before, after plan.Expr) plan.Expr {
	return plan.AllOf(&plan.IsNull{Arg: before}, isNotNull(after))
}

func orElse(value, otherwise plan.Expr) plan.Expr {
	if unlessNull(otherwise) == nil {
		return value
	}
	return &plan.Coalesce{Args: []plan.Expr{value, otherwise}, DataType: value.Type()}
}

// input returns a column that holds a value.
func (f *filling) input(value plan.Expr) *plan.Column {
	if column, ok := value.(*plan.Column); ok && slices.Contains(f.rows.Node.Columns(), column) {
		return column
	}
	column := f.Columns.New("", value.Type())
	f.inputs = append(f.inputs, plan.Assignment{Column: column, Value: value})
	return column
}

func (f *filling) fill(method plan.FillMethod, input *plan.Column) *plan.Column {
	output := f.Columns.New("", input.Type())
	f.fills[method] = append(f.fills[method], plan.FilledColumn{Input: input, Output: output})
	return output
}

func (f *filling) locf(value *plan.Column, prev, skipsNulls plan.Expr) plan.Expr {
	if literal, ok := skipsNulls.(*plan.Const); ok && literal.Value.Bool() {
		return orElse(f.fill(plan.FillPrevious, value), prev)
	}
	// A record that holds NULL is not NULL itself, so it is carried forward.
	keepsNull := plan.AllOf(f.rows.present, &plan.Compare{
		Op: types.Distinct, Left: skipsNulls, Right: plan.BoolConst(true),
	})
	boxed := &plan.Call{
		Function: construct.Row, Args: []plan.Expr{value},
		DataType: types.RecordOf([]types.Field{{Name: "f1", Type: value.Type()}}),
	}
	last := f.fill(plan.FillPrevious, f.input(build.OnlyIf(plan.AnyOf(isNotNull(value), keepsNull), boxed)))
	return &plan.Case{
		Branches: []plan.Branch{{When: isNotNull(last), Then: build.FieldOf(last, 0)}},
		Else:     prev, DataType: value.Type(),
	}
}

// interpolate takes the points that stand in where a series has no value on one side. Either may be nil.
func (f *filling) interpolate(value *plan.Column, prev, next plan.Expr) plan.Expr {
	if prev == nil && next == nil {
		return f.fill(plan.FillLinear, value)
	}
	time := f.input(build.OnlyIf(isNotNull(value), f.rows.Bucket))
	line := &plan.Call{Function: axis.Between, Args: []plan.Expr{f.rows.Bucket}, DataType: value.Type()}
	for method, point := range []plan.Expr{plan.FillPrevious: prev, plan.FillNext: next} {
		for field, input := range []*plan.Column{time, value} {
			var given plan.Expr
			if point != nil && f.err == nil {
				part := coerce.Unlocated(build.FieldOf(f.clone(point), field))
				given, f.err = f.Coerce(part, input.Type().Base(), function.Assignment)
			}
			line.Args = append(line.Args, orElse(f.fill(plan.FillMethod(method), input), given))
		}
	}
	return orElse(value, line)
}
