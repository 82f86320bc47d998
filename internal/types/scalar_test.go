package types

import (
	"testing"

	"qserver/internal/pgerr"
)

var scalarTypes = []*Type{Bool, Int2, Int4, Int8, Oid, Float4, Float8, Numeric, Text, Bpchar, Name, Char, Bytea, UUID}

// checkRoundTrips holds that a value comes back the same from both of its formats.
func checkRoundTrips(t *testing.T, typ *Type, value Value) {
	t.Helper()
	env := DefaultEnv()
	text := typ.FormatText(value, env)
	fromText, textErr := typ.ParseText(text, env)
	fromBinary, binaryErr := typ.ParseBinary(typ.AppendBinary(nil, value, env), env)
	for _, back := range []Value{fromText, fromBinary} {
		if textErr != nil || binaryErr != nil || typ.Compare(back, value) != 0 || typ.FormatText(back, env) != text {
			t.Errorf("%s %q came back as %+v (%v, %v)", typ, text, back, textErr, binaryErr)
		}
	}
}

func FuzzScalarCodecs(f *testing.F) {
	for _, seed := range []string{
		"t", "-32768", "0x_1F", "1_000.50e-3", "1e23", "-0", "NaN", "123456789012345678901234567890.000", `\x00ff`, `a\\\001`,
		"{a0eebc99-9c0b4ef8-bb6d6bb9-bd380a11}", "\x00\x01\x00\x00\x40\x00\x00\x02\x00\x07",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		for _, typ := range scalarTypes {
			if value, err := typ.ParseBinary([]byte(input), DefaultEnv()); err == nil {
				checkRoundTrips(t, typ, value)
			}
			if value, err := typ.ParseText(input, DefaultEnv()); err == nil && pgerr.CheckEncoding(input) == nil {
				checkRoundTrips(t, typ, value)
			}
		}
	})
}

func TestOrdinaryScalarsAllocateNothing(t *testing.T) {
	money, err := Numeric.Modified([]int32{15, 2})
	if err != nil {
		t.Fatal(err)
	}
	env, buffer := DefaultEnv(), make([]byte, 0, 64)
	for typ, text := range map[*Type]string{Bool: "true", Int8: "-1234567", Float8: "0.25", money: "-1234.5", Text: "text"} {
		if allocations := testing.AllocsPerRun(10, func() {
			value, _ := typ.ParseText(text, env)
			typ.AppendKey(typ.AppendText(buffer, value, env), value)
		}); allocations > 0 {
			t.Errorf("%s allocates %v times", typ, allocations)
		}
	}
}
