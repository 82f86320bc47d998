// Package charset is the table of PostgreSQL's encodings: their names, aliases and numbers. It converts between
// UTF-8, in which the server keeps all text, and the single-byte ones. The others are known only by name.
package charset

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"qserver/internal/pgerr"
)

// Encoding is one of PostgreSQL's encodings. There is one value of each, so pointers to them can be compared.
type Encoding struct {
	Name string
	// aliases has the other spellings, normalized and separated by spaces.
	aliases string
	// table is nil unless the encoding has one byte a character.
	table *charmap.Charmap
	// overrides has the bytes that PostgreSQL maps otherwise than table, which follows the web's standard.
	overrides map[byte]rune
}

// unmapped is the character of a byte that stands for none.
const unmapped = utf8.RuneError

// encodings is indexed by PostgreSQL's number for each.
var encodings = []*Encoding{
	0:  {Name: "SQL_ASCII"},
	1:  {Name: "EUC_JP"},
	2:  {Name: "EUC_CN"},
	3:  {Name: "EUC_KR"},
	4:  {Name: "EUC_TW"},
	5:  {Name: "EUC_JIS_2004"},
	6:  {Name: "UTF8", aliases: "unicode"},
	7:  {Name: "MULE_INTERNAL"},
	8:  {Name: "LATIN1", aliases: "iso88591", table: charmap.ISO8859_1},
	9:  {Name: "LATIN2", aliases: "iso88592", table: charmap.ISO8859_2},
	10: {Name: "LATIN3", aliases: "iso88593", table: charmap.ISO8859_3},
	11: {Name: "LATIN4", aliases: "iso88594", table: charmap.ISO8859_4},
	12: {Name: "LATIN5", aliases: "iso88599", table: charmap.ISO8859_9},
	13: {Name: "LATIN6", aliases: "iso885910", table: charmap.ISO8859_10},
	14: {Name: "LATIN7", aliases: "iso885913", table: charmap.ISO8859_13},
	15: {Name: "LATIN8", aliases: "iso885914", table: charmap.ISO8859_14},
	16: {Name: "LATIN9", aliases: "iso885915", table: charmap.ISO8859_15},
	17: {Name: "LATIN10", aliases: "iso885916", table: charmap.ISO8859_16},
	18: {Name: "WIN1256", aliases: "windows1256", table: charmap.Windows1256},
	19: {Name: "WIN1258", aliases: "abc tcvn tcvn5712 vscii windows1258", table: charmap.Windows1258},
	20: {Name: "WIN866", aliases: "alt windows866", table: charmap.CodePage866},
	21: {Name: "WIN874", aliases: "windows874", table: charmap.Windows874},
	22: {Name: "KOI8R", aliases: "koi8", table: charmap.KOI8R},
	23: {Name: "WIN1251", aliases: "win windows1251", table: charmap.Windows1251},
	24: {Name: "WIN1252", aliases: "windows1252", table: charmap.Windows1252},
	25: {Name: "ISO_8859_5", table: charmap.ISO8859_5},
	26: {Name: "ISO_8859_6", table: charmap.ISO8859_6},
	27: {Name: "ISO_8859_7", table: charmap.ISO8859_7},
	28: {Name: "ISO_8859_8", table: charmap.ISO8859_8},
	29: {Name: "WIN1250", aliases: "windows1250", table: charmap.Windows1250},
	30: {Name: "WIN1253", aliases: "windows1253", table: charmap.Windows1253},
	31: {Name: "WIN1254", aliases: "windows1254", table: charmap.Windows1254},
	32: {Name: "WIN1255", aliases: "windows1255", table: charmap.Windows1255, overrides: map[byte]rune{0xca: unmapped}},
	33: {Name: "WIN1257", aliases: "windows1257", table: charmap.Windows1257},
	34: {Name: "KOI8U", table: charmap.KOI8U, overrides: map[byte]rune{0xae: '╝', 0xbe: '╬'}},
	35: {Name: "SJIS", aliases: "mskanji shiftjis win932 windows932"},
	36: {Name: "BIG5", aliases: "win950 windows950"},
	37: {Name: "GBK", aliases: "win936 windows936"},
	38: {Name: "UHC", aliases: "win949 windows949"},
	39: {Name: "GB18030"},
	40: {Name: "JOHAB"},
	41: {Name: "SHIFT_JIS_2004"},
}

// The encodings that need no conversion. SQLASCII stands for bytes of an unknown encoding.
var (
	UTF8     = Named("UTF8")
	SQLASCII = Named("SQL_ASCII")
)

// Named returns the encoding of a name or alias, or nil. Only ASCII letters and digits count, and not their case.
func Named(spelling string) *Encoding { return bySpelling[normalize(spelling)] }

var bySpelling = func() map[string]*Encoding {
	found := map[string]*Encoding{}
	for _, e := range encodings {
		for spelling := range strings.FieldsSeq(e.Name + " " + e.aliases) {
			found[normalize(spelling)] = e
		}
	}
	return found
}()

func normalize(spelling string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= 'A' && r <= 'Z':
			return r + 'a' - 'A'
		case r >= 'a' && r <= 'z', r >= '0' && r <= '9':
			return r
		}
		return -1
	}, spelling)
}

// NameOf returns the name of the encoding with a number, or "".
func NameOf(number int64) string {
	if number < 0 || number >= int64(len(encodings)) {
		return ""
	}
	return encodings[number].Name
}

// Number returns PostgreSQL's number for the encoding, or -1 for nil.
func (e *Encoding) Number() int64 { return int64(slices.Index(encodings, e)) }

// IsSingleByte reports whether Decode and Encode may be called. Each such encoding agrees with ASCII.
func (e *Encoding) IsSingleByte() bool { return e.table != nil }

// IsSupported reports whether text in the encoding can be read and written.
func (e *Encoding) IsSupported() bool { return e.IsSingleByte() || e == UTF8 || e == SQLASCII }

// Decode appends text, which is in the encoding, to dst as UTF-8.
func (e *Encoding) Decode(dst, text []byte) ([]byte, error) {
	for i, b := range text {
		r := e.character(b)
		if r == unmapped {
			return nil, noEquivalent(text[i:i+1], e, UTF8)
		}
		dst = utf8.AppendRune(dst, r)
	}
	return dst, nil
}

// Encode converts UTF-8 to the encoding, in place.
func (e *Encoding) Encode(text []byte) ([]byte, error) {
	encoded := text[:0]
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		b, found := e.table.EncodeRune(r)
		if e.overrides != nil {
			b, found = e.overridden(r, b, found)
		}
		if !found {
			return nil, noEquivalent(text[:size], UTF8, e)
		}
		encoded, text = append(encoded, b), text[size:]
	}
	return encoded, nil
}

func (e *Encoding) character(b byte) rune {
	if e.overrides != nil {
		if r, found := e.overrides[b]; found {
			return r
		}
	}
	return e.table.DecodeByte(b)
}

// overridden corrects the byte that the table gave for a character.
func (e *Encoding) overridden(r rune, b byte, found bool) (byte, bool) {
	if found {
		return b, e.character(b) == r
	}
	for b, override := range e.overrides {
		if override == r {
			return b, r != unmapped
		}
	}
	return 0, false
}

func noEquivalent(character []byte, from, to *Encoding) error {
	return pgerr.New(pgerr.UntranslatableCharacter,
		`character with byte sequence % #x in encoding "%s" has no equivalent in encoding "%s"`,
		character, from.Name, to.Name)
}
