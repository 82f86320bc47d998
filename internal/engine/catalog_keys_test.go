package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"qserver/internal/catalog"
	"qserver/internal/catalog/rowsource"
	"qserver/internal/catalog/system"
	"qserver/internal/types"
)

var objectsOfEachKind = `create schema s; create type s.mood as enum ('low', 'high');
	create type pair as (a int, b text);
	create domain s.positive as int default 1 constraint same check (value > 0);
	create table t (id serial primary key, m s.mood[] default '{low}', p s.positive, constraint same check (id > 0));
	create table _t (a int generated always as identity unique); create table s.t (id int references public.t, x pair);
	create table ` + strings.Repeat("n", 62) + `a (); create table ` + strings.Repeat("n", 62) + `b ();
	create table p (k int primary key default 0 references t, check (k >= 0)) partition by range (k);
	create table s.p1 partition of p for values from (0) to (9) partition by hash (k);
	create table p11 partition of s.p1 for values with (modulus 1, remainder 0);
	create table r (k int references p); create index on p ((k + 1)); create sequence s.numbers;
	create view s.v as select id, 's.mood[]'::regtype from t; create materialized view m as select * from s.v;
	create index on m (id); create function s.f(a pair, b int default 1) returns s.mood return 'low'::s.mood;
	create function lower(int) returns int return 1; create temp table t (a int not null);
	comment on schema s is 'a'; comment on table p is 'b'; comment on column p.k is 'c'; comment on type pair is 'd';
	comment on constraint p_pkey on p is 'e'; comment on constraint same on public.t is 'f';
	comment on index p_pkey is 'g'; comment on function s.f is 'h'`

func (r *recorder) sorted(sql string) []string {
	r.t.Helper()
	return slices.Sorted(slices.Values(r.answer(sql)))
}

// Each value of each key must find the rows that a scan of the whole catalog has for it.
func TestCatalogKeysFindAllTheirRows(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run(objectsOfEachKind)
	tested := 0
	for relation := range catalog.All[*catalog.Relation](system.Objects()) {
		keyed, isKeyed := system.TableOf(relation).(rowsource.Keyed)
		for position, column := range relation.Columns {
			if !isKeyed || keyed.KeyValues(position) == 0 {
				continue
			}
			name := system.Namer{}.Qualified(relation)
			want := c.sorted(fmt.Sprintf("select x::text from %s x where %s is not null", name, column.Name))
			tests := []string{"x.%[1]s = k"}
			// Some ranges of names have all rows made, so the larger catalogs would take long.
			if column.Type.Rep == types.RepBytes && len(want) < 300 {
				tests = append(tests, "x.%[1]s >= k and x.%[1]s < k || '!'")
			}
			for _, test := range tests {
				// OFFSET keeps the subquery from becoming a join.
				got := c.sorted(fmt.Sprintf(`select y from (select distinct %[1]s k from %[2]s) keys,
					lateral (select x::text y from %[2]s x where `+test+` offset 0) found`, column.Name, name))
				if !slices.Equal(got, want) {
					t.Errorf("%s by %s: %d rows, want %d", name, fmt.Sprintf(test, column.Name), len(got), len(want))
				}
			}
			tested++
		}
	}
	if tested < 100 {
		t.Errorf("only %d keys were tested", tested)
	}
}

func TestCatalogLookUpsGiveWhatHashJoinsDo(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run(objectsOfEachKind)
	for _, sql := range []string{
		`select attname, typname from pg_type t, pg_attribute a, pg_class c
			where t.oid = atttypid and attrelid = c.oid and relname ~ '^(t|p1)$' and relname like 't%'`,
		`select attname, adnum from pg_attrdef right join pg_attribute on adrelid = attrelid and adnum = attnum
			where attrelid = 'public.t'::regclass or attrelid = 'p'::regclass`,
		`select conname from pg_constraint where conrelid in
			(select pg_partition_ancestors('p11') union all values ('p11'::regclass), (null))`,
		`select relname, (select count(*) from pg_index where indrelid = c.oid),
			exists (select from pg_inherits where inhparent = c.oid),
			(select max(description) from pg_description join pg_class k on k.oid = objoid where k.oid = c.oid)
			from pg_class c where relnamespace = 'public'::regnamespace`,
		`select relname from pg_class c where relname in ('t', 'p', 'm')
			and not exists (select from pg_constraint where conrelid = c.oid and contype = 'f')`,
		`select v, attname, nspname from unnest(array['p', 'none', null]::name[]) v
			left join (pg_class c join pg_attribute on attrelid = c.oid
				left join pg_namespace n on n.oid = relnamespace)
			on relname = v and attnum > 0`,
		`select k.column_name, u.table_name from information_schema.table_constraints c
			join information_schema.key_column_usage k using (constraint_schema, constraint_name)
			join information_schema.constraint_column_usage u using (constraint_name) where c.table_name = 't'`,
	} {
		if plan := strings.Join(c.sorted("explain "+sql), "\n"); !strings.Contains(plan, "Nested Loop") {
			t.Errorf("%s makes no look-up:\n%s", sql, plan)
		}
		got := c.sorted(sql)
		c.run("set qserver.disabled_rules = 'look_up_catalogs'")
		if want := c.sorted(sql); len(want) < 2 || !slices.Equal(got, want) {
			t.Errorf("%s gives %q, want %q", sql, got, want)
		}
		c.run("reset qserver.disabled_rules")
	}
}
