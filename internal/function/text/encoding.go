package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func registerEncodings(r *function.Registry) {
	r.Func("convert", types.Bytea, function.Row3(convert), types.Bytea, types.Name, types.Name).Stable()
	r.Func("convert_from", types.Text, function.Row2(convertFrom), types.Bytea, types.Name).Stable()
	r.Func("convert_to", types.Bytea, function.Row2(func(text, to string) (string, error) { return convert(text, utf8Name, to) }), types.Text, types.Name).Stable()
	r.Func("length", types.Int4, function.Row2(encodedLength), types.Bytea, types.Name).Stable()
}

const (
	utf8Name = "UTF8"
	// rawName is the encoding that stands for unknown bytes, which are never converted.
	rawName = "SQL_ASCII"
)

// encoding is a character set. It has a table if it has one byte a character.
type encoding struct {
	name, alias string
	table       *charmap.Charmap
}

var encodings = []encoding{
	{utf8Name, "UNICODE", nil}, {rawName, "SQLASCII", nil},
	{"LATIN1", "ISO88591", charmap.ISO8859_1}, {"LATIN2", "ISO88592", charmap.ISO8859_2},
	{"LATIN3", "ISO88593", charmap.ISO8859_3}, {"LATIN4", "ISO88594", charmap.ISO8859_4},
	{"LATIN5", "ISO88599", charmap.ISO8859_9}, {"LATIN6", "ISO885910", charmap.ISO8859_10},
	{"LATIN7", "ISO885913", charmap.ISO8859_13}, {"LATIN8", "ISO885914", charmap.ISO8859_14},
	{"LATIN9", "ISO885915", charmap.ISO8859_15}, {"LATIN10", "ISO885916", charmap.ISO8859_16},
	{"ISO_8859_5", "ISO88595", charmap.ISO8859_5}, {"ISO_8859_6", "ISO88596", charmap.ISO8859_6},
	{"ISO_8859_7", "ISO88597", charmap.ISO8859_7}, {"ISO_8859_8", "ISO88598", charmap.ISO8859_8},
	{"KOI8R", "KOI8", charmap.KOI8R}, {"KOI8U", "KOI8U", charmap.KOI8U},
	{"WIN866", "WINDOWS866", charmap.CodePage866}, {"WIN874", "WINDOWS874", charmap.Windows874},
	{"WIN1250", "WINDOWS1250", charmap.Windows1250}, {"WIN1251", "WINDOWS1251", charmap.Windows1251},
	{"WIN1252", "WINDOWS1252", charmap.Windows1252}, {"WIN1253", "WINDOWS1253", charmap.Windows1253},
	{"WIN1254", "WINDOWS1254", charmap.Windows1254}, {"WIN1255", "WINDOWS1255", charmap.Windows1255},
	{"WIN1256", "WINDOWS1256", charmap.Windows1256}, {"WIN1257", "WINDOWS1257", charmap.Windows1257},
	{"WIN1258", "WINDOWS1258", charmap.Windows1258},
}

// multibyteEncodings are those of PostgreSQL that qserver lacks.
var multibyteEncodings = strings.Fields("BIG5 EUCCN EUCJIS2004 EUCJP EUCKR EUCTW GB18030 GBK JOHAB MULEINTERNAL SHIFTJIS SHIFTJIS2004 SJIS UHC")

// findEncoding ignores case and punctuation. role words the error.
func findEncoding(name, role string) (encoding, error) {
	plain := strings.Map(func(r rune) rune {
		if !types.IsAlphanumeric(r) {
			return -1
		}
		return unicode.ToUpper(r)
	}, name)
	for _, e := range encodings {
		if plain == e.name || plain == e.alias {
			return e, nil
		}
	}
	if slices.Contains(multibyteEncodings, plain) {
		return encoding{}, pgerr.Unsupported(`encoding "%s"`, name)
	}
	return encoding{}, pgerr.New(pgerr.InvalidParameterValue, `invalid %sencoding name "%s"`, role, name)
}

func (e encoding) check(data string) error {
	switch {
	case e.name == utf8Name:
		return pgerr.CheckEncoding(data)
	case strings.IndexByte(data, 0) >= 0:
		return pgerr.New(pgerr.CharacterNotInRepertoire, `invalid byte sequence for encoding "%s": 0x00`, e.name)
	}
	return nil
}

func errNoEquivalent(character string, from, to encoding) error {
	return pgerr.New(pgerr.UntranslatableCharacter, `character with byte sequence % #x in encoding "%s" has no equivalent in encoding "%s"`, character, from.name, to.name)
}

func convertFrom(data, from string) (string, error) { return convert(data, from, utf8Name) }

func convert(data, fromName, toName string) (string, error) {
	from, err := findEncoding(fromName, "source ")
	if err != nil {
		return "", err
	}
	to, err := findEncoding(toName, "destination ")
	if err != nil {
		return "", err
	}
	switch err := from.check(data); {
	case err != nil, data == "", from == to, to.name == rawName:
		return data, err
	case from.name == rawName:
		return data, to.check(data)
	case from.table != nil && to.table != nil:
		return "", pgerr.New(pgerr.UndefinedFunction, `default conversion function for encoding "%s" to "%s" does not exist`, from.name, to.name)
	}
	return transcode(data, from, to)
}

// transcode converts to or from UTF-8.
func transcode(data string, from, to encoding) (string, error) {
	converted := make([]byte, 0, len(data))
	for data != "" {
		r, size := utf8.DecodeRuneInString(data)
		var ok bool
		if from.table != nil {
			r, size = from.table.DecodeByte(data[0]), 1
			converted, ok = utf8.AppendRune(converted, r), r != utf8.RuneError
		} else {
			var b byte
			b, ok = to.table.EncodeRune(r)
			converted = append(converted, b)
		}
		if !ok {
			return "", errNoEquivalent(data[:size], from, to)
		}
		data = data[size:]
	}
	return string(converted), nil
}

func encodedLength(data, name string) (int64, error) {
	e, err := findEncoding(name, "")
	if err != nil {
		return 0, err
	}
	return unit(e.name == utf8Name).length(data), e.check(data)
}
