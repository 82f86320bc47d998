package pghash

import (
	"math/bits"

	"qserver/internal/types"
	"qserver/internal/types/network"
)

func (seed Seed) address(v types.Value) uint64 {
	p := network.Load(v.Bytes)
	return seed.bytes(network.AppendBytes([]byte{network.Family(p.Addr()), byte(p.Bits())}, p.Addr()))
}

func (seed Seed) ranges(t *types.Type, v types.Value) uint64 {
	const emptyFlag = 1
	list := types.DecodeRanges(nil, v.Bytes)
	switch {
	case t.IsRange() && len(list) == 0:
		return rotateHalves(seed.integer(emptyFlag))
	case t.IsRange():
		return seed.oneRange(t.Ranges.Subtype, &list[0])
	}
	hash := uint64(1)
	for i := range list {
		hash = 31*hash + seed.oneRange(t.Ranges.Subtype, &list[i])
	}
	return hash
}

func (seed Seed) oneRange(subtype *types.Type, r *types.Range) uint64 {
	bound := func(v types.Value) uint64 {
		if v.Null {
			return 0
		}
		return seed.Value(subtype, v)
	}
	return rotateHalves(seed.integer(int64(r.Flags()))^bound(r.Lower.Value)) ^ bound(r.Upper.Value)
}

// rotateHalves rotates each 32 bits left by one.
func rotateHalves(hash uint64) uint64 {
	return uint64(bits.RotateLeft32(uint32(hash>>32), 1))<<32 | uint64(bits.RotateLeft32(uint32(hash), 1))
}
