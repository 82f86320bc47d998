package types

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types/decimal"
)

// The types of transaction IDs in full, and of snapshots. An xid is the low 32 bits of an ID.
var (
	// Xid8 is unsigned. Its word has the top bit flipped, so that words order as the values do.
	Xid8 = builtin(Type{
		OID: 5069, ArrayOID: 271, Name: "xid8", SQLName: "xid8", Rep: RepInt,
		Category: CategoryUser, Length: 8, codec: xid8Codec{},
	})
	PgSnapshot   = snapshotType(5038, 5039, "pg_snapshot")
	TxidSnapshot = snapshotType(2970, 2949, "txid_snapshot")
)

// An xid below FirstXID is no transaction's. FrozenXID stands for one that is older than all others.
const FrozenXID, FirstXID = 2, 3

// Xid8Value returns a value of xid8.
func Xid8Value(id uint64) Value { return IntValue(int64(id) ^ math.MinInt64) }

// Xid8 returns the number that an xid8 is.
func (v Value) Xid8() uint64 { return uint64(v.Word ^ math.MinInt64) }

type xid8Codec struct{}

// parseText reads C's notation, as that of oid does.
func (xid8Codec) parseText(t *Type, text string, _ *Env) (Value, error) {
	number, isNegative := strings.CutPrefix(strings.Trim(text, decimal.Whitespace), "-")
	if !isNegative {
		number = strings.TrimPrefix(number, "+")
	}
	n, err := strconv.ParseUint(number, 0, 64)
	switch {
	case n == 0 && err != nil, isGoNotation(number):
		return Value{}, invalidInput(t, text)
	case err != nil:
		return Value{}, inputOutOfRange(t, text)
	case isNegative:
		n = -n
	}
	return Xid8Value(n), nil
}

func (xid8Codec) appendText(_ *Type, dst []byte, v Value, _ *Env) []byte {
	return strconv.AppendUint(dst, v.Xid8(), 10)
}

func (xid8Codec) parseBinary(t *Type, data []byte, _ *Env) (Value, error) {
	if err := requireSize(data, int(t.Length)); err != nil {
		return Value{}, err
	}
	return Xid8Value(binary.BigEndian.Uint64(data)), nil
}

func (xid8Codec) appendBinary(_ *Type, dst []byte, v Value, _ *Env) []byte {
	return binary.BigEndian.AppendUint64(dst, v.Xid8())
}

// Snapshot says which transactions had ended at some moment: those below Xmax that are not in Running.
type Snapshot struct {
	Xmin, Xmax uint64
	// Running ascends, and lies from Xmin up to Xmax. It never changes.
	Running []uint64
}

// Sees reports whether a transaction had ended.
func (s Snapshot) Sees(id uint64) bool {
	_, isRunning := slices.BinarySearch(s.Running, id)
	return id < s.Xmax && !isRunning
}

// A snapshot is stored in its binary format: the length of Running, Xmin, Xmax, and then Running.
const snapshotHeaderBytes = 4 + 8 + 8

// Value returns the snapshot as a value of either type.
func (s Snapshot) Value() Value {
	data := binary.BigEndian.AppendUint32(nil, uint32(len(s.Running)))
	for _, id := range append([]uint64{s.Xmin, s.Xmax}, s.Running...) {
		data = binary.BigEndian.AppendUint64(data, id)
	}
	return TextValue(AsText(data))
}

// Snapshot returns the parts of a snapshot.
func (v Value) Snapshot() (s Snapshot) {
	data := []byte(v.Bytes)
	s.Xmin, s.Xmax = binary.BigEndian.Uint64(data[4:]), binary.BigEndian.Uint64(data[12:])
	for id := range slices.Chunk(data[snapshotHeaderBytes:], 8) {
		s.Running = append(s.Running, binary.BigEndian.Uint64(id))
	}
	return s
}

// checked returns a snapshot that a client gave as a value, and reports whether it is a possible one.
func (s Snapshot) checked() (Value, bool) {
	s.Running = slices.Compact(s.Running)
	return s.Value(), uint32(s.Xmin) != 0 && uint32(s.Xmax) != 0 && s.Xmin <= s.Xmax && slices.IsSorted(s.Running) &&
		!slices.ContainsFunc(s.Running, func(id uint64) bool { return id < s.Xmin || id >= s.Xmax })
}

func snapshotType(oid, arrayOID OID, name string) *Type {
	return builtin(Type{
		OID: oid, ArrayOID: arrayOID, Name: name, SQLName: name, Rep: RepBytes,
		Category: CategoryUser, Length: -1, unordered: true, codec: snapshotCodec{},
	})
}

type snapshotCodec struct{ byteaCodec }

func (snapshotCodec) parseText(_ *Type, text string, _ *Env) (Value, error) {
	invalid := pgerr.New(pgerr.InvalidTextRepresentation, `invalid input syntax for type pg_snapshot: "%s"`, text)
	parts := strings.Split(text, ":")
	if len(parts) != 3 {
		return Value{}, invalid
	}
	numbers := parts[:2]
	if parts[2] != "" {
		numbers = append(numbers, strings.Split(strings.TrimSuffix(parts[2], ","), ",")...)
	}
	ids := make([]uint64, len(numbers))
	for i, number := range numbers {
		var err error
		if ids[i], err = strconv.ParseUint(strings.TrimLeft(number, decimal.Whitespace), 10, 64); err != nil {
			return Value{}, invalid
		}
	}
	if value, ok := (Snapshot{ids[0], ids[1], ids[2:]}).checked(); ok {
		return value, nil
	}
	return Value{}, invalid
}

func (snapshotCodec) appendText(_ *Type, dst []byte, v Value, _ *Env) []byte {
	s := v.Snapshot()
	dst = append(strconv.AppendUint(dst, s.Xmin, 10), ':')
	dst = append(strconv.AppendUint(dst, s.Xmax, 10), ':')
	for i, id := range s.Running {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = strconv.AppendUint(dst, id, 10)
	}
	return dst
}

func (snapshotCodec) parseBinary(_ *Type, data []byte, _ *Env) (Value, error) {
	if len(data) >= snapshotHeaderBytes && len(data) == snapshotHeaderBytes+8*int(binary.BigEndian.Uint32(data)) {
		if value, ok := TextValue(AsText(data)).Snapshot().checked(); ok {
			return value, nil
		}
	}
	return Value{}, pgerr.New(pgerr.InvalidBinaryRepresentation, "invalid external pg_snapshot data")
}
