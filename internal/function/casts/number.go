package casts

import (
	"math"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
	"qserver/internal/vector"
)

// registerNumbers adds a cast between each two number types. It is implicit up this list, and by assignment down it.
func registerNumbers(r *function.Registry) {
	ladder := []*types.Type{types.Int2, types.Int4, types.Int8, types.Numeric, types.Float4, types.Float8}
	for i, lower := range ladder {
		for _, higher := range ladder[i+1:] {
			r.Cast(lower, higher, function.Implicit, widening(lower, higher)).Cheap()
			r.Cast(higher, lower, function.Assignment, narrowing(higher, lower)).Cheap()
		}
	}
	r.Sizing(types.Numeric, fitNumerics, fitNumerics)
}

func widening(from, to *types.Type) function.Implementation {
	switch {
	case from.Rep == to.Rep:
		return nil
	case from.Rep == types.RepNumeric:
		return function.Batch(numericsToFloats)
	case to.Rep == types.RepNumeric:
		return function.Batch(integersToNumerics)
	case to.Is(types.Float4):
		return function.Batch(integersToFloats[float32])
	}
	return function.Batch(integersToFloats[float64])
}

func narrowing(from, to *types.Type) function.Implementation {
	switch {
	case from.Rep == types.RepInt:
		return function.Batch(narrowIntegers)
	case from.Rep == types.RepNumeric:
		return function.Row1(to.RoundDecimal)
	case to.Rep == types.RepInt:
		return floatToInteger(to)
	case to.Rep == types.RepFloat:
		return function.Map1(narrowFloat)
	case from.Is(types.Float4):
		return function.Total1(func(f float64) decimal.Decimal { return decimal.FromFloat(f, decimal.Float4Digits) })
	}
	return function.Total1(func(f float64) decimal.Decimal { return decimal.FromFloat(f, decimal.Float8Digits) })
}

func integersToNumerics(args []*vector.Vector, out *vector.Vector) error {
	copy(out.Words, args[0].Words)
	out.SetScale(0)
	return nil
}

func integersToFloats[F float32 | float64](args []*vector.Vector, out *vector.Vector) error {
	results := out.Floats()
	for i, n := range args[0].Words {
		results[i] = float64(F(n))
	}
	return nil
}

func narrowIntegers(args []*vector.Vector, out *vector.Vector) error {
	var magnitudes int64
	for i, n := range args[0].Words {
		out.Words[i] = n
		magnitudes |= n ^ n>>63
	}
	if out.Type.Wrap(magnitudes) != magnitudes {
		return out.Type.OutOfRange()
	}
	return nil
}

func floatToInteger(to *types.Type) function.Implementation {
	limit := math.Ldexp(1, 8*int(to.Length)-1)
	return function.Map1(func(f float64) (int64, error) {
		f = math.RoundToEven(f)
		if -limit <= f && f < limit {
			return int64(f), nil
		}
		return 0, to.OutOfRange()
	})
}

func narrowFloat(f float64) (float64, error) {
	narrow := float64(float32(f))
	switch {
	case math.IsInf(narrow, 0) && !math.IsInf(f, 0):
		return 0, types.ErrFloatOverflow
	case narrow == 0 && f != 0:
		return 0, types.ErrFloatUnderflow
	}
	return narrow, nil
}

func numericsToFloats(args []*vector.Vector, out *vector.Vector) error {
	results, bitSize := out.Floats(), 8*int(out.Type.Length)
	for row := range results {
		d := args[0].Decimal(row)
		f := d.Float(bitSize)
		if (f == 0 && !d.IsZero()) || (math.IsInf(f, 0) && d.IsFinite()) {
			return pgerr.New(pgerr.NumericValueOutOfRange, `"%s" is out of range for type %s`, d, out.Type)
		}
		results[row] = f
	}
	return nil
}

func fitNumerics(call *function.Call) function.Kernel {
	precision, scale := call.Result.NumericLimits()
	general := function.Row1(func(d decimal.Decimal) (decimal.Decimal, error) { return d.Fit(precision, scale) })(call)
	return func(args []*vector.Vector, out *vector.Vector) error {
		if padNumerics(args[0], out, min(precision, decimal.MaxPower), scale) {
			return nil
		}
		return general(args, out)
	}
}

// padNumerics fits numbers of one scale that need no rounding, and reports whether they were all such.
func padNumerics(in, out *vector.Vector, precision, scale int64) bool {
	gained := scale - in.Scale
	if in.High != nil || gained < 0 || gained > precision {
		return false
	}
	factor, limit := decimal.Power(gained), decimal.Power(precision-gained)
	for i, n := range in.Words {
		if n <= -limit || n >= limit {
			return false
		}
		out.Words[i] = n * factor
	}
	out.SetScale(scale)
	return true
}

// registerOids adds the casts of oid, and of regclass and its like, which share their 32 bits with a signed integer.
func registerOids(r *function.Registry) {
	unsigned := function.Total1(func(n int64) int64 { return int64(uint32(n)) })
	for _, t := range types.Builtins() {
		if t.IsObjectID() {
			r.Cast(types.Oid, t, function.Implicit, nil)
			r.Cast(t, types.Oid, function.Implicit, nil)
		} else if !t.Is(types.Oid) {
			continue
		}
		r.Cast(types.Int2, t, function.Implicit, unsigned).Cheap()
		r.Cast(types.Int4, t, function.Implicit, unsigned).Cheap()
		r.Cast(types.Int8, t, function.Implicit, function.Map1(narrowToOid))
		r.Cast(t, types.Int4, function.Assignment, function.Total1(types.Int4.Wrap)).Cheap()
		r.Cast(t, types.Int8, function.Assignment, nil)
	}
	r.Cast(types.RegProc, types.RegProcedure, function.Implicit, nil)
	r.Cast(types.RegProcedure, types.RegProc, function.Implicit, nil)
	r.Cast(types.NodeTree, types.Text, function.Implicit, nil)
	for _, text := range []*types.Type{types.Text, types.Varchar} {
		r.Cast(text, types.RegClass, function.Implicit, function.PerRow(relationNamed)).Stable()
	}
}

func narrowToOid(n int64) (int64, error) {
	if uint64(n) > math.MaxUint32 {
		return 0, pgerr.New(pgerr.NumericValueOutOfRange, "OID out of range")
	}
	return n, nil
}

// relationNamed takes any text for a name. The input of regclass takes digits for an OID, and a dash for none.
func relationNamed(call *function.Call, args []types.Value) (types.Value, error) {
	if call.Env == nil || call.Env.Names == nil {
		return types.RegClass.ParseText(args[0].Bytes, call.Env)
	}
	id, err := call.Env.Names.FindObject(types.RegClass, args[0].Bytes)
	return types.IntValue(int64(id)), err
}
