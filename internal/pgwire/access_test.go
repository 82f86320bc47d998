package pgwire

import (
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"time"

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

func TestConnectionsReservedForSuperusers(t *testing.T) {
	server := startServer(t, "", Config{MaxConnections: 5})
	run(t, server.connect(t), "create user app")
	app, err := pgconn.Connect(t.Context(), server.url("app", "sslmode=disable"))
	check(t, err)
	_, err = pgconn.Connect(t.Context(), server.url("app", "sslmode=disable"))
	wantCode(t, err, "53300")
	for range 3 {
		server.connect(t)
	}
	_, err = pgconn.Connect(t.Context(), server.url("postgres", "sslmode=disable"))
	wantCode(t, err, "53300")
	check(t, app.Close(t.Context()))
}

func TestClientsThatNeverLogInAreDisplaced(t *testing.T) {
	server := startServer(t, "", Config{MaxConnections: 1, LoginTimeout: time.Hour})
	var silent []net.Conn
	for range server.logins.limit {
		stream, err := net.Dial("tcp", server.address)
		check(t, err)
		t.Cleanup(func() { _ = stream.Close() })
		// The answer to a request for TLS shows that the server has counted the client.
		_, err = io.WriteString(stream, startupPacket(sslRequestCode, ""))
		check(t, err)
		_, err = stream.Read(make([]byte, 1))
		check(t, err)
		silent = append(silent, stream)
	}
	run(t, server.connect(t), "select 1")
	farewell, err := io.ReadAll(silent[0])
	check(t, err)
	if !strings.Contains(string(farewell), "C53300") {
		t.Errorf("the oldest silent client got %q", farewell)
	}
}

func TestLongUserNameLogsIn(t *testing.T) {
	server, name := startServer(t, "", Config{}), strings.Repeat("u", 70)
	run(t, server.connect(t), "create user "+name+" password 'p'")
	client, err := pgconn.Connect(t.Context(), server.url(name+":p", "sslmode=disable"))
	check(t, err)
	check(t, client.Close(t.Context()))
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
	// Exec waits for a result, and sends no data.
	wantCode(t, client.Exec(t.Context(), "copy t from stdin").Close(), "57014")
	if state := client.TxStatus(); state != 'I' || client.IsClosed() {
		t.Errorf("the connection is in the state %c, or closed", state)
	}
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

func TestHostileStatementsFailAlone(t *testing.T) {
	server := startServer(t, "", Config{})
	hostile, bystander := server.connect(t), server.connect(t)
	nested := func(open, inner, shut string, depth int) string {
		return strings.Repeat(open, depth) + inner + strings.Repeat(shut, depth)
	}
	for _, sql := range []string{
		nested("1+", "1", "", 500_000), nested("(", "1", ")", 200_000),
		"'" + nested("[", "", "]", 1_000_000) + "'::json", "'" + nested("[", "", "]", 1_000_000) + "'::jsonb",
	} {
		result := hostile.Exec(t.Context(), "select "+sql)
		run(t, bystander, "select 1")
		wantCode(t, result.Close(), "54001")
	}
	if found := queryValue(t, hostile, "select 2 in ("+strings.Repeat("1,", 99_999)+"2)"); found != "t" {
		t.Errorf("got %q from a long list", found)
	}
}

func TestClientThatVanishesInACopyLeavesNothingBehind(t *testing.T) {
	server := startServer(t, "", Config{})
	other, vanishing := server.connect(t), server.connect(t)
	run(t, other, "create table t (x int)")
	data, feed := io.Pipe()
	go func() {
		_, _ = feed.Write([]byte(strings.Repeat("1\n", 500_000)))
		_ = vanishing.Conn().Close()
		_ = feed.CloseWithError(io.ErrClosedPipe)
	}()
	if _, err := vanishing.CopyFrom(t.Context(), data, "copy t from stdin"); err == nil {
		t.Fatal("the COPY succeeded")
	}
	server.awaitSessions(1)
	run(t, other, "begin; lock t")
	if count := queryValue(t, other, "select count(*) from t"); count != "0" {
		t.Errorf("%s rows are left", count)
	}
}
