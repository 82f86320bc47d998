package pgwire

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

func TestUnixSocket(t *testing.T) {
	// The path of t.TempDir may be too long for a socket.
	folder, err := os.MkdirTemp("", "socket")
	check(t, err)
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, ".s.PGSQL.7")

	check(t, os.WriteFile(path, nil, 0o600))
	if _, err := ListenUnix(folder, 7); err == nil {
		t.Fatal("a file that is no socket was replaced")
	}
	check(t, os.Remove(path))
	killed, err := ListenUnix(folder, 7)
	check(t, err)
	if _, err := ListenUnix(folder, 7); err == nil {
		t.Fatal("a socket that is in use was replaced")
	}
	killed.(*net.UnixListener).SetUnlinkOnClose(false)
	check(t, killed.Close())

	listener, err := ListenUnix(folder, 7)
	check(t, err)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != socketMode {
		t.Errorf("the socket is %v, %v", info, err)
	}
	server := startServer(t, "secret", Config{})
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		server.Serve(ctx, listener)
	}()
	login := "host=" + folder + " port=7 user=postgres password="
	_, err = pgconn.Connect(ctx, login+"wrong")
	wantCode(t, err, "28P01")
	client, err := pgconn.Connect(ctx, login+"secret")
	check(t, err)
	defer client.Conn().Close()
	if got := queryValue(t, client, "select inet_client_addr() is null"); got != "t" {
		t.Error("a local client has an address")
	}
	stop()
	<-stopped
	if _, err := os.Stat(path); err == nil {
		t.Error("the socket outlived the server")
	}
}
