package decimal

import (
	"bytes"
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"
)

// numbers crowds around the edges of the 64- and 128-bit paths.
var numbers = rapid.Custom(func(t *rapid.T) Decimal {
	factors := rapid.OneOf(rapid.Int64(), rapid.SampledFrom([]int64{1, 1, 1, -1, 10, 1e18, math.MinInt64, math.MaxInt64}))
	coefficient := big.NewInt(factors.Draw(t, "factor"))
	return pack(coefficient.Mul(coefficient, big.NewInt(factors.Draw(t, "factor"))), rapid.Int64Range(0, 24).Draw(t, "scale"))
})

func exact(d Decimal) *big.Rat {
	coefficient, scale := d.Big()
	return new(big.Rat).SetFrac(coefficient, bigPower(scale))
}

// check holds a result to math/big's, which also rounds halves away from zero, and to its one form.
func check(t *rapid.T, got Decimal, err error, want *big.Rat, scale int64) {
	t.Helper()
	if wanted, _ := Parse(want.FloatString(int(scale))); err != nil || got != wanted {
		t.Fatalf("got %v (%v), want %v", got, err, wanted)
	}
}

func TestArithmeticIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := numbers.Draw(t, "a"), numbers.Draw(t, "b")
		x, y, larger := exact(a), exact(b), max(a.DisplayScale(), b.DisplayScale())
		got, err := a.Add(b)
		check(t, got, err, new(big.Rat).Add(x, y), larger)
		got, err = a.Sub(b)
		check(t, got, err, new(big.Rat).Sub(x, y), larger)
		got, err = a.Mul(b)
		check(t, got, err, new(big.Rat).Mul(x, y), a.DisplayScale()+b.DisplayScale())
		got, err = a.Round(b.DisplayScale(), HalfAwayFromZero)
		check(t, got, err, x, b.DisplayScale())
		check(t, a.Neg(), nil, new(big.Rat).Neg(x), a.DisplayScale())
		if want := x.FloatString(int(a.DisplayScale())); a.String() != want {
			t.Fatalf("%s prints as %s", want, a)
		}
		if !b.IsZero() {
			got, err = a.Div(b)
			check(t, got, err, new(big.Rat).Quo(x, y), a.QuotientScale(b))
		}
	})
}

func TestKeysOrderAsNumbersDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := numbers.Draw(t, "a")
		padded, _ := a.Round(40, HalfAwayFromZero)
		for _, b := range []Decimal{numbers.Draw(t, "b"), padded, a.Trim()} {
			want := exact(a).Cmp(exact(b))
			if direct, byKey := a.Compare(b), bytes.Compare(a.AppendKey(nil), b.AppendKey(nil)); direct != want || byKey != want {
				t.Fatalf("%v and %v compare as %d, and by key as %d; want %d", a, b, direct, byKey, want)
			}
		}
		ladder := []Decimal{NegInf, a, PosInf, NaN}
		for i, higher := range ladder[1:] {
			if lower := ladder[i]; lower.Compare(higher) >= 0 || bytes.Compare(lower.AppendKey(nil), higher.AppendKey(nil)) >= 0 {
				t.Fatalf("%v is not before %v", lower, higher)
			}
		}
	})
}
