package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"qserver/internal/tools/sqldiff"
)

// TestRandomInterleavings has a referee judge three connections' random writes, DDL and snapshots.
func TestRandomInterleavings(t *testing.T) {
	oracle, ok := liveOracle(t)
	if !ok {
		return
	}
	const stepsOfEach = 60
	run, seed := newInterleaver(t, oracle, qserver(t)), uint64(setting(t, "QSERVER_RANDOM_SEED", 1))
	for number := uint64(0); run.counts.steps < setting(t, "QSERVER_RANDOM_STEPS", 1000); number++ {
		steps := randomInterleaving(rand.New(rand.NewPCG(seed, number)), stepsOfEach)
		difference, err := run.play(interruptible, steps)
		if difference != nil {
			difference, err = run.shrink(interruptible, steps, difference)
		}
		if err != nil || difference != nil {
			script := strings.Join(run.trace, "\n")
			t.Fatalf("interleaving %d of seed %d (%v):\n%s\n%v", number, seed, err, script, difference)
		}
	}
	t.Logf("%+v", run.counts)
	if c := run.counts; c.waits == 0 || c.refusals > c.steps/5 || c.unknown > c.steps/20 || c.errors > c.steps/3 {
		t.Error("too few steps were judged for the run to show much")
	}
}

// interleaver plays interleavings on qserver. At most one statement waits at a time, so the order
// in which they end is plain. It is the referee's order too.
type interleaver struct {
	*scheduler
	referee      *referee
	transactions map[string]*playedTransaction
	// waiter is the step that waits, if any does, and waitingCall its statement.
	waiter      *step
	waitingCall *call
	// trace has the steps that were played, as a case file.
	trace  []string
	counts struct{ steps, waits, errors, refusals, unknown int }
}

type playedTransaction struct{ hasSnapshot, hasSavepoint, isGuarded bool }

func newInterleaver(t *testing.T, oracle, subject Target) *interleaver {
	create := func(target Target) database {
		scratch, err := target.create(interruptible)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			if err := scratch.remove(); err != nil {
				t.Error(err)
			}
		})
		return scratch
	}
	configuration := Configuration{
		Mode:     cmp.Or(sqldiff.Mode(os.Getenv("QSERVER_RANDOM_MODE")), sqldiff.Simple),
		Settings: "search_path=" + liveSchema + " " + os.Getenv("QSERVER_RANDOM_SETTINGS"),
	}
	r := &interleaver{
		scheduler: newScheduler(create(subject), configuration),
		referee:   &referee{database: create(oracle), conns: map[string]*sqldiff.Conn{}},
	}
	t.Cleanup(func() {
		if err := errors.Join(r.disconnect(), r.referee.close()); err != nil {
			t.Error(err)
		}
	})
	return r
}

// play runs some steps in an empty schema, up to the first wrong answer.
func (r *interleaver) play(ctx context.Context, steps []step) (*sqldiff.Difference, error) {
	r.transactions, r.waiter, r.trace = map[string]*playedTransaction{}, nil, nil
	err := errors.Join(r.disconnect(), r.execute(ctx, defaultConnection, emptyLiveSchema), r.referee.reset(ctx))
	if err != nil {
		return nil, err
	}
	for _, s := range steps {
		if !r.canPlay(s) {
			continue
		}
		difference, err := r.playStep(ctx, s)
		if errors.Is(err, errNoOrder) {
			r.counts.unknown++
			break
		}
		if err != nil || difference != nil {
			return difference, err
		}
	}
	return nil, nil
}

// shrink leaves out each step without which an answer is still wrong in the same way.
func (r *interleaver) shrink(
	ctx context.Context, steps []step, found *sqldiff.Difference,
) (*sqldiff.Difference, error) {
	trace := r.trace
	for size := 16; size > 0; size /= 2 {
		for end := len(steps); end > 0; end -= size {
			fewer := slices.Delete(slices.Clone(steps), max(end-size, 0), end)
			difference, err := r.play(ctx, fewer)
			if err != nil {
				return found, err
			}
			if difference != nil && difference.Aspect == found.Aspect {
				steps, found, trace = fewer, difference, r.trace
			}
		}
	}
	r.trace = trace
	return found, nil
}

func (r *interleaver) canPlay(s step) bool {
	tx := r.transactions[s.connection]
	switch {
	case r.waiting(s.connection) != nil:
		return false
	case s.kind == beginStep:
		return tx == nil
	case s.kind == rollbackToStep:
		return tx != nil && tx.hasSavepoint
	}
	return tx != nil || s.kind >= queryStep
}

// execute runs SQL that neither waits nor fails.
func (r *interleaver) execute(ctx context.Context, name, sql string) error {
	conn, err := r.connection(ctx, name)
	if err == nil {
		_, err = sqldiff.Execute(ctx, conn, sql)
	}
	return err
}

func (r *interleaver) playStep(ctx context.Context, s step) (*sqldiff.Difference, error) {
	sql, tx := s.sql, r.transactions[s.connection]
	if s.source != "" {
		// The referee inserts the rows as values, since its live schema may no longer have them.
		rows, isKnown, err := r.referee.read(ctx, s.connection, s.source)
		if err != nil || !isKnown || len(rows.Rows) == 0 {
			return nil, err
		}
		sql, s.sql = s.sql+" "+s.source, s.sql+" "+valuesOf(rows.Rows)
	}
	if s.kind == beginStep {
		sql += "; select 1"
	}
	s.mayWait = s.mayWait && r.waiter == nil
	if s.kind >= queryStep {
		setUp := "set lock_timeout = 1"
		if s.mayWait {
			setUp = "set lock_timeout = 0"
		}
		if tx != nil && tx.isGuarded {
			setUp += "; savepoint guard"
		}
		if err := r.execute(ctx, s.connection, setUp); err != nil {
			return nil, err
		}
	}
	r.counts.steps++
	r.trace = append(r.trace, fmt.Sprintf("--@ on %s\n%s;", s.connection, sql))
	if err := r.send(ctx, s.connection, sqldiff.Statement{SQL: sql}); err != nil {
		return nil, err
	}
	sent := r.waiting(s.connection)
	if !s.mayWait {
		<-sent.done
	}
	if _, err := r.collect(ctx); err != nil {
		return nil, err
	}
	if r.waiting(s.connection) != nil {
		r.waiter, r.waitingCall, r.trace = &s, sent, append(r.trace, "--? waits")
		r.counts.waits++
		return nil, nil
	}
	difference, err := r.judge(ctx, s, sent.result)
	if err != nil || difference != nil || r.waiter == nil {
		return difference, err
	}
	// Rolling a failed step back may have ended the wait too.
	if _, err := r.collect(ctx); err != nil || r.waiting(r.waiter.connection) != nil {
		return nil, err
	}
	released := *r.waiter
	r.waiter, r.trace = nil, append(r.trace, "--? releases "+released.connection)
	return r.judge(ctx, released, r.waitingCall.result)
}

func valuesOf(rows []sqldiff.Row) string {
	tuples := make([]string, len(rows))
	for i, row := range rows {
		values := make([]string, len(row))
		for j, value := range row {
			values[j] = "'" + value.Text + "'"
			if value.Null {
				values[j] = "null"
			}
		}
		tuples[i] = "(" + strings.Join(values, ", ") + ")"
	}
	return "values " + strings.Join(tuples, ", ")
}

// judge has the referee follow a step that has ended, and brings its connection out of any failure.
func (r *interleaver) judge(ctx context.Context, s step, got sqldiff.Result) (*sqldiff.Difference, error) {
	tx := r.transactions[s.connection]
	if got.Error != nil {
		r.trace = append(r.trace, markedLine(errorMarker, got.Error.String()))
	}
	isRefusal := isSerializationFailure(got) && tx != nil && tx.hasSnapshot ||
		s.kind > queryStep && hasCode(got, lockNotAvailable, "40P01")
	var result verdict
	var err error
	switch {
	case isRefusal:
		r.counts.refusals++
	case s.kind < queryStep && got.Error != nil:
		result.difference = sqldiff.Differ(sqldiff.InError, "success", got.Error.String())
	case s.kind < queryStep:
		err = r.control(ctx, s)
	case s.kind == queryStep:
		var want sqldiff.Result
		var isKnown bool
		want, isKnown, err = r.referee.read(ctx, s.connection, s.sql)
		result.isUnknown = !isKnown
		if isKnown {
			result.difference = compareResults(want, got)
		}
	default:
		result, err = r.judgeWrite(ctx, s, got)
	}
	if result.isUnknown {
		r.counts.unknown++
	}
	if err != nil || result.difference != nil || got.Error == nil {
		return result.difference, err
	}
	if !isRefusal {
		r.counts.errors++
	}
	switch {
	case tx == nil:
		return nil, nil
	case tx.isGuarded && s.kind != commitStep:
		return nil, r.execute(ctx, s.connection, "rollback to guard")
	}
	rollback := step{connection: s.connection, kind: rollbackStep, sql: "rollback"}
	return nil, errors.Join(r.execute(ctx, s.connection, rollback.sql), r.control(ctx, rollback))
}

// judgeWrite deals with the locks that only PostgreSQL takes, such as those on the partitions that a write has read.
// To do without one is right if the statement gives what it would have after the wait, so the others commit now.
func (r *interleaver) judgeWrite(ctx context.Context, s step, got sqldiff.Result) (verdict, error) {
	result, err := r.referee.write(ctx, s, got)
	if err != nil || !result.isBlocked {
		return result, err
	}
	if r.waiter != nil {
		return result, errNoOrder
	}
	for _, name := range slices.Sorted(maps.Keys(r.transactions)) {
		if name == s.connection {
			continue
		}
		difference, err := r.playStep(ctx, step{connection: name, kind: commitStep, sql: "commit"})
		if err != nil || difference != nil {
			return verdict{difference: difference}, err
		}
	}
	result, err = r.referee.write(ctx, s, got)
	if result.isBlocked {
		result.difference = sqldiff.Differ(inWaits, "a wait with no other transaction open", "none")
	}
	return result, err
}

// errNoOrder ends an interleaving in which the referee would have to follow two waits at once.
var errNoOrder = errors.New("the order of the steps is not known")

func (r *interleaver) control(ctx context.Context, s step) error {
	switch s.kind {
	case beginStep:
		r.transactions[s.connection] = &playedTransaction{hasSnapshot: s.takesSnapshot(), isGuarded: s.isGuarded}
	case savepointStep:
		r.transactions[s.connection].hasSavepoint = true
	case commitStep, rollbackStep:
		delete(r.transactions, s.connection)
	default:
	}
	return r.referee.control(ctx, s)
}
