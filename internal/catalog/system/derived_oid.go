package system

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"qserver/internal/types"
)

// derivedOID returns an OID for a catalog row that was stored without one. It depends only on the row's key, so it
// stays the same whatever else changes. It lies above the OIDs that are given out, and fits an int4.
func derivedOID(key ...types.OID) types.OID {
	const first = 1 << 30
	var bytes []byte
	for _, part := range key {
		bytes = binary.BigEndian.AppendUint32(bytes, uint32(part))
	}
	return first + types.OID(xxh3.Hash(bytes)%first)
}
