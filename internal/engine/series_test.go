package engine

import (
	"fmt"
	"regexp"
	"strconv"
	"testing"

	"qserver/internal/pgerr"
)

const beforeEachEvent = `select count(r.v) from events e left join lateral (
	select v from readings where device = e.device and ts <= e.ts order by ts desc limit 1) r on true`

// loadReadings makes 20 devices with a reading each day for 2,000 days, and 10 events.
func loadReadings(t *testing.T, layout string) *recorder {
	r := connect(t, openEngine(t, Config{}))
	r.run("create table readings (device int, ts date, v int)" + layout + `; create index on readings (device, ts);
		insert into readings select i % 20, date '2020-01-01' + i / 20, i from generate_series(0, 39999) i;
		create table events as select i as device, date '2021-01-01' + 100 * i as ts from generate_series(1, 10) i`)
	r.run("vacuum readings")
	return r
}

// measured returns the number that a pattern finds in what EXPLAIN ANALYZE says of a query.
func (r *recorder) measured(sql, pattern string) int {
	r.t.Helper()
	text := r.wantPlan(", analyze, timing off", sql)
	found := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if found == nil {
		r.t.Fatalf("want %s in\n%s", pattern, text)
	}
	number, _ := strconv.Atoi(found[1])
	return number
}

func TestLastRowsAreAllThatIsRead(t *testing.T) {
	r := loadReadings(t, "")
	r.run("create view ranked as select row_number() over (partition by device order by ts) as n from readings")
	for sql, want := range map[string]int{
		"select distinct on (device) * from readings order by device, ts desc":             20,
		"select device, last(v, ts) from readings where ts < '2022-01-01' group by device": 20,
		"select device, max(ts) from readings where device % 2 = 0 group by device":        20,
		"select count(distinct device) from readings":                                      20,
		"select from ranked where n < 4":                                                   60,
	} {
		if rows := r.measured(sql, `Index Skip Scan .*actual rows=(\d+)`); rows != want {
			t.Errorf("%s read %d rows, want %d", sql, rows, want)
		}
	}
}

func TestProbeSearchesOnlyThePartitionsThatItNeeds(t *testing.T) {
	layout := " partition by range (ts)"
	for year := 2020; year < 2026; year++ {
		layout += fmt.Sprintf(`; create table y%d partition of readings
			for values from ('%[1]d-01-01') to ('%d-01-01')`, year, year+1)
	}
	if blocks := loadReadings(t, layout).measured(beforeEachEvent, `(?s)Rows per Probe.*read=(\d+)`); blocks > 10 {
		t.Errorf("10 probes read %d blocks", blocks)
	}
}

func TestIndexJoinGivesWayToHashJoin(t *testing.T) {
	r := loadReadings(t, "")
	// The planner takes each of these terms to keep few rows.
	const join = `select count(*), sum(v)
		from (select i from generate_series(0, 99999) i where abs(i) = i and abs(-i) = i and i + 0 = i) s
		join readings on device = i % 20 and ts = date '2020-01-01' + i / 20`
	if probes := r.measured(join, `Index Scan .*(?:loops=|never executed)(\d*)`); probes > 10_000 {
		t.Errorf("the index was searched for %d of 100000 rows", probes)
	}
	r.run(join, "40000|799980000", "SELECT 1")
}

func TestSerializableIndexJoinReadsOnlyItsKeys(t *testing.T) {
	reader := loadReadings(t, "")
	writer := connect(t, reader.engine)
	commitAfter := func(write string) error {
		reader.run("begin isolation level serializable; create temp table seen on commit drop as " + beforeEachEvent)
		reader.run("update events set ts = ts where device = 1")
		writer.run(write)
		return reader.Query("commit")
	}
	reader.ok(commitAfter("insert into readings values (15, '2021-01-01', 0)"))
	reader.fails(commitAfter("insert into readings values (5, '2021-01-01', 0)"), pgerr.SerializationFailure)
}
