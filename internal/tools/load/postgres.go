package load

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"qserver/internal/engine/conninfo"
	"qserver/internal/tools/local"
	"qserver/internal/tools/mysqldump"
	"qserver/internal/tools/pgimport"
)

// ErrDataLost ends a run that has committed all that it could, and has named the data that it could not.
var ErrDataLost = errors.New("the import is committed, but some data was not carried over")

const connectTimeout = 30 * time.Second

// isConnectionString also knows one that is mistyped, so that its password is not printed as a file's name.
func isConnectionString(argument string) bool {
	if _, err := os.Stat(argument); err == nil {
		return false
	}
	return conninfo.IsURL(argument) || strings.Contains(argument, "password=") ||
		strings.HasPrefix(argument, "host=") || strings.Contains(argument, ":/") && strings.Contains(argument, "@")
}

// liveInput reads a connection string as psql would, with the PG variables and ~/.pgpass.
func (l *loader) liveInput(text string) *input {
	in := &input{name: "the PostgreSQL database", format: PostgreSQL, size: -1}
	settings, err := conninfo.Parse(text)
	var config *pgconn.Config
	if err == nil {
		config, err = pgconn.ParseConfig(text)
	}
	if err != nil {
		in.err = errors.New("its URL is not valid, or names a file that cannot be read\n" +
			"Write postgres://user:password@host:port/database, with %-escapes in the password.")
		return in
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	port, database := strconv.Itoa(int(config.Port)), cmp.Or(config.Database, config.User)
	in.name = "postgres://" + net.JoinHostPort(strings.ReplaceAll(config.Host, "/", "%2F"), port) + "/" + database
	in.live = &pgimport.Source{Config: config, Read: func(bytes int) { in.read.Add(int64(bytes)) }}
	if !l.Follow {
		return in
	}
	// The server completes no connection string, so it is given all that the environment has added here.
	for keyword, value := range map[string]string{
		"host": config.Host, "port": port, "dbname": database, "user": config.User, "password": config.Password,
		"sslmode": os.Getenv("PGSSLMODE"), "sslrootcert": os.Getenv("PGSSLROOTCERT"),
		"sslcert": os.Getenv("PGSSLCERT"), "sslkey": os.Getenv("PGSSLKEY"),
	} {
		if settings[keyword] == "" && value != "" {
			settings[keyword] = value
		}
	}
	delete(settings, "service")
	in.live.Follow = settings.Pairs()
	return in
}

// checkPostgres refuses the options that a database, which names its own schemas and tables, has no use for.
func (l *loader) checkPostgres(in *input) error {
	for flag, isGiven := range map[string]bool{"table": l.Table != "", "schema": l.Schema != "", "replace": l.Replace} {
		if isGiven {
			return fmt.Errorf("--%s does not apply to %s: a PostgreSQL database keeps its names, and replaces nothing",
				flag, in.name)
		}
	}
	return nil
}

// loadPostgres loads a dump or a live database in the open transaction, and commits.
func (l *loader) loadPostgres(in *input) (result Result, err error) {
	commit := func() error {
		if l.ctx.Err() != nil {
			return local.ErrInterrupted
		}
		return l.target.commit()
	}
	defer l.watch(in.name, in.size, in.read.Load)()
	var report *pgimport.Report
	if in.live != nil {
		report, err = pgimport.LoadLive(l.ctx, l.target, *in.live, commit)
	} else if err = in.open(l.ctx); err == nil {
		if report, err = pgimport.LoadDump(l.target, in.text(), l.readerOptions(in)[encodingOption]); err == nil {
			err = commit()
		}
	}
	if err != nil {
		return result, err
	}
	result.Notes, result.Omitted, result.Lost = report.Notes, report.Omitted, report.Lost
	for _, t := range report.Tables {
		result.Tables = append(result.Tables,
			mysqldump.Table{Name: t.Name, Rows: t.Rows, Created: t.Created, Existed: !t.Created})
	}
	return result, nil
}
