package types

import "slices"

// OpaqueRecord is the type of a record whose fields only its value knows, as a routine that returns just "record" may
// give any. A client sees a record. Nothing else can be done with one, but to hand it back to the maker of its Shape.
var OpaqueRecord = func() *Type {
	t := RecordOf([]Field{{"shape", Int8}, {"fields", Bytea}, {"text", Text}, {"binary", Bytea}})
	t.codec, t.unordered = opaqueCodec{}, true
	return t
}()

// Opaque returns a record of some type as a value of OpaqueRecord. shape is the caller's number for the type.
func Opaque(shape int, t *Type, record Value, env *Env) Value {
	if record.Null {
		return record
	}
	return RecordValue([]Value{
		IntValue(int64(shape)), record, TextValue(t.FormatText(record, env)),
		TextValue(string(t.AppendBinary(nil, record, env))),
	})
}

// Reveal undoes Opaque, for a value that is not NULL.
func Reveal(opaque Value) (shape int, record Value) {
	parts := DecodeRecord(nil, opaque)
	return int(parts[0].Word), parts[1]
}

// IsOpaque reports whether the type is OpaqueRecord.
func (t *Type) IsOpaque() bool {
	_, ok := t.codec.(opaqueCodec)
	return ok
}

type opaqueCodec struct{ shownOnlyCodec }

func (opaqueCodec) appendText(_ *Type, dst []byte, v Value, _ *Env) []byte {
	return append(dst, DecodeRecord(nil, v)[2].Bytes...)
}

func (opaqueCodec) appendBinary(_ *Type, dst []byte, v Value, _ *Env) []byte {
	return append(dst, DecodeRecord(nil, v)[3].Bytes...)
}

// IsSameShape is Equal that heeds the names of fields too.
func (t *Type) IsSameShape(other *Type) bool {
	if t == other {
		return true
	}
	isSameField := func(a, b Field) bool { return a.Name == b.Name && a.Type.IsSameShape(b.Type) }
	return t.Equal(other) && (t.Fields == nil) == (other.Fields == nil) &&
		(t.Elem == nil || t.Elem.IsSameShape(other.Elem)) && slices.EqualFunc(t.Fields, other.Fields, isSameField)
}
