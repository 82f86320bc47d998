package generate

import (
	"fmt"
	"slices"
	"strings"

	"qserver/internal/tools/sqldiff"
)

// fleet is a table r of readings, with an index that makes series of them, and a table e of events.
type fleet struct {
	// devices and times are the literals that those columns take, in order. The last of each is NULL.
	devices, times []string
	// step is a short span of time.
	step string
}

func populateSeries(s *source) (sqldiff.Script, queryMaker) {
	f := fleet{devices: []string{"1", "2", "3", "4", "null"}}
	deviceTypes := pick(s, []string{"int", "bigint", "smallint"}, []string{"text", "varchar(5)"}, []string{"numeric"})
	if deviceTypes[0] == "text" {
		f.devices = []string{"''", "'a'", "'ab'", "'b'", "null"}
	}
	timeType := pick(s, "timestamp", "int", "date", "timestamptz")
	form := "'2024-01-%02d'"
	if f.step = "interval '2 days'"; timeType == "int" || timeType == "date" {
		f.step = "2"
	}
	if timeType == "int" {
		form = "%d"
	}
	for day := range 9 {
		f.times = append(f.times, fmt.Sprintf(form, day+1))
	}
	f.times = append(f.times, "null")

	script := statements(
		fmt.Sprintf("create table e (id int, device %s, ts %s, v int)", pick(s, deviceTypes...), timeType),
		"set enable_seqscan = off", "set enable_partition_pruning = off",
	)
	script = append(script, f.createReadings(s.part(), pick(s, deviceTypes...), timeType)...)
	id := 0
	row := func(s *source) string {
		id++
		device, time := pick(s, f.devices...), pick(s, f.times...)
		return commas([]string{fmt.Sprint(id), device, time, pick(s, "0", "1", "2", "3", "null")})
	}
	reading := func(s *source) string { return row(s) + ", " + pick(s, "1", "2", "null") }
	script = append(script, load("e", repeat(s, 0, 12, row))...)
	write := func(s *source) sqldiff.Script { return f.write(s, reading) }
	script = append(script, load("r", repeat(s, 0, 80, reading))...)
	script = append(script, slices.Concat(repeat(s, 0, 5, func(s *source) sqldiff.Script {
		if s.oneIn(3) {
			return statements("vacuum r")
		}
		return write(s)
	})...)...)
	if s.oneIn(3) {
		script = append(append(script, statements("begin")...), slices.Concat(repeat(s, 1, 3, write)...)...)
	}
	return script, func(s *source) sqldiff.Statement {
		return pick(s, f.nearest, f.scalar, f.joined, f.exists, f.distinctOn, f.ranked, f.extremes)(s.part())
	}
}

func (f fleet) createReadings(s *source, deviceType, timeType string) sqldiff.Script {
	create := fmt.Sprintf("create table r (id int, device %s, ts %s, v int, site int)", deviceType, timeType)
	script := statements(create)
	if s.oneIn(3) {
		keys := scope{
			{name: "ts", domain: &domain{values: []string{f.times[1], f.times[3], f.times[6]}}},
			{name: "device", domain: &domain{values: f.devices[:3]}},
			{name: "site", domain: &domain{values: []string{"0", "1", "2"}}},
		}
		script = partitioned(s.part(), "r", create, keys[:1+s.below(len(keys))], 1)
	}
	keys := []string{
		"device, ts", "device, ts desc", "device, ts, id", "site, device, ts", "device, ts, v", "ts", "device",
	}
	return append(script, statements(repeat(s, 1, 2, func(s *source) string {
		return "create index on r (" + pick(s, keys...) + ")"
	})...)...)
}

func (f fleet) write(s *source, reading func(*source) string) sqldiff.Script {
	where := fmt.Sprintf(" where id %% %d = 1", 2+s.below(5))
	switch s.below(5) {
	case 1:
		return statements("update r set ts = " + pick(s, f.times...) + where)
	case 2:
		return statements("update r set device = " + pick(s, f.devices...) + where)
	case 3:
		return statements("update r set v = v + 1" + where)
	case 4:
		where = pick(s, where, " where ts >= "+pick(s, f.times...), " where device = "+f.devices[1])
		return statements("delete from r" + where)
	}
	return load("r", repeat(s, 1, 15, reading))
}

// filters returns some terms on the readings. Storage can apply about half of them.
func (f fleet) filters(s *source) []string {
	return repeat(s, 0, 2*s.below(2), func(s *source) string {
		return pick(s,
			"r.ts "+pick(s, "<", "<=", ">", ">=", "=", "<>")+" "+pick(s, f.times[:9]...),
			"r.v > 1", "r.v % 2 = 0", "r.site = 1",
			"r.id % 7 = 0", "r.ts is not null", "r.ts is null", "r.device is null", "r.device = "+f.devices[1],
			"r.device in ("+commas(f.devices[1:3])+")", "(r.device = "+f.devices[0]+" or r.device > "+f.devices[2]+")",
			"(r.v = 0 or r.site = 2)", "r.v <> 0 and 6 / r.v > 2")
	})
}

// correlation returns the terms that match readings to an event.
func (f fleet) correlation(s *source) string {
	terms := []string{pick(s, "r.device = e.device", "e.device = r.device")}
	if bound := pick(s, "", "r.ts <= e.ts", "e.ts > r.ts", "r.ts >= e.ts", "r.ts > e.ts", "r.ts = e.ts",
		"r.ts between e.ts - "+f.step+" and e.ts + "+f.step); bound != "" {
		terms = append(terms[s.below(6)/5:], bound)
	}
	if s.oneIn(3) {
		terms = append(terms, pick(s, "r.v <> e.v", "e.v > 0", "r.site = e.v", "r.v + e.v > 3", "r.site = 1"))
	}
	return strings.Join(append(terms, f.filters(s.part())...), " and ")
}

func (f fleet) where(s *source) string {
	if terms := f.filters(s.part()); len(terms) > 0 {
		return " where " + strings.Join(terms, " and ")
	}
	return ""
}

// timeOrder returns an order of the readings, and the columns that are then the same whichever way ties fall.
func timeOrder(s *source) (order string, settled []string) {
	order = "r.ts" + pick(s, " desc", "", " desc nulls last", " nulls first")
	if s.oneIn(2) {
		order += pick(s, ", r.id", ", r.id desc", ", r.v desc, r.id", ", r.v, r.id")
		return order, []string{"r.id", "r.ts", "r.v"}
	}
	return order, []string{"r.ts"}
}

func (f fleet) nearest(s *source) sqldiff.Statement {
	order, columns := timeOrder(s.part())
	limit := pick(s, "limit 1", "limit 2", "limit 5", "offset 1 limit 1", "offset 2 limit 2",
		"fetch first 2 rows with ties", "limit 0")
	list := commas(columns) +
		pick(s, "", ", 7 as seven", ", r.ts < e.ts as earlier", ", coalesce(r.ts, e.ts) as either")
	inner := fmt.Sprintf("select %s from r where %s order by %s %s", list, f.correlation(s.part()), order, limit)
	if s.oneIn(5) {
		inner = fmt.Sprintf("select %s(r.ts) as ts from r where %s", pick(s, "max", "min"), f.correlation(s.part()))
	}
	return sqldiff.Statement{SQL: fmt.Sprintf("select e.id, n.* from e %s lateral (%s) n on %s%s",
		pick(s, "left join", "join"), inner, pick(s, "true", "true", "n.ts < e.ts"),
		pick(s, "", "", " where n.ts > "+f.times[3], " where e.v > 0"))}
}

func (f fleet) scalar(s *source) sqldiff.Statement {
	subquery := func(s *source) string {
		from := " from r where " + f.correlation(s.part())
		if order, _ := timeOrder(s.part()); s.oneIn(2) {
			return "(select r.ts" + from + " order by " + order + pick(s, " limit 1)", " offset 1 limit 1)")
		}
		return pick(s, "(select max(r.ts)", "(select min(r.ts)", "(select coalesce(max(r.ts), e.ts)") + from + ")"
	}
	one, other := subquery(s.part()), subquery(s.part())
	return sqldiff.Statement{SQL: pick(s,
		"select e.id, "+one+" as one from e",
		"select e.id from e where e.v > 0 and "+one+" < e.ts",
		"select e.id, case when e.v > 1 then "+one+" else "+other+" end as one from e",
		"select e.v, max("+one+"), count("+other+") from e group by 1",
		"select o.id from e o where exists (select from e where e.v = o.v and "+one+" > o.ts)",
		"select o.id, (select max("+one+") from e where e.id < o.id) as one from e o",
		"select e.id, (select count(*) from r where "+f.correlation(s.part())+") as n from e",
		"select e.id, (select r.v from r where "+f.correlation(s.part())+" and r.id = e.id + 20) as v from e",
	)}
}

func (f fleet) joined(s *source) sqldiff.Statement {
	from := pick(s, "e join r", "e left join r", "r join e", "r right join e",
		"e left join (select *, 1 as one from r) r")
	list := pick(s, "e.id, r.*", "count(*), sum(r.v)", "r.ts, e.ts")
	return sqldiff.Statement{SQL: fmt.Sprintf("select %s from %s on %s", list, from, f.correlation(s.part()))}
}

func (f fleet) exists(s *source) sqldiff.Statement {
	test := "exists (select from r where " + f.correlation(s.part()) + ")"
	return sqldiff.Statement{SQL: pick(s,
		"select e.id from e where "+test, "select e.id from e where not "+test, "select e.id, "+test+" as found from e",
		"select r.id from r where device in (select device from e where v > 1)",
		"select r.id from r where (device, ts) in (select device, max(ts) from r"+f.where(s.part())+" group by 1)",
	)}
}

// grouped returns some keys, and the rows that they group.
func (f fleet) grouped(s *source) (keys, from string) {
	keys = pick(s, "r.device", "r.device", "r.site, r.device", "r.site", "r.device is null")
	from = pick(s, "r", "r", "r", "r join e using (device)", "e left join r on r.device = e.device",
		"r join e on e.v = r.v", "(select * from r union all select * from r where v = 1) r")
	return keys, " from " + from + f.where(s.part())
}

func (f fleet) distinctOn(s *source) sqldiff.Statement {
	keys, from := f.grouped(s.part())
	order, columns := timeOrder(s.part())
	return sqldiff.Statement{SQL: fmt.Sprintf("select distinct on (%s) %[1]s, %s%s order by %[1]s, %[4]s",
		keys, commas(columns), from, order)}
}

func (f fleet) ranked(s *source) sqldiff.Statement {
	keys, from := f.grouped(s.part())
	order, columns := timeOrder(s.part())
	list := keys + ", " + commas(columns)
	ranking := pick(s, "row_number()", "row_number()", "rank()", "dense_rank()")
	beside := pick(s, "0", "0", "rank() over w", "count(*) over w")
	if ranking == "row_number()" && s.oneIn(4) {
		beside = pick(s, "lead(r.ts) over w", "lag(r.ts) over w", "lead(r.ts, 2) over w")
	}
	return sqldiff.Statement{SQL: fmt.Sprintf(
		"select * from (select %s, %s over w as n, %s as beside%s "+
			"window w as (partition by %s order by %s)) q where %s",
		list, ranking, beside, from, keys, order,
		pick(s, "n = 1", "n <= 2", "n < 4", "n = 2", "n in (1, 3)", "n <= 2 and ts > "+f.times[4]))}
}

func (f fleet) extremes(s *source) sqldiff.Statement {
	keys, from := f.grouped(s.part())
	// Rows that tie in time agree on this value, which is NULL for some.
	value := "nullif(r.ts, " + pick(s, f.times[8], f.times[0], f.times[7]) + ")"
	bookend := "(array_agg(" + value + " order by r.ts%s) filter (where r.ts is not null))[1]"
	calls := subset(s, 0, 2, [][2]string{
		{"max(r.ts)"}, {"min(r.ts)"}, {"count(distinct r.device)"}, {"max(r.device)"}, {"max(r.v)"},
		{"last(" + value + ", r.ts)", fmt.Sprintf(bookend, " desc")},
		{"first(" + value + ", r.ts)", fmt.Sprintf(bookend, "")},
	})
	list, twin, grouping := []string{keys}, []string{keys}, " group by "+keys
	if len(calls) > 0 && s.oneIn(4) {
		list, twin, grouping = nil, nil, ""
	}
	for i, call := range calls {
		if call[1] == "" {
			call[1] = call[0]
		}
		list, twin = append(list, fmt.Sprint(call[0], " as c", i)), append(twin, fmt.Sprint(call[1], " as c", i))
	}
	return sqldiff.Statement{
		SQL: "select " + commas(list) + from + grouping, Twin: "select " + commas(twin) + from + grouping,
	}
}
