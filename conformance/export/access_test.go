package export

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// Each way to name a file.
var (
	reads  = []string{"copy t from %s", "copy t from %s (format parquet)", "select * from read_csv(%s)", "select * from read_json(%s)", "select * from read_parquet(%s)"}
	writes = []string{"copy t to %s", "copy t to %s (format parquet)", "copy (select 1 k, 2 v) to %s (format parquet, partition_by k)"}
)

func (c *client) refusesAll(statements []string, name string) {
	c.t.Helper()
	for _, statement := range statements {
		c.fails(fmt.Sprintf(statement, quote(name)), "42501")
	}
}

func TestFilesAreOffByDefault(t *testing.T) {
	c := connect(t, start(t), t.TempDir())
	c.write("in", "1\n")
	c.run("create table t (i int)")
	c.refusesAll(reads, c.path("in"))
	c.refusesAll(writes, c.path("out"))
	same(t, "files", tree(t, c.files), "in")
}

func TestFilesAreForSuperusers(t *testing.T) {
	c := serve(t)
	c.write("in", "1\n")
	c.run("create table t (i int); create role ann login; grant all on t to ann")
	config := c.config.Copy()
	config.User = "ann"
	c.run("set role ann")
	for _, ann := range []*client{connect(t, config, c.files), c} {
		ann.refusesAll(reads, "in")
		ann.refusesAll(writes, "out")
		ann.fails("copy t to program 'true'", "42501")
	}
	same(t, "files", tree(t, c.files), "in")
}

func TestNoNameLeadsOutOfTheFolder(t *testing.T) {
	c := serve(t)
	outside := filepath.Dir(c.files)
	must(t, os.Mkdir(c.files+"2", 0o755))
	c.write("../secret", "1\n")
	c.write("../files2/secret", "1\n")
	for link, target := range map[string]string{"up": "..", "absolute": outside, "file": "../secret", "dangling": "../new", "chain": "file"} {
		must(t, os.Symlink(target, c.path(link)))
	}
	before := tree(t, outside)
	c.run("create table t (i int)")
	for _, name := range []string{"../secret", outside + "/secret", c.files + "2/secret", "up/secret", "absolute/secret", "file", "chain", "up/files2/../secret"} {
		c.refusesAll(reads, name)
		c.refusesAll(writes, name)
	}
	for _, pattern := range []string{"..", "../*", "*", "**", "*/secret", "up/**", outside + "/s*"} {
		c.refusesAll(reads[1:], pattern)
	}
	for _, name := range []string{"..", "../new", "../new.parquet", outside + "/new", "up/new", "absolute/new.parquet", "dangling"} {
		c.refusesAll(writes, name)
	}
	same(t, "files", tree(t, outside), before...)
	same(t, "the secret", c.read("../secret"), "1\n")
	c.run("select count(*) from t", "0")
}

func TestPostgresFormatsInFiles(t *testing.T) {
	c := serve(t)
	c.run(`create table t (i int, s text); insert into t values (1, e'a,\n"b"'), (2, null); create table u (like t)`)
	must(t, os.Mkdir(c.path("sub"), 0o755))
	must(t, os.Symlink("sub", c.path("link")))
	for _, format := range []string{"(format text)", "(format binary)", "(format csv, header, encoding latin1)"} {
		var sent strings.Builder
		_, err := c.conn.CopyTo(t.Context(), &sent, "copy t to stdout "+format)
		must(t, err)
		c.run("copy t to 'link/f' "+format, "COPY 2")
		same(t, format, c.read("sub/f"), sent.String())
		c.run("truncate u; copy u from "+quote(c.path("sub/f"))+" "+format, "COPY 2")
		c.run("table u", c.run("table t")...)
		must(t, os.Chmod(c.path("sub/f"), 0o600))
	}
	c.run("copy (select 'x') to 'sub/f'")
	if info, err := os.Stat(c.path("sub/f")); err != nil || info.Mode() != 0o600 {
		t.Errorf("the file did not keep its permissions: %v, %v", info, err)
	}
	must(t, syscall.Mkfifo(c.path("pipe"), 0o644))
	for sql, code := range map[string]string{
		"u from 'sub/f'": "22P02", "u from 'missing'": "58P01", "u from ''": "58P01", "u to ''": "58P01",
		"u from 'sub'": "42809", "u to 'sub'": "42809", "u to '.'": "42809", "u to 'new/'": "42809", "u from 'pipe'": "42809", "u to 'pipe'": "42809",
	} {
		c.fails("copy "+sql, code)
	}
	c.run("select count(*) from u", "2")
}
