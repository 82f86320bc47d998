package generate

import (
	"cmp"
	"context"
	"strings"
	"testing"

	"qserver/internal/lists"
	"qserver/internal/tools/sqldiff"
)

// faulty stands for a server that is wrong on statements that hold all its words.
type faulty []string

func (words faulty) Run(_ context.Context, script sqldiff.Script) ([]sqldiff.Outcome, error) {
	outcomes := make([]sqldiff.Outcome, len(script))
	for i, statement := range script {
		found := lists.Filter(words, func(word string) bool { return strings.Contains(statement.SQL, word) })
		if len(found) == len(words) {
			outcomes[i].Difference = &sqldiff.Difference{Aspect: sqldiff.InRows}
		}
	}
	return outcomes, nil
}

func TestSearchShrinksADifference(t *testing.T) {
	faults := map[string]faulty{
		"joins":      {"full join", "using", "coalesce"},
		"fill":       {"method next", "limit"},
		"gapfill":    {"fill_group"},
		"seeded":     {"next seeded"},
		"fillers":    {"nocb"},
		"subqueries": {"not exists", "where"},
		"mixtures":   {"distinct on"},
		"aggregates": {"rollup"},
		"windows":    {"exclude ties"},
		"sets":       {"except all"},
		"ctes":       {"not materialized"},
		"partitions": {"select", "between"},
		"series":     {"last("},
		"histories":  {"on conflict", "returning"},
	}
	for _, family := range append(Families, Histories) {
		search := Search{Families: []Family{family}, Seed: 1, Queries: 1000}
		report, err := search.Run(t.Context(), faults[family.Name])
		if err != nil || report.Difference == nil {
			t.Fatalf("%s: found nothing: %v", family.Name, err)
		}
		// A history has four tables, and a partitioned table comes with a setting and two partitions.
		setUp := cmp.Or(map[string]int{"histories": 4, "partitions": 4, "series": 5}[family.Name], 3)
		if len(report.Script) > setUp+1 || len(report.Script[len(report.Script)-1].SQL) > 260 {
			t.Errorf("%s: want empty tables and a short query, but %s", family.Name, report)
		}
		again, _ := search.Run(t.Context(), faults[family.Name], faults[family.Name])
		if again.String() != report.String() {
			t.Errorf("%s: one seed gave both %s\nand %s", family.Name, report, again)
		}
	}
}
