package maths

import (
	"math"
	"math/bits"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
	"qserver/internal/vector"
)

func registerIntegers(r *function.Registry) {
	for _, left := range integerTypes {
		for _, right := range integerTypes {
			t := integerType{wider(left, right)}
			r.Operator("+", t.Type, function.Batch(t.add), left, right).Cheap()
			r.Operator("-", t.Type, function.Batch(t.subtract), left, right).Cheap()
			r.Operator("*", t.Type, function.Batch(t.multiply), left, right).Cheap()
			r.Operator("/", t.Type, function.Batch(t.divide), left, right)
		}
	}
	for _, t := range integerTypes {
		r.Operator("%", t, function.Batch(integerRemainders), t, t)
		r.Func("mod", t, function.Batch(integerRemainders), t, t)
		registerSigns(r, t, function.Map1(integerType{t}.negate), function.Map1(integerType{t}.abs))
	}
	for _, t := range []*types.Type{types.Int4, types.Int8} {
		r.Func("gcd", t, function.Map2(integerType{t}.gcd), t, t)
		r.Func("lcm", t, function.Map2(integerType{t}.lcm), t, t)
	}
}

// integerType computes in 64 bits, and checks that the results fit the type.
type integerType struct{ *types.Type }

// spread returns a word with as many significant bits as n has besides its sign.
// Those of a batch are ORed together, to bound all of its values at once.
func spread(n int64) int64 { return n ^ n>>63 }

func width(spreads int64) int { return bits.Len64(uint64(spreads)) }

// check fails if a result wrapped around, or if the results' spreads are too wide for the type.
func (t integerType) check(wrapped bool, spreads int64) error {
	if wrapped || t.Wrap(spreads) != spreads {
		return t.OutOfRange()
	}
	return nil
}

func (t integerType) add(args []*vector.Vector, out *vector.Vector) error {
	left, right, results := lanes[int64](args, out)
	var wrapped, spreads int64
	for i, a := range left {
		sum := a + right[i]
		results[i] = sum
		wrapped |= (a ^ sum) & (right[i] ^ sum)
		spreads |= spread(sum)
	}
	return t.check(wrapped < 0, spreads)
}

func (t integerType) subtract(args []*vector.Vector, out *vector.Vector) error {
	left, right, results := lanes[int64](args, out)
	var wrapped, spreads int64
	for i, a := range left {
		difference := a - right[i]
		results[i] = difference
		wrapped |= (a ^ right[i]) & (a ^ difference)
		spreads |= spread(difference)
	}
	return t.check(wrapped < 0, spreads)
}

// multiplyWords stores the wrapped products, and returns a bound on the bits of the true ones.
func multiplyWords(left, right, results []int64) int {
	right, results = right[:len(left)], results[:len(left)]
	var leftSpreads, rightSpreads int64
	for i, a := range left {
		b := right[i]
		results[i] = a * b
		leftSpreads |= spread(a)
		rightSpreads |= spread(b)
	}
	return width(leftSpreads) + width(rightSpreads) + 1
}

func (t integerType) multiply(args []*vector.Vector, out *vector.Vector) error {
	left, right, results := lanes[int64](args, out)
	if multiplyWords(left, right, results) < 8*int(t.Length) {
		return nil
	}
	for i, a := range left {
		if err := t.check(!decimal.Product(a, right[i]).IsInt64(), spread(results[i])); err != nil {
			return err
		}
	}
	return nil
}

// areSmall reports whether a 32-bit division will do, which is several times faster on many processors.
func areSmall(a, b int64) bool { return uint64(a|b) <= math.MaxUint32 }

func (t integerType) divide(args []*vector.Vector, out *vector.Vector) (err error) {
	left, right, results := lanes[int64](args, out)
	for i, a := range left {
		switch b := right[i]; {
		case b == 0:
			return decimal.ErrDivisionByZero
		case areSmall(a, b):
			results[i] = int64(uint32(a) / uint32(b))
		case b == -1:
			if results[i], err = t.negate(a); err != nil {
				return err
			}
		default:
			results[i] = a / b
		}
	}
	return nil
}

func integerRemainders(args []*vector.Vector, out *vector.Vector) error {
	left, right, results := lanes[int64](args, out)
	for i, a := range left {
		switch b := right[i]; {
		case b == 0:
			return decimal.ErrDivisionByZero
		case areSmall(a, b):
			results[i] = int64(uint32(a) % uint32(b))
		default:
			results[i] = a % b
		}
	}
	return nil
}

func (t integerType) negate(n int64) (int64, error) {
	return -n, t.check(n == math.MinInt64, spread(-n))
}

func (t integerType) abs(n int64) (int64, error) {
	if n < 0 {
		return t.negate(n)
	}
	return n, nil
}

// signedDivisor returns the greatest common divisor or its negation.
func signedDivisor(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func (t integerType) gcd(a, b int64) (int64, error) { return t.abs(signedDivisor(a, b)) }

func (t integerType) lcm(a, b int64) (int64, error) {
	if a == 0 || b == 0 {
		return 0, nil
	}
	product := decimal.Product(a/signedDivisor(a, b), b)
	multiple, err := t.abs(int64(product.Low))
	if err != nil {
		return 0, err
	}
	return multiple, t.check(!product.IsInt64(), multiple)
}

func registerBitwise(r *function.Registry) {
	for _, t := range integerTypes {
		// A shift counts modulo the width of the register that C would use.
		countMask := 8*int64(max(t.Length, types.Int4.Length)) - 1
		r.Operator("&", t, function.Total2(func(a, b int64) int64 { return a & b }), t, t).Cheap()
		r.Operator("|", t, function.Total2(func(a, b int64) int64 { return a | b }), t, t).Cheap()
		r.Operator("#", t, function.Total2(func(a, b int64) int64 { return a ^ b }), t, t).Cheap()
		r.Operator("~", t, function.Total1(func(a int64) int64 { return ^a }), t).Cheap()
		r.Operator("<<", t, function.Total2(func(a, count int64) int64 {
			return t.Wrap(a << (count & countMask))
		}), t, types.Int4).Cheap()
		r.Operator(">>", t, function.Total2(func(a, count int64) int64 {
			return a >> (count & countMask)
		}), t, types.Int4).Cheap()
	}
}
