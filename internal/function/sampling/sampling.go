// Package sampling has the methods of TABLESAMPLE, as tests of a row's ID.
package sampling

import (
	"math"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// systemRunRows is how many neighbouring rows SYSTEM takes or leaves together, about a page of PostgreSQL's.
const systemRunRows = 128

// Methods has each method by name. Its arguments are the row's ID, the percentage and, with REPEATABLE, the seed.
var Methods = map[string]*function.Function{
	"bernoulli": method("bernoulli", 1),
	"system":    method("system", systemRunRows),
}

func method(name string, runRows int64) *function.Function {
	sample := func(call *function.Call) function.Kernel {
		return func(args []*vector.Vector, out *vector.Vector) error {
			percent, seed := args[1].Value(0), types.IntValue(call.Env.StatementStart)
			if len(args) > 2 {
				seed = args[2].Value(0)
			}
			switch {
			case percent.Null:
				return pgerr.New(pgerr.InvalidTablesampleArgument, "TABLESAMPLE parameter cannot be null")
			case seed.Null:
				return pgerr.New(pgerr.InvalidTablesampleRepeat, "TABLESAMPLE REPEATABLE parameter cannot be null")
			case !(percent.Float() >= 0 && percent.Float() <= 100):
				return pgerr.New(pgerr.InvalidTablesampleArgument, "sample percentage must be between 0 and 100")
			}
			cutoff, salt := uint64(percent.Float()/100*(math.MaxUint32+1)), vector.HashWord(seed.Word+1)
			for row, id := range args[0].Words {
				draw := vector.HashWord(int64(vector.HashWord(id/runRows)^salt)) >> 32
				out.Words[row] = int64(vector.Bit(draw < cutoff))
			}
			return nil
		}
	}
	return &function.Function{
		Name: name, Result: types.Bool, Volatility: function.Stable, SeesNulls: true, NewKernel: sample,
	}
}
