//go:build spark

package export

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"qserver/internal/tools/launch"
)

// sparkScript gathers statements with the answers that are wanted, since Spark is slow to start.
type sparkScript struct {
	statements []string
	answers    [][]string
}

func (s *sparkScript) add(sql string, want ...string) {
	s.statements, s.answers = append(s.statements, sql), append(s.answers, want)
}

func sparkQuote(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(text) + "'"
}

func (c *client) sparkTable(name string) string { return "parquet.`" + c.path(name) + "`" }

func (s *sparkScript) run(t *testing.T) {
	bin := os.Getenv("QSERVER_SPARK_BIN")
	if bin == "" {
		var err error
		if bin, err = launch.Install(t.Context(), "pyspark=4.0.1", "openjdk=17"); err != nil {
			t.Fatalf("set QSERVER_SPARK_BIN to a folder with java and a python that has pyspark, which could not be installed: %v", err)
		}
	}
	folder := t.TempDir()
	statements, err := json.Marshal(s.statements)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(folder, "statements.json"), statements, 0o644))
	program, err := filepath.Abs("spark.py")
	must(t, err)
	command := exec.CommandContext(t.Context(), filepath.Join(bin, "python"), "-B", program)
	command.Dir = folder
	// None of the user's own settings for Spark, which could lead it to another cluster. Java needs UTF-8 to read names that are not ASCII.
	command.Env = []string{
		"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"), "HOME=" + folder, "LC_ALL=C.UTF-8",
		"SPARK_LOCAL_IP=127.0.0.1", "SPARK_LOCAL_HOSTNAME=127.0.0.1",
	}
	if printed, err := command.CombinedOutput(); err != nil {
		t.Fatalf("spark: %v\n%s", err, printed)
	}
	written, err := os.ReadFile(filepath.Join(folder, "answers.json"))
	must(t, err)
	var answers [][]string
	must(t, json.Unmarshal(written, &answers))
	for i, sql := range s.statements {
		same(t, fmt.Sprintf("%.300s", sql), answers[i], s.answers[i]...)
	}
	same(t, "executors that ran tasks", answers[len(s.statements)], "2")
}

func TestSpark(t *testing.T) {
	c, script := serve(t), &sparkScript{}
	askOfSales(c, script)
	askOfEveryType(c, script)
	askOfKeys(c, script)
	script.add(c.sparkWrites("by_spark", "partitioned by (region, day)", "select * from sales"))
	script.add(c.sparkWrites("types_by_spark", "", sparkTypes))
	script.add(c.sparkWrites("keys_by_spark", "partitioned by (k)", "select * from "+c.sparkTable("keys0")+" where length(k) < 100 or k is null"))
	script.run(t)

	const columns = "id, region, day, price, units, item, sold"
	c.run(`select count(*) from ((select `+columns+` from sales except all select `+columns+` from read_parquet('by_spark'))
		union all (select `+columns+` from read_parquet('by_spark') except all select `+columns+` from sales)) differences`, "0")
	c.run("select * from read_parquet('types_by_spark')", sparkTypesRead)
	// Spark writes the text __HIVE_DEFAULT_PARTITION__ as it does NULL.
	c.run(`select hex is null, k from read_parquet('keys_by_spark') where upper(encode(convert_to(k, 'UTF8'), 'hex')) is distinct from hex`, "f|NULL")
}

// Spark's types, and their values in PostgreSQL's text form.
const (
	sparkTypes = `select true a, -1y b, 2s c, 3 d, 4l e, 0.5f f, 0.1d g, 1.50bd h, 12345678901234567890.123bd i, 'é' j, X'00ff' k, date '2024-02-29' l,
		timestamp '2024-01-02 03:04:05.000006+01:00' m, timestamp_ntz '2024-01-02 03:04:05' n, array(1, null) o, map('k', 1) p, named_struct('x', 'y') q`
	sparkTypesRead = `t|-1|2|3|4|0.5|0.1|1.50|12345678901234567890.123|é|\x00ff|2024-02-29|2024-01-02 02:04:05.000006+00|2024-01-02 03:04:05|{1,NULL}|{"k": 1}|{"x": "y"}`
)

func (c *client) sparkWrites(name, partitions, query string) string {
	return fmt.Sprintf("create table %s using parquet %s location %s as %s", name, partitions, sparkQuote(c.path(name)), query)
}

// askOfSales wants qserver's own answers from an export of a table that has been changed.
func askOfSales(c *client, script *sparkScript) {
	c.run(`create table sales as select i as id, (array['north', 'south', 'a/b', null])[i % 4 + 1] as region, date '2024-01-01' + i % 3 as day,
			(i % 1000 / 8.0)::numeric(8,3) as price, i % 11 as units, 'item ' || i % 50 as item, timestamp '2024-01-01' + i * interval '1 minute' as sold
		from generate_series(1, 200000) i`)
	c.run("delete from sales where id % 13 = 0; update sales set price = price + 1, item = null where id % 17 = 0; update sales set region = 'moved' where id % 101 = 0")
	c.run("insert into sales (id, region, day) values (0, 'north', '2024-01-01')")
	c.run("copy sales to 'sales' (format parquet, partition_by (region, day), compression zstd)")
	script.add("create temporary view sales as select * from " + c.sparkTable("sales"))
	for _, sql := range []string{
		"select count(*), count(item), sum(price), min(sold), max(sold) from sales",
		"select region, day, count(*), sum(price * units) from sales group by region, day order by region nulls last, day",
		"select id, price, item from sales where region = 'a/b' and day = date '2024-01-02' and price > 124 order by id limit 20",
		"select a.region, count(*) from sales a join sales b on a.id = b.id + 13 where b.item is null group by a.region order by a.region nulls last",
		"select * from (select item, id, rank() over (partition by item order by price desc nulls last, id) as place from sales) r where place = 1 order by item nulls last",
	} {
		script.add(sql, c.run(sql)...)
	}
	c.run("copy (select * from sales where false) to 'none' (format parquet, partition_by (region))")
	script.add("select count(region), count(price) from "+c.sparkTable("none"), "0|0")
}

func askOfEveryType(c *client, script *sparkScript) {
	c.exportSamples()
	script.add("create temporary view samples as select * from " + c.sparkTable("samples"))
	const together = 10
	for first := 0; first < len(samples); first += together {
		var columns, want []string
		for i := first; i < min(first+together, len(samples)); i++ {
			s := samples[i]
			columns = append(columns, fmt.Sprintf("first(typeof(c%d)), count_if(c%[1]d <=> %s)", i, s.expected(s.spark, sparkQuote)))
			want = append(want, fmt.Sprintf("%s|%d", s.spark.typeName, sampleRows))
		}
		script.add("select "+strings.Join(columns, ", ")+" from samples", strings.Join(want, "|"))
	}
}

func askOfKeys(c *client, script *sparkScript) {
	for i, count := range c.exportKeys() {
		script.add("select count_if(hex(cast(k as string)) <=> hex) from "+c.sparkTable(fmt.Sprint("keys", i)), fmt.Sprint(count))
	}
	c.exportEmptyKeys()
	script.add("select k, _k, v from "+c.sparkTable("empty")+" order by v", emptyKeyRows...)
	c.exportTypedKeys()
	for i, key := range typedKeys {
		// The key has whatever type Spark guesses.
		script.add("select count_if(k = v or cast(k as string) = rtrim(cast(v as string))) from "+c.sparkTable(fmt.Sprint("typed", i)), fmt.Sprint(len(key.values)))
	}
}
