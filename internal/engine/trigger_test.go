package engine

import (
	"slices"
	"testing"
	"time"
)

func TestQueuedEventsSpill(t *testing.T) {
	c := connectWithinLimit(t)
	c.run(`create table t (id int, wide text);
		create sequence calls;
		create function tally() returns trigger language plpgsql as $$ begin
			if length(new.wide) = 10000 and new.id = currval('calls') then perform nextval('calls'); end if;
			return null;
		end $$;
		create constraint trigger tally after insert on t deferrable for each row execute function tally()`)
	// The rows come to three times the limit.
	const load = "insert into t select n, repeat('x', 10000) from generate_series(1, 10000) n"
	for _, timing := range []string{"immediate", "deferred"} {
		c.run("select setval('calls', 1); begin; set constraints all " + timing)
		before, _ := heapStatistics()
		c.run(load, "INSERT 0 10000")
		if after, _ := heapStatistics(); after > before+testMemoryLimit {
			t.Errorf("%s events hold %d MB", timing, (after-before)>>20)
		}
		c.run("commit; select currval('calls')", "COMMIT", "10001", "SELECT 1")
	}
}

func TestARestartedStatementSendsItsTriggersNoticesOnce(t *testing.T) {
	e := openEngine(t, Config{})
	holder, waiter := connect(t, e), connect(t, e)
	holder.run(`create table t (id int, v int); insert into t values (1, 0), (2, 0);
		create function say() returns trigger language plpgsql as 'begin raise notice ''%'', new; return new; end';
		create trigger say before update on t for each row execute function say()`)
	holder.run("begin; update t set v = 10 where id = 2")
	done := make(chan error)
	go func() { done <- waiter.Query("update t set v = v + 1") }()
	for !slices.Contains(holder.lines, "1") {
		time.Sleep(time.Millisecond)
		if err := holder.Query("select count(*) from pg_locks where not granted"); err != nil {
			t.Fatal(err)
		}
	}
	holder.run("commit")
	waiter.ok(<-done, "NOTICE: (1,1)", "NOTICE: (2,11)", "UPDATE 2")
}
