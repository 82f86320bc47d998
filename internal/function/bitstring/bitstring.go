// Package bitstring has the operators, functions, casts and aggregates of bit and bit varying.
package bitstring

import (
	"math/bits"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/bitstring"
)

// Register adds the family to a registry.
func Register(r *function.Registry) {
	r.Comparisons(types.Bit, types.Bit)
	r.Comparisons(types.Varbit, types.Varbit)
	registerCasts(r)
	registerLogic(r)
	registerEditing(r)
	measure := func(name string, result *types.Type, of func(bitstring.Bits) int) {
		r.Func(name, result, function.Total1(func(s string) int64 { return int64(of(bitstring.Bits(s))) }), types.Bit)
	}
	measure("length", types.Int4, bitstring.Bits.Len)
	measure("bit_length", types.Int4, bitstring.Bits.Len)
	measure("octet_length", types.Int4, func(b bitstring.Bits) int { return len(b.Bytes()) })
	measure("bit_count", types.Int8, func(b bitstring.Bits) (ones int) {
		for _, eight := range []byte(b.Bytes()) {
			ones += bits.OnesCount8(eight)
		}
		return ones
	})
}

func registerCasts(r *function.Registry) {
	r.Cast(types.Bit, types.Varbit, function.Implicit, nil)
	r.Cast(types.Varbit, types.Bit, function.Implicit, nil)
	r.Sizing(types.Bit, fitting(false), fitting(true))
	r.Sizing(types.Varbit, fitting(false), fitting(true))
	for _, t := range []*types.Type{types.Int4, types.Int8} {
		r.Cast(types.Bit, t, function.Explicit, function.Row1(func(s string) (int64, error) {
			return toInteger(bitstring.Bits(s), t)
		}))
		r.Cast(t, types.Bit, function.Explicit, function.PerRow(fromInteger))
		r.Func("bit", types.Bit, function.PerRow(fromInteger), t, types.Int4)
	}
}

func fitting(isExplicit bool) function.Implementation {
	return function.PerRow(func(call *function.Call, args []types.Value) (types.Value, error) {
		if err := reserve(call, int(call.Result.Mod)); err != nil {
			return types.Value{}, err
		}
		fitted, err := call.Result.FitBits(bitstring.Bits(args[0].Bytes), isExplicit)
		return types.TextValue(string(fitted)), err
	})
}

// reserve makes room for a result of so many bits.
func reserve(call *function.Call, length int) error {
	if length > types.MaxBits {
		return pgerr.New(pgerr.ProgramLimitExceeded,
			"bit string length exceeds the maximum allowed (%d)", types.MaxBits)
	}
	return call.Reserve(bitstring.Size(length))
}

func toInteger(b bitstring.Bits, t *types.Type) (n int64, _ error) {
	if b.Len() > 8*int(t.Length) {
		return 0, t.OutOfRange()
	}
	for i := range b.Len() {
		n = n<<1 | int64(b.At(i))
	}
	return t.Wrap(n), nil
}

// fromInteger gives the last bits of an integer, after as many copies of its sign as the length needs. The length is
// the second argument, or else the result's modifier.
func fromInteger(call *function.Call, args []types.Value) (types.Value, error) {
	n, length := args[0].Word, int(call.Result.Mod)
	if len(args) > 1 {
		length = int(args[1].Word)
	}
	if length < 1 || length > types.MaxBits {
		length = 1
	}
	if err := reserve(call, length); err != nil {
		return types.Value{}, err
	}
	return types.TextValue(string(bitstring.Make(length, func(i int) byte {
		after := length - 8*(i+1)
		if after < 0 {
			return byte(n << -after)
		}
		return byte(n >> after)
	}))), nil
}

// logic is AND, OR or XOR.
type logic struct {
	name    string
	combine func(a, b byte) byte
}

func (l logic) Add(state []byte, value string) ([]byte, error) {
	other := bitstring.Bits(value)
	if bitstring.Bits(types.AsText(state)).Len() != other.Len() {
		return state, pgerr.New(pgerr.StringDataLengthMismatch, "cannot %s bit strings of different sizes", l.name)
	}
	for i := range len(other.Bytes()) {
		state[i] = l.combine(state[i], other[i])
	}
	return state, nil
}

func (logic) Finish(state string) (string, error) { return state, nil }

func registerLogic(r *function.Registry) {
	add := func(operator, aggregate string, l logic) {
		r.Operator(operator, types.Bit, function.Row2(func(a, b string) (string, error) {
			result, err := l.Add([]byte(a), b)
			return types.AsText(result), err
		}), types.Bit, types.Bit)
		r.Aggregate(aggregate, types.Bit, function.Folded(func(*function.Call) function.Folder { return l }), types.Bit)
	}
	add("&", "bit_and", logic{"AND", func(a, b byte) byte { return a & b }})
	add("|", "bit_or", logic{"OR", func(a, b byte) byte { return a | b }})
	add("#", "bit_xor", logic{"XOR", func(a, b byte) byte { return a ^ b }})
	r.Operator("~", types.Bit, function.Total1(func(s string) string {
		return string(bitstring.Make(bitstring.Bits(s).Len(), func(i int) byte { return ^s[i] }))
	}), types.Bit)
	for operator, direction := range map[string]int{"<<": 1, ">>": -1} {
		r.Operator(operator, types.Bit, function.Total2(func(s string, by int64) string {
			b := bitstring.Bits(s)
			return string(b.Window(direction*int(by), b.Len()))
		}), types.Bit, types.Int4)
	}
}
