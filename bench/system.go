package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"qserver/internal/pgerr"
	"qserver/internal/tools/launch"
	"qserver/internal/tools/sqldiff"
)

// system is a running database under measurement.
type system interface {
	name() string
	// load creates and fills the workload's tables.
	load(ctx context.Context) error
	query(ctx context.Context, sql string) (sqldiff.Result, error)
	stop() error
}

type starter func(context.Context, options, workload) (system, error)

var peers = map[string]starter{"duckdb": startDuckDB, "postgres": starterOf(startPostgres)}

func starterOf(start func(context.Context, options, workload) (*server, error)) starter {
	return func(ctx context.Context, o options, work workload) (system, error) { return start(ctx, o, work) }
}

const postgresName, postgresPackage = "PostgreSQL", "postgresql=18"

// programs returns the folder that the user gave, or else installs the package.
func programs(ctx context.Context, given, spec string) (string, error) {
	if given != "" {
		return filepath.Abs(given)
	}
	return launch.Install(ctx, spec)
}

// server is a system that speaks PostgreSQL's protocol.
type server struct {
	label     string
	work      workload
	afterLoad string
	bin       string // where psql is
	config    *pgconn.Config
	conn      *sqldiff.Conn
	shutdown  func() error
	// timeout is the connection's statement_timeout.
	timeout time.Duration
	// The rest is set for qserver. relaunch stops it, starts it again, and returns how long the start took.
	processID int
	folder    string
	relaunch  func() (time.Duration, error)
}

func startQserver(ctx context.Context, o options, work workload) (*server, error) {
	return startQserverWith(ctx, o, work)
}

func startQserverWith(ctx context.Context, o options, work workload, flags ...string) (*server, error) {
	bin, err := programs(ctx, o.postgresBin, postgresPackage)
	if err != nil {
		return nil, err
	}
	binary, err := launch.BuildQserver(ctx)
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "qserver-bench-")
	if err != nil {
		return nil, err
	}
	s := &server{label: "qserver", work: work, afterLoad: work.ownIndexes, bin: bin, folder: folder}
	var running *launch.Qserver
	s.relaunch = func() (_ time.Duration, err error) {
		if running != nil {
			if err := running.Stop(); err != nil {
				return 0, err
			}
		}
		began := time.Now()
		if running, err = launch.StartQserver(ctx, binary, folder, flags...); err != nil {
			return 0, err
		}
		s.config, s.processID = running.Config, running.ProcessID()
		return time.Since(began), nil
	}
	s.shutdown = func() (err error) {
		if running != nil {
			err = running.Stop()
		}
		return errors.Join(err, os.RemoveAll(folder))
	}
	if _, err := s.relaunch(); err != nil {
		return nil, errors.Join(err, s.shutdown())
	}
	return connect(ctx, s)
}

// restart returns the time from the start of a new process until it has accepted a connection.
func (s *server) restart(ctx context.Context) (time.Duration, error) {
	if err := s.conn.Close(); err != nil {
		return 0, err
	}
	took, err := s.relaunch()
	if err != nil {
		return 0, err
	}
	began := time.Now()
	conn, err := sqldiff.Connect(ctx, s.config, sqldiff.Simple, nil)
	if err == nil {
		s.conn = conn
	}
	return took + time.Since(began), err
}

func startPostgres(ctx context.Context, o options, work workload) (*server, error) {
	bin, err := programs(ctx, o.postgresBin, postgresPackage)
	if err != nil {
		return nil, err
	}
	cores := fmt.Sprint(runtime.NumCPU())
	running, err := launch.StartPostgres(ctx, bin,
		"shared_buffers=2GB", "effective_cache_size=8GB", "work_mem=256MB", "maintenance_work_mem=1GB",
		"max_wal_size=8GB", "random_page_cost=1.1", "jit=off",
		"max_parallel_workers="+cores, "max_parallel_workers_per_gather="+cores,
		fmt.Sprint("max_worker_processes=", runtime.NumCPU()+8))
	if err != nil {
		return nil, err
	}
	return connect(ctx, &server{
		label: postgresName, work: work, afterLoad: work.indexes,
		bin: bin, config: running.Config, shutdown: running.Stop,
	})
}

func connect(ctx context.Context, s *server) (_ *server, err error) {
	if s.conn, err = sqldiff.Connect(ctx, s.config, sqldiff.Simple, nil); err != nil {
		return nil, errors.Join(err, s.shutdown())
	}
	return s, nil
}

func (s *server) name() string { return s.label }

func (s *server) load(ctx context.Context) error {
	script := s.work.schema
	for _, table := range s.work.tables() {
		script += fmt.Sprintf("\\copy %s from '%[1]s.csv' csv\n", table)
	}
	psql := s.client(ctx, "psql", "-X", "-q", "-v", "ON_ERROR_STOP=1")
	psql.Dir, psql.Stdin = s.work.data, strings.NewReader(script+s.afterLoad)
	_, err := printedBy(psql)
	return err
}

// client returns a command that runs one of PostgreSQL's programs against the server.
func (s *server) client(ctx context.Context, program string, arguments ...string) *exec.Cmd {
	address := []string{"-h", s.config.Host, "-p", fmt.Sprint(s.config.Port), "-U", s.config.User, s.config.Database}
	command := exec.CommandContext(ctx, filepath.Join(s.bin, program), append(arguments, address...)...)
	command.Env = append(os.Environ(), "PGPASSWORD="+s.config.Password)
	return command
}

func printedBy(command *exec.Cmd) (string, error) {
	printed, err := command.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", filepath.Base(command.Path), err, printed)
	}
	return string(printed), err
}

func (s *server) query(ctx context.Context, sql string) (sqldiff.Result, error) {
	result, err := s.conn.Run(ctx, sqldiff.Statement{SQL: sql})
	if err == nil && result.Error != nil {
		err = errors.New(result.Error.String())
	}
	return result, err
}

func (s *server) stop() error { return errors.Join(s.conn.Close(), s.shutdown()) }

var errTooSlow = errors.New("stopped as too slow")

// impatient is a server whose queries are stopped after a time.
type impatient struct {
	*server
	limit time.Duration
}

func (s impatient) query(ctx context.Context, sql string) (sqldiff.Result, error) {
	if s.timeout != s.limit {
		if _, err := s.server.query(ctx, fmt.Sprint("set statement_timeout = ", s.limit.Milliseconds())); err != nil {
			return sqldiff.Result{}, err
		}
		s.timeout = s.limit
	}
	result, err := s.server.query(ctx, sql)
	if result.Error != nil && result.Error.Code == string(pgerr.QueryCanceled) {
		err = errTooSlow
	}
	return result, err
}
