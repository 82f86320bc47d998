package storage

import (
	"cmp"
	"fmt"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"go.uber.org/zap"

	"qserver/internal/pgerr"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/table"
	"qserver/internal/types"
)

// commitLog puts commits in order.
//
// A commit builds its state on head and hands its batch to Pebble under the
// mutex, then waits for the sync outside it, so concurrent commits share one.
// Only then is its state published: no reader sees what a power cut could undo.
type commitLog struct {
	mu   sync.Mutex
	head *state
	// headOutcome is that of head's commit, which may still be waiting for its sync.
	headOutcome *outcome
	closed      bool
	// failure is set for good when Pebble fails, since what its log holds is then unknown.
	failure error
	// tables has an entry for each table that has been written.
	tables map[types.OID]*tableLog
	// unsettled has the tables that the compactor has yet to look at in their present form.
	unsettled map[types.OID]*tableLog
}

// tableLog is what the compactor needs to know of a table's commits.
type tableLog struct {
	// checkpointBytes is the size of the first record, and laterBytes that of the rest.
	checkpointBytes, laterBytes int
	// busy says that there was a commit since the compactor last looked.
	busy bool
	// retryAt holds off compaction after a failure.
	retryAt time.Time
	// While a compaction runs, since gathers the commits that it has not seen. A replacement sets it to nil.
	since *table.Layer
}

func (l *commitLog) table(id types.OID) *tableLog {
	if l.tables[id] == nil {
		l.tables[id] = new(tableLog)
	}
	return l.tables[id]
}

// draft is a commit being built.
type draft struct {
	*state
	batch *pebble.Batch
	// gained and lost are the files that the state is the first to have and to lack.
	gained, lost []*disk.File
	// freesSpace lets the commit use part of the reserve, so that a full disk can be cleared.
	freesSpace bool
	// effects are run, under the log's mutex, once the commit is in order.
	effects []func()
}

// swapFiles notes that a table reads the files after in place of those before.
func (d *draft) swapFiles(before, after map[int64]*disk.File) {
	for id, file := range before {
		if after[id] == nil {
			d.lost = append(d.lost, file)
		}
	}
	for id, file := range after {
		if before[id] == nil {
			d.gained = append(d.gained, file)
		}
	}
}

// outcome is how a commit ended. err is set before done is closed.
type outcome struct {
	done chan struct{}
	err  error
}

// commit makes the state that build drafts durable, and then the latest.
func (s *Store) commit(build func(*draft) error) error {
	d := &draft{batch: s.records.NewBatch()}
	result := &outcome{done: make(chan struct{})}
	defer close(result.done)
	previous, err := s.order(d, build, result)
	if err != nil {
		return err
	}
	if !d.batch.Empty() {
		err = d.batch.SyncWait()
	}
	<-previous.done
	if err = cmp.Or(err, previous.err, d.batch.Close()); err != nil {
		s.log.mu.Lock()
		defer s.log.mu.Unlock()
		result.err = s.fail(err)
		return result.err
	}
	s.snapshots.publish(d.state, d.lost)
	return nil
}

// order gives a commit its place, and returns the outcome of the one before it.
func (s *Store) order(d *draft, build func(*draft) error, result *outcome) (*outcome, error) {
	l := &s.log
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.usable(); err != nil {
		return nil, err
	}
	d.state = new(*l.head)
	d.commit++
	if err := build(d); err != nil {
		return nil, err
	}
	if err := s.requireSpace(d); err != nil {
		return nil, err
	}
	// From here the files must stay, whatever happens: the batch may reach the disk.
	for _, file := range d.gained {
		file.Born = d.commit
	}
	if err := writeBatch(s.records, d.batch); err != nil {
		return nil, s.fail(err)
	}
	for _, effect := range d.effects {
		effect()
	}
	previous := l.headOutcome
	l.head, l.headOutcome = d.state, result
	return previous, nil
}

func (l *commitLog) usable() error {
	if l.closed {
		return pgerr.New(pgerr.AdminShutdown, "the data folder is closed")
	}
	return l.failure
}

func (s *Store) requireSpace(d *draft) error {
	switch {
	case d.batch.Empty():
		return nil
	case d.freesSpace:
		return s.folder.RequireLastSpace(d.batch.Len())
	}
	// Pebble writes a batch to its log, and later to a table.
	return s.folder.RequireSpace(2 * d.batch.Len())
}

// writeBatch hands a batch to Pebble, which panics where it cannot write.
func writeBatch(records *pebble.DB, batch *pebble.Batch) (err error) {
	if batch.Empty() {
		return nil
	}
	defer func() {
		if recovered := recover(); recovered != nil {
			if err, _ = recovered.(error); err == nil {
				err = fmt.Errorf("%v", recovered)
			}
		}
	}()
	return records.ApplyNoSyncWait(batch, pebble.Sync)
}

// fail stops all further commits. The log's mutex is held.
func (s *Store) fail(err error) error {
	if s.log.failure == nil {
		s.log.failure = pgerr.From(disk.Failure(err, "write commit log in", s.folder.RecordsPath())).
			WithHint("The server is read-only until it is restarted.")
		s.logger.Error("commit log failed; refusing writes until restart", zap.Error(err))
	}
	return s.log.failure
}

// close refuses new commits, and waits for those under way.
func (l *commitLog) close() (wasOpen bool, failure error) {
	l.mu.Lock()
	wasOpen, l.closed = !l.closed, true
	last := l.headOutcome
	l.mu.Unlock()
	<-last.done
	l.mu.Lock()
	defer l.mu.Unlock()
	return wasOpen, l.failure
}
