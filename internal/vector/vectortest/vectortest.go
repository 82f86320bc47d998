// Package vectortest makes random vectors for tests, in every form that a vector can take.
package vectortest

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"qserver/internal/types"
	"qserver/internal/vector"
)

// Domain is some values of one type. Where the type allows it, some are equal without being identical.
type Domain struct {
	Name   string
	Type   *types.Type
	Values []types.Value
}

func parsed(name string, t *types.Type, texts ...string) Domain {
	d := Domain{Name: name, Type: t}
	for _, text := range texts {
		value, err := t.ParseText(text, types.DefaultEnv())
		if err != nil {
			panic(err)
		}
		d.Values = append(d.Values, value)
	}
	return d
}

// Integers returns the domain of so many multiples of step, around zero.
func Integers(count int, step int64) Domain {
	d := Domain{Name: strconv.Itoa(count) + " integers by " + strconv.FormatInt(step, 10), Type: types.Int8}
	for i := range count {
		d.Values = append(d.Values, types.IntValue(int64(i-count/3)*step))
	}
	return d
}

// Domains returns domains that between them take every path of the loops over vectors.
func Domains() []Domain {
	long := strings.Repeat("common prefix ", 3)
	floats := parsed("floats", types.Float8, "0", "-0", "1.5",
		"-1.5", "NaN", "Infinity", "-Infinity", "1e-320", "1e300")
	floats.Values = append(floats.Values, types.FloatValue(-math.NaN()))
	return []Domain{
		Integers(5, 1), Integers(3000, 7), Integers(3000, 1<<40),
		parsed("extreme integers", types.Int8, "-9223372036854775808",
			"-9223372036854775807", "0", "9223372036854775806", "9223372036854775807"),
		parsed("greatest integers", types.Int8, "9223372036854775800", "9223372036854775806", "9223372036854775807"),
		parsed("least integers", types.Int8, "-9223372036854775808", "-9223372036854775807", "-9223372036854775790"),
		floats,
		parsed("one scale", types.Numeric, "0.00", "1.00", "1.50", "-1.50", "92233720368547758.07"),
		parsed("any numerics", types.Numeric, "0", "0.000", "1", "1.0", "1."+strings.Repeat("0", 30), "1.5",
			"-1.50", "100", "NaN", "Infinity", "-Infinity", "1e30", "1000000000000000000000000000000.0"),
		parsed("intervals", types.Interval, "1 day", "24 hours", "1 month", "30 days", "-1 second", "0"),
		parsed("texts", types.Text, "", "a", "ab", "abcdefg", "abcdefgh", "abcdefgi", "é", long, long+"a", long+"b"),
		parsed("bytes", types.Bytea, `\x`, `\x00`, `\x0000`, `\x01`, `\x00000000000000`, `\x0000000000000000`, `\xff`),
		parsed("padded texts", types.Bpchar, "", " ", "a", "a  ", "a b"),
	}
}

// Draw returns random values of the domain. Half of the time, some are NULL.
func (d Domain) Draw(random *rand.Rand, rows int) []types.Value {
	values, hasNulls := make([]types.Value, rows), random.IntN(2) == 0
	for i := range values {
		values[i] = d.Values[random.IntN(len(d.Values))]
		if hasNulls && random.IntN(5) == 0 {
			values[i] = types.Null()
		}
	}
	return values
}

// InAnyForm returns a vector of the values that is flat, a view, or a view of a dictionary.
func InAnyForm(random *rand.Rand, t *types.Type, values []types.Value) *vector.Vector {
	form := random.IntN(3)
	if form == 0 {
		return vector.Of(t, values...)
	}
	base, codes, index := vector.New(t), map[types.Value]int32{}, make([]int32, len(values))
	for i, value := range values {
		if _, known := codes[value]; !known {
			codes[value] = int32(base.Len())
			base.AppendValue(value)
		}
		index[i] = codes[value]
	}
	if form == 1 && t.Rep == types.RepBytes {
		base.MarkDictionary()
	}
	view := vector.New(t)
	view.Pick(base, index)
	return view
}

// Values returns the rows of a vector.
func Values(v *vector.Vector) []types.Value {
	values := make([]types.Value, v.Len())
	for row := range values {
		values[row] = v.Value(row)
		values[row].Bytes = strings.Clone(values[row].Bytes)
	}
	return values
}

// Key returns a string that is the same just for the values which are not distinct.
func Key(t *types.Type, value types.Value) string {
	if value.Null {
		return "N"
	}
	return string(t.AppendKey([]byte("V"), value))
}
