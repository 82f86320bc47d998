package types

import (
	"cmp"
	"encoding/binary"
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types/decimal"
)

const emptyRange = "empty"

type rangeCodec struct{ rangeOrder }

func trimSpace(text string) string { return strings.TrimLeft(text, decimal.Whitespace) }

// cutEmpty removes the word "empty", in any case, from the start of a text.
func cutEmpty(text string) (rest string, found bool) {
	if len(text) < len(emptyRange) || !strings.EqualFold(text[:len(emptyRange)], emptyRange) {
		return text, false
	}
	return text[len(emptyRange):], true
}

func malformed(kind, text, detail string) error {
	return pgerr.New(pgerr.InvalidTextRepresentation, `malformed %s literal: "%s"`, kind, text).WithDetail("%s", detail)
}

const unexpectedEnd = "Unexpected end of input."

// splitRange returns a range whose bounds are still texts, or else what is wrong with its own.
func splitRange(text string) (r Range, fault string) {
	if text == "" || (text[0] != '[' && text[0] != '(') {
		return r, "Missing left parenthesis or bracket."
	}
	lower, rest := cutQuotedPart(text[1:], ",)]")
	if rest == "" {
		return r, unexpectedEnd
	}
	if rest[0] != ',' {
		return r, "Missing comma after lower bound."
	}
	upper, rest := cutQuotedPart(rest[1:], ",)]")
	switch {
	case rest == "":
		return r, unexpectedEnd
	case rest[0] == ',':
		return r, "Too many commas."
	case trimSpace(rest[1:]) != "":
		return r, "Junk after right parenthesis or bracket."
	}
	return RangeBetween(lower, upper, text[0] == '[', rest[0] == ']'), ""
}

func (c rangeCodec) parseText(_ *Type, text string, env *Env) (_ Value, err error) {
	if rest, isEmpty := cutEmpty(trimSpace(text)); isEmpty {
		if trimSpace(rest) != "" {
			err = malformed("range", text, `Junk after "empty" key word.`)
		}
		return Value{}, err
	}
	r, fault := splitRange(trimSpace(text))
	if fault != "" {
		return Value{}, malformed("range", text, fault)
	}
	for _, v := range [...]*Value{&r.Lower.Value, &r.Upper.Value} {
		if v.Null {
			continue
		}
		if *v, err = c.Subtype.ParseText(v.Bytes, env); err != nil {
			return Value{}, err
		}
	}
	stored, err := c.AppendChecked(nil, r)
	return TextValue(AsText(stored)), err
}

var rangeQuoting = newQuoting(`()[],`, '"')

func (c rangeCodec) appendText(_ *Type, dst []byte, v Value, env *Env) []byte {
	if v.Bytes == "" {
		return append(dst, emptyRange...)
	}
	var r Range
	r.Cut(v.Bytes)
	return c.appendRangeText(dst, &r, env)
}

func (f *RangeFamily) appendRangeText(dst []byte, r *Range, env *Env) []byte {
	bound := func(dst []byte, v Value) []byte {
		if v.Null {
			return dst
		}
		return rangeQuoting.apply(f.Subtype.AppendText(dst, v, env), len(dst), false)
	}
	dst = bound(append(dst, "(["[BoolValue(r.IncludesLower()).Word]), r.Lower.Value)
	dst = bound(append(dst, ','), r.Upper.Value)
	return append(dst, ")]"[BoolValue(r.IncludesUpper()).Word])
}

// The flags that begin a range in binary format.
const (
	rangeIsEmpty = 1 << iota
	rangeIncludesLower
	rangeIncludesUpper
	rangeLacksLower
	rangeLacksUpper
)

// Flags returns the byte that describes a range in binary format.
func (r *Range) Flags() byte {
	return byte(BoolValue(r.IncludesLower()).Word*rangeIncludesLower |
		BoolValue(r.IncludesUpper()).Word*rangeIncludesUpper |
		BoolValue(r.Lower.Value.Null).Word*rangeLacksLower | BoolValue(r.Upper.Value.Null).Word*rangeLacksUpper)
}

func (c rangeCodec) parseBinary(_ *Type, data []byte, env *Env) (Value, error) {
	if len(data) == 0 || data[0]&rangeIsEmpty != 0 {
		return Value{}, requireSize(data, 1)
	}
	flags, in := data[0], binaryReader{data: data[1:]}
	bound := func(lacks byte) Value {
		if flags&lacks != 0 {
			return Null()
		}
		return in.presentPart(c.Subtype, env)
	}
	r := RangeBetween(bound(rangeLacksLower), bound(rangeLacksUpper),
		flags&rangeIncludesLower != 0, flags&rangeIncludesUpper != 0)
	if err := in.finish(); err != nil {
		return Value{}, err
	}
	stored, err := c.AppendChecked(nil, r)
	return TextValue(AsText(stored)), err
}

// presentPart reads a part that may not be NULL.
func (r *binaryReader) presentPart(t *Type, env *Env) Value {
	v := r.part(t, env)
	if v.Null {
		r.err = cmp.Or(r.err, requireSize(nil, 1))
	}
	return v
}

func (c rangeCodec) appendBinary(_ *Type, dst []byte, v Value, env *Env) []byte {
	if v.Bytes == "" {
		return append(dst, rangeIsEmpty)
	}
	var r Range
	r.Cut(v.Bytes)
	dst = append(dst, r.Flags())
	for _, bound := range [...]Value{r.Lower.Value, r.Upper.Value} {
		if !bound.Null {
			dst = appendBinaryPart(dst, c.Subtype, bound, env)
		}
	}
	return dst
}

type multirangeCodec struct{ rangeOrder }

func (c multirangeCodec) parseText(_ *Type, text string, env *Env) (Value, error) {
	fail := func(detail string) (Value, error) { return Value{}, malformed("multirange", text, detail) }
	rest, ok := strings.CutPrefix(trimSpace(text), "{")
	if !ok {
		return fail("Missing left brace.")
	}
	var stored []byte
	for isFirst := true; !strings.HasPrefix(trimSpace(rest), "}"); isFirst = false {
		if !isFirst {
			if rest, ok = strings.CutPrefix(trimSpace(rest), ","); !ok && rest != "" {
				return fail("Expected comma or end of multirange.")
			}
		}
		if rest, ok = cutEmpty(trimSpace(rest)); ok {
			continue
		}
		if rest != "" && rest[0] != '[' && rest[0] != '(' {
			return fail("Expected range start.")
		}
		_, end := cutQuotedPart(rest, ")]")
		if end == "" {
			return fail(unexpectedEnd)
		}
		member, err := c.Range.ParseText(rest[:len(rest)-len(end)+1], env)
		if err != nil {
			return Value{}, err
		}
		stored, rest = append(stored, member.Bytes...), end[1:]
	}
	if trimSpace(trimSpace(rest)[1:]) != "" {
		return fail("Junk after closing right brace.")
	}
	return TextValue(AsText(c.AppendCoalesced(nil, AsText(stored)))), nil
}

func (c multirangeCodec) appendText(_ *Type, dst []byte, v Value, env *Env) []byte {
	dst = append(dst, '{')
	var r Range
	for rest := v.Bytes; rest != ""; {
		rest = r.Cut(rest)
		if dst = c.appendRangeText(dst, &r, env); rest != "" {
			dst = append(dst, ',')
		}
	}
	return append(dst, '}')
}

func (c multirangeCodec) parseBinary(_ *Type, data []byte, env *Env) (Value, error) {
	in := binaryReader{data: data}
	var stored []byte
	for count := uint32(in.int32()); count > 0 && in.err == nil; count-- {
		stored = append(stored, in.presentPart(c.Range, env).Bytes...)
	}
	return TextValue(AsText(c.AppendCoalesced(nil, AsText(stored)))), in.finish()
}

func (c multirangeCodec) appendBinary(_ *Type, dst []byte, v Value, env *Env) []byte {
	start, count := len(dst), uint32(0)
	dst = appendInt32s(dst, 0)
	var r Range
	for stored := v.Bytes; stored != ""; count++ {
		rest := r.Cut(stored)
		dst, stored = appendBinaryPart(dst, c.Range, TextValue(stored[:len(stored)-len(rest)]), env), rest
	}
	binary.BigEndian.PutUint32(dst[start:], count)
	return dst
}
