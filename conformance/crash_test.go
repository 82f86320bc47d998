package conformance

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"qserver/internal/tools/launch"
	"qserver/internal/tools/sqldiff"
)

// TestKilledServer kills the server while clients write and compact. After each
// start, every table must be as its last acknowledged commit left it, or as the
// one commit in flight would.
func TestKilledServer(t *testing.T) {
	binary, folder := qserver(t).Binary, t.TempDir()
	seed := uint64(setting(t, "QSERVER_RANDOM_SEED", 1))
	writers := make([]*writer, 3)
	for i := range writers {
		writers[i] = &writer{table: fmt.Sprint("ledger", i), random: rand.New(rand.NewPCG(seed, uint64(i))), acknowledged: ledger{}}
	}
	writers[1].layout = "create index by_id on ledger1 (id, batch); alter table ledger1 cluster on by_id; " +
		"create index on ledger1 (amount); "
	writers[2].layout = "create index on ledger2 (note); create index on ledger2 ((id % 7), amount); "
	kills, delays := setting(t, "QSERVER_KILLS", 4), rand.New(rand.NewPCG(seed, seed))
	for round := range kills + 1 {
		server, err := launch.StartQserver(interruptible, binary, folder)
		must(t, err)
		connect := func() *sqldiff.Conn {
			conn, err := sqldiff.Connect(interruptible, server.Config, sqldiff.Simple, nil)
			must(t, err)
			return conn
		}
		var clients sync.WaitGroup
		failures := make([]error, len(writers)+1)
		conns := []*sqldiff.Conn{connect(), connect(), connect(), connect()}
		for i, w := range writers {
			if err := w.recover(interruptible, conns[i]); err != nil {
				t.Fatalf("after kill %d: %v", round, errors.Join(err, server.Stop()))
			}
		}
		if round == kills {
			must(t, server.Stop())
			break
		}
		for i, w := range writers {
			clients.Go(func() { failures[i] = untilKilled(conns[i], w.step) })
		}
		clients.Go(func() { failures[len(writers)] = untilKilled(conns[len(writers)], compact) })
		time.Sleep(time.Duration(delays.IntN(600)) * time.Millisecond)
		must(t, server.Kill())
		clients.Wait()
		must(t, errors.Join(failures...))
	}
	commits := 0
	for _, w := range writers {
		commits += w.commits
	}
	if t.Logf("%d kills among %d acknowledged commits", kills, commits); commits == 0 {
		t.Error("nothing was written")
	}
}

// untilKilled repeats the step until the connection breaks, and fails if the server reports an error first.
func untilKilled(conn *sqldiff.Conn, step func() (statements sqldiff.Script, acknowledge func())) error {
	defer conn.Close()
	for {
		statements, acknowledge := step()
		for _, statement := range statements {
			result, err := conn.Run(interruptible, statement)
			if err != nil {
				return interruptible.Err()
			}
			if result.Error != nil {
				return fmt.Errorf("%s: %s", statement.SQL, result.Error)
			}
		}
		acknowledge()
	}
}

func compact() (sqldiff.Script, func()) {
	return sqldiff.Script{{SQL: "vacuum"}}, func() { time.Sleep(50 * time.Millisecond) }
}

// ledger is what a table should hold, by batch. A batch has the ids from 1 to its size, all with one amount.
type ledger map[int]struct{ size, amount int }

func (l ledger) summary() (rows []string) {
	for _, number := range slices.Sorted(maps.Keys(l)) {
		batch := l[number]
		rows = append(rows, fmt.Sprintf("%d|%d|%d|%d|%[4]d|%[2]d", number, batch.size, batch.size*(batch.size+1)/2, batch.amount))
	}
	return rows
}

// writer is the one client of a table.
type writer struct {
	table string
	// layout indexes the table, and may have compaction cluster it.
	layout                 string
	random                 *rand.Rand
	acknowledged, inFlight ledger
	batches, commits       int
}

// recover checks the table after a start, and learns whether the commit in flight was made.
func (w *writer) recover(ctx context.Context, conn *sqldiff.Conn) error {
	sql := "select batch, count(*), sum(id), min(amount), max(amount), count(*) filter (where note = 'row ' || id) from " + w.table + " group by 1 order by 1"
	if w.inFlight == nil {
		create := "create table " + w.table + " (batch int, id int, amount bigint, note text); "
		w.inFlight, sql = ledger{}, create+w.layout+sql
	}
	result, err := sqldiff.Execute(ctx, conn, sql)
	var found []string
	for _, row := range result.Rows {
		found = append(found, row.String())
	}
	switch {
	case err != nil:
		return err
	case slices.Equal(found, w.inFlight.summary()):
		w.acknowledged = w.inFlight
	case !slices.Equal(found, w.acknowledged.summary()):
		return fmt.Errorf("%s holds\n%v\nwant\n%v\nor\n%v", w.table, found, w.acknowledged.summary(), w.inFlight.summary())
	}
	return nil
}

// step makes a transaction of one to three writes.
func (w *writer) step() (sqldiff.Script, func()) {
	w.inFlight = maps.Clone(w.acknowledged)
	statements := sqldiff.Script{w.write()}
	if more := w.random.IntN(3); more > 0 {
		for range more {
			statements = append(statements, w.write())
		}
		statements = slices.Concat(sqldiff.Script{{SQL: "begin"}}, statements, sqldiff.Script{{SQL: "commit"}})
	}
	return statements, func() { w.acknowledged, w.commits = w.inFlight, w.commits+1 }
}

// write makes a statement, and applies it to the ledger in flight.
func (w *writer) write() sqldiff.Statement {
	const mostBatches = 8
	form := w.random.IntN(6)
	if len(w.inFlight) == 0 || form < 3 && len(w.inFlight) < mostBatches {
		return w.load()
	}
	chosen := slices.Sorted(maps.Keys(w.inFlight))[w.random.IntN(len(w.inFlight))]
	batch := w.inFlight[chosen]
	delete(w.inFlight, chosen)
	switch form {
	case 0, 5:
		return sqldiff.Statement{SQL: fmt.Sprintf("insert overwrite table %s select * from %[1]s where batch <> %d", w.table, chosen)}
	case 1:
		return sqldiff.Statement{SQL: fmt.Sprintf("delete from %s where batch = %d", w.table, chosen)}
	}
	batch.amount++
	w.inFlight[chosen] = batch
	return sqldiff.Statement{SQL: fmt.Sprintf("update %s set amount = amount + 1 where batch = %d", w.table, chosen)}
}

// load adds a batch, which may be small enough to live in its commit's record, or need a file.
func (w *writer) load() sqldiff.Statement {
	w.batches++
	batch := w.inFlight[w.batches]
	batch.size = []int{1, 300, 10000, 25000}[w.random.IntN(4)]
	w.inFlight[w.batches] = batch
	if w.random.IntN(2) == 0 {
		return sqldiff.Statement{SQL: fmt.Sprintf("insert into %s select %d, n, 0, 'row ' || n from generate_series(1, %d) n", w.table, w.batches, batch.size)}
	}
	var data strings.Builder
	for id := 1; id <= batch.size; id++ {
		fmt.Fprintf(&data, "%d\t%d\t0\trow %[2]d\n", w.batches, id)
	}
	return sqldiff.Statement{SQL: "copy " + w.table + " from stdin", CopyData: data.String()}
}
