package bitstring

import (
	"bytes"
	"math"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/bitstring"
)

func registerEditing(r *function.Registry) {
	r.Operator("||", types.Varbit, function.PerRow(concat), types.Varbit, types.Varbit)
	r.Func("substring", types.Bit, function.Row3(substring), types.Bit, types.Int4, types.Int4)
	r.Func("substring", types.Bit, function.Total2(func(s string, from int64) string {
		return string(between(bitstring.Bits(s), from, math.MaxInt64))
	}), types.Bit, types.Int4)
	r.Func("overlay", types.Bit, function.Row4(overlay), types.Bit, types.Bit, types.Int4, types.Int4)
	r.Func("overlay", types.Bit, function.Row3(func(s, placed string, from int64) (string, error) {
		return overlay(s, placed, from, int64(bitstring.Bits(placed).Len()))
	}), types.Bit, types.Bit, types.Int4)
	r.Func("position", types.Int4, function.PerRow(position), types.Bit, types.Bit)
	r.Func("get_bit", types.Int4, function.Row2(getBit), types.Bit, types.Int4)
	r.Func("set_bit", types.Bit, function.Row3(setBit), types.Bit, types.Int4, types.Int4)
}

func concat(call *function.Call, args []types.Value) (types.Value, error) {
	a, b := bitstring.Bits(args[0].Bytes), bitstring.Bits(args[1].Bytes)
	if err := reserve(call, a.Len()+b.Len()); err != nil {
		return types.Value{}, err
	}
	return types.TextValue(string(a.Concat(b))), nil
}

// between returns the bits that there are from one position up to another, counted from 1.
func between(b bitstring.Bits, from, to int64) bitstring.Bits {
	from, to = max(from, 1), min(to, int64(b.Len())+1)
	return b.Window(int(from-1), int(max(to-from, 0)))
}

var errNegativeLength = pgerr.New(pgerr.SubstringError, "negative substring length not allowed")

func substring(s string, from, length int64) (string, error) {
	if length < 0 {
		return "", errNegativeLength
	}
	return string(between(bitstring.Bits(s), from, from+length)), nil
}

func overlay(s, placed string, from, length int64) (string, error) {
	switch {
	case from < 1:
		return "", errNegativeLength
	case from+length > math.MaxInt32:
		return "", types.Int4.OutOfRange()
	}
	b := bitstring.Bits(s)
	before, after := between(b, 1, from), between(b, from+length, math.MaxInt64)
	return string(before.Concat(bitstring.Bits(placed)).Concat(after)), nil
}

// position searches the digits, since a search of bytes takes linear time.
func position(call *function.Call, args []types.Value) (types.Value, error) {
	whole, part := bitstring.Bits(args[0].Bytes), bitstring.Bits(args[1].Bytes)
	if err := call.Reserve(whole.Len() + part.Len()); err != nil || whole.Len() == 0 {
		return types.Value{}, err
	}
	return types.IntValue(int64(bytes.Index(whole.AppendText(nil), part.AppendText(nil)) + 1)), nil
}

func getBit(s string, index int64) (int64, error) {
	b := bitstring.Bits(s)
	if index < 0 || index >= int64(b.Len()) {
		return 0, pgerr.New(pgerr.ArraySubscriptError, "bit index %d out of valid range (0..%d)", index, b.Len()-1)
	}
	return int64(b.At(int(index))), nil
}

func setBit(s string, index, bit int64) (string, error) {
	old, err := getBit(s, index)
	switch {
	case err != nil:
		return "", err
	case bit != 0 && bit != 1:
		return "", pgerr.New(pgerr.InvalidParameterValue, "new bit must be 0 or 1")
	}
	changed := []byte(s)
	changed[index/8] ^= byte(old^bit) << (7 - index%8)
	return types.AsText(changed), nil
}
