package engine

import "testing"

// A dump is restored with an empty search path, where an operator with no schema would compare citext as text.
func TestViewsWithExtensionClausesKeepTheirOperators(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run(`create extension citext; create table t (n int, e citext, v int); insert into t values (1, 'Ab', 1);
		create function restore() returns void language plpgsql set search_path = '' as
		$$ begin execute 'create view public.restored as ' || pg_get_viewdef('public.v'); end $$`)
	for _, condition := range []string{
		"e in ('aB', 'z')", "e in ('aB')", "not (e) NOT IN ('aB', (e))", "e not in ('aB', 'z') is false",
		"e like 'a_'", "e like 'a!B' escape '!'", "e not like 'a%' is false", "e similar to 'a(B|c)'",
		"e between 'aA' and 'aC'", "e between symmetric 'aC' and 'aA'", "e not between 'aA' and 'aC' is false",
		"e = 'a' || 'B'::citext is not null and e = ('a' || 'B')::citext", "(array[e])[1] in ('aB')",
		"e = any (array['aB'::citext]) and e in ('aB')", "(e, n) in (('aB', 1), ('z', 2))",
		"(e, n) in (select 'aB'::citext, 1)", "(e, n) >= ('aB', 1)",
		"e in (select 'aB'::citext fill method previous)", "e not in (select 'aB'::citext) is false",
		"e >= all ((select 'aB'::citext from public.t where e like 'a%'))",
		"case when e in ('aB') then e end in ((select e from t where e like 'a_' fill method next)) and e like 'a%'",
		"lag(e, 0) ignore nulls over () in ('aB', 'z')",
		"e between 'aA' and case when '2020-01-01'::timestamp without time zone is not null then 'aC'::citext end",
	} {
		t.Log(condition)
		c.run("begin; create view v as select " + condition + " as holds, v from t fill method previous")
		c.run("select restore()")
		c.run("select v.holds and restored.holds from v, restored", "t", "SELECT 1")
		c.run("rollback")
	}
}

func TestDurationsInProceduralBodies(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run(`create function filled() returns setof int language plpgsql as $$ begin return query select v from (
		select * from (values (timestamp '2020-01-01', 1), ('2020-01-01 01:00', null), ('2020-01-01 02:00', null))
		r (ts, v) fill method previous time_bound 1h30m) f; end $$`)
	c.run("select count(v), count(*) from filled() v", "2|3", "SELECT 1")
}
