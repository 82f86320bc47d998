package types

import "qserver/internal/types/hstore"

// Hstore is a set of text keys with text values. Its bytes are an hstore.Map.
var Hstore = ofExtension(HstoreExtension, 1, Type{
	Name: "hstore", SQLName: "hstore", Rep: RepBytes, Category: CategoryUser, Length: -1, codec: hstoreCodec{},
})

type hstoreCodec struct{}

func (hstoreCodec) parseText(_ *Type, text string, _ *Env) (Value, error) {
	m, err := hstore.Parse(text)
	return TextValue(string(m)), err
}

func (hstoreCodec) appendText(_ *Type, dst []byte, v Value, _ *Env) []byte {
	return hstore.Map(v.Bytes).AppendText(dst)
}

func (hstoreCodec) parseBinary(_ *Type, data []byte, _ *Env) (Value, error) {
	m, err := hstore.ParseBinary(data)
	return TextValue(string(m)), err
}

func (hstoreCodec) appendBinary(_ *Type, dst []byte, v Value, _ *Env) []byte {
	return hstore.Map(v.Bytes).AppendBinary(dst)
}
