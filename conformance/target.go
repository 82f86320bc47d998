package conformance

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"qserver/internal/tools/launch"
	"qserver/internal/tools/sqldiff"
)

// Configuration is one way to run the cases. The answers are the same in all.
type Configuration struct {
	Mode sqldiff.Mode
	// Settings are sent at startup: name=value pairs, joined by spaces.
	Settings string
	// Indexed gives every column an index, which the planner then uses wherever it can.
	Indexed bool
	// Locale, if set, has options of CREATE DATABASE for a pair of servers' databases.
	Locale string
}

func (c Configuration) String() string {
	if c.Indexed {
		return strings.TrimSpace(string(c.Mode) + " indexed " + c.Settings)
	}
	return strings.TrimSpace(string(c.Mode) + " " + c.Settings)
}

func (c Configuration) connect(ctx context.Context, config *pgconn.Config) (*sqldiff.Conn, error) {
	settings := map[string]string{}
	if c.Indexed {
		settings["enable_seqscan"] = "off"
	}
	for setting := range strings.FieldsSeq(c.Settings) {
		name, value, ok := strings.Cut(setting, "=")
		if !ok {
			return nil, fmt.Errorf("setting %q is not name=value", setting)
		}
		settings[name] = value
	}
	return sqldiff.Connect(ctx, config, c.Mode, settings)
}

// Target is a kind of server that can run cases.
type Target interface {
	// create makes an empty database.
	create(ctx context.Context) (database, error)
}

// database is a scratch database that lives for one run of one file.
type database interface {
	// address changes with a restart.
	address() *pgconn.Config
	restart(ctx context.Context) error
	remove() error
}

// Qserver is a Target that starts the program afresh for each database.
type Qserver struct{ Binary string }

func (q Qserver) create(ctx context.Context) (database, error) {
	if err := launch.ProvideLocale(); err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "qserver-conformance-")
	if err != nil {
		return nil, err
	}
	server, err := launch.StartQserver(ctx, q.Binary, folder)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(folder))
	}
	return &qserverDatabase{binary: q.Binary, folder: folder, server: server}, nil
}

type qserverDatabase struct {
	binary, folder string
	server         *launch.Qserver
}

func (d *qserverDatabase) address() *pgconn.Config { return d.server.Config }

func (d *qserverDatabase) restart(ctx context.Context) error {
	if err := d.server.Stop(); err != nil {
		return err
	}
	server, err := launch.StartQserver(ctx, d.binary, d.folder)
	if err == nil {
		d.server = server
	}
	return err
}

func (d *qserverDatabase) remove() error { return errors.Join(d.server.Stop(), os.RemoveAll(d.folder)) }

// Oracle is a Target that makes and drops databases of its own on a PostgreSQL,
// so the server is left as it was and its own locale and defaults do not count.
type Oracle struct{ Config *pgconn.Config }

func (o Oracle) create(ctx context.Context) (database, error) {
	scratch := oracleDatabase{oracle: o, name: sqldiff.ScratchName()}
	return scratch, o.administer(ctx,
		"create database "+scratch.name+" template template0 encoding 'UTF8' locale_provider libc locale 'C.UTF-8'")
}

// administer carries on through an interrupt, which could otherwise leave a database behind.
func (o Oracle) administer(ctx context.Context, sql string) error {
	ctx = context.WithoutCancel(ctx)
	conn, err := sqldiff.Connect(ctx, o.Config, sqldiff.Simple, nil)
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = sqldiff.Execute(ctx, conn, sql)
	return err
}

type oracleDatabase struct {
	oracle Oracle
	name   string
}

func (d oracleDatabase) address() *pgconn.Config {
	config := d.oracle.Config.Copy()
	config.Database = d.name
	config.RuntimeParams = map[string]string{
		"timezone": "UTC", "datestyle": "ISO, MDY",
		"intervalstyle": "postgres", "synchronous_commit": "off", "jit": "off",
	}
	return config
}

// restart leaves the server running: to a client, a new connection is the same.
func (oracleDatabase) restart(context.Context) error { return nil }

func (d oracleDatabase) remove() error {
	return d.oracle.administer(context.Background(), "drop database "+d.name+" with (force)")
}
