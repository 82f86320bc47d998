package temporal

import (
	"sync"

	"qserver/internal/function"
	"qserver/internal/types/datetime"
	"qserver/internal/vector"
)

// comparableCasts has the one result of ForComparison for each cast, so that calls written alike compare equal.
var comparableCasts sync.Map

// ForComparison returns the form of a cast to a timestamp type that a comparison needs:
// a value that the type cannot hold lands between its finite values and an infinity.
func ForComparison(cast *function.Function) *function.Function {
	saturating := *cast
	saturating.NewKernel = func(call *function.Call) function.Kernel {
		convert, one, result := cast.NewKernel(call), vector.New(call.Args[0]), vector.New(call.Result)
		return func(args []*vector.Vector, out *vector.Vector) error {
			if convert(args, out) == nil {
				return nil
			}
			for row, word := range args[0].Words {
				one.Reset(1)
				result.Reset(1)
				one.Words[0] = word
				switch {
				case convert([]*vector.Vector{one}, result) == nil:
					out.Words[row] = result.Words[0]
				case word > 0:
					out.Words[row] = datetime.Infinity - 1
				default:
					out.Words[row] = datetime.NegInfinity + 1
				}
			}
			return nil
		}
	}
	shared, _ := comparableCasts.LoadOrStore(cast, &saturating)
	return shared.(*function.Function)
}
