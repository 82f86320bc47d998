package conformance

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"qserver/internal/tools/sqldiff"
)

// statementTimeout turns a hang into a failure that names its statement.
const statementTimeout = 2 * time.Minute

// Failure is a case whose answer was wrong.
type Failure struct {
	File       *File
	Case       *Case
	Difference *sqldiff.Difference
}

func (f Failure) String() string {
	return fmt.Sprintf("%s:%d: %s\n%s", f.File.Path, f.Case.Line, f.Case.Brief(), f.Difference)
}

// Check runs the file in an empty database and returns the cases that failed,
// even if an error then cut the run short.
func (f *File) Check(ctx context.Context, target Target, configuration Configuration) ([]Failure, error) {
	var failures []Failure
	err := f.run(ctx, target, configuration, func(c *Case, got outcome) {
		if configuration.Indexed && showsIndexes.MatchString(c.SQL) {
			return
		}
		if difference := c.compareOutcome(got); difference != nil {
			failures = append(failures, Failure{File: f, Case: c, Difference: difference})
		}
	})
	return failures, err
}

// Record rewrites the file with PostgreSQL's answers and returns the cases whose
// answer changed. One that still holds is left as it is written.
func (f *File) Record(ctx context.Context, oracle Oracle) (changed []*Case, err error) {
	err = f.run(ctx, oracle, Configuration{Mode: sqldiff.Simple}, func(c *Case, got outcome) {
		if c.compareOutcome(got) != nil {
			changed = append(changed, c)
		} else if got.Error == nil {
			return
		}
		c.answer = c.formatAnswer(got)
	})
	if err != nil {
		return nil, err
	}
	return changed, os.WriteFile(f.Path, []byte(f.String()), 0o644)
}

// RecordedError returns the error that the case expects, or "".
func (c *Case) RecordedError() string {
	if _, texts := c.expected(sqldiff.Result{}); texts != nil {
		return texts[0]
	}
	return ""
}

func (f *File) run(
	ctx context.Context, target Target, configuration Configuration, visit func(*Case, outcome),
) (err error) {
	scratch, err := target.create(ctx)
	if err != nil {
		return err
	}
	r := fileRun{
		scheduler: newScheduler(scratch, configuration), visit: visit,
		sent: map[string]*sentCase{}, aborted: map[string]bool{}, indexer: indexer{database: scratch},
	}
	defer func() { err = errors.Join(err, r.disconnect(), scratch.remove()) }()
	_, r.onOracle = target.(Oracle)
	for _, c := range f.Cases {
		if err := r.step(ctx, c); err != nil {
			return fmt.Errorf("%s:%d: %w", f.Path, c.Line, err)
		}
	}
	if len(r.running) > 0 {
		return fmt.Errorf("%s:%d: it still waits at the end of the file", f.Path, r.sent[r.running[0].connection].Line)
	}
	return nil
}

// fileRun is one pass through a file.
type fileRun struct {
	*scheduler
	onOracle bool
	visit    func(*Case, outcome)
	// sent has each connection's last case.
	sent map[string]*sentCase
	// aborted has the connections whose transaction an allowed 40001 has failed. The rest of it has no right answers.
	aborted map[string]bool
	indexer indexer
}

type sentCase struct {
	*Case
	got outcome
}

func (r *fileRun) step(ctx context.Context, c *Case) error {
	if c.Restart {
		if err := errors.Join(r.disconnect(), r.database.restart(ctx)); err != nil {
			return fmt.Errorf("restart: %w", err)
		}
		clear(r.aborted)
	}
	statement := c.Statement
	if r.onOracle {
		if c.spec {
			return nil
		}
		statement = statement.ForOracle()
	}
	if err := r.send(ctx, c.connection, statement); err != nil {
		return err
	}
	sent := &sentCase{Case: c}
	r.sent[c.connection] = sent
	if awaited := r.waiting(c.awaits); awaited != nil {
		<-awaited.done
	}
	ended, err := r.collect(ctx)
	if err != nil {
		return err
	}
	sent.got.waited = r.waiting(c.connection) != nil
	for _, call := range ended {
		if call.connection != c.connection {
			sent.got.released = append(sent.got.released, call.connection)
		}
	}
	for _, call := range ended {
		r.finish(call)
	}
	if r.configuration.Indexed {
		return r.indexer.after(ctx, c.SQL, r.isIdle())
	}
	return nil
}

func (r *fileRun) isIdle() bool {
	if len(r.running) > 0 {
		return false
	}
	for _, conn := range r.connections {
		if open, failed := conn.InTransaction(); open || failed {
			return false
		}
	}
	return true
}

func (r *fileRun) finish(ended *call) {
	name := ended.connection
	sent := r.sent[name]
	sent.got.Result = ended.result
	if r.aborted[name] || !r.onOracle && sent.or40001 && isSerializationFailure(ended.result) {
		_, r.aborted[name] = r.connections[name].InTransaction()
		return
	}
	r.visit(sent.Case, sent.got)
}

func isSerializationFailure(result sqldiff.Result) bool {
	return result.Error != nil && result.Error.Code == "40001"
}
