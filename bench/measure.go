package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"time"

	"qserver/internal/tools/sqldiff"
)

// loadAll loads every system.
func loadAll(ctx context.Context, systems []system) (timing, error) {
	line := timing{name: "load"}
	for _, s := range systems {
		log.Println("loading", s.name())
		began := time.Now()
		if err := s.load(ctx); err != nil {
			return line, fmt.Errorf("loading %s: %w", s.name(), err)
		}
		line.times = append(line.times, time.Since(began))
	}
	return line, nil
}

// method is a way to time queries.
type method struct {
	runs int
	// againstFastest is for queries whose times span microseconds to minutes, where only the faster peer counts.
	// Quick ones then get more runs and slow ones fewer, and PostgreSQL is stopped once it is far behind DuckDB.
	againstFastest bool
	// nextBatch, if set, gives INSERTs. Every system commits the same one before each run, so answers still compare.
	nextBatch func() (string, bool)
}

const (
	// A run longer than slowRun is timed only twice, and quick runs go on for quickRuns in all.
	slowRun, quickRuns = 500 * time.Millisecond, 50 * time.Millisecond
	// PostgreSQL is stopped after so many times DuckDB's time, but not before leastPatience.
	patience, leastPatience = 2, time.Second
)

// measure times each query on each system in turn, so that a change in the machine's speed touches all alike.
// The first system is qserver.
func (m method) measure(ctx context.Context, title string, systems []system, queries []query) *report {
	r := &report{title: title, runs: m.runs, againstFastest: m.againstFastest}
	for _, s := range systems {
		r.systems = append(r.systems, s.name())
	}
	for _, q := range queries {
		log.Println("running", q.name)
		line, problems := m.compare(ctx, systems, q)
		r.queries, r.problems = append(r.queries, line), append(r.problems, problems...)
	}
	return r
}

func (m method) compare(ctx context.Context, systems []system, q query) (line timing, problems []error) {
	line = timing{name: q.name, verdict: "same"}
	if len(systems) == 1 {
		line.verdict = "not compared"
	}
	var batches []string
	if m.nextBatch != nil {
		batches = take(m.nextBatch, 1+m.runs)
	}
	var ours sqldiff.Result
	for i, s := range systems {
		if postgres, ok := s.(*server); ok && m.againstFastest && i > 1 && line.times[1] > 0 {
			s = impatient{postgres, max(patience*line.times[1], leastPatience)}
		}
		answer, took, err := m.time(ctx, s, q.wordsFor(s.name()), batches)
		line.times = append(line.times, took)
		switch {
		case errors.Is(err, errTooSlow):
		case err != nil:
			line.verdict = "error"
			problems = append(problems, fmt.Errorf("%s on %s: %w", q.name, s.name(), err))
		case i == 0:
			ours = answer
		case line.times[0] > 0:
			if difference := compareAnswers(q.sql, answer, ours); difference != nil {
				line.verdict = "different"
				problems = append(problems, fmt.Errorf("%s differs from %s:\n%s", q.name, s.name(), difference))
			}
		}
	}
	return line, problems
}

// time returns the last answer, and the median time of the runs that follow one to warm up. If there are batches,
// it commits one before each run, and all of them whatever becomes of the query.
func (m method) time(
	ctx context.Context, s system, sql string, batches []string,
) (answer sqldiff.Result, _ time.Duration, err error) {
	var (
		times []time.Duration
		spent time.Duration
	)
	goOn := func() bool { return m.againstFastest && batches == nil && err == nil && spent < quickRuns }
	for run := 0; run <= m.runs || goOn(); run++ {
		if batches != nil {
			if _, err := s.query(ctx, batches[run]); err != nil {
				return answer, 0, err
			}
		}
		if err != nil || m.againstFastest && run > 1 && run < m.runs && times[1] > slowRun {
			continue
		}
		began := time.Now()
		answer, err = s.query(ctx, sql)
		if times = append(times, time.Since(began)); run > 0 {
			spent += times[len(times)-1]
		}
	}
	if err != nil {
		return answer, 0, err
	}
	return answer, median(times[1:]), nil
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

// compareAnswers is exact against PostgreSQL. DuckDB gives no types, and divides
// in floating point, so against it numbers are compared as floats.
func compareAnswers(sql string, peer, ours sqldiff.Result) *sqldiff.Difference {
	statement := sqldiff.Statement{SQL: sql}
	if peer.Columns == nil {
		ours.Columns = slices.Clone(ours.Columns)
		for i, column := range ours.Columns {
			if column.Type == "numeric" {
				ours.Columns[i].Type = "float8"
			}
		}
		peer.Columns, peer.Tag = ours.Columns, ours.Tag
		statement.Leeway = sqldiff.Leeway{FloatRounding: true, EqualValues: true}
	}
	return sqldiff.Compare(statement, peer, ours)
}
