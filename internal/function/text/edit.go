package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func registerCases(r *function.Registry) {
	for name, choose := range map[string]func(*Letters) func([]byte, string) []byte{
		"upper":   func(l *Letters) func([]byte, string) []byte { return l.AppendUpper },
		"lower":   func(l *Letters) func([]byte, string) []byte { return l.AppendLower },
		"initcap": func(l *Letters) func([]byte, string) []byte { return l.appendInitcap },
	} {
		kernel := func(call *function.Call) function.Kernel { return mapped(choose(LettersOf(call)))(call) }
		r.Func(name, types.Text, kernel, types.Text).Cheap().ByCollation()
	}
}

// Letters are the characters that have a case under some collation.
type Letters struct {
	AppendUpper, AppendLower, appendInitcap func(dst []byte, text string) []byte
}

var letters = [...]*Letters{
	types.LocaleCtype: newLetters(types.LocaleCtype), types.ASCIICtype: newLetters(types.ASCIICtype),
	types.UnicodeCtype: newLetters(types.UnicodeCtype), types.TurkicCtype: turkicLetters(),
	types.ICUCtype: icuLetters(language.Und), types.ICUTurkishCtype: icuLetters(language.Turkish),
	types.ICULithuanianCtype: icuLetters(language.Lithuanian), types.ICUGreekCtype: icuLetters(language.Greek),
	types.ICUDutchCtype: icuLetters(language.Dutch),
}

func newLetters(ctype types.Ctype) *Letters {
	return &Letters{
		AppendUpper: caseMapping(unicode.ToUpper, ctype), AppendLower: caseMapping(unicode.ToLower, ctype),
		appendInitcap: initcap(nil, ctype),
	}
}

func turkicLetters() *Letters {
	mapping := func(change func(rune) rune) func([]byte, string) []byte {
		return func(dst []byte, text string) []byte { return append(dst, strings.Map(change, text)...) }
	}
	return &Letters{
		AppendUpper: mapping(unicode.TurkishCase.ToUpper), AppendLower: mapping(unicode.TurkishCase.ToLower),
		appendInitcap: initcap(unicode.TurkishCase, types.TurkicCtype),
	}
}

// LettersOf returns the letters of a call's collation.
func LettersOf(call *function.Call) *Letters { return letters[call.Ctype] }

// caseMapping changes each character by itself, as the C.UTF-8 locale does, so ß stays ß.
func caseMapping(change func(rune) rune, ctype types.Ctype) func([]byte, string) []byte {
	var ascii [256]byte
	for c := range utf8.RuneSelf {
		ascii[c] = byte(change(rune(c)))
	}
	return func(dst []byte, text string) []byte {
		plain := types.ASCIIPrefix(text)
		dst = append(dst, text[:plain]...)
		added := dst[len(dst)-plain:]
		for i, c := range added {
			added[i] = ascii[c]
		}
		for _, r := range text[plain:] {
			if ctype.Knows(r) {
				r = change(r)
			}
			dst = utf8.AppendRune(dst, r)
		}
		return dst
	}
}

func initcap(special unicode.SpecialCase, ctype types.Ctype) func([]byte, string) []byte {
	return func(dst []byte, text string) []byte {
		inWord := false
		for _, r := range text {
			switch {
			case !ctype.Knows(r):
			case inWord:
				r = special.ToLower(r)
			default:
				r = special.ToUpper(r)
			}
			dst, inWord = utf8.AppendRune(dst, r), ctype.IsAlphanumeric(r)
		}
		return dst
	}
}

func registerEdits(r *function.Registry) {
	t := types.Text
	for name, impl := range map[string]function.Implementation{"lpad": pad(true), "rpad": pad(false)} {
		r.Func(name, t, impl, t, types.Int4)
		r.Func(name, t, impl, t, types.Int4, t)
	}
	r.Func("repeat", t, growing(repeat), t, types.Int4)
	r.Func("replace", t, growing(replace), t, t, t)
	r.Func("translate", t, growing(translate), t, t, t)
	r.Func("reverse", t, mapped(appendReversed), t)
	r.Func("starts_with", types.Bool, function.Total2(strings.HasPrefix), t, t).Cheap()
	r.Operator("^@", types.Bool, function.Total2(strings.HasPrefix), t, t).Cheap()
	r.Func("ascii", types.Int4, function.Total1(firstCodePoint), t).Cheap()
	r.Func("chr", t, built(chr), types.Int4)
	// The operators of the pattern operator classes compare bytes, whatever the collation.
	for name, op := range map[string]types.CompareOp{
		"~<~": types.Less, "~<=~": types.LessOrEqual, "~>=~": types.GreaterOrEqual, "~>~": types.Greater,
	} {
		for _, t := range []*types.Type{types.Text, types.Bpchar} {
			r.Operator(name, types.Bool, function.Total2(func(a, b string) bool {
				return op.Holds(t.Compare(types.TextValue(a), types.TextValue(b)))
			}), t, t)
		}
	}
}

func repeat(call *function.Call) appender {
	return func(dst []byte, args []*vector.Vector, row int) ([]byte, error) {
		text, count := args[0].Text(row), args[1].Words[row]
		if err := call.ReserveValue(count * int64(len(text))); err != nil {
			return nil, err
		}
		return call.AppendCopies(dst, text, int(count))
	}
}

func pad(onLeft bool) function.Implementation {
	return growing(func(call *function.Call) appender {
		return func(dst []byte, args []*vector.Vector, row int) ([]byte, error) {
			text, width, fill := args[0].Text(row), args[1].Words[row], textOr(args, 2, row, " ")
			text = text[:characters.offset(text, width)]
			missing := width - characters.length(text)
			if fill == "" || missing <= 0 {
				return append(dst, text...), nil
			}
			if err := function.CheckSize(width * utf8.UTFMax); err != nil {
				return nil, err
			}
			fillLength := characters.length(fill)
			copies, rest := int(missing/fillLength), fill[:characters.offset(fill, missing%fillLength)]
			if err := call.Reserve(len(text) + copies*len(fill) + len(rest)); err != nil {
				return nil, err
			}
			if !onLeft {
				dst, text = append(dst, text...), ""
			}
			dst, err := call.AppendCopies(dst, fill, copies)
			return append(append(dst, rest...), text...), err
		}
	})
}

func replace(call *function.Call) appender {
	return func(dst []byte, args []*vector.Vector, row int) ([]byte, error) {
		text, from, to := args[0].Text(row), args[1].Text(row), args[2].Text(row)
		if from == "" {
			return append(dst, text...), nil
		}
		// Matches are counted first only where the worst case would be large.
		if len(text)*len(to) > vector.BatchBytes {
			size := len(text) + strings.Count(text, from)*(len(to)-len(from))
			if err := call.ReserveValue(int64(size)); err != nil {
				return nil, err
			}
			dst = slices.Grow(dst, size)
		}
		for {
			before, after, found := strings.Cut(text, from)
			dst = append(dst, before...)
			if !found {
				return dst, nil
			}
			dst, text = append(dst, to...), after
		}
	}
}

func translate(call *function.Call) appender {
	watch := call.NewWatch()
	return func(dst []byte, args []*vector.Vector, row int) ([]byte, error) {
		from, to := args[1].Text(row), args[2].Text(row)
		for _, r := range args[0].Text(row) {
			if watch.Stops(len(from)) {
				return nil, watch.EndRow()
			}
			index := strings.IndexRune(from, r)
			if index < 0 {
				dst = utf8.AppendRune(dst, r)
				continue
			}
			rest := to[characters.offset(to, characters.length(from[:index])):]
			dst = append(dst, rest[:characters.offset(rest, 1)]...)
		}
		return dst, nil
	}
}

func appendReversed(dst []byte, text string) []byte {
	for text != "" {
		_, size := utf8.DecodeLastRuneInString(text)
		dst, text = append(dst, text[len(text)-size:]...), text[:len(text)-size]
	}
	return dst
}

func firstCodePoint(text string) int64 {
	for _, r := range text {
		return int64(r)
	}
	return 0
}

func chr(dst []byte, args []*vector.Vector, row int) ([]byte, error) {
	switch code := args[0].Words[row]; {
	case code < 0:
		return nil, pgerr.New(pgerr.InvalidParameterValue, "character number must be positive")
	case code == 0:
		return nil, pgerr.New(pgerr.ProgramLimitExceeded, "null character not permitted")
	case code > unicode.MaxRune:
		return nil, pgerr.New(pgerr.ProgramLimitExceeded, "requested character too large for encoding: %d", code)
	case !utf8.ValidRune(rune(code)):
		return nil, pgerr.New(pgerr.ProgramLimitExceeded, "requested character not valid for encoding: %d", code)
	default:
		return utf8.AppendRune(dst, rune(code)), nil
	}
}
