// Package general has the functions that belong to no larger family: greatest
// and least, counts of NULLs, checks of input, UUIDs, sizes and sleeping.
package general

import (
	"math"
	"slices"
	"time"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Register adds the family to a registry.
func Register(r *function.Registry) {
	r.Func("greatest", types.AnyCompatible, extreme(1), types.AnyCompatible).Variadic().OnNulls().ByOrder()
	r.Func("least", types.AnyCompatible, extreme(-1), types.AnyCompatible).Variadic().OnNulls().ByOrder()
	r.Func("num_nulls", types.Int4, countArguments(true), types.Any).Variadic().OnNulls()
	r.Func("num_nonnulls", types.Int4, countArguments(false), types.Any).Variadic().OnNulls()
	r.Func("pg_sleep", types.Void, sleep(types.Value.Float), types.Float8).WithEffects()
	r.Func("pg_sleep_for", types.Void, sleep(intervalSeconds), types.Interval).WithEffects()
	r.Func("pg_sleep_until", types.Void, sleep(secondsUntil), types.TimestampTZ).WithEffects()
	registerInputChecks(r)
	registerUUIDs(r)
	registerSizes(r)
	registerImages(r)
}

// extreme gives the first argument that no other compares beyond. It ignores NULLs.
func extreme(beyond int) function.Implementation {
	return func(call *function.Call) function.Kernel {
		t, isOrdered := call.Args[0], call.Result.Ordered()
		isPlain := t.Rep == types.RepInt && !t.HasKey()
		return func(args []*vector.Vector, out *vector.Vector) error {
			if !isOrdered {
				return pgerr.New(pgerr.UndefinedFunction, "could not identify a comparison function for type %s", t)
			}
			if isPlain && !slices.ContainsFunc(args, func(arg *vector.Vector) bool { return arg.Nulls != nil }) {
				extremeWords(args, out.Words, -function.Bit(beyond < 0))
				return nil
			}
			for row := range out.Len() {
				best := args[0].Value(row)
				for _, arg := range args[1:] {
					if value := arg.Value(row); !value.Null && (best.Null || t.Compare(value, best) == beyond) {
						best = value
					}
				}
				out.Set(row, best)
			}
			return nil
		}
	}
}

// extremeWords finds the greatest words, or the least if all bits of invert are set.
func extremeWords(args []*vector.Vector, results []int64, invert int64) {
	copy(results, args[0].Words)
	for _, arg := range args[1:] {
		for row, word := range arg.Words {
			results[row] = max(results[row]^invert, word^invert) ^ invert
		}
	}
}

func countArguments(null bool) function.Implementation {
	return function.Batch(func(args []*vector.Vector, out *vector.Vector) error {
		clear(out.Words)
		for _, arg := range args {
			for row := range out.Words {
				out.Words[row] += function.Bit(arg.IsNull(row) == null)
			}
		}
		return nil
	})
}

func intervalSeconds(v types.Value) float64 {
	months, days, micros := v.Interval()
	return (float64(months)*30+float64(days))*24*60*60 + float64(micros)/1e6
}

func secondsUntil(v types.Value) float64 {
	epoch := time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)
	return float64(v.Word)/1e6 - time.Since(epoch).Seconds()
}

// maxSleepSeconds keeps a duration from overflowing. It is over a century.
const maxSleepSeconds = math.MaxUint32

func sleep(seconds func(types.Value) float64) function.Implementation {
	return function.PerRow(func(call *function.Call, args []types.Value) (types.Value, error) {
		if wanted := seconds(args[0]); wanted > 0 {
			select {
			case <-time.After(time.Duration(min(wanted, maxSleepSeconds) * float64(time.Second))):
			case <-call.Ctx.Done():
			}
		}
		return types.Value{}, call.Ctx.Err()
	})
}
