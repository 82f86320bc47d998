package datetime

import (
	"testing"

	"qserver/internal/pgerr"
)

// spelling is the text format of a type that is held in a word.
type spelling struct {
	parse  func(string, Settings) (int64, error)
	append func([]byte, int64, Settings) []byte
	// iso is a value in the form that must be fast.
	iso string
}

var spellings = []spelling{
	{ParseDate, AppendDate, "1998-12-01"},
	{ParseTimestamp, AppendTimestamp, "2024-02-29 23:59:58.25"},
	{ParseTimestampTZ, AppendTimestampTZ, "2024-07-01 12:00:00.123456-04"},
	{ParseTime, func(dst []byte, word int64, _ Settings) []byte { return AppendTime(dst, word) }, "04:05:06.789"},
	{ParseTimeTZ, func(dst []byte, word int64, _ Settings) []byte { return AppendTimeTZ(dst, word) }, "04:05:06+05:30"},
}

func TestISOFormsAllocateNothing(t *testing.T) {
	settings, buffer := Settings{Zone: FindZone("America/New_York")}, make([]byte, 0, 64)
	for _, s := range spellings {
		allocations := testing.AllocsPerRun(10, func() {
			word, _ := s.parse(s.iso, settings)
			buffer = s.append(buffer[:0], word, settings)
		})
		if allocations != 0 || string(buffer) != s.iso {
			t.Errorf("%s came back as %s, after %v allocations", s.iso, buffer, allocations)
		}
	}
}

func requireDataException(t *testing.T, text string, err error) {
	t.Helper()
	if err != nil && pgerr.From(err).Code[:2] != "22" {
		t.Fatalf("%q: %v is no data exception", text, err)
	}
}

// FuzzParse checks that the fast path agrees with the reader, and that what is read prints as text that reads the same.
func FuzzParse(f *testing.F) {
	for _, s := range spellings {
		f.Add(s.iso, uint8(0))
	}
	for _, text := range []string{"Fri Jan 8 4:05 pm 99 BC msk", "J2451187.5", "1999.008 T040506-08", "1/8/99 allballs", "-infinity", "8-jan-99 1:2 a3b,J5,7/1"} {
		f.Add(text, uint8(1))
	}
	f.Fuzz(func(t *testing.T, text string, order uint8) {
		settings := Settings{Zone: FindZone("Europe/Dublin"), Order: DateOrder(order % 3)}
		for _, s := range spellings {
			word, err := s.parse(text, settings)
			requireDataException(t, text, err)
			if slow, slowErr := s.parse(" "+text, settings); (err == nil) != (slowErr == nil) || (err == nil && slow != word) {
				t.Fatalf("%q reads as %d (%v), but after a space as %d (%v)", text, word, err, slow, slowErr)
			}
			if err != nil {
				continue
			}
			printed := string(s.append(nil, word, settings))
			// A POSIX rule can give a timetz an offset that cannot be spelled out.
			if again, err := s.parse(printed, settings); again != word && !pgerr.Is(err, pgerr.InvalidTimeZoneDisplacementValue) {
				t.Fatalf("%q prints as %q, which reads as %d (%v) and not %d", text, printed, again, err, word)
			}
		}
	})
}

func FuzzParseInterval(f *testing.F) {
	for _, text := range []string{"1 year -2 mons 3.5 days 04:05:06.7 ago", "-1-2 +3 -4:05", "P1Y2.5M3DT4H5M6S", "P0001-02-03T040506", "-infinity"} {
		f.Add(text, uint8(2))
	}
	f.Fuzz(func(t *testing.T, text string, styleNumber uint8) {
		style := IntervalStyle(styleNumber % 4)
		iv, err := ParseInterval(text, NoIntervalModifier, style)
		requireDataException(t, text, err)
		printed := string(AppendInterval(nil, iv, style))
		// The least value of a part has no positive twin, so a style that prints its sign apart cannot read it.
		if again, err := ParseInterval(printed, NoIntervalModifier, style); again != iv && !pgerr.Is(err, pgerr.IntervalFieldOverflow) && iv.Micros != NegInfinity {
			t.Fatalf("%q prints as %q, which reads as %v (%v) and not %v", text, printed, again, err, iv)
		}
	})
}

func FuzzLoadZone(f *testing.F) {
	for _, text := range []string{"europe/paris", "-7.5", "interval '+02:00'", "CET-1CEST,M3.5.0,M10.5.0/3", "<+03>-3", "a1b,J60,300/-2"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		zone, err := LoadZone(text)
		if requireDataException(t, text, err); err != nil {
			return
		}
		again, err := LoadZone(zone.Name())
		if zone.At(0).Offset%Minute == 0 && (err != nil || again.At(0).Offset != zone.At(0).Offset) {
			t.Fatalf("%q is shown as %q, which is another zone (%v)", text, zone.Name(), err)
		}
	})
}
