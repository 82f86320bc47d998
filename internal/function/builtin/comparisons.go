package builtin

import (
	"qserver/internal/function"
	"qserver/internal/types"
)

// registerComparisons adds the comparisons between each pair of types in a family.
// The pairs are PostgreSQL's, since overload resolution depends on which exist.
func registerComparisons(r *function.Registry) {
	for _, family := range [][]*types.Type{
		{types.Int2, types.Int4, types.Int8},
		{types.Float4, types.Float8},
		{types.Text, types.Name},
		{types.Date, types.Timestamp, types.TimestampTZ},
		{types.Bool}, {types.Oid}, {types.OidVector}, {types.Numeric},
		{types.Bpchar}, {types.Char}, {types.Bytea}, {types.UUID},
		{types.Time}, {types.TimeTZ}, {types.Interval}, {types.JSONB},
		{types.AnyArray}, {types.AnyEnum}, {types.Record},
	} {
		for _, left := range family {
			for _, right := range family {
				r.Comparisons(left, right)
			}
		}
	}
}
