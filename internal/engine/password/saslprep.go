package password

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/xdg-go/stringprep"
	"golang.org/x/text/unicode/norm"
)

// mongolianSoftHyphen is in RFC 3454's table B.1, but not in the library's.
const mongolianSoftHyphen = '\u1806'

// saslPrep returns the bytes that libpq hashes for a password. It follows PostgreSQL where that departs from the
// library's reading of RFC 4013: U+200B is a space, characters are vetted before they are normalized,
// and a password that is refused, or that maps to nothing, is used as it is.
func saslPrep(password string) string {
	mapped := strings.Map(func(r rune) rune {
		switch _, isIgnored := stringprep.TableB1.Map(r); {
		case stringprep.TableC1_2.Contains(r):
			return ' '
		case isIgnored || r == mongolianSoftHyphen:
			return -1
		}
		return r
	}, password)
	_, err := stringprep.Profile{Prohibits: stringprep.SASLprep.Prohibits, CheckBiDi: true}.Prepare(mapped)
	if err != nil || mapped == "" || !utf8.ValidString(password) {
		return password
	}
	return normalize(mapped)
}

// normalize returns the form NFKC. It goes character by character, because norm.NFKC
// breaks a run of more than 30 combining marks with a joiner, and libpq does not.
func normalize(text string) string {
	var runes []rune
	for _, r := range text {
		runes = append(runes, []rune(norm.NFKD.String(string(r)))...)
	}
	for start := 0; start < len(runes); {
		end := start
		for end < len(runes) && combiningClass(runes[end]) != 0 {
			end++
		}
		slices.SortStableFunc(runes[start:end], func(a, b rune) int {
			return cmp.Compare(combiningClass(a), combiningClass(b))
		})
		start = end + 1
	}
	return string(compose(runes))
}

// compose joins each character to the last starter before it, unless a mark between them is in the way.
func compose(runes []rune) (composed []rune) {
	starter := -1
	for _, r := range runes {
		last := len(composed) - 1
		if starter >= 0 && (starter == last || combiningClass(composed[last]) < combiningClass(r)) {
			if pair := []rune(norm.NFC.String(string([]rune{composed[starter], r}))); len(pair) == 1 {
				composed[starter] = pair[0]
				continue
			}
		}
		if combiningClass(r) == 0 {
			starter = len(composed)
		}
		composed = append(composed, r)
	}
	return composed
}

func combiningClass(r rune) uint8 { return norm.NFD.PropertiesString(string(r)).CCC() }
