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
	r.Func("normalize", t, growing(normalize), t, t).WithDefaults("NFC")
	r.Func("is_normalized", types.Bool, function.Row2(isNormalized), t, t).WithDefaults("NFC")
	r.Func("unistr", t, built(unistr), t)
	r.Func("unicode_assigned", types.Bool, function.Total1(func(text string) bool {
		return !strings.ContainsFunc(text, isUnassigned)
	}), t)
	r.Func("unicode_version", t, constant(strings.TrimSuffix(unicode.Version, ".0")))
}

func constant(text string) function.Implementation {
	return built(func(dst []byte, _ []*vector.Vector, _ int) ([]byte, error) { return append(dst, text...), nil })
}

var normalForms = map[string]norm.Form{"NFC": norm.NFC, "NFD": norm.NFD, "NFKC": norm.NFKC, "NFKD": norm.NFKD}

func normalForm(name string) (norm.Form, error) {
	form, found := normalForms[strings.ToUpper(name)]
	if !found {
		return form, pgerr.New(pgerr.InvalidParameterValue, "invalid normalization form: %s", name)
	}
	return form, nil
}

func isNormalized(text, name string) (bool, error) {
	form, err := normalForm(name)
	return err == nil && form.IsNormalString(text), err
}

// normalize works a piece at a time, as a character may become 18.
func normalize(call *function.Call) appender {
	const pieceBytes = 64 << 10
	return func(dst []byte, args []*vector.Vector, row int) ([]byte, error) {
		form, err := normalForm(args[1].Text(row))
		if err != nil {
			return nil, err
		}
		for start, rest := len(dst), args[0].Text(row); rest != ""; {
			end := len(rest)
			if end > pieceBytes {
				end = nextBoundary(form, rest, pieceBytes)
			}
			dst, rest = append(dst, form.String(rest[:end])...), rest[end:]
			if err := call.ReserveValue(int64(len(dst) - start)); err != nil {
				return nil, err
			}
		}
		return dst, nil
	}
}

// nextBoundary returns the first place, from an offset on, where the text's two parts can be normalized apart.
func nextBoundary(form norm.Form, text string, from int) int {
	for ; from < len(text); from++ {
		if utf8.RuneStart(text[from]) && form.PropertiesString(text[from:]).BoundaryBefore() {
			break
		}
	}
	return from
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
			r, high = utf16.DecodeRune(high, r), 0
			if r == utf8.RuneError {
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
	return 0, 0, pgerr.New(pgerr.SyntaxError, "invalid Unicode escape").
		WithHint(`Unicode escapes must be \XXXX, \+XXXXXX, \uXXXX, or \UXXXXXXXX.`)
}
