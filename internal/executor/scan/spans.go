package scan

import (
	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/storage/filter"
	"qserver/internal/types/span"
)

// spanTerms are the tests of whether one stored column is in some sets, as a roll-up's changed times are.
type spanTerms struct {
	column catalog.ColumnID
	tests  []*function.Function
}

// spanTermsOf takes those out of a filter.
func spanTermsOf(n *plan.Scan, terms []plan.Expr) (found spanTerms, others []plan.Expr) {
	for _, term := range terms {
		if call, ok := term.(*plan.Call); ok && call.Function.Spans != nil {
			if column, ok := n.StoredColumn(call.Args[0]); ok && (found.tests == nil || found.column == column) {
				found = spanTerms{column, append(found.tests, call.Function)}
				continue
			}
		}
		others = append(others, term)
	}
	return found, others
}

var onePass = [][]filter.Predicate{nil}

// passes returns the predicates for each pass that is to be made over a table. They cannot say "or NULL", so NULL
// takes a pass of its own. A scan in order cannot make two, and reads all rows instead.
func (s *tableScan) passes() (passes [][]filter.Predicate, _ error) {
	if s.spans.tests == nil {
		return onePass, nil
	}
	set := span.Everything()
	for _, test := range s.spans.tests {
		given, err := test.Spans(s.Run.Context)
		if err != nil {
			return nil, err
		}
		set = set.Intersection(given)
	}
	if set.Null && (set.HasAllWords() || s.node.IsOrdered()) {
		return onePass, nil
	}
	return filter.Within(s.spans.column, set), nil
}
