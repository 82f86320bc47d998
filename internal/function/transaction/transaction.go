// Package transaction has the functions and operators of transaction IDs, snapshots and tid, and those of NOTIFY.
package transaction

import (
	"math"

	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/types"
)

// Host is a statement's function.Session, as this package needs it.
type Host interface {
	// XID returns the transaction's ID, and gives it one unless it HasXID. NextXID is the one that it would get.
	XID() (uint64, error)
	HasXID() bool
	NextXID() uint64
	// Ended is the statement's snapshot.
	Ended() types.Snapshot
	Mailbox() Mailbox
}

// Mailbox sends the session's notifications.
type Mailbox interface {
	Notify(channel, payload string) error
	Channels() []string
	QueueUsage() float64
}

func onHost(compute func(Host, []types.Value) (types.Value, error)) function.Implementation {
	return function.PerRow(func(call *function.Call, args []types.Value) (types.Value, error) {
		return compute(call.Session.(Host), args)
	})
}

// spelling is one of the two sets of functions, which differ in their names and in the type of an ID.
type spelling struct {
	current, prefix string
	id, snapshot    *types.Type
	valueOf         func(uint64) types.Value
	idOf            func(types.Value) uint64
}

// Register adds the family to a registry.
func Register(r *function.Registry) {
	spelling{"pg_current_xact_id", "pg", types.Xid8, types.PgSnapshot, types.Xid8Value, types.Value.Xid8}.register(r)
	spelling{
		"txid_current", "txid", types.Int8, types.TxidSnapshot,
		func(id uint64) types.Value { return types.IntValue(int64(id)) },
		func(v types.Value) uint64 { return uint64(v.Word) },
	}.register(r)
	r.Comparisons(types.Tid, types.Tid)
	r.Comparisons(types.Xid8, types.Xid8)
	for _, op := range []types.CompareOp{types.Equal, types.NotEqual} {
		// An xid wraps around, so it has no order.
		r.Operator(op.String(), types.Bool, nil, types.Xid, types.Xid).Comparison = op
		r.Operator(op.String(), types.Bool, function.Total2(func(xid, n int64) int64 {
			return function.Bit((uint32(xid) == uint32(n)) == (op == types.Equal))
		}), types.Xid, types.Int4)
	}
	narrow := function.Total1(func(word int64) int64 { return int64(uint32(word)) })
	r.Cast(types.Xid8, types.Xid, function.Explicit, narrow)
	r.Func("xid", types.Xid, narrow, types.Xid8)
	r.Func("xid8cmp", types.Int4, function.Total2(compare), types.Xid8, types.Xid8)
	r.Func("age", types.Int4, onHost(age), types.Xid).Stable()
	registerNotify(r)
}

func compare(a, b int64) int64 { return function.Bit(a > b) - function.Bit(a < b) }

func (s spelling) register(r *function.Registry) {
	current := func(h Host, _ []types.Value) (types.Value, error) {
		id, err := h.XID()
		return s.valueOf(id), err
	}
	r.Func(s.current, s.id, onHost(current)).Stable()
	r.Func(s.current+"_if_assigned", s.id, onHost(func(h Host, args []types.Value) (types.Value, error) {
		if !h.HasXID() {
			return types.Null(), nil
		}
		return current(h, args)
	})).Stable()
	r.Func(s.prefix+"_current_snapshot", s.snapshot, onHost(func(h Host, _ []types.Value) (types.Value, error) {
		return h.Ended().Value(), nil
	})).Stable()
	part := func(name string, of func(types.Snapshot) uint64) {
		r.Func(s.prefix+name, s.id, function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
			return s.valueOf(of(args[0].Snapshot())), nil
		}), s.snapshot)
	}
	part("_snapshot_xmin", func(of types.Snapshot) uint64 { return of.Xmin })
	part("_snapshot_xmax", func(of types.Snapshot) uint64 { return of.Xmax })
	r.SetReturning(s.prefix+"_snapshot_xip", s.id, function.Listed(func(*function.Call) function.ListFunc {
		return func(_, args []types.Value) ([]types.Value, error) {
			return lists.Map(args[0].Snapshot().Running, s.valueOf), nil
		}
	}), s.snapshot)
	r.Func(s.prefix+"_visible_in_snapshot", types.Bool,
		function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
			return types.BoolValue(args[1].Snapshot().Sees(s.idOf(args[0]))), nil
		}), s.id, s.snapshot)
}

// age counts from the transaction's own ID, or else from the next.
func age(h Host, args []types.Value) (_ types.Value, err error) {
	if args[0].Word < types.FirstXID {
		return types.IntValue(math.MaxInt32), nil
	}
	now := h.NextXID()
	if h.HasXID() {
		now, err = h.XID()
	}
	return types.IntValue(int64(int32(uint32(now) - uint32(args[0].Word)))), err
}

func registerNotify(r *function.Registry) {
	r.Func("pg_notify", types.Void, onHost(func(h Host, args []types.Value) (types.Value, error) {
		orEmpty := func(v types.Value) string {
			if v.Null {
				return ""
			}
			return v.Bytes
		}
		return types.Value{}, h.Mailbox().Notify(orEmpty(args[0]), orEmpty(args[1]))
	}), types.Text, types.Text).WithEffects().OnNulls()
	r.Func("pg_notification_queue_usage", types.Float8, onHost(func(h Host, _ []types.Value) (types.Value, error) {
		return types.FloatValue(h.Mailbox().QueueUsage()), nil
	})).Volatile()
	r.SetReturning("pg_listening_channels", types.Text, function.Listed(func(call *function.Call) function.ListFunc {
		return func(_, _ []types.Value) ([]types.Value, error) {
			return lists.Map(call.Session.(Host).Mailbox().Channels(), types.TextValue), nil
		}
	})).Stable()
}
