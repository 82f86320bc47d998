package types

import (
	"slices"
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types/decimal"
)

// Record is the anonymous record type. In a signature it accepts any record;
// the type of a value always comes from RecordOf, and so knows its fields.
var Record = builtin(Type{
	OID: 2249, ArrayOID: 2287, Name: "record", SQLName: "record",
	Rep: RepBytes, Category: CategoryPseudo, Length: -1, codec: recordCodec{},
})

// RecordOf returns the anonymous record type with the given fields.
func RecordOf(fields []Field) *Type {
	record := *Record
	record.Fields, record.codec = fields, recordCodec{fields: fields}
	return &record
}

// CompositeOf returns a record type that has a name.
func CompositeOf(oid, arrayOID OID, name string, fields []Field) *Type {
	t := RecordOf(fields)
	t.OID, t.ArrayOID, t.Name, t.SQLName, t.Category = oid, arrayOID, name, name, CategoryComposite
	return t
}

// AppendRecord appends the stored form of a record: its packed fields.
func AppendRecord(dst []byte, fields []Value) []byte {
	for _, field := range fields {
		dst = AppendPacked(dst, field)
	}
	return dst
}

// RecordValue returns a record as one value.
func RecordValue(fields []Value) Value { return TextValue(string(AppendRecord(nil, fields))) }

// DecodeRecord appends the fields of a record to dst. They share memory with v.
func DecodeRecord(dst []Value, v Value) []Value {
	for rest := v.Bytes; rest != ""; {
		var field Value
		field, rest = CutPacked(rest)
		dst = append(dst, field)
	}
	return dst
}

// recordCodec orders records by their fields, NULLs last.
type recordCodec struct{ fields []Field }

var errAnonymousInput = pgerr.New(pgerr.FeatureNotSupported, "input of anonymous composite types is not implemented")

func (c recordCodec) partType(i int) *Type { return c.fields[i].Type }

func (c recordCodec) appendKey(_ *Type, dst []byte, v Value) []byte {
	return appendPartsKey(dst, v.Bytes, c.partType)
}

func (c recordCodec) compare(a, b Value) int { return compareParts(a.Bytes, b.Bytes, c.partType) }

func (recordCodec) parseText(t *Type, text string, env *Env) (Value, error) {
	if t.Fields == nil && t.Category == CategoryPseudo {
		return Value{}, errAnonymousInput
	}
	malformed := func(detail string) (Value, error) {
		return Value{}, pgerr.New(pgerr.InvalidTextRepresentation, `malformed record literal: "%s"`, text).
			WithDetail("%s", detail)
	}
	rest, ok := strings.CutPrefix(strings.TrimLeft(text, decimal.Whitespace), "(")
	if !ok {
		return malformed("Missing left parenthesis.")
	}
	var stored []byte
	for i, field := range t.Fields {
		if i > 0 {
			if rest, ok = strings.CutPrefix(rest, ","); !ok {
				return malformed("Too few columns.")
			}
		}
		var value Value
		if value, rest = cutQuotedPart(rest, ",)"); rest == "" {
			return malformed("Unexpected end of input.")
		}
		if !value.Null {
			var err error
			if value, err = field.Type.ParseText(value.Bytes, env); err != nil {
				return Value{}, err
			}
		}
		stored = AppendPacked(stored, value)
	}
	if rest, ok = strings.CutPrefix(rest, ")"); !ok {
		return malformed("Too many columns.")
	}
	if strings.TrimLeft(rest, decimal.Whitespace) != "" {
		return malformed("Junk after right parenthesis.")
	}
	return TextValue(string(stored)), nil
}

// cutQuotedPart unquotes a record's field or a range's bound, up to one of the ends. No text at all is NULL.
func cutQuotedPart(text, ends string) (part Value, rest string) {
	var unquoted []byte
	inQuotes := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case !inQuotes && strings.IndexByte(ends, c) >= 0:
			return Value{Bytes: string(unquoted), Null: i == 0}, text[i:]
		case (c == '\\' && i+1 < len(text)) || (inQuotes && strings.HasPrefix(text[i:], `""`)):
			i++
			unquoted = append(unquoted, text[i])
		case c == '"':
			inQuotes = !inQuotes
		default:
			unquoted = append(unquoted, c)
		}
	}
	return Value{}, ""
}

var recordQuoting = newQuoting(`(),`, '"')

func (recordCodec) appendText(t *Type, dst []byte, v Value, env *Env) []byte {
	dst = append(dst, '(')
	for i, rest := 0, v.Bytes; rest != ""; i++ {
		if i > 0 {
			dst = append(dst, ',')
		}
		var field Value
		field, rest = CutPacked(rest)
		if !field.Null {
			dst = recordQuoting.apply(t.Fields[i].Type.AppendText(dst, field, env), len(dst), false)
		}
	}
	return append(dst, ')')
}

func (recordCodec) parseBinary(t *Type, data []byte, env *Env) (Value, error) {
	if t.Fields == nil && t.Category == CategoryPseudo {
		return Value{}, errAnonymousInput
	}
	in := binaryReader{data: data}
	if count := in.int32(); in.err == nil && int(count) != len(t.Fields) {
		return Value{}, pgerr.New(pgerr.DatatypeMismatch,
			"wrong number of columns: %d, expected %d", count, len(t.Fields))
	}
	var stored []byte
	for i, field := range t.Fields {
		if oid := OID(in.int32()); in.err == nil && isOtherBuiltin(oid, field.Type) {
			return Value{}, pgerr.New(pgerr.DatatypeMismatch,
				"binary data has type %d (%s) instead of expected %d (%s) in record column %d",
				oid, builtinName(oid), field.Type.OID, field.Type, i+1)
		}
		stored = AppendPacked(stored, in.part(field.Type, env))
	}
	return TextValue(string(stored)), in.finish()
}

func (recordCodec) appendBinary(t *Type, dst []byte, v Value, env *Env) []byte {
	dst = appendInt32s(dst, int32(len(t.Fields)))
	rest := v.Bytes
	for _, field := range t.Fields {
		var value Value
		value, rest = CutPacked(rest)
		dst = appendBinaryPart(appendInt32s(dst, int32(field.Type.DeclaredOID())), field.Type, value, env)
	}
	return dst
}

// FieldIndex returns the position of the first field with a name, or -1.
func FieldIndex(fields []Field, name string) int {
	return slices.IndexFunc(fields, func(field Field) bool { return field.Name == name })
}
