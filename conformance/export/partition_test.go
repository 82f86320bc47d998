package export

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestHostileKeys(t *testing.T) {
	c := serve(t)
	script, want, files := "", []string{}, 0
	for i, count := range c.exportKeys() {
		script += fmt.Sprintf("select %d, count(*) from 'keys%[1]d/*/*.parquet' where hex(k::text) is not distinct from hex;", i)
		want, files = append(want, fmt.Sprintf("%d|%d", i, count)), files+count
	}
	same(t, "keys that DuckDB reads back", c.duckdb(script), want...)
	written := tree(t, filepath.Dir(c.files))
	for _, name := range written {
		if matches, _ := filepath.Match("files/keys*/k=*/part-00000.parquet", name); !matches {
			t.Errorf("%q is out of place", name)
		}
	}
	if len(written) != files {
		t.Errorf("got %d files, want %d", len(written), files)
	}
}

func TestEqualKeysShareAFolderUnderAnySettings(t *testing.T) {
	c := serve(t)
	c.exportTypedKeys()
	for i, key := range typedKeys {
		var want []string
		for _, folder := range key.folders {
			want = append(want, "k="+folder+"/part-00000.parquet")
		}
		same(t, key.sqlType, tree(t, c.path(fmt.Sprint("typed", i))), want...)
	}
}

func TestEmptyKeyStaysInTheFiles(t *testing.T) {
	c := serve(t)
	c.exportEmptyKeys()
	same(t, "files", tree(t, c.path("empty")), "__k=%5F_EMPTY__/_k=4/part-00000.parquet", "__k=__EMPTY__/_k=1/part-00000.parquet",
		"__k=__HIVE_DEFAULT_PARTITION__/_k=2/part-00000.parquet", "__k=a/_k=3/part-00000.parquet")
	same(t, "notices", c.notices, `column "k" has an empty string, so it was exported in the files`)
	same(t, "rows that DuckDB reads", c.duckdb("select k, _k, v from 'empty/**/*.parquet' order by v"), emptyKeyRows...)
	c.run("select * from read_parquet('empty') order by v", emptyKeyRows...)
	c.run("select v from read_parquet('empty') where k = ''", "1")

	c.run("create type blank as enum ('a', '')")
	for i, sqlType := range []string{"blank", "bpchar", `"char"`, "name"} {
		c.run(fmt.Sprintf("copy (select ''::%s k, 1 v) to 'x%d' (format parquet, partition_by (k))", sqlType, i))
		c.run(fmt.Sprintf("select k::text = '', * from read_parquet('x%d')", i), "t||1")
	}
}

var emptyKeyRows = []string{"|1|1", "NULL|2|2", "a|3|3", "__EMPTY__|4|4"}

func (c *client) exportEmptyKeys() {
	c.run(`copy (select k, v as _k, v from (values ('', 1), (null, 2), ('a', 3), ('__EMPTY__', 4)) t (k, v))
		to 'empty' (format parquet, partition_by (k, _k))`)
}

func TestNamesOfKeysAreEscaped(t *testing.T) {
	c := serve(t)
	c.run(`copy (select 1 as "../a", null::int as "b=c", 3 as v) to 'x' (format parquet, partition_by ("../a", "b=c"))`)
	same(t, "files", tree(t, c.files), "x/%2E.%2Fa=1/b%3Dc=__HIVE_DEFAULT_PARTITION__/part-00000.parquet")
}

func TestManyPartitionsInLittleMemory(t *testing.T) {
	c := serve(t, "--memory-limit", "64MB")
	c.run(`set qserver.work_memory = '256kB';
		copy (select i * 7919 % 40 as a, i * 104729 % 31 as b, i, i / 4.0 as n from generate_series(1::int8, 100000) i)
		to 'x' (format parquet, partition_by (a, b))`, "COPY 100000")
	same(t, "files, row groups and right rows", c.duckdb(`select count(distinct file_name), count(*) from parquet_metadata('x/**/*.parquet') where column_id = 0;
		select count(distinct i) from 'x/**/*.parquet' where a = i * 7919 % 40 and b = i * 104729 % 31 and n * 4 = i`), "1240|1240", "100000")
}

func TestWhatCanBeExported(t *testing.T) {
	c := serve(t)
	c.run(`create table t (k int, v int, twice int generated always as (2 * v) stored) partition by list (k);
		create table t1 partition of t for values in (1); create table t2 partition of t default;
		insert into t values (1, 10), (2, 20); create view v as table t; create materialized view m as table t`)
	for _, name := range []string{"t", "v", "m"} {
		c.run(fmt.Sprintf("copy %s to '%[1]s' (format parquet)", name), "COPY 2")
		same(t, name, c.duckdb(fmt.Sprintf("from '%s/*.parquet' order by k", name)), "1|10|20", "2|20|40")
	}
	c.run("copy t (twice, k) to 'some.parquet' (format parquet, partition_by (k))")
	c.run("copy (delete from t returning v) to 'gone.parquet' (format parquet)", "COPY 2")
	c.run("copy t to 'empty' (format parquet, partition_by (k))", "COPY 0")
	same(t, "rows", c.duckdb("from 'some.parquet/k=2/*.parquet'; select sum(v) from 'gone.parquet'; select column_name from (describe from 'empty/*.parquet')"),
		"40|2", "30", "k", "v", "twice")
}

func TestRefusals(t *testing.T) {
	c := serve(t)
	c.run("create table t (k text, v int); insert into t values ('a', 1); create sequence s")
	for sql, code := range map[string]string{
		"t to 'x' (format parquet, partition_by (k, v))":                          "42P16",
		"t to 'x' (format parquet, partition_by (k, k))":                          "42701",
		"t (v) to 'x' (format parquet, partition_by (k))":                         "42703",
		"t to 'x' (format parquet, partition_by *)":                               "22023",
		"t to 'x' (format parquet, compression lzo)":                              "22023",
		"t to 'x' (format parquet, header)":                                       "42601",
		"t to 'x' (delimiter ',', format parquet)":                                "42601",
		"t to 'x' (format csv, partition_by (k))":                                 "42601",
		"t to 'x' (compression zstd)":                                             "42601",
		"t to stdout (format parquet, partition_by (k))":                          "0A000",
		"t from 'x' (format parquet, partition_by (k))":                           "22023",
		"s to 'x' (format parquet)":                                               "42809",
		"(select) to 'x' (format parquet)":                                        "42P16",
		`(select 1 a, 2 "A") to 'x' (format parquet)`:                             "42701",
		"(select repeat('/', 85) k, 1 v) to 'x' (format parquet, partition_by k)": "54000",
		"(select interval '1' k, 1 v) to 'x' (format parquet, partition_by k)":    "0A000",
		"(select '1'::jsonb k, 1 v) to 'x' (format parquet, partition_by k)":      "0A000",
		"t to program 'true'":                                                     "0A000",
	} {
		c.fails("copy "+sql, code)
	}
	c.fails("copy (select generate_series(1, 1e12::int8) k, 1 v) to 'x' (format parquet, partition_by k)", "54000")
	same(t, "files", tree(t, c.files))
}

func TestParquetToTheClient(t *testing.T) {
	c := serve(t)
	var sent strings.Builder
	_, err := c.conn.CopyTo(t.Context(), &sent, "copy (select 1.5 as n) to stdout (format parquet)")
	must(t, err)
	c.write("sent.parquet", sent.String())
	same(t, "rows", c.duckdb("from 'sent.parquet'"), "1.5")
}
