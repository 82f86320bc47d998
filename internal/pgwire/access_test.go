package pgwire

import (
	"fmt"
	"io"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

func run(t *testing.T, client *pgconn.PgConn, sql string) {
	t.Helper()
	_, err := client.Exec(t.Context(), sql).ReadAll()
	check(t, err)
}

func TestPasswordsOfRoles(t *testing.T) {
	for _, serverPassword := range []string{"", "top"} {
		server := startServer(t, serverPassword, Config{})
		admin, err := pgconn.Connect(t.Context(), server.url("postgres:top", "sslmode=disable"))
		check(t, err)
		run(t, admin, "create user bi password 'right'; create user stale password 'right' valid until '2001-01-01'; create user open")
		check(t, admin.Close(t.Context()))
		for login, succeeds := range map[string]bool{"bi:right": true, "bi:wrong": false, "bi:top": false, "stale:right": false, "open:any": serverPassword == ""} {
			client, err := pgconn.Connect(t.Context(), server.url(login, "sslmode=disable"))
			if !succeeds {
				wantCode(t, err, "28P01")
				continue
			}
			check(t, err)
			check(t, client.Close(t.Context()))
		}
	}
}

func TestTerminateWakesAnIdleConnection(t *testing.T) {
	server := startServer(t, "", Config{})
	admin := server.connect(t)
	run(t, admin, "create database doomed")
	idle, err := pgconn.Connect(t.Context(), server.url("postgres", "sslmode=disable&dbname=doomed"))
	check(t, err)
	run(t, admin, "drop database doomed with (force)")
	_, err = idle.ReceiveMessage(t.Context())
	wantCode(t, err, "57P01")
}

func TestTimeoutInterruptsACopyFromASilentClient(t *testing.T) {
	client := startServer(t, "", Config{}).connect(t)
	run(t, client, "create table t (x int)")
	run(t, client, "set statement_timeout = 50")
	silent, feed := io.Pipe()
	go func() { _, _ = feed.Write([]byte("1\n")) }()
	defer feed.Close()
	_, err := client.CopyFrom(t.Context(), silent, "copy t from stdin")
	wantCode(t, err, "57014")
}

func TestFiveHundredConnections(t *testing.T) {
	server := startServer(t, "", Config{})
	clients := make([]*pgconn.PgConn, 500)
	for i := range clients {
		clients[i] = server.connect(t)
	}
	run(t, clients[0], "create table t (x int)")
	var results []*pgconn.MultiResultReader
	for i, client := range clients {
		results = append(results, client.Exec(t.Context(), fmt.Sprintf("insert into t values (%d)", i)))
	}
	for _, result := range results {
		check(t, result.Close())
	}
	if count := queryValue(t, clients[0], "select count(distinct x) from t"); count != "500" {
		t.Errorf("got %s rows", count)
	}
}
