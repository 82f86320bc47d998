package rollup

import (
	"cmp"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/function/construct"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

// checkShape fails unless each row that a query puts out depends on nothing but the rows of its own group.
func checkShape(view *catalog.Relation, root plan.Node, isImmutable func(plan.Expr) bool) (err error) {
	groupings := 0
	var source *catalog.Relation
	plan.Walk(root, func(n plan.Node) {
		switch n := n.(type) {
		case *plan.Project, *plan.Filter, *plan.Sort:
		case *plan.Scan:
			source = n.Table
		case *plan.Aggregate:
			groupings++
			if groupings > 1 {
				err = cmp.Or[error](err, refuse("it has DISTINCT or a second GROUP BY over its groups"))
			}
			for _, call := range n.Calls {
				err = cmp.Or(err, checkAggregate(call))
			}
		default:
			err = cmp.Or[error](err, refuse("%s", obstacle(n)))
		}
		for _, e := range plan.Exprs(n) {
			err = cmp.Or(err, checkImmutable(e, isImmutable))
		}
	})
	for _, pin := range view.Query.Relations {
		if source == nil || pin.ID != source.ID {
			err = cmp.Or[error](err, refuse("it reads a view"))
		}
	}
	switch {
	case err != nil:
		return err
	case source.Kind == catalog.MaterializedView && source.Rollup == nil:
		return refuse(`materialized view "%s" is not a roll-up`, source.Name)
	case source.HoldsFrozenBuckets():
		return refuse(`table "%s" holds the frozen buckets of another`, source.Name)
	case groupings == 0:
		return refuse("it has no GROUP BY")
	}
	return nil
}

func obstacle(n plan.Node) string {
	switch n := n.(type) {
	case *plan.Join:
		return "it has a join"
	case *plan.Window:
		return "it has a window function"
	case *plan.Limit:
		return "it has LIMIT or OFFSET"
	case *plan.DistinctOn:
		return "it has DISTINCT ON"
	case *plan.Fill, *plan.GapFill:
		return "it fills gaps"
	case *plan.Expand:
		return "it has a set-returning function"
	case *plan.Append, *plan.SetOp:
		return "it has UNION, INTERSECT, EXCEPT or grouping sets"
	case *plan.Barrier:
		if n.IsPolicy {
			return "row-level security applies to its owner"
		}
		return "it reads a view"
	case *plan.With:
		if n.GroupingSets {
			return "it has grouping sets"
		}
		return "it has WITH"
	}
	return "it does not read one stored table"
}

func isBucket(call *plan.Call) bool { return call.Function.Intrinsic == function.TimeBucket }

// followsSessionZone reports whether a call is the date_trunc that works in the session's TimeZone.
func followsSessionZone(call *plan.Call) bool {
	return isBucket(call) && call.Function.Volatility == function.Stable
}

// midnightOf returns the cast of a date to timestamptz that e is, or nil. date_trunc of a date has one.
func midnightOf(e plan.Expr) *plan.Call {
	if cast, ok := e.(*plan.Call); ok && cast.Function.Kind == function.Conversion &&
		cast.Args[0].Type().Is(types.Date) {
		return cast
	}
	return nil
}

func checkImmutable(e plan.Expr, isImmutable func(plan.Expr) bool) error {
	if plan.HasSubquery(e) {
		return refuse("it has a subquery")
	}
	if isImmutable(e) {
		return nil
	}
	args := plan.Args(e)
	switch call, isCall := e.(*plan.Call); {
	case !isCall || call.Function.Volatility == function.Immutable:
	case call.Function == construct.Verified:
		args = args[:1]
	case followsSessionZone(call) && midnightOf(args[1]) != nil:
		args = []plan.Expr{args[0], midnightOf(args[1]).Args[0]}
	case followsSessionZone(call):
	case call.Function.Kind == function.Conversion:
		return refuse("the cast from %s to %s is not immutable", args[0].Type(), call.Type()).WithHint(mutableHint)
	default:
		return refuse("%s is not immutable", call.Function.Name).WithHint(mutableHint)
	}
	for _, arg := range args {
		if err := checkImmutable(arg, isImmutable); err != nil {
			return err
		}
	}
	return nil
}

const mutableHint = "A stored bucket cannot follow the clock or a setting. " +
	"Name the zone, as in ts AT TIME ZONE 'UTC', or put the expression in a view over the roll-up."

// checkAggregate lets json_agg and its like pass, which are stable only because settings say how some types print.
func checkAggregate(call plan.AggregateCall) error {
	if volatility := call.Function.Volatility; volatility == function.Volatile || volatility == function.Stable &&
		slices.ContainsFunc(call.Args, func(arg plan.Expr) bool { return printsBySettings(arg.Type()) }) {
		return refuse("%s is not immutable for these arguments", call.Function.Name).WithHint(mutableHint)
	}
	return nil
}

func printsBySettings(t *types.Type) bool {
	t = cmp.Or(t.Elem, t)
	return t.Is(types.TimestampTZ) || t.Is(types.Interval) ||
		slices.ContainsFunc(t.Fields, func(field types.Field) bool { return printsBySettings(field.Type) })
}

// inOwnZone has each date_trunc that would follow the session's TimeZone work in the roll-up's.
func (d *Definition) inOwnZone(root plan.Node) (plan.Node, error) {
	zone, err := datetime.LoadZone(cmp.Or(d.view.Rollup.TimeZone, "UTC"))
	if err != nil {
		return nil, err
	}
	twins := map[*function.Function]*function.Function{}
	pinned := func(call *plan.Call, args ...plan.Expr) plan.Expr {
		if twins[call.Function] == nil {
			twins[call.Function] = inZone(call.Function, zone)
		}
		return &plan.Call{Function: twins[call.Function], Args: args, DataType: call.DataType}
	}
	var replace func(plan.Expr) plan.Expr
	replace = func(e plan.Expr) plan.Expr {
		call, isCall := e.(*plan.Call)
		if !isCall || !followsSessionZone(call) {
			return nil
		}
		d.UsesZone = true
		time := plan.Replace(call.Args[1], replace)
		if cast := midnightOf(time); cast != nil {
			time = pinned(cast, cast.Args...)
		}
		return pinned(call, call.Args[0], time)
	}
	return plan.ReplaceIn(root, replace), nil
}

// inZone returns the twin of a function that reads no setting but TimeZone, which takes that to be a given zone.
func inZone(f *function.Function, zone *datetime.Zone) *function.Function {
	twin := *f
	twin.Volatility = function.Immutable
	twin.NewKernel = func(call *function.Call) function.Kernel {
		zoned, context, env := *call, *call.Context, *call.Env
		zoned.Context, context.Env, env.TimeZone = &context, &env, zone
		return f.NewKernel(&zoned)
	}
	return &twin
}
