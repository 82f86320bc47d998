package engine

import (
	"errors"

	"qserver/internal/engine/settings"
	"qserver/internal/storage"
)

// restarting repeats some work for as long as storage asks for that. Storage undoes the work's writes,
// and this its other effects, so that none happens twice. Only the values drawn from sequences stay used.
func (s *Session) restarting(work func() error) error {
	start := restartPoint{settings: s.settings.Mark(), advisory: s.advisory.Mark(), notices: s.queuedNotices()}
	err := work()
	if !errors.Is(err, storage.ErrRestart) {
		return err
	}
	defer s.advisory.EndRestart(start.advisory)
	for errors.Is(err, storage.ErrRestart) {
		if err := s.interrupts.ctx.Err(); err != nil {
			return err
		}
		s.restartAt(start)
		err = work()
	}
	return err
}

// restartPoint is how a session stood before some work.
type restartPoint struct {
	settings          settings.Mark
	advisory, notices int
}

func (s *Session) queuedNotices() int {
	s.noticesMutex.Lock()
	defer s.noticesMutex.Unlock()
	return len(s.notices)
}

func (s *Session) restartAt(point restartPoint) {
	s.settings.Restore(point.settings)
	s.advisory.Restart(point.advisory)
	s.noticesMutex.Lock()
	defer s.noticesMutex.Unlock()
	s.notices = s.notices[:min(point.notices, len(s.notices))]
}
