package types

import (
	"qserver/internal/types/datetime"
	"qserver/internal/types/decimal"
)

// WordParser reads the usual spellings of a type whose values fit a word, for
// bulk loads: its results stay in registers, as a Value's do not. The scale is
// a numeric's. Where it is not ok, ParseText gives the value or the error.
type WordParser func(text string) (word, scale int64, ok bool)

// WordParser returns the type's parser, or nil if it has none.
func (t *Type) WordParser(env *Env) WordParser {
	switch {
	case t.IsInteger():
		return func(text string) (int64, int64, bool) {
			n, ok := parsePlainInteger(text)
			return n, 0, ok && t.Wrap(n) == n
		}
	case t.Is(Numeric):
		return numericWordParser(t)
	case t.Is(Date):
		return func(text string) (int64, int64, bool) {
			date, ok := datetime.ParseISODate(text)
			return date, 0, ok
		}
	case t.Is(Timestamp):
		return timestampWordParser(datetime.ParseTimestamp, t.Mod, env.DateSettings())
	case t.Is(TimestampTZ):
		return timestampWordParser(datetime.ParseTimestampTZ, t.Mod, env.DateSettings())
	}
	return nil
}

func timestampWordParser(
	parse func(string, datetime.Settings) (int64, error), mod int32, settings datetime.Settings,
) WordParser {
	return func(text string) (int64, int64, bool) {
		timestamp, err := parse(text, settings)
		return datetime.Round(timestamp, mod), 0, err == nil
	}
}

func numericWordParser(t *Type) WordParser {
	if t.Mod == NoMod {
		return func(text string) (int64, int64, bool) {
			d, ok := decimal.ParsePlain(text)
			return d.Coefficient, d.Scale, ok
		}
	}
	precision, scale := t.NumericLimits()
	digits := min(precision, decimal.MaxPower)
	return func(text string) (int64, int64, bool) {
		d, ok := decimal.ParsePlain(text)
		zeros := scale - d.Scale
		if !ok || zeros < 0 || zeros > digits || max(d.Coefficient, -d.Coefficient) >= decimal.Power(digits-zeros) {
			return 0, 0, false
		}
		return d.Coefficient * decimal.Power(zeros), scale, true
	}
}
