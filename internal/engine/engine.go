// Package engine runs SQL for connections. It holds each one's settings,
// transaction, prepared statements and portals, and gives each statement to
// the package that runs it. The server and the programs that embed
// qserver use the same API: Open an Engine, Connect a Client, and call Query.
//
// Every statement takes one path, whichever protocol brought it. Its text
// becomes a prepared statement; that and some arguments make a portal; and the
// portal starts a command, whose rows are read through a cursor. Package
// statement plans and runs whatever touches data, for ddl, copying and routine too.
package engine

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"go.uber.org/zap"

	"qserver/internal/engine/jobs"
	"qserver/internal/engine/notify"
	"qserver/internal/engine/password"
	"qserver/internal/engine/settings"
	"qserver/internal/engine/statement"
	"qserver/internal/executor/memory"
	"qserver/internal/fileformat"
	"qserver/internal/function/contrib/statements"
	"qserver/internal/parser"
	"qserver/internal/storage"
	"qserver/internal/storage/cache"
)

// The user and the database that every data folder has.
const (
	Superuser       = "postgres"
	DefaultDatabase = "postgres"
)

// Config says how to open an engine.
type Config struct {
	// DataDir is the data folder, which is created if it is missing. With none, data is kept in memory.
	DataDir string
	// Temporary says that the data folder is to be removed at the end, so that nothing in it need be durable.
	Temporary bool
	// Password is the superuser's. With none, roles that have no password are trusted.
	Password string
	// MemoryLimit bounds the memory of all statements together, in bytes. Zero sets no bound.
	MemoryLimit int64
	// Version is qserver's own, for version().
	Version string
	// Files are those that a superuser's statements may name, less the data folder. With none, they may name none.
	Files *fileformat.Files
	// SpellOption writes a file reader's option in a hint, for a user who does not give it in SQL. It may be nil.
	SpellOption func(name, value string) string
	// Facts are the values of the settings that describe the server, such as port, or that it starts connections with.
	Facts map[string]string
	// Interrupt ends an upgrade of the data folder early, and so fails Open. It may be nil.
	Interrupt context.Context
	// Logger may be nil.
	Logger *zap.Logger
	// Observer may be nil.
	Observer Observer
	// Replicator may be nil. No subscription can then connect.
	Replicator Replicator
}

// Engine is an open data folder. Its methods may be called concurrently.
type Engine struct {
	store    *storage.Store
	budget   *memory.Budget
	defaults *settings.Values
	sessions *openSessions
	hub      *notify.Hub
	files    *fileformat.Files
	log      *zap.Logger

	// serverVerifier returns the verifier of Config.Password. It is nil if there is none.
	serverVerifier func() string
	loginSecret    func() string

	// server is what statements see of the engine.
	server statement.Server

	memoryLimit int64
	observer    Observer
	tracking    tracking
	counters    countersByDatabase

	jobs       jobs.Scheduler
	background background
	replicator Replicator

	lastSessionID atomic.Int32
	// started is a timestamptz.
	started int64
}

// Open opens a data folder.
func Open(config Config) (_ *Engine, err error) {
	e := &Engine{
		budget: memory.NewBudget(config.MemoryLimit), files: config.Files, sessions: newOpenSessions(),
		memoryLimit: config.MemoryLimit, observer: config.Observer, started: now(),
		log: cmp.Or(config.Logger, zap.NewNop()), replicator: config.Replicator,
		hub: notify.NewHub(notifyCapacity(config.MemoryLimit)),
	}
	e.loginSecret = sync.OnceValue(e.loadLoginSecret)
	if config.Password != "" {
		if err := password.Check(config.Password); err != nil {
			return nil, err
		}
		e.serverVerifier = sync.OnceValue(func() string {
			return password.Salted(config.Password, e.saltOf(Superuser))
		})
	}
	if e.defaults, err = settings.Defaults(config.Facts); err != nil {
		return nil, err
	}
	if config.MemoryLimit > 0 {
		cache.SetLimit(config.MemoryLimit / 4)
	}
	options := storage.Options{
		Logger: e.log, InMemory: config.DataDir == "", Temporary: config.Temporary, BufferBytes: config.MemoryLimit / 4,
		Interrupt: config.Interrupt, Respell: parser.SpellOutAliases,
	}
	if e.store, err = storage.Open(config.DataDir, options); err != nil {
		return nil, err
	}
	e.server = statement.Server{
		Store: e.store, Budget: e.budget, Log: e.log, Version: cmp.Or(config.Version, "devel"),
		Files: e.files, SpellOption: config.SpellOption,
		Statements: statements.NewTracker(),
	}
	e.reviewTracking()
	e.jobs.List, e.jobs.Ended = e.listJobs, e.jobEnded
	e.files.Exclude(config.DataDir, e.store.Subfolders()...)
	return e, nil
}

// Close ends the background work, and closes the data folder. Every client's session must have been closed.
func (e *Engine) Close() error {
	e.background.end()
	return e.store.Close()
}
