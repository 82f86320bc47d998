package pgwire

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// listener is a client that keeps what it is notified of, each as channel:payload.
type listener struct {
	*pgconn.PgConn
	heard   []string
	senders []uint32
}

func (s *testServer) listen(t *testing.T, database, sql string) *listener {
	t.Helper()
	config, err := pgconn.ParseConfig(s.url("postgres", "sslmode=disable"))
	check(t, err)
	l := &listener{}
	config.Database, config.OnNotification = database, func(_ *pgconn.PgConn, n *pgconn.Notification) {
		l.heard, l.senders = append(l.heard, n.Channel+":"+n.Payload), append(l.senders, n.PID)
	}
	l.PgConn, err = pgconn.ConnectConfig(t.Context(), config)
	check(t, err)
	t.Cleanup(func() { _ = l.Conn().Close() })
	runSQL(t, l.PgConn, sql)
	return l
}

func runSQL(t testing.TB, client *pgconn.PgConn, statements ...string) {
	t.Helper()
	for _, sql := range statements {
		check(t, client.Exec(t.Context(), sql).Close())
	}
}

// await waits for so many notifications, and sends the server nothing.
func (l *listener) await(t *testing.T, count int) {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	for len(l.heard) < count {
		check(t, l.WaitForNotification(ctx))
	}
}

// want checks all that has come since the last call.
func (l *listener) want(t *testing.T, wanted ...string) {
	t.Helper()
	l.await(t, len(wanted))
	runSQL(t, l.PgConn, "select")
	if !slices.Equal(l.heard, wanted) {
		t.Fatalf("heard %q, want %q", l.heard, wanted)
	}
	l.heard = nil
}

func TestNotificationsFollowTransactions(t *testing.T) {
	server := startServer(t, "", Config{})
	sender := server.connect(t)
	runSQL(t, sender, "create database other")
	l, elsewhere := server.listen(t, "postgres", "listen a; listen b"), server.listen(t, "other", "listen a")

	runSQL(t, sender, "begin; notify a, '1'; notify b; notify a, '1'; notify c",
		"savepoint s; notify a, '1'; notify a, '2'; notify a, '3'; rollback to s; notify a, '3'")
	l.want(t)
	runSQL(t, sender, "commit", "begin; notify a, 'undone'; rollback",
		"do $$ begin notify a, 'undone'; raise 'no'; exception when others then notify a, 'handled'; end $$")
	wantCode(t, sender.Exec(t.Context(), "notify a, 'undone'; select 1 / 0").Close(), "22012")
	l.want(t, "a:1", "b:", "a:3", "a:handled")
	elsewhere.want(t)
	if l.senders[0] != sender.PID() {
		t.Errorf("the sender is %d, want %d", l.senders[0], sender.PID())
	}

	// They wait for the end of the listener's transaction, which decides what it still listens on.
	runSQL(t, l.PgConn, "begin")
	runSQL(t, sender, "notify a, 'late'; notify b, 'late'")
	l.want(t)
	runSQL(t, l.PgConn, "unlisten b; notify own; listen own; commit")
	l.want(t, "a:late", "own:")
}

func TestRestartedStatementNotifiesOnce(t *testing.T) {
	server := startServer(t, "", Config{})
	first, second := server.connect(t), server.connect(t)
	runSQL(t, first, `create table t (k int, v int); insert into t values (1, 0), (2, 0);
		create function tell() returns trigger language plpgsql as
			$$ begin perform pg_notify('c', clock_timestamp()::text); return null; end $$;
		create trigger tell before update on t execute function tell()`)
	l := server.listen(t, "postgres", "listen c")
	runSQL(t, first, "begin; update t set v = 1 where k = 2")
	done := make(chan error)
	go func() { done <- second.Exec(t.Context(), "update t set v = v + 1").Close() }()
	for queryValue(t, first, fmt.Sprintf("select pg_blocking_pids(%d)", second.PID())) == "{}" {
		time.Sleep(time.Millisecond)
	}
	runSQL(t, first, "commit")
	check(t, <-done)
	runSQL(t, l.PgConn, "select")
	if !slices.Equal(l.senders, []uint32{first.PID(), second.PID()}) {
		t.Errorf("heard %q from %v", l.heard, l.senders)
	}
}

// Rows get their ctids in the order of commits.
func TestNotificationsComeInTheOrderOfCommits(t *testing.T) {
	const senders, each = 4, 25
	server := startServer(t, "", Config{})
	l := server.listen(t, "postgres", "create table t (n int); listen c")
	var sending sync.WaitGroup
	for i := range senders {
		client := server.connect(t)
		sending.Go(func() {
			for n := range each {
				sql := fmt.Sprintf("insert into t values (%d); notify c, '%[1]d'", i*each+n)
				if err := client.Exec(t.Context(), sql).Close(); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for seen := 1; seen <= senders*each; seen++ {
		l.await(t, seen)
		if rows, _ := strconv.Atoi(queryValue(t, l.PgConn, "select count(*) from t")); rows < seen {
			t.Fatalf("%d rows can be seen after %d notifications", rows, seen)
		}
	}
	sending.Wait()
	committed := queryValue(t, l.PgConn, "select '[' || string_agg('c:' || n, ' ' order by ctid) || ']' from t")
	if heard := fmt.Sprint(l.heard); heard != committed {
		t.Errorf("heard %s, want %s", heard, committed)
	}
}
