package types

// Record is the anonymous record type. In a signature it accepts any record;
// the type of a value always comes from RecordOf, and so knows its fields.
var Record = builtin(Type{OID: 2249, ArrayOID: 2287, Name: "record", SQLName: "record", Rep: RepBytes, Category: CategoryPseudo, Length: -1})

// RecordOf returns the anonymous record type with the given fields.
func RecordOf(fields []Field) *Type {
	record := *Record
	record.Fields = fields
	return &record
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
