package text

import (
	"crypto/md5"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"hash"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf8"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func registerBinary(r *function.Registry) {
	b := types.Bytea
	r.Func("md5", types.Text, mapped(appendMD5), types.Text)
	r.Func("md5", types.Text, mapped(appendMD5), b)
	for name, newHash := range map[string]func() hash.Hash{
		"sha224": sha256.New224, "sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New,
	} {
		r.Func(name, b, digest(newHash), b)
	}
	r.Func("encode", types.Text, built(encode), b, types.Text)
	r.Func("decode", b, function.Row2(decode), types.Text, types.Text)
	r.Func("bit_count", types.Int8, function.Total1(countBits), b)
	r.Func("get_byte", types.Int4, function.Row2(bitField(8).get), b, types.Int4)
	r.Func("get_bit", types.Int4, function.Row2(bitField(1).get), b, types.Int8)
	r.Func("set_byte", b, built(bitField(8).set), b, types.Int4, types.Int4)
	r.Func("set_bit", b, built(bitField(1).set), b, types.Int8, types.Int4)
	for name, base := range map[string]int{"to_bin": 2, "to_oct": 8, "to_hex": 16} {
		r.Func(name, types.Text, function.Total1(func(n int64) string {
			return strconv.FormatUint(uint64(uint32(n)), base)
		}), types.Int4)
		r.Func(name, types.Text, function.Total1(func(n int64) string {
			return strconv.FormatUint(uint64(n), base)
		}), types.Int8)
	}
}

func appendMD5(dst []byte, text string) []byte {
	sum := md5.Sum(asBytes(text))
	return hex.AppendEncode(dst, sum[:])
}

func digest(newHash func() hash.Hash) function.Implementation {
	return func(call *function.Call) function.Kernel {
		state := newHash()
		return mapped(func(dst []byte, data string) []byte {
			state.Reset()
			state.Write(asBytes(data))
			return state.Sum(dst)
		})(call)
	}
}

func errUnknownFormat(name string) error {
	return pgerr.New(pgerr.InvalidParameterValue, `unrecognized encoding: "%s"`, name)
}

// base64LineBytes is how many bytes fill a line of 76 characters.
const base64LineBytes = 57

func encode(dst []byte, args []*vector.Vector, row int) ([]byte, error) {
	data, name := asBytes(args[0].Text(row)), args[1].Text(row)
	switch strings.ToLower(name) {
	case "hex":
		if err := function.CheckSize(2 * int64(len(data))); err != nil {
			return nil, err
		}
		return hex.AppendEncode(dst, data), nil
	case "base64":
		for ; len(data) >= base64LineBytes; data = data[base64LineBytes:] {
			dst = append(base64.StdEncoding.AppendEncode(dst, data[:base64LineBytes]), '\n')
		}
		return base64.StdEncoding.AppendEncode(dst, data), nil
	case "escape":
		for _, b := range data {
			switch {
			case b == 0 || b >= utf8.RuneSelf:
				dst = types.AppendOctalEscape(dst, b)
			case b == '\\':
				dst = append(dst, b, b)
			default:
				dst = append(dst, b)
			}
		}
		return dst, nil
	}
	return nil, errUnknownFormat(name)
}

func decode(text, name string) (string, error) {
	switch strings.ToLower(name) {
	case "hex":
		decoded, err := types.DecodeHex(text)
		return decoded.Bytes, err
	case "base64":
		return decodeBase64(text)
	case "escape":
		decoded, err := types.DecodeEscaped(text)
		return decoded.Bytes, err
	}
	return "", errUnknownFormat(name)
}

const base64Alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

// decodeBase64 is laxer than the standard library: it skips blanks, and reads on after padding.
func decodeBase64(text string) (string, error) {
	decoded := make([]byte, 0, len(text)/4*3)
	group, symbols, groupBytes := 0, 0, 3
	for _, r := range text {
		digit := strings.IndexRune(base64Alphabet, r)
		switch {
		case r == ' ' || r == '\t' || r == '\n' || r == '\r':
			continue
		case r == '=' && groupBytes == 3 && symbols < 2:
			return "", pgerr.New(pgerr.InvalidParameterValue, `unexpected "=" while decoding base64 sequence`)
		case r == '=' && groupBytes == 3:
			groupBytes = symbols - 1
		case r != '=' && digit < 0:
			return "", pgerr.New(pgerr.InvalidParameterValue,
				`invalid symbol "%c" found while decoding base64 sequence`, r)
		}
		group = group<<6 | max(digit, 0)
		symbols++
		if symbols == 4 {
			decoded = append(decoded, []byte{byte(group >> 16), byte(group >> 8), byte(group)}[:groupBytes]...)
			group, symbols = 0, 0
		}
	}
	if symbols != 0 {
		return "", pgerr.New(pgerr.InvalidParameterValue, "invalid base64 end sequence").
			WithHint("Input data is missing padding, is truncated, or is otherwise corrupted.")
	}
	return string(decoded), nil
}

func countBits(data string) (count int64) {
	for i := range len(data) {
		count += int64(bits.OnesCount8(data[i]))
	}
	return count
}

// bitField is the width of the fields that an index counts: 1 or 8. Bits count from the low end of each byte.
type bitField int64

func (width bitField) locate(data string, index int64) (offset, shift int64, err error) {
	if count := 8 * int64(len(data)) / int64(width); index < 0 || index >= count {
		return 0, 0, pgerr.New(pgerr.ArraySubscriptError, "index %d out of valid range, 0..%d", index, count-1)
	}
	return index * int64(width) / 8, index * int64(width) % 8, nil
}

func (width bitField) get(data string, index int64) (int64, error) {
	offset, shift, err := width.locate(data, index)
	if err != nil {
		return 0, err
	}
	return int64(data[offset]) >> shift & (1<<width - 1), nil
}

func (width bitField) set(dst []byte, args []*vector.Vector, row int) ([]byte, error) {
	data, value := args[0].Text(row), args[2].Words[row]
	offset, shift, err := width.locate(data, args[1].Words[row])
	switch {
	case err != nil:
		return nil, err
	case width == 1 && value&1 != value:
		return nil, pgerr.New(pgerr.InvalidParameterValue, "new bit must be 0 or 1")
	}
	changed := int64(data[offset])&^((1<<width-1)<<shift) | value<<shift
	return append(append(append(dst, data[:offset]...), byte(changed)), data[offset+1:]...), nil
}
