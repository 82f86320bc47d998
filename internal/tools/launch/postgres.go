package launch

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5/pgconn"
)

// Postgres is a PostgreSQL that is ready for connections.
type Postgres struct {
	Config *pgconn.Config
	// Origin tells a reader where the server came from.
	Origin string
	// Stop ends and removes whatever was started for it.
	Stop func() error
}

// StartPostgres makes a temporary cluster with the programs in bin and serves
// it with the given name=value settings.
func StartPostgres(ctx context.Context, bin string, settings ...string) (_ *Postgres, err error) {
	if err := ProvideLocale(); err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "qserver-postgres-")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, os.RemoveAll(folder))
		}
	}()
	cluster := cluster{bin: bin, folder: folder, password: rand.Text()}
	if err := cluster.create(ctx); err != nil {
		return nil, err
	}
	return cluster.serve(ctx, settings)
}

// cluster is a PostgreSQL data folder and the account that owns it.
type cluster struct {
	bin, folder string
	password    string
	owner       *syscall.Credential // nil for the current user
}

func (c *cluster) command(ctx context.Context, program string, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, filepath.Join(c.bin, program), append([]string{"-D", "data"}, arguments...)...)
	command.Dir = c.folder
	command.SysProcAttr = &syscall.SysProcAttr{Credential: c.owner}
	return command
}

func (c *cluster) create(ctx context.Context) error {
	if err := c.avoidRoot(); err != nil {
		return err
	}
	// The folder itself is private to its owner.
	if err := os.WriteFile(filepath.Join(c.folder, "password"), []byte(c.password), 0o644); err != nil {
		return err
	}
	_, err := output(c.command(ctx, "initdb", "--username=postgres", "--auth=scram-sha-256", "--pwfile=password",
		"--encoding=UTF8", "--locale=C.UTF-8", "--no-sync"))
	return err
}

// avoidRoot hands the cluster to "nobody", because PostgreSQL refuses to run as root.
func (c *cluster) avoidRoot() error {
	if os.Geteuid() != 0 {
		return nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return err
	}
	uid, uidErr := strconv.Atoi(nobody.Uid)
	gid, gidErr := strconv.Atoi(nobody.Gid)
	if err := errors.Join(uidErr, gidErr); err != nil {
		return err
	}
	c.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return os.Chown(c.folder, uid, gid)
}

func (c *cluster) serve(ctx context.Context, settings []string) (*Postgres, error) {
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	config, err := loopback(port, c.password)
	if err != nil {
		return nil, err
	}
	arguments := []string{"-h", "127.0.0.1", "-p", port, "-k", ""}
	for _, setting := range settings {
		arguments = append(arguments, "-c", setting)
	}
	ready := func(log string) bool { return strings.Contains(log, "ready to accept connections") }
	running, err := start(ctx, c.command(context.WithoutCancel(ctx), "postgres", arguments...), ready)
	if err != nil {
		return nil, err
	}
	stop := func() error { return errors.Join(running.stop(), os.RemoveAll(c.folder)) }
	return &Postgres{Config: config, Origin: c.bin, Stop: stop}, nil
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, errors.Join(err, listener.Close())
}
