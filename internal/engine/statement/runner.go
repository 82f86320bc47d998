// Package statement binds, plans, caches and runs one statement. Portals, DDL, COPY and routines all go through it.
// It knows nothing of protocols or transaction blocks, and reaches its owner only through the Session interface.
//
// A Runner serves one session. Runner.InSnapshot gives some work a Snapshot, which is one statement of storage, and
// repeats the work if storage asks for that. In a Snapshot, a Prepared statement gives its Plan, which is kept while
// its objects and the settings stay the same, and Execute runs that. Runner.Start does all of this for a query or
// a write.
//
// The layers below each see a Snapshot through an adapter of their own: binderCatalog for the binder, connection,
// sequences and advisoryLocks for functions, and writeSchema for writes. Each adapter is one pointer wide, so
// putting it in an interface allocates nothing.
package statement

import (
	"context"
	"sync"
	"sync/atomic"

	"go.uber.org/zap"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/catalog/timescale"
	"qserver/internal/engine/names"
	"qserver/internal/engine/notify"
	"qserver/internal/engine/settings"
	"qserver/internal/executor/memory"
	"qserver/internal/executor/spill"
	"qserver/internal/executor/write"
	"qserver/internal/fileformat"
	"qserver/internal/function"
	"qserver/internal/function/contrib/statements"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/storage"
	"qserver/internal/storage/lock"
	"qserver/internal/types"
)

// Server is what the statements of all sessions share.
type Server struct {
	Store  *storage.Store
	Budget *memory.Budget
	Log    *zap.Logger
	// Version, Files and SpellOption are as in engine.Config.
	Version     string
	Files       *fileformat.Files
	SpellOption func(name, value string) string
	// Statements has the figures of pg_stat_statements.
	Statements *statements.Tracker
}

// Session is all that a statement asks of the connection or the job that runs it.
type Session interface {
	// Context ends when the current request is cancelled.
	Context() context.Context
	// OnCancel holds a function, or nil, that the session calls when it cancels the current request.
	OnCancel() *atomic.Pointer[context.CancelCauseFunc]
	// Clock returns when the transaction and the current request began, each as a timestamptz.
	Clock() (transactionStart, statementStart int64)
	// Request returns the text of the current request, or "" if there is no client. Workers call it concurrently.
	Request() string
	// Transaction returns the open transaction, and Deferred the checks and triggers that it has put off.
	Transaction() *storage.Transaction
	Deferred() *write.Deferred

	// CurrentRow is that of currentof.Host. The catalog tells which partitions a table has.
	CurrentRow(cursor string, table *catalog.Relation, objects *catalog.Catalog) ([]types.Value, error)

	// AutoPartition runs the DDL for a partition that a written row needs.
	AutoPartition(snap *Snapshot, parent *catalog.Relation, bound *catalog.Bound) (*catalog.Relation, error)
	// Administrator runs the DDL that one of TimescaleDB's functions asks for.
	Administrator(snap *Snapshot) timescale.Administrator
	// Inspect returns what the system catalogs show of the server, to a statement that reads them.
	Inspect(snap *Snapshot) system.Server
}

// Runner runs the statements of one session, and keeps what must last from one to the next.
// The session sets the exported fields once. Only Notify and Warn may be called concurrently.
type Runner struct {
	*Server
	Session   Session
	Routines  Routines
	Settings  *settings.State
	Advisory  *lock.Advisory
	Mailbox   *notify.Mailbox
	ProcessID int32
	Endpoints function.Endpoints
	// Database and TemporarySchema are names. The schema need not exist yet.
	Database, TemporarySchema string

	// writes is made when the transaction first needs it. triggerDepth counts the triggers that are running.
	writes       *write.Transaction
	triggerDepth int
	// isRestricted is set within ActAsOwnerOf.
	isRestricted bool

	// body is the innermost that is running, and savepoint the last that a body has begun. Either may be nil.
	body      *Body
	savepoint *Savepoint

	constraints boundConstraints
	random      function.Random
	spillQuota  spill.Quota
	drawn       drawnValues

	// notices are queued for the session's own goroutine to send, since a statement's workers may raise them.
	notices      []*pgerr.Error
	noticesMutex sync.Mutex
}

// Parse reads what the client sent, and passes on the notices that this gives.
func (r *Runner) Parse(sql string) ([]*parser.Statement, error) {
	if r.Settings.Current().BackslashEscapes && parser.HasBareBackslash(sql) {
		return nil, pgerr.Unsupported("a backslash in a string with standard_conforming_strings off").
			WithHint("Write the string as E'...', or load the dump with qserver import.")
	}
	statements, err := parser.Parse(sql)
	if len(statements) > 0 {
		for _, notice := range statements[0].Notices {
			r.Notify(notice)
		}
	}
	return statements, err
}

// Scope returns how the session now finds names in a catalog.
func (r *Runner) Scope(objects *catalog.Catalog) names.Scope {
	values := r.Settings.Current()
	return names.Scope{
		Catalog: objects, Database: r.Database, Role: values.Role(), SessionRole: values.SessionRole(),
		SearchPath: values.SearchPath, TemporarySchema: r.TemporarySchema,
	}
}

// CheckWritable fails in a read-only transaction. The error names what was refused.
func (r *Runner) CheckWritable(what string) error {
	if r.Settings.Modes().ReadOnly {
		return pgerr.New(pgerr.ReadOnlySQLTransaction, "cannot execute %s in a read-only transaction", what)
	}
	return nil
}

// Notify queues a notice, which any goroutine may do.
func (r *Runner) Notify(notice *pgerr.Error) {
	r.noticesMutex.Lock()
	defer r.noticesMutex.Unlock()
	if r.Settings.Current().Sends(notice.Severity) {
		r.notices = append(r.notices, notice)
	}
}

// Warn queues a warning.
func (r *Runner) Warn(code pgerr.Code, format string, args ...any) {
	r.Notify(pgerr.Notice(pgerr.SeverityWarning, code, format, args...))
}

// TakeNotices empties the queue of notices, and returns what it held.
func (r *Runner) TakeNotices() []*pgerr.Error {
	r.noticesMutex.Lock()
	defer r.noticesMutex.Unlock()
	notices := r.notices
	r.notices = nil
	return notices
}
