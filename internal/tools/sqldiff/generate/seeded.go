package generate

import (
	"fmt"
	"strings"
	"time"

	"qserver/internal/lists"
	"qserver/internal/tools/sqldiff"
)

// The families here fill the buckets of a table of series: by a SEEDED clause, or by locf, nocb and interpolate.
// A twin lays out every bucket from before the first row to after the last, and finds sources with windows.

// createSeries makes the table r, whose series are the values of k. It may have an index, and partitions by time.
func createSeries(s *source) (sqldiff.Script, readings) {
	r := readings{time: output{"ts", pick(s, "timestamp", "timestamptz")}, step: pick(s, time.Minute, 48*time.Hour)}
	id := 0
	row := func(s *source) string {
		id++
		return commas([]string{
			fmt.Sprint(id), r.instant(s.below(2*timeSteps) - timeSteps/2), pick(s, "1", "2", "3", "null"),
			pick(s, "null", "1", "-7", "20", "null"), pick(s, "0.5", "null", "-3", "100"),
		})
	}
	definition := "create table r (id int, ts " + r.time.kind + ", k int, a int, b float8)"
	script := statements(definition)
	if s.oneIn(3) {
		script = statements(definition+" partition by range (ts)",
			"create table r1 partition of r for values from (minvalue) to ("+r.instant(timeSteps/4)+")",
			"create table r2 partition of r for values from ("+r.instant(timeSteps/4)+") to (maxvalue)")
	}
	if !s.oneIn(4) {
		script = append(script, statements("create index on r "+pick(s, "(k, ts)", "(k, ts desc)", "(ts)"),
			"set enable_seqscan = off")...)
	}
	batches := repeat(s, 1, 2, func(s *source) []string { return repeat(s, 0, 20, row) })
	return append(script, load("r", batches...)...), r
}

// bucketed is a gap-filled query of r.
type bucketed struct {
	readings
	call string
	// bin gives the start of a time's bucket on the zone's clocks, and instantOf the instant of such a start.
	bin, instantOf, width string
	span                  timeRange
	// key is the series, or "". where and having may be "" too.
	key, where, having string
	values             []bucketValue
}

// bucketValue is an aggregate, and how it is filled.
type bucketValue struct {
	// sql is what the query selects, and added the same for a bucket with no rows.
	sql, added, kind string
	method, bound    string
}

func (r readings) bucketed(s *source) bucketed {
	written, width := r.duration(s.part())
	q := bucketed{
		readings: r, call: "date_bin_gapfill(" + written + ", ts)", width: width, span: r.boundsOnTime(s.part()),
		bin: "date_bin(" + width + ", %s, '1970-01-01')", instantOf: "%s", key: pick(s, "", "k", "k", "k"),
		where:  pick(s, "", "", " and id % 3 > 0", " and k = 2", " and k in (1, 3)"),
		having: pick(s, "", "", " having count(*) > 1", " having min(b) > 0"),
	}
	if strings.Contains(width, "month") {
		q.bin = "date_trunc('month', %s)"
	}
	if r.time.kind == "timestamptz" && s.oneIn(3) {
		zone := pick(s, "'Asia/Kathmandu'", "'America/New_York'")
		q.call = "date_bin_gapfill(" + written + ", ts, " + zone + ")"
		q.bin, q.instantOf = fmt.Sprintf(q.bin, "(%s) at time zone "+zone), "(%s at time zone "+zone+")"
	}
	q.values = subset(s, 1, 3, []bucketValue{
		{sql: "max(a)", added: "null", kind: "int"}, {sql: "sum(b)", added: "null", kind: "float8"},
		{sql: "count(a)", added: "0", kind: "bigint"}, {sql: "nullif(count(*), 1)", added: "0", kind: "bigint"},
	})
	return q
}

func (q bucketed) sql(values []string) string {
	list, groups := append([]string{q.call + " as bucket"}, values...), "1"
	if q.key != "" {
		list, groups = append(list, q.key), "1, "+q.key
	}
	return fmt.Sprintf("select %s from r where %s%s group by %s%s",
		commas(list), q.span.condition, q.where, groups, q.having)
}

// twin takes the condition on the rows that count, and the one on the buckets that may be sources.
func (q bucketed) twin(counted, sources string) string {
	key, series := "1", "(values (1))"
	if q.key != "" {
		key, series = q.key, "(select distinct k from found)"
	}
	bin := func(time string) string { return fmt.Sprintf(q.bin, time) }
	var aggregates, gridded, runs, ends, filled, list, changed []string
	for i, v := range q.values {
		c := fmt.Sprint("c", i)
		aggregates, list = append(aggregates, v.sql+" as "+c), append(list, "filled_"+c+" as "+c)
		gridded = append(gridded, fmt.Sprintf("case when present then %s else %s end as %[1]s", c, v.added))
		for side, direction := range []string{"asc", "desc"} {
			runs = append(runs, fmt.Sprintf("count(%s) over (partition by k order by t %s) as %[1]s_run%[3]d",
				c, direction, side))
			run := fmt.Sprintf("(partition by k, %s_run%d order by t %s)", c, side, direction)
			ends = append(ends, fmt.Sprintf("first_value(%s) over %s as %[1]s_v%[3]d, "+
				"first_value(t) over %[2]s as %[1]s_t%[3]d", c, run, side))
		}
		filled = append(filled, fmt.Sprintf("coalesce(%s, (select %s "+
			"from (values (%[1]s_v0, %[1]s_t0, %[1]s_v1, %[1]s_t1)) x (v0, t0, v1, t1))) as filled_%[1]s",
			c, v.replacement()))
		changed = append(changed, fmt.Sprintf("(%s is null and filled_%[1]s is not null)", c))
	}
	known := "true"
	if q.key != "" {
		list = append(list, "k")
		known = "bool_or(present is true or " + strings.Join(changed, " or ") + ") over (partition by k)"
	}
	return fmt.Sprintf(`with bounds as (select %s as first, %s as last),
found as (select %s as start, %s as k, true as present, %s from r, bounds where (%s)%s group by 1, 2%s),
grid as (select start, %s as t, series.k, present, start between first and last as shown, %s
  from bounds, generate_series(least(first, (select min(start) from found)) - %s,
    greatest(last, (select max(start) from found)) + %[11]s, %[11]s) every (start) cross join %s series (k)
  left join lateral (select present, %s from found where start = every.start and k is not distinct from series.k) f
    on true),
runs as (select *, %s from grid where %s),
ends as (select *, %s from runs),
filled as (select *, %s from ends where shown)
select t as bucket, %s from (select *, %s as known from filled) f where known order by k, t`,
		bin(q.span.first), bin(q.span.last), bin("ts"), key, commas(aggregates), counted, q.where, q.having,
		fmt.Sprintf(q.instantOf, "start"), commas(gridded), q.width, series, commas(q.names()),
		commas(runs), sources, commas(ends), commas(filled), commas(list), known)
}

func (q bucketed) names() (names []string) {
	for i := range q.values {
		names = append(names, fmt.Sprint("c", i))
	}
	return names
}

// replacement is the value for a NULL at t, from the nearest values v0 at t0 and v1 at t1.
func (v bucketValue) replacement() string {
	value, earlier, later := interpolation(v.kind), "t0", "t1"
	switch v.method {
	case "previous":
		value, later = "v0", "t"
	case "next":
		value, earlier = "v1", "t"
	}
	if v.bound == "" {
		return value
	}
	return fmt.Sprintf("case when %s <= %s + %s then %s end", later, earlier, v.bound, value)
}

var methods, fillers = []string{"previous", "next", "linear"}, []string{"locf", "nocb", "interpolate"}

func populateSeeded(s *source) (sqldiff.Script, queryMaker) {
	script, r := createSeries(s)
	return script, func(s *source) sqldiff.Statement {
		q, method, bound := r.bucketed(s.part()), pick(s, methods...), ""
		clause := " fill method " + method + " seeded"
		if s.oneIn(3) {
			var written string
			written, bound = r.duration(s.part())
			clause += " time_bound " + written
		}
		selected := q.names()
		for i, v := range q.values {
			q.values[i].method, q.values[i].bound, selected[i] = method, bound, v.sql+" as "+selected[i]
		}
		counted := fmt.Sprintf("%s or %s not between first and last", q.span.condition, fmt.Sprintf(q.bin, "ts"))
		return sqldiff.Statement{
			SQL: q.sql(selected) + clause, Twin: q.twin(counted, "true"), Leeway: sqldiff.Leeway{FloatRounding: true},
		}
	}
}

func populateFillers(s *source) (sqldiff.Script, queryMaker) {
	script, r := createSeries(s)
	return script, func(s *source) sqldiff.Statement {
		if s.oneIn(4) {
			return numberAxis(s.part())
		}
		q := r.bucketed(s.part())
		selected := q.names()
		for i, v := range q.values {
			choice := s.below(len(methods))
			q.values[i].method = methods[choice]
			selected[i] = fmt.Sprintf("%s(%s) as %s", fillers[choice], v.sql, selected[i])
		}
		return sqldiff.Statement{
			SQL: q.sql(selected), Twin: q.twin(q.span.condition, "shown"), Leeway: sqldiff.Leeway{FloatRounding: true},
		}
	}
}

// numberAxis interpolates along a number, whose twin is the time that many seconds into 1970.
func numberAxis(s *source) sqldiff.Statement {
	x := pick(s, "id * id", "id % 7", "-id * 0.25", "(id * id / 8.0)::float8", "nullif(id % 9, 4)::int8")
	outputs := []output{{"a", "int"}, {"b", "float8"}, {"n", "numeric"}}
	from := "(select id, k, " + x + " as x, a, b, a * 1.5 as n from r order by id) o"
	f := fill{method: "linear", time: "t", clause: " fill method linear time_column x"}
	if s.oneIn(2) {
		f.groups, f.clause = []string{"k"}, f.clause+" fill_group k"
	}
	list := commas(lists.Map(outputs, output.String))
	input := fillInput{outputs: outputs, twin: "select *, to_timestamp(x) as t, id as arrival from " + from}
	return sqldiff.Statement{
		SQL:    fmt.Sprintf("select %s from (select x, k, %[1]s from %s%s) filled", list, from, f.clause),
		Twin:   f.twin(input) + "select " + list + " from filled order by place",
		Leeway: sqldiff.Leeway{FloatRounding: true},
	}
}
