package generate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"qserver/internal/lists"
	"qserver/internal/tools/sqldiff"
)

// fillInput is a query for FILL to stand after.
type fillInput struct {
	outputs []output
	sql     string
	// twin gives the outputs and "arrival", the rank of each row in input order.
	twin string
	// series are the columns of twin that FILL does not cross unless it has a FILL_GROUP.
	series []string
}

func populateFill(s *source) (sqldiff.Script, queryMaker) {
	script, r := createReadings(s, "timestamp", "timestamptz", "date")
	return script, func(s *source) sqldiff.Statement { return fillQuery(s.part(), r, r.fillInput(s.part())) }
}

func (r readings) fillInput(s *source) fillInput {
	outputs := subset(s, 1, 4, r.measures)
	if !s.oneIn(5) {
		outputs = slices.Insert(outputs, s.below(len(outputs)+1), r.time)
	}
	list := commas(lists.Map(outputs, output.String))
	// Input with no order of its own is sorted by time, then by the other outputs. A table is read in time order.
	from, order, sorted := "r", "ts, id", list
	if clock, ok := defaultTime(outputs); ok {
		order, sorted = clock.name+", "+order, clock.name+", "+list
	}
	twinFrom := ""
	switch s.below(10) {
	case 2:
		from += " where " + pick(s, "id % 3 <> 0", "id > 2", "ts is not null", pick(s, r.measures...).name+" is null")
	case 3, 4:
		order = pick(s, "ts, id", "ts desc, id", "id desc")
		from = "(select * from r order by " + order + ") o"
	case 5:
		from, order = "r group by "+list, sorted
	case 6:
		from, order = "r join (values (0), (1), (1)) p (odd) on id % 2 = odd", sorted
	case 7:
		from, order = "(select * from r union all select * from r where id < 3) u", sorted
	case 8:
		from, twinFrom = "(select "+list+" from r where id <> 2) narrow", "r where id <> 2"
	case 9:
		sharing := pick(s, "", "materialized ")
		from, twinFrom = "(with c as "+sharing+"(select "+list+" from r) select * from c) narrow", "r"
	}
	return fillInput{
		outputs: outputs,
		sql:     fmt.Sprintf("select %s from %s", list, from),
		twin: fmt.Sprintf("select %s, row_number() over (order by %s) as arrival from %s",
			list, order, cmp.Or(twinFrom, from)),
	}
}

func isInstant(o output) bool { return slices.Contains(instants.types, o.kind) }

// defaultTime finds the leftmost timestamp, or else the leftmost date.
func defaultTime(outputs []output) (output, bool) {
	times := lists.Filter(outputs, isInstant)
	if len(times) == 0 {
		return output{}, false
	}
	return times[max(slices.IndexFunc(times, func(o output) bool { return o.kind != "date" }), 0)], true
}

// fill is a FILL clause.
type fill struct {
	method  string
	literal string // of CONSTANT
	bound   string // as plain SQL
	time    string
	groups  []string
	clause  string
}

func chooseFill(s *source, r readings, outputs []output) fill {
	clock, timed := defaultTime(outputs)
	f := fill{method: pick(s, "previous", "next", "linear", "previous", "next", "linear", "constant"), time: clock.name}
	if f.method == "linear" && !timed {
		f.method = "next"
	}
	f.clause = "fill method " + f.method
	if f.method == "constant" {
		f.literal = pick(s, "1", "1.5", "2.0", "'x'", "true", "'2024-01-01'", "3000000000")
		f.clause += " " + f.literal
		return f
	}
	if !timed {
		return f
	}
	reference := func(o output) string { return pick(s, o.name, fmt.Sprint(slices.Index(outputs, o)+1)) }
	if s.oneIn(2) {
		var written string
		written, f.bound = r.duration(s.part())
		f.clause += " time_bound " + written
	}
	groups := subset(s, 0, 2*s.below(2), lists.Filter(outputs, func(o output) bool { return !isInstant(o) }))
	if (f.method == "linear" || f.bound != "" || len(groups) > 0) && s.oneIn(3) {
		f.clause += " time_column " + reference(clock)
	}
	if len(groups) > 0 {
		f.groups = lists.Map(groups, output.String)
		f.clause += " fill_group " + commas(lists.Map(groups, reference))
	}
	return f
}

// twin defines "filled": the filled outputs and "place", each row's rank in the output.
func (f fill) twin(input fillInput) string {
	order := "arrival"
	if f.groups != nil {
		order = commas(f.groups) + ", " + f.time + ", arrival"
	} else {
		f.groups = input.series
	}
	values := lists.Map(input.outputs, func(o output) string {
		return fmt.Sprintf("coalesce(%s, %s) as %[1]s", o, f.replacement(o))
	})
	return fmt.Sprintf("with input as (select *, row_number() over (order by %s) as place from (%s) given),\nfilled as (select place,\n  %s\nfrom input here)\n",
		order, input.twin, strings.Join(values, ",\n  "))
}

// replacement is the value for a NULL in the row "here".
func (f fill) replacement(o output) string {
	switch {
	case f.literal == "2.0" && (o.kind == "int" || o.kind == "bigint"):
		return "2::" + o.kind
	case f.method == "constant":
		return fmt.Sprintf("(case when pg_input_is_valid('%s', '%s') then '%[1]s' end)::%[2]s",
			strings.Trim(f.literal, "'"), o.kind)
	case f.method == "linear" && o.kind != "text" && o.kind != "bool":
		bounded := ""
		if f.bound != "" {
			bounded = " and greatest(t0, t1) <= least(t0, t1) + " + f.bound
		}
		return fmt.Sprintf("(select case when t0 = t1 then v0 else %s end from %s p (v0, t0), %s n (v1, t1), "+
			"lateral (values (%s)) x (t) where t between symmetric t0 and t1%s)",
			interpolation(o.kind), f.nearest(o, "previous"), f.nearest(o, "next"), "here."+f.time, bounded)
	case f.method == "linear":
		return "null"
	case f.bound != "":
		return fmt.Sprintf("(select v from %s x (v, t) where here.%s is not null and greatest(t, here.%[2]s) <= least(t, here.%[2]s) + %s)",
			f.nearest(o, f.method), f.time, f.bound)
	}
	return f.nearest(o, f.method)
}

// nearest selects the closest value on one side, with its time where that matters.
func (f fill) nearest(o output, side string) string {
	list, conditions := o.name, o.name+" is not null"
	if f.method == "linear" || f.bound != "" {
		list, conditions = list+", "+f.time, conditions+" and "+f.time+" is not null"
	}
	for _, group := range f.groups {
		conditions += fmt.Sprintf(" and %s is not distinct from here.%[1]s", group)
	}
	search := "place > here.place order by place"
	if side == "previous" {
		search = "place < here.place order by place desc"
	}
	return fmt.Sprintf("(select %s from input where %s and %s limit 1)", list, conditions, search)
}

// interpolation is the value at t on the line through (t0, v0) and (t1, v1).
func interpolation(kind string) string {
	const elapsed, span = "(extract(epoch from t) - extract(epoch from t0))", "(extract(epoch from t1) - extract(epoch from t0))"
	scaled := func(from, to string) string {
		return fmt.Sprintf("(%s * %s + (%s - %[1]s) * %[4]s)", from, span, to, elapsed)
	}
	truncated := func(from, to string) string { return fmt.Sprintf("div(%s, %s)", scaled(from, to), span) }
	switch kind {
	case "float8":
		return "v0 + (v1 - v0) * " + elapsed + " / " + span
	case "numeric":
		return fmt.Sprintf("round(round(%s, 60) / %s, greatest(scale(v0), scale(v1)))", scaled("v0", "v1"), span)
	case "date":
		return "date 'epoch' + " + truncated("(v0 - date 'epoch')", "(v1 - date 'epoch')") + "::int"
	case "timestamp", "timestamptz":
		micros := truncated("extract(epoch from v0) * 1e6", "extract(epoch from v1) * 1e6")
		return kind + " 'epoch' + (" + micros + " || ' microseconds')::interval"
	}
	return truncated("v0", "v1") + "::" + kind
}

// fillQuery fills the input, and puts above it something that must not be moved beneath.
func fillQuery(s *source, r readings, input fillInput) sqldiff.Statement {
	f := chooseFill(s.part(), r, input.outputs)
	sql, list := input.sql+" "+f.clause, commas(lists.Map(input.outputs, output.String))
	twin := "select " + list + " from filled"
	// Rounding could decide how interpolated floats sort.
	rounding := f.method == "linear" &&
		slices.ContainsFunc(input.outputs, func(o output) bool { return o.kind == "float8" })
	leeway := sqldiff.Leeway{FloatRounding: rounding}
	switch form := s.below(8); {
	case form == 4:
		limit := fmt.Sprintf(" limit %d offset %d", 1+s.below(3), s.below(3))
		sql, twin = sql+limit, twin+" order by place"+limit
	case form == 5 && !rounding:
		tail := " order by " + positions(len(input.outputs), pick(s, "", " desc")) + pick(s, "", " limit 3")
		sql, twin, leeway.EqualValues = sql+tail, twin+tail, f.method == "linear"
	case form >= 6:
		outer := fmt.Sprintf("select %s from %%s where %s is %snull",
			pick(s, input.outputs...), pick(s, input.outputs...), pick(s, "not ", ""))
		sql, twin = fmt.Sprintf(outer, "("+sql+") filled"), fmt.Sprintf(outer, "filled")
	default:
		twin += " order by place"
	}
	return sqldiff.Statement{SQL: sql, Twin: f.twin(input) + twin, Leeway: leeway}
}
