package statement

import (
	"errors"

	"qserver/internal/engine/notify"
	"qserver/internal/engine/settings"
	"qserver/internal/executor/write"
	"qserver/internal/storage"
)

// Restarting repeats some work for as long as storage asks for that. Storage undoes the work's writes,
// and this its other effects, so that none happens twice. Only the values drawn from sequences stay used.
func (r *Runner) Restarting(work func() error) error {
	start := restartPoint{settings: r.Settings.Mark(), advisory: r.Advisory.Mark(), notices: r.queuedNotices()}
	start.deferred, start.mail = *r.Session.Deferred(), r.Mailbox.Mark()
	err := work()
	if !errors.Is(err, storage.ErrRestart) {
		return err
	}
	defer r.Advisory.EndRestart(start.advisory)
	for errors.Is(err, storage.ErrRestart) {
		if err := r.Session.Context().Err(); err != nil {
			return err
		}
		r.restartAt(start)
		err = work()
	}
	return err
}

// restartPoint is how a session stood before some work.
type restartPoint struct {
	settings          settings.Mark
	advisory, notices int
	deferred          write.Deferred
	mail              notify.Mark
}

func (r *Runner) queuedNotices() int {
	r.noticesMutex.Lock()
	defer r.noticesMutex.Unlock()
	return len(r.notices)
}

func (r *Runner) restartAt(point restartPoint) {
	r.Settings.Restore(point.settings)
	r.Advisory.Restart(point.advisory)
	r.Mailbox.RollbackTo(point.mail)
	*r.Session.Deferred() = point.deferred
	r.noticesMutex.Lock()
	defer r.noticesMutex.Unlock()
	r.notices = r.notices[:min(point.notices, len(r.notices))]
}
