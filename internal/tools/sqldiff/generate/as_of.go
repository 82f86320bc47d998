package generate

import (
	"fmt"
	"strings"

	"qserver/internal/tools/sqldiff"
)

// axis is a type of time for each side of an as-of join, and how a whole number n becomes a value of both.
type axis struct {
	left, right, value string
	// span is a distance of a few steps, or is empty if the types have none.
	span string
}

var axes = []axis{
	{"int", "int", "%d", "4"},
	{"bigint", "smallint", "%d", "4"},
	{"numeric", "int", "%d", "4.5"},
	{"int", "numeric", "%d", "4"},
	{"float8", "real", "%d * 0.5", "2"},
	{"timestamp", "timestamp", "date '2024-03-20' + %d", "interval '4 days'"},
	{"timestamptz", "date", "date '2024-03-20' + %d", "interval '4 days'"},
	{"date", "timestamp", "date '2024-03-20' + %d", "interval '4 days'"},
	{"interval", "interval", "%d * interval '7 hours'", "interval '1 day'"},
	{"text", "varchar", "'t' || %d", ""},
}

// asOfTables are l and r. Rows of r that tie in time have the same v, so an answer that shows no id is settled.
type asOfTables struct{ axis }

func populateAsOf(s *source) (sqldiff.Script, queryMaker) {
	a, key := asOfTables{pick(s, axes...)}, pick(s, "int", "text", "numeric")
	table := func(name, time string, most int) sqldiff.Script {
		direction, id, at := pick(s, 1, 1, -1, 0), 0, 0
		row := func(s *source) string {
			if id, at = id+1, at+direction*s.below(3); direction == 0 {
				at = s.below(30) - 15
			}
			value := fmt.Sprintf(a.value, at)
			if s.oneIn(10) {
				value = "null"
			}
			return fmt.Sprintf("%d, %s, %s, %s, %d",
				id, pick(s, "'1'", "'1'", "'2'", "'3'", "null"), pick(s, "0", "1", "1", "null"), value, (at+99)%3)
		}
		batches := repeat(s, 1, 2, func(s *source) []string { return repeat(s, 0, most, row) })
		return createTable(name, []string{"id int", "k " + key, "j int", "t " + time, "v int"}, batches...)
	}
	// The left rows are sometimes few enough beside the right ones to be read first.
	script := append(table("l", a.left, pick(s, 12, 2)), table("r", a.right, pick(s, 12, 60))...)
	if s.oneIn(3) {
		script = append(script, statements("create index on r ("+pick(s, "k, t", "k, j, t", "t")+")")...)
	}
	return script, func(s *source) sqldiff.Statement {
		return pick(s, a.join, a.lateral, a.scalar)(s.part())
	}
}

// condition returns the terms of a match with an inequality, and the order in which the nearest comes first.
func (a asOfTables) condition(s *source, twoBounds bool) (terms, order string) {
	op := pick(s, ">=", ">", "<=", "<")
	back := op[0] == '>'
	list := subset(s, 0, 2, []string{
		"l.k = r.k", "r.k = l.k", "l.j = r.j", "l.j is not distinct from r.j", "l.id % 2 = r.j",
	})
	flipped := strings.NewReplacer(">", "<", "<", ">").Replace(op)
	list = append(list, pick(s, "l.t "+op+" r.t", "r.t "+flipped+" l.t"))
	others := []string{"r.v > 0", "l.v > 0", "l.v <> r.v", "l.v + r.v = 2", "r.v + 1 = 2", "(r.j = 1 or l.j = 1)"}
	if a.span != "" {
		distance, far := "l.t - r.t", "r.t > l.t - "+a.span
		if !back {
			distance, far = "r.t - l.t", "r.t <= l.t + "+a.span
		}
		if others = append(others, distance+" <= "+a.span, distance+" > "+a.span); twoBounds {
			others = append(others, far, far, "r.v < l.v")
		}
	}
	if s.oneIn(2) {
		list = append(list, subset(s, 1, 2, others)...)
	}
	if order = "r.t"; back {
		order += " desc"
	}
	return strings.Join(list, " and "), order
}

func (a asOfTables) where(s *source) string {
	bound := "(" + fmt.Sprintf(a.value, s.below(12)-3) + ")::" + a.left
	return pick(s, "", "", "", " where r.v = 1", " where r.v is null", " where l.k = '1'", " where r.k = '2'",
		" where l.t < "+bound, " where l.t >= "+bound, " where l.t = "+bound, " where r.t < "+bound)
}

func (a asOfTables) join(s *source) sqldiff.Statement {
	kind, where := pick(s, "join", "left join"), a.where(s)
	terms, order := a.condition(s.part(), false)
	on := "on " + terms
	if s.oneIn(5) {
		on, terms, order = "using (k, t)", "l.k = r.k and l.t >= r.t", "r.t desc"
	}
	// Which of the rows that tie is taken shows in r.k, unless that is a key.
	if !strings.Contains(terms, ".k") && strings.Contains(where, "r.k") {
		where = ""
	}
	const start = "select l.id, r.t, r.v from l "
	return sqldiff.Statement{
		SQL: start + "asof " + kind + " r " + on + where,
		Twin: fmt.Sprintf("%s%s lateral (select * from r where %s order by %s limit 1) r on true%s",
			start, kind, terms, order, where),
	}
}

// subquery returns a query of the first right row in some order, which is mostly that of nearness.
func (a asOfTables) subquery(s *source, list string) string {
	terms, order := a.condition(s.part(), true)
	if s.oneIn(6) {
		order = pick(s, "r.t", "r.t desc")
	}
	from := pick(s, "r", "r", "r", "(select * from r offset 0) r", "r join (values (0), (1)) allowed (v) using (v)")
	if list == "" {
		extreme := map[bool]string{true: "max", false: "min"}[strings.HasSuffix(order, "desc")]
		return fmt.Sprintf("(select %s(r.t) as t from %s where %s)", extreme, from, terms)
	}
	order += pick(s, "", " nulls first", " nulls last")
	if strings.Contains(list, "id") {
		order += pick(s, ", r.id", ", r.id desc", ", r.j nulls first, r.id")
	}
	return fmt.Sprintf("(select %s from %s where %s order by %s limit 1)", list, from, terms, order)
}

func (a asOfTables) lateral(s *source) sqldiff.Statement {
	list := pick(s, "r.t, r.v", "r.t, r.v, r.id", "r.t, coalesce(r.v, 7) as v, 1 as one", "")
	on := pick(s, "true", "true", "r.t <> l.t")
	return sqldiff.Statement{SQL: fmt.Sprintf("select l.id, r.* from l %s lateral %s r on %s",
		pick(s, "join", "left join"), a.subquery(s, list), on)}
}

func (a asOfTables) scalar(s *source) sqldiff.Statement {
	value := a.subquery(s, pick(s, "r.v", "r.id", "r.t", ""))
	return sqldiff.Statement{SQL: fmt.Sprintf(pick(s,
		"select id, %s from l", "select id from l where %s is not null",
		"select id, %s from (select * from l order by id desc) l limit 5",
		"select id, (select count(%s) from l where l.j = o.j) from l o"), value)}
}
