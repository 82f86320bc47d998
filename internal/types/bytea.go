package types

import (
	"encoding/hex"
	"strconv"
	"strings"
	"unicode/utf8"

	"qserver/internal/pgerr"
)

// The types of raw bytes.
var (
	Bytea = builtin(Type{
		OID: 17, ArrayOID: 1001, Name: "bytea", SQLName: "bytea",
		Rep: RepBytes, Category: CategoryUser, Length: -1, codec: byteaCodec{},
	})
	UUID = builtin(Type{
		OID: 2950, ArrayOID: 2951, Name: "uuid", SQLName: "uuid", Rep: RepBytes,
		Category: CategoryUser, Length: uuidBytes, codec: uuidCodec{},
	})
)

const uuidBytes = 16

type byteaCodec struct{ textCodec }

func (byteaCodec) parseText(_ *Type, text string, _ *Env) (Value, error) {
	if digits, isHex := strings.CutPrefix(text, `\x`); isHex {
		return DecodeHex(digits)
	}
	return DecodeEscaped(text)
}

// DecodeHex reads a bytea from pairs of hexadecimal digits, which white space may separate.
func DecodeHex(text string) (Value, error) {
	decoded := make([]byte, 0, len(text)/2)
	for text = strings.TrimLeft(text, hexSeparators); text != ""; text = strings.TrimLeft(text[2:], hexSeparators) {
		var b byte
		for i := range 2 {
			if i == len(text) {
				return Value{}, pgerr.New(pgerr.InvalidParameterValue, "invalid hexadecimal data: odd number of digits")
			}
			digit, ok := hexDigitValue(text[i])
			if !ok {
				r, _ := utf8.DecodeRuneInString(text[i:])
				return Value{}, pgerr.New(pgerr.InvalidParameterValue, `invalid hexadecimal digit: "%c"`, r)
			}
			b = b<<4 | digit
		}
		decoded = append(decoded, b)
	}
	return TextValue(string(decoded)), nil
}

const hexSeparators = " \n\t\r"

func hexDigitValue(c byte) (digit byte, ok bool) {
	if c-'0' < 10 {
		return c - '0', true
	}
	letter := (c | 0x20) - 'a'
	return letter + 10, letter < 6
}

// DecodeEscaped reads a bytea from text in which \\ and \ooo stand for bytes.
func DecodeEscaped(text string) (Value, error) {
	decoded := make([]byte, 0, len(text))
	for {
		plain, escape, found := strings.Cut(text, `\`)
		decoded = append(decoded, plain...)
		if !found {
			return TextValue(string(decoded)), nil
		}
		if strings.HasPrefix(escape, `\`) {
			decoded, text = append(decoded, '\\'), escape[1:]
			continue
		}
		code, err := strconv.ParseUint(escape[:min(3, len(escape))], 8, 8)
		if err != nil || len(escape) < 3 {
			return Value{}, pgerr.New(pgerr.InvalidTextRepresentation, "invalid input syntax for type bytea")
		}
		decoded, text = append(decoded, byte(code)), escape[3:]
	}
}

// AppendOctalEscape appends a byte as \ooo.
func AppendOctalEscape(dst []byte, b byte) []byte {
	return append(dst, '\\', '0'+b>>6, '0'+b>>3&7, '0'+b&7)
}

func (byteaCodec) appendText(_ *Type, dst []byte, v Value, env *Env) []byte {
	if !env.ByteaEscape {
		return hex.AppendEncode(append(dst, `\x`...), []byte(v.Bytes))
	}
	for _, b := range []byte(v.Bytes) {
		switch {
		case b == '\\':
			dst = append(dst, b, b)
		case b < ' ' || b > '~':
			dst = AppendOctalEscape(dst, b)
		default:
			dst = append(dst, b)
		}
	}
	return dst
}

func (byteaCodec) parseBinary(_ *Type, data []byte, _ *Env) (Value, error) {
	return TextValue(string(data)), nil
}

type uuidCodec struct{ textCodec }

// parseText allows braces around the digits, and a hyphen after any four of them.
func (uuidCodec) parseText(t *Type, text string, _ *Env) (Value, error) {
	rest := text
	if strings.HasPrefix(rest, "{") && strings.HasSuffix(rest, "}") {
		rest = rest[1 : len(rest)-1]
	}
	var uuid [uuidBytes]byte
	for i := 0; i < len(uuid); i += 2 {
		if i > 0 {
			rest = strings.TrimPrefix(rest, "-")
		}
		if len(rest) < 4 {
			return Value{}, invalidInput(t, text)
		}
		if _, err := hex.Decode(uuid[i:], []byte(rest[:4])); err != nil {
			return Value{}, invalidInput(t, text)
		}
		rest = rest[4:]
	}
	if rest != "" {
		return Value{}, invalidInput(t, text)
	}
	return TextValue(string(uuid[:])), nil
}

func (uuidCodec) appendText(_ *Type, dst []byte, v Value, _ *Env) []byte {
	uuid, start := []byte(v.Bytes), 0
	for _, end := range [...]int{4, 6, 8, 10} {
		dst = append(hex.AppendEncode(dst, uuid[start:end]), '-')
		start = end
	}
	return hex.AppendEncode(dst, uuid[start:])
}

func (uuidCodec) parseBinary(_ *Type, data []byte, _ *Env) (Value, error) {
	return TextValue(string(data)), requireSize(data, uuidBytes)
}
