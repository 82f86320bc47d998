package partition

import (
	"math/bits"

	"qserver/internal/types"
	"qserver/internal/types/network"
)

func hashAddress(v types.Value) uint64 {
	p := network.Load(v.Bytes)
	return hashBytes(network.AppendBytes([]byte{network.Family(p.Addr()), byte(p.Bits())}, p.Addr()))
}

func hashRanges(t *types.Type, v types.Value) uint64 {
	const emptyFlag = 1
	list := types.DecodeRanges(nil, v.Bytes)
	switch {
	case t.IsRange() && len(list) == 0:
		return rotateHalves(hashInteger(emptyFlag))
	case t.IsRange():
		return hashRange(t.Ranges.Subtype, &list[0])
	}
	hash := uint64(1)
	for i := range list {
		hash = 31*hash + hashRange(t.Ranges.Subtype, &list[i])
	}
	return hash
}

func hashRange(subtype *types.Type, r *types.Range) uint64 {
	bound := func(v types.Value) uint64 {
		if v.Null {
			return 0
		}
		return hashValue(subtype, v)
	}
	return rotateHalves(hashInteger(int64(r.Flags()))^bound(r.Lower.Value)) ^ bound(r.Upper.Value)
}

// rotateHalves rotates each 32 bits left by one.
func rotateHalves(hash uint64) uint64 {
	return uint64(bits.RotateLeft32(uint32(hash>>32), 1))<<32 | uint64(bits.RotateLeft32(uint32(hash), 1))
}
