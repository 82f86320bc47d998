package main

import "testing"

const everyOtherType = `(r numrange, m tstzmultirange, days daterange[], ip inet, nets cidr[], mac macaddr, mac8 macaddr8,
	fixed bit(3), varying varbit(70), amount money, amounts money[], at point)`

func TestOtherTypesReadBackFromExports(t *testing.T) {
	t.Chdir(t.TempDir())
	s := startServer(t, "--data", "data", "--files", ".")
	s.run(t, "create table t "+everyOtherType)
	s.run(t, `insert into t values
		('(1.50,)', '{[2024-01-01 10:00:00.000001+02,2024-02-01],(2025-01-01,infinity)}', '{empty,"[2024-01-01,)",NULL}',
		 '::1.2.3.4/100', '{10/8,::/0}', '08:00:2b:01:02:03', '08:00:2b:01:02:03', '001', '',
		 '-92233720368547758.08', '{0.01,NULL,92233720368547758.07}', '(0.30000000000000004,-Infinity)'),
		('empty', '{}', '{}', '10.1.2.3', '{}', 'ffffffffffff', 'ffffffffffffffff', '000', (-2)::bit(70), '1,000', '{}', '(NaN,-0)'),
		(null, null, null, null, null, null, null, null, null, null, null, null)`)
	// The files must not depend on settings that lose digits or that another session would read otherwise.
	s.run(t, "set extra_float_digits = -3; set datestyle = 'SQL, DMY'; set timezone = 'Asia/Kolkata'")
	s.run(t, "copy t to 't.parquet' (format parquet); reset all")
	s.run(t, "copy t to 't.csv' (format csv, header)")
	s.run(t, "create table from_parquet as select * from read_parquet('t.parquet')")
	s.run(t, "create table from_csv as select * from read_csv('t.csv') as f"+everyOtherType)
	contents := func(table string) (text string) {
		require(t, s.client.QueryRow(t.Context(), `select string_agg(x::text, E'\n' order by x::text) || (
			select string_agg(format_type(atttypid, atttypmod), ',' order by attnum) from pg_attribute
			where attrelid = $1::text::regclass and attnum > 0) from `+table+" x", table).Scan(&text))
		return text
	}
	for _, table := range []string{"from_parquet", "from_csv"} {
		if got, want := contents(table), contents("t"); got != want {
			t.Errorf("%s has\n%s\nin place of\n%s", table, got, want)
		}
	}
}
