package locale

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"

	"qserver/internal/pgerr"
)

// FuzzKeysOrderAsCompareDoes covers the C library's locales where the machine, or LOCPATH, has them.
func FuzzKeysOrderAsCompareDoes(f *testing.F) {
	for _, pair := range [][2]string{{"1 A", "1a"}, {"$Ä", "$.å"}, {"中1.", "中1"}, {"", "\u00ad"}, {"я", "a"}} {
		f.Add(pair[0], pair[1])
	}
	var orders []*Order
	for _, l := range []Locale{{ICU: "und"}, {ICU: "ru"}, {ICU: "und-u-ka-shifted"}, {Collate: "en_US.UTF-8"}} {
		if order, err := l.Order(); err == nil {
			orders = append(orders, order)
		} else if l.ICU != "" {
			f.Fatal(err)
		}
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		if both := a + " " + b; !utf8.ValidString(both) || strings.Contains(both, "\x00") || len(both) > longestRun {
			t.Skip()
		}
		for _, order := range orders {
			byKeys, want := bytes.Compare(order.AppendKey(nil, a), order.AppendKey(nil, b)), order.Compare(a, b)
			if byKeys != want || (want == 0) != (a == b) {
				t.Errorf("%v: %+q against %+q is %d by keys, and %d by Compare", order.Locale, a, b, byKeys, want)
			}
		}
	})
}

func TestCanonicalTag(t *testing.T) {
	for name, want := range map[string]string{"en_US.UTF-8": "en-US", "": "und", "DE-at": "de-AT"} {
		if got, err := CanonicalTag(name); got != want || err != nil {
			t.Errorf("%q: got %q (%v), want %q", name, got, err, want)
		}
	}
	for _, name := range []string{"da", "fr-CA", "de-u-co-phonebk", "de@collation=phonebook", "en-u-kf-upper", "?"} {
		if _, err := CanonicalTag(name); !pgerr.Is(err, pgerr.FeatureNotSupported) {
			t.Errorf("%q: got %v, want it unsupported", name, err)
		}
	}
}

func TestNoLocaleIsReadByPath(t *testing.T) {
	if err := Check("/usr/lib/locale/C.utf8"); err == nil {
		t.Error("a path was taken for a locale's name")
	}
}
