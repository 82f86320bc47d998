package engine

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"qserver/internal/fileformat"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

// startWaiting starts a query, and returns once it waits for a lock. The result waits for its end.
func (r *recorder) startWaiting(sql string) (finish func() error) {
	r.t.Helper()
	done, before := make(chan error, 1), r.engine.store.LockWaiters()
	go func() { done <- r.Query(sql) }()
	for r.engine.store.LockWaiters() == before {
		if len(done) > 0 {
			r.t.Fatalf("%s did not wait: %v", sql, <-done)
		}
		runtime.Gosched()
	}
	return func() error { return <-done }
}

func twoSessions(t *testing.T) (first, second *recorder) {
	e := openEngine(t, Config{})
	first, second = connect(t, e), connect(t, e)
	first.run("create table t (a int); create table u (a int); create view v as table t")
	return first, second
}

func TestIsolationLevels(t *testing.T) {
	for level, want := range map[string]string{"read committed": "1", "repeatable read": "0", "serializable": "0"} {
		reader, writer := twoSessions(t)
		reader.run("begin; set transaction isolation level " + level)
		writer.run("begin; insert into t values (1)")
		reader.run("select count(*) from t", "0", "SELECT 1")
		writer.run("commit")
		reader.run("select count(*) from t", want, "SELECT 1")
	}
}

func TestSerializableRefusesWriteSkew(t *testing.T) {
	first, second := twoSessions(t)
	first.run("begin isolation level serializable; set work_mem = '1MB'; insert into t select count(*) from u")
	second.run("begin isolation level serializable; insert into u select count(*) from t; commit")
	if first.fails(first.Query("commit"), pgerr.SerializationFailure); first.Status() != Idle {
		t.Errorf("the status is %c", first.Status())
	}
	first.run("select count(*), current_setting('work_mem') from t", "0|4MB", "SELECT 1")
}

func TestWriteThatWaitedSeesTheNewTable(t *testing.T) {
	for _, sql := range []string{"insert into t values ('7')", "copy t from stdin"} {
		definer, writer := twoSessions(t)
		definer.run("begin; drop table t cascade; create table t (a text, b int default 1)")
		writer.stdin = strings.NewReader("7\t1\n")
		finish := writer.startWaiting(sql)
		definer.run("commit")
		writer.ok(finish())
		writer.run("table t", "7|1", "SELECT 1")
	}
}

func TestDropThatWaitedSeesTheNewDependent(t *testing.T) {
	definer, dropper := twoSessions(t)
	definer.run("begin; create view w as table u")
	finish := dropper.startWaiting("drop table u")
	definer.run("commit")
	dropper.fails(finish(), pgerr.DependentObjectsStillExist)
}

func TestCreationThatWaitedFindsTheNameFree(t *testing.T) {
	first, second := twoSessions(t)
	first.run("begin; create table w (a int)")
	finish := second.startWaiting("create table w (b int)")
	first.run("rollback")
	second.ok(finish(), "CREATE TABLE")
}

func TestLockTable(t *testing.T) {
	holder, other := twoSessions(t)
	holder.run("begin; insert into u values (1); savepoint s; lock v in share mode")
	other.run("table t; lock t in share mode nowait")
	other.fails(other.Query("select 1; lock t nowait"), pgerr.LockNotAvailable)
	other.fails(other.Query("set lock_timeout = 1; insert into t values (1)"), pgerr.LockNotAvailable)

	finish := other.startWaiting("insert into t values (1)")
	other.Cancel()
	other.fails(finish(), pgerr.QueryCanceled)

	// An error gives up the locks taken since the last savepoint, before any ROLLBACK.
	finish = other.startWaiting("insert into t values (1)")
	holder.Fail()
	other.ok(finish())

	// Locking takes no snapshot.
	finish = other.startWaiting("begin isolation level repeatable read; lock u")
	holder.run("rollback to s; commit")
	other.ok(finish())
	other.run("table u", "1", "SELECT 1")
}

func TestDeadlockFailsOneSide(t *testing.T) {
	first, second := twoSessions(t)
	first.run("begin; lock t")
	second.run("begin; lock u")
	finish := first.startWaiting("lock u")
	second.fails(second.Query("lock t"), pgerr.DeadlockDetected)
	first.ok(finish())
}

func TestClosingASessionUndoesItsWork(t *testing.T) {
	leaver, other := twoSessions(t)
	leaver.run("begin; insert into t values (1); declare c cursor for table t; fetch c")
	finish := other.startWaiting("begin; lock t; table t")
	leaver.Close()
	other.ok(finish(), "BEGIN", "LOCK TABLE", "SELECT 0")
}

func TestSessionsWriteAtOnce(t *testing.T) {
	first, _ := twoSessions(t)
	var writers sync.WaitGroup
	for range 4 {
		c := connect(t, first.engine)
		writers.Go(func() {
			for range 25 {
				if err := c.Query("insert into t values (1), (-1); select set_config('app.sum', sum(a)::text, true) from t"); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	first.run("select count(*), sum(a) from t", "200|0", "SELECT 1")
}

func TestBackupStaysInTheFolderThatIsOpen(t *testing.T) {
	files, outside := t.TempDir(), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(files, "link")); err != nil {
		t.Fatal(err)
	}
	closed := connect(t, openEngine(t, Config{}))
	closed.fails(closed.Query("backup to "+parser.QuoteLiteral(outside)), pgerr.InsufficientPrivilege)

	c := connect(t, openEngine(t, Config{DataDir: t.TempDir(), Files: fileformat.Within(files)}))
	for _, path := range []string{outside, "../" + filepath.Base(outside), "link", "link/copy"} {
		c.fails(c.Query("backup to "+parser.QuoteLiteral(path)), pgerr.InsufficientPrivilege)
	}
	c.run("create table t as select 1 as a")
	c.run("backup to 'copy'", "BACKUP")
	connect(t, openEngine(t, Config{DataDir: filepath.Join(files, "copy")})).run("table t", "1", "SELECT 1")
}

func TestLocksShowWhoWaitsForWhom(t *testing.T) {
	for sql, want := range map[string]string{"lock table t": "relation|AccessExclusiveLock|t", "delete from t": "tuple|ExclusiveLock|t"} {
		holder, waiter := twoSessions(t)
		holder.run("insert into t values (1)")
		holder.run("begin; update t set a = 2")
		finish := waiter.startWaiting("begin; " + sql)
		holder.run("select locktype, mode, pg_blocking_pids(pid) = array[pg_backend_pid()] from pg_locks where not granted and relation = 't'::regclass", want, "SELECT 1")
		holder.run("commit")
		waiter.ok(finish())
	}
}

func TestStatementThatWaitedCallsItsFunctionOnce(t *testing.T) {
	first, second := twoSessions(t)
	first.run("insert into t values (1); create function noted(n int) returns int language sql as 'insert into u values (n) returning a'")
	first.run("begin; update t set a = 2")
	finish := second.startWaiting("update t set a = noted(a) + 10")
	first.run("commit")
	second.ok(finish(), "UPDATE 1")
	second.run("select * from t, u", "12|2", "SELECT 1")
}

func TestKeyOnAnExpressionHoldsBetweenTransactions(t *testing.T) {
	first, second := twoSessions(t)
	first.run("insert into t values (1); alter table t add b int default 7")
	second.run("begin isolation level repeatable read; select 1")
	first.run("create unique index on t (abs(a))")
	second.run("table t", "1|7", "SELECT 1")
	second.run("commit")
	first.run("begin; insert into t values (2)")
	finish := second.startWaiting("insert into t values (-2)")
	first.run("commit")
	second.fails(finish(), pgerr.UniqueViolation)
}

func TestNewCheckOfADomainSeesTheWriteThatItWaitedFor(t *testing.T) {
	writer, definer := twoSessions(t)
	writer.run("create domain d as int; alter table u alter a type d")
	writer.run("begin; insert into u values (0)")
	finish := definer.startWaiting("alter domain d add check (value > 0)")
	writer.run("commit")
	definer.fails(finish(), pgerr.CheckViolation)
}
