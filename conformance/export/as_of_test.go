package export

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// TestAsOfJoinAgreesWithDuckDB has enough rows for several batches, morsels and slices. No two right rows tie.
// IS NOT DISTINCT FROM is left to the comparison with PostgreSQL, as DuckDB's plans disagree on it.
func TestAsOfJoinAgreesWithDuckDB(t *testing.T) {
	c := serve(t)
	c.run("select setseed(0.25)", "")
	const rows = `select i as id, nullif((random() * 40)::int, 0) as k, 'g' || (random() * 2)::int as g,
		(random() * 9)::int as v, %s as t from generate_series(1, %d) i`
	tables := map[string]string{
		"few":      fmt.Sprintf(rows, "nullif((random() * 90000)::int, 7)", 300),
		"many":     fmt.Sprintf(rows, "(random() * 90000)::int", 20_000),
		"ordered":  fmt.Sprintf(rows, "i", 80_000),
		"shuffled": fmt.Sprintf(rows, "nullif(i * 7919 % 80021, 5)", 80_000),
	}
	var script strings.Builder
	for _, name := range []string{"few", "many", "ordered", "shuffled"} {
		c.run(fmt.Sprintf("create table %s as %s", name, tables[name]))
		c.run(fmt.Sprintf("copy %s to '%[1]s.parquet' (format parquet)", name))
		fmt.Fprintf(&script, "create table %s as from '%[1]s.parquet';\n", name)
	}
	c.run("create index on ordered (k, t)")

	random := rand.New(rand.NewPCG(1, 2))
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	queries := make([]string, 24)
	for i := range queries {
		op := pick(">=", ">", "<=", "<")
		// DuckDB tries every earlier row for one that fails a term of its own, so those come with keys.
		on := "on " + pick("", "l.k = r.k and ", "l.k = r.k and l.g = r.g and ", "l.k = r.k and l.v > 4 and ") +
			pick("l.t "+op+" r.t", "l.t "+op+" r.t", "l.t / 2.0 "+op+" r.t", "l.t::text "+op+" r.t::text") +
			pick("", "", " and r.v > 4", " and l.v <> r.v")
		// DuckDB 1.5 fails an assertion unless both v are selected.
		queries[i] = fmt.Sprintf(
			"select count(*), sum(l.v), sum(r.v), sum(l.id::bigint * r.id), max(r.g) from %s l asof %s %s r %s%s",
			pick("few", "many"), pick("join", "left join"), pick("ordered", "shuffled"),
			pick(on, on, on, "using (k, t)"), pick("", "", " where r.v = 3", " where l.t < 30000"))
		script.WriteString(queries[i] + ";\n")
	}
	answers := c.duckdb("set asof_loop_join_threshold = 0;\n" + script.String())
	for _, setting := range []string{"select", "set qserver.work_memory = 300000"} {
		c.run(setting)
		for i, query := range queries {
			c.run(query, answers[i])
		}
	}
}
