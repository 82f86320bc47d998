// Package tablefunc has crosstab and normal_rand, of the extension tablefunc.
package tablefunc

import (
	"fmt"
	"math/rand/v2"

	"qserver/internal/function"
	"qserver/internal/function/contrib"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Host is a statement's function.Session, as this package needs it.
type Host interface {
	// Query runs SQL that only reads, in the statement's snapshot and with its role's privileges. It calls visit with
	// each row of the last query in the text. The row's bytes are good until visit returns.
	Query(sql string, visit func(columns []*types.Type, row []types.Value) error) error
}

// Register adds the extension to a registry.
func Register(core *function.Registry) {
	r, text := core.Of(contrib.TableFunc), types.Text
	add := func(name string, result *types.Type, pivot func(*table, []types.Value) error, args ...*types.Type) {
		r.SetReturning(name, result, pivoting(pivot), args...).Stable().RunsStatements = true
	}
	add("crosstab", types.Record, byPosition, text)
	add("crosstab", types.Record, byPosition, text, types.Int4)
	add("crosstab", types.Record, byCategory, text, text)
	for _, relation := range contrib.Crosstabs {
		add(fmt.Sprint("crosstab", len(relation.Fields)-1), types.RecordOf(relation.Fields), byPosition, text)
	}
	r.SetReturning("normal_rand", types.Float8, function.Stepped(func(*function.Call) function.StepsFunc {
		return normalValues
	}), types.Int4, types.Float8, types.Float8).Volatile()
	for _, names := range [][]*types.Type{{text, text, text, text}, {text, text, text, text, text}} {
		contrib.UnbuiltSet(r, "connectby", types.Record, append(names, types.Int4)...).Stable()
		contrib.UnbuiltSet(r, "connectby", types.Record, append(names, types.Int4, text)...).Stable()
	}
}

func normalValues(args []types.Value) (function.Steps, error) {
	left, mean, deviation := args[0].Word, args[1].Float(), args[2].Float()
	if left < 0 {
		return nil, pgerr.New(pgerr.InvalidParameterValue, "number of rows cannot be negative")
	}
	return func() (types.Value, bool, error) {
		left--
		return types.FloatValue(mean + deviation*rand.NormFloat64()), left >= 0, nil
	}, nil
}
