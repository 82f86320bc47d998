package pgwire

import (
	"encoding/json"
	"flag"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
)

// TestProtocol plays the scripts of testdata/protocol, one connection a file.
// Their answers are PostgreSQL's: -rewrite records them from the server at
// QSERVER_ORACLE_DSN, which should name a scratch database.
//
//	send [until=MessageType] [count=N]
//	Parse {"Query": "select 1"}
//	Sync
func TestProtocol(t *testing.T) {
	url := os.Getenv("QSERVER_ORACLE_DSN")
	if flag.Lookup("rewrite").Value.String() != "true" {
		url = startServer(t, "", Config{}).url("postgres", "sslmode=disable")
	} else if url == "" {
		t.Fatal("-rewrite needs QSERVER_ORACLE_DSN")
	}
	datadriven.Walk(t, "testdata/protocol", func(t *testing.T, path string) {
		client := dial(t, url)
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			until, count := "ReadyForQuery", 1
			d.MaybeScanArgs(t, "until", &until)
			d.MaybeScanArgs(t, "count", &count)
			client.send(t, strings.Split(d.Input, "\n")...)
			return client.receive(t, until, count)
		})
	})
}

// scriptedClient speaks the protocol message by message.
type scriptedClient struct {
	stream   net.Conn
	frontend *pgproto3.Frontend
}

func dial(t *testing.T, url string) *scriptedClient {
	client, err := pgconn.Connect(t.Context(), url)
	check(t, err)
	hijacked, err := client.Hijack()
	check(t, err)
	t.Cleanup(func() { _ = hijacked.Conn.Close() })
	return &scriptedClient{hijacked.Conn, hijacked.Frontend}
}

// send takes lines of a message's name and its fields as JSON. CopyData, and
// Raw with its type byte first, take a quoted string.
func (c *scriptedClient) send(t *testing.T, lines ...string) {
	var encoded []byte
	for _, line := range lines {
		name, fields, _ := strings.Cut(line, " ")
		if text, err := strconv.Unquote(fields); err == nil {
			if name == "CopyData" {
				text = "d" + text
			}
			encoded = append(encoded, text[:1]+withLength(text[1:])...)
			continue
		}
		message := map[string]pgproto3.FrontendMessage{
			"Query": &pgproto3.Query{}, "Parse": &pgproto3.Parse{}, "Bind": &pgproto3.Bind{}, "Describe": &pgproto3.Describe{},
			"Execute": &pgproto3.Execute{}, "Close": &pgproto3.Close{}, "Sync": &pgproto3.Sync{}, "Flush": &pgproto3.Flush{},
			"CopyDone": &pgproto3.CopyDone{}, "CopyFail": &pgproto3.CopyFail{},
		}[name]
		if fields != "" {
			check(t, json.Unmarshal([]byte(fields), message))
		}
		var err error
		encoded, err = message.Encode(encoded)
		check(t, err)
	}
	_, err := c.stream.Write(encoded)
	check(t, err)
}

func (c *scriptedClient) receive(t *testing.T, until string, count int) string {
	var out strings.Builder
	for count > 0 {
		message, err := c.frontend.Receive()
		if err != nil {
			t.Fatalf("%v after:\n%s", err, &out)
		}
		name := strings.TrimPrefix(fmt.Sprintf("%T", message), "*pgproto3.")
		fmt.Fprintln(&out, strings.TrimSpace(name+" "+summarize(message)))
		if name == until {
			count--
		}
	}
	return out.String()
}

func summarize(message pgproto3.BackendMessage) string {
	switch m := message.(type) {
	case *pgproto3.ErrorResponse:
		return m.Severity + " " + m.Code
	case *pgproto3.NoticeResponse:
		return m.Severity + " " + m.Code + " " + m.Message
	case *pgproto3.RowDescription:
		var fields []string
		for _, f := range m.Fields {
			fields = append(fields, fmt.Sprintf("%s(oid=%d size=%d mod=%d format=%d)", f.Name, f.DataTypeOID, f.DataTypeSize, f.TypeModifier, f.Format))
		}
		return strings.Join(fields, " ")
	case *pgproto3.DataRow:
		values := make([]string, len(m.Values))
		for i, value := range m.Values {
			if values[i] = "NULL"; value != nil {
				values[i] = strconv.Quote(string(value))
			}
		}
		return strings.Join(values, " ")
	case *pgproto3.CopyData:
		return strconv.Quote(string(m.Data))
	case *pgproto3.CommandComplete:
		return string(m.CommandTag)
	case *pgproto3.ReadyForQuery:
		return string(m.TxStatus)
	}
	return strings.Trim(fmt.Sprint(message), "&{}")
}
