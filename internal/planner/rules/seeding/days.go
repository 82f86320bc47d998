package seeding

import (
	"qserver/internal/function"
	"qserver/internal/function/axis"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

// WithoutDateCast returns the date that a time is cast from, or else the time. Either sorts the rows by the time.
func WithoutDateCast(time plan.Expr) plan.Expr {
	time = plan.Bare(time)
	if cast, ok := time.(*plan.Call); ok && cast.Function.Kind == function.Conversion && axis.IsTimestamp(cast.Type()) {
		if date := plan.Bare(cast.Args[0]); date.Type().Is(types.Date) {
			return date
		}
	}
	return time
}

// WithDayBounds adds a bound on a date itself for each term that bounds its cast to a time, which no index can serve:
//
//	day::timestamptz < t   =>   day::timestamptz < t AND day <= DAY_AFTER(t)
//
// The term stays, so the new bound need only be wide enough. A day's slack covers every change of the clocks.
func (p Planner) WithDayBounds(terms []plan.Expr) []plan.Expr {
	for _, term := range terms {
		compare, ok := term.(*plan.Compare)
		if !ok || !compare.Op.Strict() {
			continue
		}
		op, cast, time := compare.Op, compare.Left, compare.Right
		if WithoutDateCast(cast) == plan.Bare(cast) {
			op, cast, time = op.Flipped(), time, cast
		}
		date, isColumn := WithoutDateCast(cast).(*plan.Column)
		if !isColumn || plan.Expr(date) == plan.Bare(cast) {
			continue
		}
		bound := func(op types.CompareOp, day *function.Function) plan.Expr {
			value := &plan.Call{Function: day, Args: []plan.Expr{p.copyOf(time)}, DataType: types.Date}
			return &plan.Compare{Op: op, Left: date, Right: value}
		}
		if !op.Holds(-1) {
			terms = append(terms, bound(types.GreaterOrEqual, dayBefore))
		}
		if !op.Holds(+1) {
			terms = append(terms, bound(types.LessOrEqual, dayAfter))
		}
	}
	return terms
}

var dayBefore, dayAfter = adjacentDay("DAY_BEFORE", -1), adjacentDay("DAY_AFTER", +1)

// adjacentDay returns the function that gives the date next to a time's. It takes any that axis.Farther may give.
func adjacentDay(name string, step int64) *function.Function {
	compute := func(call *function.Call, args []types.Value) (types.Value, error) {
		time, t := args[0].Word, call.Args[0]
		if !axis.IsFinite(t, time) {
			least, greatest := axis.Ends(types.Date)
			return types.IntValue(min(max(time, least), greatest)), nil
		}
		day, offset := time/datetime.Day, int64(0)
		if t.Is(types.TimestampTZ) {
			// A time that is thousands of years away may be none that the zone knows.
			const farthest = 1 << 57
			known := min(max(time, -farthest), farthest)
			offset = call.Env.TimeZone.Local(known) - known
		}
		return types.IntValue(day + datetime.FloorDiv(time%datetime.Day+offset, datetime.Day) + step), nil
	}
	return &function.Function{
		Name: name, Volatility: function.Stable, Traits: function.Traits{Safety: function.Leakproof},
		NewKernel: function.PerRow(compute),
	}
}
