package engine

import (
	"slices"
	"testing"
)

func TestColumnsViewShowsEncodingsAndBytes(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run(`create table readings as select n::bigint id, 7 as site, (n * 7919 % 1000 / 10.0)::float8 temp,
		(array['on', 'off'])[1 + n / 5000 % 2] state, md5(n::text)::uuid token from generate_series(1, 20000) n`)
	check := func(sql string, want ...string) {
		t.Helper()
		// The command's tag sorts before the rows.
		if got := c.sorted(sql)[1:]; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", sql, got, want)
		}
	}
	// Each column has the encoding that its values call for, and at most so many bytes a row.
	check(`select column_name from qserver_columns join (values ('id', 'sequence', 0.1), ('site', 'constant', 0),
		('temp', 'alp', 1.4), ('state', 'dictionary', 0.1), ('token', 'plain', 16.1)) wanted (column_name, encoding, most)
		using (column_name) where table_name = 'readings' and encoding = any (encodings) and bytes <= most * 20000`,
		"id", "site", "state", "temp", "token")
	c.run(`create index on readings (temp)`)
	c.run(`delete from readings where id % 7 = 0`)
	c.run(`vacuum readings`)
	check(`select distinct part from qserver_columns where bytes > 0`, "column", "indexes", "row ids")
	check(`select (sum(bytes) = pg_relation_size('readings'))::text from qserver_columns`, "true")
	c.run(`create role stranger; set role stranger`)
	check(`select table_name from qserver_columns`)
}
