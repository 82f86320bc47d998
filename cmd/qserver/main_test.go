package main

import (
	"bufio"
	"context"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// runServer serves until the returned function is called, and gives the URL from the printed psql line.
func runServer(t *testing.T, arguments ...string) (url string, stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	printed, output := io.Pipe()
	command := newRootCommand()
	command.SetArgs(arguments)
	command.SetOut(output)
	finished := make(chan error)
	go func() {
		err := command.ExecuteContext(ctx)
		output.Close()
		finished <- err
	}()
	stop = func() {
		cancel()
		if err := <-finished; err != nil {
			t.Fatal(err)
		}
	}
	for lines := bufio.NewScanner(printed); lines.Scan(); {
		if match := regexp.MustCompile(`psql -h (\S+) -p (\d+) -U (\w+)`).FindStringSubmatch(lines.Text()); match != nil {
			return "postgres://" + match[3] + "@" + match[1] + ":" + match[2], stop
		}
	}
	t.Fatalf("no psql line was printed: %v", <-finished)
	return "", nil
}

func TestDemoLoadsOnce(t *testing.T) {
	t.Setenv("QSERVER_DATA", t.TempDir())
	t.Setenv("QSERVER_LISTEN", "overridden by the flag")
	t.Setenv("QSERVER_PASSWORD", "")
	for range 2 {
		url, stop := runServer(t, "--listen", "127.0.0.1:0", "--demo", "--log-level", "error")
		client, err := pgx.Connect(t.Context(), url)
		if err != nil {
			t.Fatal(err)
		}
		var got [3]int
		err = client.QueryRow(t.Context(), "select count(*), count(temp), count(humidity) from readings").Scan(&got[0], &got[1], &got[2])
		// PostgreSQL gives these counts for the same script.
		if want := [3]int{3811, 2722, 3466}; err != nil || got != want {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
		stop()
	}
}

func TestOnlyLoopbackNeedsNoPassword(t *testing.T) {
	for address, isLoopback := range map[string]bool{"127.0.0.1:0": true, "[::1]:0": true, "0.0.0.0:0": false, ":0": false, "[::]:0": false} {
		if _, err := (&serveOptions{listen: address}).listenAddress(); (err == nil) != isLoopback {
			t.Errorf("%s with no password: %v", address, err)
		}
		if _, err := (&serveOptions{listen: address, password: "secret"}).listenAddress(); err != nil {
			t.Errorf("%s with a password: %v", address, err)
		}
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	t.Setenv("QSERVER_DATA", t.TempDir())
	for want, arguments := range map[string][]string{
		"--listen takes HOST:PORT": {"--listen", "7432"},
		"--tls-key":                {"--tls-cert", "server.pem"},
		"--max-connections":        {"--max-connections", "0"},
		"such as 512MB":            {"--memory-limit", "lots"},
	} {
		command := newRootCommand()
		command.SetArgs(arguments)
		if err := command.ExecuteContext(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q in it", arguments, err, want)
		}
	}
}

func TestByteSize(t *testing.T) {
	for text, want := range map[string]byteSize{
		"4GB": 4 << 30, "256 mb": 256 << 20, "1.5GiB": 3 << 29, "2g": 2 << 30, "1048576": 1 << 20,
		"": 0, "4": 0, "-1GB": 0, "1PB": 0, "99999999999999TB": 0,
	} {
		var got byteSize
		if err := got.Set(text); got != want || (err == nil) != (want != 0) {
			t.Errorf("%q: got %d, %v; want %d", text, got, err, want)
		}
	}
}
