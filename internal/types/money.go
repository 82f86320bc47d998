package types

import (
	"math"
	"strconv"
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types/decimal"
)

// Money is a number of cents. It is read and written as in the C locale, which is the only lc_monetary.
var Money = builtin(Type{
	OID: 790, ArrayOID: 791, Name: "money", SQLName: "money", Rep: RepInt,
	Category: CategoryNumeric, Length: 8, codec: moneyCodec{},
})

// MoneyScale is how many digits an amount has after the point, and CentsPerUnit is ten to that power.
const (
	MoneyScale   = 2
	CentsPerUnit = 100
)

type moneyCodec struct{ integerCodec }

// parseText allows a dollar sign, a sign and commas on either side of the digits, and parentheses for a minus.
func (moneyCodec) parseText(t *Type, text string, _ *Env) (Value, error) {
	skipSymbol := func(s string) string { return trimSpace(strings.TrimPrefix(trimSpace(s), "$")) }
	rest, negative := strings.CutPrefix(skipSymbol(text), "(")
	if !negative {
		rest, negative = decimal.CutSign(rest)
	}
	cents, rest := cutCents(skipSymbol(rest))
	switch negative = negative || strings.Contains(rest, "-"); {
	case cents <= -math.MinInt64 && strings.Trim(rest, decimal.Whitespace+")$+-") != "":
		return Value{}, invalidInput(t, text)
	case negative && cents <= -math.MinInt64:
		return IntValue(-int64(cents)), nil
	case cents <= math.MaxInt64:
		return IntValue(int64(cents)), nil
	}
	return Value{}, pgerr.New(pgerr.NumericValueOutOfRange, `value "%s" is out of range for type money`, text)
}

// cutCents reads digits, commas and a point, and rounds to cents. What no amount can be reads as the largest number.
func cutCents(text string) (cents uint64, rest string) {
	shift := func(digit byte) {
		if cents > math.MaxUint64/10-1 {
			cents = math.MaxUint64 - 1
		} else {
			cents = 10*cents + uint64(digit-'0')
		}
	}
	isDigit := func(c byte) bool { return c-'0' < 10 }
	seenPoint, decimals := false, 0
	for ; text != ""; text = text[1:] {
		if c := text[0]; isDigit(c) && decimals < MoneyScale {
			shift(c)
			decimals += int(BoolValue(seenPoint).Word)
		} else if c == '.' && !seenPoint {
			seenPoint = true
		} else if c != ',' {
			break
		}
	}
	for ; decimals < MoneyScale; decimals++ {
		shift('0')
	}
	if text != "" && isDigit(text[0]) && text[0] >= '5' {
		cents++
	}
	return cents, strings.TrimLeft(text, "0123456789")
}

func (moneyCodec) appendText(_ *Type, dst []byte, v Value, _ *Env) []byte {
	cents := uint64(v.Word)
	if v.Word < 0 {
		cents, dst = -cents, append(dst, '-')
	}
	dst = append(dst, '$')
	units := strconv.AppendUint(make([]byte, 0, 20), cents/CentsPerUnit, 10)
	for i, digit := range units {
		if i > 0 && (len(units)-i)%3 == 0 {
			dst = append(dst, ',')
		}
		dst = append(dst, digit)
	}
	return append(dst, '.', byte('0'+cents/10%10), byte('0'+cents%10))
}
