package rollup

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"qserver/internal/catalog/system"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/types/span"
)

func literal(t *testing.T, of *types.Type, text string) *plan.Const {
	value, err := of.ParseText(text, types.DefaultEnv())
	if err != nil {
		t.Fatal(err)
	}
	return &plan.Const{Value: value, DataType: of}
}

func callOf(t *testing.T, name string, args ...plan.Expr) plan.Expr {
	for _, f := range system.Functions().Functions(name) {
		if slices.Equal(f.Args, lists.Map(args, plan.Expr.Type)) {
			return &plan.Call{Function: f, Args: args, DataType: f.Result}
		}
	}
	t.Fatalf("no function %s", name)
	return nil
}

// checkScale tests both directions against the expression itself, on random spans of some ascending times.
func checkScale(t *testing.T, b bucketing, times []int64) {
	scale := b.scale(&function.Context{Ctx: context.Background(), Env: types.DefaultEnv()})
	buckets, err := scale.bucketsOf(times)
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 40 {
		first := random.IntN(len(times))
		last := min(first+random.IntN(12), len(times)-1)
		changed, err := scale.Buckets(span.Between(times[first], times[last]))
		if err != nil {
			t.Fatal(err)
		}
		if low, high := changed.Bounds(); low > slices.Min(buckets[first:last+1]) || high < slices.Max(buckets[first:last+1]) {
			t.Fatalf("times %d to %d have buckets outside %v", times[first], times[last], changed)
		}
		for _, chosen := range []span.Set{changed, changed.Complement()} {
			read, err := scale.Times(chosen)
			if err != nil {
				t.Fatal(err)
			}
			for i, time := range times {
				// With a zone, the plan tests the bucket too, so a few more times do no harm.
				isWanted, isRead := chosen.Covers(buckets[i], buckets[i]), read.Covers(time, time)
				if isWanted != isRead && (isWanted || b.zones == nil) {
					t.Fatalf("buckets %v have times %v, which is wrong for %d in bucket %d", chosen, read, time, buckets[i])
				}
			}
		}
	}
}

func around(middle, step int64, ends ...int64) (times []int64) {
	for i := int64(-40); i < 40; i++ {
		times = append(times, middle+i*step-1, middle+i*step)
	}
	return slices.Compact(slices.Sorted(slices.Values(append(times, ends...))))
}

func TestScalesInZones(t *testing.T) {
	time := &plan.Column{ID: 1, DataType: types.TimestampTZ}
	for name, change := range map[string]string{
		"Europe/Berlin": "2024-10-27 01:00Z", "America/New_York": "2024-03-10 07:00Z",
		"Australia/Lord_Howe": "2024-04-06 15:00Z", "America/Havana": "2024-11-03 05:00Z",
		"Pacific/Apia": "2011-12-30 10:00Z", "Pacific/Kwajalein": "1969-09-30 13:00Z",
	} {
		zone, named := datetime.FindZone(name), literal(t, types.Text, name)
		var keys []plan.Expr
		for _, text := range []string{"20 minutes", "1 hour", "90 minutes", "1 day", "1 month"} {
			width := literal(t, types.Interval, text)
			keys = append(keys, callOf(t, "time_bucket", width, callOf(t, "timezone", named, time)),
				callOf(t, "time_bucket", width, time, named, plan.NullConst(types.TimestampTZ), plan.NullConst(types.Interval)),
				callOf(t, "time_bucket", width, time, named, plan.NullConst(types.TimestampTZ), literal(t, types.Interval, "2:30")))
		}
		for _, unit := range []string{"minute", "hour", "day", "week"} {
			keys = append(keys, callOf(t, "date_trunc", literal(t, types.Text, unit), time, named))
		}
		middle := literal(t, types.TimestampTZ, change).Value.Word
		for _, key := range keys {
			t.Run(name, func(t *testing.T) {
				for _, step := range []int64{5 * datetime.Minute, 50 * datetime.Minute} {
					checkScale(t, bucketing{time, key, []*datetime.Zone{zone}},
						around(middle, step, datetime.NegInfinity, datetime.Infinity))
				}
			})
		}
	}
}

func TestScalesAtTheEndsOfTheirTypes(t *testing.T) {
	for _, each := range []struct {
		of, widthType *types.Type
		width         string
		times         []int64
	}{
		{types.Int2, types.Int2, "8", around(0, 3, math.MinInt16, math.MaxInt16)},
		{types.Int4, types.Int4, "1", around(0, 3, math.MinInt32, math.MaxInt32)},
		{types.Int8, types.Int8, "1", around(0, 3, math.MinInt64, math.MinInt64+1, math.MaxInt64-1, math.MaxInt64)},
		{types.Int8, types.Int8, "16", around(0, 3, math.MinInt64, math.MinInt64+1, math.MaxInt64-1, math.MaxInt64)},
		{types.Date, types.Interval, "7 days", around(0, 2, datetime.DateNegInfinity, datetime.DateInfinity)},
		{types.Timestamp, types.Interval, "3 months", around(0, 11*datetime.Day, datetime.NegInfinity, datetime.Infinity)},
		{types.Timestamp, types.Interval, "1 hour", around(0, datetime.Hour/2, datetime.NegInfinity,
			datetime.FirstTimestamp, datetime.LastTimestamp, datetime.Infinity)},
	} {
		t.Run(each.of.Name+" by "+each.width, func(t *testing.T) {
			time := &plan.Column{ID: 1, DataType: each.of}
			checkScale(t, bucketing{time: time, bucket: callOf(t, "time_bucket", literal(t, each.widthType, each.width), time)},
				each.times)
		})
	}
}
