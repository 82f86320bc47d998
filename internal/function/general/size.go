package general

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
)

func registerSizes(r *function.Registry) {
	r.Func("pg_size_pretty", types.Text, function.Row1(prettySize), types.Int8)
	r.Func("pg_size_pretty", types.Text, function.Row1(prettySize), types.Numeric)
	r.Func("pg_size_bytes", types.Int8, function.Row1(parseSize), types.Text)
}

// Each unit is 1024 of the one before.
var sizeUnits = []string{"bytes", "kB", "MB", "GB", "TB", "PB"}

func unitBytes(unit int) decimal.Decimal { return decimal.FromInt(1 << (10 * unit)) }

// prettySize uses the first unit in which the size rounds to less than 10240.
func prettySize(size decimal.Decimal) (string, error) {
	shown, unit := size, 0
	for ; shown.Abs().Compare(decimal.FromInt(10240)) >= 0 && unit < len(sizeUnits)-1; unit++ {
		if !size.IsFinite() {
			continue
		}
		var err error
		if shown, err = size.DivToScale(unitBytes(unit+1), 0, decimal.HalfAwayFromZero); err != nil {
			return "", err
		}
	}
	return shown.String() + " " + sizeUnits[unit], nil
}

var sizeSyntax = regexp.MustCompile(`(?s)^\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*(.*?)\s*$`)

func parseSize(text string) (int64, error) {
	invalid := func() *pgerr.Error { return pgerr.New(pgerr.InvalidParameterValue, `invalid size: "%s"`, text) }
	parts := sizeSyntax.FindStringSubmatch(text)
	if parts == nil {
		return 0, invalid()
	}
	number, err := decimal.Parse(parts[1])
	if err != nil {
		return 0, err
	}
	name := cmp.Or(parts[2], "B")
	unit := slices.IndexFunc(sizeUnits, func(unit string) bool { return strings.EqualFold(unit, name) })
	if unit < 0 && !strings.EqualFold(name, "B") {
		return 0, invalid().WithDetail(`Invalid size unit: "%s".`, name).
			WithHint(`Valid units are "bytes", "B", "kB", "MB", "GB", "TB", and "PB".`)
	}
	size, err := number.Mul(unitBytes(max(unit, 0)))
	bytes, ok := size.Int64()
	if err == nil && !ok {
		err = types.Int8.OutOfRange()
	}
	return bytes, err
}
