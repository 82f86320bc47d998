package main

import (
	"fmt"
	"os"
)

func manyTables() population {
	create := func(count int) []string {
		list := []string{"begin", "create type state as enum ('on', 'off')"}
		for i := range count {
			list = append(list, fmt.Sprintf(`create table t%[1]d (
				id serial primary key, parent int references t%[2]d, name text not null default 'none', s state,
				made timestamptz default now(), amount numeric(10, 2) check (amount >= 0),
				a int, b int, c text, d text)`, i, max(i-1, 0)),
				fmt.Sprintf("create index on t%d (name)", i), fmt.Sprintf("comment on table t%d is 'a table'", i))
		}
		return append(list, "commit")
	}
	return population{noun: "tables", few: 500, create: create, steps: []growthStep{
		{"One table's pg_attribute", onOne, statements("select * from pg_attribute where attrelid = 't70'::regclass")},
		{`psql's \d+`, onOne, program("psql", "-X", "-v", "ON_ERROR_STOP=1", "-c", `\d+ t70`)},
		{"A driver's list of columns", onOne, statements(driverColumns)},
		{"information_schema's columns and keys", onOne, statements(standardColumns, standardKeys)},
		{"Create, fill and drop a temporary table", onOne, statements(
			"create temp table x (k int primary key, v text)", "insert into x values (1, 'a')", "drop table x")},
		{"Create, describe and drop a table", onOne, statements(
			"create table x (k serial primary key, s state, t int references t70)",
			"select format_type(atttypid, atttypmod) from pg_attribute where attrelid = 'x'::regclass",
			"drop table x")},
		{"pg_dump", onAll, program("pg_dump", "-f", os.DevNull)},
	}}
}

const (
	driverColumns = `select n.nspname, c.relname, a.attname, t.typtype, pg_get_expr(d.adbin, d.adrelid), s.description
		from pg_namespace n join pg_class c on c.relnamespace = n.oid join pg_attribute a on a.attrelid = c.oid
		join pg_type t on a.atttypid = t.oid left join pg_attrdef d on a.attrelid = d.adrelid and a.attnum = d.adnum
		left join pg_description s on c.oid = s.objoid and a.attnum = s.objsubid
		where a.attnum > 0 and not a.attisdropped and n.nspname like 'public' and c.relname like 't70'`
	standardColumns = `select * from information_schema.columns where table_schema = 'public' and table_name = 't70'`
	standardKeys    = `select c.constraint_type, k.column_name, u.table_name from information_schema.table_constraints c
		join information_schema.key_column_usage k using (constraint_schema, constraint_name)
		join information_schema.constraint_column_usage u using (constraint_schema, constraint_name)
		where c.table_name = 't70'`
)

func manyPartitions() population {
	create := func(count int) []string {
		return []string{
			`create table readings (ts timestamp, device int, v float8, note text default '', primary key (device, ts))
				auto partition by range (date_trunc(ts, 'hour')) ()`,
			// This leaves room for the partition that some steps add, since a table has at most 10,000.
			fmt.Sprintf(`insert into readings select timestamp '2020-01-01' + h * interval '1 hour', d, d
				from generate_series(1, %d) h, generate_series(1, 10) d`, count-1),
			"create table devices as select d device, 'device ' || d as name from generate_series(1, 10) d",
			"create table loose (like readings)",
		}
	}
	const (
		hour  = "ts >= '2020-01-02 00:00' and ts < '2020-01-02 01:00'"
		bound = "for values from ('2019-01-01 00:00') to ('2019-01-01 01:00')"
		put   = "insert into readings values ('%s', 1, 0) on conflict (device, ts) do update set v = readings.v + 1"
	)
	alter := func(action string) string { return "alter table readings " + action }
	return population{noun: "partitions", few: 1000, create: create, steps: []growthStep{
		{"Query one partition", onOne, statements("select avg(v) from readings where " + hour)},
		{"Join one partition", onOne, statements(
			"select name, v from readings join devices using (device) where " + hour)},
		{"INSERT into one", onOne, statements(fmt.Sprintf(put, "2020-01-02"))},
		{"UPDATE one", onOne, statements("update readings set v = v + 1 where device = 1 and " + hour)},
		{"Add an AUTO partition, query and drop it", onOne, statements(fmt.Sprintf(put, "2019-01-01"),
			"select avg(v) from readings where ts = '2019-01-01'", alter("drop partition p20190101000000"))},
		{"Create and drop a partition", onOne, statements(
			"create table x partition of readings "+bound, "drop table x")},
		{"Attach and detach one", onOne, statements(
			alter("attach partition loose "+bound), alter("detach partition loose"))},
		{"Add and drop a column", onAll, statements(alter("add column w int default 0"), alter("drop column w"))},
		{"Add and drop a check", onAll, statements(
			alter("add constraint c check (v >= 0)"), alter("drop constraint c"))},
		{"Create and drop an index", onAll, statements("create index x on readings (v)", "drop index x")},
		{"pg_dump's schema", onAll, program("pg_dump", "--schema-only", "-f", os.DevNull)},
	}}
}
