package filter

import (
	"qserver/internal/catalog"
	"qserver/internal/types"
	"qserver/internal/types/span"
)

// Within returns the predicates of the scans that between them read the rows with a RepInt column in a set:
// one for its words, and one for NULL.
func Within(column catalog.ColumnID, set span.Set) (scans [][]Predicate) {
	if low, high := set.Bounds(); low <= high {
		words := []Predicate{
			{Column: column, Op: types.GreaterOrEqual, Value: types.IntValue(low)},
			{Column: column, Op: types.LessOrEqual, Value: types.IntValue(high)},
		}
		if len(set.Spans) > 1 {
			words = append(words, Predicate{Column: column, Kind: MatchWords, Words: set})
		}
		scans = append(scans, words)
	}
	if set.Null {
		scans = append(scans, []Predicate{{Column: column, Kind: IsNull}})
	}
	return scans
}
