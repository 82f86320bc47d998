package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"go.uber.org/zap"
	"golang.org/x/sys/unix"
)

// onTerminal runs a command whose output is a pseudo-terminal, and returns what that was sent.
// In the arguments, TERMINAL stands for its name.
func onTerminal(t *testing.T, arguments ...string) string {
	t.Helper()
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		t.Skipf("there is no pseudo-terminal: %v", err)
	}
	defer screen.Close()
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	if err == nil {
		err = unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	line, err := os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	shown := make(chan []byte)
	go func() {
		all, _ := io.ReadAll(screen) // It ends in an error once the line is closed.
		shown <- all
	}()
	for i := range arguments {
		arguments[i] = strings.ReplaceAll(arguments[i], "TERMINAL", line.Name())
	}
	command := newRootCommand()
	command.SetArgs(arguments)
	command.SetOut(line)
	command.SetErr(line)
	err = command.ExecuteContext(t.Context())
	if err != nil {
		printFailure(line, err)
	}
	line.Close()
	return string(<-shown)
}

func TestDataCannotCommandTheTerminal(t *testing.T) {
	const (
		escapes = "\x1b]0;x\x07\x7f\u009b\u202e"
		spelled = `\x1B]0;x\x07\x7F\u009B\u202E`
		inJSON  = `\u001b]0;x\u0007\u007F\u009B\u202E`
		query   = "select * from read_csv('values.csv')"
	)
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{
		"values.csv": "n,s\n1," + escapes + "\n", "ragged.csv": "n,s\n1,a\n2,b," + escapes + "\n3,c\n",
		escapes + ".csv": "n\n1\n",
	} {
		err := os.WriteFile(name, []byte(content), 0o600)
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		want      string
		arguments []string
	}{
		{spelled, []string{"query", query}},
		{spelled, []string{"query", "--format", "csv", query}},
		{inJSON, []string{"query", "--format", "json", query}},
		{inJSON, []string{"query", "--format", "jsonl", query}},
		{spelled, []string{"query", "copy (" + query + ") to stdout"}},
		{spelled, []string{"query", "copy (" + query + ") to 'TERMINAL'"}},
		{spelled, []string{"query", "select s::int from read_csv('values.csv')"}},
		{spelled, []string{"query", `drop table if exists "` + escapes + `"`}},
		{spelled, []string{"import", "ragged.csv"}},
		{spelled, []string{"import", escapes + ".csv"}},
		{spelled, []string{"import", escapes + ".missing"}},
		{spelled, []string{"diff", "--against", "host=127.0.0.1", escapes + ".missing"}},
	} {
		// The progress bar has an escape of its own, which clears its line.
		got := strings.NewReplacer("\x1b[2K", "", "\x1b[0K", "").Replace(onTerminal(t, c.arguments...))
		if !strings.Contains(got, c.want) || strings.ContainsAny(got, "\x1b\x07\x7f\u009b\u202e") {
			t.Errorf("%q: got %q, want %s in it", c.arguments, got, c.want)
		}
	}
	if got, want := runImport(t, "query", "--format", "csv", query), "n,s\n1,"+escapes+"\n"; got != want {
		t.Errorf("a pipe got %q, want %q", got, want)
	}
}

func TestTheLogCannotCommandTheTerminal(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	stderr := os.Stderr
	os.Stderr = log
	logger := newLogger(zap.InfoLevel)
	os.Stderr = stderr
	logger.Info("a\x1b", zap.String("user", "\x7f\u009b\u202e"))
	got, err := os.ReadFile(log.Name())
	if want := `a\x1B` + "\t" + `{"user": "\x7F\u009B\u202E"}`; err != nil || !strings.Contains(string(got), want) {
		t.Errorf("got %q, %v", got, err)
	}
}
