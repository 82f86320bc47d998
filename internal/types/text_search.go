package types

import "qserver/internal/types/lexeme"

// The types of text search. A TSVector's bytes are a lexeme.Vector, and a TSQuery's are read by lexeme.LoadQuery.
var (
	TSVector = builtin(Type{
		OID: 3614, ArrayOID: 3643, Name: "tsvector", SQLName: "tsvector", Rep: RepBytes,
		Category: CategoryUser, Length: -1, codec: tsVectorCodec{},
	})
	TSQuery = builtin(Type{
		OID: 3615, ArrayOID: 3645, Name: "tsquery", SQLName: "tsquery", Rep: RepBytes,
		Category: CategoryUser, Length: -1, codec: tsQueryCodec{},
	})
	RegConfig     = objectID(3734, 3735, "regconfig")
	RegDictionary = objectID(3769, 3770, "regdictionary")
)

// TSVectorValue returns a vector as a value, or the error that came with it.
func TSVectorValue(v lexeme.Vector, err error) (Value, error) { return TextValue(string(v)), err }

// TSQueryValue returns a query as a value, or the error that came with it.
func TSQueryValue(q *lexeme.Query, err error) (Value, error) {
	if err != nil {
		return Value{}, err
	}
	stored, err := q.Store()
	return TextValue(stored), err
}

type tsVectorCodec struct{}

func (tsVectorCodec) parseText(_ *Type, text string, _ *Env) (Value, error) {
	return TSVectorValue(lexeme.ParseVector(text))
}

func (tsVectorCodec) appendText(_ *Type, dst []byte, v Value, _ *Env) []byte {
	return lexeme.Vector(v.Bytes).AppendText(dst)
}

func (tsVectorCodec) parseBinary(_ *Type, data []byte, _ *Env) (Value, error) {
	return TSVectorValue(lexeme.ParseBinaryVector(data))
}

func (tsVectorCodec) appendBinary(_ *Type, dst []byte, v Value, _ *Env) []byte {
	return lexeme.Vector(v.Bytes).AppendBinary(dst)
}

func (tsVectorCodec) appendKey(_ *Type, dst []byte, v Value) []byte {
	return lexeme.Vector(v.Bytes).AppendKey(dst)
}

type tsQueryCodec struct{}

func (tsQueryCodec) parseText(_ *Type, text string, _ *Env) (Value, error) {
	return TSQueryValue(lexeme.ParseQuery(text, nil))
}

func (tsQueryCodec) appendText(_ *Type, dst []byte, v Value, _ *Env) []byte {
	return lexeme.LoadQuery(v.Bytes).AppendText(dst)
}

func (tsQueryCodec) parseBinary(_ *Type, data []byte, _ *Env) (Value, error) {
	return TSQueryValue(lexeme.ParseBinaryQuery(data))
}

func (tsQueryCodec) appendBinary(_ *Type, dst []byte, v Value, _ *Env) []byte {
	return lexeme.LoadQuery(v.Bytes).AppendBinary(dst)
}

func (tsQueryCodec) appendKey(_ *Type, dst []byte, v Value) []byte {
	return lexeme.LoadQuery(v.Bytes).AppendKey(dst)
}
