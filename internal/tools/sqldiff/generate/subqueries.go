package generate

import (
	"fmt"
	"slices"

	"qserver/internal/tools/sqldiff"
)

// exact leaves floats out, whose sums depend on their order, but keeps numerics that are equal and not identical.
var exact = &domain{types: []string{"int", "int", "bigint", "numeric"}, values: []string{"1", "2", "3", "0", "1.0"}}

// nestedColumns are those of every table and derived table of this family.
var nestedColumns = scope{{"k", exact}, {"j", exact}, {"v", exact}}

func populateSubqueries(s *source) (sqldiff.Script, queryMaker) {
	var script sqldiff.Script
	created := 0
	tables := repeat(s, 1, 4, func(s *source) string {
		created++
		t := table{name: fmt.Sprint("t", created), columns: nestedColumns}
		script = append(script, t.create(s.part())...)
		return t.name
	})
	return script, func(s *source) sqldiff.Statement { return (&nester{tables: tables}).statement(s) }
}

// nester builds one statement of subqueries, which may read the rows of any query around them.
type nester struct {
	joiner
	tables []string
	// picksAmongEquals is set once some value may stand for its equal.
	picksAmongEquals bool
}

func (n *nester) statement(s *source) sqldiff.Statement {
	const depth = 2
	with := ""
	if s.oneIn(6) {
		with = fmt.Sprintf("with w as %s(%s) ", pick(s, "", "", "materialized "), n.rows(s.part(), nil, depth-1))
		n.tables = append(slices.Clip(n.tables), "w", "w")
	}
	from, columns := n.from(s.part(), nil, depth)
	outputs := repeat(s, 1, 3, func(s *source) string { return n.output(s, columns, depth) })
	sql := with + "select " + commas(outputs) + from
	return sqldiff.Statement{SQL: sql, Leeway: sqldiff.Leeway{EqualValues: n.picksAmongEquals}}
}

func (n *nester) output(s *source, columns scope, depth int) string {
	switch s.below(6) {
	case 2, 3:
		return n.value(s.part(), columns, depth)
	case 4:
		return n.test(s.part(), columns, depth)
	case 5:
		return fmt.Sprintf("case when %s then %s end",
			columns.predicate(s.part(), 0), n.value(s.part(), columns, depth))
	}
	return pick(s, columns...).name
}

// from makes a FROM and a WHERE clause, and returns the columns of the former.
func (n *nester) from(s *source, outer scope, depth int) (string, scope) {
	first := n.item(s.part(), outer, depth)
	sql, columns := " from "+first.sql, first.qualified
	for range pick(s, 0, 0, 0, 1, 1, 2) {
		s := s.part()
		kind, visible := pick(s, "join", "left join", "left join", "right join"), outer
		if kind != "right join" && s.oneIn(3) {
			kind, visible = kind+" lateral", slices.Concat(outer, columns)
		}
		next := n.derived(s.part(), visible, depth, len(visible) > len(outer) || s.oneIn(4))
		sql += fmt.Sprintf(" %s %s on %s", kind, next.sql,
			n.condition(s.part(), next.qualified, slices.Concat(columns, outer), depth-1))
		columns = slices.Concat(columns, next.qualified)
	}
	// Few rows pass all of many conditions, so a query with no outer row to be tied to often has none.
	if len(outer) == 0 && s.below(3) == 0 {
		return sql, columns
	}
	return sql + " where " + n.condition(s.part(), columns, outer, depth), columns
}

func (n *nester) item(s *source, outer scope, depth int) relation {
	return n.derived(s.part(), outer, depth, depth > 0 && s.oneIn(4))
}

func (n *nester) derived(s *source, outer scope, depth int, nested bool) relation {
	if nested {
		return aliased("("+n.rows(s, outer, depth-1)+")", n.alias(), nestedColumns)
	}
	return aliased(pick(s, n.tables...), n.alias(), nestedColumns)
}

// rows makes a query that puts out nestedColumns.
func (n *nester) rows(s *source, outer scope, depth int) string {
	if depth < 0 {
		return fmt.Sprintf("select %s as k, 1 as j, 2 as v",
			slices.Concat(scope{{"0", exact}}, outer).operand(s, exact, 0))
	}
	from, columns := n.from(s.part(), outer, depth)
	k, j, v := pick(s, columns...).name, pick(s, columns...).name,
		slices.Concat(columns, outer).scalar(s.part(), exact, 1)
	plain := fmt.Sprintf("%s as k, %s as j, %s as v%s", k, j, v, from)
	form := s.below(9)
	n.picksAmongEquals = n.picksAmongEquals || form > 2
	switch form {
	case 3:
		return "select distinct " + plain
	case 4:
		return fmt.Sprintf("select %s as k, count(*) as j, sum(%s) as v%s group by 1%s",
			k, j, from, pick(s, "", " having count(*) > 1"))
	case 5:
		return fmt.Sprintf("select min(%s) as k, count(*) as j, max(%s) as v%s", k, j, from)
	case 6:
		return fmt.Sprintf("select %s order by 1%s, 2, 3 limit %s",
			plain, pick(s, "", " desc"), pick(s, "1", "2", "2 offset 1"))
	case 7:
		return fmt.Sprintf("select %s as k, rank() over (partition by %[1]s order by %s) as j, %s as v%s",
			k, j, v, from)
	case 8:
		return fmt.Sprintf("select %s %s (%s)", plain,
			pick(s, "union all", "union", "except", "intersect all"), n.rows(s.part(), outer, depth-1))
	}
	return "select " + plain
}

// condition makes terms on some columns, most of which tie them to the outer ones.
func (n *nester) condition(s *source, columns, outer scope, depth int) string {
	both := slices.Concat(columns, outer)
	terms := repeat(s, 1, pick(s, 1, 1, 2), func(s *source) string {
		switch form := s.below(10); {
		case form < 5 && len(outer) > 0:
			op := pick(s, "=", "=", "=", "=", "<", "<>", "is not distinct from")
			return fmt.Sprintf("%s %s %s", columns.scalar(s.part(), exact, s.below(2)),
				op, outer.scalar(s.part(), exact, s.below(2)))
		case form%2 == 0 && depth > 0:
			return n.test(s.part(), both, depth)
		case form == 7 && depth > 0:
			return fmt.Sprintf("(%s or %s)", both.predicate(s.part(), 0), n.test(s.part(), both, depth))
		}
		return both.predicate(s.part(), 1)
	})
	if len(terms) == 1 {
		return terms[0]
	}
	return terms[0] + " and " + terms[1]
}

// test makes a boolean with a subquery.
func (n *nester) test(s *source, outer scope, depth int) string {
	left, not := outer.scalar(s.part(), exact, s.below(2)), pick(s, "", "not ")
	form := s.below(7)
	if form == 6 {
		return fmt.Sprintf("%s %s %s", left, pick(s, "=", "<", ">="), n.value(s.part(), outer, depth))
	}
	from, columns := n.from(s.part(), outer, depth-1)
	item := columns.scalar(s.part(), exact, s.below(2))
	switch form {
	case 2, 3:
		return fmt.Sprintf("(%s %sin (select %s%s))", left, not, item, from)
	case 4:
		return fmt.Sprintf("(%s %s (select %s%s))", left, pick(s, "< any", ">= all", "<> any", "= all"), item, from)
	case 5:
		return fmt.Sprintf("((%s, %s) %sin (select %s, %s%s))", left,
			pick(s, outer...), not, item, pick(s, columns...), from)
	}
	return fmt.Sprintf("%sexists (select 1%s)", not, from)
}

// value makes a scalar subquery, which has one row at most.
func (n *nester) value(s *source, outer scope, depth int) string {
	from, columns := n.from(s.part(), outer, depth-1)
	own := pick(s, columns...).name
	form := s.below(6)
	n.picksAmongEquals = n.picksAmongEquals || form > 2
	switch form {
	case 1:
		return fmt.Sprintf("(select sum(%s + %s)%s)", own,
			slices.Concat(columns, outer).operand(s.part(), exact, 0), from)
	case 2:
		return fmt.Sprintf("(select count(%s) + %s%s having count(*) < 2)", own, pick(s, outer...), from)
	case 3:
		return fmt.Sprintf("(select %s(%s)%s)", pick(s, "min", "max"), own, from)
	case 4:
		return fmt.Sprintf("(select %s%s order by 1%s limit 1)",
			pick(s, own, "coalesce("+own+", 2)"), from, pick(s, "", " desc"))
	case 5:
		return fmt.Sprintf("(select max(%s)%s group by %[1]s * 0 having %[1]s * 0 = 0)", own, from)
	}
	return "(select count(*)" + from + ")"
}
