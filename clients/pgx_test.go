//go:build clients

package clients

import (
	_ "embed"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

//go:embed types.json
var typeSamples []byte

func TestPgx(t *testing.T) {
	server := startServer(t)
	for name, check := range map[string]func(*testing.T, *pgx.Conn){
		"types": checkTypes, "cursors": checkCursors, "copy": checkCopy, "cancel": checkCancel, "reset": checkReset,
	} {
		t.Run(name, func(t *testing.T) {
			config, err := pgx.ParseConfig("")
			must(t, err)
			config.Config = *newDatabase(t, server)
			conn, err := pgx.ConnectConfig(t.Context(), config)
			must(t, err)
			defer conn.Close(t.Context())
			check(t, conn)
		})
	}
}

func expect(t *testing.T, conn *pgx.Conn, sql, want string) {
	t.Helper()
	var got string
	must(t, conn.QueryRow(t.Context(), sql, pgx.QueryExecModeExec).Scan(&got))
	if got != want {
		t.Errorf("%s: got %q, want %q", sql, got, want)
	}
}

// checkTypes sends each value as text, fetches it in each format, and sends that back.
func checkTypes(t *testing.T, conn *pgx.Conn) {
	var samples [][2]string
	must(t, json.Unmarshal(typeSamples, &samples))
	for _, sample := range samples {
		name, text := sample[0], sample[1]
		echo := func(value []byte, in, out int16) []byte {
			result := conn.PgConn().ExecParams(t.Context(), "SELECT $1::"+name, [][]byte{value}, nil, []int16{in}, []int16{out}).Read()
			must(t, result.Err)
			return result.Rows[0][0]
		}
		for _, format := range []int16{pgx.TextFormatCode, pgx.BinaryFormatCode} {
			if got := echo(echo([]byte(text), pgx.TextFormatCode, format), format, pgx.TextFormatCode); string(got) != text {
				t.Errorf("%s in format %d: got %q, want %q", name, format, got, text)
			}
		}
	}
}

func checkCursors(t *testing.T, conn *pgx.Conn) {
	must(t, pgx.BeginFunc(t.Context(), conn, func(tx pgx.Tx) error {
		_, err := tx.Exec(t.Context(), "DECLARE held SCROLL CURSOR WITH HOLD FOR SELECT n FROM numbers ORDER BY n")
		return err
	}))
	expect(t, conn, "FETCH LAST FROM held", "250")
	expect(t, conn, "FETCH PRIOR FROM held", "249")
}

func checkCopy(t *testing.T, conn *pgx.Conn) {
	_, err := conn.CopyFrom(t.Context(), pgx.Identifier{"copied"}, []string{"id", "note"}, pgx.CopyFromRows([][]any{{1, "a,b"}, {2, nil}}))
	must(t, err)
	var out strings.Builder
	_, err = conn.PgConn().CopyTo(t.Context(), &out, "COPY (SELECT * FROM copied ORDER BY id) TO STDOUT (FORMAT csv)")
	must(t, err)
	if want := "1,\"a,b\"\n2,\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func checkCancel(t *testing.T, conn *pgx.Conn) {
	ended := make(chan error, 1)
	go func() {
		_, err := conn.Exec(t.Context(), "SELECT pg_sleep(60)")
		ended <- err
	}()
	for {
		select {
		case err := <-ended:
			if failure, ok := errors.AsType[*pgconn.PgError](err); !ok || failure.Code != "57014" {
				t.Fatalf("got %v, want 57014", err)
			}
			expect(t, conn, "SELECT 1", "1")
			return
		// A request that arrives before the query does nothing, so it is repeated.
		case <-time.After(200 * time.Millisecond):
			must(t, conn.PgConn().CancelRequest(t.Context()))
		}
	}
}

func checkReset(t *testing.T, conn *pgx.Conn) {
	for _, sql := range []string{"SET lock_timeout = '7s'", "CREATE TEMP TABLE scratch (a int)", "PREPARE p AS SELECT 1", "DISCARD ALL", "PREPARE p AS SELECT 2"} {
		_, err := conn.Exec(t.Context(), sql)
		must(t, err)
	}
	expect(t, conn, "SHOW lock_timeout", "0")
	expect(t, conn, "SELECT to_regclass('scratch') IS NULL", "t")
}
