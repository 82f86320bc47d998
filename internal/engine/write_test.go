package engine

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"qserver/internal/pgerr"
)

func twoWriters(t *testing.T) (first, second *recorder) {
	e := openEngine(t, Config{})
	first, second = connect(t, e), connect(t, e)
	first.run(`create table accounts (id int primary key, balance int check (balance >= 0), note text);
		create table cards (account int references accounts);
		insert into accounts values (1, 10), (2, 10), (3, 10)`)
	return first, second
}

func TestWriteThatWaitedActsOnTheLatestRow(t *testing.T) {
	for sql, want := range map[string][]string{
		"update accounts set balance = balance + 1 where id = 1 returning balance":                                            {"21", "UPDATE 1"},
		"delete from accounts where id = 1 and balance = 10":                                                                  {"DELETE 0"},
		"select balance from accounts where id = 1 for share":                                                                 {"20", "SELECT 1"},
		"insert into accounts as a values (1, 1) on conflict (id) do update set balance = a.balance + 1 returning balance":    {"21", "INSERT 0 1"},
		"merge into accounts using (select) s on id = 1 when matched then update set balance = balance + 1 returning balance": {"21", "MERGE 1"},
	} {
		first, second := twoWriters(t)
		first.run("begin; update accounts set balance = 20 where id = 1")
		second.run("update accounts set note = 'another row' where id = 2; select balance from accounts where id = 1", "UPDATE 1", "10", "SELECT 1")
		finish := second.startWaiting(sql)
		first.run("commit")
		second.ok(finish(), want...)

		first.run("update accounts set balance = 10")
		first.run("begin; update accounts set balance = 20 where id = 1")
		finish = second.startWaiting("begin isolation level repeatable read; " + sql)
		first.run("commit")
		second.fails(finish(), pgerr.SerializationFailure)
	}
}

func TestRowDeadlockFailsOneSide(t *testing.T) {
	first, second := twoWriters(t)
	first.run("begin; delete from accounts where id = 1")
	second.run("begin; delete from accounts where id = 2")
	finish := first.startWaiting("delete from accounts where id = 2")
	second.fails(second.Query("delete from accounts where id = 1"), pgerr.DeadlockDetected)
	first.ok(finish(), "DELETE 1")
}

func TestRowLocks(t *testing.T) {
	first, second := twoWriters(t)
	const next = "select id from accounts order by id limit 1 for update skip locked"
	first.run("begin; "+next, "BEGIN", "1", "SELECT 1")
	second.fails(second.Query("select from accounts for key share nowait"), pgerr.LockNotAvailable)
	second.run(next, "2", "SELECT 1")
	second.run("select id from (select id from accounts for update nowait) s where id = 3", "3", "SELECT 1")
	first.run("rollback; begin; select from accounts for key share")
	second.run("update accounts set balance = 0", "UPDATE 3")
	finish := second.startWaiting("update accounts set id = 4 where id = 3")
	first.run("commit")
	second.ok(finish(), "UPDATE 1")
}

func TestInsertWaitsForTheSameKey(t *testing.T) {
	first, second := twoWriters(t)
	first.run("begin; insert into accounts values (4, 1)")
	finish := second.startWaiting("insert into accounts values (4, 2)")
	first.run("commit")
	if err := second.fails(finish(), pgerr.UniqueViolation); err.Schema != "public" || err.Table != "accounts" || err.Constraint != "accounts_pkey" {
		t.Errorf("the fields are %+v", err)
	}
	first.run("begin; delete from accounts where id = 4")
	finish = second.startWaiting("insert into accounts values (4, 2) on conflict do nothing")
	first.run("commit")
	second.ok(finish(), "INSERT 0 1")

	first.run("create table latest (k int, a int, b int) unique key (k)")
	first.run("begin; insert into latest values (1, 1, 1)")
	second.stdin = strings.NewReader("1\t2\n")
	finish = second.startWaiting("set enable_unique_key_partial_update = on; copy latest (k, b) from stdin")
	first.run("commit")
	second.ok(finish())
	first.run("table latest", "1|1|2", "SELECT 1")
}

func TestForeignKeyHoldsBetweenTransactions(t *testing.T) {
	first, second := twoWriters(t)
	for _, race := range [][2]string{
		{"insert into cards values (1)", "delete from accounts where id = 1"},
		{"delete from accounts where id = 2", "insert into cards values (2)"},
		{"create table loans (account int references accounts); insert into loans values (3)", "delete from accounts where id = 3"},
	} {
		first.run("begin; " + race[0])
		finish := second.startWaiting(race[1])
		first.run("commit")
		second.fails(finish(), pgerr.ForeignKeyViolation)
	}
}

func TestCopyNamesTheFirstLineThatBreaksAConstraint(t *testing.T) {
	c, _ := twoWriters(t)
	c.run("set qserver.batch_rows = 2")
	c.stdin = strings.NewReader("4\t0\n5\t0\n4\t0\n6\t-1\n")
	if err := c.fails(c.Query("copy accounts (id, balance) from stdin"), pgerr.UniqueViolation); !strings.HasPrefix(err.Context, "COPY accounts, line 3") {
		t.Errorf("the context is %q", err.Context)
	}
	c.run("select count(*) from accounts", "3", "SELECT 1")
}

func TestTransfersKeepTheTotal(t *testing.T) {
	const clients, transfers = 8, 40
	auditor, _ := twoWriters(t)
	auditor.run("update accounts set balance = 1000; create table done (k int primary key, n int)")
	var group sync.WaitGroup
	for client := range clients {
		c, random := connect(t, auditor.engine), rand.New(rand.NewPCG(1, uint64(client)))
		level := [...]string{"read committed", "repeatable read"}[client%2]
		group.Go(func() {
			for made := 0; made < transfers; {
				err := c.Query(fmt.Sprintf(`rollback; begin isolation level %s;
					update accounts set balance = balance - 3 where id = %d;
					update accounts set balance = balance + 3 where id = %d;
					insert into done values (%d, 1) on conflict (k) do update set n = done.n + 1;
					commit`, level, 1+random.IntN(3), 1+random.IntN(3), made))
				if err == nil {
					made++
				} else if !pgerr.Is(err, pgerr.SerializationFailure) && !pgerr.Is(err, pgerr.DeadlockDetected) {
					t.Error(err)
					return
				}
			}
		})
	}
	for range transfers {
		auditor.run("select sum(balance) from accounts", "3000", "SELECT 1")
	}
	group.Wait()
	auditor.run("select (select sum(balance) from accounts), sum(n) from done", fmt.Sprintf("3000|%d", clients*transfers), "SELECT 1")
}
