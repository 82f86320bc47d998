package pgimport

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"qserver/internal/pgerr"
)

// split returns each statement, command and run of COPY data, and then the code of any error.
func split(in io.Reader) (parts []string) {
	for s := newScanner(in); ; {
		stmt, err := s.next()
		if err == nil {
			parts = append(parts, stmt.text)
		}
		if err == nil && stmt.startsWith("copy") {
			var data []byte
			data, err = io.ReadAll(s.copyData())
			parts = append(parts, string(data))
		}
		if errors.Is(err, io.EOF) {
			return parts
		} else if err != nil {
			return append(parts, string(pgerr.From(err).Code))
		}
	}
}

var long = strings.Repeat("x", 3*bufferBytes)

var scripts = map[string][]string{
	"a; ;b -- c;\n d /* e; /* f */ ; */ g;":           {"a", "b \n d   g"},
	`a ';''' ";""" E'\';' '\';b;`:                     {`a ';''' ";""" E'\';' '\'`, "b"},
	"a $x$;$$\n;$x$ $1 b$c$;d (;);":                   {"a $x$;$$\n;$x$ $1 b$c$", "d (;)"},
	"f begin atomic a; case end; end; begin; b;":      {"f begin atomic a; case end; end", "begin", "b"},
	"\xef\xbb\xbf\\restrict a;b\r\nc;":                {`\restrict a;b`, "c"},
	"copy t from stdin;\n'a;\n\\.x\n\\\\.\n\\.\r\nb;": {"copy t from stdin", "'a;\n\\.x\n\\\\.\n", "b"},
	"copy t;\n" + long + "\n\\.\na '" + long + "';":   {"copy t", long + "\n", "a '" + long + "'"},
	"copy t;\n1\n": {"copy t", "1\n", "22P04"},
	"a; b":         {"a", "22P04"},
	"a 'b;":        {"22P04"},
	"/* a":         {"22P04"},
}

func TestSplit(t *testing.T) {
	for script, want := range scripts {
		if got := split(strings.NewReader(script)); !slices.Equal(got, want) {
			t.Errorf("%.80q:\n got %.80q\nwant %.80q", script, got, want)
		}
	}
}

func TestLabelsHaveNoPassword(t *testing.T) {
	for sql, want := range map[string]string{
		"CREATE SUBSCRIPTION s CONNECTION 'password=a' PUBLICATION p":   "CREATE SUBSCRIPTION s",
		"CREATE USER MAPPING FOR a SERVER s OPTIONS (password 'a')":     "CREATE USER MAPPING FOR a SERVER s",
		"CREATE FUNCTION public.is(a text,\n b int) RETURNS int AS 'a'": "CREATE FUNCTION public.is(a text, b int)",
	} {
		if stmt, err := parse(sql); err != nil || stmt.label() != want {
			t.Errorf("%s: got %q, %v", sql, stmt.label(), err)
		}
	}
}

// refuser is a target that refuses each statement whose length is odd, to take the restorer down all its paths.
type refuser struct{}

func (refuser) Exec(sql string) error {
	if len(sql)%2 == 1 && !strings.Contains(sql, mark) {
		return pgerr.Unsupported("this")
	}
	return nil
}

func (refuser) Query(string) ([][]string, error) { return [][]string{{"0"}}, nil }

func (r refuser) Copy(sql string, _ io.Reader) error { return r.Exec(sql) }

func FuzzDump(f *testing.F) {
	for script := range scripts {
		if len(script) < bufferBytes {
			f.Add(script)
		}
	}
	f.Add(`SET standard_conforming_strings = off; CREATE TABLE a.t (a b DEFAULT 'c' NOT NULL, CONSTRAINT d CHECK (e) NO INHERIT);
		CREATE TABLE u (f g) INHERITS (a.t) WITH (h); INSERT INTO u (a) VALUES (1), ('\''); GRANT ALL ON TABLE u TO v;`)
	f.Fuzz(func(t *testing.T, script string) {
		parts := split(strings.NewReader(script))
		if again := split(iotest.OneByteReader(strings.NewReader(script))); !slices.Equal(parts, again) {
			t.Errorf("it splits as %q, but byte by byte as %q", parts, again)
		}
		if first, err := newScanner(strings.NewReader(script)).next(); err == nil && !first.isCommand {
			again, err := parse(" " + first.text)
			if err != nil || again.text != first.text || !slices.Equal(again.tokens, first.tokens) {
				t.Errorf("%q reads again as %v, %v", first.text, again, err)
			}
		}
		if report, err := LoadDump(refuser{}, strings.NewReader(script), ""); (report == nil) == (err == nil) {
			t.Errorf("got %v and %v", report, err)
		}
	})
}
