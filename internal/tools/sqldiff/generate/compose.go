package generate

import (
	"fmt"
	"slices"
	"strings"

	"qserver/internal/lists"
	"qserver/internal/tools/sqldiff"
)

var (
	floats = &domain{
		types: []string{"float8", "float4"}, values: []string{"0", "1", "2.5", "'NaN'::float4", "'-0'::float4"},
	}
	intervals = &domain{types: []string{"interval"}, values: []string{"'1 hour'", "'1 day'", "'1 mon'", "'24 hours'"}}
)

// composer builds one statement of shapes nested in each other. Every table and
// every shape has the same columns, so any can stand in any other's FROM: the
// numbers k, j and v, and t, whose type changes with the schema.
//
// Each shape has one right answer, but for which of two equal values it shows.
type composer struct {
	nester
	columns scope
	// joins is how many more joins and set operations the statement may have, which bounds its rows.
	joins int
}

// shape makes a query whose inputs may be shapes to so many levels.
type shape func(c *composer, s *source, depth int) string

// composing makes a family whose queries have the given shape, at the top or just beneath.
func composing(partitioned func(*source) bool, outermost shape) func(*source) (sqldiff.Script, queryMaker) {
	return func(s *source) (sqldiff.Script, queryMaker) {
		var script sqldiff.Script
		columns := slices.Concat(nestedColumns, scope{{"t", pick(s, texts, texts, instants, floats, intervals)}})
		created := 0
		tables := repeat(s, 1, 3, func(s *source) string {
			created++
			t := table{name: fmt.Sprint("t", created), columns: columns}
			if partitioned(s) {
				script = append(script, t.createPartitioned(s.part(), t.definitions(s), columns)...)
			} else {
				script = append(script, createTable(t.name, t.definitions(s))...)
			}
			script = append(script, load(t.name, t.rows(s, 7), t.rows(s, 5))...)
			return t.name
		})
		return script, func(s *source) sqldiff.Statement {
			c := &composer{nester: nester{tables: tables}, columns: columns, joins: 3}
			return c.statement(s, outermost)
		}
	}
}

func (c *composer) statement(s *source, outermost shape) sqldiff.Statement {
	sql := outermost(c, s.part(), 2)
	if s.oneIn(3) {
		above := aliased("("+sql+")", c.alias(), c.columns)
		sql = fmt.Sprintf("select %s from %s%s", commas(lists.Map(subset(s, 1, 4, above.qualified), column.String)),
			above.sql, above.qualified.where(s.part()))
	}
	statement := sqldiff.Statement{SQL: resolve(sql, false), Leeway: sqldiff.Leeway{EqualValues: c.picksAmongEquals}}
	if statement.SQL != sql {
		statement.Twin = resolve(sql, true)
	}
	return statement
}

func (c *composer) anyShape(s *source, depth int) string {
	return pick(s, (*composer).projected, (*composer).grouped, (*composer).windowed, (*composer).combined,
		(*composer).limited, (*composer).filled, (*composer).withCTEs, (*composer).distinct)(c, s.part(), depth)
}

// input is a table, or a shape in parentheses.
func (c *composer) input(s *source, depth int) relation {
	if depth > 0 && s.below(5) > 2 {
		return aliased("("+c.anyShape(s.part(), depth-1)+")", c.alias(), c.columns)
	}
	return aliased(pick(s, c.tables...), c.alias(), c.columns)
}

// clauses makes FROM and WHERE, and returns the columns of the former.
func (c *composer) clauses(s *source, depth int) (string, scope) {
	from := c.input(s.part(), depth)
	for c.joins > 0 && s.oneIn(4) {
		c.joins--
		from = c.joined(s.part(), from, depth)
	}
	columns := from.scope()
	switch s.below(8) {
	case 4, 5, 6:
		return " from " + from.sql + " where " + columns.predicate(s.part(), s.below(3)), columns
	case 7:
		return " from " + from.sql + " where " + c.test(s.part(), from.qualified.of(exact), 1), columns
	}
	return " from " + from.sql, columns
}

func (c *composer) joined(s *source, left relation, depth int) relation {
	right := c.input(s.part(), depth)
	if !s.oneIn(6) {
		return c.join(s.part(), left, right)
	}
	tied := fmt.Sprintf("select * from %s where %s", right.sql,
		c.condition(s.part(), right.qualified.of(exact), left.qualified.of(exact), 0))
	right = aliased("("+tied+pick(s, "", " order by 1, 2, 3, 4 limit 2")+")", c.alias(), c.columns)
	c.picksAmongEquals = true
	return relation{
		sql:  fmt.Sprintf("(%s %s lateral %s on true)", left.sql, pick(s, "join", "left join"), right.sql),
		bare: slices.Concat(left.bare, right.bare), qualified: slices.Concat(left.qualified, right.qualified),
	}
}

// list names an expression for each of the common columns.
func (c *composer) list(s *source, expression func(*source, *domain) string) string {
	return commas(lists.Map(c.columns, func(each column) string {
		return expression(s.part(), each.domain) + " as " + each.name
	}))
}

func (c *composer) listOver(s *source, columns scope) string {
	return c.list(s, func(s *source, wanted *domain) string {
		return columns.scalar(s.part(), wanted, pick(s, 0, 0, 1))
	})
}

func (c *composer) projected(s *source, depth int) string {
	clauses, columns := c.clauses(s.part(), depth)
	return "select " + c.listOver(s.part(), columns) + clauses
}

// totalOrder sorts by all the common columns, so only rows that are equal tie.
func (c *composer) totalOrder(s *source) []string {
	c.picksAmongEquals = true
	return lists.Map(subset(s, len(c.columns), len(c.columns), c.columns), func(key column) string {
		return key.name + direction(s)
	})
}

func direction(s *source) string {
	return pick(s, "", "", "", " desc", " nulls first", " desc nulls last")
}

func limit(s *source) string {
	return pick(s, " limit 2", " limit 1", " limit 4 offset 1", " offset 2", " limit 5", " limit 0")
}

func (c *composer) limited(s *source, depth int) string {
	rows, order := c.projected(s.part(), depth), c.totalOrder(s.part())
	if s.oneIn(4) {
		return fmt.Sprintf("%s order by %s fetch first %d rows with ties", rows, order[0], 1+s.below(3))
	}
	return rows + " order by " + commas(order) + limit(s)
}

func (c *composer) distinct(s *source, depth int) string {
	rows, order := strings.TrimPrefix(c.projected(s.part(), depth), "select "), c.totalOrder(s.part())
	if s.oneIn(2) {
		keys := lists.Map(order[:1+s.below(2)], func(key string) string { return strings.Fields(key)[0] })
		return fmt.Sprintf("select distinct on (%s) %s order by %s", commas(keys), rows, commas(order))
	}
	return "select distinct " + rows
}

// combined is a set operation.
func (c *composer) combined(s *source, depth int) string {
	c.joins--
	// Whole rows seldom match, so the arms often leave some columns constant.
	varying := pick(s, 4, 1, 2, 1)
	arm := func(s *source) string {
		if varying == len(c.columns) {
			return "(" + c.anyShapeOrTable(s, depth) + ")"
		}
		clauses, columns := c.clauses(s.part(), depth)
		place := 0
		return "select " + c.list(s, func(s *source, wanted *domain) string {
			place++
			if place > varying {
				return wanted.values[0] + "::" + wanted.types[0]
			}
			return columns.scalar(s, wanted, pick(s, 0, 0, 1))
		}) + clauses
	}
	sql := arm(s.part())
	for _, next := range repeat(s, 1, 2, arm) {
		operator := pick(s, "union all", "union all", "union", "intersect", "intersect all", "except", "except all")
		c.picksAmongEquals = c.picksAmongEquals || operator != "union all"
		sql += " " + operator + " " + next
	}
	if s.oneIn(4) {
		sql += " order by " + commas(c.totalOrder(s.part())) + limit(s)
	}
	return sql
}

func (c *composer) anyShapeOrTable(s *source, depth int) string {
	if depth > 0 && s.oneIn(2) {
		return c.anyShape(s.part(), depth-1)
	}
	return "select * from " + pick(s, c.tables...)
}

// withCTEs defines queries that later ones, and the body, may read any number of times.
func (c *composer) withCTEs(s *source, depth int) string {
	outer := c.tables
	defer func() { c.tables = outer }()
	definitions := repeat(s, 1, 2, func(s *source) string {
		name := c.alias()
		definition := fmt.Sprintf("%s as %s(%s)", name,
			pick(s, "", "", "materialized ", "not materialized "), c.definition(s.part(), name, depth))
		c.tables = append(slices.Clip(c.tables), name, name, name)
		return definition
	})
	body := pick(s, (*composer).projected, (*composer).projected, (*composer).combined, (*composer).grouped)
	return "with recursive " + commas(definitions) + " " + body(c, s.part(), max(depth-1, 0))
}

func (c *composer) definition(s *source, name string, depth int) string {
	if !s.oneIn(4) || c.joins <= 0 {
		return c.anyShapeOrTable(s.part(), depth)
	}
	c.joins -= 2
	c.picksAmongEquals = true
	// v counts the steps. The working table is small, and so is the table that it may be joined to.
	table := pick(s, c.tables[0], c.tables[min(1, len(c.tables)-1)])
	step := pick(s, "w.k + 1, w.j, w.v + 1, w.t from "+name+" w", "w.j, w.k, w.v + 1, w.t from "+name+" w",
		fmt.Sprintf("n.j::numeric, w.j, w.v + 1, w.t from %s w %s %s n on n.k = w.k",
			name, pick(s, "join", "left join"), table))
	return fmt.Sprintf("select k::numeric as k, j::numeric as j, 0 as v, t::%s as t from %s%s %s select %s where w.v < %d",
		c.columns[3].domain.types[0], table, c.columns.where(s.part()),
		pick(s, "union all", "union"), step, 1+s.below(2))
}

// filled is a FILL over rows in a known order, with a twin made of windows.
func (c *composer) filled(s *source, depth int) string {
	input, order := c.input(s.part(), depth).sql, commas(c.totalOrder(s.part()))
	method, tail := pick(s, "next", "previous"), ""
	if s.oneIn(2) {
		tail = limit(s)
	}
	frame := "order by place"
	if method == "previous" {
		frame += " desc"
	}
	nearest := lists.Map(c.columns, func(each column) string {
		return fmt.Sprintf("(array_agg(%s) filter (where %[1]s is not null) over w)[1] as %[1]s", each)
	})
	return either(
		fmt.Sprintf("select * from (select * from %s order by %s) sorted fill method %s%s", input, order, method, tail),
		fmt.Sprintf("select * from (select %s from (select *, row_number() over (order by %s) as place from %s) sorted"+
			" window w as (%s rows between current row and unbounded following) order by place%s) filled",
			commas(nearest), order, input, frame, tail))
}

// These bytes set off the two forms of a piece of SQL, so that it can be nested like any other.
const (
	openEither, startTwin, closeEither = '\x01', '\x02', '\x03'
)

func either(extended, twin string) string {
	return string(openEither) + extended + string(startTwin) + twin + string(closeEither)
}

// resolve keeps one form of each piece that has two.
func resolve(sql string, twin bool) string {
	var kept strings.Builder
	var inTwin []bool
	for _, b := range []byte(sql) {
		switch {
		case b == openEither:
			inTwin = append(inTwin, false)
		case b == startTwin:
			inTwin[len(inTwin)-1] = true
		case b == closeEither:
			inTwin = inTwin[:len(inTwin)-1]
		case !slices.Contains(inTwin, !twin):
			kept.WriteByte(b)
		}
	}
	return kept.String()
}
