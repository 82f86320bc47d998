package parser

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"qserver/internal/pgerr"
)

// chain is a statement with a part that repeats, and one that closes each repeat.
type chain struct{ head, link, middle, closer string }

func (c chain) repeat(count int) string {
	return c.head + strings.Repeat(c.link, count) + c.middle + strings.Repeat(c.closer, count)
}

var deepChains = []chain{
	{"select a", "+a", "", ""},
	{"select a", "::int", "", ""},
	{"select a", "+t.and", "", ""},
	{"select a", " is null", "", ""},
	{"select a", " between 1 and 2 isnull", "", ""},
	{"select a", " at time zone 'x'", "", ""},
	{"select a", " collate c", "", ""},
	{"select a", " in (1, 2)", "", ""},
	{"select a", " operator(+) a", "", ""},
	{"select a", " || case when a and b then 1 else 2 end", "", ""},
	{"select a", " || array[1, 2]", "", ""},
	{"select E'a'\n'\\''", "||a", "--'", ""},
	{"select ", "+-", "a", ""},
	{"select ", "not ", "a", ""},
	{"select ", "(", "a", ")"},
	{"select ", "f(1, ", "a", ")"},
	{"select ", "(select ", "a", ")"},
	{"select ", "case when a then ", "a", " end"},
	{"select 1 from t", " join t on a and b", "", ""},
	{"select 1 from t", " cross join t", "", ""},
	{"select 1, 2", " union all select 1, 2", "", ""},
	{"select 1", " union select 1 case union select 1 end", "", ""},
}

var flatChains = []chain{
	{"select a in (0", ", -1", ")", ""},
	{"values (0, 'a')", ", (1 + 1, 'b'::text)", "", ""},
	{"select a = 0", " or a = 1 and b between 1 and 2", "", ""},
	{"select case", " when a = 1 then b + 1", " end", ""},
	{"select 1", "; select 1 union select 2", "", ""},
}

// TestDepthGuard runs in a child process, since a miss kills the process.
func TestDepthGuard(t *testing.T) {
	const marker = "QSERVER_TEST_CHILD"
	if os.Getenv(marker) == "" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestDepthGuard$")
		child.Env = append(os.Environ(), marker+"=1")
		if output, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%.4000s", err, output)
		}
		return
	}
	for _, c := range deepChains {
		if _, err := parse(c.repeat(200_000)); !pgerr.Is(err, pgerr.StatementTooComplex) {
			t.Errorf("%q, very long: got %v, want 54001", c, err)
		}
		if _, err := parse(c.repeat(1000)); err != nil {
			t.Errorf("%q, 1,000 times: %v", c, err)
		}
		parseLongestAdmitted(t, c)
	}
	for _, c := range flatChains {
		if _, err := parse(c.repeat(2 * maxDepth)); err != nil {
			t.Errorf("%q: %v", c, err)
		}
	}
	if _, err := parse(flatChains[0].repeat(100_000)); err != nil {
		t.Error(err)
	}
}

func parseLongestAdmitted(t *testing.T, c chain) {
	count := maxDepth
	for _, err := admit(c.repeat(count)); err != nil; _, err = admit(c.repeat(count)) {
		count -= count/20 + 1
	}
	if _, err := parse(c.repeat(count)); err != nil && !pgerr.Is(err, pgerr.StatementTooComplex) {
		t.Errorf("%q, %d times: %v", c, count, err)
	}
}

// FuzzDepthGuard repeats a piece far past what the C stack holds. The fuzzing
// engine runs it in child processes, and reports an input that kills one.
func FuzzDepthGuard(f *testing.F) {
	for _, c := range deepChains {
		f.Add(c.head, c.link, c.middle, c.closer)
	}
	f.Fuzz(func(t *testing.T, head, link, middle, closer string) {
		if len(link)+len(closer) > 50 {
			return
		}
		if _, err := parse(chain{head, link, middle, closer}.repeat(40_000)); pgerr.Is(err, pgerr.InternalError) {
			t.Fatal(err)
		}
	})
}
