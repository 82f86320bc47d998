package launch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// oracleVersion is the major version of PostgreSQL whose answers are right.
const oracleVersion = "17"

// ErrNoOracle means that no PostgreSQL was named and none could be started.
var ErrNoOracle = errors.New("no PostgreSQL " + oracleVersion + " was found")

// FindOracle returns the first PostgreSQL 17 to be had from QSERVER_ORACLE_DSN,
// the container of docker-compose.yml, local programs, and micromamba. A DSN
// that does not work is an error, never a reason to look further.
func FindOracle(ctx context.Context) (*Postgres, error) {
	if dsn := os.Getenv("QSERVER_ORACLE_DSN"); dsn != "" {
		oracle, err := namedOracle(ctx, dsn)
		if err != nil {
			return nil, fmt.Errorf("QSERVER_ORACLE_DSN: %w", err)
		}
		return oracle, nil
	}
	reasons := []error{ErrNoOracle}
	for _, find := range []func(context.Context) (*Postgres, error){containerOracle, localOracle, installedOracle} {
		oracle, err := find(ctx)
		if err == nil {
			return oracle, nil
		}
		reasons = append(reasons, err)
	}
	return nil, errors.Join(reasons...)
}

func namedOracle(ctx context.Context, dsn string) (*Postgres, error) {
	config, err := pgconn.ParseConfig(dsn)
	if err != nil {
		return nil, err
	}
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx)
	if version := conn.ParameterStatus("server_version"); !strings.HasPrefix(version, oracleVersion+".") {
		return nil, fmt.Errorf("the server is version %s, not %s", version, oracleVersion)
	}
	return &Postgres{Config: config, Origin: "QSERVER_ORACLE_DSN", Stop: func() error { return nil }}, nil
}

func containerOracle(ctx context.Context) (_ *Postgres, err error) {
	if _, err := output(exec.CommandContext(ctx, "docker", "info")); err != nil {
		return nil, errors.New("no Docker engine runs")
	}
	root, err := ModuleRoot(ctx)
	if err != nil {
		return nil, err
	}
	// A project of its own leaves alone the containers that the user started.
	project := fmt.Sprintf("qserver-test-%d", os.Getpid())
	compose := func(ctx context.Context, arguments ...string) (string, error) {
		common := []string{"compose", "--file", filepath.Join(root, "docker-compose.yml"), "--project-name", project}
		return output(exec.CommandContext(ctx, "docker", append(common, arguments...)...))
	}
	stop := func() error {
		_, err := compose(context.WithoutCancel(ctx), "down", "--volumes")
		return err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, stop())
		}
	}()
	if _, err := compose(ctx, "up", "--detach", "--wait", "oracle"); err != nil {
		return nil, err
	}
	address, err := compose(ctx, "port", "oracle", "5432")
	if err != nil {
		return nil, err
	}
	_, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	config, err := loopback(port, "oracle")
	if err != nil {
		return nil, err
	}
	return &Postgres{Config: config, Origin: "docker-compose.yml", Stop: stop}, nil
}

// oracleSettings trade durability, which a throwaway cluster does not need, for speed.
var oracleSettings = []string{"fsync=off", "full_page_writes=off", "jit=off"}

func localOracle(ctx context.Context) (*Postgres, error) {
	folders := append(filepath.SplitList(os.Getenv("PATH")),
		"/usr/lib/postgresql/"+oracleVersion+"/bin",
		"/usr/pgsql-"+oracleVersion+"/bin",
		"/opt/homebrew/opt/postgresql@"+oracleVersion+"/bin",
		"/usr/local/opt/postgresql@"+oracleVersion+"/bin")
	for _, bin := range folders {
		if !filepath.IsAbs(bin) {
			continue
		}
		version, err := output(exec.CommandContext(ctx, filepath.Join(bin, "postgres"), "--version"))
		if err == nil && strings.Contains(version, "(PostgreSQL) "+oracleVersion+".") {
			return StartPostgres(ctx, bin, oracleSettings...)
		}
	}
	return nil, errors.New("its programs are not on PATH or in the usual places")
}

func installedOracle(ctx context.Context) (*Postgres, error) {
	bin, err := Install(ctx, "postgresql="+oracleVersion)
	if err != nil {
		return nil, err
	}
	return StartPostgres(ctx, bin, oracleSettings...)
}
