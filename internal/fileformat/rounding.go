package fileformat

import (
	"strings"

	"qserver/internal/pgerr"
)

// HasNanoseconds reports whether the text of a time has a part of a microsecond, which no type can hold.
func HasNanoseconds(text string) bool {
	const microsecondDigits = 6
	digits := 0
	for _, c := range []byte(text[strings.LastIndexByte(text, '.')+1:]) {
		if c < '0' || c > '9' {
			return false
		}
		digits++
		if digits > microsecondDigits && c != '0' {
			return strings.IndexByte(text, '.') >= 0
		}
	}
	return false
}

// RoundedTimes is the notice that a reader gives once it has met such a time in a column.
func RoundedTimes(column string) *pgerr.Error {
	return pgerr.Remark(
		`times in column "%s" have nanoseconds, and were rounded to microseconds`, column).
		WithDetail("Times that differ in the file may now be equal.")
}
