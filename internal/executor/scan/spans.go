package scan

import (
	"math"

	"qserver/internal/catalog"
	"qserver/internal/function/within"
	"qserver/internal/plan"
	"qserver/internal/storage/filter"
	"qserver/internal/types/span"
)

// spanTerm is a test of whether a stored column is in a set of spans, as a roll-up's changed times are.
// The scan uses it to skip blocks. It stays in the filter, since not every set can be put to storage.
type spanTerm struct {
	column catalog.ColumnID
	set    plan.Expr
}

func spanTerms(n *plan.Scan, terms []plan.Expr) (found []spanTerm) {
	for _, term := range terms {
		if call, ok := term.(*plan.Call); ok && call.Function == within.Spans {
			if column, ok := n.StoredColumn(call.Args[0]); ok {
				found = append(found, spanTerm{column, call.Args[1]})
			}
		}
	}
	return found
}

// passes returns the predicates for each pass that is to be made over a table. They cannot say "or NULL", so a set
// with NULL takes a second pass, which a scan in order cannot make.
func (s *tableScan) passes() ([][]filter.Predicate, error) {
	passes := [][]filter.Predicate{nil}
	for _, term := range s.spans {
		packed, err := s.Eval.Value(term.set)
		if err != nil {
			return nil, err
		}
		set := span.Unpack(packed.Bytes)
		low, high := set.Bounds()
		if set.IsEmpty() {
			return nil, nil
		}
		if low == math.MinInt64 && high == math.MaxInt64 || set.Null && (s.node.IsOrdered() || len(passes) > 1) {
			continue
		}
		if set.Null {
			nulls := append([]filter.Predicate{{Column: term.column, Kind: filter.IsNull}}, passes[0]...)
			passes = [][]filter.Predicate{append(passes[0], filter.Within(term.column, set)...), nulls}
			continue
		}
		for i := range passes {
			passes[i] = append(passes[i], filter.Within(term.column, set)...)
		}
	}
	return passes, nil
}
