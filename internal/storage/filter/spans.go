package filter

import (
	"qserver/internal/catalog"
	"qserver/internal/types"
	"qserver/internal/types/span"
)

// Within returns the predicates that keep the values of a RepInt column which are among a set's words.
func Within(column catalog.ColumnID, set span.Set) []Predicate {
	low, high := set.Bounds()
	predicates := []Predicate{
		{Column: column, Op: types.GreaterOrEqual, Value: types.IntValue(low)},
		{Column: column, Op: types.LessOrEqual, Value: types.IntValue(high)},
	}
	if len(set.Spans) > 1 {
		predicates = append(predicates, Predicate{Column: column, Kind: MatchWords, Words: set})
	}
	return predicates
}
