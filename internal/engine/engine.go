// Package engine runs SQL for connections. It holds each one's settings,
// transaction, prepared statements and portals, and takes a statement through
// parsing, planning and execution. The server and the programs that embed
// qserver use the same API: Open an Engine, Connect a Client, and call Query.
package engine

import (
	"time"

	"github.com/xdg-go/scram"
	"go.uber.org/zap"

	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// The user and the database that every data folder has.
const (
	Superuser       = "postgres"
	DefaultDatabase = "postgres"
)

// Config says how to open an engine.
type Config struct {
	// DataDir is the data folder, which is created if it is missing.
	DataDir string
	// Password is the superuser's. With none, clients are trusted.
	Password string
	// MemoryLimit bounds the memory of all statements together, in bytes. Zero sets no bound.
	MemoryLimit int64
	// Version is qserver's own, for version().
	Version string
	// Logger may be nil.
	Logger *zap.Logger
}

// Engine is an open data folder. Its methods may be called concurrently.
type Engine struct {
	verifier *scram.StoredCredentials
}

// Open opens a data folder.
func Open(config Config) (*Engine, error) {
	e := &Engine{}
	if config.Password != "" {
		verifier, err := newVerifier(config.Password)
		if err != nil {
			return nil, err
		}
		e.verifier = &verifier
	}
	return e, nil
}

// Close closes the data folder. Every session must have been closed.
func (e *Engine) Close() error { return nil }

// Connect starts a session for a client that has authenticated. The parameters
// are those of the protocol's startup message: user, database, options, and settings by name.
func (e *Engine) Connect(parameters map[string]string, client Client) (*Session, error) {
	return nil, pgerr.Unsupported("connecting")
}

// Session is one connection's state. Only ID, Cancel and Terminate may be called concurrently.
//
// Every error is a *pgerr.Error, and has already failed the transaction. One
// with the severity FATAL ends the session: the caller reports it and calls Close.
type Session struct{}

// ID returns the session's process ID, as pg_backend_pid gives it.
func (s *Session) ID() int32 { return 0 }

// Close rolls back what is unfinished and ends the session.
func (s *Session) Close() {}

// Cancel cancels the running statement, if there is one.
func (s *Session) Cancel() {}

// Terminate makes the running statement, and any later one, fail with a reason whose severity is FATAL.
func (s *Session) Terminate(reason *pgerr.Error) {}

// Query runs a string of statements, as the simple protocol does.
func (s *Session) Query(sql string) error { return nil }

// Prepare parses one statement. A parameter whose OID is zero or left out has its type inferred.
func (s *Session) Prepare(name, sql string, params []types.OID) error { return nil }

// DescribeStatement describes a prepared statement.
func (s *Session) DescribeStatement(name string) (Description, error) { return Description{}, nil }

// Bind makes a portal of a prepared statement. binaryResults has no entries for
// text throughout, one for all columns, or one for each.
func (s *Session) Bind(portal, statement string, arguments []Argument, binaryResults []bool) error {
	return nil
}

// DescribePortal describes a portal or a cursor.
func (s *Session) DescribePortal(name string) (Description, error) { return Description{}, nil }

// Execute runs a portal for at most limit rows, or for all if limit is not
// positive. A portal that stops at the limit is suspended, and Complete is not called.
func (s *Session) Execute(portal string, limit int) (suspended bool, err error) { return false, nil }

// CloseStatement drops a prepared statement, which need not exist.
func (s *Session) CloseStatement(name string) {}

// ClosePortal drops a portal, which need not exist.
func (s *Session) ClosePortal(name string) {}

// Sync ends a batch of extended-protocol calls, and commits it unless BEGIN has opened a block.
func (s *Session) Sync() error { return nil }

// Fail fails the transaction for an error that arose outside the session, such as a malformed message.
func (s *Session) Fail() {}

// Status returns the state of the transaction.
func (s *Session) Status() TransactionStatus { return Idle }

// ChangedParameters returns the reported settings that have changed since the last call, and at first all of them.
func (s *Session) ChangedParameters() []Parameter { return nil }

// Env returns the settings that decide how values are written. It is good until the next statement starts.
func (s *Session) Env() *types.Env { return types.DefaultEnv() }

// IdleLimit returns how long the client may now stay silent, or 0 for no limit,
// and the FATAL error with which to end the session after that.
func (s *Session) IdleLimit() (time.Duration, *pgerr.Error) { return 0, nil }
