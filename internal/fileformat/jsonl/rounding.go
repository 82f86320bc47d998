package jsonl

import (
	"strconv"
	"strings"

	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
)

// plainEnv prints floats with the fewest digits that read back as them.
var plainEnv = types.DefaultEnv()

// fitsDouble reports whether a number would print as the same number after it was read as a double.
func fitsDouble(number string) bool {
	if len(number) <= decimal.Float8Digits && !strings.ContainsAny(number, "eE") {
		return true
	}
	nearest, err := strconv.ParseFloat(number, 64)
	var buffer [32]byte
	return err == nil && sameDigits(number, string(strconv.AppendFloat(buffer[:0], nearest, 'e', -1, 64)))
}

// sameDigits compares the significant digits of two numbers. If one is the other rounded, it says that they are equal.
func sameDigits(a, b string) bool {
	significant := func(number string) string {
		if exponent := strings.IndexAny(number, "eE"); exponent >= 0 {
			number = number[:exponent]
		}
		return strings.Trim(number, " +-0.")
	}
	for a, b = significant(a), significant(b); a != "" && b != ""; a, b = a[1:], b[1:] {
		a, b = strings.TrimPrefix(a, "."), strings.TrimPrefix(b, ".")
		if a[0] != b[0] {
			return false
		}
	}
	return a == b
}

// rounding returns a notice if the value that a text was read as lacks some of its digits.
func (o *output) rounding(text string, value types.Value) *pgerr.Error {
	switch t := o.Type; {
	case t.Category == types.CategoryDateTime, t.Rep == types.RepInterval:
		if fileformat.HasNanoseconds(text) {
			return fileformat.RoundedTimes(o.Name).WithHint("Read the column as text to keep every digit.")
		}
	case !o.isGuessed && mayRound(t, text) && !sameDigits(text, t.FormatText(value, plainEnv)):
		return pgerr.Remark(
			`numbers in column "%s" were rounded to fit the type %s`, o.Name, t.Format()).
			WithHint("Read the column as numeric to keep every digit.")
	}
	return nil
}

// mayRound spares most values the printing by which rounding is seen.
func mayRound(t *types.Type, text string) bool {
	const float4Digits = 6
	switch {
	case t.Is(types.Float8):
		return strings.ContainsAny(text, "123456789") && !fitsDouble(text)
	case t.Is(types.Float4):
		return len(text) > float4Digits && strings.ContainsAny(text, "123456789")
	case t.Is(types.Numeric) && t.Mod != types.NoMod:
		_, scale := t.NumericLimits()
		_, fraction, _ := strings.Cut(text, ".")
		return len(fraction) > int(scale) || strings.ContainsAny(text, "eE")
	}
	return false
}
