package engine

import (
	"testing"

	"qserver/internal/pgerr"
)

func TestUpdatableViewsAreRestoredUpdatable(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	for _, view := range []struct{ written, restated string }{
		{
			"(p, q) as select a, b lbl from t order by lbl, a",
			"select a AS p, b AS q from t t(a, b, unused_1, c) order by 2, 1",
		},
		{"(b, a) as select * from t", "select a AS b, b AS a from t t(a, b, unused_1, c)"},
		{"(x, y) as table t", "SELECT a AS x, b AS y FROM t t(a, b, unused_1, c)"},
		{
			`(b) as select a + 1 as "A", a from t order by b`,
			"select a + 1 AS b, a from t t(a, b, unused_1, c) order by t.b",
		},
		{"as select a, b as c from t", "select a, b as c from t t(a, b, unused_1, unused_2)"},
	} {
		c.run("begin; create table t (a int, b int); insert into t values (1, 2); create view v " + view.written)
		c.run("alter table t rename a to z; alter table t add a int, add c int")
		c.run("select pg_get_viewdef('v')", " "+view.restated+";", "SELECT 1")
		c.run("create view restored as " + view.restated + " with check option")
		c.run("select to_json(v)::text = to_json(restored)::text from v, restored", "t", "SELECT 1")
		c.run("delete from restored", "DELETE 1")
		c.run("rollback")
	}
}

func TestStaleStatementsNameTheRoutinesThatDriversRetryOn(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run("create table t (a int); prepare add as insert into t values ($1); prepare read as table t")
	c.run("alter table t alter a type uuid using null")
	for sql, want := range map[string]string{
		"execute add(1)": "transformAssignedExpr", "execute read": "RevalidateCachedQuery",
		"execute gone": "FetchPreparedStatement",
	} {
		if err := c.Query(sql); err == nil || pgerr.From(err).Routine != want {
			t.Errorf("%s: got %#v, want an error of %s", sql, err, want)
		}
	}
}

// pg_dump reads definitions, and its script makes them, under an empty search path.
func TestDefinitionsNeedNoNameOfAQuotedBody(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run(`create table t (a int); insert into t values (1);
		create function total() returns bigint language sql as 'select sum(a) from t';
		create function whole() returns setof t stable language sql as 'table t';
		create function inc(int) returns int immutable language sql as 'select $1 + 1';
		create function twice(int) returns int immutable language sql as 'select inc(inc($1))';
		create table u (a int check (twice(a) > 0), b int default twice(1)); create index i on u (twice(a));
		set search_path = ''`)
	for _, query := range []string{"select public.total()", "select a from public.whole()"} {
		c.run("create view public.v as " + query)
		c.run("select pg_get_viewdef('public.v')", " "+query+";", "SELECT 1")
		c.run("begin; set local search_path = public")
		c.run("table v", "1", "SELECT 1")
		c.run("drop view v; commit")
	}
	c.run("create view public.w as select a from public.t where a < public.total() with check option")
	c.run("create materialized view public.m as select public.total() with no data")
	c.run("create view public.over_empty as select total from public.m")
	c.run("select pg_get_viewdef('public.over_empty')", " select total from public.m;", "SELECT 1")
	c.run("select pg_get_constraintdef(oid) ~ 'public.twice' from pg_constraint where conrelid = 'public.u'::regclass",
		"t", "SELECT 1")
	c.run("select pg_get_expr(adbin, adrelid) from pg_attrdef", "public.twice(1)", "SELECT 1")
	c.run("select pg_get_indexdef('public.i'::regclass) ~ 'public.twice'", "t", "SELECT 1")
	c.run("create table public.restored (a int check (public.twice(a) > 0), b int default public.twice(1))")
	c.run("reset search_path")
	c.run("insert into restored (a) values (0) returning b", "3", "INSERT 0 1")
}

func TestViewThatNoLongerBindsHasADefinition(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run(`create table t (ts timestamp);
		create function bucket(timestamp) returns timestamp immutable language sql return $1;
		create view v (b) as select bucket(ts) from t group by 1;
		create or replace function bucket(timestamp) returns timestamp immutable language sql
			return date_bin_gapfill(interval '1 day', $1)`)
	c.run("select pg_get_viewdef('v')", " SELECT b FROM (select bucket(ts) from t group by 1) v(b);", "SELECT 1")
}
