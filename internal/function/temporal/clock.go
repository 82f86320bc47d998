package temporal

import (
	"time"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

func registerClocks(r *function.Registry) {
	clock := func(name string, read func(*types.Env) int64) *function.Function {
		return r.Func(name, types.TimestampTZ,
			function.PerRow(func(call *function.Call, _ []types.Value) (types.Value, error) {
				return types.IntValue(read(call.Env)), nil
			}))
	}
	clock("now", func(env *types.Env) int64 { return env.TransactionStart }).Stable()
	clock("transaction_timestamp", func(env *types.Env) int64 { return env.TransactionStart }).Stable()
	clock("statement_timestamp", func(env *types.Env) int64 { return env.StatementStart }).Stable()
	clock("clock_timestamp", func(*types.Env) int64 { return datetime.FromTime(time.Now()) }).Volatile()
	r.Func("timeofday", types.Text, function.PerRow(timeOfDay)).Volatile()
}

func timeOfDay(call *function.Call, _ []types.Value) (types.Value, error) {
	now := datetime.FromTime(time.Now())
	period := call.Env.TimeZone.At(now)
	return types.TextValue(datetime.ToTime(now+period.Offset).Format("Mon Jan 02 15:04:05.000000 2006 ") +
		period.Abbreviation), nil
}
