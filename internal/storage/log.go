package storage

import (
	"cmp"
	"sync"
	"sync/atomic"
	"time"

	"qserver/internal/pgerr"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/recordstore"
	"qserver/internal/storage/table"
	"qserver/internal/types"
)

// commitLog puts commits in order. Many wait for the disk at once, and yet:
//
//  1. Batches reach the log in the order of their states, since a commit builds its state on head and
//     hands over its batch under one hold of the mutex.
//  2. No reader sees what a power cut could undo, and no file is removed that a restart could need: a state is
//     published only once its batch is durable. The wait is outside the mutex, so concurrent commits share a sync.
//  3. States are published in order, and none after a failure, since each includes all before it. So a commit
//     waits for the outcome of the one before, even if its own batch is empty.
type commitLog struct {
	// mu guards all but closed, which is only set under it.
	mu   sync.Mutex
	head *state
	// headOutcome is that of head's commit, which may still be waiting for its sync.
	headOutcome *outcome
	closed      atomic.Bool
	// tables has an entry for each table that has been written.
	tables map[types.OID]*tableLog
	// dirty has the tables that the compactor has yet to look at in their present form.
	dirty map[types.OID]*tableLog
}

// tableLog is what the compactor needs to know of a table's commits.
type tableLog struct {
	// checkpointBytes is the size of the first record, and laterBytes that of the rest.
	checkpointBytes, laterBytes int
	// busy says that there was a commit since the compactor last looked.
	busy bool
	// retryAt holds off compaction after a failure. If that was a full disk, a DELETE ends the wait.
	retryAt     time.Time
	diskWasFull bool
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
	batch recordstore.Batch
	// gained and lost are the files that the state is the first to have and to lack.
	gained, lost []*disk.File
	// freesSpace lets the commit use part of the reserve, so that a full disk can be cleared.
	freesSpace bool
	// A commit that deletes rows and adds none may do so too, since compaction then frees their space.
	deletesRows, addsRows bool
	// effects are run, under the log's mutex, once the commit is in order.
	effects []func()
	// xid is that of the transaction, if there is one, and published its OnCommit.
	xid       uint64
	published func()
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
	namesNewFiles := !d.batch.Empty() && len(d.gained) > 0
	err = d.batch.Wait()
	if err == nil && namesNewFiles {
		// Should this commit ever be lost, a start must know so, or it would delete these files.
		err = s.records.SyncWatermark()
	}
	<-previous.done
	if result.err = cmp.Or(err, previous.err); result.err != nil {
		return result.err
	}
	s.snapshots.publish(d.state, d.xid, d.lost)
	if d.published != nil {
		d.published()
	}
	s.frontiers.expire(d.commit)
	return nil
}

// order gives a commit its place, and returns the outcome of the one before it.
func (s *Store) order(d *draft, build func(*draft) error, result *outcome) (*outcome, error) {
	l := &s.log
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := s.usable(); err != nil {
		return nil, err
	}
	d.state = new(*l.head)
	d.commit++
	if err := build(d); err != nil {
		return nil, err
	}
	if err := d.deleteLostFiles(); err != nil {
		return nil, err
	}
	if err := s.requireSpace(d); err != nil {
		return nil, err
	}
	// From here the files must stay, whatever happens: the batch may reach the disk.
	for _, file := range d.gained {
		file.Born = d.commit
	}
	if err := d.batch.Apply(); err != nil {
		return nil, err
	}
	for _, effect := range d.effects {
		effect()
	}
	previous := l.headOutcome
	l.head, l.headOutcome = d.state, result
	return previous, nil
}

// usable returns why there can be no more commits, if that is so.
func (s *Store) usable() error {
	if s.log.closed.Load() {
		return pgerr.New(pgerr.AdminShutdown, "the data folder is closed")
	}
	return s.records.Failure()
}

func (s *Store) requireSpace(d *draft) error {
	switch {
	case d.batch.Empty():
		return nil
	case d.freesSpace, d.deletesRows && !d.addsRows:
		return s.folder.RequireLastSpace(d.batch.Len())
	}
	// Pebble writes a batch to its log, and later to a table.
	return s.folder.RequireSpace(2 * d.batch.Len())
}

// close refuses new commits, and waits for those under way.
func (l *commitLog) close() (wasOpen bool) {
	l.mu.Lock()
	wasOpen, last := !l.closed.Swap(true), l.headOutcome
	l.mu.Unlock()
	<-last.done
	return wasOpen
}
