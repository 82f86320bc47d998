package pgwire

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

func TestClientEncoding(t *testing.T) {
	server := startServer(t, "", Config{})
	plain, l := server.connect(t), server.listen(t, "postgres", "set client_encoding = 'windows-1252'; listen c")
	client := l.PgConn
	same := func(what, got, want string) {
		t.Helper()
		if got != want {
			t.Errorf("%s: got %q, want %q", what, got, want)
		}
	}
	same("reported", client.ParameterStatus("client_encoding"), "WIN1252")
	runSQL(t, client, "create table t (\xe9 text, list text[], doc jsonb, raw bytea)", "insert into t values ('\x80 query')")

	const list = "\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x19\x00\x00\x00\x01\x00\x00\x00\x01\x00\x00\x00\x01\xe9"
	sent := [][]byte{[]byte("\x80 binary"), []byte(list), []byte("\x01\"\xe9\""), {0xe9}}
	binary := []int16{1}
	echoed := client.ExecParams(t.Context(), "insert into t values ($1, $2, $3, $4) returning *", sent, nil, binary, binary).Read()
	check(t, echoed.Err)
	same("column", echoed.FieldDescriptions[0].Name, "\xe9")
	same("binary", string(bytes.Join(echoed.Rows[0], nil)), string(bytes.Join(sent, nil)))
	check(t, client.ExecParams(t.Context(), "insert into t values ($1)", [][]byte{[]byte("\x80 text")}, nil, nil, nil).Read().Err)
	_, err := client.CopyFrom(t.Context(), strings.NewReader("\x80 copy\n"), "copy t (\xe9) from stdin")
	check(t, err)
	same("stored", queryValue(t, plain, "select string_agg(concat(é, list, doc, raw), ',') from t"),
		`€ query,€ binary{é}"é"\xe9,€ text,€ copy`)
	same("text", queryValue(t, client, "select list from t where doc is not null"), "{\xe9}")

	copied := func(sql string) string {
		var out strings.Builder
		_, err := client.CopyTo(t.Context(), &out, sql)
		check(t, err)
		return out.String()
	}
	same("copy", copied("copy (select '\x80') to stdout"), "\x80\n")
	same("copy's own encoding", copied("copy (select '\x80') to stdout (encoding utf8)"), "€\n")
	_, err = client.CopyFrom(t.Context(), strings.NewReader(copied("copy t to stdout binary")), "copy t from stdin binary")
	check(t, err)
	same("binary copy", queryValue(t, plain, "select count(distinct t) || ' of ' || count(*) from t"), "4 of 8")

	refusal, _ := errors.AsType[*pgconn.PgError](client.Exec(t.Context(), "table \xe9").Close())
	same("error", refusal.Message, "relation \"\xe9\" does not exist")
	runSQL(t, plain, "notify c, '日'; notify c, '€'")
	l.want(t, "c:\x80")

	for _, sql := range []string{"select '\x81'", "select chr(26085)", "select chr(26085)::int", `select 1 as U&"\65e5"`} {
		wantCode(t, client.Exec(t.Context(), sql).Close(), "22P05")
	}
	wantCode(t, client.ExecParams(t.Context(), "select array[chr(26085)]", nil, nil, nil, binary).Read().Err, "22P05")
	wantCode(t, client.ExecParams(t.Context(), "select $1::text", [][]byte{{0x81}}, nil, nil, nil).Read().Err, "22P05")
	wantCode(t, client.Exec(t.Context(), "set client_encoding = 'SJIS'").Close(), "0A000")
	same("reset", queryValue(t, client, "reset client_encoding; select chr(26085)"), "日")
}
