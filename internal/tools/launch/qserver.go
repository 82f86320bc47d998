package launch

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// ModuleRoot returns the top folder of the source tree that holds the working directory.
func ModuleRoot(ctx context.Context) (string, error) {
	goMod, err := output(exec.CommandContext(ctx, "go", "env", "GOMOD"))
	return filepath.Dir(goMod), err
}

// BuildQserver returns the program that QSERVER_BINARY names, or else builds one.
func BuildQserver(ctx context.Context) (string, error) {
	if binary := os.Getenv("QSERVER_BINARY"); binary != "" {
		return binary, nil
	}
	root, err := ModuleRoot(ctx)
	if err != nil {
		return "", err
	}
	binary := filepath.Join(root, ".cache", "bin", "qserver")
	_, err = output(exec.CommandContext(ctx, "go", "build", "-C",
		root, "-buildvcs=false", "-o", binary, "./cmd/qserver"))
	return binary, err
}

// Qserver is a running qserver.
type Qserver struct {
	Config  *pgconn.Config
	process *process
}

var psqlLine = regexp.MustCompile(`psql -h 127\.0\.0\.1 -p (\d+) -U postgres`)

// StartQserver serves the data folder with default settings, but for the given flags.
func StartQserver(ctx context.Context, binary, data string, flags ...string) (*Qserver, error) {
	command := exec.Command(binary, append([]string{"--data", data, "--listen", "127.0.0.1:0"}, flags...)...)
	command.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "QSERVER_")
	})
	running, err := start(ctx, command, psqlLine.MatchString)
	if err != nil {
		return nil, err
	}
	config, err := loopback(psqlLine.FindStringSubmatch(running.log())[1], "")
	if err != nil {
		_ = running.stop()
		return nil, err
	}
	return &Qserver{Config: config, process: running}, nil
}

// ProcessID returns the ID of the server's process.
func (q *Qserver) ProcessID() int { return q.process.command.Process.Pid }

// Log returns the end of what the server has printed.
func (q *Qserver) Log() string { return q.process.log() }

// Stop shuts the server down, and reports a crash or an unclean exit.
func (q *Qserver) Stop() error { return q.process.stop() }

// Kill ends the server with SIGKILL, and reports it if the server had ended already.
func (q *Qserver) Kill() error {
	err := q.process.command.Process.Kill()
	<-q.process.exited
	if err != nil {
		return fmt.Errorf("%w\n%s", err, crashReport(q.process.log()))
	}
	return nil
}
