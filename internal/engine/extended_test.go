package engine

import (
	"testing"

	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func (r *recorder) open(portal, sql string, arguments ...string) {
	r.t.Helper()
	r.ok(r.Prepare("", sql, nil))
	r.ok(r.Bind(portal, "", texts(arguments...), nil))
}

func texts(values ...string) []Argument {
	arguments := make([]Argument, len(values))
	for i, value := range values {
		arguments[i].Data = []byte(value)
	}
	return arguments
}

func (r *recorder) execute(portal string, limit int) error {
	suspended, err := r.Execute(portal, limit)
	if suspended {
		r.lines = append(r.lines, "suspended")
	}
	return err
}

func TestBatchIsAtomicUntilSync(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run("create table t (a int)")
	c.open("", "insert into t values ($1)", "1")
	c.ok(c.execute("", 0), "INSERT 0 1")
	c.ok(c.Sync())
	c.open("", "insert into t values ($1)", "2")
	c.ok(c.execute("", 0), "INSERT 0 1")
	if got, want := c.fails(c.Bind("", "", texts("x"), nil), pgerr.InvalidTextRepresentation).Context, "unnamed portal parameter $1 = '...'"; got != want {
		t.Errorf("got the context %s, want %s", got, want)
	}
	c.ok(c.Sync())
	c.run("table t", "1", "SELECT 1")
}

func TestPortalsPauseAndShareNamesWithCursors(t *testing.T) {
	c := connect(t, openEngine(t, Config{MemoryLimit: 1 << 30}))
	c.run("create table t as select generate_series(1, 6) as a; begin")
	c.open("p", "table t")
	c.open("w", "insert into t values (7), (8) returning a")
	c.ok(c.execute("w", 1), "7", "suspended")
	c.run("select count(*) from t", "8", "SELECT 1")
	c.ok(c.execute("p", 2), "1", "2", "suspended")
	c.run("move 1 p; fetch 1 p", "MOVE 1", "4", "FETCH 1")
	c.ok(c.execute("p", 2), "5", "6", "suspended")
	c.ok(c.execute("p", 2), "SELECT 0")
	c.run("declare b binary cursor for table t")
	if description, err := c.DescribePortal("b"); err != nil || !description.Columns[0].Binary || !description.Columns[0].Type.Is(types.Int4) {
		t.Errorf("got %+v, %v", description, err)
	}
	c.ok(c.execute("b", 1), "1", "suspended")
	c.run("commit")
	c.fails(c.execute("w", 1), pgerr.InvalidCursorName)
}

func TestPreparedLookupsDoNotShareTheirRows(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run("create table t (a int primary key, b text, n numeric); insert into t select i, 'v' || i % 3, i from generate_series(1, 99) i")
	c.ok(c.Prepare("s", "select b from t where a = $1 and b >= $2 and n < $3", nil))
	bind := func(portal string, arguments ...string) { c.ok(c.Bind(portal, "s", texts(arguments...), nil)) }
	c.run("begin")
	bind("p", "1", "v", "1.5")
	c.run("update t set b = 'w' where a < 3; delete from t where a = 4")
	bind("q", "2", "v", "3")
	c.ok(c.execute("q", 0), "w", "SELECT 1")
	c.ok(c.execute("p", 0), "v1", "SELECT 1")
	for arguments, want := range map[[3]string][]string{
		{"1", "v", "9"}: {"w", "SELECT 1"}, {"5", "v2", "9"}: {"v2", "SELECT 1"}, {"5", "v3", "9"}: {"SELECT 0"},
		{"5", "v", "5"}: {"SELECT 0"}, {"5", "v", "5.01"}: {"v2", "SELECT 1"}, {"4", "v", "9"}: {"SELECT 0"},
	} {
		bind("", arguments[:]...)
		c.ok(c.execute("", 0), want...)
	}
}

func TestWriteRunsOnce(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run("create table t (a int)")
	c.open("", "insert into t values (1)")
	c.ok(c.execute("", 5), "INSERT 0 1")
	c.fails(c.execute("", 5), pgerr.ObjectNotInPrerequisiteState)
}

func TestStalePlanCarriesTheRoutineThatDriversRetryOn(t *testing.T) {
	e := openEngine(t, Config{})
	c, other := connect(t, e), connect(t, e)
	c.run("create table t as select 1 as a")
	c.ok(c.Prepare("s", "table t", nil))
	c.ok(c.Sync())
	other.run("drop table t; create table t as select 2 as a")
	c.ok(c.Bind("", "s", nil, nil))
	c.ok(c.execute("", 0), "2", "SELECT 1")
	c.ok(c.Sync())
	other.run("drop table t; create table t as select 'text' as a")
	if err := c.fails(c.Bind("", "s", nil, nil), pgerr.FeatureNotSupported); err.Routine != "RevalidateCachedQuery" {
		t.Errorf("got the routine %q", err.Routine)
	}
}

func TestFailedBlockTakesOnlyTheWayOut(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.ok(c.Prepare("s", "select 1", nil))
	c.run("begin")
	c.Fail()
	c.fails(c.Prepare("", "select 1", nil), pgerr.InFailedSQLTransaction)
	c.fails(c.Bind("", "s", nil, nil), pgerr.InFailedSQLTransaction)
	if c.ok(c.Sync()); c.Status() != FailedTransaction {
		t.Errorf("the status is %c", c.Status())
	}
	c.open("", "commit")
	c.ok(c.execute("", 0), "ROLLBACK")
	if c.Status() != Idle {
		t.Errorf("the status is %c", c.Status())
	}
}

func TestCancelEndsOneStatement(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run("begin; declare c cursor for select generate_series(1, 10000); fetch c; savepoint s")
	c.Cancel()
	c.run("select 1", "1", "SELECT 1")
	c.onRows = c.Cancel
	c.fails(c.Query("select generate_series(1, 1000000000000)"), pgerr.QueryCanceled)
	c.onRows = nil
	c.run("rollback to s; fetch last c", "ROLLBACK", "10000", "FETCH 1")

	c.Terminate(pgerr.New(pgerr.AdminShutdown, "stopping"))
	if err := c.fails(c.Query("select 1"), pgerr.AdminShutdown); err.Severity != pgerr.SeverityFatal {
		t.Errorf("the severity is %s", err.Severity)
	}
}

func TestTimeoutsOfTheSession(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run("set idle_session_timeout = '3h'; set idle_in_transaction_session_timeout = '2h'")
	for _, step := range []struct {
		sql  string
		want pgerr.Code
	}{
		{"", pgerr.IdleSessionTimeout},
		{"begin", pgerr.IdleInTransactionSessionTimeout},
		{"set transaction_timeout = '1h'", pgerr.TransactionTimeout},
	} {
		c.run(step.sql)
		if limit, reason := c.IdleLimit(); limit == 0 || reason.Code != step.want {
			t.Errorf("after %q: got %v and %s, want %s", step.sql, limit, reason.Code, step.want)
		}
	}
	c.fails(c.Query("set transaction_timeout = 1; select pg_sleep(100)"), pgerr.TransactionTimeout)
}

func TestCursorsStayWithinTheMemoryLimit(t *testing.T) {
	c := connect(t, openEngine(t, Config{MemoryLimit: 64 << 20}))
	const query = " for select repeat('x', 10000) || i from generate_series(1, 10000) i; move all c"
	c.run("set qserver.batch_rows = 100")
	c.fails(c.Query("declare c scroll cursor"+query), pgerr.OutOfMemory)
	c.run("begin; declare c cursor"+query, "BEGIN", "DECLARE CURSOR", "MOVE 10000")
	c.fails(c.Query("fetch prior c"), pgerr.ObjectNotInPrerequisiteState)
}

func BenchmarkPreparedQuery(b *testing.B) {
	c := connect(b, openEngine(b, Config{}))
	c.ok(c.Prepare("s", "select $1::int + 1", nil))
	arguments := texts("1")
	b.ReportAllocs()
	for b.Loop() {
		if err := c.Bind("", "s", arguments, nil); err != nil {
			b.Fatal(err)
		}
		if err := c.execute("", 0); err != nil {
			b.Fatal(err)
		}
		if c.lines = c.lines[:0]; c.Sync() != nil {
			b.Fatal("could not commit")
		}
	}
}
