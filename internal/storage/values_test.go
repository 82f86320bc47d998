package storage

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
)

var testTypes = []*types.Type{types.Int8, types.Float8, types.Numeric, types.Interval, types.Text, types.Bpchar}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// valueSource returns values of a type in a style chosen at random, so that every encoding is met.
func valueSource(random *rand.Rand, t *types.Type) func() types.Value {
	nulls, spread := pick(random, 0, 0, 0, 0.1, 0.9, 1), pick[int64](random, 1, 3, 200, 256, 60000, 1<<31, 1<<40)
	base, scale, odd := pick[int64](random, 0, 0, -100, 1<<35), pick[int64](random, 0, 2, 2, 5), pick(random, 0, 0, 0.05)
	return func() types.Value {
		if random.Float64() < nulls {
			return types.Null()
		}
		if random.Float64() < odd {
			return oddValue(random, t)
		}
		n := base + random.Int64N(spread)
		switch t.Rep {
		case types.RepFloat:
			return types.FloatValue(float64(n) / 4)
		case types.RepNumeric:
			return types.Value{Word: n, High: scale}
		case types.RepInterval:
			return types.IntervalValue(int32(n%3), int32(scale), n)
		case types.RepBytes:
			return types.TextValue(strings.Repeat("ab", int(scale)) + fmt.Sprint(n))
		}
		return types.IntValue(n)
	}
}

func oddValue(random *rand.Rand, t *types.Type) types.Value {
	switch t.Rep {
	case types.RepFloat:
		return types.FloatValue(pick(random, math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 0))
	case types.RepNumeric:
		value, err := t.ParseText(pick(random, "NaN", "Infinity", "-Infinity", "1.5", "-0.0005", "-123456789012345678901234567890.5", "9223372036854775807"), types.DefaultEnv())
		if err != nil {
			panic(err)
		}
		return value
	case types.RepInterval:
		return pick(random, types.IntervalValue(1, 0, 0), types.IntervalValue(0, 30, 0), types.IntervalValue(-1, -1, -1))
	case types.RepBytes:
		return types.TextValue(pick(random, "", " ", "0 ", "é", "ababababab", strings.Repeat("long", 100)))
	}
	return types.IntValue(pick[int64](random, math.MinInt64, math.MaxInt64, 0))
}

type evenWords struct{}

func (evenWords) Bounds() (low, high int64) { return math.MinInt64, math.MaxInt64 }

func (evenWords) Keep(kept []int32, words []int64, rows []int32) []int32 {
	for i, row := range rows {
		if words[i]%2 == 0 {
			kept = append(kept, row)
		}
	}
	return kept
}

// randomPredicate returns a predicate on a column, with values from sample.
func randomPredicate(random *rand.Rand, column *catalog.Column, sample func() types.Value) filter.Predicate {
	p := filter.Predicate{Column: column.ID}
	switch choice := random.IntN(10); {
	case choice == 0:
		p.Kind = pick(random, filter.IsNull, filter.IsNotNull)
	case choice == 1:
		p.Kind = filter.In
		for range random.IntN(5) {
			p.Values = append(p.Values, sample())
		}
	case choice == 2 && column.Type.Rep == types.RepInt:
		p.Kind, p.Words = filter.MatchWords, evenWords{}
	case choice == 2 && column.Type.Rep == types.RepBytes:
		p.Kind, p.Text = filter.MatchText, func(text string) bool { return strings.Contains(text, "1") }
	default:
		p.Op, p.Value = types.Equal+types.CompareOp(random.IntN(6)), sample()
	}
	return p
}
