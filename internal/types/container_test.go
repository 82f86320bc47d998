package types

import (
	"bytes"
	"encoding/json"
	"testing"

	"qserver/internal/pgerr"
	"qserver/internal/types/jsontext"
)

// checkRoundTrip checks that what a type reads, it prints and reads back, in text and in binary.
func checkRoundTrip(t *testing.T, typ *Type, text string) (v Value, ok bool) {
	t.Helper()
	env := DefaultEnv()
	if pgerr.CheckEncoding(text) != nil {
		return v, false
	}
	v, err := typ.ParseText(text, env)
	if err != nil {
		if pgerr.Is(err, pgerr.InternalError) {
			t.Fatalf("%q: %v", text, err)
		}
		return v, false
	}
	printed := typ.FormatText(v, env)
	if again, err := typ.ParseText(printed, env); err != nil || again != v {
		t.Fatalf("%q prints as %q, which reads differently (%v)", text, printed, err)
	}
	if again, err := typ.ParseBinary(typ.AppendBinary(nil, v, env), env); err != nil || again != v {
		t.Fatalf("%q reads differently in binary (%v)", text, err)
	}
	return v, true
}

// fuzzOrdered also checks that keys order as the values do, and that no binary input panics.
func fuzzOrdered(f *testing.F, typ *Type) {
	f.Fuzz(func(t *testing.T, first, second string) {
		if v, err := typ.ParseBinary([]byte(first), DefaultEnv()); err == nil {
			checkRoundTrip(t, typ, typ.FormatText(v, DefaultEnv()))
		}
		a, aOK := checkRoundTrip(t, typ, first)
		b, bOK := checkRoundTrip(t, typ, second)
		if aOK && bOK && typ.Compare(a, b) != bytes.Compare(typ.AppendKey(nil, a), typ.AppendKey(nil, b)) {
			t.Fatalf("the keys of %q and %q order differently from the values", first, second)
		}
	})
}

func FuzzArray(f *testing.F) {
	f.Add(`[0:1][1:1]={{"a\"b"},{NULL}}`, `{ a\ , "", "null"}`)
	f.Add("\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x19\x00\x00\x00\x01\x00\x00\x00\x01\x00\x00\x00\x01a", "{{},{}}")
	fuzzOrdered(f, ArrayOf(Text))
}

func FuzzRecord(f *testing.F) {
	f.Add(`("a""b\\",,"{1,NULL}")`, ` ("",1.50,{}) `)
	fuzzOrdered(f, RecordOf([]Field{{"a", Text}, {"b", Numeric}, {"c", ArrayOf(Int4)}}))
}

func FuzzJSONB(f *testing.F) {
	f.Add(`{"bb":[1.50,-0,1e3,null],"a":{"\ud83d\ude80":true},"bb":"\n"}`, `[[],{},"a",false]`)
	f.Add(`[]`, `null`)
	fuzzOrdered(f, JSONB)
}

// FuzzJSON checks the parser against Go's, and that walking the text finds the parts that jsonb holds.
func FuzzJSON(f *testing.F) {
	f.Add(` {"a" : [1, "]\"\\", {"b":null}], "\u0063":-1.5e+3} `)
	f.Fuzz(func(t *testing.T, text string) {
		if _, ok := checkRoundTrip(t, JSON, text); pgerr.CheckEncoding(text) == nil && ok != json.Valid([]byte(text)) {
			t.Fatalf("%q is valid: %v, which package json denies", text, ok)
		}
		stored, ok := checkRoundTrip(t, JSONB, text)
		if doc := jsontext.Of(text); ok && doc.Kind() == jsontext.Object {
			for key, member := range stored.JSONB().Members() {
				if found, err := JSONB.ParseText(string(doc.Field(key)), nil); err != nil || found.JSONB() != member {
					t.Fatalf("%q has %q for the key %q", text, doc.Field(key), key)
				}
			}
		}
	})
}

func TestEnumWordsKeepTheirOrderAsLabelsAreAdded(t *testing.T) {
	var labels []EnumLabel
	var first Value
	for i, added := range []struct {
		index int
		name  string
	}{{0, "c"}, {1, "e"}, {0, "a"}, {1, "b"}, {3, "d"}} {
		var err error
		if labels, err = InsertEnumLabel(labels, added.index, added.name); err != nil {
			t.Fatal(err)
		}
		if i == 0 {
			first = IntValue(labels[0].Word)
		}
	}
	enum := EnumOf(20000, 20001, "letter", labels)
	if got := enum.FormatText(first, nil); got != "c" {
		t.Errorf("the word stored for c now reads as %q", got)
	}
	for _, pair := range []string{"ab", "bc", "cd", "de"} {
		before, _ := checkRoundTrip(t, enum, pair[:1])
		if after, ok := checkRoundTrip(t, enum, pair[1:]); !ok || enum.Compare(before, after) >= 0 {
			t.Errorf("the labels %q are out of order", pair)
		}
	}
	if _, err := enum.ParseText("z", nil); !pgerr.Is(err, pgerr.InvalidTextRepresentation) {
		t.Errorf("an unknown label gives %v", err)
	}
	if _, err := InsertEnumLabel([]EnumLabel{{"a", 0}, {"c", 1}}, 1, "b"); !pgerr.Is(err, pgerr.ProgramLimitExceeded) {
		t.Errorf("a label with no room gives %v", err)
	}
}
