package sqldiff

import (
	"slices"
	"strings"
	"testing"
)

// answer makes a result with the columns k and v from rows separated by commas.
func answer(kind, rows string) Result {
	result := Result{Columns: []Column{{"k", "int4"}, {"v", kind}}}
	for line := range strings.SplitSeq(rows, ",") {
		result.Rows = append(result.Rows, ParseRow(line))
	}
	return result
}

func TestCompareExcusesOnlyWhatIsUndefined(t *testing.T) {
	equal := Leeway{EqualValues: true}
	for _, test := range []struct {
		sql             string
		leeway          Leeway
		kind, want, got string
		aspect          Aspect
	}{
		{"select k, v from t", Leeway{}, "text", "1|a,2|b", "2|b,1|a", ""},
		{"select k, v from t", Leeway{}, "text", "1|a,1|a,2|b", "1|a,2|b,2|b", InRows},
		{"select k, v from t", Leeway{}, "text", "1|NULL", `1|\NULL`, InRows},
		{"select k, v from t", Leeway{Order: Ordered}, "text", "1|a,2|b", "2|b,1|a", InOrder},
		{"select k, v from t ORDER BY k DESC", Leeway{}, "text", "2|b,1|a", "1|a,2|b", InOrder},
		{"select k, v from t order by k nulls last limit 2", Leeway{}, "text", "1|a,1|b", "1|b,1|a", ""},
		{"select t.k + 1 as k, v from t order by t.k + 1", Leeway{}, "text", "1|a,1|b", "1|b,1|a", ""},
		{"select k, v from t order by 1, 2", Leeway{}, "text", "1|a,1|b", "1|b,1|a", InOrder},
		{"select k, v from t order by hidden", Leeway{}, "text", "1|a,1|b", "1|b,1|a", InOrder},
		{"select * from (select k, v from t order by k) s", Leeway{}, "text", "1|a,2|b", "2|b,1|a", ""},
		{"select k, $x$order by 1$x$ v /* /* */ order by 1 */", Leeway{}, "text", "1|a,2|b", "2|b,1|a", ""},
		{"select k, v from t order by v", Leeway{}, "numeric", "1|1.0,2|1.00", "2|1.00,1|1.0", ""},
		{"select k, sum(v) v from t group by k", Leeway{}, "numeric", "1|1.0", "1|1.00", InRows},
		{"select distinct k, v from t", equal, "numeric", "1|1.0", "1|1.00", ""},
		{"select distinct k, v from t", equal, "numeric", "1|10", "1|100", InRows},
		{"select distinct k, v from t", equal, "interval", "1|1 mon -1 days", "1|28 days 24:00:00", ""},
		{"select distinct k, v from t", equal, "interval", "1|1 day", "1|-24:00:00", InRows},
		{"select k, v from t", Leeway{}, "float8", "1|0.3", "1|0.30000000000000004", InRows},
		{"select k, v from t", Leeway{}, "float8", "1|0", "1|-0", InRows},
		{"select k, sum(v) v from t", Leeway{}, "float8", "1|0.3", "1|0.30000000000000004", ""},
		{"select k, sum(v) v from t", Leeway{}, "float8", "1|0.3", "1|0.3000001", InRows},
		{"select k, sum(v) v from t", Leeway{}, "float8", "1|Infinity", "1|1e+300", InRows},
		{"select k, sum(v) v from t", Leeway{}, "float8", "1|1e+20", "1|100000000000000000000", InRows},
	} {
		var aspect Aspect
		statement := Statement{SQL: test.sql, Leeway: test.leeway}
		if difference := Compare(statement, answer(test.kind, test.want), answer(test.kind, test.got)); difference != nil {
			aspect = difference.Aspect
		}
		if aspect != test.aspect {
			t.Errorf("%s: %s against %s differs in %q, want %q", test.sql, test.want, test.got, aspect, test.aspect)
		}
	}
}

func TestCompareLooksAtEveryPartOfAnAnswer(t *testing.T) {
	failed := Result{Error: &Error{Code: "22012"}}
	for aspect, got := range map[Aspect]Result{
		InError:      failed,
		InParameters: {Parameters: []string{"int4"}},
		InColumns:    {Columns: []Column{{"k", "int4"}}},
		InTag:        {Tag: "INSERT 0 1"},
	} {
		if difference := Compare(Statement{}, Result{}, got); difference == nil || difference.Aspect != aspect {
			t.Errorf("want a difference in %s, got %v", aspect, difference)
		}
	}
	lenient := Statement{Leeway: Leeway{EvaluationOrder: true}}
	if Compare(lenient, failed, Result{}) != nil || Compare(lenient, failed, Result{Error: &Error{Code: "XX000"}}) == nil {
		t.Error("evaluation order must excuse data exceptions and nothing else")
	}
}

func TestNumericDecoderTakesOnlyTheCanonicalForm(t *testing.T) {
	decode := decoder(decodeNumeric)
	if text := decode.text([]byte{0, 2, 0, 0, 0x40, 0, 0, 2, 0, 1, 0x13, 0x88}); text != "-1.50" {
		t.Errorf("got %s, want -1.50", text)
	}
	for fault, value := range map[string][]byte{
		"a trailing zero digit": {0, 2, 0, 0, 0, 0, 0, 2, 0, 1, 0, 0},
		"digits past the scale": {0, 2, 0, 0, 0, 0, 0, 0, 0, 1, 0x13, 0x88},
		"a missing digit":       {0, 1, 0, 0, 0, 0, 0, 0},
		"a spare byte":          {0, 0, 0, 0, 0, 0, 0, 0, 0},
	} {
		if text := decode.text(value); !strings.Contains(text, "malformed") {
			t.Errorf("%s was read as %s", fault, text)
		}
	}
}

func FuzzRowText(f *testing.F) {
	f.Add(`a|NULL|\NULL|\|\\\n|x\s`)
	f.Fuzz(func(t *testing.T, line string) {
		row := ParseRow(line)
		if again := ParseRow(row.String()); !slices.Equal(row, again) {
			t.Errorf("%#v came back as %#v", row, again)
		}
	})
}

func FuzzOrderedColumns(f *testing.F) {
	f.Add(`select a, e'\'' from (select $$)$$) t order by 2 desc, "k" -- x`)
	f.Fuzz(func(t *testing.T, sql string) {
		columns := answer("text", "").Columns
		for _, key := range (Statement{}).orderedColumns(scan(sql), columns, len(columns)) {
			if key < 0 || key >= len(columns) {
				t.Errorf("key %d is not a column", key)
			}
		}
	})
}
