//go:build clients

// Package clients runs real drivers and tools against qserver. A probe is a
// program that finds a new database through libpq's variables, and exits with
// 0 only if all its checks hold. The build tag keeps them out of `make test`,
// which needs no drivers.
package clients

import (
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"qserver/internal/tools/launch"
)

// patience ends a probe that hangs.
const patience = 5 * time.Minute

//go:embed fixture.sql
var fixture string

func TestPrograms(t *testing.T) {
	python := cmp.Or(os.Getenv("PYTHON"), "/usr/bin/python3")
	jar := cmp.Or(os.Getenv("JDBC_JAR"), "/usr/share/java/postgresql.jar")
	server, bin := startServer(t), postgresPrograms(t)
	for _, probe := range []struct {
		name, needs string
		command     []string
	}{
		{"psql", "psql 17 in PGBIN", []string{"bash", "psql.sh"}},
		{"pg_dump", "pg_dump 17 in PGBIN", []string{"bash", "pg_dump.sh"}},
		{"pgbench", "pgbench 17 in PGBIN", []string{"bash", "pgbench.sh"}},
		{"jdbc", "a JDK and libpostgresql-jdbc-java", []string{"java", "-cp", jar, "jdbc.java"}},
		{"odbc", "python3-pyodbc and odbc-postgresql", []string{python, "-B", "odbc.py"}},
		{"psycopg3", "python3-psycopg", []string{python, "-B", "psycopg3_probe.py"}},
		{"psycopg2", "python3-psycopg2", []string{python, "-B", "psycopg2_probe.py"}},
		{"asyncpg", "python3-asyncpg", []string{python, "-B", "asyncpg_probe.py"}},
		{"sqlalchemy", "python3-sqlalchemy and python3-psycopg2", []string{python, "-B", "sqlalchemy_probe.py"}},
		{"node-postgres", "Node.js and `npm ci` in clients/", []string{"node", "node_postgres.js"}},
		{"django", "python3-django and python3-psycopg2", []string{python, "-B", "django_probe.py"}},
		{"rails", "ruby-activerecord and ruby-pg", []string{"ruby", "rails_probe.rb"}},
		{"sequelize", "Node.js and `npm ci` in clients/", []string{"node", "sequelize_probe.js"}},
		{"typeorm", "Node.js and `npm ci` in clients/", []string{"node", "typeorm_probe.js"}},
		{"pg-boss", "Node.js 20 and `npm ci` in clients/", []string{"node", "pg_boss_probe.js"}},
	} {
		t.Run(probe.name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			command := exec.CommandContext(ctx, probe.command[0], probe.command[1:]...)
			command.Env = append(environment(newDatabase(t, server)), "PGBIN="+bin)
			command.WaitDelay = time.Minute
			if printed, err := command.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s\nThis probe needs %s; clients/install.sh installs the drivers.", err, printed, probe.needs)
			}
		})
	}
}

// startServer starts qserver, or with QSERVER_PROBE_ORACLE set finds PostgreSQL, to check the probes themselves.
func startServer(t *testing.T) *pgconn.Config {
	if os.Getenv("QSERVER_PROBE_ORACLE") != "" {
		oracle, err := launch.FindOracle(t.Context())
		must(t, err)
		t.Cleanup(func() { must(t, oracle.Stop()) })
		return oracle.Config
	}
	binary, err := launch.BuildQserver(t.Context())
	must(t, err)
	server, err := launch.StartQserver(t.Context(), binary, t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, server.Stop()) })
	return server.Config
}

func postgresPrograms(t *testing.T) string {
	if bin := os.Getenv("PGBIN"); bin != "" {
		return bin
	}
	bin, err := launch.Install(t.Context(), "postgresql=17")
	if err != nil {
		t.Fatalf("set PGBIN to the folder of PostgreSQL 17's programs, which could not be installed: %v", err)
	}
	return bin
}

// newDatabase makes a database that holds the fixture and lasts as long as the test.
func newDatabase(t *testing.T, server *pgconn.Config) *pgconn.Config {
	database := server.Copy()
	database.Database = "probe_" + strings.ToLower(rand.Text())
	execute(t, server, "CREATE DATABASE "+database.Database)
	t.Cleanup(func() { execute(t, server, "DROP DATABASE "+database.Database+" WITH (FORCE)") })
	execute(t, database, fixture)
	return database
}

func execute(t *testing.T, config *pgconn.Config, sql string) {
	ctx := context.WithoutCancel(t.Context())
	conn, err := pgconn.ConnectConfig(ctx, config)
	must(t, err)
	defer conn.Close(ctx)
	must(t, conn.Exec(ctx, sql).Close())
}

// environment drops the user's own libpq variables, which could lead a probe to another server.
func environment(config *pgconn.Config) []string {
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "PG") })
	return append(inherited, "PGHOST="+config.Host, "PGPORT="+strconv.Itoa(int(config.Port)),
		"PGUSER="+config.User, "PGPASSWORD="+config.Password, "PGDATABASE="+config.Database, "TZ=UTC")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
