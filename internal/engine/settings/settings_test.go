package settings

import (
	"slices"
	"testing"

	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func newState(t testing.TB) *State {
	defaults, err := Defaults(nil)
	if err != nil {
		t.Fatal(err)
	}
	state, err := NewState(defaults, superuser{}, "postgres", nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return state
}

// pg_dump and connection pools set what they were shown.
func TestEachSettingTakesItsOwnDefault(t *testing.T) {
	state := newState(t)
	before := state.Current()
	for _, d := range Definitions() {
		shown, err := state.Show(d.Name)
		if err == nil && d.checkChangeable(false) == nil {
			err = state.Set(d.Name, shown.Value, false)
		}
		if err != nil || state.Current() != before {
			t.Fatalf("%s = %q changed something, or failed: %v", d.Name, shown.Value, err)
		}
	}
}

func TestOwnSettings(t *testing.T) {
	state := newState(t)
	for _, a := range []Assignment{{"qserver.batch_rows", "3"}, {"qserver.workers", "5"}, {"qserver.disabled_rules", "ALL"}} {
		if err := state.Set(a.Name, a.Value, false); err != nil {
			t.Fatal(err)
		}
	}
	for code, a := range map[pgerr.Code]Assignment{
		pgerr.InvalidParameterValue: {"qserver.disabled_rules", "nothing"},
		pgerr.InvalidName:           {"qserver.misspelt", "1"},
	} {
		if err := state.Set(a.Name, a.Value, false); !pgerr.Is(err, code) {
			t.Errorf("%v: got %v, want %s", a, err, code)
		}
	}
	if v := state.Current(); v.BatchRows != 3 || v.Workers() != 5 || !slices.Equal(v.DisabledRules, []string{"all"}) {
		t.Errorf("got %+v", v)
	}
}

// FuzzSet checks that a value is refused with a user's error, or is shown in a form that means the same.
func FuzzSet(f *testing.F) {
	names := []string{"work_mem", "statement_timeout", "search_path", "datestyle", "timezone", "client_encoding", "synchronous_commit"}
	for i, seed := range []string{"1.5 MB", "0x10s", `"a""b", C`, "sql, dmy", "INTERVAL '-1:30'", "utf-8", "tr"} {
		f.Add(uint8(i), seed)
	}
	f.Fuzz(func(t *testing.T, pick uint8, value string) {
		state, name := newState(t), names[int(pick)%len(names)]
		if pgerr.CheckEncoding(value) != nil {
			return
		}
		if err := state.Set(name, value, false); err != nil {
			if pgerr.Is(err, pgerr.InternalError) {
				t.Fatal(err)
			}
			return
		}
		shown, _ := state.Show(name)
		err := state.Set(name, shown.Value, false)
		if again, _ := state.Show(name); err != nil || again != shown {
			t.Fatalf("%s = %q shows as %q, and then as %q: %v", name, value, shown.Value, again.Value, err)
		}
	})
}

// superuser is an Authority that allows everything.
type superuser struct{}

func (superuser) SessionRole(string) (types.OID, error)     { return 1, nil }
func (superuser) Role(string, types.OID) (types.OID, error) { return 1, nil }
func (superuser) IsSuperuser(types.OID) bool                { return true }
func (superuser) ReadsAllSettings(types.OID) bool           { return true }
