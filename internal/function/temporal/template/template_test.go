package template

import (
	"testing"
	"unicode/utf8"

	"qserver/internal/pgerr"
	"qserver/internal/types/datetime"
)

// FuzzTemplate checks that any template writes valid text, and reads a value in range or gives a data exception.
func FuzzTemplate(f *testing.F) {
	f.Add(`FMDay, DDth Mon Y,YYY "at" HH12:MI:SS.FF3 p.m. TZ`, "Friday, 8th Jan 1,999 at 04:05:06.789 p.m. MSK", int64(1))
	f.Add("FXIYYY-IW-ID SSSSS OF", "2020-53-7 86399 -03:30", int64(-1))
	f.Add("CC YY DDD RM J BC TZH TZM", "21 05 060 II 2451187 AD +05 30", int64(1)<<60)
	f.Fuzz(func(t *testing.T, text, input string, word int64) {
		if !utf8.ValidString(text) || !utf8.ValidString(input) {
			return
		}
		template, zone := Compile(text), datetime.FindZone("America/St_Johns")
		written, _ := template.AppendInterval(nil, datetime.Interval{Months: int32(word), Days: int32(word >> 16), Micros: word})
		if datetime.InRange(word) {
			written = template.AppendTimestamp(written, word, zone.At(word))
		}
		if !utf8.Valid(written) {
			t.Fatalf("%q writes %q", text, written)
		}
		date, err := template.ParseDate(input)
		if (err == nil && !datetime.DateInRange(date)) || (err != nil && pgerr.From(err).Code[:2] != "22") {
			t.Fatalf("%q reads %q as the date %d (%v)", text, input, date, err)
		}
		instant, err := template.ParseTimestamp(input, zone)
		if (err == nil && !datetime.InRange(instant)) || (err != nil && pgerr.From(err).Code[:2] != "22") {
			t.Fatalf("%q reads %q as the timestamp %d (%v)", text, input, instant, err)
		}
	})
}
