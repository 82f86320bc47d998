package statements

import (
	"math"
	"time"

	"qserver/internal/function"
	"qserver/internal/function/contrib"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

// Host is a statement's function.Session, as this package needs it.
type Host interface {
	StatementReader() Reader
}

// Reader is a role that looks at a server's figures.
type Reader struct {
	*Tracker
	Role types.OID
	// SeesAll lets it read other roles' texts, and MayReset lets it drop figures.
	SeesAll, MayReset bool
}

// Register adds the extension to a registry.
func Register(core *function.Registry) {
	r := core.Of(contrib.StatStatements)
	r.SetReturning("pg_stat_statements", types.RecordOf(contrib.StatementFields), function.Listed(list), types.Bool).
		Volatile().Named("showtext")
	r.Func("pg_stat_statements_info", types.RecordOf(contrib.StatementsInfoFields), function.PerRow(info)).Volatile()
	r.Func("pg_stat_statements_reset", types.TimestampTZ, function.PerRow(reset),
		types.Oid, types.Oid, types.Int8, types.Bool).
		WithEffects().Named("userid", "dbid", "queryid", "minmax_only").WithDefaults("0", "0", "0", "false")
}

func readerOf(call *function.Call) Reader { return call.Session.(Host).StatementReader() }

func timestamp(t time.Time) types.Value { return types.IntValue(datetime.FromTime(t)) }

func list(call *function.Call) function.ListFunc {
	return func(dst, args []types.Value) ([]types.Value, error) {
		reader := readerOf(call)
		entries := reader.all()
		if err := call.ReserveList(len(entries) * len(contrib.StatementFields)); err != nil {
			return nil, err
		}
		for _, e := range entries {
			row := e.columns()
			if !reader.SeesAll && e.User != reader.Role {
				row["queryid"], row["query"] = types.Null(), types.TextValue("<insufficient privilege>")
			}
			if !args[0].Bool() {
				row["query"] = types.Null()
			}
			for _, field := range contrib.StatementFields {
				dst = append(dst, row[field.Name])
			}
		}
		return dst, nil
	}
}

// columns has those that are not zero. The rest count PostgreSQL's buffers, WAL and compiler, or planning by itself.
func (e *entry) columns() map[string]types.Value {
	integer, float := types.IntValue, types.FloatValue
	return map[string]types.Value{
		"userid": integer(int64(e.User)), "dbid": integer(int64(e.Database)), "toplevel": types.BoolValue(true),
		"queryid": integer(e.QueryID), "query": types.TextValue(e.text), "calls": integer(e.calls),
		"rows": integer(e.rows), "total_exec_time": float(e.total), "min_exec_time": float(e.least),
		"max_exec_time": float(e.most), "mean_exec_time": float(e.mean),
		"stddev_exec_time": float(math.Sqrt(e.squares / float64(e.calls))),
		"stats_since":      timestamp(e.since), "minmax_stats_since": timestamp(e.extremesSince),
	}
}

func info(call *function.Call, _ []types.Value) (types.Value, error) {
	evictions, resetAt := readerOf(call).info()
	return types.RecordValue([]types.Value{types.IntValue(evictions), timestamp(resetAt)}), nil
}

func reset(call *function.Call, args []types.Value) (types.Value, error) {
	reader := readerOf(call)
	if !reader.MayReset {
		return types.Null(), pgerr.New(pgerr.InsufficientPrivilege,
			"permission denied for function pg_stat_statements_reset")
	}
	pattern := Key{User: types.OID(args[0].Word), Database: types.OID(args[1].Word), QueryID: args[2].Word}
	return timestamp(reader.reset(pattern, args[3].Bool())), nil
}
