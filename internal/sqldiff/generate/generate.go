// Package generate makes seeded random schemas, data and queries, looks for one
// on which two servers differ, and shrinks it to a small script.
//
// Shrinking edits the record of random decisions and generates again, instead of
// editing SQL. So every candidate is well formed, a twin shrinks in step with
// its query, and a new family needs no shrinker of its own.
package generate

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"qserver/internal/sqldiff"
)

// Family is one kind of random query.
type Family struct {
	Name string
	// populate makes tables, and returns how to make a query over them.
	populate func(*source) (sqldiff.Script, queryMaker)
}

type queryMaker func(*source) sqldiff.Statement

// Families lists every family.
var Families = []Family{
	{"joins", populateJoins},
	{"fill", populateFill},
	{"gapfill", populateGapfill},
	{"subqueries", populateSubqueries},
}

// queriesPerScript spreads the cost of making tables.
const queriesPerScript = 25

// Runner runs a script on two servers, as sqldiff.Pair does.
type Runner interface {
	Run(ctx context.Context, script sqldiff.Script) ([]sqldiff.Outcome, error)
}

// Report is what a search found.
type Report struct {
	Queries  int // how many were run
	WithRows int // how many of those PostgreSQL answered with rows
	Errors   int // and how many with an error

	// Script ends with a statement on which the servers show the Difference.
	// Both are nil if the servers agreed throughout.
	Script     sqldiff.Script
	Difference *sqldiff.Difference
}

func (r Report) String() string {
	if r.Difference != nil {
		return fmt.Sprintf("query %d differs, and shrinks to:\n%s%s", r.Queries, r.Script, r.Difference)
	}
	return fmt.Sprintf("%d queries agree: %d gave rows and %d an error", r.Queries, r.WithRows, r.Errors)
}

// Search runs so many queries, and stops at the first difference.
func (f Family) Search(ctx context.Context, runner Runner, seed uint64, queries int) (Report, error) {
	var report Report
	random := rand.New(rand.NewPCG(seed, 0))
	for report.Queries < queries {
		record, count := &choices{}, min(queriesPerScript, queries-report.Queries)
		script := f.script(&source{random: random, record: record}, count)
		outcomes, err := runner.Run(ctx, script)
		if err != nil {
			return report, err
		}
		setup := len(script) - count
		for i, outcome := range outcomes {
			if i >= setup {
				report.count(outcome.Want)
			}
			if outcome.Difference != nil {
				record.parts = []*choices{record.parts[0], record.parts[1+max(i-setup, 0)]}
				small := shrinker{family: f, runner: runner, record: record, script: script[:i+1], outcome: outcome}
				err := small.shrink(ctx)
				report.Script, report.Difference = small.script, small.outcome.Difference
				return report, err
			}
		}
	}
	return report, nil
}

func (r *Report) count(answer sqldiff.Result) {
	r.Queries++
	if answer.Error != nil {
		r.Errors++
	} else if len(answer.Rows) > 0 {
		r.WithRows++
	}
}

// script uses the source's first part for the tables, and one more for each query.
func (f Family) script(s *source, queries int) sqldiff.Script {
	script, query := f.populate(s.part())
	for range queries {
		script = append(script, query(s.part()))
	}
	return script
}

// createTable loads the table with one INSERT for each batch of rows.
func createTable(name string, definitions []string, batches ...[]string) sqldiff.Script {
	script := sqldiff.Script{{SQL: fmt.Sprintf("create table %s (%s)", name, commas(definitions))}}
	for _, rows := range batches {
		if len(rows) > 0 {
			script = append(script, sqldiff.Statement{SQL: fmt.Sprintf("insert into %s values (%s)", name, strings.Join(rows, "), ("))})
		}
	}
	return script
}

func commas(items []string) string { return strings.Join(items, ", ") }

func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func keep[T any](items []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
}

// positions lists 1 to count, each followed by the suffix.
func positions(count int, suffix string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprint(i+1, suffix)
	}
	return commas(items)
}
