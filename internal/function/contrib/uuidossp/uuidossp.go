// Package uuidossp has the functions of the extension uuid-ossp, which make UUIDs as RFC 4122 describes.
package uuidossp

import (
	"crypto/md5"
	"crypto/rand"
	"crypto/sha1"
	"encoding/binary"
	"hash"
	"io"
	"sync"
	"time"

	"qserver/internal/function"
	"qserver/internal/function/contrib"
	"qserver/internal/types"
)

const (
	uuidBytes = 16
	// nodeByte is where the address of the maker starts in a UUID of version 1, and sequenceByte its clock sequence.
	sequenceByte, nodeByte = 8, 10
)

// Register adds the extension to a registry that has gen_random_uuid.
func Register(core *function.Registry) {
	r := core.Of(contrib.UUIDOSSP)
	for name, text := range map[string]string{
		"uuid_nil":    "00000000-0000-0000-0000-000000000000",
		"uuid_ns_dns": "6ba7b810-9dad-11d1-80b4-00c04fd430c8", "uuid_ns_url": "6ba7b811-9dad-11d1-80b4-00c04fd430c8",
		"uuid_ns_oid": "6ba7b812-9dad-11d1-80b4-00c04fd430c8", "uuid_ns_x500": "6ba7b814-9dad-11d1-80b4-00c04fd430c8",
	} {
		r.Func(name, types.UUID, function.PerRow(func(call *function.Call, _ []types.Value) (types.Value, error) {
			return types.UUID.ParseText(text, call.Env)
		}))
	}
	r.Func("uuid_generate_v1", types.UUID, timeBased(sync.OnceValue(randomMaker))).Volatile()
	r.Func("uuid_generate_v1mc", types.UUID, timeBased(randomMaker)).Volatile()
	r.Func("uuid_generate_v4", types.UUID, core.Functions("gen_random_uuid")[0].NewKernel).Volatile()
	r.Func("uuid_generate_v3", types.UUID, nameBased(3, md5.New), types.UUID, types.Text).Named("namespace", "name")
	r.Func("uuid_generate_v5", types.UUID, nameBased(5, sha1.New), types.UUID, types.Text).Named("namespace", "name")
}

// marked gives the first bytes of a slice their version and variant, and returns them.
func marked(uuid []byte, version byte) string {
	uuid[6], uuid[8] = version<<4|uuid[6]&0x0F, 0x80|uuid[8]&0x3F
	return string(uuid[:uuidBytes])
}

func nameBased(version byte, newHash func() hash.Hash) function.Implementation {
	return function.Total2(func(namespace, name string) string {
		h := newHash()
		// A hash never fails to take bytes.
		_, _ = io.WriteString(h, namespace+name)
		return marked(h.Sum(nil), version)
	})
}

// randomMaker returns a UUID that has only a clock sequence and a node. The node is random, never the machine's
// address, and is marked as multicast and locally given so that it can be no machine's.
func randomMaker() (uuid [uuidBytes]byte) {
	// Read never fails.
	_, _ = rand.Read(uuid[sequenceByte:])
	uuid[nodeByte] |= 0x03
	return uuid
}

// clock counts 100 ns from 1582-10-15. It never gives a time twice, nor goes back.
var clock struct {
	sync.Mutex
	last uint64
}

func nextTick() uint64 {
	const ticksTo1970 = 122_192_928_000_000_000
	now := uint64(time.Now().UnixNano()/100) + ticksTo1970
	clock.Lock()
	defer clock.Unlock()
	clock.last = max(now, clock.last+1)
	return clock.last
}

func timeBased(maker func() [uuidBytes]byte) function.Implementation {
	return function.PerRow(func(*function.Call, []types.Value) (types.Value, error) {
		uuid, ticks := maker(), nextTick()
		binary.BigEndian.PutUint64(uuid[:], ticks<<32|ticks>>32&0xFFFF<<16|ticks>>48)
		return types.TextValue(marked(uuid[:], 1)), nil
	})
}
