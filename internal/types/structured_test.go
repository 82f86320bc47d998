package types

import (
	"bytes"
	"testing"

	"qserver/internal/pgerr"
)

// fuzzCodecs reads two inputs as text and in binary. Each value must come back from both formats, and the keys of two
// must order as they do. The binary forms of the seeds are seeds too.
func fuzzCodecs(f *testing.F, list []*Type, seeds ...string) {
	env := DefaultEnv()
	for i, seed := range seeds {
		f.Add(seed, seeds[(i+1)%len(seeds)])
		for _, typ := range list {
			if value, err := typ.ParseText(seed, env); err == nil {
				f.Add(string(typ.AppendBinary(nil, value, env)), seed)
			}
		}
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		for _, typ := range list {
			values := append(readBothWays(typ, first), readBothWays(typ, second)...)
			for _, a := range values {
				checkRoundTrips(t, typ, a)
				for _, b := range values {
					if bytes.Compare(typ.AppendKey(nil, a), typ.AppendKey(nil, b)) != typ.Compare(a, b) {
						t.Errorf("the keys of %s %s and %s are out of order", typ, typ.FormatText(a, env), typ.FormatText(b, env))
					}
				}
			}
		}
	})
}

func readBothWays(typ *Type, input string) (values []Value) {
	if value, err := typ.ParseBinary([]byte(input), DefaultEnv()); err == nil {
		values = append(values, value)
	}
	if value, err := typ.ParseText(input, DefaultEnv()); err == nil && pgerr.CheckEncoding(input) == nil {
		values = append(values, value)
	}
	return values
}

func FuzzRanges(f *testing.F) {
	texts := RangesOver(Text, Naming{OID: 1, Name: "textrange"}, Naming{OID: 2, Name: "textmultirange"})
	var list []*Type
	for _, family := range []*RangeFamily{Int4Ranges, Int8Ranges, NumRanges, DateRanges, texts} {
		list = append(list, family.Range, family.Multirange)
	}
	fuzzCodecs(f, list, "[1,2]", "(,2147483647)", " Empty", "(1.0,)", `["","a\"]b"""]`, "(2020-01-01,infinity]",
		"{}", "{[1,3), empty,(2,5],[7,)}", `{["(a","b]"),[c,d]}`)
}

func FuzzNetworkAddresses(f *testing.F) {
	fuzzCodecs(f, []*Type{Inet, CIDR, MacAddr, MacAddr8}, "10.1.2.3/8", "10/7", "0x0a01", "::ffff:1.2.3/120", "::1.2.3.4",
		"1:0:0:4::8/64", "08:00:2b:01:02:03", "0800.2b01.0203.0405")
}

func FuzzBitStrings(f *testing.F) {
	fuzzCodecs(f, []*Type{Varbit, Varbit.WithMod(9), Bit.WithMod(4)}, "", "0", "b00000000", "000000001", "xA", "1010")
}

func FuzzMoneyAndPoint(f *testing.F) {
	fuzzCodecs(f, []*Type{Money, Point}, "($1,234.565)", "-92233720368547758.08", "1-", "( 1e20 , -0 )", "nan,-inf", "00000000\xff\xff000000")
}

func FuzzSystemTypes(f *testing.F) {
	fuzzCodecs(f, []*Type{Tid, Xid8, PgSnapshot}, "(1,2)", " ( -1,) x", "0xff", "-1", "12:20:13,15,15",
		Snapshot{Xmin: 3, Xmax: 9, Running: []uint64{4}}.Value().Bytes)
}
