// Package temporal holds the functions, operators, casts and aggregates of the
// date and time types. The calendar itself is in package datetime.
//
// Most of these functions have one argument that varies, and others, such as a
// unit or a zone, that are nearly always constant. A plan works the latter into
// a plain loop over the former, and is kept until they change.
package temporal

import (
	"slices"
	"strings"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/vector"
)

// Register adds the family to a registry.
func Register(r *function.Registry) {
	for _, register := range []func(*function.Registry){
		registerCasts, registerSizings, registerDateOperators, registerTimeOperators, registerTimestampOperators,
		registerIntervalOperators, registerZones, registerClocks, registerConstructors, registerTruncation,
		registerBins, registerTimeBuckets, registerExtraction, registerOverlaps, registerSeries, registerFormatting,
	} {
		register(r)
	}
}

// loop computes a word of results for each of words. The two may be one slice.
type loop func(results, words []int64) error

// eachWord makes a loop of a function of one word.
func eachWord(compute func(int64) (int64, error)) loop {
	return func(results, words []int64) (err error) {
		for i, word := range words {
			if results[i], err = compute(word); err != nil {
				return err
			}
		}
		return nil
	}
}

// chain returns the loop that runs each of some loops on the results of the one before.
func chain(loops ...loop) loop {
	return func(results, words []int64) error {
		for _, next := range loops {
			if err := next(results, words); err != nil {
				return err
			}
			words = results
		}
		return nil
	}
}

// failIfFinite returns the loop of a call whose other arguments are bad, which PostgreSQL overlooks for an infinite
// timestamp.
func failIfFinite(err error) loop {
	return func(results, timestamps []int64) error {
		if slices.ContainsFunc(timestamps, datetime.IsFinite) {
			return err
		}
		copy(results, timestamps)
		return nil
	}
}

// planner works out a plan from the arguments of a call. The one that varies is left zero.
type planner[Plan any] func(call *function.Call, args []types.Value) (Plan, error)

// planned implements a function by running a plan on each run of rows in which only the subject argument varies.
func planned[Plan any](
	subject int, newPlan planner[Plan], run func(plan Plan, in, out *vector.Vector, from, to int) error,
) function.Implementation {
	return func(call *function.Call) function.Kernel {
		var plan Plan
		var plannedZone *datetime.Zone
		fixed := make([]types.Value, len(call.Args))
		return func(args []*vector.Vector, out *vector.Vector) (err error) {
			for from := 0; from < out.Len(); {
				to, changed := nextRun(args, subject, from, fixed)
				if changed || plannedZone != call.Env.TimeZone {
					if plan, err = newPlan(call, fixed); err != nil {
						plannedZone = nil
						return err
					}
					plannedZone = call.Env.TimeZone
				}
				if err := run(plan, args[subject], out, from, to); err != nil {
					return err
				}
				from = to
			}
			return nil
		}
	}
}

// nextRun updates fixed to the arguments of a row, the subject aside, and returns the next row where they differ.
func nextRun(args []*vector.Vector, subject, from int, fixed []types.Value) (to int, changed bool) {
	to = args[subject].Len()
	for i, arg := range args {
		if i == subject {
			continue
		}
		value := arg.Value(from)
		if value != fixed[i] {
			fixed[i], changed = value, true
			fixed[i].Bytes = strings.Clone(value.Bytes)
		}
		for row := from + 1; row < to && !arg.IsConstant(); row++ {
			if arg.Value(row) != value {
				to = row
			}
		}
	}
	return to, changed
}

// looping implements a function from words to words whose plan is a loop.
func looping(subject int, newLoop planner[loop]) function.Implementation {
	return planned(subject, newLoop, func(run loop, in, out *vector.Vector, from, to int) error {
		return run(out.Words[from:to], in.Words[from:to])
	})
}

// inSessionZone implements a function of one word that depends on the TimeZone setting.
func inSessionZone(newLoop func(*datetime.Zone) loop) function.Implementation {
	return looping(0, func(call *function.Call, _ []types.Value) (loop, error) {
		return newLoop(call.Env.TimeZone), nil
	})
}

// zoneSource finds the zone that a call works in, which is nil for timestamps without one.
type zoneSource func(call *function.Call, args []types.Value) (*datetime.Zone, error)

func noZone(*function.Call, []types.Value) (*datetime.Zone, error) { return nil, nil }

func sessionZone(call *function.Call, _ []types.Value) (*datetime.Zone, error) {
	return call.Env.TimeZone, nil
}

// zoneNamedBy finds the zone in a text argument.
func zoneNamedBy(arg int) zoneSource {
	return func(_ *function.Call, args []types.Value) (*datetime.Zone, error) {
		return datetime.ResolveZone(args[arg].Bytes)
	}
}

// zoneOfType returns the connection's zone for timestamptz, and otherwise nil.
func zoneOfType(call *function.Call, t *types.Type) *datetime.Zone {
	if t.Is(types.TimestampTZ) {
		return call.Env.TimeZone
	}
	return nil
}

// stableIfZoned marks a function of timestamptz as stable, since it reads the TimeZone setting.
func stableIfZoned(f *function.Function, t *types.Type) {
	if t.Is(types.TimestampTZ) {
		f.Stable()
	}
}

var timestampTypes = []*types.Type{types.Timestamp, types.TimestampTZ}

// intervalAt returns a row of a flat vector of intervals.
func intervalAt(v *vector.Vector, row int) datetime.Interval {
	return types.Value{Word: v.Words[row], High: v.High[row]}.AsInterval()
}

func intervalResult(iv datetime.Interval, err error) (types.Value, error) {
	return types.FromInterval(iv), err
}

func wordResult(word int64, err error) (types.Value, error) { return types.IntValue(word), err }
