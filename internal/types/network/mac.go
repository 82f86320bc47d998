package network

import (
	"encoding/hex"
	"strconv"
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types/decimal"
)

// The sizes of the two kinds of MAC address.
const (
	MACBytes  = 6
	MAC8Bytes = 8
)

// macFiller lies in the middle of an 8-byte address that was made from a 6-byte one.
const macFiller = "\xff\xfe"

// macLayouts are the spellings of a 6-byte address: a separator after every so many octets.
var macLayouts = []struct {
	separator string
	every     int
}{{":", 1}, {"-", 1}, {":", 3}, {"-", 3}, {".", 2}, {"-", 2}, {"", MACBytes}}

// ParseMAC reads a 6-byte address.
func ParseMAC(text string) (string, error) {
	for _, layout := range macLayouts {
		numbers, ok := scanMAC(text, layout.separator, layout.every)
		if !ok {
			continue
		}
		var address [MACBytes]byte
		for i, n := range numbers {
			address[i] = byte(n)
			if int64(address[i]) != n {
				return "", pgerr.New(pgerr.NumericValueOutOfRange, `invalid octet value in "macaddr" value: "%s"`, text)
			}
		}
		return string(address[:]), nil
	}
	return "", invalidMAC("macaddr", text)
}

func invalidMAC(typeName, text string) error {
	return pgerr.New(pgerr.InvalidTextRepresentation, `invalid input syntax for type %s: "%s"`, typeName, text)
}

func scanMAC(text, separator string, every int) (numbers [MACBytes]int64, ok bool) {
	width := 2
	if every == 1 {
		width = len(text)
	}
	for i := range numbers {
		if i > 0 && i%every == 0 {
			if text, ok = strings.CutPrefix(text, separator); !ok {
				return numbers, false
			}
		}
		if numbers[i], text, ok = cutHex(strings.TrimLeft(text, decimal.Whitespace), width); !ok {
			return numbers, false
		}
	}
	return numbers, strings.TrimLeft(text, decimal.Whitespace) == ""
}

// cutHex reads a hexadecimal number, which may have a sign and 0x, from at most so many characters.
func cutHex(text string, width int) (n int64, rest string, ok bool) {
	field := text[:min(width, len(text))]
	digits, negative := decimal.CutSign(field)
	hasPrefix := strings.HasPrefix(digits, "0x") || strings.HasPrefix(digits, "0X")
	if hasPrefix {
		digits = digits[2:]
	}
	after := strings.TrimLeft(digits, "0123456789abcdefABCDEF")
	// A number that is too large reads as the largest, which is no octet either.
	n, _ = strconv.ParseInt(digits[:len(digits)-len(after)], 16, 64)
	if negative {
		n = -n
	}
	return n, text[len(field)-len(after):], hasPrefix || len(after) < len(digits)
}

// ParseMAC8 reads six or eight pairs of digits. One kind of separator may follow any of them.
func ParseMAC8(text string) (string, error) {
	address := make([]byte, 0, MAC8Bytes)
	var separator byte
	// As in PostgreSQL, a last character that is not half of a pair goes unread.
	for rest := strings.Trim(text, decimal.Whitespace); len(rest) > 1; {
		var err error
		if address, err = hex.AppendDecode(address, []byte(rest[:2])); err != nil {
			return "", invalidMAC("macaddr8", text)
		}
		rest = rest[2:]
		if rest != "" && strings.IndexByte(":-.", rest[0]) >= 0 {
			if separator != 0 && separator != rest[0] {
				return "", invalidMAC("macaddr8", text)
			}
			separator, rest = rest[0], rest[1:]
		}
	}
	switch len(address) {
	case MACBytes:
		return WidenMAC(string(address)), nil
	case MAC8Bytes:
		return string(address), nil
	}
	return "", invalidMAC("macaddr8", text)
}

// WidenMAC returns the 8-byte form of a 6-byte address.
func WidenMAC(address string) string { return address[:3] + macFiller + address[3:] }

// NarrowMAC undoes WidenMAC.
func NarrowMAC(address string) (string, error) {
	if address[3:5] != macFiller {
		return "", pgerr.New(pgerr.NumericValueOutOfRange, "macaddr8 data out of range to convert to macaddr").
			WithHint("Only addresses that have FF and FE as values in the 4th and 5th bytes from the left, for example xx:xx:xx:ff:fe:xx:xx:xx, are eligible to be converted from macaddr8 to macaddr.")
	}
	return address[:3] + address[5:], nil
}

// AppendMAC appends an address of either size as text.
func AppendMAC(dst []byte, address string) []byte {
	for i := range len(address) {
		if i > 0 {
			dst = append(dst, ':')
		}
		dst = hex.AppendEncode(dst, []byte{address[i]})
	}
	return dst
}
