package mysqldump

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"qserver/internal/pgerr"
)

// charset is the name of one of MySQL's character sets, in lower case.
type charset string

const (
	utf8mb4 charset = "utf8mb4"
	// binaryCharset leaves each column's text in that column's own character set.
	binaryCharset charset = "binary"
	latin1        charset = "latin1"
)

var singleByte = map[charset]*charmap.Charmap{
	latin1: charmap.Windows1252, "latin2": charmap.ISO8859_2, "latin5": charmap.ISO8859_9, "latin7": charmap.ISO8859_13,
	"greek": charmap.ISO8859_7, "hebrew": charmap.ISO8859_8, "koi8r": charmap.KOI8R, "koi8u": charmap.KOI8U,
	"cp850": charmap.CodePage850, "cp852": charmap.CodePage852,
	"cp866": charmap.CodePage866, "macroman": charmap.Macintosh,
	"cp1250": charmap.Windows1250, "cp1251": charmap.Windows1251,
	"cp1256": charmap.Windows1256, "cp1257": charmap.Windows1257,
}

func charsetNamed(name string) charset { return charset(strings.ToLower(name)) }

// standardNames has MySQL's name for each character set that users know by another, as they give it for a text file.
var standardNames = map[charset]charset{
	"utf-8": utf8mb4, "windows-1252": latin1, "cp1252": latin1, "iso-8859-1": latin1, "iso-8859-2": "latin2",
	"iso-8859-7": "greek", "iso-8859-8": "hebrew", "iso-8859-9": "latin5", "iso-8859-13": "latin7",
	"windows-1250": "cp1250", "windows-1251": "cp1251", "windows-1256": "cp1256", "windows-1257": "cp1257",
	"koi8-r": "koi8r", "koi8-u": "koi8u", "ibm866": "cp866", "macintosh": "macroman",
}

func (c charset) isUTF8() bool {
	return c == utf8mb4 || c == "utf8" || c == "utf8mb3" || c == "ascii" || c == binaryCharset
}

func (c charset) check() error {
	if c.isUTF8() || singleByte[c] != nil {
		return nil
	}
	return pgerr.Unsupported("a dump in the character set %.40q", string(c)).
		WithHint("Dump with --default-character-set=utf8mb4.")
}

// decode returns text as UTF-8. It may be the same slice.
func (c charset) decode(text []byte) ([]byte, error) {
	if c.isUTF8() {
		if !utf8.Valid(text) {
			return nil, pgerr.New(pgerr.CharacterNotInRepertoire, "text is not valid UTF-8").
				WithHint("If the dump is in another character set and does not say so, name it, as in --encoding windows-1252.")
		}
		return text, nil
	}
	table := singleByte[c]
	if table == nil {
		return nil, c.check()
	}
	if isASCII(text) {
		return text, nil
	}
	decoded := make([]byte, 0, 2*len(text))
	for _, b := range text {
		r := table.DecodeByte(b)
		if r == utf8.RuneError {
			if c != latin1 {
				return nil, pgerr.New(pgerr.UntranslatableCharacter, "byte 0x%02x is no character of %s", b, c)
			}
			// MySQL gives the five bytes that Windows-1252 leaves out their own code points.
			r = rune(b)
		}
		decoded = utf8.AppendRune(decoded, r)
	}
	return decoded, nil
}

func isASCII[T string | []byte](text T) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// introduced returns the character set that a word such as _latin1 gives to the string after it.
func introduced(text []byte) (charset, bool) {
	if len(text) == 0 || text[0] != '_' {
		return "", false
	}
	c := charsetNamed(string(text[1:]))
	return c, c.check() == nil
}
