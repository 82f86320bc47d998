package engine

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func (r *recorder) answer(sql string) []string {
	r.t.Helper()
	if err := r.Query(sql); err != nil {
		r.t.Fatalf("%s: %v", sql, err)
	}
	lines := r.lines
	r.lines = nil
	return lines
}

// wantPlan checks that the plan of a query has some texts, and lacks those that begin with "no ".
func (r *recorder) wantPlan(options, sql string, wanted ...string) string {
	r.t.Helper()
	text := strings.Join(r.answer("explain (costs off"+options+") "+sql), "\n")
	for _, part := range wanted {
		if absent, isAbsent := strings.CutPrefix(part, "no "); strings.Contains(text, absent) == isAbsent {
			r.t.Errorf("%s\nwant %q in\n%s", sql, part, text)
		}
	}
	return text
}

const pathColumns = "(id int not null, device int, ts timestamp, v numeric(4, 1), s text)"

var pathTables = map[string]string{
	"plain": "create table r " + pathColumns,
	"ranges": "create table r " + pathColumns + ` partition by range (ts);
		create table r2 partition of r for values from ('2024-01-01 02:00') to ('2024-01-01 04:00');
		create table r1 (s text, v numeric(4, 1), ts timestamp, device int, id int not null);
		alter table r attach partition r1 for values from (minvalue) to ('2024-01-01 02:00');
		create table r3 partition of r default`,
	"nested": "create table r " + pathColumns + ` partition by hash (id);
		create table r0 partition of r for values with (modulus 2, remainder 0);
		create table r1 partition of r for values with (modulus 2, remainder 1) partition by range (ts);
		create table r11 partition of r1 for values from (minvalue) to ('2024-01-01 03:00');
		create table r12 partition of r1 for values from ('2024-01-01 03:00') to (maxvalue);
		create table r13 partition of r1 default`,
}

func pathRows(from, to int) string {
	return fmt.Sprintf(`insert into r select i, nullif(i * 7 %% 13, 12),
		case when i %% 41 > 0 then timestamp '2024-01-01' + i * 37 %% 300 * interval '1 minute' end,
		nullif(i * 11 %% 50, 3) / 2.0, nullif('k' || i * 3 %% 200, 'k9') from generate_series(%d, %d) i`, from, to)
}

func oneOf(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

func randomPathFilter(random *rand.Rand) string {
	terms := []string{"true"}
	for range random.IntN(3) {
		op, n := oneOf(random, "=", "=", "<", "<=", ">", ">=", "<>"), random.IntN(13)
		terms = append(terms, oneOf(random,
			fmt.Sprint("device ", op, n), fmt.Sprint("device = ", n), fmt.Sprintf("device in (%d, 3, null)", n),
			fmt.Sprintf("device = any ((select array[%d, 5])::int[])", n), "device is null", "ts is not null",
			fmt.Sprintf("ts %s '2024-01-01 0%d:30'", op, n%6), fmt.Sprintf("v %s %d.5", op, n), "v is null",
			fmt.Sprintf("s like 'k%d%%'", n), fmt.Sprint("id ", op, " ", n*700), fmt.Sprintf("id %% 1000 = %d", n),
		))
	}
	return strings.Join(terms, " and ")
}

// randomPathQuery returns a query whose answer is the same however ties fall.
func randomPathQuery(random *rand.Rand) string {
	where := randomPathFilter(random)
	keys := strings.Fields(oneOf(random, "ts", "ts", "device", "device ts", "device ts", "s v", "s", "v", "id", "id v"))
	order := slices.Clone(keys)
	for i := range order {
		order[i] += oneOf(random, "", "", " desc", " desc", " nulls first", " desc nulls last")
	}
	shown, sorted := strings.Join(keys, ", "), strings.Join(order, ", ")
	limit := oneOf(random, "limit 1", "limit 7", "limit 40 offset 9", "fetch first 2 rows with ties", "limit 3000")
	switch random.IntN(8) {
	case 0:
		return fmt.Sprintf("select min(%s), %s from r where %s", keys[0], oneOf(random, "1", "max(ts)", "max(s)"), where)
	case 1:
		return fmt.Sprintf(`select sum(id * n), count(*) from (select id, rank() over w + count(v) over w as n from r
			where %s window w as (partition by device order by ts%s)) w`, where, oneOf(random, "", " desc"))
	case 2:
		return fmt.Sprintf(`select device, v > 9, count(distinct s), sum(id), array_agg(id order by id) from r where %s
			group by 1, 2 order by 1, 2`, where)
	case 3:
		return fmt.Sprintf(`select sum(id * v) from (select id, device, ts, v from r where %s
			fill method previous %s) f`, where, oneOf(random, "", "fill_group device"))
	case 4:
		return fmt.Sprintf(`select %s from r left join (values (1), (1), (2)) d (device) using (device)
			where %s order by %s %s`, shown, where, sorted, limit)
	}
	return fmt.Sprintf("select %s from r where %s order by %s %s", shown, where, sorted, limit)
}

// The rows are in clustered segments and fresh ones, and some have been given other keys since.
func TestPathsKeepAnswers(t *testing.T) {
	for name, create := range pathTables {
		t.Run(name, func(t *testing.T) {
			e := openEngine(t, Config{})
			plain, chosen, forced := connect(t, e), connect(t, e), connect(t, e)
			plain.run("set enable_indexscan = off;" + create + `; create index on r (device, ts desc); create index on r (ts);
				create index on r (s, v); create index on r (id); create index on r (v) where v > 3`)
			forced.run("set enable_seqscan = off; set qserver.batch_rows = 50")
			plain.run(pathRows(1, 9000))
			plain.run("vacuum")
			plain.run(pathRows(9001, 9300) + `; delete from r where id % 29 = 0;
				update r set device = device + 1, s = 'k1' where id % 97 = 0; update r set v = 1 where id % 53 = 0`)
			random := rand.New(rand.NewPCG(14, uint64(len(name))))
			for range 150 {
				sql := randomPathQuery(random)
				want := plain.answer(sql)
				for _, session := range []*recorder{chosen, forced} {
					if got := session.answer(sql); !slices.Equal(got, want) {
						t.Fatalf("%s\n%s\ngot %.300s\nwant %.300s",
							sql, session.wantPlan("", sql), fmt.Sprint(got), fmt.Sprint(want))
					}
				}
			}
		})
	}
}

func fleetSession(t testing.TB) *recorder {
	c := connect(t, openEngine(t, Config{}))
	c.run(`create table r (id int primary key, device int not null, ts timestamp not null, v int, s text);
		create index by_device on r (device, ts); create index by_v on r (v desc); create index by_s on r (s);
		insert into r select i, i % 50, timestamp '2024-01-01' + i / 50 * interval '1 minute',
			i::bigint * 7919 % 100003, 'k' || i
		from generate_series(1, 100000) i`)
	c.run("vacuum")
	return c
}

func TestChoiceOfPath(t *testing.T) {
	c := fleetSession(t)
	for sql, wanted := range map[string][]string{
		"select * from r where id = 5 and device = 5":                      {"Index Scan using r_pkey on r", "Filter: (device = 5)"},
		"select * from r where v between 10 and 20":                        {"using by_v", "Index Cond: ((v >= 10) AND (v <= 20))"},
		"select * from r where v > 10":                                     {"Seq Scan"},
		"select * from r where s like 'k77_%'":                             {"using by_s", "(s >= 'k77'::text) AND (s < 'k78'::text)"},
		"select * from r where s like '%77'":                               {"Seq Scan"},
		"select * from r where device = 7 order by ts desc limit 1":        {"Index Scan Backward using by_device", "no Sort"},
		"select * from r order by v desc limit 5":                          {"Index Scan using by_v", "no Sort"},
		"select * from r order by v nulls first limit 5 for update":        {"Index Scan Backward using by_v", "no Sort"},
		"select * from r order by v":                                       {"Sort", "Seq Scan"},
		"select * from r order by device, ts desc":                         {"by_device", "no Sort"},
		"select * from r order by device desc, v":                          {"Sort"},
		"select max(ts) from r where device = 7":                           {"Backward using by_device"},
		"select lag(v) over (partition by device order by ts) from r":      {"by_device", "Presorted Key: ts"},
		"select device, ts, v from r fill method linear fill_group device": {"by_device", "no Sort"},
		"select device, count(distinct v), max(id) from r group by 1":      {"by_device", "Presorted Key: device"},
		"select device, count(*) from r group by 1":                        {"Seq Scan"},
		"update r set s = null where v = 3":                                {"using by_v"},
		"delete from r where device in (1, 2) and ts < '2024-01-01'":       {"using by_device", "no Filter"},

		"select string_agg(s, '') from (select * from r order by device, ts desc) o": {"Sort"},
	} {
		c.wantPlan("", sql, wanted...)
	}
	c.wantPlan("", "select * from r where random() < 2 and id = 5", "using r_pkey", "random")
	c.run("create table d as select generate_series(0, 49) device")
	c.wantPlan("", "select * from r join d using (device) order by v desc limit 3", "using by_v", "no Sort")
	c.run("create index by_upper on r (upper(s))")
	c.wantPlan("", "select * from r x where upper(s) like 'K77%'", "using by_upper", "(upper(s) >= 'K77'::text)")
	c.wantPlan("", "select id from r order by upper(s) limit 3", "using by_upper", "no Sort")
	c.wantPlan(", generic_plan", "select * from r where v > $1", "using by_v")
	c.wantPlan(", generic_plan", "select * from r where v = any ($1)", "using by_v")
	c.wantPlan(", generic_plan", "select * from r where device = $1 order by ts limit $2", "by_device", "no Sort")
	c.wantPlan(", format json", "select * from r order by id desc limit 1",
		`"Node Type": "Index Scan"`, `"Scan Direction": "Backward"`, `"Index Name": "r_pkey"`)
	c.run("set qserver.disabled_rules = choose_paths")
	c.wantPlan("", "select * from r where id = 5", "Seq Scan")
}

func (r *recorder) blocksRead(sql string) int {
	r.t.Helper()
	text := r.wantPlan(", analyze", sql, "Blocks: read=")
	read, _ := strconv.Atoi(regexp.MustCompile(`read=(\d+)`).FindStringSubmatch(text)[1])
	return read
}

func TestPathsReadFewBlocks(t *testing.T) {
	c := fleetSession(t)
	all := c.blocksRead("select sum(v) from r")
	for _, sql := range []string{
		"select * from r where device = 7 order by ts desc limit 1", "select * from r where v = 7919",
		"select * from r order by v limit 2", "select sum(v) from r where device = 7",
	} {
		if read := c.blocksRead(sql); read == 0 || read > 3 || all < 40 {
			t.Errorf("%s read %d blocks of %d", sql, read, all)
		}
	}
	c.wantPlan(", analyze, format json", "select sum(v) from r", `"Blocks Read": `+strconv.Itoa(all), `"Blocks Skipped": 0`)
	c.wantPlan(", analyze, buffers off", "select sum(v) from r", "no Blocks")
}

// The estimate has the rows that pass spread through the index. In fact a few are at its start, and the rest at its end.
func TestIndexScanGivesWayToSort(t *testing.T) {
	c := fleetSession(t)
	c.run("create index by_ts on r (ts)")
	const sql = "select id from r where abs(id - 49954) > 49946 order by ts limit 60"
	c.wantPlan("", sql, "using by_ts", "no Sort")
	var want []string
	for id := 1; len(want) < 60; id++ {
		if id < 8 || id > 99900 {
			want = append(want, strconv.Itoa(id))
		}
	}
	c.run(sql, append(want, "SELECT 60")...)
	if read := c.blocksRead(sql); read > 20_000 {
		t.Errorf("read %d blocks", read)
	}
}

func TestLatestRowsOpenOnePartition(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run(pathTables["ranges"] + "; drop table r3; create index on r (ts)")
	c.run("insert into r select i, 1, timestamp '2024-01-01' + i * interval '1 second' from generate_series(1, 14000) i")
	const sql = "select id from r order by ts desc limit 1"
	c.wantPlan("", sql, "Append", "no Merge", "Backward using r2_ts_idx on r2")
	if c.run(sql, "14000", "SELECT 1"); c.blocksRead(sql) != 1 {
		t.Errorf("read %d blocks", c.blocksRead(sql))
	}
}

func BenchmarkLookups(b *testing.B) {
	c := fleetSession(b)
	c.run(`prepare by_key (int) as select * from r where id = $1;
		prepare latest (int) as select * from r where device = $1 order by ts desc limit 1`)
	for _, name := range []string{"by_key", "latest"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				c.ok(c.Bind("", name, texts(strconv.Itoa(1+i%49)), nil))
				c.ok(c.execute("", 0))
				c.ok(c.Sync())
			}
		})
	}
}
