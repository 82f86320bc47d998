//go:build !linux

package pgwire

import "net"

func lingering(stream net.Conn, _ *census) net.Conn { return stream }
