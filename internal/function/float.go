package function

import (
	"math"

	"qserver/internal/types"
	"qserver/internal/types/decimal"
)

// This file has the checked arithmetic of float8, for the types that are computed with it.

func isInf(f float64) bool { return math.IsInf(f, 0) }

// AddFloats is a + b.
func AddFloats(a, b float64) (float64, error) {
	if isInf(a+b) && !isInf(a) && !isInf(b) {
		return 0, types.ErrFloatOverflow
	}
	return a + b, nil
}

// MultiplyFloats is a * b.
func MultiplyFloats(a, b float64) (float64, error) {
	// The conversion keeps the product from being fused with a later sum.
	product := float64(a * b)
	return product, CheckScaled(product, a, b)
}

// DivideFloats is a / b.
func DivideFloats(a, b float64) (float64, error) {
	if b == 0 && !math.IsNaN(a) {
		return 0, decimal.ErrDivisionByZero
	}
	return a / b, CheckScaled(a/b, a, b)
}

// CheckScaled fails if a product or quotient of ordinary numbers is zero or infinite.
func CheckScaled(result, a, b float64) error {
	switch {
	case a == 0, b == 0, isInf(a), isInf(b):
		return nil
	case isInf(result):
		return types.ErrFloatOverflow
	case result == 0:
		return types.ErrFloatUnderflow
	}
	return nil
}
