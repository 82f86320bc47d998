// Package money has the operators, functions and casts of money.
package money

import (
	"math"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
)

// Register adds the family to a registry.
func Register(r *function.Registry) {
	m := types.Money
	r.Comparisons(m, m)
	r.Operator("+", m, function.Map2(add), m, m)
	r.Operator("-", m, function.Map2(subtract), m, m)
	r.Operator("/", types.Float8, function.Map2(ratio), m, m)
	for _, t := range []*types.Type{types.Int2, types.Int4, types.Int8} {
		r.Operator("*", m, function.Map2(multiply), m, t)
		r.Operator("*", m, function.Map2(multiply), t, m)
		r.Operator("/", m, function.Map2(divide), m, t)
	}
	for _, t := range []*types.Type{types.Float4, types.Float8} {
		r.Operator("*", m, function.Map2(multiplyByFloat), m, t)
		r.Operator("*", m, function.Map2(func(f float64, cents int64) (int64, error) {
			return multiplyByFloat(cents, f)
		}), t, m)
		r.Operator("/", m, function.Map2(divideByFloat), m, t)
	}
	r.Func("cash_words", types.Text, function.Total1(inWords), m)
	registerCasts(r)
}

// registerCasts marks the casts stable, as PostgreSQL does since they read lc_monetary there.
func registerCasts(r *function.Registry) {
	r.Cast(types.Money, types.Numeric, function.Assignment, function.Total1(func(cents int64) decimal.Decimal {
		return decimal.New(cents, types.MoneyScale)
	})).Stable()
	// An integer vector reads as a numeric one.
	for _, t := range []*types.Type{types.Int4, types.Int8, types.Numeric} {
		r.Cast(t, types.Money, function.Assignment, function.Row1(toCents)).Stable()
	}
}

func toCents(amount decimal.Decimal) (int64, error) {
	cents, err := amount.Mul(decimal.FromInt(types.CentsPerUnit))
	if err != nil {
		return 0, err
	}
	return types.Int8.RoundDecimal(cents)
}

func checked(cents int64, fits bool) (int64, error) {
	if !fits {
		return 0, types.Money.OutOfRange()
	}
	return cents, nil
}

func add(a, b int64) (int64, error) { return checked(a+b, (a+b > a) == (b > 0)) }

func subtract(a, b int64) (int64, error) { return checked(a-b, (a-b < a) == (b > 0)) }

func multiply(a, b int64) (int64, error) { return checked(a*b, decimal.Product(a, b).IsInt64()) }

func divide(cents, by int64) (int64, error) {
	if by == 0 {
		return 0, decimal.ErrDivisionByZero
	}
	return checked(cents/by, cents != math.MinInt64 || by != -1)
}

func ratio(a, b int64) (float64, error) { return function.DivideFloats(float64(a), float64(b)) }

func multiplyByFloat(cents int64, by float64) (int64, error) {
	return rounded(function.MultiplyFloats(float64(cents), by))
}

func divideByFloat(cents int64, by float64) (int64, error) {
	return rounded(function.DivideFloats(float64(cents), by))
}

func rounded(cents float64, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	cents = math.RoundToEven(cents)
	return checked(int64(cents), cents >= math.MinInt64 && cents < -math.MinInt64)
}
