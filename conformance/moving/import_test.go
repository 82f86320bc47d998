package moving

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const createAnn = "do $$ begin create role ann login password 'ann'; exception when duplicate_object then end $$"

// eachWay calls check with the arguments and the input that import a source in each way.
func eachWay(t *testing.T, source *database, check func(t *testing.T, input string, argument string)) {
	t.Run("live", func(t *testing.T) { check(t, "", source.url()) })
	for _, flags := range [][]string{
		{"--encoding", "LATIN1"}, {"--inserts", "--clean", "--create"}, {"--column-inserts", "--rows-per-insert", "7"},
	} {
		dump := source.dump(flags...)
		t.Run(flags[0], func(t *testing.T) { check(t, dump, "-") })
	}
}

var incidental = regexp.MustCompile(`(?m)^(--|\\(un)?restrict).*\n`)

// dumpAlike compares the lines of two databases' dumps, in any order.
func dumpAlike(t *testing.T, copied, source *database) {
	t.Helper()
	surplus := map[string]int{}
	for d, sign := range map[*database]int{copied: 1, source: -1} {
		for line := range strings.Lines(incidental.ReplaceAllString(d.dump(), "")) {
			surplus[line] += sign
		}
	}
	for line, count := range surplus {
		if count != 0 {
			t.Errorf("the copy has %+d of the line %q", count, line)
		}
	}
}

// TestLiveCopyIsFaithful imports into PostgreSQL, which refuses no statement.
func TestLiveCopyIsFaithful(t *testing.T) {
	source, copied := newSource(t, createAnn, fixture(t, "shop.sql"), fixture(t, "rare.sql")), newSource(t)
	if output := load(t, "", 0, "--to", copied.url(), source.url()); strings.Contains(output, "not carried over") {
		t.Error(output)
	}
	dumpAlike(t, copied, source)
	load(t, "", 0, "--data", t.TempDir(), source.url())
}

// TestImportIsWhole takes a database back to PostgreSQL, where it must dump as the source does.
func TestImportIsWhole(t *testing.T) {
	source := newSource(t, createAnn, fixture(t, "shop.sql"))
	eachWay(t, source, func(t *testing.T, input, argument string) {
		q := newTarget(t, "create role ann")
		output := load(t, input, 0, "--to", q.url(), argument)
		contains(t, output, "2 rows into public.customers (created)", `270 rows into "Sales Dept".orders_rest (created)`)
		if strings.Contains(output, "not carried over") {
			t.Error(output)
		}
		q.agree(source, "customers", `"Sales Dept".orders`, "totals", "big", "nothing")

		back := newSource(t)
		if output, status := execute(t, q.dump(), pgProgram(t, "psql"), "-Xq", "-v", "ON_ERROR_STOP=1", back.url()); status != 0 {
			t.Fatal(output)
		}
		dumpAlike(t, back, source)
		contains(t, load(t, input, 1, "--to", q.url(), argument), "already exists")
	})
}

func TestImportNamesWhatItLeavesOut(t *testing.T) {
	source := newSource(t, createAnn, fixture(t, "legacy.sql"))
	eachWay(t, source, func(t *testing.T, input, argument string) {
		folder := t.TempDir()
		output := load(t, input, 0, "--data", folder, argument)
		contains(t, output, "4 rows into public.cities (created)", "column public.places.area is text, not box",
			"column public.places.paths is text, not public.ltree[]", "column public.cities.until was added",
			"column public.cities.rank is text", "not in its other parent public.audited",
			"not carried over: CREATE VIEW public.levels", "not carried over: CREATE INDEX places_path ON public.places",
			"not carried over: CREATE RULE quiet", "CONSTRAINT shallow", "CONSTRAINT small", "role ann",
			"CREATE INDEX capitals_state ON public.capitals: its table went into public.cities")
		if strings.Contains(output, "COMMENT ON INDEX") || strings.Contains(output, "OWNER TO") {
			t.Errorf("what only follows from another omission is listed:\n%s", output)
		}
		q := serve(t, folder, nil)
		q.agree(source, "(select id, path, area, doc, paths from places)", "grouped", "(select name, people from cities)")
		q.expect("select name, state, rank, since, until, harbour from cities order by 1", "Albany|NY|1|NULL|NULL|NULL",
			"Hamlet|NULL|NULL|NULL|NULL|NULL", "Hull|NULL|first|NULL|NULL|<(0,0),1>", "Kingston|NY|2|1777-01-01|1797-01-01|NULL")
		q.fails("insert into places (id, path, depth) values (0, 'a', 1)", "23514")
		if argument == "-" {
			contains(t, output, "column public.places.depth is NULL throughout")
		} else {
			q.expect("select depth from places order by id", "2", "1")
		}
	})
}

func TestImportOfTimescaleDB(t *testing.T) {
	q := newTarget(t)
	output := load(t, fixture(t, "timescale.sql"), 2, "--to", q.url(), "-")
	contains(t, output, "2 rows into public.metrics", "has the rows of its 2 chunks",
		"not carried over: TimescaleDB's schemas _timescaledb_catalog, _timescaledb_functions, _timescaledb_internal",
		"1017 rows of public.metrics in the compressed chunk _timescaledb_internal.compress_hyper_2_3_chunk")
	if strings.Count(output, "not carried over:") != 1 {
		t.Error(output)
	}
	q.expect("select indexname from pg_indexes where schemaname = 'public'", "metrics_ts_idx")

	source := newSource(t, `create schema _timescaledb_internal; create table readings (id int primary key);
		create table _timescaledb_internal._hyper_1_1_chunk (primary key (id)) inherits (readings);
		create table _timescaledb_internal.compress_hyper_2_2_chunk as select 'batch' as id;
		insert into _timescaledb_internal._hyper_1_1_chunk values (1), (2)`)
	contains(t, load(t, "", 0, "--to", q.url(), source.url()), "2 rows into public.readings", "TimescaleDB's schemas")
}

func TestImportLosesNoRowsUnsaid(t *testing.T) {
	source := newSource(t, createAnn, `
		create table open as select 1 as a; create table closed as select 2 as a;
		create table guarded as select generate_series(1, 3) as a;
		alter table guarded enable row level security; create policy few on guarded using (a = 1);
		grant select on open, guarded to ann`)
	ann := source.as("ann", "ann")
	contains(t, load(t, "", 2, "--data", t.TempDir(), ann.url()), "1 row into public.open",
		"DATA NOT CARRIED OVER: the rows of public.closed: the source says: permission denied",
		"DATA NOT CARRIED OVER: the rows of public.guarded: the source says: query would be affected by row-level")
	contains(t, load(t, ann.dump("--enable-row-security", "-t", "guarded"), 2, "--data", t.TempDir(), "-"),
		"any rows of public.guarded that its policies hid")
	contains(t, load(t, source.dump("--exclude-table-data", "closed"), 0, "--data", t.TempDir(), "-"),
		"the dump has no data for public.closed")

	q := newTarget(t, "create table open (a int) unique key (a); insert into open values (1)", "create table guarded (a int check (a < 3))")
	for _, flag := range []string{"--no-owner", "--inserts"} {
		contains(t, load(t, source.dump("--data-only", flag), 2, "--to", q.url(), "-"),
			`1 row of public.closed: relation "public.closed" does not exist`, "3 rows of public.guarded: new row",
			"1 row of public.open: they were sent")
	}
}

func TestImportOfOldAndDamagedDumps(t *testing.T) {
	const old = "--\n-- PostgreSQL database dump\n--\n\\connect - postgres\nSET client_encoding = 'WIN1251';\n" +
		"SET standard_conforming_strings = off;\nSET escape_string_warning = off;\nCREATE SCHEMA app;\n" +
		"SET search_path = app, pg_catalog;\nSET default_with_oids = true;\n" +
		"CREATE TABLE t (a text, b abstime) WITH OIDS;\nCREATE TABLE u (c integer) INHERITS (t);\n" +
		"INSERT INTO u VALUES ('it\\'s; \xe4\xe0\\\\', NULL, 1);\nCOPY t (a, b) FROM stdin;\n\xff\tnow\n\\.\n" +
		"--\n-- PostgreSQL database dump complete\n"
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, err := zipper.Write([]byte(old))
	must(t, err)
	must(t, zipper.Close())
	file := filepath.Join(t.TempDir(), "old.sql.gz")
	must(t, os.WriteFile(file, zipped.Bytes(), 0o600))

	q := newTarget(t)
	for _, end := range []string{"it\\'s", "now\n", "\\.\n"} {
		contains(t, load(t, old[:strings.Index(old, end)+len(end)], 1, "--to", q.url(), "-"), "the dump is cut short")
	}
	q.expect("select count(*) from pg_namespace where nspname = 'app'", "0")
	load(t, "", 0, "--to", q.url(), file)
	q.expect("select * from app.t order by a", `it's; да\|NULL|1`, "я|now|NULL")

	// The second byte of these characters is that of a backslash.
	source := newSource(t, "create table kanji as select '表ソ' as a")
	load(t, source.dump("--encoding", "SJIS"), 0, "--to", q.url(), "-")
	load(t, "create table bare (a int);\nCOPY bare FROM stdin;\n1\n\\.\n", 0, "--to", q.url(), "-")
	q.expect("select * from kanji, bare", "表ソ|1")
	for _, format := range []string{"custom", "directory", "tar"} {
		archive := filepath.Join(t.TempDir(), "archive")
		source.dump("--format", format, "--file", archive)
		contains(t, load(t, "", 1, "--to", q.url(), archive), "pg_restore --file - ARCHIVE")
	}
	for _, url := range []string{source.as("postgres", "secret").url(), source.as("postgres", "a@secret").url(), "postgress" + source.as("a", "secret").url()[8:]} {
		if output := load(t, "", 1, "--to", q.url(), url); strings.Contains(output, "secret") {
			t.Error(output)
		}
	}
}

// When COPY is refused before it asks for data, psql takes the rows for SQL, whichever server it has.
func TestCopyIntoMissingTable(t *testing.T) {
	const script = "copy missing from stdin;\nselect 'a row';\n\\.\nselect 'after';\n"
	source, q := newSource(t), newTarget(t)
	want, _ := execute(t, script, pgProgram(t, "psql"), "-X", source.url())
	if got, _ := execute(t, script, pgProgram(t, "psql"), "-X", q.url()); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
