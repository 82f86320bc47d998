package timeseries

import (
	"testing"

	"github.com/cespare/xxhash/v2"

	"qserver/internal/types"
)

// Stored sketches hold these hashes, so a change to one would count its value twice.
func TestHashesAreStable(t *testing.T) {
	const one, half = "I\x01\x00\x00\x00\x00\x00\x00\x00", "F\x00\x00\x00\x00\x00\x00\xe0\x3f"
	for _, c := range []struct {
		t          *types.Type
		text, form string
	}{
		{types.Int2, "1", one},
		{types.Int8, "1", one},
		{types.Numeric, "1.00", one},
		{types.Float4, "1", one},
		{types.Numeric, "0.50", half},
		{types.Float8, "0.5", half},
		{types.Float8, "-0", "I\x00\x00\x00\x00\x00\x00\x00\x00"},
		{types.Numeric, "NaN", "F\x00\x00\x00\x00\x00\x00\xf8\x7f"},
		{types.Numeric, "0.12345678901234567890", "B\x150.1234567890123456789"},
		{types.Text, "ab", "B\x02ab"},
		{types.Varchar, "ab", "B\x02ab"},
		{types.Bpchar, "ab  ", "Kab\x00\x00"},
		{types.Date, "2000-01-02", one},
		{types.Timestamp, "2000-01-01 00:00:00.000001", one},
		{
			types.ArrayOf(types.Numeric), "{1.0,NULL}",
			"A\x01\x00\x00\x00\x00\x00\x00\x00D\x02\x00\x00\x00\x01\x00\x00\x00" + one + "N",
		},
	} {
		value, err := c.t.ParseText(c.text, types.DefaultEnv())
		if err != nil {
			t.Fatal(err)
		}
		if hash, _ := newHash(c.t)(value); hash != xxhash.Sum64String(c.form) {
			t.Errorf("%s %s has the form %q, and had %q", c.t, c.text, appendForm(nil, c.t, value), c.form)
		}
	}
}
