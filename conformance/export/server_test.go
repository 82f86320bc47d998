// Package export checks, over the wire, what COPY writes to files and who may name them.
package export

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"qserver/internal/tools/launch"
)

var binary = sync.OnceValues(func() (string, error) { return launch.BuildQserver(context.Background()) })

// client is a connection to a server that lasts as long as the test.
type client struct {
	t      *testing.T
	conn   *pgconn.PgConn
	config *pgconn.Config
	// files is the folder of --files.
	files   string
	notices []string
}

// serve starts a server whose folder of files is alone in its parent.
func serve(t *testing.T, flags ...string) *client {
	files := filepath.Join(t.TempDir(), "files")
	must(t, os.Mkdir(files, 0o755))
	return connect(t, start(t, append(flags, "--files", files)...), files)
}

func start(t *testing.T, flags ...string) *pgconn.Config {
	program, err := binary()
	must(t, err)
	server, err := launch.StartQserver(t.Context(), program, t.TempDir(), flags...)
	must(t, err)
	t.Cleanup(func() { must(t, server.Stop()) })
	return server.Config
}

func connect(t *testing.T, config *pgconn.Config, files string) *client {
	c := &client{t: t, config: config.Copy(), files: files}
	c.config.OnNotice = func(_ *pgconn.PgConn, notice *pgconn.Notice) { c.notices = append(c.notices, notice.Message) }
	var err error
	c.conn, err = pgconn.ConnectConfig(t.Context(), c.config)
	must(t, err)
	t.Cleanup(func() { _ = c.conn.Close(context.Background()) })
	return c
}

func (c *client) another() *client { return connect(c.t, c.config, c.files) }

// try returns the rows of the last statement with bars between the values, or its tag if it has no columns.
func (c *client) try(sql string) ([]string, error) {
	results, err := c.conn.Exec(c.t.Context(), sql).ReadAll()
	if err != nil {
		return nil, err
	}
	last := results[len(results)-1]
	if !last.CommandTag.Select() {
		return []string{last.CommandTag.String()}, nil
	}
	var lines []string
	for _, row := range last.Rows {
		texts := make([]string, len(row))
		for i, value := range row {
			if texts[i] = string(value); value == nil {
				texts[i] = "NULL"
			}
		}
		lines = append(lines, strings.Join(texts, "|"))
	}
	return lines, nil
}

// run returns the answer, which must be the lines that are wanted if there are any.
func (c *client) run(sql string, want ...string) []string {
	c.t.Helper()
	got, err := c.try(sql)
	if err != nil {
		c.t.Fatalf("%s: %v", sql, err)
	}
	if want != nil {
		same(c.t, sql, got, want...)
	}
	return got
}

func (c *client) fails(sql, code string) {
	c.t.Helper()
	_, err := c.try(sql)
	if failure, ok := errors.AsType[*pgconn.PgError](err); !ok || failure.Code != code {
		c.t.Errorf("%s: got %v, want the error %s", sql, err, code)
	}
}

func (c *client) path(name string) string { return filepath.Join(c.files, name) }

// tree lists the files, links and empty folders under a folder, hidden ones too.
func tree(t *testing.T, top string) (names []string) {
	must(t, fs.WalkDir(os.DirFS(top), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && name != "." {
			if last := len(names) - 1; last >= 0 && names[last] == filepath.Dir(name) {
				names = names[:last]
			}
			names = append(names, name)
		}
		return err
	}))
	return names
}

var duckdbBin = sync.OnceValues(func() (string, error) {
	if bin := os.Getenv("QSERVER_DUCKDB_BIN"); bin != "" {
		return bin, nil
	}
	return launch.Install(context.Background(), "duckdb-cli=1.5")
})

// duckdb runs a script in the folder of files, and returns the rows as client.run does.
func (c *client) duckdb(script string) []string {
	c.t.Helper()
	bin, err := duckdbBin()
	if err != nil {
		c.t.Fatalf("set QSERVER_DUCKDB_BIN to the folder of duckdb, which could not be installed: %v", err)
	}
	command := exec.CommandContext(c.t.Context(), filepath.Join(bin, "duckdb"), "-init", os.DevNull, "-batch", "-bail", "-list", "-noheader", "-nullvalue", "NULL")
	var complaints strings.Builder
	command.Dir, command.Stderr = c.files, &complaints
	command.Stdin = strings.NewReader("set autoinstall_known_extensions = false;\n" + script)
	printed, err := command.Output()
	if err != nil {
		c.t.Fatalf("duckdb: %v\n%s", err, complaints.String())
	}
	return strings.FieldsFunc(string(printed), func(r rune) bool { return r == '\n' })
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func same(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
