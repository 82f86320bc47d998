package pgwire

import (
	"context"
	"errors"
	"net"
	"os"
	"time"

	"qserver/internal/pgerr"
)

const (
	// watchDelay is how long a connection works before its socket is watched.
	watchDelay = 50 * time.Millisecond
	// maxReadAhead is how much of a pipeline the watcher holds.
	maxReadAhead = 256 << 10
)

// errClientGone ends a connection that has no one left to tell.
var errClientGone = errors.New("connection to client lost")

// socket is a client's stream, tied to the life of its connection: a failed
// read or write ends that life, and its end makes reads fail with the cause.
//
// Only a read can tell that a client has vanished, and a connection that runs
// a statement does not read. So when no Read has come for watchDelay, a watcher
// reads ahead until the next one. Short statements thus cost no goroutine.
type socket struct {
	stream net.Conn
	life   context.Context
	end    context.CancelCauseFunc

	watcher *time.Timer
	armed   bool
	// watched gets a value each time that the watcher returns.
	watched chan struct{}
	ahead   []byte
	// request, while it is set, makes a read give up as it ends, and leaves the connection alive.
	request context.Context
}

// startWatching is called once, after login, when the stream is final.
func (s *socket) startWatching() {
	s.watched = make(chan struct{}, 1)
	s.watcher, s.armed = time.AfterFunc(watchDelay, s.watch), true
}

func (s *socket) watch() {
	defer func() { s.watched <- struct{}{} }()
	chunk := make([]byte, 4096)
	for len(s.ahead) < maxReadAhead {
		count, err := s.stream.Read(chunk)
		s.ahead = append(s.ahead, chunk[:count]...)
		if err != nil {
			if !errors.Is(err, os.ErrDeadlineExceeded) {
				_ = s.lost(err)
			}
			return
		}
	}
}

// pauseWatching returns once the watcher is not running.
func (s *socket) pauseWatching() {
	if s.armed && !s.watcher.Stop() {
		// A deadline fails only on a closed stream, which stops the watcher too.
		_ = s.stream.SetReadDeadline(time.Now())
		<-s.watched
		_ = s.stream.SetReadDeadline(time.Time{})
	}
	s.armed = false
}

func (s *socket) Read(buffer []byte) (count int, err error) {
	s.pauseWatching()
	switch {
	case s.life.Err() != nil:
		return 0, context.Cause(s.life)
	case len(s.ahead) > 0:
		count = copy(buffer, s.ahead)
		s.ahead = s.ahead[count:]
	default:
		// TLS may report the end along with the last bytes; the next read repeats it.
		count, err = s.readStream(buffer)
		if count == 0 && err != nil {
			if errors.Is(err, os.ErrDeadlineExceeded) && s.request != nil && s.request.Err() != nil {
				return 0, context.Cause(s.request)
			}
			return 0, s.lost(err)
		}
	}
	if s.watcher != nil {
		s.armed = true
		s.watcher.Reset(watchDelay)
	}
	return count, nil
}

func (s *socket) readStream(buffer []byte) (int, error) {
	if s.request == nil {
		return s.stream.Read(buffer)
	}
	woken := make(chan struct{})
	stop := context.AfterFunc(s.request, func() {
		_ = s.stream.SetReadDeadline(time.Now())
		close(woken)
	})
	count, err := s.stream.Read(buffer)
	if !stop() {
		<-woken
		_ = s.stream.SetReadDeadline(time.Time{})
	}
	return count, err
}

func (s *socket) Write(data []byte) (int, error) {
	count, err := s.stream.Write(data)
	if err != nil {
		return count, s.lost(err)
	}
	return count, nil
}

// lost ends the connection, and returns the first reason that it had to end.
func (s *socket) lost(err error) error {
	// The cause is not wrapped, so that a broken COPY is never taken for io.EOF.
	s.end(fatal(pgerr.ConnectionFailure, "%w: %s", errClientGone, err.Error()))
	return context.Cause(s.life)
}
