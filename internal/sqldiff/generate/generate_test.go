package generate

import (
	"context"
	"strings"
	"testing"

	"qserver/internal/sqldiff"
)

// faulty stands for a server that is wrong on statements that hold all its words.
type faulty []string

func (words faulty) Run(_ context.Context, script sqldiff.Script) ([]sqldiff.Outcome, error) {
	outcomes := make([]sqldiff.Outcome, len(script))
	for i, statement := range script {
		if len(keep(words, func(word string) bool { return strings.Contains(statement.SQL, word) })) == len(words) {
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
		"subqueries": {"not exists", "where"},
	}
	for _, family := range Families {
		report, err := family.Search(t.Context(), faults[family.Name], 1, 1000)
		if err != nil || report.Difference == nil {
			t.Fatalf("%s: found nothing: %v", family.Name, err)
		}
		if len(report.Script) != 2 || len(report.Script[1].SQL) > 220 {
			t.Errorf("%s: want an empty table and a short query, but %s", family.Name, report)
		}
		again, _ := family.Search(t.Context(), faults[family.Name], 1, 1000)
		if again.String() != report.String() {
			t.Errorf("%s: one seed gave both %s\nand %s", family.Name, report, again)
		}
	}
}
