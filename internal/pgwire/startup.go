package pgwire

import (
	"crypto/tls"
	"encoding/binary"
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgproto3/v2"

	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// The codes that open a startup packet.
const (
	protocolVersion3  = 3 << 16
	cancelRequestCode = 1234<<16 | 5678
	sslRequestCode    = 1234<<16 | 5679
	gssRequestCode    = 1234<<16 | 5680
)

// negotiate answers requests for encryption, and returns the first packet that
// is something else. It reads without a buffer, so that bytes which came in
// the clear can never be taken for part of the encrypted stream.
func (c *connection) negotiate() (code uint32, body []byte, err error) {
	answered := map[uint32]bool{}
	for {
		code, body, err = readStartupPacket(c.socket)
		if err != nil || (code != sslRequestCode && code != gssRequestCode) || answered[code] {
			return code, body, err
		}
		answered[code] = true
		if code == sslRequestCode && c.server.tls != nil && c.socket.stream.LocalAddr().Network() != "unix" {
			answered[gssRequestCode] = true
			err = c.startTLS()
		} else {
			_, err = c.socket.Write([]byte{'N'})
		}
		if err != nil {
			return 0, nil, err
		}
	}
}

func (c *connection) startTLS() error {
	if _, err := c.socket.Write([]byte{'S'}); err != nil {
		return err
	}
	secured := tls.Server(c.socket.stream, c.server.tls)
	c.socket.stream = secured
	if err := secured.Handshake(); err != nil {
		return c.socket.lost(err)
	}
	return nil
}

func readStartupPacket(source io.Reader) (code uint32, body []byte, err error) {
	var header [4]byte
	if _, err := io.ReadFull(source, header[:]); err != nil {
		return 0, nil, err
	}
	length := binary.BigEndian.Uint32(header[:])
	if length < 8 || length > maxSmallFrame {
		return 0, nil, fatal(pgerr.ProtocolViolation, "invalid length of startup packet")
	}
	packet := make([]byte, length-4)
	if _, err := io.ReadFull(source, packet); err != nil {
		return 0, nil, err
	}
	return binary.BigEndian.Uint32(packet), packet[4:], nil
}

// startup is what a client asks for in its startup packet.
type startup struct {
	parameters map[string]string
	// needsNegotiation is set if the client asked for more than protocol 3.0.
	needsNegotiation bool
	unknownOptions   []string
}

func parseStartup(version uint32, body []byte) (*startup, error) {
	if version>>16 != protocolVersion3>>16 {
		return nil, fatal(pgerr.FeatureNotSupported, "unsupported frontend protocol %d.%d: server supports 3.0 to 3.0",
			version>>16, version&0xffff)
	}
	// Each name and value ends in a zero byte, and one more ends the list.
	fields := strings.Split(string(body), "\x00")
	count := len(fields) - 2
	if count < 0 || count%2 != 0 || fields[count] != "" || fields[count+1] != "" {
		return nil, fatal(pgerr.ProtocolViolation, "invalid startup packet layout: expected terminator as last byte")
	}
	if !utf8.Valid(body) {
		return nil, fatal(pgerr.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8" in startup packet`)
	}
	request := &startup{parameters: map[string]string{}, needsNegotiation: version != protocolVersion3}
	for i := 0; i < count; i += 2 {
		if name := fields[i]; strings.HasPrefix(name, "_pq_.") {
			request.needsNegotiation, request.unknownOptions = true, append(request.unknownOptions, name)
		} else {
			request.parameters[name] = fields[i+1]
		}
	}
	for _, key := range []string{"user", "database"} {
		// CREATE ROLE and CREATE DATABASE cut a long name in the same way.
		if name, found := request.parameters[key]; found {
			request.parameters[key] = types.ClipName(name)
		}
	}
	if request.parameters["user"] == "" {
		return nil, fatal(pgerr.InvalidAuthorizationSpecification,
			"no PostgreSQL user name specified in startup packet")
	}
	return request, nil
}

// logIn takes a client from its first byte to an open session. It leaves the
// session nil, with no error, for a client that came only to cancel.
func (c *connection) logIn() error {
	timeout := time.AfterFunc(c.server.config.LoginTimeout, func() {
		c.socket.end(fatal(pgerr.QueryCanceled, "canceling authentication due to timeout"))
	})
	defer timeout.Stop()
	defer c.server.logins.add(c.socket)()
	code, body, err := c.negotiate()
	if err != nil {
		return err
	}
	if code == cancelRequestCode {
		if len(body) == 8 {
			c.server.cancel(cancelKey{binary.BigEndian.Uint32(body), binary.BigEndian.Uint32(body[4:])})
		}
		return nil
	}
	request, err := parseStartup(code, body)
	if err != nil {
		return err
	}
	if request.needsNegotiation {
		c.out.negotiateVersion(request.unknownOptions)
	}
	if err := c.authenticate(request.parameters["user"]); err != nil {
		return err
	}
	c.out.send(&pgproto3.AuthenticationOk{})
	c.session, err = c.server.engine.Connect(request.parameters, c)
	return err
}
