package text

import (
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"qserver/internal/types"
)

// icuLetters change case as ICU does: a character may become several, as ß does, and may depend on its neighbours.
func icuLetters(tag language.Tag) *Letters {
	mapping := func(newCaser func(language.Tag, ...cases.Option) cases.Caser) func([]byte, string) []byte {
		// A Caser keeps state.
		casers := sync.Pool{New: func() any { return new(newCaser(tag)) }}
		return func(dst []byte, text string) []byte {
			caser := casers.Get().(*cases.Caser)
			defer casers.Put(caser)
			return append(dst, caser.String(text)...)
		}
	}
	letters := &Letters{
		AppendUpper: mapping(cases.Upper), AppendLower: mapping(cases.Lower),
		appendInitcap: lowerAfterDigits(mapping(cases.Title)),
	}
	if tag == language.Und {
		plain := newLetters(types.ASCIICtype)
		letters.AppendUpper = unlessASCII(letters.AppendUpper, plain.AppendUpper)
		letters.AppendLower = unlessASCII(letters.AppendLower, plain.AppendLower)
	}
	return letters
}

// lowerAfterDigits mends a title such as 1St. ICU lets a word start with a digit, and package cases does not.
func lowerAfterDigits(title func([]byte, string) []byte) func([]byte, string) []byte {
	return func(dst []byte, text string) []byte {
		var last rune
		for _, r := range string(title(nil, text)) {
			if unicode.IsDigit(last) {
				r = unicode.ToLower(r)
			}
			dst, last = utf8.AppendRune(dst, r), r
		}
		return dst
	}
}

func unlessASCII(general, quick func([]byte, string) []byte) func([]byte, string) []byte {
	return func(dst []byte, text string) []byte {
		if types.ASCIIPrefix(text) == len(text) {
			return quick(dst, text)
		}
		return general(dst, text)
	}
}
