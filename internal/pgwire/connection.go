package pgwire

import (
	"context"
	"errors"
	"net"
	"sync"
	"time"

	"github.com/jackc/pgproto3/v2"
	"go.uber.org/zap"

	"qserver/internal/engine"
	"qserver/internal/pgerr"
)

// farewellTimeout is how long a connection that is ending waits on a client that does not read.
const farewellTimeout = time.Second

// connection is one client. An error of severity FATAL ends it, and so does the
// end of its socket's life; any other error fails only what is under way.
type connection struct {
	server  *Server
	log     *zap.Logger
	socket  *socket
	in      *frameReader
	out     *frameWriter
	session *engine.Session

	// skipping is set from an error in the extended protocol until the next Sync.
	skipping bool
	// idleTimer runs from ReadyForQuery to the next message, if the session has a limit.
	idleTimer *time.Timer
	copyIn    *copyReader
	encoders  []columnEncoder
	// delivery runs from ReadyForQuery to the next message too, if the session listens and is in no transaction.
	delivery struct {
		stop    chan struct{}
		running sync.WaitGroup
	}
}

func (s *Server) serveConnection(ctx context.Context, stream net.Conn) {
	life, end := context.WithCancelCause(ctx)
	defer end(nil)
	defer context.AfterFunc(life, func() {
		// Deadlines fail only on a closed stream, on which nothing waits.
		_ = stream.SetReadDeadline(time.Now())
		_ = stream.SetWriteDeadline(time.Now().Add(farewellTimeout))
	})()
	c := &connection{
		server: s,
		log:    s.config.Logger.With(zap.Stringer("client", stream.RemoteAddr())),
		socket: &socket{stream: stream, life: life, end: end},
	}
	c.in, c.out = newFrameReader(c.socket), &frameWriter{sink: c.socket}
	if err := c.run(); err != nil {
		c.sayFarewell(err)
	}
	c.socket.pauseWatching()
	_ = c.socket.stream.Close()
}

func (c *connection) run() (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			c.log.Error("connection panicked", zap.Any("panic", cause), zap.Stack("stack"))
			err = fatal(pgerr.InternalError, "internal error: %v", cause)
		}
	}()
	if err := c.logIn(); err != nil || c.session == nil {
		return err
	}
	defer c.session.Close()
	key, err := c.server.admit(c.session)
	if err != nil {
		return err
	}
	defer c.server.dismiss(key)
	defer context.AfterFunc(c.socket.life, func() {
		c.session.Terminate(pgerr.From(context.Cause(c.socket.life)).AsFatal())
	})()
	defer c.stopIdleTimer()
	defer c.stopDelivering()
	c.session.OnTerminate(c.socket.end)

	c.log = c.log.With(zap.Uint32("pid", key.processID))
	c.log.Debug("client logged in")
	c.socket.startWatching()
	c.reportParameters()
	c.out.send(&pgproto3.BackendKeyData{ProcessID: key.processID, SecretKey: key.secret})
	c.ready()
	if err = c.serveMessages(); err != nil {
		c.session.CountAbnormalEnd(err)
	}
	return err
}

func (c *connection) sayFarewell(reason error) {
	if errors.Is(reason, errClientGone) {
		c.log.Debug("client left", zap.Error(reason))
		return
	}
	report := pgerr.From(reason).AsFatal()
	if report.Code != pgerr.AdminShutdown {
		c.log.Warn("connection ended", zap.String("sqlstate", string(report.Code)),
			zap.String("reason", report.Message))
	}
	// The connection ends whether or not the client gets this.
	_ = c.socket.stream.SetWriteDeadline(time.Now().Add(farewellTimeout))
	c.out.send(c.response(report))
	_ = c.out.flush()
}

// serveMessages returns nil when the client says goodbye.
func (c *connection) serveMessages() error {
	for c.socket.life.Err() == nil {
		kind, err := c.in.next()
		c.stopIdleTimer()
		c.stopDelivering()
		if err != nil || kind == frameTerminate {
			return err
		}
		if c.skipping && kind != frameSync {
			continue
		}
		endsBatch := kind == frameSync || kind == frameQuery || kind == frameFunctionCall
		err = c.handle(kind)
		c.copyIn, c.socket.request, c.skipping = nil, nil, err != nil && !endsBatch
		if err != nil {
			report := pgerr.From(err)
			if report.Severity == pgerr.SeverityFatal {
				return report
			}
			c.reportError(report)
		}
		switch {
		case endsBatch:
			c.ready()
		case c.skipping || kind == frameFlush:
			// A failed write ends the socket's life, and so this loop.
			_ = c.out.flush()
		}
	}
	return context.Cause(c.socket.life)
}

func (c *connection) handle(kind byte) error {
	switch kind {
	case frameQuery:
		return c.query()
	case frameParse:
		return c.parse()
	case frameBind:
		return c.bind()
	case frameDescribe:
		return c.describe()
	case frameExecute:
		return c.execute()
	case frameClose:
		return c.close()
	case frameSync:
		return c.session.Sync()
	case frameFunctionCall:
		return c.refuse(pgerr.Unsupported("the function call message"))
	case frameFlush, frameCopyData, frameCopyDone, frameCopyFail:
		// A client goes on sending a COPY for a while after it has failed.
		return nil
	}
	return fatal(pgerr.ProtocolViolation, "invalid frontend message type %d", kind)
}

func (c *connection) reportError(report *pgerr.Error) {
	// Other errors are the client's own affair, and may quote its data or a password.
	switch report.Code[:2] {
	case "XX", "58", "53":
		c.log.Error("statement failed", zap.String("sqlstate", string(report.Code)),
			zap.String("reason", report.Message))
	}
	c.out.send(c.response(report))
}

func (c *connection) reportParameters() {
	for _, parameter := range c.session.ChangedParameters() {
		// A value that the encoding cannot hold is better sent in UTF-8 than not at all.
		_ = c.encodeTexts(&parameter.Value)
		c.out.send(&pgproto3.ParameterStatus{Name: parameter.Name, Value: parameter.Value})
	}
}

func (c *connection) ready() {
	delivers := c.session.Status() == engine.Idle && c.session.Mailbox().IsListening()
	if delivers {
		c.sendNotifications()
	}
	c.reportParameters()
	c.out.send(&pgproto3.ReadyForQuery{TxStatus: byte(c.session.Status())})
	if limit, reason := c.session.IdleLimit(); limit > 0 {
		c.idleTimer = time.AfterFunc(limit, func() { c.socket.end(reason) })
	}
	// A failed write ends the socket's life, which the caller watches.
	_ = c.out.flush()
	if delivers {
		c.startDelivering()
	}
}

func (c *connection) stopIdleTimer() {
	if c.idleTimer != nil {
		c.idleTimer.Stop()
		c.idleTimer = nil
	}
}
