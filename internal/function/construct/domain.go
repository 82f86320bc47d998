package construct

import (
	"strings"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// The checks of a domain are stable, so that they are not made while planning, for a row that may never come.
var (
	// RequireOfDomain is true unless its first argument is false, and then fails. The others
	// are the names of the domain's schema, of the domain, and of its check, which is empty for NOT NULL.
	RequireOfDomain = &function.Function{
		Name: "REQUIRE", SeesNulls: true, Volatility: function.Stable, NewKernel: function.Batch(require),
	}
	// Verified gives its first argument, once the requirements in its second have been computed.
	Verified = &function.Function{Name: "VERIFIED", SeesNulls: true, NewKernel: function.PerRow(first)}
)

func first(_ *function.Call, args []types.Value) (types.Value, error) { return args[0], nil }

func require(args []*vector.Vector, out *vector.Vector) error {
	for row, holds := range args[0].Words {
		out.Words[row] = 1
		if holds != 0 || args[0].IsNull(row) {
			continue
		}
		schema, domain, check := strings.Clone(args[1].Text(row)),
			strings.Clone(args[2].Text(row)), strings.Clone(args[3].Text(row))
		err := pgerr.New(pgerr.CheckViolation, `value for domain %s violates check constraint "%s"`, domain, check)
		if check == "" {
			err = pgerr.New(pgerr.NotNullViolation, "domain %s does not allow null values", domain)
		}
		err.Schema, err.DataType, err.Constraint = schema, domain, check
		return err
	}
	return nil
}
