package pgimport

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/transform"

	"qserver/internal/pgerr"
	"qserver/internal/types/charset"
)

// decoder appends a line to dst as UTF-8. It comes before all else, since the second byte of a character may look like
// a backslash.
type decoder func(dst, line []byte) ([]byte, error)

// multibyte leaves out BIG5, EUC_CN and GB18030, in which Go reads some characters otherwise than PostgreSQL does.
var multibyte = map[string]encoding.Encoding{
	"EUC_JP": japanese.EUCJP, "SJIS": japanese.ShiftJIS, "EUC_KR": korean.EUCKR, "UHC": korean.EUCKR,
	"GBK": simplifiedchinese.GBK,
}

// decoderOf returns nil for an encoding that needs none.
func decoderOf(spelling string) (decoder, error) {
	switch named := charset.Named(spelling); {
	case named == charset.UTF8 || named == charset.SQLASCII:
		return nil, nil
	case named != nil && named.IsSingleByte():
		return named.Decode, nil
	case named != nil && multibyte[named.Name] != nil:
		from := multibyte[named.Name].NewDecoder()
		return func(dst, line []byte) ([]byte, error) {
			text, _, err := transform.Append(from, dst, line)
			if err != nil || bytes.ContainsRune(text, utf8.RuneError) {
				return nil, pgerr.New(pgerr.UntranslatableCharacter,
					`a character in encoding "%s" has no equivalent in encoding "UTF8"`, named.Name)
			}
			if named.Name == "EUC_JP" {
				// PostgreSQL reads its broken bar as the wide one.
				text = bytes.ReplaceAll(text, []byte("\u00a6"), []byte("\uffe4"))
			}
			return text, nil
		}, nil
	}
	return nil, pgerr.Unsupported(`a dump in the encoding "%s"`, spelling).WithHint("Run pg_dump with --encoding UTF8.")
}
