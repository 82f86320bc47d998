package generate

import (
	"fmt"
	"slices"

	"qserver/internal/lists"
	"qserver/internal/tools/sqldiff"
)

// smallKeys has enough values that some inserts succeed, and so few that many collide.
var smallKeys = &domain{types: []string{"int"}, values: []string{"2", "4", "7", "1", "3", "5", "6", "8", "9"}}

// A history's tables all have these columns. In parent and child k is the primary key, and
// child's j refers to parent. events has no key, and latest is an upsert table.
var historyColumns = scope{{"k", smallKeys}, {"j", smallKeys}, {"v", smallKeys}, {"t", texts}}

var historyEnding = statements("commit", "table parent", "table child", "table latest", summary("events"))

// summary shows a table that may be large in few rows.
func summary(table string) string {
	return "select k, j, t, count(*), count(v), sum(v) from " + table + " group by 1, 2, 3"
}

func populateHistory(s *source) (sqldiff.Script, queryMaker) {
	actions := []string{"cascade", "no action", "set null", "restrict", "cascade"}
	reference := fmt.Sprintf("j int references parent on delete %s on update %s",
		pick(s, actions...), pick(s, actions...))
	var script sqldiff.Script
	create := func(s *source, name, k, j string, partitionKeys scope) {
		definitions := []string{
			k, j, "v int" + pick(s, "", " default 5", " not null default 1", " check (v <> 9)"), "t text",
		}
		if sometimesPartitioned(s) {
			script = append(script, table{name: name}.createPartitioned(s.part(), definitions, partitionKeys)...)
			return
		}
		if name != "events" && s.oneIn(4) {
			definitions = append(definitions, "unique (j, t)")
		}
		script = append(script, createTable(name, definitions)...)
	}
	create(s.part(), "parent", "k int primary key", "j int", historyColumns[:1])
	create(s.part(), "child", "k int primary key", reference, historyColumns[:1])
	create(s.part(), "events", "k int", "j int", historyColumns)
	const latest = "create table latest (k int, j int, v int default 5, t text"
	script = append(script, sqldiff.Statement{SQL: latest + ") unique key (k)", Twin: latest + ", primary key (k))"})
	for _, name := range []string{"parent", "child", "events"} {
		if count := s.below(7); count > 0 {
			script = append(script,
				statements(fmt.Sprintf("insert into %s select n, n, n, 'a' from generate_series(1, %d) n",
					name, count))...)
		}
	}
	return script, (&history{}).step
}

// history makes statements that have one right outcome in whatever order rows are visited.
type history struct {
	// stepsInBlock is positive inside a transaction block.
	stepsInBlock int
	savepoints   []string
}

func (h *history) step(s *source) sqldiff.Statement {
	if h.stepsInBlock > 0 {
		h.stepsInBlock++
		if s.oneIn(3) || h.stepsInBlock > 10 {
			return sqldiff.Statement{SQL: h.control(s.part())}
		}
	}
	target := pick(s, "parent", "child", "events", "parent", "child")
	switch form := s.below(40); {
	case form < 24:
		return write(s.part(), target)
	case form < 27:
		return upsert(s.part())
	case form == 27:
		return overwrite(s.part())
	case form == 28:
		return sqldiff.Statement{
			SQL: "alter table " + target + pick(s,
				" add if not exists extra int default 3", " drop if exists extra", " alter v type bigint"),
		}
	case form < 34 || h.stepsInBlock > 0:
		return sqldiff.Statement{
			SQL: pick(s, summary(target), "table latest", summary(target+" where k = "+pick(s, smallKeys.values...))),
		}
	case form < 38:
		h.stepsInBlock = 1
		return sqldiff.Statement{
			SQL: "begin" + pick(s, "", "", " isolation level repeatable read", " isolation level serializable"),
		}
	case form == 38:
		return sqldiff.Statement{SQL: "vacuum " + target}
	}
	return sqldiff.Statement{SQL: summary(target), Restart: true}
}

func (h *history) control(s *source) string {
	switch form := s.below(10); {
	case form < 3 || h.stepsInBlock > 10:
		*h = history{}
		return pick(s, "commit", "commit", "rollback")
	case form < 6 || h.savepoints == nil:
		h.savepoints = append(h.savepoints, pick(s, "a", "b"))
		return "savepoint " + h.savepoints[len(h.savepoints)-1]
	}
	return pick(s, "rollback to ", "rollback to ", "rollback to ", "release ") + pick(s, h.savepoints...)
}

func write(s *source, target string) sqldiff.Statement {
	statement := sqldiff.Statement{Leeway: sqldiff.Leeway{AnyViolation: true}}
	own := aliased("", target, historyColumns).qualified
	switch form := s.below(24); {
	case form < 10:
		statement = insert(s.part(), target, own)
	case form < 13:
		statement.SQL = fmt.Sprintf("update %s set %s%s", target, assignments(s.part(), own), own.where(s.part()))
	case form < 15:
		statement.SQL = fmt.Sprintf("update %s set k = %s where k = %s",
			target, pick(s, smallKeys.values...), pick(s, smallKeys.values...))
	case form < 17:
		source, both := keyedSource(s.part(), own)
		statement.SQL = fmt.Sprintf("update %s set %s from %s where %s = s.k",
			target, assignments(s.part(), both), source, pick(s, own[:2]...))
	case form < 19:
		statement.SQL = fmt.Sprintf("delete from %s where %s", target, own.predicate(s.part(), 1))
	case form == 19:
		source := aliased(pick(s, "parent", "child"), "s", historyColumns)
		statement.SQL = fmt.Sprintf("delete from %s using %s where %s = s.j and %s", target,
			source.sql, own[0], slices.Concat(own, source.qualified).predicate(s.part(), 0))
	case form < 23:
		statement.SQL = merge(s.part(), target, own)
	case s.oneIn(2):
		return sqldiff.Statement{SQL: "truncate " + target + pick(s, " cascade", "")}
	default:
		// So many rows go to a file of their own.
		return sqldiff.Statement{
			SQL: fmt.Sprintf("insert into events select n %% 9, n %% 4, n %% 7, 'a' from generate_series(1, %d) n",
				pick(s, 40, 300, 8200)),
		}
	}
	if target != "events" && s.oneIn(2) {
		statement.SQL += " returning " + pick(s, target+".*", own.scalar(s.part(), smallKeys, 1))
	}
	return statement
}

func insert(s *source, target string, own scope) sqldiff.Statement {
	rows := repeat(s, 1, pick(s, 1, 2, 4), func(s *source) string {
		return fmt.Sprintf("(%s, %s, %s, %s)", pick(s, smallKeys.values...),
			smallKeys.valueOrNull(s), pick(s, smallKeys.valueOrNull(s), "default"), texts.valueOrNull(s))
	})
	sql, several := "insert into "+target+" values "+commas(rows), len(rows) > 1
	if s.oneIn(5) {
		source, _ := keyedSource(s.part(), own)
		sql, several = fmt.Sprintf("insert into %s select * from %s where k is not null order by k",
			target, source), true
	}
	switch form := s.below(5); {
	case form < 2 || target == "events":
	case form == 2:
		sql += " on conflict " + pick(s, "", "(k) ") + "do nothing"
	default:
		both := slices.Concat(aliased("", "excluded", historyColumns).qualified, own)
		sql += " on conflict (k) do update set " + assignments(s.part(), both) +
			pick(s, "", "", " where "+both.predicate(s.part(), 0))
	}
	return sqldiff.Statement{SQL: sql, Leeway: sqldiff.Leeway{AnyViolation: several}}
}

// upsert writes some columns of latest. The others keep their values under a partial update, and are otherwise reset.
func upsert(s *source) sqldiff.Statement {
	if s.oneIn(6) {
		return sqldiff.Statement{SQL: "delete from latest where " + historyColumns.predicate(s.part(), 0)}
	}
	var listed scope = subset(s, 1, 3, historyColumns[1:])
	rows := lists.Map(subset(s, 1, 4, smallKeys.values), func(key string) string {
		values := lists.Map(listed, func(c column) string { return c.domain.valueOrNull(s) })
		return "(" + key + ", " + commas(values) + ")"
	})
	insert := fmt.Sprintf("insert into latest (k, %s) values %s",
		commas(lists.Map(listed, column.String)), commas(rows))
	partial, changed := s.oneIn(2), historyColumns[1:]
	if partial {
		changed = listed
	}
	return sqldiff.Statement{
		SQL: fmt.Sprintf("set enable_unique_key_partial_update = %t; %s", partial, insert),
		Twin: insert + " on conflict (k) do update set " +
			commas(lists.Map(changed, func(c column) string { return c.name + " = excluded." + c.name })),
	}
}

func overwrite(s *source) sqldiff.Statement {
	rows := "(k, j, v, t) select j, k, v, t from " + pick(s, "events", "parent") + historyColumns.where(s.part())
	return sqldiff.Statement{
		SQL:  "insert overwrite table events " + rows,
		Twin: "with replaced as (delete from events) insert into events " + rows,
	}
}

// assignments sets j only to a constant, so that no row can take a unique value that another is giving up.
func assignments(s *source, columns scope) string {
	v := "v = " + pick(s, columns.operand(s.part(), smallKeys, 1),
		columns.scalar(s.part(), smallKeys, 0)+" % 8 + 1", "default")
	j, t := "j = "+smallKeys.valueOrNull(s), "t = "+texts.valueOrNull(s)
	return commas(subset(s, 1, 2, []string{v, j, t}))
}

// keyedSource makes a FROM item s with one row for each k, and adds its columns to the target's.
func keyedSource(s *source, own scope) (string, scope) {
	sql := fmt.Sprintf("(select %s as k, min(j) as j, max(v) as v, min(t) as t from %s%s group by 1)",
		pick(s, "k", "j", "v"), pick(s, "parent", "child", "events"), historyColumns.where(s.part()))
	source := aliased(sql, "s", historyColumns)
	return source.sql, slices.Concat(source.qualified, own)
}

// merge gives the rows that it inserts no j, and deletes none of them, so its actions cannot collide with each other.
func merge(s *source, target string, own scope) string {
	source, both := keyedSource(s.part(), own)
	condition := func(columns scope) string { return pick(s, "", " and "+columns.predicate(s.part(), 0)) }
	change := func(columns scope) string {
		return pick(s, "update set v = "+columns.operand(s.part(), smallKeys, 1),
			"delete", "update set j = null", "do nothing")
	}
	sql := fmt.Sprintf("merge into %s using %s on %s = s.k", target, source, own[0])
	for _, clause := range subset(s, 1, 3, []string{
		"matched" + condition(both) + " then " + change(both),
		"not matched" + condition(both[:len(historyColumns)]) + " then insert (k, v, t) values (s.k, s.v, s.t)",
		"not matched by source" + condition(own) + " then " + change(own),
	}) {
		sql += " when " + clause
	}
	return sql
}
