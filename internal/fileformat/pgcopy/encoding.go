package pgcopy

import (
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"qserver/internal/pgerr"
)

// Encoding is a character set of one byte a character that agrees with ASCII,
// so that records can be found before they are converted.
type Encoding struct {
	name  string
	table *charmap.Charmap
}

var singleByteEncodings = map[string]*charmap.Charmap{
	"LATIN1": charmap.ISO8859_1, "LATIN2": charmap.ISO8859_2, "LATIN3": charmap.ISO8859_3,
	"LATIN4": charmap.ISO8859_4, "LATIN5": charmap.ISO8859_9, "LATIN6": charmap.ISO8859_10,
	"LATIN7": charmap.ISO8859_13, "LATIN8": charmap.ISO8859_14, "LATIN9": charmap.ISO8859_15,
	"LATIN10": charmap.ISO8859_16, "ISO_8859_5": charmap.ISO8859_5, "ISO_8859_6": charmap.ISO8859_6,
	"ISO_8859_7": charmap.ISO8859_7, "ISO_8859_8": charmap.ISO8859_8, "KOI8R": charmap.KOI8R,
	"WIN866": charmap.CodePage866, "WIN874": charmap.Windows874, "WIN1250": charmap.Windows1250,
	"WIN1251": charmap.Windows1251, "WIN1252": charmap.Windows1252, "WIN1253": charmap.Windows1253,
	"WIN1254": charmap.Windows1254, "WIN1256": charmap.Windows1256, "WIN1257": charmap.Windows1257,
	"WIN1258": charmap.Windows1258,
}

// EncodingByName returns the encoding that PostgreSQL calls name, which is nil for UTF-8.
func EncodingByName(name string) (*Encoding, error) {
	if name == "UTF8" || name == "SQL_ASCII" {
		return nil, nil
	}
	if table, found := singleByteEncodings[name]; found {
		return &Encoding{name, table}, nil
	}
	return nil, pgerr.Unsupported("encoding %s", name)
}

// decode appends text as UTF-8.
func (e *Encoding) decode(dst, text []byte) ([]byte, error) {
	for _, b := range text {
		r := e.table.DecodeByte(b)
		if r == utf8.RuneError {
			return nil, pgerr.New(pgerr.UntranslatableCharacter,
				`character with byte sequence %#x in encoding "%s" has no equivalent in encoding "UTF8"`, b, e.name)
		}
		dst = utf8.AppendRune(dst, r)
	}
	return dst, nil
}

// encode converts UTF-8 in place.
func (e *Encoding) encode(text []byte) ([]byte, error) {
	encoded := text[:0]
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		b, found := e.table.EncodeRune(r)
		if !found {
			return nil, pgerr.New(pgerr.UntranslatableCharacter,
				`character with byte sequence % #x in encoding "UTF8" has no equivalent in encoding "%s"`, text[:size], e.name)
		}
		encoded, text = append(encoded, b), text[size:]
	}
	return encoded, nil
}
