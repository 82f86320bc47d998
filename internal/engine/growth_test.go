package engine

import (
	"fmt"
	"math"
	"runtime"
	"testing"
)

// allocatedOnce returns the bytes that some SQL allocates, as a measure of its work.
func (r *recorder) allocatedOnce(sql string) float64 {
	r.t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	r.run(sql)
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

// allocated takes the least of several runs, which leaves out the work of the background.
func (r *recorder) allocated(sql string) float64 {
	r.t.Helper()
	return min(r.allocatedOnce(sql), r.allocatedOnce(sql), r.allocatedOnce(sql))
}

func withObjects(t *testing.T, count int) *recorder {
	c := connect(t, openEngine(t, Config{}))
	c.run("begin; create type state as enum ('on')")
	for i := range count {
		c.run(fmt.Sprintf("create table t%d (id serial primary key, s state, n int check (n > 0))", i))
	}
	c.run(fmt.Sprintf(`commit; create table p (k int primary key, v int) auto partition by list (k) ();
		insert into p select g from generate_series(1, %d) g; create table r (k int references p);
		create table loose (like p)`, count))
	c.run("vacuum")
	return c
}

func TestWorkFollowsTheObjectsThatAStatementTouches(t *testing.T) {
	few, many := withObjects(t, 40), withObjects(t, 400)
	expect := func(limit float64, list ...string) {
		for _, sql := range list {
			if ratio := many.allocated(sql) / few.allocated(sql); ratio > limit {
				t.Errorf("ten times the objects take %.1f times the work for %s", ratio, sql)
			}
		}
	}
	expect(2,
		"select * from pg_attribute where attrelid = 't7'::regclass",
		"select * from pg_class where oid = any(array['t7'::regclass, 't8'])",
		"select * from pg_constraint where conrelid in (select pg_partition_ancestors('p_p7')) and contype = 'p'",
		"select * from information_schema.columns where table_name = 't7'",
		"create temp table x (k int primary key); insert into x values (1); drop table x",
		`create table x (s state default 'on'); select format_type(atttypid, -1), typname, obj_description(c.oid),
			(select pg_get_expr(adbin, adrelid) from pg_attrdef where adrelid = attrelid and adnum = attnum)
			from pg_type t join pg_attribute on atttypid = t.oid join pg_class c on c.oid = attrelid
			where relname ~ '^(x)$'; drop table x`,
		"select v from p join t7 on id = v where k = 7",
		"update p set v = 1 where k = 7",
		"insert into r values (7)",
		"begin; insert into p values (0); select * from p partition (p0); rollback",
		"alter table p attach partition loose for values in (0); alter table p detach partition loose",
		"create table x partition of p for values in (0); alter table p detach partition x; drop table x",
	)
	expect(15,
		`select (select relkind from pg_class where oid = typrelid),
			array(select relname from pg_class where reltype = t.oid) from pg_type t`,
		"alter table p add w int default 1; alter table p alter w type int8; alter table p drop w",
		"create index x on p (v); drop index x",
		"alter table p add constraint c foreign key (v) references p not valid; alter table p drop constraint c",
	)
}

func TestALongTransactionDoesNotRedoItsDDLWhenOthersCommitSome(t *testing.T) {
	work := func(count int) float64 {
		c := withObjects(t, count)
		other := connect(t, c.engine)
		c.run("begin; alter table p add w int; create table mine ()")
		other.run("create table theirs (); alter table t1 rename to renamed")
		bytes := math.Inf(1)
		for range 3 {
			other.run("create temp table x (); drop table x")
			bytes = min(bytes, c.allocatedOnce("select from mine, theirs, renamed"))
		}
		c.run("commit")
		other.run("select w from p, mine, theirs, renamed", "SELECT 0")
		return bytes
	}
	if ratio := work(400) / work(80); ratio > 2 {
		t.Errorf("five times the changes take %.1f times the work", ratio)
	}
}
