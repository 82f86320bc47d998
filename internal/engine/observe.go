package engine

import (
	"time"

	"go.uber.org/zap"

	"qserver/internal/engine/jobs"
	"qserver/internal/engine/password"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

// maxLoggedBytes is how much of a statement a log line has.
const maxLoggedBytes = 8 << 10

// Observer is told of the work of all sessions, concurrently.
type Observer interface {
	// Ran reports a Query or an Execute, whether or not it failed.
	Ran(took time.Duration)
	Failed(code pgerr.Code)
	// JobEnded reports a run of a background job, with its error if it failed.
	JobEnded(kind jobs.Kind, err error)
}

// Load is what an engine is doing at one moment.
type Load struct{ Sessions, LockWaiters, MemoryReserved, MemoryLimit int64 }

// Load returns the present load.
func (e *Engine) Load() Load {
	return Load{
		Sessions: int64(len(e.sessions.all())), LockWaiters: int64(e.store.LockWaiters()),
		MemoryReserved: e.budget.Used(), MemoryLimit: e.memoryLimit,
	}
}

// Health returns why a write would be refused: the engine is closed, its records have failed, or the disk is full.
func (e *Engine) Health() error { return e.store.Health() }

// observe reports a statement as it ends, and logs it if it was slow. Its arguments are never logged.
func (s *Session) observe(sql string, start time.Time) {
	took, values := time.Since(start), s.settings.Current()
	if s.engine.observer != nil {
		s.engine.observer.Ran(took)
	}
	if values.SlowStatement >= 0 && took >= values.SlowStatement {
		s.engine.log.Info("slow statement", zap.Int32("pid", s.id),
			zap.String("user", s.rights().Name), zap.String("database", s.database),
			zap.Duration("took", took), zap.String("statement", password.Redact(parser.ClipName(sql, maxLoggedBytes))))
	}
}
