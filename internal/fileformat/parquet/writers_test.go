package parquet

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// The values that these tests expect are those in the scripts under testdata.

func nulls(columns int) string { return strings.Repeat("|∅", columns)[1:] }

func TestDuckDBTypes(t *testing.T) {
	query{pattern: "testdata/duckdb/numbers.parquet"}.expect(t,
		"bool boolean|i8 smallint|i16 smallint|i32 integer|i64 bigint|u8 smallint|u16 integer|u32 bigint|u64 numeric(20,0)|"+
			"f32 real|f64 double precision|d4 numeric(4,2)|d18 numeric(18,4)|d38 numeric(38,10)",
		"t|-128|-32768|-2147483648|-9223372036854775808|0|0|0|0|1.5|-Infinity|-99.99|-12345678901234.5678|-1234567890123456789012345678.0123456789",
		nulls(14),
		"f|127|32767|2147483647|9223372036854775807|255|65535|4294967295|18446744073709551615|NaN|0.1|0.10|1.0000|2.5000000000")
	query{pattern: "testdata/duckdb/strings.parquet"}.expect(t,
		"Text text|mood text|json json|uuid uuid|blob bytea|nothing integer",
		`größe|glad|{"a":  1}|f47ac10b-58cc-4372-a567-0e02b2c3d479|\x00ff|∅`,
		nulls(6),
		`|sad|[]|00000000-0000-0000-0000-000000000001|\x|∅`)
	query{pattern: "testdata/duckdb/times.parquet"}.expect(t,
		"date date|time time without time zone|timetz time with time zone|us timestamp without time zone|ms timestamp without time zone|"+
			"ns timestamp without time zone|instant timestamp with time zone|span interval",
		"2024-02-29|23:59:59.999999|12:00:00+00|2024-02-29 01:02:03.456789|1969-12-31 23:59:59.999|1969-12-31 23:59:59.999999|"+
			"2024-02-28 23:02:03+00|1 year 2 mons 3 days 00:00:04.005",
		nulls(8),
		"infinity|00:00:00|∅|infinity|infinity|infinity|-infinity|00:00:00",
		"-infinity|24:00:00|∅|0044-03-15 12:00:00 BC|∅|∅|∅|∅")
	query{pattern: "testdata/duckdb/nested.parquet"}.expect(t,
		"ints integer[]|texts text[]|struct jsonb|map jsonb|square jsonb|ragged jsonb|structs jsonb|by_list jsonb",
		`{1,NULL,3}|{a,"b c"}|{"n": 1.50, "at": "2024-01-02T03:04:05", "tags": ["x"]}|{"1": "one", "2": null}|[[1, 2], [3, 4]]|[[1], [], null]|`+
			`[{"f": "NaN"}, null, {"f": 0.25}]|[{"key": [1], "value": true}]`,
		nulls(8),
		`{}|{NULL}|{"n": null, "at": null, "tags": []}|{}|[]|[[2, 3]]|[]|[]`)
	query{pattern: "testdata/duckdb/empty.parquet"}.expect(t, "a integer")
	query{pattern: "testdata/duckdb/folders"}.expect(t, "id integer|odd key text|day date", "2|∅|2024-01-03", "1|a b/c%é|2024-01-02")
}

func TestSparkTypes(t *testing.T) {
	for _, name := range []string{"types", "types-legacy"} {
		query{pattern: "testdata/spark/" + name + ".parquet"}.expect(t,
			"byte smallint|float real|d3 numeric(3,2)|d18 numeric(18,4)|d38 numeric(38,10)|string text|binary bytea|date date|"+
				"instant timestamp with time zone|local timestamp without time zone|ints integer[]|texts text[]|ragged jsonb|structs jsonb|map jsonb",
			`-128|1.5|-9.99|-12345678901234.5678|-1234567890123456789012345678.0123456789|größe|\x00ff|1969-12-31|`+
				`1969-12-31 23:59:59.999999+00|2024-02-29 01:02:03.456789|{1,NULL}|{a,b}|[[1], []]|[{"n": 1}]|{"k": [true]}`,
			nulls(10)+"|{}|∅|∅|∅|{}")
	}
	query{pattern: "testdata/spark/folders"}.expect(t, "id integer|name text|at timestamp without time zone",
		"3|NULL|∅", "2|∅|∅", "1|a b/c%:|2024-01-02 03:04:05.5")
}

func TestPyarrowTypes(t *testing.T) {
	query{pattern: "testdata/pyarrow/types.parquet"}.expect(t,
		"half real|d76 numeric(76,2)|ms time without time zone|ns time without time zone|instant timestamp with time zone|fixed bytea|nothing text|nothings text[]",
		"-1.5|-"+strings.Repeat("9", 74)+`.99|00:00:00.001|00:00:00.000001|1970-01-01 00:00:00.000001+00|\x6162|∅|{}`,
		"5.9604645e-08|"+nulls(7),
		`Infinity|1.50|23:59:59.999|00:00:00|1969-12-31 23:59:59.999999+00|\x6364|∅|{NULL}`)
	query{pattern: "testdata/pyarrow/int96.parquet"}.expect(t, "at timestamp without time zone", "1969-12-31 23:59:59.999999", "∅")
	query{pattern: "testdata/pyarrow/names.parquet"}.expect(t, "a bigint|a_2 bigint|column3 bigint|"+strings.Repeat("é", 31)+" bigint", "1|2|3|4")
}

func TestVariants(t *testing.T) {
	query{pattern: "testdata/duckdb/variants.parquet"}.expect(t, "v jsonb",
		`{"a": 1, "b": ["x", null], "c": {"d": 1.50}}`, `{"a": "one", "e": true}`, "∅", `{"a": -2, "b": []}`,
		`[-3, -1234567890123456789012.5, 0.1, "Infinity", null, "2024-02-29", "01:02:03", "2024-02-29T01:02:03", `+
			`"2024-02-28T23:02:03+00:00", "\\xff", "f47ac10b-58cc-4372-a567-0e02b2c3d479"]`)
	query{pattern: "testdata/spark/variants.parquet"}.expect(t, "v jsonb|vs jsonb", `{"a": [1, -2.5, null], "b": "x"}|[true]`)
}

func seriesRows() (rows []string) {
	for i := range 300 {
		name, kind := "∅", "∅"
		if i%7 > 0 {
			name = fmt.Sprint("name ", i)
		}
		if i%5 > 0 {
			kind = fmt.Sprint("kind ", i%4)
		}
		rows = append(rows, fmt.Sprintf("%d|%d|%s|%c|%s|%s|%s",
			i, i*i*1000003-5, strconv.FormatFloat(float64(i)/4, 'f', -1, 64), "tff"[i%3], name, kind, []string{"{}", "{0}", "{0,1}"}[i%3]))
	}
	return rows
}

func TestCodecsAndEncodings(t *testing.T) {
	names := must(filepath.Glob("testdata/*/series-*.parquet"))
	if len(names) != 10 {
		t.Fatalf("found %d files", len(names))
	}
	for _, name := range names {
		for _, batchRows := range []int{1, 7, 2048} {
			query{pattern: name, batchRows: batchRows}.expect(t,
				"i bigint|square bigint|quarter double precision|third boolean|name text|kind text|list bigint[]", seriesRows()...)
		}
	}
}

func TestUnreadableColumnsFailAlone(t *testing.T) {
	const name = "testdata/duckdb/unreadable.parquet"
	query{pattern: name, columns: []int{0}}.expect(t, "", "1")
	query{pattern: name, columns: []int{1}}.expectError(t, pgerr.DatetimeFieldOverflow, name, `"early"`)
	query{pattern: name, columns: []int{2}}.expectError(t, pgerr.DatetimeFieldOverflow, name, `"earlier"`)
	query{pattern: name, columns: []int{3}}.expectError(t, pgerr.CharacterNotInRepertoire, name, "0x00")
	query{pattern: "testdata/spark/julian.parquet", columns: []int{0}}.expectError(t, pgerr.FeatureNotSupported, "legacy calendar")
	query{pattern: "testdata/spark/julian.parquet", columns: []int{1}}.expect(t, "", "2000-01-01")
	query{pattern: "testdata/pyarrow/latin1.parquet"}.expectError(t, pgerr.CharacterNotInRepertoire, "0xe9")
}

func TestChosenTypes(t *testing.T) {
	as := func(file, column string, to *types.Type) query {
		return query{pattern: "testdata/" + file + ".parquet", defined: []types.Field{{Name: column, Type: to}}}
	}
	as("duckdb/numbers", "i16", types.Numeric).expect(t, "i16 numeric", "-32768", "∅", "32767")
	as("duckdb/numbers", "u8", types.Int8).expect(t, "u8 bigint", "0", "∅", "255")
	as("duckdb/numbers", "d4", types.Float8).expect(t, "", "-99.99", "∅", "0.1")
	as("duckdb/numbers", "d4", numericType(4, 1)).expect(t, "", "-100.0", "∅", "0.1")
	as("duckdb/numbers", "bool", types.Text).expect(t, "", "true", "∅", "false")
	as("duckdb/numbers", "i32", types.Int2).expectError(t, pgerr.NumericValueOutOfRange, "-2147483648", `"i32"`, "numbers.parquet")
	as("duckdb/numbers", "i64", types.Float8).expectError(t, pgerr.NumericValueOutOfRange, "9223372036854775807")
	as("duckdb/numbers", "d4", types.Int4).expectError(t, pgerr.InvalidTextRepresentation, "-99.99")
	as("duckdb/numbers", "absent", types.Int4).expectError(t, pgerr.UndefinedColumn, "absent")
	as("duckdb/strings", "text", must(types.Varchar.Modified([]int32{5}))).expect(t, "text character varying(5)", "größe", "∅", "")
	as("duckdb/strings", "text", must(types.Varchar.Modified([]int32{4}))).expectError(t, pgerr.StringDataRightTruncation)
	as("duckdb/strings", "json", types.JSONB).expect(t, "", `{"a": 1}`, "∅", "[]")
	as("duckdb/times", "us", types.Date).expect(t, "", "2024-02-29", "∅", "infinity", "0044-03-15 BC")
	as("duckdb/nested", "ints", types.ArrayOf(types.Text)).expect(t, "ints text[]", "{1,NULL,3}", "∅", "{}")
	as("duckdb/nested", "ints", types.JSONB).expect(t, "", "[1, null, 3]", "∅", "[]")
	as("duckdb/nested", "square", types.ArrayOf(types.Int4)).expect(t, "", "{{1,2},{3,4}}", "∅", "{}")
	as("duckdb/nested", "ragged", types.ArrayOf(types.Int4)).expectError(t, pgerr.ArraySubscriptError)
	as("duckdb/nested", "ragged", types.ArrayOf(types.JSONB)).expect(t, "", `{[1],[],NULL}`, "∅", `{"[2, 3]"}`)
	as("duckdb/nested", "structs", types.ArrayOf(types.JSON)).expect(t, "", `{"{\"f\": \"NaN\"}",NULL,"{\"f\": 0.25}"}`, "∅", "{}")
	as("duckdb/times", "us", types.Int8).expectError(t, pgerr.InvalidTextRepresentation)
	as("pyarrow/types", "fixed", types.Text).expect(t, "", "ab", "∅", "cd")
	as("pyarrow/types", "instant", types.Int8).expect(t, "", "1999", "∅", "-1")
	as("pyarrow/types", "nothing", types.Date).expect(t, "nothing date", "∅", "∅", "∅")

	query{pattern: "testdata/duckdb/folders", types: []types.Field{{Name: "day", Type: types.Text}, {Name: "id", Type: types.Int8}}}.
		expect(t, "id bigint|odd key text|day text", "2|∅|2024-01-03", "1|a b/c%é|2024-01-02")
	query{pattern: "testdata/duckdb/folders", defined: []types.Field{{Name: "day", Type: types.Timestamp}, {Name: "id", Type: types.Text}}}.
		expect(t, "day timestamp without time zone|id text", "2024-01-03 00:00:00|2", "2024-01-02 00:00:00|1")
	query{pattern: "testdata/duckdb/folders", defined: []types.Field{{Name: "day", Type: types.Date}}}.expect(t, "day date", "2024-01-03", "2024-01-02")
}
