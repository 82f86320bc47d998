package pgerr

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// CheckEncoding fails unless the bytes may be text: UTF-8 with no NUL.
func CheckEncoding(text string) error {
	if utf8.ValidString(text) && strings.IndexByte(text, 0) < 0 {
		return nil
	}
	for {
		r, size := utf8.DecodeRuneInString(text)
		if r == 0 || (r == utf8.RuneError && size == 1) {
			break
		}
		text = text[size:]
	}
	// The message shows as many bytes as the first one promises.
	size := 1
	switch first := text[0]; {
	case first&0xE0 == 0xC0:
		size = 2
	case first&0xF0 == 0xE0:
		size = 3
	case first&0xF8 == 0xF0:
		size = 4
	}
	return New(CharacterNotInRepertoire,
		`invalid byte sequence for encoding "UTF8": %s`, fmt.Sprintf("% #x", text[:min(size, len(text))]))
}
