package recordstore

import (
	"sync"

	"github.com/cockroachdb/pebble/v2"
)

// scheduler runs Pebble's compactions one at a time, and only between start and a failure. Pebble's own lets one
// begin while Pebble is still opening. If that then fails, as on a full disk, the compaction panics.
type scheduler struct {
	db pebble.DBForCompaction
	// wanted says that Pebble may have a compaction waiting, and finished that the running one has ended.
	wanted, finished chan struct{}
	stop             chan struct{}
	running          sync.WaitGroup
}

func newScheduler() *scheduler {
	return &scheduler{wanted: make(chan struct{}, 1), finished: make(chan struct{}, 1), stop: make(chan struct{})}
}

func (s *scheduler) start(failure func() error) {
	s.running.Go(func() {
		for s.await(s.wanted) {
			for failure() == nil && s.isWaiting() {
				if s.db.Schedule(s) && !s.await(s.finished) {
					return
				}
			}
		}
	})
}

func (s *scheduler) isWaiting() bool {
	waiting, _ := s.db.GetWaitingCompaction()
	return waiting
}

// await reports whether an event came before the stop.
func (s *scheduler) await(event <-chan struct{}) bool {
	select {
	case <-event:
		return true
	case <-s.stop:
		return false
	}
}

// Register implements pebble.CompactionScheduler.
func (s *scheduler) Register(_ int, db pebble.DBForCompaction) { s.db = db }

// Unregister implements pebble.CompactionScheduler.
func (s *scheduler) Unregister() {
	close(s.stop)
	s.running.Wait()
}

// TrySchedule implements pebble.CompactionScheduler. Pebble keeps a refused compaction until it is asked for it.
func (s *scheduler) TrySchedule() (bool, pebble.CompactionGrantHandle) {
	select {
	case s.wanted <- struct{}{}:
	default:
	}
	return false, nil
}

// Done implements pebble.CompactionGrantHandle.
func (s *scheduler) Done() { s.finished <- struct{}{} }

// The rest of those two interfaces is for schedulers that share a machine among several databases.

func (*scheduler) UpdateGetAllowedWithoutPermission()                {}
func (*scheduler) Started()                                          {}
func (*scheduler) MeasureCPU(pebble.CompactionGoroutineKind)         {}
func (*scheduler) CumulativeStats(pebble.CompactionGrantHandleStats) {}
