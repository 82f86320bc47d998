package pgwire

import (
	"encoding/binary"
	"io"
	"net"
	"strings"
	"testing"
	"testing/iotest"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"qserver/internal/engine"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func withLength(body string) string {
	return string(binary.BigEndian.AppendUint32(nil, uint32(len(body)+4))) + body
}

func startupPacket(code uint32, body string) string {
	return withLength(string(binary.BigEndian.AppendUint32(nil, code)) + body)
}

var login = startupPacket(protocolVersion3, "user\x00postgres\x00\x00")

// converse sends bytes and returns all that the server says until it hangs up.
func converse(t testing.TB, stream net.Conn, input string) string {
	defer stream.Close()
	go func() { _, _ = io.WriteString(stream, input) }()
	return readUntilClosed(t, stream)
}

// readUntilClosed takes a reset for the end too: a server that hangs up on unread input causes one.
func readUntilClosed(t testing.TB, stream net.Conn) string {
	answer, err := io.ReadAll(stream)
	if err != nil {
		t.Log(err)
	}
	return string(answer)
}

func exchangeRaw(t testing.TB, address, input string, hangUp bool) string {
	stream, err := net.Dial("tcp", address)
	check(t, err)
	defer stream.Close()
	if _, err := io.WriteString(stream, input); err == nil && hangUp {
		_ = stream.(*net.TCPConn).CloseWrite()
	}
	return readUntilClosed(t, stream)
}

func TestBadOpenings(t *testing.T) {
	server, guarded := startServer(t, "", Config{}), startServer(t, "secret", Config{})
	ssl, gss := startupPacket(sslRequestCode, ""), startupPacket(gssRequestCode, "")
	for name, test := range map[string]struct {
		server      *testServer
		input, want string
	}{
		"huge startup":       {server, "\x7f\xff\xff\xff", "C08P01"},
		"short startup":      {server, "\x00\x00\x00\x03", "C08P01"},
		"protocol 2":         {server, startupPacket(2<<16, ""), "C0A000"},
		"no terminator":      {server, startupPacket(protocolVersion3, "user\x00postgres\x00"), "C08P01"},
		"no user":            {server, startupPacket(protocolVersion3, "\x00"), "C28000"},
		"replication":        {server, startupPacket(protocolVersion3, "user\x00postgres\x00replication\x00on\x00\x00"), "C0A000"},
		"encryption refused": {server, gss + ssl + login + "X" + withLength(""), "NNR"},
		"asked twice":        {server, ssl + ssl, "C0A000"},
		"newer protocol": {
			server, startupPacket(protocolVersion3+2, "user\x00postgres\x00_pq_.a\x001\x00\x00") + "X" + withLength(""),
			"v" + withLength("\x00\x03\x00\x00\x00\x00\x00\x01_pq_.a\x00"),
		},
		"2 GB query":          {server, login + "Q\x7f\xff\xff\xff", "C08P01"},
		"negative length":     {server, login + "P\xff\xff\xff\xff", "C08P01"},
		"large sync":          {server, login + "S\x00\x10\x00\x00", "C08P01"},
		"unknown type":        {server, login + "?" + withLength(""), "C08P01"},
		"query for password":  {guarded, login + "Q\x3f\x00\x00\x00", "C08P01"},
		"large password":      {guarded, login + "p\x00\x10\x00\x00", "C08P01"},
		"short SASL response": {guarded, login + "p" + withLength("SCRAM-SHA-256\x00"), "C08P01"},
	} {
		if got := exchangeRaw(t, test.server.address, test.input, false); !strings.Contains(got, test.want) {
			t.Errorf("%s: got %q, want %q in it", name, got, test.want)
		}
	}
}

// largestRead notes the largest buffer that it is asked to fill.
type largestRead struct {
	io.Reader
	bytes int
}

func (r *largestRead) Read(buffer []byte) (int, error) {
	r.bytes = max(r.bytes, len(buffer))
	return r.Reader.Read(buffer)
}

func TestMemoryGrowsOnlyAsBytesArrive(t *testing.T) {
	source := &largestRead{Reader: iotest.HalfReader(strings.NewReader("Q\x3f\xff\xff\xff" + strings.Repeat("a", 1<<20)))}
	frames := newFrameReader(source)
	_, err := frames.next()
	check(t, err)
	if _, err := frames.body(); err == nil || source.bytes > 2<<20 {
		t.Errorf("got %v, with a buffer of %d bytes", err, source.bytes)
	}
}

func TestRowsAreEncodedWithoutAllocating(t *testing.T) {
	var encoders []columnEncoder
	for _, column := range []*vector.Vector{
		vector.Of(types.Int8, types.IntValue(-12)), vector.Of(types.Text, types.TextValue("é")),
		vector.Of(types.Float8, types.FloatValue(1.5)), vector.Of(types.Date, types.Null()),
	} {
		encoders = append(encoders, columnEncoder{chooseEncoding(engine.Column{Type: column.Type}), column.Type, column})
	}
	var row []byte
	env := types.DefaultEnv()
	allocations := testing.AllocsPerRun(100, func() { row = appendRow(row[:0], encoders, 0, env) })
	const want = "\x00\x04" + "\x00\x00\x00\x03-12" + "\x00\x00\x00\x02é" + "\x00\x00\x00\x031.5" + "\xff\xff\xff\xff"
	if string(row) != want || allocations != 0 {
		t.Errorf("got %q with %v allocations", row, allocations)
	}
}

// FuzzFrames checks that no bytes, before or after login, cause a panic or an internal error.
func FuzzFrames(f *testing.F) {
	f.Add(false, login+"Q"+withLength("select 1\x00"))
	f.Add(true, "P"+withLength("\x00select $1::int\x00\x00\x00")+
		"B"+withLength("\x00\x00\x00\x01\x00\x01\x00\x01\x00\x00\x00\x04\x00\x00\x00\x07\x00\x00")+
		"D"+withLength("P\x00")+"E"+withLength("\x00\x00\x00\x00\x01")+"C"+withLength("S\x00")+"S"+withLength(""))
	f.Add(true, "Q"+withLength("begin; create table t (a int); copy t from stdin\x00")+"d"+withLength("1\n")+"f"+withLength("no\x00"))
	logger, errorsLogged := observer.New(zap.ErrorLevel)
	server := startServer(f, "", Config{Logger: zap.New(logger)})
	f.Fuzz(func(t *testing.T, loggedIn bool, input string) {
		if loggedIn {
			input = login + input
		}
		exchangeRaw(t, server.address, input, true)
		if entries := errorsLogged.TakeAll(); len(entries) > 0 {
			t.Fatal(entries)
		}
	})
}
