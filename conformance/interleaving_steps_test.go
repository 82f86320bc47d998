package conformance

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// step is one statement of an interleaving. A step that makes no sense when its turn comes, such as
// a COMMIT with no transaction, is passed over. So any steps can be left out to shrink a failure.
type step struct {
	connection string
	kind       stepKind
	sql        string
	// source is a query whose rows the statement inserts. It follows sql.
	source string
	// mayWait says that the answer cannot depend on whether the statement began before or after the
	// transaction that it waits for. Any other step fails at once if it meets a lock.
	mayWait bool
	// readsLatest says that a write may act on rows that its snapshot lacks, or miss rows that only the snapshot has.
	readsLatest bool
	// isGuarded says that a transaction runs each statement under a savepoint, and so outlives errors.
	isGuarded bool
}

// takesSnapshot reports whether a BEGIN is of a transaction whose statements share one.
func (s step) takesSnapshot() bool { return !strings.HasSuffix(s.sql, "read committed") }

type stepKind uint8

const (
	beginStep stepKind = iota
	commitStep
	rollbackStep
	savepointStep
	rollbackToStep
	queryStep
	writeStep
	definitionStep
)

// stepSource makes the steps of one interleaving, blind to how the earlier ones went.
type stepSource struct {
	*rand.Rand
	// serial makes each written value and each key's name unique.
	serial   int
	cascades bool
}

// expand chooses one of the alternatives in each {a|b}, and fills in $k (a key), $t (a table),
// $v (a new value) and $n (a new number).
func (s *stepSource) expand(template string) string {
	for {
		end := strings.IndexByte(template, '}')
		if end < 0 {
			break
		}
		start := strings.LastIndexByte(template[:end], '{')
		template = template[:start] + s.oneOf(strings.Split(template[start+1:end], "|")...) + template[end+1:]
	}
	for strings.Contains(template, "$k") {
		template = strings.Replace(template, "$k", fmt.Sprint(s.IntN(8)), 1)
	}
	s.serial++
	table := s.oneOf("a", "a", "a", "b", "b", "b", "p", "p", "p1", "p2", "c")
	serial := fmt.Sprint(s.serial)
	return strings.NewReplacer("$v", "'v"+serial+"'", "$n", serial, "$t", table).Replace(template)
}

func (s *stepSource) oneOf(options ...string) string { return options[s.IntN(len(options))] }

const (
	tableColumns = "(k int constraint key$n primary key, v varchar(10), n numeric(6, 1))"
	inOwnSchema  = "c.relnamespace = current_schema()::regnamespace and c.relkind in ('r', 'p', 'v')"
)

var (
	catalogQueries = []string{
		"select relname, relkind, relispartition from pg_class c where " + inOwnSchema,
		"select relname, attname, attnum, format_type(atttypid, atttypmod), attnotnull " +
			"from pg_class c join pg_attribute on attrelid = c.oid " +
			"where attnum > 0 and not attisdropped and " + inOwnSchema,
		"select relname, pg_get_constraintdef(k.oid) from pg_class c join pg_constraint k on conrelid = c.oid " +
			"where contype <> 'c' and " + inOwnSchema,
		"select inhparent::regclass::text, relname, pg_get_expr(relpartbound, c.oid) " +
			"from pg_class c join pg_inherits on inhrelid = c.oid where " + inOwnSchema,
	}
	queries = []string{
		"select * from $t", "select * from $t", "select * from $t", "select * from {w|p|a}",
		"select * from $t where k = $k",
		"select count(*), sum(n) from $t", "select * from a full join {b|p} using (k)", "select k, {x|y|v} from $t",
		"select tableoid::regclass::text, k from p",
	}
	// Each of these finds its rows by key, or locks the table first.
	pointWrites = []string{
		"insert into $t (k, v, n) values ($k, $v, $k)",
		"insert into $t (k, v, n) values ($k, $v, $k), (1$k, $v, $k) returning *",
		"update $t set v = $v{|, n = n + 1|, k = k} where k = $k returning *",
		"update $t set {k|n} = $k where k = $k returning *",
		"select * from $t where k = $k for {update|no key update|share|key share}",
		"truncate $t{||; insert into $t (k, v) values ($k, $v), (1$k, $v)}",
	}
	upserts = []string{
		"insert into $t (k, v) values ($k, $v) on conflict do nothing",
		"insert into $t (k, v) values ($k, $v) on conflict (k) " +
			"do update set {|k = excluded.k, }v = excluded.v returning *",
	}
	wideWrites = []string{
		"update $t set n = n + 1 where k % 2 = {0|1}", "update $t set v = $v where n > $k",
		"merge into $t using (values ($k)) s (id) on k = id when matched then update set v = $v " +
			"when not matched then insert (k, v) values (id, $v)",
	}
	definitions = []string{
		"alter table $t alter v type {text|varchar(10)|varchar(20)|varchar(8)}",
		"alter table $t alter n type {numeric(6, 1)|numeric(9, 1)|numeric(9, 2)|int|bigint}",
		"alter table $t alter k type {bigint|int}",
		"alter table $t add {x|y} int{| default $k| not null default $k| default (random() * 0)::int + $k}",
		"alter table $t drop {x|y|x|y|n}",
		"alter table $t rename {x to y|y to x|n to x|x to n}",
		"alter table $t alter v {set|drop} not null",
		"alter table $t {add constraint small check (k < 10)|drop constraint small}",
		"alter table {a add constraint a_n unique (n)|a drop constraint a_n}",
		"alter table {a rename to c|c rename to a|c rename to b}",
		"alter table a rename to swap; alter table b rename to a; alter table swap rename to b",
		"drop table {c|c|b|p2}",
		"create table {a|b|c|p2} " + tableColumns,
		"drop table a cascade; create table a " + tableColumns,
		"create or replace view w as select k, v from {a|b|p} where k <> $k",
		"drop view w",
		"alter table p detach partition {p1|p2}",
		"alter table p attach partition {p1 for values from (0) to (4)|p2 for values from (4) to (20)}",
		"create table p2 partition of p for values from (4) to (20)",
		"alter table {b|p} drop constraint fk",
	}
)

// setUp returns the steps that make the tables.
func (s *stepSource) setUp() (steps []step) {
	add := func(kind stepKind, template string) {
		steps = append(steps, step{connection: defaultConnection, kind: kind, sql: s.expand(template)})
	}
	add(definitionStep, "create table a "+tableColumns)
	add(definitionStep, "create table b "+tableColumns)
	add(definitionStep, "create table p "+tableColumns+" partition by range (k)")
	add(definitionStep, "create table p1 partition of p for values from (0) to (4)")
	add(definitionStep, "create table p2 partition of p for values from (4) to (20)")
	add(writeStep, "insert into a select g, 'a', g from generate_series(0, 5) g")
	add(writeStep, "insert into b select g, 'b', g from generate_series(1, 5, 2) g")
	add(writeStep, "insert into p select g, 'p', g from generate_series(2, 5) g")
	if s.IntN(2) == 0 {
		add(definitionStep, s.foreignKey())
	}
	if s.IntN(3) == 0 {
		add(definitionStep, "create view w as select k, v from {a|b|p}")
	}
	return steps
}

func (s *stepSource) foreignKey() string {
	if s.cascades {
		return "alter table {b|p} add constraint fk foreign key (k) references a on delete cascade"
	}
	return "alter table {b|p} add constraint fk foreign key (k) references a"
}

// statement returns a step that reads, writes or defines something.
func (s *stepSource) statement(definitionShare int) step {
	of := func(kind stepKind, mayWait bool, templates ...string) step {
		return step{kind: kind, sql: s.expand(s.oneOf(templates...)), mayWait: mayWait}
	}
	if s.IntN(100) < definitionShare {
		return of(definitionStep, true, append(definitions, s.foreignKey())...)
	}
	var next step
	switch choice := s.IntN(20); {
	case choice < 7:
		next = of(queryStep, false, queries...)
	case choice < 9:
		next = of(queryStep, false, catalogQueries...)
	case choice < 14:
		next = of(writeStep, true, pointWrites...)
	case choice < 16:
		next = of(writeStep, true, upserts...)
		next.readsLatest = true
	case choice < 18:
		next = of(writeStep, true, "delete from $t where k = $k returning *")
		next.readsLatest = s.cascades
	case choice < 19:
		next = of(writeStep, false, wideWrites...)
	default:
		next = of(writeStep, false, "insert into $t (k, v)")
		next.source = s.expand("select k + 10, v from {$t|$t|w} where k < $k")
	}
	return next
}

// randomInterleaving returns about so many steps of three connections, and then some that read all that is left.
func randomInterleaving(random *rand.Rand, length int) []step {
	s := &stepSource{Rand: random, cascades: random.IntN(3) == 0}
	steps, definitionShare := s.setUp(), []int{0, 10, 25, 40}[s.IntN(4)]
	connections, isOpen := []string{"a", "b", "c"}, map[string]bool{}
	for range length {
		name := s.oneOf(connections...)
		next := s.statement(definitionShare)
		switch choice := s.IntN(20); {
		case !isOpen[name] && choice < 8:
			next = step{kind: beginStep, isGuarded: s.IntN(4) > 0}
			next.sql = s.expand("begin isolation level " +
				"{read committed|read committed|repeatable read|repeatable read|serializable}")
			isOpen[name] = true
		case !isOpen[name] || choice > 5:
		case choice < 3:
			next, isOpen[name] = step{kind: commitStep, sql: "commit"}, false
		case choice == 3:
			next = step{kind: savepointStep, sql: "savepoint s"}
		case choice == 4:
			next = step{kind: rollbackToStep, sql: "rollback to s"}
		case s.IntN(2) == 0:
			next, isOpen[name] = step{kind: rollbackStep, sql: "rollback"}, false
		}
		next.connection = name
		steps = append(steps, next)
	}
	// The first round ends the wait of any connection that is then left for the second.
	for _, name := range append(connections, connections...) {
		steps = append(steps, step{connection: name, kind: commitStep, sql: "commit"})
	}
	for _, table := range []string{"a", "b", "c", "p", "p1", "p2"} {
		steps = append(steps, step{connection: defaultConnection, kind: queryStep, sql: "select * from " + table})
	}
	for _, sql := range catalogQueries {
		steps = append(steps, step{connection: defaultConnection, kind: queryStep, sql: sql})
	}
	return steps
}
