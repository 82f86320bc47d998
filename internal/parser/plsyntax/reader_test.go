package plsyntax

import (
	"slices"
	"strings"
	"testing"

	"qserver/internal/lists"
	"qserver/internal/pgerr"
)

// What each statement means, and each error's words, are in the conformance cases.

var setReturning = Signature{Name: "f", ReturnsSet: true, Parameters: []Parameter{{Name: "a"}, {}}}

const everyStatement = `#variable_conflict use_column
<<top>> declare
  n constant int not null := 1; r record; t text collate "C"; p t%type[]; w public.items%rowtype; b alias for $2;
  c no scroll cursor (x int, y numeric(3, 1)) for select x; u refcursor; U&"\0061b" int;
begin
  t := 'a;b'; top.p[1] = t; r.x[1:2].y := null;
  if a then null; elsif b then return; else return next 1; end if;
  case a when 1, 2 then exit top; else end case;
  <<l>> for i in reverse 3..1 by 2 loop continue l when i = 1; end loop l;
  for r in select 1 loop end loop; for t, w.id in execute 'x' using 1, 2 loop end loop;
  for q in c(y := 1, x := 2) loop end loop; foreach p slice 1 in array a loop end loop; while true loop exit; end loop;
  select 1 into strict r; insert into items values (1) returning 1 into t; perform 1; execute t into r using 1;
  open u scroll for select 1; fetch absolute 2 from u into r; move backward all in u; close u;
  return query select 1; call p(t); commit and chain; assert true, 'x'; get diagnostics t = row_count;
  raise warning '% %%', 1 using hint = 'h';
exception when division_by_zero or sqlstate '22000' then get stacked diagnostics t := message_text; raise;
end top;`

func TestFragmentsAreTheSQLAsWritten(t *testing.T) {
	body, err := Parse(`declare x int; begin
		x := (1 /* ; */ + a); select 'into;' into x from t; insert into t values (1);
		case x when 1, 2 then perform f(x); end case; end`, setReturning, Options{ChecksSQL: true})
	if err != nil {
		t.Fatal(err)
	}
	got := lists.Map(body.Fragments, func(f *Fragment) string { return f.SQL })
	want := []string{
		"SELECT (1 /* ; */ + a)", "select 'into;'        from t", "insert into t values (1)", "SELECT x",
		`SELECT "__Case__Variable_4__" IN (1, 2)`, "SELECT f(x)",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNestingIsBounded(t *testing.T) {
	nested := func(depth int) string {
		return "begin " + strings.Repeat("loop ", depth) + strings.Repeat("end loop; ", depth) + "end"
	}
	if _, err := Parse(nested(maxDepth-1), setReturning, Options{}); err != nil {
		t.Error(err)
	}
	if _, err := Parse(nested(100*maxDepth), setReturning, Options{}); !pgerr.Is(err, pgerr.StatementTooComplex) {
		t.Errorf("got %v", err)
	}
}

// checkBody holds that any text gives a tree or an error of SQL's, and that an error points into the text.
func checkBody(t *testing.T, text string) {
	body, err := Parse(text, setReturning, Options{ChecksSQL: true})
	if err != nil {
		if failure := pgerr.From(err); int(failure.Offset()) > len(text) || failure.Message == "" {
			t.Fatalf("%q gives %#v", text, failure)
		}
		return
	}
	for i, f := range body.Fragments {
		if _, err := f.Parse(); err != nil || f.Index != i || f.Scope == nil {
			t.Fatalf("%q has the fragment %+v, which gives %v", text, f, err)
		}
	}
}

func TestEveryPrefixIsReadOrRefused(t *testing.T) {
	if _, err := Parse(everyStatement, setReturning, Options{ChecksSQL: true}); err != nil {
		t.Fatal(err)
	}
	for end := range len(everyStatement) {
		checkBody(t, everyStatement[:end])
		checkBody(t, everyStatement[:end]+everyStatement[end+1:])
	}
}

func FuzzParse(f *testing.F) {
	f.Add(everyStatement)
	f.Add("begin end")
	f.Fuzz(checkBody)
}
