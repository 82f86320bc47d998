package general

import (
	"crypto/rand"
	"encoding/binary"

	"qserver/internal/function"
	"qserver/internal/types"
)

func registerUUIDs(r *function.Registry) {
	r.Func("gen_random_uuid", types.UUID, function.PerRow(randomUUID)).Volatile()
	r.Func("uuid_extract_version", types.Int2, function.PerRow(uuidVersion), types.UUID)
	r.Func("uuid_extract_timestamp", types.TimestampTZ, function.PerRow(uuidTimestamp), types.UUID)
}

// RFC 4122 puts the version in the top four bits of one byte, and its own mark in the top two of another.
const (
	versionByte = 6
	variantByte = 8
	variantMask = 0xC0
	variantRFC  = 0x80
)

func randomUUID(*function.Call, []types.Value) (types.Value, error) {
	var uuid [16]byte
	_, err := rand.Read(uuid[:])
	uuid[versionByte] = 4<<4 | uuid[versionByte]&0x0F
	uuid[variantByte] = variantRFC | uuid[variantByte]&^variantMask
	return types.TextValue(string(uuid[:])), err
}

func uuidVersion(_ *function.Call, args []types.Value) (types.Value, error) {
	uuid := args[0].Bytes
	if uuid[variantByte]&variantMask != variantRFC {
		return types.Null(), nil
	}
	return types.IntValue(int64(uuid[versionByte] >> 4)), nil
}

// gregorianMicros is the time from 1582-10-15, where a UUID's clock starts, to 2000-01-01.
const gregorianMicros = 152384 * 24 * 60 * 60 * 1_000_000

func uuidTimestamp(call *function.Call, args []types.Value) (types.Value, error) {
	if version, err := uuidVersion(call, args); version != types.IntValue(1) {
		return types.Null(), err
	}
	// The clock ticks each 100 ns, and is stored low part first.
	fields := binary.BigEndian.Uint64([]byte(args[0].Bytes))
	ticks := fields>>32 | fields>>16&0xFFFF<<32 | fields&0x0FFF<<48
	return types.IntValue(int64(ticks/10) - gregorianMicros), nil
}
