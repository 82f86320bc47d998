package engine

import "testing"

// This is no case file, as those also run with every rule off. PostgreSQL gives the same, by its index.
func TestQueueInKeyOrderLocksOnlyWhatItTakes(t *testing.T) {
	r := connect(t, openEngine(t, Config{}))
	r.run("create table jobs (id int primary key, kind int)")
	r.run("insert into jobs select g, g % 2 from generate_series(1, 5000) g")
	for query, want := range map[string]string{
		"select id from jobs where pg_try_advisory_lock(id) order by id limit 1":                          "1",
		"select id + 1 from jobs where kind = 1 and pg_try_advisory_lock(id) order by id desc limit 1":    "5000",
		"select kind from jobs where pg_try_advisory_lock(id) order by id limit 1 for update skip locked": "1",
	} {
		r.run(query, want, "SELECT 1")
		r.run("select count(*) from pg_locks where locktype = 'advisory'", "1", "SELECT 1")
		r.run("select pg_advisory_unlock_all()")
	}
}

func TestRowLimitOfAPortalBoundsEffects(t *testing.T) {
	r := connect(t, openEngine(t, Config{}))
	r.run("create sequence s; begin")
	r.open("p", "select nextval('s') from generate_series(1, 100)")
	r.ok(r.execute("p", 2), "1", "2", "suspended")
	r.run("select currval('s')", "2", "SELECT 1")
}
