package pgwire

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

// socketMode lets every local user connect, as a port on the loopback does. The folder's own mode can keep some out.
const socketMode = 0o777

// ListenUnix listens in a folder, under the name that PostgreSQL's clients derive from a port. It replaces a
// socket that a killed server has left there, and nothing else. Closing the listener removes the socket.
func ListenUnix(folder string, port int) (net.Listener, error) {
	// Go takes a path that starts with @ for an abstract name.
	path, err := filepath.Abs(filepath.Join(folder, ".s.PGSQL."+strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	if most := len(syscall.RawSockaddrUnix{}.Path) - 1; len(path) > most {
		return nil, fmt.Errorf("the socket's path %s is longer than %d bytes", path, most)
	}
	if err := removeStale(path); err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(path, socketMode); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

func removeStale(path string) error {
	switch info, err := os.Lstat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.Mode().Type() != fs.ModeSocket:
		return fmt.Errorf("%s exists, and is not a socket", path)
	}
	probe, err := net.Dial("unix", path)
	if errors.Is(err, syscall.ECONNREFUSED) {
		return os.Remove(path)
	}
	if err == nil {
		_ = probe.Close()
	}
	return fmt.Errorf("another server is using %s", path)
}
