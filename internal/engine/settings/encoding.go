package settings

import (
	"strings"

	"qserver/internal/parser"
)

// encodings has each of PostgreSQL's encodings, followed by its other spellings.
const encodings = `SQL_ASCII; UTF8 unicode; MULE_INTERNAL; EUC_JP; EUC_CN; EUC_KR; EUC_TW; EUC_JIS_2004;
	LATIN1 iso88591; LATIN2 iso88592; LATIN3 iso88593; LATIN4 iso88594; LATIN5 iso88599; LATIN6 iso885910;
	LATIN7 iso885913; LATIN8 iso885914; LATIN9 iso885915; LATIN10 iso885916;
	ISO_8859_5; ISO_8859_6; ISO_8859_7; ISO_8859_8; KOI8R koi8; KOI8U;
	WIN866 alt windows866; WIN874 windows874; WIN1250 windows1250; WIN1251 win windows1251; WIN1252 windows1252;
	WIN1253 windows1253; WIN1254 windows1254; WIN1255 windows1255; WIN1256 windows1256; WIN1257 windows1257;
	WIN1258 abc tcvn tcvn5712 vscii windows1258; SJIS mskanji shiftjis win932 windows932; SHIFT_JIS_2004;
	BIG5 win950 windows950; GBK win936 windows936; UHC win949 windows949; GB18030; JOHAB`

// EncodingName returns PostgreSQL's name for an encoding, in whose spelling only letters and digits count.
func EncodingName(spelling string) (name string, known bool) {
	wanted := lettersAndDigits(spelling)
	for entry := range strings.SplitSeq(encodings, ";") {
		spellings := strings.Fields(entry)
		for _, each := range spellings {
			if lettersAndDigits(each) == wanted {
				return spellings[0], true
			}
		}
	}
	return "", false
}

func lettersAndDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if r = parser.FoldLetter(r); (r >= 'a' && r <= 'z') || (r >= '0' && r <= '9') {
			return r
		}
		return -1
	}, text)
}
