package temporal

import (
	"math"
	"slices"
	"strings"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/types/decimal"
	"qserver/internal/vector"
)

// registerExtraction adds extract, which is exact, and date_part, which gives a float.
func registerExtraction(r *function.Registry) {
	for _, t := range []*types.Type{
		types.Date, types.Time, types.TimeTZ, types.Timestamp, types.TimestampTZ, types.Interval,
	} {
		stableIfZoned(r.Func("extract", types.Numeric, planned(1, newExtractor, (*extractor).numerics), types.Text, t),
			t)
		impl := planned(1, newExtractor, (*extractor).floats)
		if t.Is(types.Date) {
			impl = asMidnights(impl)
		}
		stableIfZoned(r.Func("date_part", types.Float8, impl, types.Text, t), t)
	}
}

// asMidnights gives the dates of a second argument to a function of timestamps.
func asMidnights(impl function.Implementation) function.Implementation {
	return func(call *function.Call) function.Kernel {
		converted := *call
		converted.Args = []*types.Type{call.Args[0], types.Timestamp}
		kernel, pair := impl(&converted), []*vector.Vector{nil, vector.New(types.Timestamp)}
		return func(args []*vector.Vector, out *vector.Vector) error {
			pair[0] = args[0]
			pair[1].Reset(out.Len())
			if err := midnights(pair[1].Words, args[1].Words); err != nil {
				return err
			}
			return kernel(pair, out)
		}
	}
}

// field reads one field of finite values. high is the second lane of an interval.
type field struct {
	// scaled returns the field times 10^scale.
	scaled func(word, high int64) int64
	scale  int64
	// exact stands in for scaled where that is missing, or for words from wideFrom on, where it would overflow.
	exact    func(word, high int64) (decimal.Decimal, error)
	wideFrom int64
	// float is set for a field with a fraction, whose rounding depends on the order of the sums.
	float func(word, high int64) float64
}

// extractor is the plan of extract and date_part.
type extractor struct {
	field
	// The words of the type's infinities. Intervals also need their second lane, and times have none.
	negInfinity, infinity int64
	// grows says that the field of an infinity is infinite. Otherwise it is NULL.
	grows bool
	// finiteError is for a field that only infinities may be asked for.
	finiteError error
}

func newExtractor(call *function.Call, args []types.Value) (*extractor, error) {
	name, t := args[0].Bytes, call.Args[1]
	unit := datetime.FindField(strings.ToLower(name))
	e := &extractor{negInfinity: datetime.NegInfinity, infinity: datetime.Infinity, grows: unit == datetime.UnitEpoch ||
		slices.Contains(growingUnits, unit)}
	switch {
	case unit == 0, unit == datetime.UnitOther && (t.Is(types.Interval) || t.Is(types.Time) || t.Is(types.TimeTZ)):
		return nil, unknownUnit(name, t)
	case t.Is(types.Date):
		e.field, e.negInfinity, e.infinity = dateField(unit), datetime.DateNegInfinity, datetime.DateInfinity
	case t.Is(types.Time):
		e.field = timeField(unit)
	case t.Is(types.TimeTZ):
		e.field = timeTZField(unit)
	case t.Is(types.Interval):
		e.field, e.grows = intervalField(unit), e.grows || unit == datetime.UnitDay || unit == datetime.UnitHour
	default:
		e.field = timestampField(unit, cursorOfType(call, t))
		if t.Is(types.Timestamp) && offsetField(unit).scaled != nil {
			e.finiteError = unsupportedUnit(name, t)
		}
	}
	if e.scaled == nil && e.exact == nil {
		return nil, unsupportedUnit(name, t)
	}
	if e.exact == nil {
		e.wideFrom = e.infinity
	}
	return e, nil
}

var growingUnits = []datetime.Unit{
	datetime.UnitYear, datetime.UnitDecade, datetime.UnitCentury,
	datetime.UnitMillennium, datetime.UnitISOYear, datetime.UnitJulian,
}

// arePlain reports whether the words are all finite values whose field scaled gives.
func (e *extractor) arePlain(in *vector.Vector, from, to int) bool {
	least, greatest := int64(math.MaxInt64), int64(math.MinInt64)
	for _, word := range in.Words[from:to] {
		least, greatest = min(least, word), max(greatest, word)
	}
	return e.scaled != nil && e.finiteError == nil && in.High == nil && least > e.negInfinity && greatest < e.wideFrom
}

// signOfInfinity returns 1 or -1 for an infinite value, and otherwise 0.
func (e *extractor) signOfInfinity(t *types.Type, v types.Value) int {
	switch {
	case t.Is(types.Interval) && v.AsInterval().IsFinite():
		return 0
	case v.Word == e.infinity:
		return 1
	case v.Word == e.negInfinity:
		return -1
	}
	return 0
}

// eachRow is the general path. finite gives the field of a finite value, and infinite that of an infinity with a sign.
func (e *extractor) eachRow(
	in, out *vector.Vector, from, to int,
	finite func(types.Value) (types.Value, error), infinite func(sign int) types.Value,
) error {
	for row := from; row < to; row++ {
		v := in.Value(row)
		switch sign := e.signOfInfinity(in.Type, v); {
		case sign != 0 && e.grows:
			out.Set(row, infinite(sign))
		case sign != 0:
			out.SetNull(row)
		case e.finiteError != nil:
			return e.finiteError
		default:
			result, err := finite(v)
			if err != nil {
				return err
			}
			out.Set(row, result)
		}
	}
	return nil
}

func (e *extractor) numerics(in, out *vector.Vector, from, to int) error {
	if to-from < out.Len() || !e.arePlain(in, from, to) {
		return e.eachRow(in, out, from, to, e.numericOf, infiniteNumeric)
	}
	out.SetScale(e.scale)
	for row, word := range in.Words {
		out.Words[row] = e.scaled(word, 0)
	}
	return nil
}

func (e *extractor) numericOf(v types.Value) (types.Value, error) {
	if e.exact == nil || (e.scaled != nil && v.Word < e.wideFrom) {
		return types.NumericValue(decimal.New(e.scaled(v.Word, v.High), e.scale)), nil
	}
	exact, err := e.exact(v.Word, v.High)
	return types.NumericValue(exact), err
}

func infiniteNumeric(sign int) types.Value {
	if sign > 0 {
		return types.NumericValue(decimal.PosInf)
	}
	return types.NumericValue(decimal.NegInf)
}

func (e *extractor) floats(in, out *vector.Vector, from, to int) error {
	if !e.arePlain(in, from, to) {
		return e.eachRow(in, out, from, to,
			func(v types.Value) (types.Value, error) { return types.FloatValue(e.floatOf(v.Word, v.High)), nil },
			func(sign int) types.Value { return types.FloatValue(math.Inf(sign)) })
	}
	results := out.Floats()[from:to]
	for i, word := range in.Words[from:to] {
		results[i] = e.floatOf(word, 0)
	}
	return nil
}

func (f *field) floatOf(word, high int64) float64 {
	if f.float != nil {
		return f.float(word, high)
	}
	return float64(f.scaled(word, high))
}
