package engine

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Columns that rise with n let blocks pass or fail a filter whole. No column has two forms of one value in two blocks.
const measuresOfN = `n, n / 5000,
	case when n between 4000 and 9000 then null else (n * 7919) % 1000 end,
	case when n = 11111 then 'NaN' when n = 3 then '-0' when n % 9 > 0 then n / 8.0 end::float8,
	case when n < 6000 then round(n / 7.0, 1) when n = 15000 then 'NaN' else round(n / 7.0, 3) end,
	case when n < 7000 then 'a' || n / 3000 else 'a long prefix ' || 30000 - n end,
	(n / 1000 || ' ')::char(4), n * interval '1 hour' - n % 2 * interval '1 month'`

func TestStatisticsGiveTheAnswersOfAScan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pick := func(choices ...string) string {
		return strings.ReplaceAll(choices[random.IntN(len(choices))], "N_", fmt.Sprint(random.IntN(22000)))
	}
	for _, definition := range []string{
		"", "; create index on t (i, n)",
		` partition by range (n); create table t0 partition of t for values from (minvalue) to (9000);
			create table t1 partition of t default`,
	} {
		c, columns := connect(t, openEngine(t, Config{})), strings.Fields("n g i f d s b v")
		c.run("create table t (n int, g int, i int, f float8, d numeric, s text, b char(4), v interval)" + definition)
		for _, change := range []string{
			"select 1",
			"insert into t select " + measuresOfN + " from generate_series(1, 12000) n",
			"insert into t select " + measuresOfN + " from generate_series(12001, 21000) n",
			"vacuum",
			"alter table t add added int default 7, add absent text",
			"delete from t where n in (1, 21000, 11111) or n between 6000 and 8500",
			"update t set g = -1, added = null, absent = 'x', s = 'z', f = null where n in (2, 10000, 20999)",
			"vacuum",
			"begin; insert into t (n, g, d, added) values (30000, 9, 1e30, 8); delete from t where n = 2",
			"update t set n = 0, i = null where n = 30000 or n = 15000",
			"rollback",
		} {
			if c.run(change); strings.HasPrefix(change, "alter") {
				columns = append(columns, "added", "absent")
			}
			for range 25 {
				var calls []string
				for range 1 + random.IntN(3) {
					calls = append(calls, pick("min(", "max(", "min(", "max(", "count(")+pick(columns...)+")")
				}
				list := strings.Join(calls, ", ") + pick("", "", "", ", count(*)", ", count(1)")
				where := pick("true", "true", "true", "n > N_", "n <= N_ and g <> 1", "g in (0, 3)", "g = 2",
					"i is null", "i is not null", "i < 990", "f >= N_ / 8.0::float8", "d < N_ / 7.0", "s = 'a1'",
					"s < 'a2'", "s <> 'a0'", "s > 'a long prefix N_'", "s <= 'a long pz'", "b = '3'", "n = null",
					pick(columns...)+" is null")
				scanned := fmt.Sprintf("select %s from (select * from t where %s offset 0) t", list, where)
				if err := c.Query(scanned); err != nil {
					t.Fatal(err)
				}
				want, sql := c.lines, fmt.Sprintf("select %s from t where %s", list, where)
				c.lines = nil
				if err := c.Query(sql); err != nil || !slices.Equal(c.lines, want) {
					t.Fatalf("after %s: %s gave %v, %v; want %v", change, sql, c.lines, err, want)
				}
				c.lines = nil
			}
		}
	}
}

func TestStatisticsLeaveFewRowsToRead(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run(`create table t as select n, n % 3 / 2.0::float8 as f, 'k' || n % 5 as s from generate_series(1, 20 * 2048) n;
		create table e as select n, case when n < 20000 then 1.0 else 1.00 end as d,
			case when n < 20000 then 0 else '-0'::float8 end as f from generate_series(1, 30000) n`)
	rowsRead := regexp.MustCompile(`Scan on t .*rows=(\d+)`)
	for _, step := range []struct{ sql, answer, read string }{
		{"select count(*), count(s) from t", "40960|40960", "0"},
		{"select max(n), min(f), max(s) from t", "40960|0|k4", "2048"},
		{"select count(*) from t where n > 2000", "38960", "48"},
		{"select min(n), max(n) from t where n between 2048 and 8192", "2048|8192", "4097"},
		{"delete from t where n = 40960", "", ""},
		{"select count(*), max(n) from t", "40959|40959", "4095"},
	} {
		if step.read == "" {
			c.run(step.sql)
			continue
		}
		c.run(step.sql, step.answer, "SELECT 1")
		err := c.Query("explain (analyze, costs off, timing off) " + step.sql)
		if match := rowsRead.FindStringSubmatch(strings.Join(c.lines, "\n")); match == nil || match[1] != step.read {
			t.Errorf("%s should read %s rows: %q", step.sql, step.read, c.lines)
		}
		c.ok(err)
	}
	// Of equal values, PostgreSQL gives the last.
	c.run("select min(d), max(d), min(f), max(f) from e", "1.00|1.00|-0|-0", "SELECT 1")
	c.run("select (select count(*) from t where n > least(o, 1 / o)) from (values (1), (2)) v (o)",
		"40958", "40959", "SELECT 2")
}
