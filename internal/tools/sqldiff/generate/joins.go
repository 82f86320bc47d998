package generate

import (
	"fmt"
	"slices"

	"qserver/internal/lists"
	"qserver/internal/tools/sqldiff"
)

const maxJoinedTables = 4

// table has the key k, perhaps the key j, and a column of its own.
type table struct {
	name    string
	columns scope
}

func populateJoins(s *source) (sqldiff.Script, queryMaker) {
	var script sqldiff.Script
	keys := pick(s, numbers, numbers, numbers, texts, instants)
	created := 0
	tables := repeat(s, 1, maxJoinedTables+2, func(s *source) table {
		created++
		t := table{name: fmt.Sprint("t", created), columns: scope{{"k", keys}}}
		if s.oneIn(25) {
			t.columns[0].domain = pick(s, texts, numbers) // so that some keys cannot be matched
		}
		if s.oneIn(2) {
			t.columns = append(t.columns, column{"j", numbers})
		}
		t.columns = slices.Insert(t.columns, s.below(len(t.columns)+1), column{fmt.Sprint("v", created), numbers})
		script = append(script, t.create(s.part())...)
		return t
	})
	return script, func(s *source) sqldiff.Statement { return joinQuery(s, tables) }
}

func (t table) create(s *source) sqldiff.Script {
	return createTable(t.name, t.definitions(s), t.rows(s, 7))
}

func (t table) definitions(s *source) []string {
	return lists.Map(t.columns, func(c column) string { return c.name + " " + pick(s, c.domain.types...) })
}

func (t table) rows(s *source, most int) []string {
	return repeat(s, 0, most, func(s *source) string {
		return commas(lists.Map(t.columns, func(c column) string { return c.domain.valueOrNull(s) }))
	})
}

// relation is an item of FROM.
type relation struct {
	sql       string
	bare      scope // what * gives, where a name may repeat
	qualified scope
	aliases   []string
}

func (r relation) count(name string) int {
	return len(lists.Filter(r.bare, func(c column) bool { return c.name == name }))
}

// unambiguous lists the columns that can be named without an alias.
func (r relation) unambiguous() scope {
	return lists.Filter(r.bare, func(c column) bool { return r.count(c.name) == 1 })
}

func (r relation) scope() scope { return append(r.unambiguous(), r.qualified...) }

// aliased makes a relation of SQL that gives the columns.
func aliased(sql, alias string, columns scope) relation {
	qualified := lists.Map(columns, func(c column) column { return column{alias + "." + c.name, c.domain} })
	return relation{sql: sql + " " + alias, bare: columns, qualified: qualified, aliases: []string{alias}}
}

// joiner builds the FROM clauses of one statement.
type joiner struct {
	tables  []table
	aliases int
}

func (j *joiner) alias() string {
	j.aliases++
	return fmt.Sprint("r", j.aliases)
}

// tree joins at most so many tables.
func (j *joiner) tree(s *source, tables int) relation {
	if tables == 1 || s.below(8) == 0 {
		return j.leaf(s.part())
	}
	onRight := 1 + s.below(tables-1)
	left, right := j.tree(s.part(), tables-onRight), j.tree(s.part(), onRight)
	joined := j.join(s.part(), left, right)
	if visible := joined.unambiguous(); s.oneIn(8) && len(visible) > 0 {
		sql := fmt.Sprintf("(select %s from %s%s)", commas(lists.Map(visible, column.String)),
			joined.sql, joined.scope().where(s.part()))
		return aliased(sql, j.alias(), visible)
	}
	return joined
}

func (j *joiner) leaf(s *source) relation {
	t := pick(s, j.tables...)
	switch s.below(8) {
	case 6:
		return aliased(fmt.Sprintf("(select * from %s%s)", t.name, t.columns.where(s.part())), j.alias(), t.columns)
	case 7:
		// An outer join above must turn this column to NULL, though it never is NULL beneath.
		computed := pick(s, "1", "coalesce("+t.columns.scalar(s.part(), numbers, 0)+", 2)")
		return aliased(fmt.Sprintf("(select *, %s as c from %s)", computed, t.name),
			j.alias(), slices.Concat(t.columns, scope{{"c", numbers}}))
	}
	return aliased(t.name, j.alias(), t.columns)
}

func (j *joiner) join(s *source, left, right relation) relation {
	joined := relation{
		bare:      slices.Concat(left.bare, right.bare),
		qualified: slices.Concat(left.qualified, right.qualified),
		aliases:   slices.Concat(left.aliases, right.aliases),
	}
	kind := pick(s, "join", "left join", "right join", "full join", "full join")
	shared := lists.Filter(left.bare, func(c column) bool { return right.count(c.name) > 0 })
	usable := lists.Filter(shared, func(c column) bool { return left.count(c.name) == 1 && right.count(c.name) == 1 })
	if s.oneIn(20) {
		usable = shared // an ambiguous name is an error, which has to match too
	}
	var merged scope
	condition := ""
	switch form := s.below(10); {
	case form < 5 && len(usable) > 0:
		merged = subset(s, 1, 2, usable)
		condition = " using (" + commas(lists.Map(merged, column.String)) + ")"
		if s.oneIn(5) {
			keys := aliased("", j.alias(), merged)
			condition += " as" + keys.sql
			joined.qualified, joined.aliases = append(joined.qualified, keys.qualified...),
				append(joined.aliases, keys.aliases...)
		}
	case form < 7 && len(usable) == len(shared):
		kind, merged = "natural "+kind, shared
	case form == 9 && s.oneIn(2):
		kind = "cross join"
	default:
		condition = " on " + joinCondition(s.part(), joined.scope(), left, right)
	}
	isMerged := func(c column) bool {
		return slices.ContainsFunc(merged, func(m column) bool { return m.name == c.name })
	}
	joined.bare = slices.Concat(merged, slices.DeleteFunc(joined.bare, isMerged))
	joined.sql = fmt.Sprintf("(%s %s %s%s)", left.sql, kind, right.sql, condition)
	return joined
}

func joinCondition(s *source, both scope, left, right relation) string {
	key := pick(s, left.qualified...)
	partners := right.qualified.of(key.domain)
	if len(partners) == 0 || s.oneIn(8) {
		return both.predicate(s.part(), 1)
	}
	condition := key.name + " = " + partners.scalar(s.part(), key.domain, 0)
	if s.oneIn(3) {
		condition += " and " + both.predicate(s.part(), 1)
	}
	return condition
}

func joinQuery(s *source, tables []table) sqldiff.Statement {
	j := &joiner{tables: tables}
	from := j.tree(s.part(), maxJoinedTables-s.below(maxJoinedTables-1))
	columns := from.scope()
	if s.oneIn(30) {
		columns = slices.Concat(from.bare, from.qualified)
	}
	body := " from " + from.sql + columns.where(s.part())
	s = s.part()
	switch s.below(10) {
	case 0, 1, 2:
		return sqldiff.Statement{SQL: "select " + pick(s, "*", "*", pick(s, from.aliases...)+".*, *") + body}
	case 3:
		return groupedQuery(s, columns, body)
	case 4:
		key, other := pick(s, columns...), j.tree(s.part(), 2)
		if partners := other.scope().of(key.domain); len(partners) > 0 {
			return sqldiff.Statement{
				SQL: fmt.Sprintf("select %s%s union all select %s from %s", key, body, pick(s, partners...), other.sql),
			}
		}
	}
	return listQuery(s, columns, body)
}

func listQuery(s *source, columns scope, body string) sqldiff.Statement {
	outputs := repeat(s, 1, 4, func(s *source) string {
		if s.oneIn(8) {
			return columns.predicate(s.part(), 1)
		}
		return columns.scalar(s.part(), pick(s, columns...).domain, s.below(2))
	})
	query := commas(outputs) + body
	undecided := sqldiff.Leeway{EqualValues: true}
	switch s.below(8) {
	case 5:
		query += fmt.Sprintf(" order by %d%s", 1+s.below(len(outputs)), pick(s, "", " desc", " nulls first"))
	case 6:
		return sqldiff.Statement{SQL: "select distinct " + query, Leeway: undecided}
	case 7:
		return sqldiff.Statement{
			SQL: fmt.Sprintf("select %s order by %s limit 3", query, positions(len(outputs), "")), Leeway: undecided,
		}
	}
	return sqldiff.Statement{SQL: "select " + query}
}

func groupedQuery(s *source, columns scope, body string) sqldiff.Statement {
	var keys scope = subset(s, 1, 2, columns)
	list := commas(lists.Map(keys, column.String))
	sql := fmt.Sprintf("select %s, count(*), %s(%s)%s group by %s", list,
		pick(s, "count", "min", "max"), pick(s, columns...), body, list)
	if s.oneIn(2) {
		sql += " having " + keys.predicate(s.part(), 1)
	}
	return sqldiff.Statement{SQL: sql, Leeway: sqldiff.Leeway{EqualValues: true}}
}
