package main

import (
	"context"
	"fmt"
	"log"
	"slices"
	"time"

	"qserver/internal/tools/sqldiff"
)

// measure loads every system, then times each query on each in turn, so that a
// change in the machine's speed touches all alike. The first system is qserver.
func measure(ctx context.Context, systems []system, work workload, runs int) (*report, error) {
	r := &report{title: work.title, runs: runs, load: timing{name: "load"}}
	for _, s := range systems {
		log.Println("loading", s.name())
		began := time.Now()
		if err := s.load(ctx); err != nil {
			return nil, fmt.Errorf("loading %s: %w", s.name(), err)
		}
		r.systems, r.load.times = append(r.systems, s.name()), append(r.load.times, time.Since(began))
	}
	for _, q := range work.queries {
		log.Println("running", q.name)
		r.add(ctx, systems, q)
	}
	return r, ctx.Err()
}

func (r *report) add(ctx context.Context, systems []system, q query) {
	line := timing{name: q.name, verdict: "same"}
	if len(systems) == 1 {
		line.verdict = "not compared"
	}
	var ours sqldiff.Result
	for i, s := range systems {
		sql := q.sql
		if _, isDuckDB := s.(*duckDB); isDuckDB && q.duckdb != "" {
			sql = q.duckdb
		}
		answer, took, err := timeQuery(ctx, s, sql, r.runs)
		line.times = append(line.times, took)
		switch {
		case err != nil:
			line.verdict = "error"
			r.problems = append(r.problems, fmt.Errorf("%s on %s: %w", q.name, s.name(), err))
		case i == 0:
			ours = answer
		case line.times[0] > 0:
			if difference := compareAnswers(q.sql, answer, ours); difference != nil {
				line.verdict = "different"
				r.problems = append(r.problems, fmt.Errorf("%s differs from %s:\n%s", q.name, s.name(), difference))
			}
		}
	}
	r.queries = append(r.queries, line)
}

// timeQuery returns the median time of the runs that follow one to warm up.
func timeQuery(ctx context.Context, s system, sql string, runs int) (answer sqldiff.Result, median time.Duration, err error) {
	var times []time.Duration
	for range 1 + runs {
		began := time.Now()
		if answer, err = s.query(ctx, sql); err != nil {
			return answer, 0, err
		}
		times = append(times, time.Since(began))
	}
	slices.Sort(times[1:])
	return answer, times[1+runs/2], nil
}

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
