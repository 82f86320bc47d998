package pgwire

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"qserver/internal/engine"
)

// endlessQuery announces itself with a first result, and then runs until it is stopped.
const endlessQuery = "select g from generate_series(1, 1000000000000000) g where g <= 20000 or g % 7 = 9"

type testServer struct {
	*Server
	address string
	stop    func()
}

func startServer(t testing.TB, password string, config Config) *testServer {
	t.Helper()
	database, err := engine.Open(engine.Config{DataDir: t.TempDir(), Password: password})
	check(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	server := &testServer{NewServer(database, config), listener.Addr().String(), func() { cancel(); <-stopped }}
	go func() {
		defer close(stopped)
		server.Serve(ctx, listener)
	}()
	t.Cleanup(func() {
		server.stop()
		check(t, database.Close())
	})
	return server
}

func (s *testServer) url(login, options string) string {
	return fmt.Sprintf("postgres://%s@%s/postgres?%s", login, s.address, options)
}

func (s *testServer) connect(t testing.TB) *pgconn.PgConn {
	t.Helper()
	client, err := pgconn.Connect(t.Context(), s.url("postgres", "sslmode=disable"))
	check(t, err)
	t.Cleanup(func() { _ = client.Conn().Close() })
	return client
}

// awaitSessions waits until the server has just so many sessions.
func (s *testServer) awaitSessions(count int) {
	for {
		s.mutex.Lock()
		reached := len(s.sessions) == count
		s.mutex.Unlock()
		if reached {
			return
		}
		time.Sleep(time.Millisecond)
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantCode(t testing.TB, err error, code string) {
	t.Helper()
	var reported *pgconn.PgError
	if !errors.As(err, &reported) || reported.Code != code {
		t.Fatalf("got %v, want SQLSTATE %s", err, code)
	}
}

func queryValue(t testing.TB, client *pgconn.PgConn, sql string) string {
	t.Helper()
	results, err := client.Exec(t.Context(), sql).ReadAll()
	check(t, err)
	return string(results[len(results)-1].Rows[0][0])
}

func startEndlessQuery(t *testing.T, client *pgconn.PgConn) *pgconn.MultiResultReader {
	t.Helper()
	results := client.Exec(t.Context(), endlessQuery)
	if !results.NextResult() || !results.ResultReader().NextRow() {
		t.Fatal(results.Close())
	}
	return results
}

func selfSigned(t *testing.T) *tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour)}
	encoded, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	check(t, err)
	leaf, err := x509.ParseCertificate(encoded)
	check(t, err)
	return &tls.Certificate{Certificate: [][]byte{encoded}, PrivateKey: key, Leaf: leaf}
}

func TestLogin(t *testing.T) {
	server := startServer(t, "sésame", Config{Certificate: selfSigned(t)})
	for _, options := range []string{
		"sslmode=disable", "sslmode=require&channel_binding=disable", "sslmode=require&channel_binding=require",
		"sslmode=disable&max_protocol_version=3.2",
	} {
		client, err := pgconn.Connect(t.Context(), server.url("postgres:s%C3%A9same", options))
		check(t, err)
		if got := queryValue(t, client, "select 1"); got != "1" {
			t.Errorf("%s: got %s", options, got)
		}
		check(t, client.Close(t.Context()))
	}
	for _, login := range []string{"postgres:wrong", "nobody:s%C3%A9same"} {
		_, err := pgconn.Connect(t.Context(), server.url(login, "sslmode=disable"))
		wantCode(t, err, "28P01")
	}
	known, mock := server.engine.Credentials("postgres"), server.engine.Credentials("nobody")
	if mock.Salt == server.engine.Credentials("other").Salt || len(mock.Salt) != len(known.Salt) ||
		mock.Iters != known.Iters {
		t.Errorf("an unknown user stands out: %v beside %v", mock.KeyFactors, known.KeyFactors)
	}
}

func TestStartupSettings(t *testing.T) {
	server := startServer(t, "", Config{})
	client, err := pgconn.Connect(t.Context(), server.url("postgres", `options=-c%20application_name%3Da%5C%20b%20--extra-float-digits%3D2`))
	check(t, err)
	if name, digits := client.ParameterStatus("application_name"), queryValue(t, client, "show extra_float_digits"); name != "a b" || digits != "2" {
		t.Errorf("got application_name %q and extra_float_digits %s", name, digits)
	}
	_, err = pgconn.Connect(t.Context(), server.url("postgres", "no_such_setting=1"))
	wantCode(t, err, "42704")
}

func TestConnectionLimit(t *testing.T) {
	server := startServer(t, "", Config{MaxConnections: 1})
	first := server.connect(t)
	_, err := pgconn.Connect(t.Context(), server.url("postgres", "sslmode=disable"))
	wantCode(t, err, "53300")
	check(t, first.Close(t.Context()))
	server.awaitSessions(0)
	server.connect(t)
}

func TestCancelRequest(t *testing.T) {
	server := startServer(t, "", Config{MaxConnections: 1})
	client := server.connect(t)
	results := startEndlessQuery(t, client)
	check(t, client.CancelRequest(t.Context()))
	wantCode(t, results.Close(), "57014")
	if got := queryValue(t, client, "select 1"); got != "1" {
		t.Errorf("got %s after the cancel", got)
	}
}

func TestVanishedClientLeavesNothingBehind(t *testing.T) {
	server := startServer(t, "", Config{})
	querying := server.connect(t)
	querying.Exec(t.Context(), "select g from generate_series(1, 1000000000000000) g where g % 7 = 9")
	check(t, querying.Conn().Close())
	server.awaitSessions(0)

	copying := dial(t, server.url("postgres", "sslmode=disable"))
	copying.send(t, `Query {"String": "create table t (a int)"}`)
	copying.receive(t, "ReadyForQuery", 1)
	copying.send(t, `Query {"String": "copy t from stdin"}`, `CopyData "1\n2\n"`)
	copying.receive(t, "CopyInResponse", 1)
	check(t, copying.stream.Close())
	server.awaitSessions(0)
	results, err := server.connect(t).Exec(t.Context(), "select a from t").ReadAll()
	check(t, err)
	if rows := results[0].Rows; len(rows) > 0 {
		t.Errorf("an unfinished COPY stored %q", rows)
	}
}

func TestShutdownTellsIdleAndBusyClients(t *testing.T) {
	server := startServer(t, "", Config{})
	idle, results := server.connect(t), startEndlessQuery(t, server.connect(t))
	go server.stop()
	wantCode(t, results.Close(), "57P01")
	_, err := idle.ReceiveMessage(t.Context())
	wantCode(t, err, "57P01")
}

func TestTimeouts(t *testing.T) {
	impatient := startServer(t, "", Config{LoginTimeout: time.Millisecond})
	if got := exchangeRaw(t, impatient.address, "", false); !strings.Contains(got, "C57014") {
		t.Errorf("a silent client got %q", got)
	}
	client := startServer(t, "", Config{}).connect(t)
	_, err := client.Exec(t.Context(), "begin; set idle_in_transaction_session_timeout = 1").ReadAll()
	check(t, err)
	_, err = client.ReceiveMessage(t.Context())
	wantCode(t, err, "25P03")
}

func TestPanicEndsOneConnection(t *testing.T) {
	// With no engine, a login panics.
	server := NewServer(nil, Config{})
	client, stream := net.Pipe()
	go server.serveConnection(t.Context(), stream)
	if got := converse(t, client, startupPacket(protocolVersion3, "user\x00postgres\x00\x00")); !strings.Contains(got, "CXX000") {
		t.Errorf("got %q", got)
	}
}
