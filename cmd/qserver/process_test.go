package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/jackc/pgx/v5"
)

const asCommand = "QSERVER_TEST_AS_COMMAND"

// TestMain lets a test start this program as qserver, for what takes a process of its own.
func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func process(t *testing.T, arguments ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	require(t, err)
	command := exec.CommandContext(t.Context(), self, arguments...)
	command.Env = append(os.Environ(), asCommand+"=1", "QSERVER_PASSWORD=", "QSERVER_MEMORY_LIMIT=256MB")
	return command
}

func require(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantPrinted(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("got %q, want %q in it", got, part)
		}
	}
}

// server is a process of qserver, with a client and the lines that it prints.
type server struct {
	*exec.Cmd
	client *pgx.Conn
	lines  *bufio.Scanner
}

func startServer(t *testing.T, arguments ...string) *server {
	s := &server{Cmd: process(t, append(arguments, "--listen", "127.0.0.1:0")...)}
	printed, err := s.StdoutPipe()
	require(t, err)
	s.Stderr, s.lines = s.Stdout, bufio.NewScanner(printed)
	require(t, s.Start())
	t.Cleanup(func() { _ = s.Wait() })
	port := strings.Fields(s.await(t, "psql -h"))[4]
	s.client, err = pgx.Connect(t.Context(), "postgres://postgres@127.0.0.1:"+port)
	require(t, err)
	return s
}

func (s *server) await(t *testing.T, text string) string {
	t.Helper()
	for s.lines.Scan() {
		if strings.Contains(s.lines.Text(), text) {
			return s.lines.Text()
		}
	}
	t.Fatalf("the server ended without printing %q", text)
	return ""
}

func (s *server) run(t *testing.T, sql string) {
	t.Helper()
	_, err := s.client.Exec(t.Context(), sql)
	require(t, err)
}

func TestLostLogAfterKill(t *testing.T) {
	t.Chdir(t.TempDir())
	s := startServer(t, "--data", "data", "--files", ".")
	s.run(t, "create table t as select g from generate_series(1, 20000) g")
	s.run(t, "backup to 'backup'")
	s.run(t, "create table u as select g from generate_series(1, 20000) g")
	wantPrinted(t, runImport(t, "check", "data"), "another server may be using")
	require(t, s.Process.Kill())
	_ = s.Wait()

	wantPrinted(t, runImport(t, "check", "data"), "data is whole (segment files verified: 2)")
	wantPrinted(t, runImport(t, "check", "backup"), "backup is whole (segment files verified: 1)")
	wantPrinted(t, runImport(t, "check", "nowhere"), "no such file")
	const log = "data/records/000002.log"
	info, err := os.Stat(log)
	require(t, err)
	require(t, errors.Join(os.Truncate(log, info.Size()-1), os.Truncate("backup/segments/00000001.seg", 100)))
	for range 2 {
		wantPrinted(t, runImport(t, "query", "--data", "data", "table t"), log, "qserver salvage data NEW")
	}
	printed, err := process(t, "check", "backup").CombinedOutput()
	wantPrinted(t, string(printed), `table "postgres.public.t"`, "backup/segments/00000001.seg", "backup is damaged")
	if exit, failed := errors.AsType[*exec.ExitError](err); !failed || exit.ExitCode() != 1 {
		t.Errorf("the check ended with %v", err)
	}
	wantPrinted(t, runImport(t, "salvage", "data", "saved"), log, "lost, compactions included: 1")
	wantPrinted(t, runImport(t, "query", "--data", "saved", "select count(*) from t"), "20000")
}

func TestServerOutlivesHangup(t *testing.T) {
	s := startServer(t, "--data", t.TempDir())
	require(t, s.Process.Signal(syscall.SIGHUP))
	s.await(t, "ignoring SIGHUP")
	s.run(t, "select 1")
}

func TestHangupEndsQueryCleanly(t *testing.T) {
	temporary := t.TempDir()
	query := process(t, "query", "--format", "csv", "select 1", "select pg_sleep(600)")
	query.Env = append(query.Env, "TMPDIR="+temporary)
	printed, err := query.StdoutPipe()
	require(t, err)
	require(t, query.Start())
	_, err = io.ReadFull(printed, make([]byte, 1))
	require(t, errors.Join(err, query.Process.Signal(syscall.SIGHUP)))
	// Under nohup it is right to go on.
	if signal.Ignored(syscall.SIGHUP) {
		require(t, query.Process.Signal(syscall.SIGTERM))
	}
	_ = query.Wait()
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Fatalf("the temporary folder is left: %v", left)
	}
}

func TestDefaultMemoryIsTheLeastLimit(t *testing.T) {
	none := func() (uint64, error) { return 0, memlimit.ErrNoLimit }
	got := [...]int64{
		leastMemory(memlimit.Limit(8), memlimit.Limit(2)), leastMemory(memlimit.Limit(8), memlimit.Limit(1<<63)),
		leastMemory(memlimit.Limit(8), none), leastMemory(none, none),
	}
	if want := [...]int64{2, 8, 8, assumedMemory}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
