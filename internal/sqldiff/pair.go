package sqldiff

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
)

// Script is statements to run in order, starting from an empty schema.
type Script []Statement

// String writes the script as SQL, with twins in comments as case files have them.
func (s Script) String() string {
	var text strings.Builder
	for _, statement := range s {
		text.WriteString(statement.SQL + ";\n")
		if statement.Twin != "" {
			text.WriteString("--~ " + strings.ReplaceAll(statement.Twin, "\n", "\n--~ ") + "\n")
		}
	}
	return text.String()
}

// Pair is a PostgreSQL and the server that is held to its answers.
type Pair struct {
	Oracle, Subject Server
}

// Outcome is how one statement of a script went.
type Outcome struct {
	Want       Result
	Difference *Difference // nil where the servers agree
}

// Run runs the script on both servers and returns an outcome for each statement.
// It works in a scratch schema, which it drops afterwards.
func (p Pair) Run(ctx context.Context, script Script) (outcomes []Outcome, err error) {
	schema := ScratchName()
	for _, server := range []Server{p.Oracle, p.Subject} {
		if _, err := Execute(ctx, server, "create schema "+schema); err != nil {
			return nil, err
		}
		defer func() {
			_, dropErr := Execute(context.WithoutCancel(ctx), server, "drop schema "+schema+" cascade")
			err = errors.Join(err, dropErr)
		}()
		if _, err := Execute(ctx, server, "set search_path = "+schema); err != nil {
			return nil, err
		}
	}
	for _, statement := range script {
		outcome, err := p.compare(ctx, statement)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", statement.SQL, err)
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes, nil
}

func (p Pair) compare(ctx context.Context, statement Statement) (Outcome, error) {
	const featureNotSupported = "0A000"
	want, err := p.Oracle.Run(ctx, statement.ForOracle())
	if err != nil || want.Error != nil && want.Error.Code == featureNotSupported {
		return Outcome{Want: want}, err
	}
	got, err := p.Subject.Run(ctx, statement)
	return Outcome{Want: want, Difference: Compare(statement, want, got)}, err
}

// ScratchName returns an identifier that nothing else on a server has.
func ScratchName() string { return "qserver_scratch_" + strings.ToLower(rand.Text()) }
