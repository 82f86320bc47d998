package export

import (
	"fmt"
	"strings"
	"testing"
)

func TestDuckDBReadsEveryType(t *testing.T) {
	c := serve(t)
	c.exportSamples()
	script, want := "create view e as from 'samples/*/*.parquet';", []string{}
	for i, s := range samples {
		// The second count goes through a filter, which trusts the statistics.
		script += fmt.Sprintf("select %s, any_value(typeof(c%d)), count(*) filter (c%[2]d is not distinct from %s) from e;\n", quote(s.sqlType), i, s.expected(s.duckdb, quote))
		want = append(want, fmt.Sprintf("%s|%s|%d", s.sqlType, s.duckdb.typeName, sampleRows))
		for id := range s.values {
			script += fmt.Sprintf("select 'c%d', id from e where id = %d and c%[1]d = cast(%[3]s as %s);\n", i, id, s.expression(id, s.duckdb, quote), s.duckdb.typeName)
			want = append(want, fmt.Sprintf("c%d|%d", i, id))
		}
	}
	same(t, "types and equal rows", c.duckdb(script), want...)
}

func TestWhatHasNoTypeOfItsOwn(t *testing.T) {
	c := serve(t)
	c.run(`copy (select 'a' as unknown, null as nothing, pg_sleep(0) as void, 'pg_class'::regclass, '1 2'::int2vector, row(1, 'x'::text), row() as empty)
		to 'odd.parquet' (format parquet)`)
	same(t, "the row", c.duckdb("from 'odd.parquet'"), "a|NULL||pg_class|1 2|{'f1': 1, 'f2': x}|()")
	c.run("select pg_typeof(int2vector), int2vector, regclass from read_parquet('odd.parquet')", "int2vector|1 2|pg_class")
	for _, catalog := range []string{"pg_class", "pg_attribute", "pg_proc", "pg_index"} {
		c.run(fmt.Sprintf("copy %s to '%[1]s' (format parquet)", catalog))
		same(t, catalog, c.duckdb(fmt.Sprintf("select count(*) from '%s/*.parquet'", catalog)), c.run("select count(*) from "+catalog)...)
		c.run(fmt.Sprintf("select count(r::text) from read_parquet('%s') r", catalog), c.run("select count(*) from "+catalog)...)
	}
}

func TestNoValueChangesSilently(t *testing.T) {
	c := serve(t)
	c.fails("copy (select 'NaN'::numeric(5,2)) to 'x' (format parquet)", "22003")
	c.fails("copy (select array['294276-01-01'::timestamp]) to 'x' (format parquet)", "22008")
	c.run("copy (select 'NaN'::numeric n, 'infinity'::date d, 1.5 fine) to 'x' (format parquet)")
	same(t, "notices", c.notices,
		`values of column "n" were exported as strings`, `infinite values of column "d" were exported as the farthest that Parquet has`)
}

func TestLastRowSettlesTheSchemaOfAllFiles(t *testing.T) {
	c := serve(t)
	const rows = "(select i % 3 as k, case i when 10000 then 0.00001 else i end as n from generate_series(1, 10000) i)"
	c.run("copy " + rows + " to 'parts' (format parquet, partition_by k); copy " + rows + " to 'one.parquet' (format parquet)")
	same(t, "scales", c.duckdb("select scale, count(*) from parquet_schema('**/*.parquet') where name = 'n' group by all"), "5|4")
	same(t, "sums", c.duckdb("select sum(n) from 'parts/*/*.parquet'; select sum(n) from 'one.parquet'"), "49995000.00001", "49995000.00001")
}

func TestManyRowsInEachCompression(t *testing.T) {
	c := serve(t)
	c.run(`create table t as select i, nullif(i % 7, 0) as few, md5(i::text) as s, case when i % 5 > 0 then array[i, null, i % 3] end as a
		from generate_series(1, 140000) i`)
	for name, codec := range map[string]string{"snappy": "SNAPPY", "zstd": "ZSTD", "gzip": "GZIP", "none": "UNCOMPRESSED"} {
		c.run(fmt.Sprintf("copy t to '%s.parquet' (format parquet, compression %[1]s)", name), "COPY 140000")
		same(t, name, c.duckdb(strings.ReplaceAll(`
			select count(*) from read_parquet('FILE', file_row_number = true) where i = file_row_number + 1 and s = md5(i::text)
				and few is not distinct from nullif(i % 7, 0) and a is not distinct from case when i % 5 > 0 then [i, null, i % 3] end;
			select compression, count(*), min(stats_min_value::int), max(stats_max_value::int) from parquet_metadata('FILE') where column_id = 0 group by all`,
			"FILE", name+".parquet")), "140000", codec+"|2|1|140000")
	}
}
