package pathquery

import (
	"testing"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/jsonb"
)

// FuzzPath checks that any path is refused with a SQLSTATE, or prints and runs, and that Exists agrees with Query.
func FuzzPath(f *testing.F) {
	f.Add(`strict $.**{1 to last} ? (@.b starts with "x" || !(exists(@[0, last - 1]))).keyvalue()`)
	f.Add(`(-$.a[0 to 1] /* c */).abs() * 0x1F + $v.decimal(5, -1) like_regex "^\u{41}" flag "i"`)
	f.Add(`$.d.datetime("YYYY-MM-DD HH24:MI:SS TZH") < $.d.timestamp(2)`)
	doc, err := jsonb.Parse(`{"a":[1,2.5,{"b":"xy"},[3]],"c":null,"d":"2024-01-02 03:04:05 +02"}`)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, path string) {
		if pgerr.CheckEncoding(path) != nil {
			return
		}
		call := &function.Call{Context: &function.Context{Ctx: t.Context(), Env: types.DefaultEnv()}}
		e := Evaluator{Call: call, UsesZone: true, Variable: func(string) Item { return integer(7) }}
		items, err := e.Query(path, doc)
		if pgerr.Is(err, pgerr.InternalError) {
			t.Fatalf("%q: %v", path, err)
		}
		if err != nil {
			return
		}
		if found, err := e.Exists(path, doc); err != nil || found != (len(items) > 0) {
			t.Fatalf("%q has %d items, but exists: %v (%v)", path, len(items), found, err)
		}
		if printed := types.JSONPath.FormatText(types.TextValue(path), nil); printed == "" || pgerr.CheckEncoding(printed) != nil {
			t.Fatalf("%q prints as %q", path, printed)
		}
	})
}
