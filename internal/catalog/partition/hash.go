package partition

import (
	"qserver/internal/types"
	"qserver/internal/types/pghash"
)

// Rows go to the hash partitions that PostgreSQL would choose, so that its dumps,
// which load each partition by name, restore here. Stored rows rest on these
// hashes, so they must never change.

const (
	hashSeed    = pghash.Seed(0x7A5B22367996DCFD)
	combineStep = 0x49A0F4DD15E5A8E3
)

func hashKey(keyTypes []*types.Type, key []types.Value) (hash uint64) {
	for i, value := range key {
		if !value.Null {
			hash ^= hashSeed.Value(keyTypes[i], value) + combineStep + hash<<54 + hash>>7
		}
	}
	return hash
}
