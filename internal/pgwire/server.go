// Package pgwire serves an engine over version 3.0 of PostgreSQL's protocol.
// It knows no SQL: it turns messages into calls on an engine.Session, and as
// that session's engine.Client it turns results back into messages.
//
// Each connection has one goroutine, which reads a message, runs it and writes
// the answer. pgproto3 encodes and decodes messages, but frames are read here,
// under caps, and rows are encoded here, straight from their vectors.
package pgwire

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"encoding/binary"
	"errors"
	"net"
	"sync"
	"time"

	"go.uber.org/zap"

	"qserver/internal/engine"
	"qserver/internal/pgerr"
)

// The limits that a zero field of Config stands for.
const (
	DefaultMaxConnections = 1000
	DefaultLoginTimeout   = time.Minute
)

// ReservedConnections returns how many of a server's places only superusers may take. It leaves others at least one.
func ReservedConnections(maxConnections int) int { return min(3, maxConnections-1) }

// acceptRetryDelay is the pause after a failed accept, as when file descriptors run out.
const acceptRetryDelay = 100 * time.Millisecond

// Config says how to serve. The zero value serves without TLS or logs.
type Config struct {
	// Certificate turns TLS on for clients that ask for it. Its Leaf must be set.
	Certificate *tls.Certificate
	// MaxConnections counts only clients that have logged in, so that others cannot crowd them out.
	// The last ReservedConnections of them are for superusers.
	MaxConnections int
	// LoginTimeout bounds the time from connecting to having logged in.
	LoginTimeout time.Duration
	Logger       *zap.Logger
}

// Server accepts clients for an engine.
type Server struct {
	engine *engine.Engine
	config Config
	tls    *tls.Config
	logins *pendingLogins

	mutex    sync.Mutex
	sessions map[cancelKey]*engine.Session
}

// cancelKey is what a client must present to cancel a session's statement.
type cancelKey struct{ processID, secret uint32 }

// NewServer returns a server for an open engine.
func NewServer(database *engine.Engine, config Config) *Server {
	if config.MaxConnections == 0 {
		config.MaxConnections = DefaultMaxConnections
	}
	if config.LoginTimeout == 0 {
		config.LoginTimeout = DefaultLoginTimeout
	}
	if config.Logger == nil {
		config.Logger = zap.NewNop()
	}
	s := &Server{engine: database, config: config, sessions: map[cancelKey]*engine.Session{}}
	s.logins = newPendingLogins(config.MaxConnections + spareLogins)
	if config.Certificate != nil {
		s.tls = &tls.Config{Certificates: []tls.Certificate{*config.Certificate}, MinVersion: tls.VersionTLS12}
	}
	return s
}

// Serve accepts clients until ctx ends or the listener is closed. It then ends
// every connection with 57P01, and returns once their sessions are closed. Several listeners may be served at once.
func (s *Server) Serve(ctx context.Context, listener net.Listener) {
	var connections sync.WaitGroup
	defer connections.Wait()
	serving, shutDown := context.WithCancelCause(context.WithoutCancel(ctx))
	defer shutDown(fatal(pgerr.AdminShutdown, "terminating connection due to administrator command"))
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	for {
		stream, err := listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			s.config.Logger.Error("could not accept a connection", zap.Error(err))
			s.logins.shedHalf()
			time.Sleep(acceptRetryDelay)
		default:
			connections.Go(func() { s.serveConnection(serving, stream) })
		}
	}
}

// admit gives a session one of the limited places, and its key.
func (s *Server) admit(session *engine.Session) (cancelKey, error) {
	var secret [4]byte
	_, _ = rand.Read(secret[:]) // It never fails.
	key := cancelKey{uint32(session.ID()), binary.BigEndian.Uint32(secret[:])}
	isSuperuser := session.IsSuperuser()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch free := s.config.MaxConnections - len(s.sessions); {
	case free <= 0:
		return cancelKey{}, errTooManyClients
	case free <= ReservedConnections(s.config.MaxConnections) && !isSuperuser:
		return cancelKey{}, fatal(pgerr.TooManyConnections,
			"remaining connection slots are reserved for roles with the SUPERUSER attribute")
	}
	s.sessions[key] = session
	return key, nil
}

func (s *Server) dismiss(key cancelKey) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.sessions, key)
}

// cancel does nothing for a wrong key, and the client is not told.
func (s *Server) cancel(key cancelKey) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if session := s.sessions[key]; session != nil {
		session.Cancel()
	}
}
