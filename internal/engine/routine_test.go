package engine

import (
	"fmt"
	"strings"
	"testing"

	"qserver/internal/pgerr"
)

func TestRaisedNoticesComeInOrderAndHeedTheirSetting(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run(`create function f(n int) returns int language plpgsql as $$
		begin raise debug 'd'; raise log 'l'; raise info 'i%', n; raise notice 'n'; raise warning 'w'; return n; end $$`)
	c.run("select f(g) from generate_series(1, 2) g",
		"INFO: i1", "NOTICE: n", "WARNING: w", "1", "INFO: i2", "NOTICE: n", "WARNING: w", "2", "SELECT 2")
	c.run("set client_min_messages = debug1; select f(1)",
		"SET", "DEBUG: d", "LOG: l", "INFO: i1", "NOTICE: n", "WARNING: w", "1", "SELECT 1")
	c.run("set client_min_messages = error; select f(1)", "SET", "INFO: i1", "1", "SELECT 1")
	c.run(`reset all; do $$ begin drop table if exists t; raise notice 'kept'; raise 'x'; exception when others then end $$`,
		"RESET", `NOTICE: table "t" does not exist, skipping`, "NOTICE: kept", "DO")
}

func TestNoHandlerOutlastsATimeout(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run(`create function twice(n int) returns int language plpgsql as $$
		begin if n = 0 then return 0; end if; return twice(n - 1) + twice(n - 1); end $$`)
	c.run("set statement_timeout = 20")
	for _, statements := range []string{
		"loop end loop;",
		"loop begin perform pg_sleep(60); exception when others or query_canceled then end; end loop;",
		"for r in select generate_series(1, 1e12::bigint) loop end loop;",
		"perform twice(100);",
		"loop commit; end loop;",
	} {
		err := c.fails(c.Query("do $$ declare r record; begin "+statements+" end $$"), pgerr.QueryCanceled)
		if !strings.Contains(err.Message, "statement timeout") {
			t.Errorf("%s: got %q", statements, err.Message)
		}
	}
}

func TestRoutinesStayWithinTheMemoryLimit(t *testing.T) {
	c := connect(t, openEngine(t, Config{MemoryLimit: 16 << 20}))
	c.run(`create function wide(top int) returns setof text language plpgsql as $$
		begin for i in 1..top loop return next repeat('x', 10000) || i; end loop; end $$`)
	c.run("select count(*), min(right(w, 4)) from wide(4000) w", "4000|1000", "SELECT 1")
	c.run("select length(wide(4000)) limit 1", "10001", "SELECT 1")
	c.run(`do $$ declare t text; n int := 0; begin
		for t in select repeat('y', 10000) || g from generate_series(1, 4000) g loop n := n + 1; if n = 1 then commit; end if;
		end loop; assert n = 4000; end $$`)
	for _, statements := range []string{
		"loop t := t || t; end loop;", "loop a := a || repeat(t, 1000); end loop;", "a[100000000] := t; a[1] := t;",
	} {
		c.fails(c.Query("do $$ declare t text := 'x'; a text[]; begin "+statements+" end $$"), pgerr.OutOfMemory)
	}
}

func TestDeepExpressionsCountTowardTheDepthOfCalls(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run(fmt.Sprintf("create function f() returns int language plpgsql as $$ begin return f()%s; end $$",
		strings.Repeat(" + 1", 2000)))
	if err := c.fails(c.Query("select f()"), pgerr.StatementTooComplex); strings.Count(err.Context, "\n") > 500 {
		t.Error("only the number of calls bounded the stack")
	}
}

func TestMaintenanceRunsATablesFunctionsAsItsOwner(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run(`create role ann; create table t (a int); insert into t values (1); alter table t owner to ann;
		create function f(a int) returns int language plpgsql immutable as $$ begin raise info '%', current_user; return a; end $$`)
	c.run("create index i on t (f(a))", "INFO: ann", "CREATE INDEX")
	c.run("reindex table t", "INFO: ann", "REINDEX")
}

func TestNoFunctionReadsATableThatIsHalfRewritten(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run(`create table t (a int); insert into t values (1);
		create function f() returns bigint language plpgsql as 'begin return (select count(*) from t); end'`)
	c.fails(c.Query("alter table t add b bigint default f()"), pgerr.FeatureNotSupported)
	c.run("alter table t add check (f() = 1); table t", "ALTER TABLE", "1", "SELECT 1")
}

func TestAtomicBodiesAreShownWithTodaysNames(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run(`create table t (a int, b int); create procedure p(x int) begin atomic
		insert into t (a) values (x); update t set a = t.a + 1; end;
		alter table t rename to u; alter table u rename b to c`)
	c.run("select pg_get_function_sqlbody('p'::regproc)",
		"BEGIN ATOMIC\n INSERT INTO u AS t (a) VALUES (x);\n UPDATE u AS t SET a = t.a + 1;\nEND", "SELECT 1")
	c.fails(c.Query("alter table u rename a to z"), pgerr.FeatureNotSupported)
}

func BenchmarkPLpgSQL(b *testing.B) {
	for name, statement := range map[string]string{
		"assign":    "s := s + i;",
		"text":      "if i % 2 = 0 then t := 'a' || i; end if;",
		"element":   "a[i % 1000] := i; s := s + a[i % 1000];",
		"call":      "s := next_of(s);",
		"handler":   "begin s := s + 1; exception when others then end;",
		"look-up":   "select v into s from pairs where k = 1;",
		"insert":    "insert into log values (i);",
		"execute":   "execute 'select $1' into s using i;",
		"per-query": "if i % 1000 = 0 then perform sum(next_of(g)) from generate_series(1, 1000) g; end if;",
	} {
		b.Run(name, func(b *testing.B) {
			c := connect(b, openEngine(b, Config{}))
			c.run(`create table log (i int); create table pairs (k int primary key, v int); insert into pairs values (1, 1);
				create function next_of(n bigint) returns bigint language plpgsql as 'begin return n + 1; end'`)
			b.ResetTimer()
			c.run(fmt.Sprintf("do $$ declare s bigint := 0; t text; a int[]; begin for i in 1..%d loop %s end loop; end $$",
				b.N, statement))
		})
	}
}

func TestADroppedDefinerLendsNoSuperusersRights(t *testing.T) {
	e := openEngine(t, Config{})
	c, other := connect(t, e), connect(t, e)
	c.run(`create role eve; grant create on schema public to eve; set role eve;
		create function f() returns text language sql security definer as 'select current_user'`)
	c.run("begin isolation level repeatable read; select f()", "BEGIN", "eve", "SELECT 1")
	other.run("drop function f")
	c.run("select f()", "eve", "SELECT 1")
}
