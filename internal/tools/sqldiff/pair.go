package sqldiff

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
)

// Pair is a PostgreSQL and the server that is held to its answers.
type Pair struct {
	Oracle, Subject Server
}

// Restarter is a Server that can be stopped and started again, which gives it a new connection.
type Restarter interface {
	Restart(ctx context.Context) error
}

// Outcome is how one statement of a script went.
type Outcome struct {
	Want       Result
	Difference *Difference // nil where the servers agree
	// Uncompared says why the oracle's answer is no measure of the subject's, if it is none.
	Uncompared string
}

// Run runs the script on both servers and returns an outcome for each statement.
// It works in a scratch schema, which it drops afterwards.
func (p Pair) Run(ctx context.Context, script Script) (outcomes []Outcome, err error) {
	schema := ScratchName()
	enter := "set search_path = " + schema
	defer func() {
		err = errors.Join(err,
			p.onBoth(context.WithoutCancel(ctx), "rollback", "reset all", "drop schema if exists "+schema+" cascade"))
	}()
	if err := p.onBoth(ctx, "create schema "+schema, enter); err != nil {
		return nil, err
	}
	for _, statement := range script {
		if statement.Restart {
			if err := errors.Join(p.restart(ctx), p.onBoth(ctx, enter)); err != nil {
				return nil, err
			}
		}
		outcome, err := p.Compare(ctx, statement)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", statement.SQL, err)
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes, nil
}

// onBoth runs statements that have to succeed.
func (p Pair) onBoth(ctx context.Context, statements ...string) error {
	run := func(server Server) error {
		for _, sql := range statements {
			if _, err := Execute(ctx, server, sql); err != nil {
				return err
			}
		}
		return nil
	}
	return errors.Join(run(p.Oracle), run(p.Subject))
}

func (p Pair) restart(ctx context.Context) error {
	for _, server := range []Server{p.Oracle, p.Subject} {
		restarter, ok := server.(Restarter)
		if !ok {
			return errors.New("the script restarts a server that cannot be restarted")
		}
		if err := restarter.Restart(ctx); err != nil {
			return err
		}
	}
	return nil
}

const featureNotSupported = "0A000"

// Compare runs one statement on both servers, as they are.
func (p Pair) Compare(ctx context.Context, statement Statement) (Outcome, error) {
	want, err := p.Oracle.Run(ctx, statement.ForOracle())
	withheld, isWithheld := errors.AsType[Withheld](err)
	if err != nil && !isWithheld {
		return Outcome{}, fmt.Errorf("PostgreSQL: %w", err)
	}
	got, err := p.Subject.Run(ctx, statement)
	switch {
	case err != nil:
		return Outcome{}, err
	case isWithheld:
		return Outcome{Uncompared: string(withheld)}, nil
	}
	difference := Compare(statement, want, got)
	if difference != nil && want.Error != nil && want.Error.Code == featureNotSupported {
		return Outcome{Want: want, Uncompared: "PostgreSQL lacks this: " + want.Error.Message}, nil
	}
	return Outcome{Want: want, Difference: difference}, nil
}

// Withheld is the error of an oracle that did not run a statement, and can carry on. It says why.
type Withheld string

func (w Withheld) Error() string { return string(w) }

// ScratchName returns an identifier that nothing else on a server has.
func ScratchName() string { return "qserver_scratch_" + strings.ToLower(rand.Text()) }
