package system

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"qserver/internal/types"
)

// derivedOIDs gives OIDs to the rows of one catalog that are stored without any. An OID is a hash of its row's
// key, so it stays the same whatever else changes, unless two collide: then the later row takes the next free one.
type derivedOIDs map[types.OID]bool

// of returns an OID that lies above those that objects get, and fits an int4.
func (taken derivedOIDs) of(key ...types.OID) types.OID {
	const first, count = 1 << 30, 1 << 29
	var bytes []byte
	for _, part := range key {
		bytes = binary.BigEndian.AppendUint32(bytes, uint32(part))
	}
	id := first + types.OID(xxh3.Hash(bytes)%count)
	for taken[id] {
		id++
	}
	taken[id] = true
	return id
}
