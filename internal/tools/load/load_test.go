package load

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"go.uber.org/zap"

	"qserver/internal/engine"
	"qserver/internal/fileformat"
	"qserver/internal/pgwire"
	"qserver/internal/tools/local"
)

// place is where a test loads its files, which are in the working folder.
type place struct {
	*testing.T
	options Options
}

// bothWays runs a test on a data folder, and through a server that has no --files, as a role that is no superuser.
func bothWays(t *testing.T, test func(p *place)) {
	t.Run("folder", func(t *testing.T) {
		t.Chdir(t.TempDir())
		test(&place{t, Options{Engine: engine.Config{DataDir: t.TempDir()}}})
	})
	t.Run("server", func(t *testing.T) {
		t.Chdir(t.TempDir())
		p := &place{t, Options{Server: serve(t)}}
		p.sql("create role ann login; grant create on schema public to ann; grant create on database postgres to ann")
		p.options.Server.User = "ann"
		test(p)
	})
}

func serve(t *testing.T) *pgconn.Config {
	database, err := engine.Open(engine.Config{})
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		pgwire.NewServer(database, pgwire.Config{Logger: zap.NewNop()}).Serve(t.Context(), listener)
	}()
	t.Cleanup(func() {
		<-stopped
		if err := database.Close(); err != nil {
			t.Error(err)
		}
	})
	config, err := pgconn.ParseConfig(fmt.Sprintf("postgres://postgres@%s/postgres?sslmode=disable", listener.Addr()))
	if err != nil {
		t.Fatal(err)
	}
	return config
}

// sql returns rows as "a|b; c|d".
func (p *place) sql(statements string) string {
	p.Helper()
	l := &loader{Options: p.options, ctx: p.Context()}
	l.Engine.Files = fileformat.Anywhere()
	if err := l.open(); err != nil {
		p.Fatal(err)
	}
	rows, err := l.target.Query(statements)
	if err = cmp.Or(err, l.close()); err != nil {
		p.Fatalf("%s: %v", statements, err)
	}
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = strings.Join(row, "|")
	}
	return strings.Join(lines, "; ")
}

func (p *place) expect(statements, want string) {
	p.Helper()
	if got := p.sql(statements); got != want {
		p.Errorf("%s\n got %s\nwant %s", statements, got, want)
	}
}

func (p *place) write(name, content string) {
	if err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(content), 0o600)); err != nil {
		p.Fatal(err)
	}
}

// export writes a query's rows as Parquet, and returns the bytes if that makes one file.
func (p *place) export(query, name, options string) string {
	(&place{p.T, Options{}}).sql(fmt.Sprintf("copy (%s) to '%s' (format parquet%s)", query, name, options))
	content, _ := os.ReadFile(name)
	return string(content)
}

func gzipped(content string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, content) // A buffer takes all.
	w.Close()
	return packed.String()
}

// run returns what was loaded, as "table rows created", and then the error.
func (p *place) run(ctx context.Context, options Options, patterns ...string) string {
	var events []string
	options.Engine, options.Server = p.options.Engine, p.options.Server
	options.Loaded = func(result Result) {
		for _, table := range result.Tables {
			events = append(events, fmt.Sprint(table.Name, " ", table.Rows, " ", table.Created))
		}
	}
	if err := Run(ctx, options, patterns); err != nil {
		events = append(events, "error: "+local.Describe(err))
	}
	return strings.Join(events, "; ")
}

func (p *place) loads(want string, options Options, patterns ...string) {
	p.Helper()
	if got := p.run(p.Context(), options, patterns...); got != want {
		p.Errorf("%v\n got %s\nwant %s", patterns, got, want)
	}
}

func (p *place) fails(want string, options Options, patterns ...string) {
	p.Helper()
	if got := p.run(p.Context(), options, patterns...); !strings.Contains(got, "error: ") || !strings.Contains(got, want) {
		p.Errorf("%v\n got %s\nwant an error with %s", patterns, got, want)
	}
}

const tables = "select relname from pg_class where relnamespace = 'public'::regnamespace and relkind = 'r' order by 1"

func TestFormats(t *testing.T) {
	bothWays(t, func(p *place) {
		for format, content := range map[string]string{
			"csv":     "id,name\n1,ann\n2,\n",
			"tsv":     "id\tname\n1\tann\n2\t\n",
			"jsonl":   `{"id": 1, "name": "ann"}` + "\n" + `{"id": 2}` + "\n",
			"parquet": p.export("select * from (values (1, 'ann'), (2, null)) v (id, name)", "source.parquet", ""),
		} {
			p.write(format+"1."+format, content)
			p.write(format+"2."+format+".gz", gzipped(content))
			p.write(format+"3", content)
			p.loads(fmt.Sprintf("%s1 2 true; %[1]s2 2 true; %[1]s3 2 true", format), Options{}, format+"[1-3]*")
			p.loads(format+"1 2 false", Options{Table: format + "1", Stdin: strings.NewReader(gzipped(content))}, "-")
			p.expect(fmt.Sprintf("select id + 1, name, count(*) from (table %s1 union all table %[1]s2 union all table %[1]s3) u group by 1, 2 order by 1", format), "2|ann|4; 3||4")
		}
	})
}

func TestDumps(t *testing.T) {
	bothWays(t, func(p *place) {
		dump, err := os.ReadFile(filepath.Join(startFolder, "../mysqldump/testdata/mariadb/default.sql"))
		if err != nil {
			p.Fatal(err)
		}
		p.write("shop.gz", gzipped(string(dump)))
		for _, options := range []Options{{}, {Replace: true}, {Schema: "Copy"}} {
			if got := p.run(p.Context(), options, "shop.gz"); strings.Count(got, " true") != 18 {
				p.Errorf("%+v: %s", options, got)
			}
		}
		p.expect("select email from copy.customers join a_orders on customer = customerid where id = 2", "seven@example.com")
		p.fails("line 24: sequence tickets already exists", Options{}, "shop.gz")
		p.fails("--table does not apply", Options{Table: "t"}, "shop.gz")
		p.loads("empty 1 false", Options{Stdin: strings.NewReader("\xff\xfe" + strings.Join(strings.Split("insert ignore into empty values (1);", ""), "\x00") + "\x00")}, "-")
		p.fails("line 3: value too long", Options{Stdin: strings.NewReader("insert into by_region values\n(1, 'no'),\n(2, 'too long');")}, "-")
	})
}

var startFolder, _ = os.Getwd()

func TestPartitionedFolder(t *testing.T) {
	bothWays(t, func(p *place) {
		p.export("select n, n % 2 as odd from generate_series(1, 5) n", "sales", ", partition_by (odd)")
		p.loads("sales 5 true; sales 5 false", Options{}, "sales", "sales/")
		p.expect("select odd, sum(n) from sales group by 1 order by 1", "0|12; 1|18")
	})
}

func TestAppending(t *testing.T) {
	bothWays(t, func(p *place) {
		p.sql(`create type mood as enum ('up', 'down'); create table t (id int generated always as identity, "Zip" varchar(5), price text,
			twice int generated always as (id * 2) stored, m mood default 'up', day text)`)
		p.write("a.csv", "PRICE,zip,day\r\n1.50 , 00123,03/04/2024\r\n")
		p.write("b.csv", "7,00456,2.50\n8,00789,3\n")
		p.write("c.jsonl", `{"ZIP": "1", "price": 1.50, "m": "down", "id": 9}`)
		p.export("select 10::bigint as id, 2.50 as price", "d.parquet", "")
		p.loads("t 1 false; t 2 false; t 1 false; t 1 false", Options{Table: "T"}, "a.csv", "b.csv", "c.jsonl", "d.parquet")
		rows := "1|00123|1.50|2|up|03/04/2024; 7|00456|2.50|14|up|; 8|00789|3|16|up|; 9|1|1.50|18|down|; 10||2.50|20|up|"
		p.expect("table t", rows)
		for content, want := range map[string]string{
			"id,other\n1,2\n":      `table t has no column "other"`,
			",id\n0,2\n":           "Add the column to the table",
			"id,town\n1,2\n":       "--header=false",
			"n,code\n1,2\n":        "--skip 1",
			"id,twice\n1,2\n":      "is generated",
			"1,2,3,4,5,6\n":        "has 6 columns and no header",
			"id,zip\n1,123456\n":   "too long",
			"id,m\n1,sideways\n":   "sideways",
			"id,zip\n1,a\n1.5,b\n": "line 3",
			"id,zip\n1,a\n,b\n":    "not-null",
		} {
			p.write("t.csv", content)
			p.fails(want, Options{}, "t.csv")
		}
		p.expect("table t", rows)
		p.write("t.csv", "id,price\n11,007\n")
		p.loads("t 1 false", Options{Reader: map[string]string{"types": "price int"}}, "t.csv")
		p.expect("select price from t where id = 11", "7")
	})
}

func TestAppendingToDomains(t *testing.T) {
	bothWays(t, func(p *place) {
		p.sql(`create domain price as numeric(6, 2) check (value > 0); create domain cost as price; create domain day as date;
			create table t (c cost, d day, more price[])`)
		p.write("t.csv", "c;d;more\n1.234,5;03.04.2024;{1,2}\n")
		p.write("u.csv", "c\n2\n")
		p.loads("t 1 false; t 1 false", Options{Table: "t"}, "t.csv", "u.csv")
		for _, content := range []string{"c,d\n-1,\n", "c,more\n1,{-1}\n"} {
			p.write("t.csv", content)
			p.fails("violates check constraint", Options{}, "t.csv")
		}
		p.expect("table t", "1234.50|2024-04-03|{1.00,2.00}; 2.00||")
	})
}

func TestAppendingToCompositeTypes(t *testing.T) {
	t.Chdir(t.TempDir())
	p := &place{t, Options{Engine: engine.Config{DataDir: t.TempDir()}}}
	p.sql(`create type pair as (n int[], s text); create type outer_pair as (p pair, at timestamp); create table t (o outer_pair, ps pair[]);
		insert into t values (row(row('{1,NULL}', 'a"\, ()'), '2024-01-02 03:04'), array[row(null, '')::pair, null]), (null, '{}');
		create table u (like t); copy t to 'u.parquet' (format parquet); copy u from 'u.parquet' (format parquet)`)
	p.write("u.jsonl", strings.ReplaceAll(p.sql("select row_to_json(t) from t"), "; ", "\n"))
	p.loads("u 2 false; u 2 false", Options{}, "u.parquet", "u.jsonl")
	p.expect("select count(*) from u join t on u::text = t::text", "6")
	p.write("u.jsonl", `{"ps": [{"other": 1}]}`)
	p.fails(`type pair has no field "other"`, Options{}, "u.jsonl")
}

func TestNonsenseFromDamagedCompressionIsCalledDamage(t *testing.T) {
	t.Chdir(t.TempDir())
	p := &place{t, Options{Engine: engine.Config{DataDir: t.TempDir()}}}
	for name, row := range map[string]string{"t.csv.gz": "1,2\n", "t.jsonl.gz": "{\"n\": 1}\n"} {
		for _, nonsense := range []string{"1,2,3\n", "\x00\n"} {
			for _, before := range []int{5, 150_000} {
				packed := []byte(gzipped(strings.Repeat(row, before) + nonsense + strings.Repeat(row, 200_000)))
				packed[len(packed)-5]++ // The checksum.
				p.write(name, string(packed))
				p.fails("is corrupt: its gzip data", Options{}, name)
			}
		}
	}
}

func TestUpsertAndAutoPartitions(t *testing.T) {
	bothWays(t, func(p *place) {
		p.sql("create table t (id int, v text) unique key (id); create table u (id int, v text) auto partition by list (v) ()")
		p.write("t.csv", "id,v\n1,a\n2,b\n1,c\n")
		p.loads("t 3 false; t 3 false", Options{}, "t.csv", "t.csv")
		p.loads("public.u 3 false", Options{Table: "public.u"}, "t.csv")
		p.expect("table t order by id", "1|c; 2|b")
		p.expect("select count(distinct tableoid) from u", "3")
	})
}

func TestOptions(t *testing.T) {
	bothWays(t, func(p *place) {
		p.write("t.csv", "id,day\n1,03/04/2024\n")
		p.write("u.jsonl", `{"id": 1}`)
		p.fails("--date-order", Options{}, "t.csv")
		p.fails("--date-order does not apply to u.jsonl", Options{Reader: map[string]string{"date_order": "dmy"}}, "u.jsonl")
		p.fails("with --table", Options{Stdin: strings.NewReader("a\n1\n")}, "-")
		p.fails("--format takes", Options{Format: "xlsx"}, "t.csv")
		p.loads("t 1 true; u 1 true", Options{Reader: map[string]string{"date_order": "dmy"}}, "t.csv", "u.jsonl")
		p.expect("table t", "1|2024-04-03")
		p.loads("t 1 true; t 1 false", Options{Replace: true, Table: "t", Defaults: map[string]string{"delimiter": ";"}}, "u.jsonl", "u.jsonl")
		p.expect("table t", "1; 1")
		p.write("v.json", "a,b\n1,2\n")
		p.loads("other.v 1 true", Options{Format: CSV, Schema: "other"}, "v.json")
	})
}

func TestDamagedFilesChangeNothing(t *testing.T) {
	bothWays(t, func(p *place) {
		const rows = 30_000
		var csv, jsonl, dump strings.Builder
		csv.WriteString("id,s\n")
		dump.WriteString("-- MariaDB dump 10.19\ncreate table if not exists t (id int, s text);\n")
		for i := range rows {
			fmt.Fprintf(&csv, "%d,\"row %[1]d\"\n", i)
			fmt.Fprintf(&jsonl, `{"id":%d,"s":"row %[1]d"}`+"\n", i)
			fmt.Fprintf(&dump, "insert into t values (%d,'row %[1]d');\n", i)
		}
		dump.WriteString("-- Dump completed\n")
		parquet := p.export(fmt.Sprintf("select n as id, md5(n::text) as s from generate_series(1, %d) n", rows), "source.parquet", "")
		zeroed := func(content string) string {
			at := len(content) * 9 / 10
			return content[:at] + strings.Repeat("\x00", 100) + content[at+100:]
		}
		cut := func(content string, bytes int) string { return content[:len(content)-bytes] }
		damaged := map[string]string{
			"cut.csv": cut(csv.String(), 3), "zeroed.csv": zeroed(csv.String()), "cut.csv.gz": cut(gzipped(csv.String()), 4), "zeroed.csv.gz": zeroed(gzipped(csv.String())),
			"cut.jsonl": cut(jsonl.String(), 3), "zeroed.jsonl": zeroed(jsonl.String()),
			"cut.parquet": cut(parquet, 100), "zeroed.parquet": parquet[:4] + strings.Repeat("\x00", 100) + parquet[104:],
			"cut.sql": cut(dump.String(), 25), "no-trailer.sql": cut(dump.String(), 18), "zeroed.sql": zeroed(dump.String()),
			"cut.sql.gz": cut(gzipped(dump.String()), 4), "zeroed.sql.gz": zeroed(gzipped(dump.String())), "empty.sql.gz": "\x1f\x8b",
		}
		for _, state := range [][2]string{{tables, ""}, {"table t", "1|old"}} {
			for name, content := range damaged {
				p.write(name, content)
				options := Options{Table: "t"}
				if strings.Contains(name, ".sql") {
					options.Table = ""
				}
				p.fails(name+" was not loaded: ", options, name)
			}
			p.expect(state[0], state[1])
			p.sql("create table if not exists t as select 1 as id, 'old' as s")
		}
	})
}

func TestFilesBeforeAFailureStay(t *testing.T) {
	bothWays(t, func(p *place) {
		p.write("a.csv", "n\n1\n")
		p.write("c.csv", "n\n1\n")
		p.fails("a 1 true; error: b.csv was not loaded", Options{}, "a.csv", "b.csv", "c.csv")
		p.expect(tables, "a")
	})
}

func TestInterrupt(t *testing.T) {
	bothWays(t, func(p *place) {
		for table, start := range map[string]string{
			"":  "create table t (n int); insert into t values (0)" + strings.Repeat(",(1)", 200_000),
			"t": "n" + strings.Repeat("\n1", 200_000),
		} {
			ctx, interrupt := context.WithCancel(p.Context())
			data, sink := io.Pipe()
			go func() {
				// The pipe stays open, as that of a writer which hangs.
				_, _ = io.WriteString(sink, start) // If it fails, so has the import.
				interrupt()
			}()
			if got, want := p.run(ctx, Options{Table: table, Stdin: data}, "-"), "error: standard input was not loaded: interrupted"; got != want {
				p.Errorf("got %s\nwant %s", got, want)
			}
			sink.Close()
			p.expect(tables, "")
		}
	})
}

func TestNameAfter(t *testing.T) {
	for path, want := range map[string]string{
		"data/Sales 2024 (final).CSV.gz": "sales_2024_final", "2024.csv": "t_2024", "order.csv": "t_order", "time.tsv": "time",
		"Größe.v2.jsonl": "größe_v2", "---.csv": "data", "plain": "plain", "pg_class.csv": "t_pg_class", "a';--.csv": "a",
	} {
		if got := nameAfter(path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestDetectFormat(t *testing.T) {
	for _, c := range [][3]string{
		{"a.txt", "/*M!999999\\- enable the sandbox mode */", MySQL}, {"a.csv", "-- MySQL dump 10.13", MySQL}, {"a", "-- x\nCREATE TABLE t", MySQL},
		{"a.csv", "PAR1\x15", Parquet}, {"a", "PAR1,PAR2\n", CSV}, {"a.csv", `{"a"},b`, CSV}, {"a.log", "\n{\"a\": 1}", JSON},
		{"a", "[id],[name]\n", CSV}, {"a", "set,use,create\n", CSV}, {"a.NDJSON.gz", "", JSON},
	} {
		if got := detectFormat(c[0], []byte(c[1])); got != c[2] {
			t.Errorf("%q: got %s", c, got)
		}
	}
}
