package generate

import (
	"fmt"
	"slices"
	"strings"

	"qserver/internal/lists"
	"qserver/internal/tools/sqldiff"
)

func populateGapfill(s *source) (sqldiff.Script, queryMaker) {
	script, r := createReadings(s, "timestamp", "timestamptz")
	return script, func(s *source) sqldiff.Statement {
		input := r.gapfill(s.part())
		if s.oneIn(2) {
			return fillQuery(s.part(), r, input)
		}
		list := commas(lists.Map(input.outputs, output.String))
		return sqldiff.Statement{
			SQL: input.sql, Twin: fmt.Sprintf("select %s from (%s) given order by arrival", list, input.twin),
		}
	}
}

// timeRange is a WHERE condition on ts, and the first and last instants that it allows.
type timeRange struct {
	condition, first, last string
}

// timeRange sometimes has a term on another column too.
func (r readings) timeRange(s *source) timeRange {
	span := r.boundsOnTime(s)
	span.condition += pick(s, "", "", "", " and id % 3 > 0")
	return span
}

func (r readings) boundsOnTime(s *source) timeRange {
	start := s.below(timeSteps/2) - 5
	from, to := r.instant(start), r.instant(start+1+s.below(timeSteps))
	span := timeRange{first: r.time.kind + " " + from, last: r.time.kind + " " + to}
	if s.oneIn(4) {
		span.condition = fmt.Sprintf("ts between %s and %s", from, to)
		return span
	}
	above, below := pick(s, ">=", ">"), pick(s, "<=", "<")
	if above == ">" {
		span.first += " + interval '1 microsecond'"
	}
	if below == "<" {
		span.last += " - interval '1 microsecond'"
	}
	looser := pick(s, "", "", " and ts > "+r.instant(start-3))
	span.condition = fmt.Sprintf("ts %s %s and ts %s %s%s", above, from, below, to, looser)
	return span
}

// gapfill makes a grouped query, whose twin joins the groups to a full grid.
func (r readings) gapfill(s *source) fillInput {
	written, width := r.duration(s.part())
	call, bin := "date_bin_gapfill("+written+", ts)", "date_bin("+width+", %s, '1970-01-01')"
	if strings.Contains(width, "month") {
		bin = "date_trunc('month', %s)"
	} else if s.oneIn(4) {
		origin := r.time.kind + " " + r.instant(s.below(timeSteps))
		call, bin = "date_bin_gapfill("+written+", ts, "+origin+")", "date_bin("+width+", %s, "+origin+")"
	}
	span := r.timeRange(s.part())
	keys := subset(s, 0, 2*s.below(2), r.measures)
	measured := pick(s, r.measures...)
	aggregate, value := "count("+measured.name+")", output{"value", "bigint"}
	if measured.kind != "bool" && !s.oneIn(4) {
		aggregate, value.kind = pick(s, "max", "min")+"("+measured.name+")", measured.kind
	}
	key, derive := r.bucketKey(s.part())
	shown := keys[:len(keys)-s.below(min(len(keys), 1)+1)]
	grouped := func(bucket string, selected []output) string {
		list := append(lists.Map(selected, output.String), derive(bucket)+" as bucket", aggregate+" as value")
		groups := append(lists.Map(keys, output.String), fmt.Sprint(len(selected)+1))
		return fmt.Sprintf("select %s from r where %s group by %s", commas(list), span.condition, commas(groups))
	}

	series, added := lists.Map(keys, func(key output) string { return "present." + key.name }), "value"
	if strings.HasPrefix(aggregate, "count") {
		added = "coalesce(value, 0) as value"
	}
	matches := append(lists.Map(keys, func(key output) string {
		return fmt.Sprintf("found.%s is not distinct from present.%[1]s", key)
	}), "found.bucket = grid.bucket")
	grid := fmt.Sprintf("(select %s as bucket, min(start) as first "+
		"from generate_series(%s, %s, %s) start group by 1) grid",
		derive("start"), fmt.Sprintf(bin, span.first), span.last, width)
	if len(keys) > 0 {
		grid += fmt.Sprintf(" cross join (select distinct %s from found) present",
			commas(lists.Map(keys, output.String)))
	}
	twin := fmt.Sprintf("with found as (%s)\nselect %s, row_number() over (order by %s) as arrival\n"+
		"from %s\nleft join found on %s",
		grouped(fmt.Sprintf(bin, "ts"), keys), commas(slices.Concat(series, []string{"grid.bucket", added})),
		commas(append(series, "grid.first")), grid, strings.Join(matches, " and "))
	return fillInput{
		outputs: slices.Concat(shown, []output{key, value}), sql: grouped(call, shown), twin: twin,
		series: lists.Map(keys, output.String),
	}
}

// bucketKey chooses the GROUP BY key that is made of a bucket: mostly the bucket itself.
func (r readings) bucketKey(s *source) (key output, derive func(bucket string) string) {
	form, kind := "%s", r.time.kind
	switch s.below(9) {
	case 6:
		form = "%s + interval '30 seconds'"
	case 7:
		form, kind = "%s::date", "date"
	case 8:
		form, kind = "(extract(epoch from %s)::bigint / -60 %% 7)", "bigint"
	}
	return output{"bucket", kind}, func(bucket string) string { return fmt.Sprintf(form, bucket) }
}
