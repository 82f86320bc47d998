package textfile

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode/utf32"

	"qserver/internal/fileformat"
)

// EncodingOption is the option that EncodingOf reads.
var EncodingOption = fileformat.Option{Name: "encoding", Help: "character set, such as utf-8, utf-16, windows-1252 or shift_jis"}

type charset uint8

const (
	// undecided is text that has been ASCII so far.
	undecided charset = iota
	utf8Text
	// westernText is Windows-1252 as a guess, which later bytes may disprove.
	westernText
	utf16Little
	utf16Big
	// tableText is decoded by the Encoding's table.
	tableText
)

// Encoding is the character set that the user gave. The zero value has it guessed.
type Encoding struct {
	charset charset
	table   encoding.Encoding
	name    string
	options fileformat.Options
}

var (
	windowsName = regexp.MustCompile(`^(?:win|windows|cp)(125\d|874)$`)
	// otherNames are PostgreSQL's and Windows' names that the standard indexes lack.
	otherNames = map[string]string{
		"ansi": "windows-1252", "cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5",
		"uhc": "euc-kr", "win866": "ibm866", "koi8r": "koi8-r", "latin9": "iso-8859-15", "macroman": "macintosh",
	}
)

// EncodingOf reads EncodingOption.
func EncodingOf(options fileformat.Options) (Encoding, error) {
	name, given := options.Text(EncodingOption.Name)
	e := Encoding{name: name, options: options}
	if !given {
		return e, nil
	}
	switch bare := strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(name)); bare {
	case "utf8", "utf8sig":
		e.charset = utf8Text
	case "utf16", "utf16le":
		e.charset = utf16Little
	case "utf16be":
		e.charset = utf16Big
	default:
		e.charset = tableText
		if e.table = findTable(name, strings.ReplaceAll(name, "_", "-"), bare, otherNames[bare], windowsName.ReplaceAllString(bare, "windows-$1")); e.table == nil {
			return e, options.Invalid(EncodingOption.Name, "a character set such as utf-8, utf-16, windows-1252 or shift_jis")
		}
	}
	return e, nil
}

// findTable asks IANA's index first, since the web's reads Latin-1 as Windows-1252.
func findTable(names ...string) encoding.Encoding {
	for _, find := range []func(string) (encoding.Encoding, error){ianaindex.IANA.Encoding, htmlindex.Get} {
		for _, name := range names {
			if table, err := find(name); err == nil && table != nil {
				return table
			}
		}
	}
	return nil
}

// byteOrderMarks prove an encoding, whatever the user gave. Longer ones come first.
var byteOrderMarks = []struct {
	mark string
	Encoding
}{
	{"\xff\xfe\x00\x00", Encoding{charset: tableText, name: "UTF-32", table: utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)}},
	{"\x00\x00\xfe\xff", Encoding{charset: tableText, name: "UTF-32", table: utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)}},
	{"\xef\xbb\xbf", Encoding{charset: utf8Text}},
	{"\xff\xfe", Encoding{charset: utf16Little}},
	{"\xfe\xff", Encoding{charset: utf16Big}},
}

// guessUTF16 tells UTF-16 with no mark by the zero halves of its digits, separators and line ends.
func guessUTF16(head []byte) charset {
	var first, second int
	for at := 0; at+1 < len(head); at += 2 {
		switch {
		case head[at] == 0 && head[at+1] == 0:
			return undecided
		case head[at] == 0:
			first++
		case head[at+1] == 0:
			second++
		}
	}
	switch enough := max(2, len(head)/16); {
	case second >= enough && second > 4*first:
		return utf16Little
	case first >= enough && first > 4*second:
		return utf16Big
	}
	return undecided
}

// guessCharset decides on the first text that is not ASCII. It stays undecided if that looks like neither charset.
func guessCharset(text []byte) charset {
	var valid, invalid int
	for rest := text; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		if rest = rest[size:]; size > 1 {
			valid++
		} else if r == utf8.RuneError {
			invalid++
		}
	}
	switch {
	case valid >= invalid:
		return utf8Text
	case looksWestern(text):
		return westernText
	}
	return undecided
}

// looksWestern reports whether Windows-1252 makes words of text. The bytes of other
// code pages come out as long runs of accents, or as signs and capitals within words.
func looksWestern(text []byte) bool {
	const (
		longRun        = 4
		signsWithinUse = "’‘´–—·…°×\u00a0\u00ad"
	)
	var high, odd, run int
	for at, b := range text {
		if b < utf8.RuneSelf {
			run = 0
			continue
		}
		high++
		if run == 0 || b != text[at-1] {
			run++
		}
		r := charmap.Windows1252.DecodeByte(b)
		inWord := at > 0 && at+1 < len(text) && isLower(text[at-1]) && isLower(text[at+1])
		switch {
		case run == longRun:
			odd += longRun
		case run > longRun, r == 'ƒ', r == '‚', r == 'Ÿ', inWord && !unicode.IsLower(r) && !strings.ContainsRune(signsWithinUse, r):
			odd++
		}
	}
	return 4*odd < high
}

func isLower(b byte) bool { return b >= 'a' && b <= 'z' }

// startsAsUTF8 reports whether text starts with the UTF-8 of an accented letter or
// of punctuation, which as Windows-1252 would be the likes of Ã© and â€™.
func startsAsUTF8(text []byte) bool {
	_, size := utf8.DecodeRune(text)
	return size > 1 && bytes.IndexByte([]byte{0xc2, 0xc3, 0xe2}, text[0]) >= 0
}
