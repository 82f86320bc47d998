package types

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"qserver/internal/pgerr"
)

// The string types. Unknown is that of a literal which nothing has given a type yet.
var (
	Text = builtin(Type{
		OID: 25, ArrayOID: 1009, Name: "text", SQLName: "text", Rep: RepBytes,
		Category: CategoryString, Length: -1, Preferred: true, codec: textCodec{},
	})
	Varchar = builtin(Type{
		OID: 1043, ArrayOID: 1015, Name: "varchar", SQLName: "character varying",
		Rep: RepBytes, Category: CategoryString, Length: -1, codec: varcharCodec{},
	})
	Bpchar = builtin(Type{
		OID: bpcharOID, ArrayOID: 1014, Name: "bpchar", SQLName: "character",
		Rep: RepBytes, Category: CategoryString, Length: -1, codec: bpcharCodec{},
	})
	Name = builtin(Type{
		OID: 19, ArrayOID: 1003, Name: "name", SQLName: "name", Rep: RepBytes,
		Category: CategoryString, Length: 64, codec: nameCodec{},
	})
	Char = builtin(Type{
		OID: 18, ArrayOID: 1002, Name: "char", SQLName: "\"char\"",
		Rep: RepInt, Category: CategoryInternal, Length: 1, codec: charCodec{},
	})
	Unknown = builtin(Type{
		OID: 705, ArrayOID: 0, Name: "unknown", SQLName: "unknown",
		Rep: RepBytes, Category: CategoryUnknown, Length: -2, codec: textCodec{},
	})
	Void = builtin(Type{
		OID: 2278, ArrayOID: 0, Name: "void", SQLName: "void", Rep: RepBytes,
		Category: CategoryPseudo, Length: 4, unordered: true, codec: voidCodec{},
	})
)

const (
	bpcharOID = 1042
	// lengthWordBytes is what PostgreSQL adds to the modifiers of strings and numerics.
	lengthWordBytes = 4
	maxStringLimit  = 10 << 20
	// MaxNameBytes is the size of the longest name.
	MaxNameBytes = 63
)

type textCodec struct{}

func (textCodec) parseText(_ *Type, text string, _ *Env) (Value, error) { return TextValue(text), nil }

func (textCodec) appendText(_ *Type, dst []byte, v Value, _ *Env) []byte {
	return append(dst, v.Bytes...)
}

func (textCodec) parseBinary(t *Type, data []byte, env *Env) (Value, error) {
	text := string(data)
	if err := pgerr.CheckEncoding(text); err != nil {
		return Value{}, err
	}
	return t.ParseText(text, env)
}

func (textCodec) appendBinary(_ *Type, dst []byte, v Value, _ *Env) []byte {
	return append(dst, v.Bytes...)
}

// ASCIIPrefix returns how many bytes at the start of text are ASCII.
func ASCIIPrefix(text string) int {
	const highBits = 0x8080808080808080
	n := 0
	for n+8 <= len(text) && binary.LittleEndian.Uint64([]byte(text[n:n+8]))&highBits == 0 {
		n += 8
	}
	for n < len(text) && text[n] < utf8.RuneSelf {
		n++
	}
	return n
}

// CharOffset returns the size in bytes of the first chars characters of text, or of all of it.
func CharOffset(text string, chars int) int {
	if chars >= len(text) {
		return len(text)
	}
	plain := ASCIIPrefix(text[:max(chars, 0)])
	chars -= plain
	for offset := range text[plain:] {
		if chars <= 0 {
			return plain + offset
		}
		chars--
	}
	return len(text)
}

// FitText cuts a string to the limit of a varchar(n) or char(n) type, and says how
// many spaces it then needs at its end. Only spaces are cut unless truncate is set.
func (t *Type) FitText(text string, truncate bool) (kept string, padding int, err error) {
	if t.Mod == NoMod {
		return text, 0, nil
	}
	limit := int(t.Mod - lengthWordBytes)
	if len(text) <= limit && t.OID != bpcharOID {
		return text, 0, nil
	}
	end := CharOffset(text, limit)
	if !truncate && strings.TrimLeft(text[end:], " ") != "" {
		return "", 0, pgerr.New(pgerr.StringDataRightTruncation, "value too long for type %s", t.Format())
	}
	if t.OID == bpcharOID {
		padding = limit - utf8.RuneCountInString(text[:end])
	}
	return text[:end], padding, nil
}

type varcharCodec struct{ textCodec }

func (varcharCodec) parseText(t *Type, text string, _ *Env) (Value, error) {
	kept, padding, err := t.FitText(text, false)
	if padding > 0 {
		kept += strings.Repeat(" ", padding)
	}
	return TextValue(kept), err
}

func (varcharCodec) encodeMod(t *Type, args []int32) (int32, error) {
	name := strings.TrimPrefix(t.Name, "bp")
	switch {
	case len(args) != 1:
		return 0, pgerr.New(pgerr.InvalidParameterValue, "invalid type modifier")
	case args[0] < 1:
		return 0, pgerr.New(pgerr.InvalidParameterValue, "length for type %s must be at least 1", name)
	case args[0] > maxStringLimit:
		return 0, pgerr.New(pgerr.InvalidParameterValue, "length for type %s cannot exceed %d", name, maxStringLimit)
	}
	return args[0] + lengthWordBytes, nil
}

func (varcharCodec) formatMod(t *Type) string {
	return fmt.Sprintf("%s(%d)", t.SQLName, t.Mod-lengthWordBytes)
}

// bpcharCodec keeps trailing spaces, and compares without them.
type bpcharCodec struct{ varcharCodec }

// Unpad returns a string without the spaces at its end.
func Unpad(text string) string {
	for text != "" && text[len(text)-1] == ' ' {
		text = text[:len(text)-1]
	}
	return text
}

func (bpcharCodec) appendKey(_ *Type, dst []byte, v Value) []byte {
	return appendBytesKey(dst, Unpad(v.Bytes))
}

func (bpcharCodec) compare(a, b Value) int { return strings.Compare(Unpad(a.Bytes), Unpad(b.Bytes)) }

// ClipName cuts a string to the whole characters that fit a name.
func ClipName(text string) string {
	if len(text) <= MaxNameBytes {
		return text
	}
	end := MaxNameBytes
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}

type nameCodec struct{ textCodec }

func (nameCodec) parseText(_ *Type, text string, _ *Env) (Value, error) {
	return TextValue(ClipName(text)), nil
}

func (c nameCodec) parseBinary(t *Type, data []byte, env *Env) (Value, error) {
	if len(data) > MaxNameBytes {
		return Value{}, pgerr.New(pgerr.NameTooLong, "identifier too long").
			WithDetail("Identifier must be less than %d characters.", MaxNameBytes+1)
	}
	return c.textCodec.parseBinary(t, data, env)
}

// charCodec holds one byte, from 0 to 255, which is how they order. One outside ASCII is written as \ooo.
type charCodec struct{ integerCodec }

func (charCodec) parseText(_ *Type, text string, _ *Env) (Value, error) {
	if text == "" {
		return IntValue(0), nil
	}
	if len(text) == 4 && text[0] == '\\' {
		if code, err := strconv.ParseUint(text[1:], 8, 16); err == nil {
			return IntValue(int64(byte(code))), nil
		}
	}
	return IntValue(int64(text[0])), nil
}

func (charCodec) appendText(_ *Type, dst []byte, v Value, _ *Env) []byte {
	switch b := byte(v.Word); {
	case b == 0:
		return dst
	case b >= utf8.RuneSelf:
		return AppendOctalEscape(dst, b)
	default:
		return append(dst, b)
	}
}

func (c charCodec) parseBinary(t *Type, data []byte, env *Env) (Value, error) {
	signed, err := c.integerCodec.parseBinary(t, data, env)
	return IntValue(int64(byte(signed.Word))), err
}

// voidCodec reads anything as the one value, which is empty.
type voidCodec struct{ textCodec }

func (voidCodec) parseText(*Type, string, *Env) (Value, error) { return Value{}, nil }

// IsAlphanumeric reports whether the C.UTF-8 locale counts a character as a letter or a digit.
func IsAlphanumeric(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) ||
		(r >= utf8.RuneSelf && unicode.In(r, unicode.Nl, unicode.Other_Alphabetic))
}
