package pgwire

import "testing"

func TestDatabaseCounts(t *testing.T) {
	server := startServer(t, "", Config{})
	client := server.connect(t)
	runSQL(t, client, "create table t (k int primary key, v int)", "select pg_stat_reset()",
		"insert into t select generate_series(1, 5)", "update t set v = 1 where k < 3",
		"begin; delete from t where k = 5; rollback",
		"set qserver.work_memory = 1; select g from generate_series(1, 20000) g order by g::text offset 19999")
	polite, rude := server.connect(t), server.connect(t)
	check(t, polite.Close(t.Context()))
	check(t, rude.Conn().Close())
	server.awaitSessions(1)
	got := queryValue(t, client, `select (xact_commit, xact_rollback, tup_inserted, tup_updated, tup_deleted, tup_returned,
			sessions, sessions_abandoned, temp_files > 0 and temp_bytes > 0, active_time between 0.001 and session_time)
		from pg_stat_database where datname = current_database() and stats_reset is not null`)
	if want := "(4,1,5,2,1,3,2,1,t,t)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
