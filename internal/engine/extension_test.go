package engine

import (
	"testing"

	"qserver/internal/pgerr"
)

// The refusals are PostgreSQL 17's.
func TestWhoMayCreateAnExtension(t *testing.T) {
	e := openEngine(t, Config{})
	admin := connect(t, e)
	admin.run("create user app; create extension citext; create extension tablefunc; create table secret (a text)")
	app := connectAs(t, e, "app", DefaultDatabase)
	for _, sql := range []string{
		"create extension hstore", "drop extension citext", "comment on extension citext is 'x'",
		"alter extension citext update", "alter extension citext set schema public",
		"select * from crosstab2('select a, a, a from secret')",
	} {
		app.fails(app.Query(sql), pgerr.InsufficientPrivilege)
	}
	admin.run("grant create on database postgres to app")
	app.fails(app.Query("create extension pg_stat_statements"), pgerr.InsufficientPrivilege)
	app.run("create extension hstore")
	app.run("select extowner::regrole from pg_extension where extname = 'hstore'", "app", "SELECT 1")
	admin.run("revoke create on database postgres from app")
	if refusal := admin.fails(admin.Query("drop role app"), pgerr.DependentObjectsStillExist); refusal.Detail != "owner of extension hstore" {
		t.Errorf("got the detail %q", refusal.Detail)
	}
	admin.run("drop owned by app")
	admin.fails(admin.Query("select ''::hstore"), pgerr.UndefinedObject)
}

func TestDatabasesHaveTheirOwnExtensions(t *testing.T) {
	e := openEngine(t, Config{})
	admin := connect(t, e)
	admin.run("create database shop")
	shop := connectAs(t, e, Superuser, "shop")
	// The type has one ID in both, and neither waits for the other.
	admin.run("begin; create extension citext; create table t (a citext)")
	shop.fails(shop.Query("select 'a'::citext"), pgerr.UndefinedObject)
	shop.run("set lock_timeout = '10s'; create extension citext; drop extension citext")
	admin.run("commit")
	admin.run("select 'a'::citext = 'A'", "t", "SELECT 1")
}

func TestStatementsAreTrackedWhileSomeDatabaseAsks(t *testing.T) {
	config := Config{DataDir: t.TempDir()}
	t.Run("create", func(t *testing.T) {
		e := openEngine(t, config)
		admin := connect(t, e)
		admin.run("create database shop")
		admin.run("begin; create extension pg_stat_statements; rollback")
		if e.tracking.isOn.Load() {
			t.Error("a rollback has left tracking on")
		}
		admin.run("create extension pg_stat_statements")
	})
	e := openEngine(t, config)
	admin := connect(t, e)
	admin.run("create user app password 'hush'; alter user app password 'hush hush'")
	connectAs(t, e, "app", "shop").run("select 1")
	app := connectAs(t, e, "app", DefaultDatabase)
	app.run("select 2")
	app.run("select userid::regrole, datname, query, queryid is null from pg_stat_statements, pg_database where dbid = oid order by stats_since",
		"postgres|postgres|<insufficient privilege>|t", "postgres|postgres|<insufficient privilege>|t",
		"app|shop|select $1|f", "app|postgres|select $1|f", "SELECT 4")
	app.fails(app.Query("select pg_stat_statements_reset()"), pgerr.InsufficientPrivilege)
	admin.run("select query from pg_stat_statements where query ~ 'password' order by 1",
		"alter user app password $1", "create user app password $1", "SELECT 2")
	admin.run("set pg_stat_statements.track = none")
	admin.run("select 'unseen' as unseen")
	admin.run("select count(*) from pg_stat_statements where query ~ 'unseen'", "0", "SELECT 1")
	if admin.run("drop extension pg_stat_statements"); e.tracking.isOn.Load() {
		t.Error("a drop has left tracking on")
	}
}
