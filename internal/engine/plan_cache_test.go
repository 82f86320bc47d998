package engine

import (
	"testing"

	"qserver/internal/pgerr"
)

const planCacheSchema = `create schema first; create role reader; grant usage on schema first to reader;
	create table t (k int, v int); insert into t values (1, 10);
	create table p (k int) partition by range (k); create table p1 partition of p for values from (0) to (10);
	create function f(numeric) returns int language sql immutable as 'select 1';
	create domain small as int; create view shown as select k from t; create table other (k int);
	grant select on t, p, shown to reader`

const planCacheQuery = `set search_path = first, public; set role reader;
	prepare q as select f(t.k), t.v::small, (select count(*) from p), (select k from shown) from t`

func TestPlanIsKeptUnlessDDLAffectsIt(t *testing.T) {
	const same = "1|10|0|1"
	for _, test := range []struct {
		change, want string
		isKept       bool
		fails        pgerr.Code
	}{
		{change: "create temp table x (k int); drop table x", want: same, isKept: true},
		{change: "create table first.x (k int); alter table other add column v int", want: same, isKept: true},
		{change: "create index on other (k); grant select on other to reader; create role x", want: same, isKept: true},
		{change: "create function g() returns int language sql as 'select 1'", want: same, isKept: true},
		{change: "create index on t (k)", want: same},
		{change: "create table p2 partition of p default; insert into p values (11)", want: "1|10|1|1"},
		{change: "create table first.t as select 2 k, 20 v; grant select on first.t to reader", want: "1|20|0|1"},
		{change: "create function f(int) returns int language sql immutable as 'select 2'", want: "2|10|0|1"},
		{change: "create or replace view shown as select k + 1 k from t", want: "1|10|0|2"},
		{change: "alter domain small add check (value < 5)", fails: pgerr.CheckViolation},
		{change: "revoke select on p from reader", fails: pgerr.InsufficientPrivilege},
		{change: "create role x; alter view shown owner to x", fails: pgerr.InsufficientPrivilege},
		{change: "revoke usage on schema public from public", fails: pgerr.UndefinedTable},
		{change: "alter table t rename to x", fails: pgerr.UndefinedTable},
	} {
		t.Run(test.change, func(t *testing.T) {
			e := openEngine(t, Config{})
			owner, reader := connect(t, e), connect(t, e)
			owner.run(planCacheSchema)
			reader.run(planCacheQuery)
			reader.run("execute q", same, "SELECT 1")
			before := reader.statements["q"].Cached
			owner.run(test.change)
			if test.fails != "" {
				reader.fails(reader.Query("execute q"), test.fails)
				return
			}
			reader.run("execute q", test.want, "SELECT 1")
			if isKept := reader.statements["q"].Cached == before; isKept != test.isKept {
				t.Errorf("plan kept: %v, want %v", isKept, test.isKept)
			}
		})
	}
}
