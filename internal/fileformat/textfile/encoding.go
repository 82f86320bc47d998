package textfile

import (
	"regexp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"

	"qserver/internal/fileformat"
)

// EncodingOption is the option that EncodingOf reads.
var EncodingOption = fileformat.Option{
	Name: "encoding", Help: "Character set, if not UTF-8: such as windows-1252, utf-16 or shift_jis",
}

// Encoding is the character set that the user named. The zero value is UTF-8.
type Encoding struct {
	// charset is nil for UTF-8.
	charset encoding.Encoding
	options fileformat.Options
}

var (
	windowsName = regexp.MustCompile(`^(?:win|windows|cp)(125\d|874)$`)
	// otherNames are PostgreSQL's and Windows' names that the standard indexes lack, or take otherwise.
	otherNames = map[string]string{
		"ansi": "windows-1252", "cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5",
		"uhc": "euc-kr", "win866": "ibm866", "koi8r": "koi8-r", "latin9": "iso-8859-15", "macroman": "macintosh",
		"utf16": "utf-16le", "utf16le": "utf-16le", "utf16be": "utf-16be",
	}
)

// EncodingOf reads EncodingOption.
func EncodingOf(options fileformat.Options) (Encoding, error) {
	name, given := options.Text(EncodingOption.Name)
	bare := strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(name))
	e := Encoding{options: options}
	if !given || bare == "utf8" || bare == "utf8sig" {
		return e, nil
	}
	dashed, windows := strings.ReplaceAll(name, "_", "-"), windowsName.ReplaceAllString(bare, "windows-$1")
	e.charset = findCharset(otherNames[bare], name, dashed, bare, windows)
	if e.charset == nil {
		return e, options.Invalid(EncodingOption.Name, "a character set such as windows-1252, utf-16 or shift_jis")
	}
	return e, nil
}

// findCharset asks IANA's index first, since the web's reads Latin-1 as Windows-1252.
func findCharset(names ...string) encoding.Encoding {
	for _, find := range []func(string) (encoding.Encoding, error){ianaindex.IANA.Encoding, htmlindex.Get} {
		for _, name := range names {
			charset, err := find(name)
			if err == nil && charset != nil {
				return charset
			}
		}
	}
	return nil
}
