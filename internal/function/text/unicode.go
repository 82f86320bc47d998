package text

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func registerUnicode(r *function.Registry) {
	t := types.Text
	r.Func("normalize", t, function.Row2(inForm(norm.Form.String)), t, t).WithDefaults("NFC")
	r.Func("is_normalized", types.Bool, function.Row2(inForm(norm.Form.IsNormalString)), t, t).WithDefaults("NFC")
	r.Func("unistr", t, built(unistr), t)
	r.Func("unicode_assigned", types.Bool, function.Total1(func(text string) bool { return !strings.ContainsFunc(text, isUnassigned) }), t)
	r.Func("unicode_version", t, constant(strings.TrimSuffix(unicode.Version, ".0")))
}

func constant(text string) function.Implementation {
	return built(func(dst []byte, _ []*vector.Vector, _ int) ([]byte, error) { return append(dst, text...), nil })
}

var normalForms = map[string]norm.Form{"NFC": norm.NFC, "NFD": norm.NFD, "NFKC": norm.NFKC, "NFKD": norm.NFKD}

func inForm[R any](apply func(norm.Form, string) R) func(text, name string) (R, error) {
	return func(text, name string) (result R, err error) {
		form, found := normalForms[strings.ToUpper(name)]
		if !found {
			return result, pgerr.New(pgerr.InvalidParameterValue, "invalid normalization form: %s", name)
		}
		return apply(form, text), nil
	}
}

func isUnassigned(r rune) bool { return unicode.Is(unicode.Cn, r) }

var errSurrogatePair = pgerr.New(pgerr.SyntaxError, "invalid Unicode surrogate pair")

func unistr(dst []byte, args []*vector.Vector, row int) ([]byte, error) {
	// high is the first half of a surrogate pair, while it waits for the second.
	var high rune
	for rest := args[0].Text(row); rest != ""; {
		r, size, err := cutUnicodeEscape(rest)
		rest = rest[size:]
		switch {
		case err != nil:
			return nil, err
		case high == 0 && utf16.IsSurrogate(r) && r < 0xDC00:
			high = r
			continue
		case high != 0 || utf16.IsSurrogate(r):
			if r, high = utf16.DecodeRune(high, r), 0; r == utf8.RuneError {
				return nil, errSurrogatePair
			}
		}
		dst = utf8.AppendRune(dst, r)
	}
	if high != 0 {
		return nil, errSurrogatePair
	}
	return dst, nil
}

var unicodeEscapes = [...]struct {
	prefix string
	digits int
}{{`\`, 4}, {`\u`, 4}, {`\+`, 6}, {`\U`, 8}}

// cutUnicodeEscape reads one character, which may be written as an escape.
func cutUnicodeEscape(text string) (r rune, size int, err error) {
	if text[0] != '\\' {
		r, size = utf8.DecodeRuneInString(text)
		return r, size, nil
	}
	if strings.HasPrefix(text, `\\`) {
		return '\\', 2, nil
	}
	for _, escape := range unicodeEscapes {
		size = len(escape.prefix) + escape.digits
		if !strings.HasPrefix(text, escape.prefix) || len(text) < size {
			continue
		}
		switch code, err := strconv.ParseUint(text[len(escape.prefix):size], 16, 32); {
		case err != nil:
			continue
		case code == 0 || code > unicode.MaxRune:
			return 0, 0, pgerr.New(pgerr.InvalidParameterValue, "invalid Unicode code point: %04X", code)
		default:
			return rune(code), size, nil
		}
	}
	return 0, 0, pgerr.New(pgerr.SyntaxError, "invalid Unicode escape").WithHint(`Unicode escapes must be \XXXX, \+XXXXXX, \uXXXX, or \UXXXXXXXX.`)
}
