package types

import "encoding/binary"

// The first byte of a packed value says which fields of the Value follow.
const (
	packedNull = 1 << iota
	packedWord
	packedHigh
	packedBytes
)

// AppendPacked appends a value, which may be NULL, in the compact form that
// arrays and records hold. The form is stored, so it must not change.
func AppendPacked(dst []byte, v Value) []byte {
	if v.Null {
		return append(dst, packedNull)
	}
	header := len(dst)
	dst = append(dst, 0)
	if v.Word != 0 {
		dst[header] |= packedWord
		dst = binary.AppendVarint(dst, v.Word)
	}
	if v.High != 0 {
		dst[header] |= packedHigh
		dst = binary.AppendVarint(dst, v.High)
	}
	if v.Bytes != "" {
		dst[header] |= packedBytes
		dst = append(binary.AppendVarint(dst, int64(len(v.Bytes))), v.Bytes...)
	}
	return dst
}

// CutPacked reads the packed value at the start of data, and returns what follows it.
func CutPacked(data string) (v Value, rest string) {
	header, rest := data[0], data[1:]
	v.Null = header&packedNull != 0
	if header&packedWord != 0 {
		v.Word, rest = cutVarint(rest)
	}
	if header&packedHigh != 0 {
		v.High, rest = cutVarint(rest)
	}
	if header&packedBytes != 0 {
		var length int64
		length, rest = cutVarint(rest)
		v.Bytes, rest = rest[:length], rest[length:]
	}
	return v, rest
}

// AppendPackedBytes is AppendPacked for a value of RepBytes that is not NULL. Loops use it
// and CutPackedBytes because a Value is too large for registers, and stalls as it is copied.
func AppendPackedBytes(dst []byte, bytes string) []byte {
	if bytes == "" {
		return append(dst, 0)
	}
	return append(binary.AppendVarint(append(dst, packedBytes), int64(len(bytes))), bytes...)
}

// CutPackedBytes is CutPacked for a value of RepBytes.
func CutPackedBytes(data string) (bytes string, isNull bool, rest string) {
	if data[0]&packedBytes == 0 {
		return "", data[0]&packedNull != 0, data[1:]
	}
	length, rest := cutVarint(data[1:])
	return rest[:length], false, rest[length:]
}

func cutVarint(data string) (int64, string) {
	if first := int64(data[0]); first < 0x80 {
		return first>>1 ^ -(first & 1), data[1:]
	}
	n, size := binary.Varint([]byte(data[:min(len(data), binary.MaxVarintLen64)]))
	return n, data[size:]
}
