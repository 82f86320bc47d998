package conformance

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"qserver/internal/sqldiff"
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
	err := f.run(ctx, target, configuration, func(c *Case, got sqldiff.Result) {
		if difference := c.compare(got); difference != nil {
			failures = append(failures, Failure{File: f, Case: c, Difference: difference})
		}
	})
	return failures, err
}

// Record rewrites the file with PostgreSQL's answers and returns the cases whose
// answer changed. One that still holds is left as it is written.
func (f *File) Record(ctx context.Context, oracle Oracle) (changed []*Case, err error) {
	err = f.run(ctx, oracle, Configuration{Mode: sqldiff.Simple}, func(c *Case, got sqldiff.Result) {
		if c.compare(got) != nil {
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

func (f *File) run(ctx context.Context, target Target, configuration Configuration, visit func(*Case, sqldiff.Result)) (err error) {
	client, err := open(ctx, target, configuration)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, client.close()) }()
	_, isOracle := target.(Oracle)
	for _, c := range f.Cases {
		if c.Restart {
			if err := client.Restart(ctx); err != nil {
				return fmt.Errorf("%s:%d: restart: %w", f.Path, c.Line, err)
			}
		}
		statement := c.Statement
		if isOracle {
			if c.spec {
				continue
			}
			statement = statement.ForOracle()
		}
		got, err := client.Run(ctx, statement)
		if err != nil {
			return fmt.Errorf("%s:%d: %w", f.Path, c.Line, err)
		}
		visit(c, got)
	}
	return nil
}

// client is a connection to a scratch database of its own.
type client struct {
	database      database
	configuration Configuration
	conn          *sqldiff.Conn
}

func open(ctx context.Context, target Target, configuration Configuration) (*client, error) {
	scratch, err := target.create(ctx)
	if err != nil {
		return nil, err
	}
	conn, err := configuration.connect(ctx, scratch.address())
	if err != nil {
		return nil, errors.Join(err, scratch.remove())
	}
	return &client{database: scratch, configuration: configuration, conn: conn}, nil
}

func (c *client) Run(ctx context.Context, statement sqldiff.Statement) (sqldiff.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	return c.conn.Run(ctx, statement)
}

func (c *client) Restart(ctx context.Context) error {
	if err := errors.Join(c.conn.Close(), c.database.restart(ctx)); err != nil {
		return err
	}
	conn, err := c.configuration.connect(ctx, c.database.address())
	if err == nil {
		c.conn = conn
	}
	return err
}

func (c *client) close() error { return errors.Join(c.conn.Close(), c.database.remove()) }
