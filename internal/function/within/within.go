// Package within has the test by which a plan picks the buckets and times of a roll-up.
package within

import (
	"strings"

	"qserver/internal/function"
	"qserver/internal/types/span"
	"qserver/internal/vector"
)

// Spans tests an integer, date or time against a packed span.Set, which is the same for every row.
// No SQL can name it.
var Spans = &function.Function{
	Name: "within", SeesNulls: true,
	Traits: function.Traits{Safety: function.Leakproof},
	NewKernel: func(*function.Call) function.Kernel {
		var set span.Set
		var packed string
		return func(args []*vector.Vector, out *vector.Vector) error {
			if out.Len() == 0 {
				return nil
			}
			if given := args[1].Text(0); given != packed {
				set, packed = span.Unpack(given), strings.Clone(given)
			}
			around, isWithin := set.Around(0)
			for row, word := range args[0].Words[:out.Len()] {
				if !around.Has(word) {
					around, isWithin = set.Around(word)
				}
				out.Words[row] = int64(vector.Bit(isWithin))
			}
			for row, isNull := range args[0].Nulls {
				if isNull {
					out.Words[row] = int64(vector.Bit(set.Null))
				}
			}
			return nil
		}
	},
}
