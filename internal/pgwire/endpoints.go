package pgwire

import (
	"net"
	"net/netip"
)

// Endpoints implements engine.Remote.
func (c *connection) Endpoints() (client, server netip.AddrPort) {
	return endpoint(c.socket.stream.RemoteAddr()), endpoint(c.socket.stream.LocalAddr())
}

func endpoint(address net.Addr) netip.AddrPort {
	if tcp, ok := address.(*net.TCPAddr); ok {
		return tcp.AddrPort()
	}
	return netip.AddrPort{}
}
