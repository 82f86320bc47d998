package sqldiff

import (
	"reflect"
	"testing"
)

const trickyScript = "\ufeff" + `\restrict key
select ';', e'\';', ";", $a$;$a$, $1 /* ; /* ; */ ; */; -- ;
--@ unordered rounding
select (1;
2);;
--~ select 3
copy t from stdin;
1;
\.
create function f() returns int begin atomic select case when true then 1 end; end;
select 'unended`

func TestParseScript(t *testing.T) {
	want := Script{
		{Line: 2, SQL: `select ';', e'\';', ";", $a$;$a$, $1 /* ; /* ; */ ; */`},
		{Line: 4, SQL: "select (1;\n2)", Twin: " select 3\n", Leeway: Leeway{Order: Unordered, FloatRounding: true}},
		{Line: 7, SQL: "copy t from stdin", CopyData: "1;\n"},
		{Line: 10, SQL: "create function f() returns int begin atomic select case when true then 1 end; end"},
		{Line: 11, SQL: "select 'unended"},
	}
	if got, err := ParseScript(trickyScript); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, %v", got, err)
	}
}

func FuzzParseScript(f *testing.F) {
	f.Add(trickyScript)
	f.Fuzz(func(t *testing.T, text string) {
		script, _ := ParseScript(text)
		for _, statement := range script {
			tokens := scan(statement.SQL)
			if len(tokens) == 0 || tokens[0] == ";" {
				t.Errorf("%q is no statement", statement.SQL)
			}
			lastingEffect(tokens, nil)
		}
	})
}
