package settings

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"qserver/internal/pgerr"
)

type unit struct {
	name string
	size float64
}

// unitFamily is the units that convert to each other, largest first.
type unitFamily struct {
	units []unit
	hint  string
}

var (
	memoryUnits = unitFamily{
		[]unit{{"TB", 1 << 40}, {"GB", 1 << 30}, {"MB", 1 << 20}, {"kB", 1 << 10}, {"B", 1}},
		`Valid units for this parameter are "B", "kB", "MB", "GB", and "TB".`,
	}
	timeUnits = unitFamily{
		[]unit{{"d", 86400e6}, {"h", 3600e6}, {"min", 60e6}, {"s", 1e6}, {"ms", 1e3}, {"us", 1}},
		`Valid units for this parameter are "us", "ms", "s", "min", "h", and "d".`,
	}
)

func (f unitFamily) index(name string) int {
	return slices.IndexFunc(f.units, func(u unit) bool { return u.name == name })
}

// family returns the units that a setting with a unit takes, and the size of its own.
func (d *Definition) family() (family unitFamily, size float64) {
	if d.Unit == "8kB" {
		return memoryUnits, 8 << 10
	}
	family = memoryUnits
	if family.index(d.Unit) < 0 {
		family = timeUnits
	}
	return family, family.units[family.index(d.Unit)].size
}

var numberAndUnit = regexp.MustCompile(`(?s)^\s*([-+]?(?:0[xX][[:xdigit:]]+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?))\s*(.*?)\s*$`)

func (d *Definition) number(value string) (string, error) {
	parts := numberAndUnit.FindStringSubmatch(value)
	if parts == nil || (parts[2] != "" && d.Unit == "") {
		return "", d.invalid(value)
	}
	number, err := strconv.ParseFloat(parts[1], 64)
	if whole, notWhole := strconv.ParseInt(parts[1], 0, 64); notWhole == nil && (d.Type == "integer" || err != nil) {
		number, err = float64(whole), nil
	}
	if err != nil {
		return "", d.invalid(value)
	}
	if parts[2] != "" {
		family, size := d.family()
		i := family.index(parts[2])
		if i < 0 {
			return "", d.invalid(value).WithHint("%s", family.hint)
		}
		number *= family.units[i].size
		if i+1 < len(family.units) {
			// A fraction is rounded to the next smaller unit.
			number = math.RoundToEven(number/family.units[i+1].size) * family.units[i+1].size
		}
		number /= size
	}
	if d.Type == "integer" {
		number = math.RoundToEven(number)
		if number > math.MaxInt32 || number < math.MinInt32 {
			return "", d.invalid(value).WithHint("Value exceeds integer range.")
		}
	}
	if number < d.Min || number > d.Max {
		withUnit := func(n float64) string { return strings.TrimSpace(d.formatNumber(n) + " " + d.Unit) }
		return "", pgerr.New(pgerr.InvalidParameterValue, `%s is outside the valid range for parameter "%s" (%s .. %s)`,
			withUnit(number), d.Name, withUnit(d.Min), withUnit(d.Max))
	}
	return d.formatNumber(number), nil
}

func (d *Definition) formatNumber(number float64) string {
	if d.Type == "integer" {
		return strconv.FormatInt(int64(number), 10)
	}
	return fmt.Sprintf("%.6g", number)
}

// display returns a kept value as SHOW prints it: in the largest unit that divides it.
func (d *Definition) display(value string) string {
	number, _ := strconv.ParseFloat(value, 64)
	if d.Unit == "" || number <= 0 {
		return value
	}
	family, size := d.family()
	var best unit
	for _, best = range family.units {
		if math.Mod(number*size, best.size) == 0 {
			break
		}
	}
	return d.formatNumber(number*size/best.size) + best.name
}
