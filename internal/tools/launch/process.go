// Package launch finds, installs and starts the servers that tests and
// benchmarks talk to. Each listens on a free loopback port and ends with the
// program that started it.
package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// patience is how long a server may take to start or to stop.
const patience = time.Minute

// process is a running server and what it has printed.
type process struct {
	command *exec.Cmd
	exited  chan struct{}
	exitErr error

	mu     sync.Mutex
	output []byte
}

// start runs the command and returns once ready reports true.
func start(ctx context.Context, command *exec.Cmd, ready func(output string) bool) (*process, error) {
	p := &process{command: command, exited: make(chan struct{})}
	command.Stdout, command.Stderr = p, p
	endWithParent(command)
	if err := command.Start(); err != nil {
		return nil, err
	}
	go func() {
		p.exitErr = command.Wait()
		close(p.exited)
	}()
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for !ready(p.log()) {
		select {
		case <-p.exited:
			return nil, fmt.Errorf("%s ended at once (%s):\n%s", command.Path, command.ProcessState, p.log())
		case <-ctx.Done():
			return nil, errors.Join(fmt.Errorf("%s did not start: %w", command.Path, ctx.Err()), p.stop())
		case <-time.After(2 * time.Millisecond):
		}
	}
	return p, nil
}

// Write keeps the end of the server's output.
func (p *process) Write(text []byte) (int, error) {
	const kept = 1 << 20
	p.mu.Lock()
	defer p.mu.Unlock()
	p.output = append(p.output, text...)
	p.output = p.output[max(len(p.output)-kept, 0):]
	return len(text), nil
}

func (p *process) log() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(p.output)
}

// stop asks for a clean shutdown. Any other ending is an error that quotes the output.
func (p *process) stop() error {
	// A signal fails only when the process has ended, which the wait reports.
	_ = p.command.Process.Signal(os.Interrupt)
	select {
	case <-p.exited:
	case <-time.After(patience):
		_ = p.command.Process.Kill()
		<-p.exited
	}
	if p.exitErr != nil {
		return fmt.Errorf("%s: %w\n%s", p.command.Path, p.exitErr, crashReport(p.log()))
	}
	return nil
}

// crashReport picks the lines that explain a bad ending: the start of a Go
// crash or race report, or else the last ones.
func crashReport(log string) string {
	const size = 3000
	from := max(len(log)-size, 0)
	for _, marker := range []string{"panic: ", "fatal error: ", "WARNING: DATA RACE"} {
		if at := strings.Index(log, marker); at >= 0 {
			from = at
		}
	}
	return log[from:min(from+size, len(log))]
}

// output runs a command to its end and returns what it printed.
func output(command *exec.Cmd) (string, error) {
	var complaints strings.Builder
	command.Stderr = &complaints
	printed, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", command, err, complaints.String())
	}
	return strings.TrimSpace(string(printed)), nil
}

func loopback(port, password string) (*pgconn.Config, error) {
	return pgconn.ParseConfig(fmt.Sprintf(
		"host=127.0.0.1 port=%s user=postgres password='%s' dbname=postgres sslmode=disable timezone=UTC",
		port, password))
}
