// Package moving checks imports from PostgreSQL and subscriptions to it, against a PostgreSQL of its own.
package moving

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"qserver/internal/tools/launch"
)

// patience bounds each wait for a subscription.
const patience = time.Minute

var (
	binary = sync.OnceValues(func() (string, error) { return launch.BuildQserver(context.Background()) })
	pgBin  = sync.OnceValues(func() (string, error) { return launch.Install(context.Background(), "postgresql=17") })

	publisher     *launch.Postgres
	startOnce     sync.Once
	errStart      error
	lastDatabase  atomic.Int32
	serverOptions = []string{"--memory-limit", "256MB"}
)

func TestMain(m *testing.M) {
	m.Run()
	if publisher != nil {
		if err := publisher.Stop(); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
	}
}

// database is one on either server. It connects when it has to, so it outlasts a server's crash.
type database struct {
	t      *testing.T
	config *pgconn.Config
	conn   *pgconn.PgConn
}

// newSource returns a new database on the PostgreSQL that the tests share.
func newSource(t *testing.T, setup ...string) *database {
	bin, err := pgBin()
	if err != nil && os.Getenv("CI") == "" {
		t.Skipf("PostgreSQL could not be installed: %v", err)
	}
	must(t, err)
	startOnce.Do(func() {
		publisher, errStart = launch.StartPostgres(context.Background(), bin, "wal_level=logical", "fsync=off", "jit=off",
			"max_replication_slots=50", "max_wal_senders=20", "timezone=UTC")
	})
	must(t, errStart)
	d := open(t, publisher.Config).another()
	d.run(setup...)
	return d
}

func open(t *testing.T, config *pgconn.Config) *database {
	d := &database{t: t, config: config.Copy()}
	t.Cleanup(d.disconnect)
	return d
}

// another creates a database on the same server.
func (d *database) another() *database {
	other := open(d.t, d.config)
	other.config.Database = fmt.Sprint("db", lastDatabase.Add(1))
	d.run("create database " + other.config.Database)
	return other
}

func (d *database) as(user, password string) *database {
	other := open(d.t, d.config)
	other.config.User, other.config.Password = user, password
	return other
}

func (d *database) disconnect() {
	if d.conn != nil {
		_ = d.conn.Close(context.Background())
	}
	d.conn = nil
}

func (d *database) url() string {
	c := d.config
	return fmt.Sprintf("postgres://%s:%s@%s:%d/%s?sslmode=disable", c.User, c.Password, c.Host, c.Port, c.Database)
}

// try returns the rows of the last statement, with bars between the values.
func (d *database) try(sql string) (lines []string, err error) {
	if d.conn == nil || d.conn.IsClosed() {
		if d.conn, err = pgconn.ConnectConfig(d.t.Context(), d.config); err != nil {
			return nil, err
		}
	}
	results, err := d.conn.Exec(d.t.Context(), sql).ReadAll()
	if err != nil {
		return nil, err
	}
	for _, row := range results[len(results)-1].Rows {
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

// run sends each string by itself, and returns the rows of the last.
func (d *database) run(scripts ...string) (lines []string) {
	d.t.Helper()
	for _, sql := range scripts {
		var err error
		if lines, err = d.try(sql); err != nil {
			d.t.Fatalf("%s: %v", sql, err)
		}
	}
	return lines
}

func (d *database) expect(sql string, want ...string) {
	d.t.Helper()
	if got, err := d.try(sql); err != nil || !slices.Equal(got, want) {
		d.t.Errorf("%s:\n got %.2000q, %v\nwant %.2000q", sql, got, err, want)
	}
}

func (d *database) fails(sql, code string) (message string) {
	d.t.Helper()
	_, err := d.try(sql)
	failure, ok := errors.AsType[*pgconn.PgError](err)
	if !ok || failure.Code != code {
		d.t.Fatalf("%s: got %v, want the error %s", sql, err, code)
	}
	return failure.Message + failure.Detail + failure.Hint
}

// await waits for an answer.
func (d *database) await(sql string, want ...string) {
	d.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		got, err := d.try(sql)
		if err == nil && slices.Equal(got, want) {
			return
		}
		if time.Now().After(deadline) {
			status, _ := d.try("select * from qserver_subscriptions")
			d.t.Fatalf("%s:\n got %.2000q, %v\nwant %.2000q\n%s", sql, got, err, want, status)
		}
	}
}

// digest is a query whose answer is the same for the same rows.
func digest(from string) string {
	return `select count(*), md5(string_agg(r, ',' order by r collate "C")) from (select t::text r from ` + from + " t) rows"
}

// target is a qserver.
type target struct {
	*database
	server *launch.Qserver
	folder string
	flags  []string
}

func newTarget(t *testing.T, setup ...string) *target { return serve(t, t.TempDir(), nil, setup...) }

func serve(t *testing.T, folder string, flags []string, setup ...string) *target {
	q := &target{database: &database{t: t}, folder: folder, flags: slices.Concat(serverOptions, flags)}
	q.start()
	t.Cleanup(func() {
		q.disconnect()
		must(t, q.server.Stop())
	})
	q.run(setup...)
	return q
}

func (q *target) start() {
	program, err := binary()
	must(q.t, err)
	q.server, err = launch.StartQserver(q.t.Context(), program, q.folder, q.flags...)
	must(q.t, err)
	q.disconnect()
	q.config = q.server.Config
}

func (q *target) crash() {
	must(q.t, q.server.Kill())
	q.start()
}

// subscribe follows the source's publication p, in a subscription with the name of its database.
func (q *target) subscribe(source *database) (name string) {
	q.t.Helper()
	q.run(fmt.Sprintf("create subscription %s connection '%s' publication p", source.config.Database, source.url()))
	return source.config.Database
}

// agree waits until some tables or subqueries have the same rows as on the source.
func (q *target) agree(source *database, tables ...string) {
	q.t.Helper()
	for _, table := range tables {
		q.await(digest(table), source.run(digest(table))...)
	}
}

// execute runs a program, and returns all that it has printed.
func execute(t *testing.T, input string, program string, arguments ...string) (output string, status int) {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, arguments...)
	command.Stdin, command.Dir = strings.NewReader(input), t.TempDir()
	printed, err := command.CombinedOutput()
	if _, hasRun := errors.AsType[*exec.ExitError](err); !hasRun {
		must(t, err)
	}
	return string(printed), command.ProcessState.ExitCode()
}

func pgProgram(t *testing.T, name string) string {
	bin, err := pgBin()
	must(t, err)
	return filepath.Join(bin, name)
}

func (d *database) dump(flags ...string) string {
	d.t.Helper()
	output, status := execute(d.t, "", pgProgram(d.t, "pg_dump"), append(flags, d.url())...)
	if status != 0 {
		d.t.Fatal(output)
	}
	return output
}

// load runs qserver import, which must end with a status and print no password.
func load(t *testing.T, input string, wantStatus int, arguments ...string) string {
	t.Helper()
	program, err := binary()
	must(t, err)
	output, status := execute(t, input, program, slices.Concat([]string{"import"}, serverOptions, arguments)...)
	if status != wantStatus || publisher != nil && strings.Contains(output, publisher.Config.Password) {
		t.Fatalf("the status is %d, and should be %d:\n%s", status, wantStatus, output)
	}
	return output
}

func contains(t *testing.T, output string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(output, part) {
			t.Errorf("no %q in:\n%s", part, output)
		}
	}
}

func fixture(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join("testdata", name))
	must(t, err)
	return string(text)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
