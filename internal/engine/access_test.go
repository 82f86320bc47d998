package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"qserver/internal/pgerr"
)

func connectAs(t *testing.T, e *Engine, user, database string) *recorder {
	return connectWith(t, e, map[string]string{"user": user, "database": database})
}

func wantRefusal(t *testing.T, e *Engine, user, database string, want pgerr.Code) {
	t.Helper()
	if _, err := e.Connect(map[string]string{"user": user, "database": database}, &recorder{t: t}); !pgerr.Is(err, want) {
		t.Errorf("%s to %s: got %v, want the error %s", user, database, err, want)
	}
}

func TestDatabasesAndRolesOutliveTheProcess(t *testing.T) {
	config := Config{DataDir: t.TempDir()}
	t.Run("make", func(t *testing.T) {
		e := openEngine(t, config)
		admin := connect(t, e)
		admin.run("create user app; create user bi password 'p'; alter role bi set statement_timeout = '9s'; create table t (here text)")
		admin.run("create database shop owner app")
		admin.run("create database bare")
		connectAs(t, e, Superuser, "bare").run("drop schema public")
		app := connectAs(t, e, "app", "shop")
		// The same name in another database is no conflict.
		admin.run("begin; create table u (x int)")
		app.run("create table u (x int); create table t (id serial, n int); insert into t (n) select generate_series(1, 20000); grant select on t to bi")
		admin.run("commit")
	})
	t.Run("read", func(t *testing.T) {
		e := openEngine(t, config)
		bi := connectAs(t, e, "bi", "shop")
		bi.run("select count(*), current_database(), current_setting('statement_timeout') from t", "20000|shop|9s", "SELECT 1")
		bi.fails(bi.Query("select * from u"), pgerr.InsufficientPrivilege)
		connectAs(t, e, "app", "shop").run("select nextval('t_id_seq')", "20001", "SELECT 1")
		admin := connect(t, e)
		admin.run("select count(here) from t", "0", "SELECT 1")
		if refusal := admin.fails(admin.Query("drop role bi"), pgerr.DependentObjectsStillExist); refusal.Detail != "1 object in database shop" {
			t.Errorf("got the detail %q", refusal.Detail)
		}
		connectAs(t, e, Superuser, "bare").run("create schema public")
		if e.Credentials("bi") == nil {
			t.Error("the password is lost")
		}
	})
	t.Run("drop", func(t *testing.T) {
		admin := connect(t, openEngine(t, config))
		admin.run("drop database shop")
		admin.run("drop role app, bi")
		if files, err := os.ReadDir(filepath.Join(config.DataDir, "segments")); err != nil || len(files) > 0 {
			t.Errorf("the files %v are left, with the error %v", files, err)
		}
	})
	wantRefusal(t, openEngine(t, config), Superuser, "shop", pgerr.InvalidCatalogName)
}

// The answers are PostgreSQL 17's.
func TestLocaleOfADatabase(t *testing.T) {
	config := Config{DataDir: t.TempDir()}
	t.Run("make", func(t *testing.T) {
		admin := connect(t, openEngine(t, config))
		admin.run("create database libc template template0 locale 'C'")
		admin.run("create database builtin template template0 locale_provider builtin builtin_locale 'C'")
		admin.run("create database mixed template template0 lc_collate 'POSIX'")
	})
	e := openEngine(t, config)
	const letters = `select upper('é'), 'é' ilike 'É', 'é' ~ '\w',
		'"é"'::jsonb @? '$ ? (@ like_regex "É" flag "i")',
		upper('é' collate "C.utf8"), shout('é'), shout('é' collate pg_c_utf8)`
	answers := map[string]string{"libc": "é|f|f|f|É|é|É", "builtin": "é|f|f|f|É|é|É", "mixed": "É|t|t|t|É|É|É"}
	for database, want := range answers {
		c := connectAs(t, e, Superuser, database)
		c.run("create function shout(text) returns text language sql as 'select 1; select upper($1)'; reset all")
		c.run(letters, want, "SELECT 1")
	}
	connect(t, e).run("select datlocprovider, datcollate, datctype, coalesce(datlocale, '') "+
		"from pg_database where oid > 5 order by oid",
		"c|C|C|", "b|C.UTF-8|C.UTF-8|C", "c|C|C.UTF-8|", "SELECT 3")
}

func TestDatabaseInUse(t *testing.T) {
	e := openEngine(t, Config{})
	admin := connect(t, e)
	admin.run("create database busy")
	inside := connectAs(t, e, Superuser, "busy")
	inside.fails(inside.Query("drop database busy"), pgerr.ObjectInUse)
	admin.run("set statement_timeout = 20")
	admin.fails(admin.Query("drop database busy"), pgerr.QueryCanceled)
	admin.run("reset statement_timeout")
	connectAs(t, e, Superuser, "busy").Close()

	inside.run("begin; create temp table t as select 1 as x")
	closed := make(chan struct{})
	inside.OnTerminate(func(error) { go func() { inside.Close(); close(closed) }() })
	admin.run("drop database busy with (force)")
	<-closed
	wantRefusal(t, e, Superuser, "busy", pgerr.InvalidCatalogName)
}

func TestWhoMayConnect(t *testing.T) {
	e := openEngine(t, Config{})
	admin := connect(t, e)
	admin.run("create database private")
	admin.run("create role grp; create user one connection limit 1; revoke connect on database private from public")
	wantRefusal(t, e, "grp", "postgres", pgerr.InvalidAuthorizationSpecification)
	wantRefusal(t, e, "one", "private", pgerr.InsufficientPrivilege)
	wantRefusal(t, e, Superuser, "template1", pgerr.ObjectNotInPrerequisiteState)
	one := connectAs(t, e, "one", "postgres")
	wantRefusal(t, e, "one", "postgres", pgerr.TooManyConnections)
	for _, sql := range []string{"set session authorization postgres", "select set_config('role', 'postgres', false)", "backup to 'b'"} {
		one.fails(one.Query(sql), pgerr.InsufficientPrivilege)
	}
}

func TestRevokeReachesPreparedStatements(t *testing.T) {
	e := openEngine(t, Config{})
	admin := connect(t, e)
	admin.run("create role readers; create user bi in role readers; create table t as select 1 as x; grant select on t to readers")
	bi := connectAs(t, e, "bi", "postgres")
	bi.run("prepare q as select x from t; execute q", "PREPARE", "1", "SELECT 1")
	admin.run("revoke readers from bi")
	bi.fails(bi.Query("execute q"), pgerr.InsufficientPrivilege)
}

func TestPrivilegesOfReplacingWrites(t *testing.T) {
	e := openEngine(t, Config{})
	admin := connect(t, e)
	admin.run("create user loader; create table plain (k int); create table keyed (k int, v int) unique key (k)")
	admin.run("create table days (d text not null) auto partition by list (d) (); grant insert on plain, keyed, days to loader")
	loader := connectAs(t, e, "loader", "postgres")
	loader.run("insert into days values ('a')")
	replacing := []string{"insert overwrite table plain select 1", "insert into keyed values (1, 1)"}
	for _, sql := range replacing {
		loader.fails(loader.Query(sql), pgerr.InsufficientPrivilege)
	}
	admin.run("grant delete on plain to loader; grant update on keyed to loader")
	loader.run(strings.Join(replacing, ";"))
	// The new partition is not the loader's.
	admin.run("revoke all on plain, keyed, days from loader; drop role loader")
}

func TestRefreshHasTheOwnersRights(t *testing.T) {
	e := openEngine(t, Config{})
	admin := connect(t, e)
	admin.run("create user guest; grant create on schema public to guest; create table secret as select 1 as x")
	guest := connectAs(t, e, "guest", "postgres")
	guest.run("create function peek() returns int language sql as 'select x from secret'")
	guest.fails(guest.Query("select peek()"), pgerr.InsufficientPrivilege)
	guest.run("create materialized view direct as select x from secret with no data; create materialized view indirect as select peek() with no data")
	admin.fails(admin.Query("refresh materialized view direct"), pgerr.InsufficientPrivilege)
	admin.fails(admin.Query("refresh materialized view indirect"), pgerr.InsufficientPrivilege)
}

func TestSlowStatementsAreLoggedWithoutPasswords(t *testing.T) {
	core, logs := observer.New(zap.InfoLevel)
	c := connect(t, openEngine(t, Config{Logger: zap.New(core)}))
	c.run("select 'quick'")
	c.run("set log_min_duration_statement = 0")
	c.run("create user u password 'hunter2'")
	entries := logs.FilterMessage("slow statement").All()
	if len(entries) != 2 || entries[1].ContextMap()["statement"] != "create user u password <redacted>" {
		t.Errorf("got the log %v", entries)
	}
}

func TestAdvisoryLocksAmongSessions(t *testing.T) {
	e := openEngine(t, Config{})
	a, b := connect(t, e), connect(t, e)
	const try = "select pg_try_advisory_xact_lock(1), pg_try_advisory_xact_lock_shared(2), pg_try_advisory_xact_lock(0, 1), pg_try_advisory_xact_lock(3)"
	a.run("begin; select pg_advisory_lock(1), pg_advisory_lock_shared(2); savepoint s; select pg_advisory_xact_lock(3)")
	b.run(try, "f|t|t|f", "SELECT 1")
	a.run("rollback to s")
	b.run(try, "f|t|t|t", "SELECT 1")
	a.run("commit")
	b.fails(b.Query("set local lock_timeout = 1; select pg_advisory_lock(1)"), pgerr.LockNotAvailable)

	// Whichever closes the cycle fails, and lets the other go on.
	b.run("select pg_advisory_lock(4)")
	outcomes := make(chan error)
	for c, sql := range map[*recorder]string{a: "select pg_advisory_lock(4)", b: "select pg_advisory_lock(1)"} {
		go func() {
			err := c.Query(sql)
			c.Close()
			outcomes <- err
		}()
	}
	if first, second := <-outcomes, <-outcomes; pgerr.Is(first, pgerr.DeadlockDetected) == pgerr.Is(second, pgerr.DeadlockDetected) {
		t.Errorf("got %v and %v, want one deadlock", first, second)
	}
}

func TestErrorsShowOnlyRowsThatMayBeRead(t *testing.T) {
	e := openEngine(t, Config{})
	admin := connect(t, e)
	admin.run("create user clerk; create table t (n int not null, secret text); insert into t values (1, 'hidden'); grant update on t to clerk")
	clerk := connectAs(t, e, "clerk", "postgres")
	showsRow := func() bool {
		return strings.Contains(clerk.fails(clerk.Query("update t set n = null"), pgerr.NotNullViolation).Detail, "hidden")
	}
	if showsRow() {
		t.Error("the row is shown without SELECT")
	}
	if admin.run("grant select on t to clerk"); !showsRow() {
		t.Error("the row is not shown with SELECT")
	}
}
