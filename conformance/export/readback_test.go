package export

import (
	"fmt"
	"strings"
	"testing"
)

func TestQserverReadsEveryType(t *testing.T) {
	c := serve(t)
	c.exportSamples()
	c.run("create table read as select * from read_parquet('samples'); create table loaded (like samples)")
	const (
		typeOf    = "select format_type(atttypid, atttypmod) from pg_attribute where attrelid = '%s'::regclass and attname = 'c%d'"
		differing = "select %s, %s from samples a full join %s b using (id, part) where %[1]s is distinct from %[2]s"
	)
	for i, s := range samples {
		a, b := fmt.Sprint("a.c", i), fmt.Sprint("b.c", i)
		if strings.HasPrefix(s.sqlType, "pair") {
			c.run(fmt.Sprintf(differing, "to_jsonb("+a+")", b, "read"), []string{}...)
			continue
		}
		// The scale of a bare numeric may change. All else must print as it did.
		if s.sqlType != "numeric" && s.sqlType != "numeric[]" {
			a, b = a+"::text", b+"::text"
		}
		if s.sqlType != "mood" {
			c.run(fmt.Sprintf(typeOf, "read", i), c.run(fmt.Sprintf(typeOf, "samples", i))...)
		}
		c.run(fmt.Sprintf("truncate loaded; copy loaded (id, part, c%d) from 'samples' (format parquet)", i))
		for _, table := range []string{"read", "loaded"} {
			c.run(fmt.Sprintf(differing, a, b, table), []string{}...)
		}
	}
}

func TestQserverReadsKeys(t *testing.T) {
	c := serve(t)
	for i, count := range c.exportKeys() {
		c.run(fmt.Sprintf("select count(*) from read_parquet('keys%d') where upper(encode(convert_to(k, 'UTF8'), 'hex')) is not distinct from hex", i), fmt.Sprint(count))
	}
	c.exportTypedKeys()
	c.run("set datestyle = 'sql, dmy'; set timezone = 'Asia/Tokyo'")
	for i, key := range typedKeys {
		c.run(fmt.Sprintf("select count(*) from read_parquet('typed%d') where k = v and pg_typeof(k) = pg_typeof(v)", i), fmt.Sprint(len(key.values)))
	}
	c.run(`copy (select 1 as "../a", 2 as v) to 'named' (format parquet, partition_by ("../a"))`)
	c.run(`select "../a" from read_parquet('named')`, "1")
}

func TestCopyFromParquet(t *testing.T) {
	c := serve(t)
	c.run(`copy (select i % 2 as k, 'v' || i as s, i, 0 as unused from generate_series(1, 5000) i) to 'x' (format parquet, partition_by k);
		create table t (i int8 primary key, s varchar(5), k int2, note text default 'new')`)
	c.fails("copy t from 'x' (format parquet)", "42703")
	c.fails("copy t from stdin (format parquet)", "0A000")
	c.fails("copy t from 'missing' (format parquet)", "58P01")
	c.run("copy t (k, s, i) from 'x' (format parquet) where i > 1000", "COPY 4000")
	c.fails("copy t (k, s, i) from 'x' (format parquet)", "23505")
	c.run("select count(*) from t where s = 'v' || i and k = i % 2 and note = 'new'", "4000")
	c.run("create table short (s varchar(2))")
	c.fails("copy short from 'x' (format parquet)", "22001")
	c.fails("copy t (note, i) from 'x/k=1/*.parquet' (format parquet)", "42703")
}
