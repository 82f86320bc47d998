package types

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"qserver/internal/pgerr"
	"qserver/internal/types/charset"
)

// AppendBinaryIn is AppendBinary for a client whose text is in a single-byte encoding, or in UTF-8 if that is nil.
func (t *Type) AppendBinaryIn(encoding *charset.Encoding, dst []byte, v Value, env *Env) ([]byte, error) {
	if encoding == nil {
		return t.AppendBinary(dst, v, env), nil
	}
	r := newRecoder(encoding, env)
	dst = r.appendBinary(t, dst, v)
	return dst, r.err
}

// ParseBinaryIn is ParseBinary for such a client.
func (t *Type) ParseBinaryIn(encoding *charset.Encoding, data []byte, env *Env) (Value, error) {
	if encoding == nil {
		return t.ParseBinary(data, env)
	}
	return newRecoder(encoding, env).parseBinary(t, data)
}

// recoder converts the text within the binary form of one value.
// Arrays and records hand it on to their parts in the Env.
type recoder struct {
	encoding *charset.Encoding
	// plain converts nothing, and recoding leads back here.
	plain    *Env
	recoding Env
	err      error
}

func newRecoder(encoding *charset.Encoding, env *Env) *recoder {
	r := &recoder{encoding: encoding, plain: env, recoding: *env}
	r.recoding.recoder = r
	return r
}

// isSentAsText reports whether a type's binary form is text, after at most a version's byte that is ASCII.
func (t *Type) isSentAsText() bool {
	return t.Category == CategoryString || t.Category == CategoryEnum || t.IsJSON() || t.IsShownOnly() ||
		t.Is(Unknown) || t.Is(RefCursor) || t.Name == "jsonpath"
}

// checkConvertible refuses what is beyond ASCII in the types whose binary forms have text among numbers.
func (r *recoder) checkConvertible(t *Type, v Value) error {
	if (t.Name == "hstore" || t.Name == "tsvector" || t.Name == "tsquery") && !t.IsRecord() &&
		strings.ContainsFunc(t.FormatText(v, r.plain), func(r rune) bool { return r >= utf8.RuneSelf }) {
		return r.refusal(t)
	}
	return nil
}

func (r *recoder) refusal(t *Type) error {
	return pgerr.Unsupported("the binary format of %s in encoding %s", t, r.encoding.Name)
}

func (r *recoder) appendBinary(t *Type, dst []byte, v Value) []byte {
	if !t.isSentAsText() {
		r.err = cmp.Or(r.err, r.checkConvertible(t, v))
		return t.codec.appendBinary(t, dst, v, &r.recoding)
	}
	start := len(dst)
	dst = t.AppendBinary(dst, v, r.plain)
	encoded, err := r.encoding.Encode(dst[start:])
	r.err = cmp.Or(r.err, err)
	return dst[:start+len(encoded)]
}

func (r *recoder) parseBinary(t *Type, data []byte) (Value, error) {
	if !t.isSentAsText() {
		v, err := t.codec.parseBinary(t, data, &r.recoding)
		if err != nil {
			return v, err
		}
		return v, r.checkConvertible(t, v)
	}
	decoded, err := r.encoding.Decode(nil, data)
	if err != nil {
		return Value{}, err
	}
	return t.ParseBinary(decoded, r.plain)
}
