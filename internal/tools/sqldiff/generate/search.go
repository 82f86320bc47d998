package generate

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"qserver/internal/tools/sqldiff"
)

// queriesPerScript spreads the cost of making tables.
const queriesPerScript = 50

// Runner runs a script on two servers, as sqldiff.Pair does.
type Runner interface {
	Run(ctx context.Context, script sqldiff.Script) ([]sqldiff.Outcome, error)
}

// Search is a run of random queries. Its scripts come from the families in
// turn, and depend only on the seed and their place in the run.
type Search struct {
	Families []Family
	Seed     uint64
	Queries  int
}

// Report is what a search found.
type Report struct {
	Queries    int // how many were run
	WithRows   int // how many of those PostgreSQL answered with rows
	Errors     int // and how many with an error
	Uncompared int // how many it could not answer

	// Script ends with a statement on which the servers show the Difference.
	// Both are nil if the servers agreed throughout.
	Script     sqldiff.Script
	Difference *sqldiff.Difference
}

func (r Report) String() string {
	if r.Difference != nil {
		return fmt.Sprintf("query %d differs, and shrinks to:\n%s%s", r.Queries, r.Script, r.Difference)
	}
	return fmt.Sprintf("%d queries, no difference: %d gave rows, %d gave an error, and PostgreSQL could not run %d",
		r.Queries, r.WithRows, r.Errors, r.Uncompared)
}

func (r *Report) count(outcome sqldiff.Outcome) {
	r.Queries++
	switch {
	case outcome.Uncompared != "":
		r.Uncompared++
	case outcome.Want.Error != nil:
		r.Errors++
	case len(outcome.Want.Rows) > 0:
		r.WithRows++
	}
}

// Run shares the scripts among the runners, and stops at the first difference.
// The report is the same for any number of runners.
func (s Search) Run(ctx context.Context, runners ...Runner) (Report, error) {
	var report Report
	// Each round is long enough that runners seldom wait for each other at its end.
	round := 1 + (len(runners)-1)*4*len(s.Families)
	for first := 0; first*queriesPerScript < s.Queries; first += round {
		trials := make([]trial, min(round, (s.Queries-1)/queriesPerScript+1-first))
		places := make(chan int, len(trials))
		for i := range trials {
			places <- i
		}
		close(places)
		var running sync.WaitGroup
		for _, runner := range runners {
			running.Go(func() {
				for i := range places {
					trials[i] = s.try(ctx, runner, first+i)
				}
			})
		}
		running.Wait()
		for _, each := range trials {
			if err := each.judge(ctx, runners[0], &report); err != nil || report.Difference != nil {
				return report, err
			}
		}
	}
	return report, nil
}

// trial is a script that has been run.
type trial struct {
	family         Family
	record         *choices
	script         sqldiff.Script
	setup, queries int
	outcomes       []sqldiff.Outcome
	err            error
}

func (s Search) try(ctx context.Context, runner Runner, place int) trial {
	t := trial{
		family: s.Families[place%len(s.Families)], record: &choices{},
		queries: min(queriesPerScript, s.Queries-place*queriesPerScript),
	}
	t.script, t.setup = t.family.script(&source{
		random: rand.New(rand.NewPCG(s.Seed, uint64(place))), record: t.record,
	}, t.queries)
	if t.outcomes, t.err = runner.Run(ctx, t.script); t.err != nil && ctx.Err() == nil {
		t.err = errors.Join(t.err, fmt.Errorf("after this start:\n%s", t.script[:t.setup]))
	}
	return t
}

// judge adds the trial to the report, with any difference shrunk.
func (t trial) judge(ctx context.Context, runner Runner, report *Report) error {
	for i, outcome := range t.outcomes {
		query := i - t.setup
		if query >= 0 && query < t.queries {
			report.count(outcome)
		}
		if outcome.Difference == nil {
			continue
		}
		last := 1 + min(max(query, 0), t.queries-1)
		t.record.parts = t.record.parts[:last+1]
		if t.family.ending == nil {
			t.record.parts = slices.Delete(t.record.parts, 1, last)
		}
		small := shrinker{family: t.family, runner: runner, record: t.record, script: t.script[:i+1], outcome: outcome}
		err := small.shrink(ctx)
		report.Script, report.Difference = small.script, small.outcome.Difference
		return err
	}
	return t.err
}
