package export

import (
	"fmt"
	"strings"
)

// sample is a column of some type, and what other readers must make of it.
type sample struct {
	sqlType string
	// values are in PostgreSQL's text form.
	values []string
	// duckdb and spark are what each must read.
	duckdb, spark reading
}

// reading is a reader's name for a type. Its values are the sample's, cast to it, unless it has expressions for them.
type reading struct {
	typeName    string
	expressions []string
}

func as(typeName string, expressions ...string) reading { return reading{typeName, expressions} }

var (
	varchar, str = as("VARCHAR"), as("string")
	nines        = strings.Repeat("9", 38)
)

var samples = []sample{
	{"bool", []string{"true", "false"}, as("BOOLEAN"), as("boolean")},
	{"int2", []string{"-32768", "32767"}, as("SMALLINT"), as("smallint")},
	{"int4", []string{"-2147483648", "2147483647"}, as("INTEGER"), as("int")},
	{"int8", []string{"-9223372036854775808", "9223372036854775807"}, as("BIGINT"), as("bigint")},
	{"oid", []string{"0", "4294967295"}, as("BIGINT"), as("bigint")},
	{"float4", []string{"0.1", "NaN", "Infinity", "-Infinity", "1e-45"}, as("FLOAT"), as("float")},
	{"float8", []string{"0.1", "NaN", "-0", "0", "1.7976931348623157e308"}, as("DOUBLE"), as("double")},

	{"numeric(9,2)", []string{"-9999999.99", "0.01"}, as("DECIMAL(9,2)"), as("decimal(9,2)")},
	{"numeric(18,4)", []string{"99999999999999.9999", "-1"}, as("DECIMAL(18,4)"), as("decimal(18,4)")},
	{"numeric(19,0)", []string{"-9999999999999999999", "1"}, as("DECIMAL(19,0)"), as("decimal(19,0)")},
	{"numeric(38,0)", []string{nines, "-" + nines, "0", "-1"}, as("DECIMAL(38,0)"), as("decimal(38,0)")},
	{"numeric(38,38)", []string{"0." + nines, "-0.5"}, as("DECIMAL(38,38)"), as("decimal(38,38)")},
	{"numeric(3,-2)", []string{"99900", "-100"}, as("DECIMAL(5,0)"), as("decimal(5,0)")},
	{"numeric(2,5)", []string{"0.00099", "-0.00001"}, as("DECIMAL(5,5)"), as("decimal(5,5)")},
	{"numeric(60,2)", []string{"1.25"}, as("DECIMAL(18,2)"), as("decimal(18,2)")},
	{"numeric(60,2)", []string{nines + "9.00", "1.50"}, varchar, str},
	{"numeric", []string{"1", "-2.50", "0.125", "0"}, as("DECIMAL(18,3)"), as("decimal(18,3)")},
	{"numeric", []string{"12345678901234567890", "0.33333333333333333"}, as("DECIMAL(38,17)"), as("decimal(38,17)")},
	{"numeric", []string{"1.5" + strings.Repeat("0", 50), "-99"}, as("DECIMAL(38,36)", "1.5", "-99"), as("decimal(38,36)")},
	{"numeric", []string{nines, "0.1"}, varchar, str},
	{"numeric", []string{"1.10", "NaN", "Infinity", "-Infinity"}, varchar, str},
	{"numeric(60,2)", nil, as("DECIMAL(18,2)"), as("decimal(18,2)")},
	{"numeric(50,40)", []string{"1.5" + strings.Repeat("0", 39)}, varchar, str},
	{"numeric", nil, as("DECIMAL(18,0)"), as("decimal(18,0)")},

	{"text", []string{"", "é漢😀", "a\tb", "it's", strings.Repeat("z", 5000)}, varchar, str},
	{"varchar(5)", []string{"ab ", ""}, varchar, str},
	{"char(4)", []string{"ab  ", "abcd"}, varchar, str},
	{"name", []string{"pg_class"}, varchar, str},
	{`"char"`, []string{"r", "", `\377`}, varchar, str},
	{"bytea", []string{`\x00ff`, `\x`}, as("BLOB", "unhex('00ff')", "''"), as("binary", "X'00ff'", "X''")},
	{"uuid", []string{"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"}, varchar, str},
	{"json", []string{`{"b": 1,  "a": [null]}`, "null", `"\ud800"`}, varchar, str},
	{"jsonb", []string{`{"a": [null], "b": 1.50}`, `"x"`}, as("JSON"), str},
	{"jsonpath", []string{`$."a"[*]`}, varchar, str},
	{"mood", []string{"sad", "so so"}, varchar, str},

	{"date", []string{"1970-01-01", "2024-02-29", "1582-10-10", "0001-01-01", "9999-12-31"}, as("DATE"), as("date")},
	{"date", []string{"4713-01-01 BC", "5874897-12-31"}, as("DATE", "'4713-01-01 (BC)'", "'5874897-12-31'"), as("date", "'-4712-01-01'", "'+5874897-12-31'")},
	{"date", []string{"infinity", "-infinity"}, as("DATE"), as("date", "date_from_unix_date(2147483647)", "date_from_unix_date(-2147483647)")},
	{"timestamp", []string{"1969-12-31 23:59:59.999999", "0001-01-01 00:00:00", "294246-12-31 23:59:59"}, as("TIMESTAMP"), as("timestamp_ntz")},
	{"timestamp(0)", []string{"2024-03-10 02:30:00"}, as("TIMESTAMP"), as("timestamp_ntz")},
	{"timestamptz", []string{"2024-03-10 02:30:00.000001+05:30", "1900-01-01 00:00:00+00"}, as("TIMESTAMP WITH TIME ZONE"), as("timestamp")},
	{"timestamptz", []string{"infinity", "-infinity"}, as("TIMESTAMP WITH TIME ZONE"),
		as("timestamp", "timestamp_micros(9223372036854775807)", "timestamp_micros(-9223372036854775807)")},
	{"time", []string{"00:00:00", "24:00:00", "12:34:56.789012"}, varchar, str},
	{"timetz", []string{"12:00:00+05:30"}, varchar, str},
	{"interval", []string{"1 year 2 mons -3 days +04:05:06.000007", "infinity"}, varchar, str},

	{"int4[]", []string{"{1,NULL,3}", "{}", "{NULL}"}, as("INTEGER[]", "[1, null, 3]", "[]", "[null]"), as("array<int>", "array(1, null, 3)", "array()", "array(null)")},
	{"text[]", []string{`{"",NULL,"a,b"}`}, as("VARCHAR[]", "['', null, 'a,b']"), as("array<string>", "array('', null, 'a,b')")},
	{"numeric[]", []string{"{1.5,20}", "{0.25}"}, as("DECIMAL(18,2)[]", "[1.5, 20]", "[0.25]"), as("array<decimal(18,2)>", "array(1.5, 20)", "array(0.25)")},
	{"time[]", []string{"{10:00:00}"}, as("VARCHAR[]", "['10:00:00']"), as("array<string>", "array('10:00:00')")},
	{"date[]", []string{"{2024-01-02}"}, as("DATE[]", "['2024-01-02']"), as("array<date>", "array('2024-01-02')")},
	{"int4[]", []string{"{{1,2},{NULL,4}}", "{}", "{{5}}"}, as("INTEGER[][]", "[[1, 2], [null, 4]]", "[]", "[[5]]"),
		as("array<array<int>>", "array(array(1, 2), array(null, 4))", "array()", "array(array(5))")},
	{"bytea[]", []string{`{{"\\x00"},{"\\x41"}}`}, as("BLOB[][]", "[[unhex('00')], [unhex('41')]]"), as("array<array<binary>>", "array(array(X'00'), array(X'41'))")},
	{"float8[]", []string{"{{NaN,1e-300}}"}, as("DOUBLE[][]", "[['NaN', '1e-300']]"), as("array<array<double>>", "array(array('NaN', '1e-300'))")},
	{"timestamptz[]", []string{`{{"2024-01-02 03:04:05+06"}}`}, as("TIMESTAMP WITH TIME ZONE[][]", "[['2024-01-02 03:04:05+06']]"),
		as("array<array<timestamp>>", "array(array('2024-01-02 03:04:05+06'))")},
	{"jsonb[]", []string{`{[1],"null",NULL}`}, as("JSON[]", "['[1]', 'null', null]"), as("array<string>", "array('[1]', 'null', null)")},
	{"jsonb[]", []string{"{{1},{[2]}}"}, varchar, str},
	{"int4[]", []string{"{{1},{2}}", "{3}"}, varchar, str},
	{"int4[]", []string{"[0:1]={1,2}", "{3}"}, varchar, str},
	{"pair", []string{`(1.5,"{a,b}")`, "(,)"}, as("STRUCT(n DECIMAL(18,1), tags VARCHAR[])", "{n: 1.5, tags: ['a', 'b']}", "{n: null, tags: null}"),
		as("struct<n:decimal(18,1),tags:array<string>>", "struct(1.5, array('a', 'b'))", "struct(null, null)")},
	{"pair[]", []string{`{"(1,{})",NULL,"(2,\"{a,b}\")"}`},
		as("STRUCT(n DECIMAL(18,0), tags VARCHAR[])[]", "[{n: 1, tags: []}, null, {n: 2, tags: ['a', 'b']}]"),
		as("array<struct<n:decimal(18,0),tags:array<string>>>", "array(struct(1 as a, array() as b), null, struct(2 as a, array('a', 'b') as b))")},
}

// sampleRows is more than any sample has values, so each column ends in NULLs.
const sampleRows = 6

// exportSamples makes the table samples, with the columns id, part, c0, c1 and so on, and exports it under settings that must not matter.
func (c *client) exportSamples() {
	c.run("create type mood as enum ('sad', 'so so'); create type pair as (n numeric, tags text[])")
	definitions, rows := "", make([]string, sampleRows)
	for id := range rows {
		rows[id] = fmt.Sprintf("(%d, %d", id, id%2)
	}
	for i, s := range samples {
		definitions += fmt.Sprintf(", c%d %s", i, s.sqlType)
		for id := range rows {
			rows[id] += ", " + s.expression(id, reading{}, quote)
		}
	}
	c.run("create table samples (id int, part int" + definitions + "); insert into samples values " + strings.Join(rows, "), ") + ")")
	c.run(`set datestyle = 'german'; set timezone = 'Asia/Kolkata'; set intervalstyle = iso_8601; set extra_float_digits = -3;
		copy samples to 'samples' (format parquet, partition_by (part))`, fmt.Sprint("COPY ", sampleRows))
	c.run("reset all")
}

func (s sample) expression(id int, r reading, literal func(string) string) string {
	switch {
	case id >= len(s.values):
		return "null"
	case r.expressions != nil:
		return r.expressions[id]
	}
	return literal(s.values[id])
}

// expected returns an expression that has a sample's value for each id.
func (s sample) expected(r reading, literal func(string) string) string {
	cases := "case id"
	for id := range sampleRows {
		cases += fmt.Sprintf(" when %d then cast(%s as %s)", id, s.expression(id, r, literal), r.typeName)
	}
	return cases + " end"
}

// hostileKeys could leave the folder, collide, or pass for something else.
var hostileKeys = []string{
	"..", ".", "/", "../../x", "a/b", `a\b`, "a=b", "%", "%2F", "%25", "a", "A", "a ", " a", "a+b", "a b", "*", "?", "[a]", "{a,b}", "a:b", "#", "it's",
	"_x", ".x", "x._COPYING_", "NULL", "null", "__HIVE_DEFAULT_PARTITION__", "\n", "\t", "\x01\x7f", "é", "e\u0301", "漢😀", strings.Repeat("k", 253),
}

// guessableKeys are sets of texts that a reader would take for numbers or dates, and change.
var guessableKeys = [][]string{
	{"7", "007"}, {"1.5", "1.50"}, {"1e3"}, {"-0", "0"}, {"+5"}, {"0x10"}, {"1d"}, {"NaN"}, {"infinity"}, {"epoch"}, {"2024-1-1"}, {"2024-01-01", "2024-1-1"},
	{"12345678901234567890.123"}, {" 5"}, {"5 "}, {"2024-01-01 "}, {"42", "-1"},
}

// exportKeys exports each set of keys to keys0, keys1 and so on, with each key's bytes in the column hex.
func (c *client) exportKeys() (counts []int) {
	for i, keys := range append([][]string{hostileKeys}, guessableKeys...) {
		rows := "(null)"
		for _, key := range keys {
			rows += ", (" + quote(key) + ")"
		}
		c.run(fmt.Sprintf(`copy (select k, upper(encode(convert_to(k, 'UTF8'), 'hex')) as hex from (values %s) v (k))
			to 'keys%d' (format parquet, partition_by (k))`, rows, i))
		counts = append(counts, len(keys)+1)
	}
	return counts
}

// typedKeys have equal values that print differently, and values whose text depends on settings.
var typedKeys = []struct {
	sqlType string
	values  []string
	folders []string
}{
	{"int8", []string{"-1", "9223372036854775807"}, []string{"-1", "9223372036854775807"}},
	{"bool", []string{"false", "true"}, []string{"false", "true"}},
	{"numeric", []string{"1.0", "1.00", "1", "2.50"}, []string{"1", "2.5"}},
	{"numeric", []string{"0.1234567890123456789"}, []string{"%30.1234567890123456789"}},
	{"numeric(5,2)", []string{"1", "1.0"}, []string{"1.00"}},
	{"float8", []string{"-0", "0", "0.30000000000000004", "NaN"}, []string{"0", "0.30000000000000004", "NaN"}},
	{"bpchar", []string{"a  ", "a"}, []string{"a"}},
	{"char(3)", []string{"a"}, []string{"a %20"}},
	{"date", []string{"2024-02-03"}, []string{"2024-02-03"}},
	{"timestamp", []string{"2024-02-03 04:05:06.5"}, []string{"2024-02-03 04%3A05%3A06.5"}},
	{"timestamptz", []string{"2024-02-03 04:00+01", "2024-02-03 03:00+00"}, []string{"2024-02-03 03%3A00%3A00+00"}},
	{"time", []string{"10:00"}, []string{"10%3A00%3A00"}},
	{"uuid", []string{"A0EEBC999C0B4EF8BB6D6BB9BD380A11"}, []string{"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"}},
}

// exportTypedKeys exports each to typed0, typed1 and so on, with the key's value in the column v too.
func (c *client) exportTypedKeys() {
	c.run("set datestyle = 'sql, dmy'; set timezone = 'America/Lima'; set extra_float_digits = -5")
	for i, key := range typedKeys {
		c.run(fmt.Sprintf("copy (select k::%[2]s, k::%[2]s as v from unnest(array['%[1]s']) k) to 'typed%[3]d' (format parquet, partition_by (k))",
			strings.Join(key.values, "', '"), key.sqlType, i))
	}
	c.run("reset all")
}
