package sqldiff

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"qserver/internal/lists"
)

// Aspect is the part of an answer in which two servers differ.
type Aspect string

const (
	InError      Aspect = "error"
	InParameters Aspect = "parameter types"
	InColumns    Aspect = "columns"
	InRows       Aspect = "rows"
	InOrder      Aspect = "order"
	InTag        Aspect = "command tag"
)

// Difference is the first way in which two answers differ. Want and Got hold
// only the lines that matter.
type Difference struct {
	Aspect    Aspect
	Want, Got []string
}

// shownLines caps each side of a printed difference.
const shownLines = 6

func (d *Difference) String() string { return d.Format("wrong", "want ", "got  ") }

// Format shows the difference with a label before each line of either side.
func (d *Difference) Format(verdict, wantLabel, gotLabel string) string {
	lines := []string{"  " + verdict + " " + string(d.Aspect)}
	show := func(label string, side []string) {
		for _, line := range side[:min(len(side), shownLines)] {
			lines = append(lines, "    "+label+line)
		}
		if len(side) > shownLines {
			lines = append(lines, fmt.Sprintf("    %s... and %d more", label, len(side)-shownLines))
		}
	}
	show(wantLabel, d.Want)
	show(gotLabel, d.Got)
	return strings.Join(lines, "\n")
}

// Differ describes a difference that fits in one line a side.
func Differ(aspect Aspect, want, got string) *Difference {
	return &Difference{Aspect: aspect, Want: []string{want}, Got: []string{got}}
}

// Compare returns how got differs from want as an answer to the statement, or
// nil. Errors are compared by SQLSTATE.
func Compare(statement Statement, want, got Result) *Difference {
	if want.Error != nil || got.Error != nil {
		return compareErrors(statement, want, got)
	}
	if !slices.Equal(want.Parameters, got.Parameters) {
		return Differ(InParameters, fmt.Sprint(want.Parameters), fmt.Sprint(got.Parameters))
	}
	if !slices.Equal(want.Columns, got.Columns) {
		return Differ(InColumns, columnList(want.Columns), columnList(got.Columns))
	}
	if difference := compareRows(statement, want, got); difference != nil {
		return difference
	}
	if want.Tag != got.Tag {
		return Differ(InTag, want.Tag, got.Tag)
	}
	return nil
}

func columnList(columns []Column) string {
	return strings.Join(lists.Map(columns, Column.String), "|")
}

func compareErrors(statement Statement, want, got Result) *Difference {
	if want.Error != nil && got.Error != nil && want.Error.Code == got.Error.Code {
		return nil
	}
	const dataExceptionClass = "22"
	dependsOnPlan := func(r Result) bool {
		return r.Error == nil || strings.HasPrefix(r.Error.Code, dataExceptionClass)
	}
	if statement.EvaluationOrder && dependsOnPlan(want) && dependsOnPlan(got) {
		return nil
	}
	if statement.AnyViolation && want.isViolation() && got.isViolation() {
		return nil
	}
	return Differ(InError, want.outcome(), got.outcome())
}

// isViolation reports a broken constraint, or a row that was written twice.
func (r Result) isViolation() bool {
	return r.Error != nil && (strings.HasPrefix(r.Error.Code, "23") || r.Error.Code == "21000")
}

func (r Result) outcome() string {
	if r.Error != nil {
		return r.Error.String()
	}
	return strings.TrimSpace("success " + r.Tag)
}

func compareRows(statement Statement, want, got Result) *Difference {
	if slices.EqualFunc(want.Rows, got.Rows, slices.Equal) {
		return nil
	}
	tokens := scan(statement.ForOracle().SQL)
	rows := comparer{
		columns:      want.Columns,
		rounding:     statement.FloatRounding || callsFloatAggregate(tokens),
		equalValues:  statement.EqualValues,
		floatsByBits: want.Decoded || got.Decoded,
	}
	if missing, extra := rows.unmatched(want.Rows, got.Rows); len(missing)+len(extra) > 0 {
		return &Difference{Aspect: InRows, Want: missing, Got: extra}
	}
	// Sort keys tie when they are equal, however they are written.
	rows.equalValues = true
	keys := statement.orderedColumns(tokens, want.Columns, len(want.Rows[0]))
	for i, wanted := range want.Rows {
		for _, key := range keys {
			if rows.compareValues(key, wanted[key], got.Rows[i][key]) != 0 {
				place := fmt.Sprintf("row %d: ", i+1)
				return Differ(InOrder, place+wanted.String(), place+got.Rows[i].String())
			}
		}
	}
	return nil
}

// comparer orders rows so that those which may stand for each other tie.
type comparer struct {
	columns      []Column
	rounding     bool
	equalValues  bool
	floatsByBits bool
}

// unmatched returns the rows of each side that have no partner on the other.
func (c comparer) unmatched(want, got []Row) (missing, extra []string) {
	want = slices.SortedFunc(slices.Values(want), c.compareRows)
	got = slices.SortedFunc(slices.Values(got), c.compareRows)
	for len(want)+len(got) > 0 {
		switch {
		case len(got) == 0 || len(want) > 0 && c.compareRows(want[0], got[0]) < 0:
			missing, want = append(missing, want[0].String()), want[1:]
		case len(want) == 0 || c.compareRows(want[0], got[0]) > 0:
			extra, got = append(extra, got[0].String()), got[1:]
		default:
			want, got = want[1:], got[1:]
		}
	}
	return missing, extra
}

func (c comparer) compareRows(a, b Row) int {
	if len(a) != len(b) {
		return cmp.Compare(len(a), len(b))
	}
	for i := range a {
		if order := c.compareValues(i, a[i], b[i]); order != 0 {
			return order
		}
	}
	return 0
}

func (c comparer) compareValues(column int, a, b Value) int {
	switch {
	case a == b:
		return 0
	case a.Null:
		return 1
	case b.Null:
		return -1
	case column >= len(c.columns):
		return strings.Compare(a.Text, b.Text)
	}
	switch kind := c.columns[column].Type; {
	case kind == "float4":
		return c.compareFloats(a.Text, b.Text, 32, 1e-5)
	case kind == "float8":
		return c.compareFloats(a.Text, b.Text, 64, 1e-11)
	case kind == "numeric" && c.equalValues:
		return strings.Compare(trimScale(a.Text), trimScale(b.Text))
	case kind == "interval" && c.equalValues:
		return cmp.Compare(intervalSeconds(a.Text), intervalSeconds(b.Text))
	}
	return strings.Compare(a.Text, b.Text)
}

// cancellationNoise is how far from zero rounding may leave a sum that cancels.
const cancellationNoise = 1e-12

func (c comparer) compareFloats(a, b string, bits int, tolerance float64) int {
	x, errX := strconv.ParseFloat(a, bits)
	y, errY := strconv.ParseFloat(b, bits)
	switch gap := math.Abs(x - y); {
	case errX != nil || errY != nil:
		return strings.Compare(a, b)
	case x == y && (c.equalValues || c.floatsByBits && math.Signbit(x) == math.Signbit(y)):
		return 0
	case c.rounding && x != y && !math.IsInf(gap, 0) && gap <= max(tolerance*math.Abs(x), cancellationNoise):
		return 0
	}
	return cmp.Or(cmp.Compare(x, y), strings.Compare(a, b))
}

func trimScale(numeric string) string {
	if !strings.Contains(numeric, ".") {
		return numeric
	}
	return strings.TrimSuffix(strings.TrimRight(numeric, "0"), ".")
}

// intervalSeconds gives the length by which PostgreSQL compares intervals, for
// text in its default style.
func intervalSeconds(text string) float64 {
	const day = 24 * 60 * 60
	units := map[string]float64{"year": 360 * day, "mon": 30 * day, "day": day}
	var total, count float64
	for word := range strings.FieldsSeq(text) {
		var hours, minutes, seconds float64
		if unit, ok := units[strings.TrimSuffix(word, "s")]; ok {
			total, count = total+count*unit, 0
		} else if _, err := fmt.Sscanf(word, "%f:%f:%f", &hours, &minutes, &seconds); err == nil {
			total += math.Copysign(math.Abs(hours)*3600+minutes*60+seconds, hours)
		} else {
			count = hours
		}
	}
	return total + count // a count with no unit is an infinity
}
