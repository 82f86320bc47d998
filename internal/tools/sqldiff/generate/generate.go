// Package generate makes seeded random schemas, data and queries, looks for one
// on which two servers differ, and shrinks it to a small script.
//
// Shrinking edits the record of random decisions and generates again, instead of
// editing SQL. So every candidate is well formed, a twin shrinks in step with
// its query, and a new family needs no shrinker of its own.
package generate

import (
	"fmt"
	"strings"

	"qserver/internal/lists"
	"qserver/internal/tools/sqldiff"
)

// Family is one kind of random query.
type Family struct {
	Name string
	// populate makes tables, and returns how to make a query over them.
	populate func(*source) (sqldiff.Script, queryMaker)
	// ending is set where queries change the tables. It shows what they left.
	ending sqldiff.Script
}

type queryMaker func(*source) sqldiff.Statement

var (
	// Joins is trees of joins with ON, USING and NATURAL.
	Joins = Family{Name: "joins", populate: populateJoins}

	// Families lists every family that only reads.
	Families = []Family{
		Joins,
		{Name: "fill", populate: populateFill},
		{Name: "mixtures", populate: composing(sometimesPartitioned, (*composer).anyShape)},
		{Name: "subqueries", populate: populateSubqueries},
		{Name: "aggregates", populate: composing(neverPartitioned, (*composer).grouped)},
		{Name: "windows", populate: composing(neverPartitioned, (*composer).windowed)},
		{Name: "sets", populate: composing(neverPartitioned, (*composer).combined)},
		{Name: "ctes", populate: composing(neverPartitioned, (*composer).withCTEs)},
		{Name: "partitions", populate: composing(alwaysPartitioned, (*composer).projected)},
		{Name: "gapfill", populate: populateGapfill},
		{Name: "seeded", populate: populateSeeded},
		{Name: "fillers", populate: populateFillers},
		{Name: "series", populate: populateSeries},
		{Name: "asof", populate: populateAsOf},
		{Name: "textsearch", populate: populateTextSearch},
	}

	// Histories is writes in and out of transactions, with VACUUM and restarts among them.
	Histories = Family{Name: "histories", populate: populateHistory, ending: historyEnding}
)

// script uses the source's first part for the tables, and one more for each
// query. It also says where the queries begin.
func (f Family) script(s *source, queries int) (_ sqldiff.Script, setup int) {
	tables := s.part()
	script, query := f.populate(tables)
	script = append(script, tuning(tables)...)
	setup = len(script)
	for range queries {
		script = append(script, query(s.part()))
	}
	return append(script, f.ending...), setup
}

// tuning sometimes changes how qserver works, so that a few rows cross batches
// and rules cannot cover for each other. PostgreSQL ignores these settings.
func tuning(s *source) sqldiff.Script {
	switch s.below(8) {
	case 3:
		return statements("set qserver.work_memory = "+pick(s, "1", "1500"),
			"set qserver.batch_rows = "+pick(s, "1", "2", "3"))
	case 4: // folding takes away most forms of a condition before the other rules see it
		return statements("set qserver.disabled_rules = 'fold_constants'")
	case 5, 6:
		return statements("set qserver.batch_rows = " + pick(s, "1", "2", "3"))
	case 7:
		rules := pick(s, "all", "decorrelate", "order_joins",
			"push_filters", "inline_ctes", "prune_columns", "merge_projections")
		return statements("set qserver.disabled_rules = '" + rules + "'")
	}
	return nil
}

// createTable loads the table with one INSERT for each batch of rows.
func createTable(name string, definitions []string, batches ...[]string) sqldiff.Script {
	return append(statements(fmt.Sprintf("create table %s (%s)", name, commas(definitions))), load(name, batches...)...)
}

func load(name string, batches ...[]string) (script sqldiff.Script) {
	for _, rows := range batches {
		if len(rows) > 0 {
			script = append(script, sqldiff.Statement{
				SQL: fmt.Sprintf("insert into %s values (%s)", name, strings.Join(rows, "), (")),
			})
		}
	}
	return script
}

func statements(texts ...string) sqldiff.Script {
	return lists.Map(texts, func(sql string) sqldiff.Statement { return sqldiff.Statement{SQL: sql} })
}

func commas(items []string) string { return strings.Join(items, ", ") }

// positions lists 1 to count, each followed by the suffix.
func positions(count int, suffix string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprint(i+1, suffix)
	}
	return commas(items)
}
