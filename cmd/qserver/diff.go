package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/spf13/cobra"

	"qserver/internal/engine"
	"qserver/internal/pgwire"
	"qserver/internal/terminal"
	"qserver/internal/tools/sqldiff"
	"qserver/internal/tools/sqldiff/generate"
)

// errDifferent is the one error for which diff exits with 1. Any other is trouble, and gives 2.
var errDifferent = errors.New("the answers differ")

const diffName = "diff"

func newDiffCommand() *cobra.Command {
	var against string
	search := generate.Search{Families: generate.Families}
	command := &cobra.Command{
		Use:   diffName + " --against DSN {FILE... | --random N}",
		Short: "Compare qserver's answers with those of a PostgreSQL",
		Long: `Runs SQL scripts, or random queries, on an embedded qserver and on a PostgreSQL, and
shows each difference in rows, names, types or SQLSTATE. Each file starts with no
tables; - is standard input. All work on PostgreSQL is rolled back.

The exit status is 0 for no difference, 1 for some, and 2 for trouble.`,
		Example: "  qserver diff --against postgres://me@localhost/test report.sql\n  qserver diff --against dbname=test --random 2000 --seed 7",
		RunE: func(command *cobra.Command, paths []string) error {
			switch {
			case against == "":
				return errors.New("--against must name a PostgreSQL, such as postgres://me@localhost/test")
			case search.Queries < 0, (search.Queries > 0) == (len(paths) > 0):
				return errors.New("give either script files, or --random with a positive number of queries")
			case search.Queries == 0 && command.Flags().Changed("seed"):
				return errors.New("--seed needs --random")
			}
			config, err := parseDSN("--against", against)
			if err != nil {
				return err
			}
			out, notes := terminal.Guard(command.OutOrStdout()), terminal.NewWriter(command.ErrOrStderr())
			d := &differ{postgres: config, out: out, notes: notes}
			if len(paths) > 0 {
				err = d.compareFiles(command.Context(), paths, command.InOrStdin())
			} else {
				err = d.compareRandom(command.Context(), search)
			}
			if command.Context().Err() != nil {
				return errors.New("interrupted; nothing was committed on PostgreSQL")
			}
			return err
		},
	}
	command.Flags().StringVar(&against, "against", "",
		"the PostgreSQL's `DSN`, as a URL or key=value pairs; PGPASSWORD and ~/.pgpass work too")
	command.Flags().IntVar(&search.Queries, "random", 0, "run `N` random queries, and shrink the first that differs")
	command.Flags().Uint64Var(&search.Seed, "seed", 1, "the `number` that decides the random queries")
	return command
}

// parseDSN never quotes the DSN, since in a malformed one any part may be the password.
func parseDSN(flag, dsn string) (*pgconn.Config, error) {
	config, err := pgconn.ParseConfig(dsn)
	if err != nil || strings.Contains(dsn, "://") && strings.Contains(config.Database, "@") {
		return nil, errors.New(flag + " is not a valid DSN, or names a file that cannot be read\n" +
			`Write postgres://user:password@host:port/database, with %-escapes in the password, or "host=... user=... dbname=...".`)
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 30 * time.Second
	}
	return config, nil
}

// differ is one run of diff.
type differ struct {
	postgres   *pgconn.Config
	out, notes io.Writer
	hasWarned  bool

	statements, differences, bothFailed, uncompared int
}

// compareFiles reads every file first, so that a slip in the last does not waste the run.
func (d *differ) compareFiles(ctx context.Context, paths []string, stdin io.Reader) error {
	scripts := make([]sqldiff.Script, len(paths))
	for i, path := range paths {
		text, err := readScript(path, stdin)
		if err != nil {
			return err
		}
		if scripts[i], err = sqldiff.ParseScript(string(text)); err != nil {
			return fmt.Errorf("%s:%w", path, err)
		}
	}
	for i, path := range paths {
		err := d.withServers(ctx, func(pair sqldiff.Pair, sandbox *sqldiff.Sandbox) error {
			if err := sandbox.Admit(ctx, scripts[i]); err != nil {
				return fmt.Errorf("%s:%w", path, err)
			}
			return d.compareScript(ctx, pair, path, scripts[i])
		})
		if err != nil {
			return err
		}
	}
	fmt.Fprintf(d.out, "statements: %d, different: %d, the same error on both: %d, not compared: %d\n",
		d.statements, d.differences, d.bothFailed, d.uncompared)
	if d.differences > 0 {
		return errDifferent
	}
	return nil
}

func readScript(path string, stdin io.Reader) ([]byte, error) {
	if path == "-" {
		return io.ReadAll(stdin)
	}
	text, err := os.ReadFile(path)
	if err != nil && (strings.Contains(path, "://") || strings.Contains(path, "password=")) {
		return nil, errors.New("a DSN, or a part of one, stands where a file should: put it in quotes after --against")
	}
	return text, err
}

func (d *differ) compareScript(ctx context.Context, pair sqldiff.Pair, path string, script sqldiff.Script) error {
	for _, statement := range script {
		outcome, err := pair.Compare(ctx, statement)
		if err != nil {
			return fmt.Errorf("%s:%d: %w", path, statement.Line, err)
		}
		d.statements++
		switch {
		case outcome.Difference != nil:
			d.differences++
			fmt.Fprintf(d.out, "%s:%d: %s\n%s\n\n", path, statement.Line,
				statement.Brief(), describe(outcome.Difference))
		case outcome.Uncompared != "":
			d.uncompared++
			fmt.Fprintf(d.out, "%s:%d: %s\n  not compared: %s\n\n",
				path, statement.Line, statement.Brief(), outcome.Uncompared)
		case outcome.Want.Error != nil:
			d.bothFailed++
		}
	}
	return nil
}

func describe(difference *sqldiff.Difference) string {
	return difference.Format("different", "PostgreSQL: ", "qserver:    ")
}

// compareRandom prints a difference as a script that diff can run again.
func (d *differ) compareRandom(ctx context.Context, search generate.Search) error {
	return d.withServers(ctx, func(pair sqldiff.Pair, sandbox *sqldiff.Sandbox) error {
		report, err := search.Run(ctx, clearingRunner{pair, sandbox})
		if report.Difference != nil {
			fmt.Fprintf(d.out, "-- Query %d of seed %d differs, and shrinks to:\n%s",
				report.Queries, search.Seed, report.Script)
			fmt.Fprintf(d.out, "--%s\n", strings.ReplaceAll(describe(report.Difference), "\n", "\n--"))
			return errDifferent
		}
		if err == nil {
			fmt.Fprintln(d.out, report)
		}
		return err
	})
}

// clearingRunner gives each script a transaction of its own, so that locks do not pile up.
type clearingRunner struct {
	pair    sqldiff.Pair
	sandbox *sqldiff.Sandbox
}

func (r clearingRunner) Run(ctx context.Context, script sqldiff.Script) ([]sqldiff.Outcome, error) {
	outcomes, err := r.pair.Run(ctx, script)
	if err != nil {
		return nil, err
	}
	return outcomes, r.sandbox.Clear(ctx)
}

// withServers calls use with a new sandbox on PostgreSQL, and an empty qserver.
func (d *differ) withServers(ctx context.Context, use func(sqldiff.Pair, *sqldiff.Sandbox) error) error {
	sandbox, err := sqldiff.OpenSandbox(ctx, d.postgres)
	if err != nil {
		return err
	}
	defer sandbox.Close()
	if !d.hasWarned {
		d.hasWarned = true
		caveats, err := sandbox.Caveats(ctx)
		if err != nil {
			return err
		}
		for _, caveat := range caveats {
			fmt.Fprintln(d.notes, caveat)
		}
	}
	return withEmbeddedServer(ctx, func(embedded *sqldiff.Conn) error {
		return use(sqldiff.Pair{Oracle: sandbox, Subject: embedded}, sandbox)
	})
}

// withEmbeddedServer serves a store in memory on a loopback port, behind a password that nobody else knows.
func withEmbeddedServer(ctx context.Context, use func(*sqldiff.Conn) error) (err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer listener.Close()
	password := rand.Text()
	database, err := engine.Open(engine.Config{
		Password: password, MemoryLimit: limitMemory(0), Version: currentVersion(),
	})
	if err != nil {
		return err
	}
	serving, stop := context.WithCancel(context.WithoutCancel(ctx))
	var server sync.WaitGroup
	server.Go(func() { pgwire.NewServer(database, pgwire.Config{}).Serve(serving, listener) })
	defer func() {
		stop()
		server.Wait()
		err = errors.Join(err, database.Close())
	}()

	config, err := pgconn.ParseConfig(
		fmt.Sprintf("postgres://%s:%s@%s/postgres?sslmode=disable&target_session_attrs=any",
			engine.Superuser, password, listener.Addr()))
	if err != nil {
		return err
	}
	clear(config.RuntimeParams) // PGOPTIONS and PGTZ are meant for the other server
	conn, err := sqldiff.Connect(ctx, config, sqldiff.Extended, nil)
	if err != nil {
		return err
	}
	defer conn.Close()
	return use(conn)
}
