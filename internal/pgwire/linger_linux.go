package pgwire

import (
	"net"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// lingerTime is the longest that a thread waits for its client, and how soon
	// the client must have spoken the last time for that to be tried.
	lingerTime = 250 * time.Microsecond
	// shortMessageBytes tells a conversation from a load or a long result, whose other goroutines need the cores.
	shortMessageBytes = 2 << 10
)

// lingeringStream keeps a quick conversation on one thread. Left to itself, Go wakes
// a second thread for each request, and another for a write that the kernel interrupts to
// run the client. That costs more than looking up a row. So this stream waits for a brisk
// client, and writes to it, in system calls that Go's scheduler is not told of.
//
// No other goroutine has the core meanwhile, so it waits only while each active connection can have one.
type lingeringStream struct {
	net.Conn
	descriptor syscall.RawConn
	census     *census
	// period is the last in which the connection was counted.
	period  int64
	isBrisk bool

	// The functions are bound once, so that a call allocates nothing.
	await, send func(descriptor uintptr)
	unsent      []byte
}

// lingering returns a stream as it is if it has no descriptor.
func lingering(stream net.Conn, census *census) net.Conn {
	socket, ok := stream.(syscall.Conn)
	if !ok {
		return stream
	}
	descriptor, err := socket.SyscallConn()
	if err != nil {
		return stream
	}
	s := &lingeringStream{Conn: stream, descriptor: descriptor, census: census, await: awaitInput}
	s.send = s.sendSome
	return s
}

func (s *lingeringStream) Read(buffer []byte) (int, error) {
	began := s.census.now()
	if hasCore := s.census.count(began, &s.period); hasCore && s.isBrisk {
		// Whatever ends the wait, the read finds it out.
		_ = s.descriptor.Control(s.await)
	}
	count, err := s.Conn.Read(buffer)
	s.isBrisk = count <= shortMessageBytes && s.census.now()-began < lingerTime
	return count, err
}

func awaitInput(descriptor uintptr) {
	polled, timeout := unix.PollFd{Fd: int32(descriptor), Events: unix.POLLIN}, unix.NsecToTimespec(int64(lingerTime))
	_, _, _ = unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&polled)),
		1, uintptr(unsafe.Pointer(&timeout)), 0, 0, 0)
}

// Write leaves any waiting, and any error, to the ordinary write that takes what is left.
func (s *lingeringStream) Write(data []byte) (int, error) {
	if len(data) == 0 || len(data) > shortMessageBytes {
		return s.Conn.Write(data)
	}
	s.unsent = data
	_ = s.descriptor.Control(s.send)
	rest := s.unsent
	s.unsent = nil
	if len(rest) == 0 {
		return len(data), nil
	}
	count, err := s.Conn.Write(rest)
	return len(data) - len(rest) + count, err
}

// sendSome never blocks, as no socket of Go's does.
func (s *lingeringStream) sendSome(descriptor uintptr) {
	count, _, errno := unix.RawSyscall6(unix.SYS_SENDTO, descriptor,
		uintptr(unsafe.Pointer(&s.unsent[0])), uintptr(len(s.unsent)), unix.MSG_NOSIGNAL, 0, 0)
	if errno == 0 {
		s.unsent = s.unsent[count:]
	}
}
