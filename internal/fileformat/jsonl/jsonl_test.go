package jsonl_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"qserver/internal/catalog/rowsource"
	"qserver/internal/engine"
	"qserver/internal/fileformat"
	"qserver/internal/fileformat/jsonl"
	"qserver/internal/fileformat/scantest"
	"qserver/internal/pgerr"
	"qserver/internal/tools/console"
	"qserver/internal/tools/local"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// query runs SQL beside a file named f, and returns the rows as CSV, or the error.
func query(t *testing.T, content, sql string) string {
	return queryWithNotices(t, content, sql, io.Discard)
}

func queryWithNotices(t *testing.T, content, sql string, notices io.Writer) string {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "f"), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	options := console.Options{Engine: engine.Config{Files: fileformat.Within(folder)}, Format: console.CSV, Out: &out, Notices: notices}
	if err := console.Run(t.Context(), options, []string{sql}); err != nil {
		return local.Describe(err)
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func zipped(text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = io.WriteString(writer, text)
	_ = writer.Close()
	return packed.String()
}

// Each layout is long enough to be cut into several blocks, and has the marks that a cutter looks for inside its strings.
func TestLayouts(t *testing.T) {
	const rows = 20_000
	join := func(open, form, between, end string) string {
		documents := make([]string, rows)
		for i := range documents {
			documents[i] = fmt.Sprintf(form, i+1, `"\\\",]},\n{[ a string of some length, to fill the blocks"`)
		}
		return open + strings.Join(documents, between) + end
	}
	const flat, pretty = `{"n":%d,"s":%s,"o":[{},[1,2]]}`, "{\n \"n\":\n %d\n ,\n \"s\": %s,\n \"o\": [\n {\n }\n ,[\n1,\n2\n]\n ]\n}"
	for name, content := range map[string]string{
		"lines":         join("", flat, "\n", "\n"),
		"no last end":   join("", flat, "\n", ""),
		"CRLF, BOM":     join("\ufeff", flat, "\r\n", "\r\n"),
		"blank lines":   join("\n \n", flat, "\n\n\t\n", "\n\n"),
		"gzip":          zipped(join("", flat, "\n", "\n")),
		"pretty":        join("", pretty, "\n", "\n"),
		"array":         join("[", flat, ",", "]"),
		"pretty array":  join("\n[\n", pretty, ",\n", "\n]\n"),
		"one long line": join("", flat, "", ""),
	} {
		const sql = `select count(*), count(*) filter (where n = i and s like E'\\\\",]},\n{[ a %' and o = '[{}, [1, 2]]') as good
			from (select *, row_number() over () as i from read_json('f')) r`
		if got := query(t, content, sql); got != "count,good\n20000,20000" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestChosenTypesLoseNothing(t *testing.T) {
	for _, each := range []struct{ value, sqlType, want string }{
		{`"2024-01-01T10:00:00+02:00"`, "timestamp", "would lose"},
		{`"2024-01-01T10:00:00.5Z"`, "timestamp", "v\n2024-01-01 10:00:00.5"},
		{`"2024-01-01 10:00"`, "date", "would lose"},
		{`"2024-01-01T00:00:00.000Z"`, "date", "v\n2024-01-01"},
		{`20.0`, "int", "v\n20"},
		{`20.5`, "int", "invalid input syntax"},
	} {
		if got := query(t, `{"v": `+each.value+`}`, "select * from read_json('f') as f (v "+each.sqlType+")"); !strings.Contains(got, each.want) {
			t.Errorf("%s as %s: %s", each.value, each.sqlType, got)
		}
	}
}

func TestRoundingIsAnnounced(t *testing.T) {
	for _, each := range []struct{ value, sqlType, want string }{
		{`"2024-01-01T10:00:00.000000001Z"`, "", "have nanoseconds"},
		{`"2024-01-01T10:00:00.000001000Z"`, "", ""},
		{`"10:00:00.0000001"`, "time", "have nanoseconds"},
		{`"2024-01-01T10:00:00.000000001Z"`, "text", ""},
		{`9007199254740993`, "float8", "rounded to fit the type double precision"},
		{`9007199254740992`, "float8", ""},
		{`16777217`, "real", "rounded to fit the type real"},
		{`0.1000000`, "real", ""},
		{`1.005`, "numeric(5,2)", "rounded to fit the type numeric(5,2)"},
		{`1.500`, "numeric(5,2)", ""},
	} {
		sql := "select * from read_json('f')"
		if each.sqlType != "" {
			sql += " as f (v " + each.sqlType + ")"
		}
		var notices strings.Builder
		rows := queryWithNotices(t, `{"v": `+each.value+`}`, sql, &notices)
		got := notices.String()
		if !strings.HasPrefix(rows, "v\n") || !strings.Contains(got, each.want) || (got == "") != (each.want == "") {
			t.Errorf("%s as %s gave %q, with the notices %q", each.value, each.sqlType, rows, got)
		}
	}
}

func TestGuessedTypes(t *testing.T) {
	for values, want := range map[string]string{
		`null`:                             "text,",
		`true|null`:                        "boolean,t",
		`-9223372036854775808|1`:           "bigint,-9223372036854775808",
		`9223372036854775808|1`:            "numeric,9223372036854775808",
		`1.50|2`:                           "numeric,1.50",
		`1e-05|2.5`:                        "double precision,1e-05",
		`9007199254740993|1e3`:             "numeric,9007199254740993",
		`0.12345678901234567891|1e3`:       "numeric,0.12345678901234567891",
		`1.2345678901234567891e2`:          "numeric,123.45678901234567891",
		`0.30000000000000004|1.50E+3|-0e0`: "double precision,0.30000000000000004",
		`1|1e-400|1e400`:                   "numeric,1",
		`"007"|"8"`:                        "text,007",
		`"\u00e9\ud83d\ude00\/"`:           "text,é😀/",
		`"2024-02-29"`:                     "date,2024-02-29",
		`"2024-02-29"|"2023-02-29"`:        "text,2024-02-29",
		`"03/04/2024"`:                     "text,03/04/2024",
		`"2024-05-01"|"2024-05-01T01:02"`:  "timestamp without time zone,2024-05-01 00:00:00",
		`"2024-05-01T10:00:00.25+0200"`:    "timestamp with time zone,2024-05-01 08:00:00.25+00",
		`"2024-05-01 01:02Z"|"2024-05-01"`: "text,2024-05-01 01:02Z",
		`1|"n/a"`:                          "jsonb,1",
		`[1]|{}`:                           "jsonb,[1]",
	} {
		content := `{"v": ` + strings.ReplaceAll(values, "|", "}\n{\"v\": ") + "}"
		if got := query(t, content, `select pg_typeof(v) as t, v from read_json('f') limit 1`); got != "t,v\n"+want {
			t.Errorf("%s gave %s, want %s", values, got, want)
		}
	}
}

func TestColumnsAndErrors(t *testing.T) {
	const (
		all     = `select * from read_json('f')`
		sampled = `select * from read_json('f', sample_size => 1)`
	)
	for _, c := range []struct{ content, sql, want string }{
		{`{"b":1} {"a":2,"b":3,"b":4} {}`, all, "b,a\n1,\n4,2\n,"},
		{`{"userId":1,"":2,"\u0061":3}`, all, "userId,column2,a\n1,2,3"},
		{`[]`, `select count(*) from read_json('f')`, "count\n0"},
		{`{"userId":1,"x":2}`, all + ` as (later text, userid int2)`, "later,userid\n,1"},
		{`{"a":[["x\"",null],["\\",1]],"z":"01"}`, `select a[1][1] as p, a[1][2] as q, a[2][1] as r, z from read_json('f', types => 'a text[], z int')`, "p,q,r,z\n\"x\"\"\",,\\,1"},
		{"[1]\n2\n\"x\"", `select * from read_json('f', records => false)`, "json\n[1]\n2\n\"\"\"x\"\"\""},
		{"{\"a\":1}\n{\"a\":2,\"b\":null}", sampled, "a\n1\n2"},
		{"{\"a\":1,\"c\":0}\n{\"a\":2,\"b\":3}", `select a from read_json('f', sample_size => 1)`, "a\n1\n2"},

		{"{\"a\":1}\n{\"b\":null}\n{\"b\":3}", sampled, `line 3: the key "b" is in none of the rows that were sampled (SQLSTATE 22P04)` + "\nHINT:  Give sample_size => 'all'"},
		{"{\"A\":1}\n\n{\"A\":1.5}", sampled, `line 3: column "A": 1.5 does not fit the type bigint, which was guessed from the first rows (SQLSTATE 22P02)` + "\nHINT:  Give types => '\"A\" numeric'"},
		{"{\"a\":1e3}\n{\"a\":9007199254740993}", sampled, `Give types => 'a numeric'`},
		{"{\"a\":1}\n{\"a\":\"007\"}", sampled, `Give types => 'a jsonb'`},
		{"{\"a\":\"2024-01-01 00:00\"}\n{\"a\":\"2024-01-01 00:00+02\"}", sampled, `Give types => 'a text'`},
		{"{\"a\":\"2024-01-01\"}\n{\"a\":\"2024-01-01 10:00\"}", sampled, `Give types => 'a timestamp without time zone'`},
		{`{"a":"03/04/2024"}`, all + ` as (a date)`, `"03/04/2024" does not start with its year`},
		{`{"a":"\u0000"}`, all, `unsupported Unicode escape sequence (SQLSTATE 22P05)`},
		{`{"a":1}`, `select * from read_json('f', types => 'b int')`, `has no key "b"`},
		{"{\"a\":1}\n{\"a\":", all, "line 2: invalid JSON (SQLSTATE 22P04)\nDETAIL:  The input string ended unexpectedly."},
		{"{\"a\":1}\n{\"a\":[1,\n{\"a\":2}", `select count(*) from read_json('f', sample_size => 1)`, "line 2: invalid JSON"},
		{`[{"a":1}`, all, "the array has no end"},
		{`[{"a":1},`, all, "invalid JSON"},
		{`[{"a":1} {"a":1}]`, all, "a comma is missing"},
		{"a,b\n1,2", all, `Token "a" is invalid.`},
		{"[1]\n[2]", all, "is of type array (SQLSTATE 22P04)\nHINT:  Give records => false"},
		{zipped(`{"a":1}`)[:20], all, "truncated"},
	} {
		got := query(t, c.content, c.sql)
		if isError := strings.Contains(got, "SQLSTATE"); got != c.want && (!isError || !strings.Contains(got, c.want)) {
			t.Errorf("%s on %q gave:\n%s\nwant:\n%s", c.sql, c.content, got, c.want)
		}
	}
}

// FuzzRead holds the reader to the standard library's count of the documents, and to its verdict on their syntax.
func FuzzRead(f *testing.F) {
	f.Add(`{"a":1,"b":[{"c":"\"]"}],"d":"2024-01-01T00:00Z"}`+"\n"+`{"a":-1.5e3,"e":true}`, false)
	f.Add(`[{"a":null},{}]`, false)
	f.Add(`[1] "x" null`, true)
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, content string, whole bool) {
		if err := os.WriteFile(filepath.Join(folder, "f"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		rows, err := readAll(t, fileformat.Request{
			Files: fileformat.Within(folder), Names: []string{"f"}, Env: types.DefaultEnv(),
			Options: fileformat.Options{Values: map[string]string{"records": fmt.Sprint(!whole), "encoding": "utf-8"}},
		})
		if err != nil {
			if pgerr.From(err).Code == pgerr.InternalError {
				t.Fatal(err)
			}
			return
		}
		if want := countDocuments(content); rows != want && !strings.ContainsAny(content, "\x00\x1a\ufeff\ufffd") {
			t.Fatalf("read %d rows, want %d", rows, want)
		}
	})
}

func readAll(t *testing.T, request fileformat.Request) (rows int, _ error) {
	table, err := jsonl.Format.Open(t.Context(), request)
	if err != nil {
		return 0, err
	}
	err = scantest.Each(table, rowsource.ScanOptions{BatchRows: 3}, func(batch *vector.Batch) { rows += batch.Rows })
	return rows, err
}

// countDocuments returns -1 for invalid text.
func countDocuments(content string) (count int) {
	var elements []json.RawMessage
	if strings.HasPrefix(strings.TrimSpace(content), "[") && json.Unmarshal([]byte(content), &elements) == nil {
		return len(elements)
	}
	for decoder := json.NewDecoder(strings.NewReader(content)); ; count++ {
		switch err := decoder.Decode(new(json.RawMessage)); {
		case err == io.EOF:
			return count
		case err != nil:
			return -1
		}
	}
}
