package numformat

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"qserver/internal/types"
	"qserver/internal/types/decimal"
)

func toChar(t template, valueType *types.Type, value types.Value) (types.Value, error) {
	switch {
	case t.isScientific:
		text, err := t.scientific(valueType, value)
		return types.TextValue(text), err
	case t.isRoman:
		text, err := t.roman(valueType, value)
		return types.TextValue(text), err
	}
	t.whole += t.shift
	var digits string
	var err error
	if valueType.Rep == types.RepFloat {
		digits = t.floatDigits(valueType, value.Float())
	} else if digits, err = t.exactDigits(valueType, value.Decimal()); err != nil {
		return types.Value{}, err
	}
	text, err := t.layOut(digits)
	return types.TextValue(text), err
}

// exactDigits returns an integer or a numeric, shifted and rounded as the template asks.
func (t *template) exactDigits(valueType *types.Type, d decimal.Decimal) (string, error) {
	factor, err := decimal.FromBig(big.NewInt(1), int64(-t.shift))
	if err == nil {
		d, err = d.Mul(factor)
	}
	if err != nil {
		return "", err
	}
	if valueType.IsInteger() {
		if _, err := valueType.RoundDecimal(factor); err != nil || !d.IsNarrow() {
			return "", valueType.OutOfRange()
		}
		// PostgreSQL lets a shifted int4 wrap around.
		d.Coefficient = valueType.Wrap(d.Coefficient)
	}
	d, err = d.Round(int64(t.fraction), decimal.HalfAwayFromZero)
	return d.String(), err
}

// floatDigits also drops from the template the places that the type has no digits for.
func (t *template) floatDigits(valueType *types.Type, f float64) string {
	precision, factor := decimal.Float8Digits, math.Pow10(t.shift)
	if valueType.Is(types.Float4) {
		precision, f = decimal.Float4Digits, float64(float32(f)*float32(factor))
	} else {
		f *= factor
	}
	t.fraction = min(t.fraction, max(precision-len(fixedPoint(math.Abs(f), 0)), 0))
	return fixedPoint(f, t.fraction)
}

func fixedPoint(f float64, fraction int) string {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return decimal.FromFloat(f, 1).String()
	}
	return strconv.FormatFloat(f, 'f', fraction, 64)
}

// overflowed is what stands for a number that does not fit.
func (t *template) overflowed(extra int) string {
	return strings.Repeat("#", t.whole) + "." + strings.Repeat("#", t.fraction+extra)
}

// exponentWidth is that of e+00.
const exponentWidth = 4

// scientific ignores all of the template but its number of digits.
func (t *template) scientific(valueType *types.Type, value types.Value) (string, error) {
	isFloat, d := valueType.Rep == types.RepFloat, value.Decimal()
	if isFloat {
		d = decimal.FromFloat(value.Float(), 1)
	}
	switch {
	case !d.IsFinite():
		return " " + t.overflowed(exponentWidth), nil
	case isFloat:
		return fmt.Sprintf("% .*e", t.fraction, value.Float()), nil
	case valueType.Is(types.Int4):
		return fmt.Sprintf("% .*e", t.fraction, float64(value.Word)), nil
	}
	coefficient, scale := d.Big()
	var exponent int64
	if !d.IsZero() {
		exponent = d.Exponent() - 1
	}
	divisor, _ := decimal.FromBig(big.NewInt(1), -max(scale+exponent, 0))
	mantissa, err := decimal.FromBig(coefficient, 0)
	if err == nil {
		mantissa, err = mantissa.DivToScale(divisor, int64(t.fraction), decimal.HalfAwayFromZero)
	}
	text := fmt.Sprintf("%se%+03d", mantissa, exponent)
	if d.Sign() >= 0 {
		text = " " + text
	}
	return text, err
}

const (
	maxRoman   = 3999
	romanWidth = 15
)

// romanDigits are in terms of the letters for one, five and ten.
var romanDigits = [10]string{"", "0", "00", "000", "01", "1", "10", "100", "1000", "02"}

func romanNumeral(n int64) string {
	if n < 1 || n > maxRoman {
		return strings.Repeat("#", romanWidth)
	}
	var numeral []byte
	for place := int64(3); place >= 0; place-- {
		for _, letter := range romanDigits[n/decimal.Power(place)%10] {
			numeral = append(numeral, "IVXLCDM"[2*place+int64(letter-'0')])
		}
	}
	return string(numeral)
}

func (t *template) roman(valueType *types.Type, value types.Value) (_ string, err error) {
	n := value.Word
	switch {
	case valueType.Rep == types.RepFloat:
		n = int64(min(max(math.RoundToEven(value.Float()), 0), maxRoman+1))
	case !valueType.Is(types.Int4):
		if n, err = types.Int4.RoundDecimal(value.Decimal()); err != nil {
			return "", err
		}
	}
	numeral := romanNumeral(n)
	if !t.isCompact {
		numeral = fmt.Sprintf("%*s", romanWidth, numeral)
	}
	w := writer{template: t}
	for _, item := range t.items {
		switch {
		case item.text == "RN":
			w.WriteString(numeral)
		case item.text == "rn":
			w.WriteString(strings.ToLower(numeral))
		case item.pattern == "MI", item.pattern == "PL":
			w.blank()
		case item.pattern == "SG":
			return w.String(), nil
		default:
			w.decoration(item)
		}
	}
	return w.String(), nil
}
