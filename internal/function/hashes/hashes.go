// Package hashes has hashtext and its like, with PostgreSQL's values. Programs make advisory locks' keys with them.
package hashes

import (
	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/pghash"
)

// Register adds the family to a registry.
func Register(r *function.Registry) {
	for _, t := range []*types.Type{
		types.Text, types.Name, types.Bpchar, types.Int2, types.Int4, types.Int8, types.Oid,
		types.Float4, types.Float8, types.Inet,
	} {
		register(r, "hash"+t.Name, "extended", t)
	}
	for _, t := range []*types.Type{types.UUID, types.Timestamp, types.Time, types.Interval} {
		register(r, t.Name+"_hash", "_extended", t)
	}
	register(r, "hash_numeric", "_extended", types.Numeric)
}

// register adds a hash of 32 bits, and one of 64 that takes a seed.
// The first is the low half of the second with seed 0.
func register(r *function.Registry, name, suffix string, t *types.Type) {
	r.Func(name, types.Int4, function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
		return types.IntValue(int64(int32(pghash.Seed(0).Value(t, args[0])))), nil
	}), t)
	r.Func(name+suffix, types.Int8, function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
		return types.IntValue(int64(pghash.Seed(args[1].Word).Value(t, args[0]))), nil
	}), t, types.Int8)
}
