package generate

import (
	"fmt"
	"slices"
	"time"

	"qserver/internal/lists"
	"qserver/internal/tools/sqldiff"
)

// output is a column of a query over the readings.
type output struct {
	name, kind string
}

func (o output) String() string { return o.name }

// measure is a column of the readings and the values that it may hold. No two
// of them are equal without being identical, so sorting by them settles an order.
type measure struct {
	output
	values []string
}

var measures = []measure{
	{output{"g", "text"}, []string{"'a'", "'b'"}},
	{output{"h", "bool"}, []string{"true", "false"}},
	{output{"i", "int"}, []string{"1", "0", "7", "-4", "100", "-33"}},
	{output{"b", "bigint"}, []string{"1", "9007199254740993", "-9007199254740995"}},
	{output{"f", "float8"}, []string{"1", "0.5", "-2.25", "40"}},
	{output{"n", "numeric"}, []string{"1", "2.5", "-0.125", "10.00"}},
	{output{"d", "date"}, []string{"'2024-03-01'", "'2024-03-04'", "'2024-03-31'"}},
}

// timeSteps is how many different times the readings can have.
const timeSteps = 40

// readings is the table r: id in insertion order, the time ts, and some measures.
type readings struct {
	time     output
	step     time.Duration
	measures []output
}

// instant is the literal of the time so many steps after the first.
func (r readings) instant(steps int) string {
	first := time.Date(2024, time.January, 20, 0, 0, 0, 0, time.UTC)
	return "'" + first.Add(time.Duration(steps)*r.step).Format("2006-01-02 15:04") + "'"
}

// duration gives a span as a query may write it, and as plain SQL must.
func (r readings) duration(s *source) (written, plain string) {
	unit, count := [2]string{"m", "minutes"}, 1+s.below(12)
	if r.step > time.Minute {
		unit = [2]string{"d", "days"}
		if s.oneIn(4) {
			unit, count = [2]string{"mo", "month"}, 1
		}
	}
	plain = fmt.Sprintf("interval '%d %s'", count, unit[1])
	return pick(s, fmt.Sprint(count, unit[0]), plain), plain
}

func createReadings(s *source, timeTypes ...string) (sqldiff.Script, readings) {
	chosen := subset(s, 1, 5, measures)
	r := readings{
		time:     output{"ts", pick(s, timeTypes...)},
		step:     pick(s, time.Minute, 48*time.Hour),
		measures: lists.Map(chosen, func(m measure) output { return m.output }),
	}
	if r.time.kind == "date" {
		r.step = 48 * time.Hour
	}
	ascending, id, at := !s.oneIn(3), 0, 0
	row := func(s *source) string {
		id, at = id+1, at+s.below(4)
		if !ascending {
			at = s.below(timeSteps)
		}
		values := []string{fmt.Sprint(id), r.instant(at)}
		if s.oneIn(10) {
			values[1] = "null"
		}
		for _, m := range chosen {
			values = append(values, pick(s, "null", pick(s, m.values...)))
		}
		return commas(values)
	}
	batches := repeat(s, 1, 3, func(s *source) []string { return repeat(s, 0, 10, row) })
	definitions := lists.Map(slices.Concat([]output{{"id", "int"}, r.time}, r.measures), func(o output) string {
		return o.name + " " + o.kind
	})
	return createTable("r", definitions, batches...), r
}
