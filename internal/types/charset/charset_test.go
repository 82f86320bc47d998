package charset

import (
	"testing"

	"qserver/internal/pgerr"
)

// The expected values are those of PostgreSQL 17's pg_char_to_encoding and convert_from.

func TestNumbers(t *testing.T) {
	for spelling, want := range map[string]int64{
		"sqlascii": 0, "utf 8": 6, "unicode": 6, "tcvn": 19, "alt": 20, "koi8": 22, "Win": 23, "iso-8859-5": 25,
		"mskanji": 35, "windows949": 38, "SHIFT_JIS_2004": 41, "ütf8": -1, "": -1,
	} {
		if got := Named(spelling).Number(); got != want {
			t.Errorf("%q has the number %d, want %d", spelling, got, want)
		}
	}
	for number, want := range map[int64]string{-1: "", 9: "LATIN2", 34: "KOI8U", 42: ""} {
		if got := NameOf(number); got != want {
			t.Errorf("%d has the name %q, want %q", number, got, want)
		}
	}
}

func TestOverrides(t *testing.T) {
	if got, err := Named("KOI8U").Decode(nil, []byte("\xae\xbe")); string(got) != "╝╬" {
		t.Errorf("KOI8U gives %q, %v", got, err)
	}
	if _, err := Named("WIN1255").Decode(nil, []byte("\xca")); !pgerr.Is(err, pgerr.UntranslatableCharacter) {
		t.Errorf("WIN1255 gives %v for 0xca", err)
	}
	for _, each := range [][2]string{{"KOI8U", "ў"}, {"WIN1255", "\u05ba"}, {"WIN1255", "\ufffd"}} {
		if _, err := Named(each[0]).Encode([]byte(each[1])); !pgerr.Is(err, pgerr.UntranslatableCharacter) {
			t.Errorf("%s gives %v for %+q", each[0], err, each[1])
		}
	}
}

func TestEveryMappedByteRoundTrips(t *testing.T) {
	for _, e := range encodings {
		for b := 0; b < 256 && e.IsSingleByte(); b++ {
			decoded, err := e.Decode(nil, []byte{byte(b)})
			if err != nil {
				continue
			}
			if got, err := e.Encode(decoded); len(got) != 1 || got[0] != byte(b) {
				t.Errorf("%s: %#x comes back as %#x, %v", e.Name, b, got, err)
			}
		}
	}
}
