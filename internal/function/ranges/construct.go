package ranges

import (
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/types/decimal"
)

func registerConstructors(r *function.Registry) {
	for _, f := range []*types.RangeFamily{
		types.Int4Ranges, types.Int8Ranges, types.NumRanges, types.TsRanges, types.TsTZRanges, types.DateRanges,
	} {
		for _, constructor := range append(Constructors(f.Range), Constructors(f.Multirange)...) {
			r.Add(constructor)
		}
		r.Cast(f.Range, f.Multirange, function.Explicit, nil)
		r.Func(f.Range.Name+"_subdiff", types.Float8, distance(f.Subtype), f.Subtype, f.Subtype)
	}
	for _, f := range []*types.RangeFamily{types.Int4Ranges, types.Int8Ranges, types.DateRanges} {
		// Each value is in its canonical form already.
		r.Func(f.Range.Name+"_canonical", f.Range, unchanged, f.Range)
	}
	r.Func("multirange", types.AnyMultirange, unchanged, types.AnyRange)
}

var unchanged = function.Total1(func(stored string) string { return stored })

// The constructors of any range or multirange type. They have no name, and go by that of their result.
var (
	// Between takes two bounds, and perhaps their brackets.
	Between = &function.Function{NewKernel: function.PerRowWith(rangeBetween), SeesNulls: true}
	// Widen takes one range, and Union any number.
	Widen = &function.Function{NewKernel: unchanged}
	Union = &function.Function{NewKernel: function.PerRowWith(multirangeOf), SeesNulls: true}
)

// Constructors returns the overloads of the function that is named after a range or multirange type.
func Constructors(t *types.Type) []*function.Function {
	entry := func(like *function.Function, args ...*types.Type) *function.Function {
		f := *like
		f.Name, f.Args, f.Result = t.Name, args, t
		return &f
	}
	if subtype := t.Ranges.Subtype; t.IsRange() {
		return []*function.Function{entry(Between, subtype, subtype), entry(Between, subtype, subtype, types.Text)}
	}
	ofNone := entry(Union)
	ofNone.SeesNulls = false
	return []*function.Function{ofNone, entry(Widen, t.Ranges.Range), entry(Union, t.Ranges.Range).Variadic()}
}

func rangeBetween(buffer *[]byte, call *function.Call, args []types.Value) (_ types.Value, err error) {
	brackets := "[)"
	if len(args) > 2 {
		switch brackets = args[2].Bytes; {
		case args[2].Null:
			return types.Value{}, pgerr.New(pgerr.DataException, "range constructor flags argument must not be null")
		case brackets != "[]" && brackets != "[)" && brackets != "(]" && brackets != "()":
			return types.Value{}, pgerr.New(pgerr.SyntaxError, "invalid range bound flags").
				WithHint(`Valid values are "[]", "[)", "(]", and "()".`)
		}
	}
	*buffer, err = call.Result.Ranges.AppendChecked((*buffer)[:0],
		types.RangeBetween(args[0], args[1], brackets[0] == '[', brackets[1] == ']'))
	return function.Borrowed(*buffer), err
}

type multirangeBuffers struct {
	ranges set
	stored []byte
}

func multirangeOf(b *multirangeBuffers, call *function.Call, args []types.Value) (types.Value, error) {
	b.ranges = b.ranges[:0]
	for _, arg := range args {
		if arg.Null {
			return arg, pgerr.New(pgerr.NullValueNotAllowed, "multirange values cannot contain null members")
		}
		b.ranges = types.DecodeRanges(b.ranges, arg.Bytes)
	}
	b.stored = types.AppendRanges(b.stored[:0], call.Result.Ranges.Coalesce(b.ranges))
	return function.Borrowed(b.stored), nil
}

// distance implements the function that a built-in range type names as its SUBTYPE_DIFF. Times differ in seconds.
func distance(subtype *types.Type) function.Implementation {
	if subtype.Is(types.Numeric) {
		return function.Row2(func(a, b decimal.Decimal) (float64, error) {
			difference, err := a.Sub(b)
			return difference.Float(64), err
		})
	}
	unit := 1.0
	if subtype.Is(types.Timestamp) || subtype.Is(types.TimestampTZ) {
		unit = float64(datetime.Second)
	}
	return function.Total2(func(a, b int64) float64 { return (float64(a) - float64(b)) / unit })
}
