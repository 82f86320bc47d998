package datetime

import "strconv"

// AppendPadded appends a number that is not negative, with zeros before it up to a width.
func AppendPadded(dst []byte, n int64, width int) []byte {
	for limit := int64(10); width > 1; width, limit = width-1, limit*10 {
		if n < limit {
			dst = append(dst, '0')
		}
	}
	return strconv.AppendInt(dst, n, 10)
}

// appendOffset appends an offset from UTC, with its minutes and seconds only where it has them.
func appendOffset(dst []byte, offset int64) []byte {
	sign := byte('+')
	if offset < 0 {
		sign, offset = '-', -offset
	}
	dst = AppendPadded(append(dst, sign), offset/Hour, 2)
	if offset%Hour != 0 {
		dst = AppendPadded(append(dst, ':'), offset%Hour/Minute, 2)
	}
	if offset%Minute != 0 {
		dst = AppendPadded(append(dst, ':'), offset%Minute/Second, 2)
	}
	return dst
}
