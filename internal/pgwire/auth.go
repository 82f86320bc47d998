package pgwire

import (
	"crypto/tls"
	"crypto/x509"
	"slices"

	"github.com/jackc/pgproto3/v2"
	"github.com/xdg-go/scram"

	"qserver/internal/pgerr"
)

const (
	mechanismSCRAM     = "SCRAM-SHA-256"
	mechanismSCRAMPlus = "SCRAM-SHA-256-PLUS"
)

// channelBinding returns what ties an exchange to this connection's TLS
// certificate, or the zero value if there is nothing to tie it to.
func (c *connection) channelBinding() scram.ChannelBinding {
	if _, secured := c.socket.stream.(*tls.Conn); !secured {
		return scram.ChannelBinding{}
	}
	// The library takes the client's view, in which the certificate is the peer's.
	view := &tls.ConnectionState{PeerCertificates: []*x509.Certificate{c.server.config.Certificate.Leaf}}
	binding, err := scram.NewTLSServerEndpointBinding(view)
	if err != nil {
		return scram.ChannelBinding{}
	}
	return binding
}

// authenticate runs a SCRAM exchange, if the user needs a password.
func (c *connection) authenticate(user string) error {
	credentials := c.server.engine.Credentials(user)
	if credentials == nil {
		return nil
	}
	binding, mechanisms := c.channelBinding(), []string{mechanismSCRAM}
	if binding.IsSupported() {
		mechanisms = []string{mechanismSCRAMPlus, mechanismSCRAM}
	}
	var first pgproto3.SASLInitialResponse
	if err := c.challenge(&pgproto3.AuthenticationSASL{AuthMechanisms: mechanisms}, &first); err != nil {
		return err
	}
	if !slices.Contains(mechanisms, first.AuthMechanism) {
		return fatal(pgerr.ProtocolViolation, "client selected an invalid SASL authentication mechanism")
	}
	// The name inside the exchange is ignored, as in PostgreSQL; libpq leaves it empty.
	server, err := scram.SHA256.NewServer(func(string) (scram.StoredCredentials, error) { return *credentials, nil })
	if err != nil {
		return err
	}
	exchange := server.NewConversationWithChannelBinding(binding)
	if first.AuthMechanism == mechanismSCRAMPlus {
		exchange = server.NewConversationWithChannelBindingRequired(binding)
	}
	// The library's errors quote the client's messages, so they are not passed on.
	reply, err := exchange.Step(string(first.Data))
	if err != nil {
		return fatal(pgerr.ProtocolViolation, "malformed SCRAM message")
	}
	var final pgproto3.SASLResponse
	if err := c.challenge(&pgproto3.AuthenticationSASLContinue{Data: []byte(reply)}, &final); err != nil {
		return err
	}
	if reply, err = exchange.Step(string(final.Data)); err != nil || !exchange.Valid() {
		return fatal(pgerr.InvalidPassword, `password authentication failed for user "%s"`, user)
	}
	c.out.send(&pgproto3.AuthenticationSASLFinal{Data: []byte(reply)})
	return nil
}

// challenge sends one step of the exchange and reads the answer.
func (c *connection) challenge(question pgproto3.BackendMessage, answer pgproto3.FrontendMessage) error {
	c.out.send(question)
	if err := c.out.flush(); err != nil {
		return err
	}
	kind, err := c.in.next()
	if err != nil {
		return err
	}
	if kind != framePassword {
		return fatal(pgerr.ProtocolViolation, "expected SASL response, got message type %d", kind)
	}
	return c.in.decode(answer)
}
