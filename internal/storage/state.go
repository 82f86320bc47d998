package storage

import (
	"cmp"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"go.uber.org/zap"

	"qserver/internal/catalog"
	"qserver/internal/catalog/sorted"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/table"
	"qserver/internal/types"
)

// state is all that was committed up to one commit. It never changes once it is published.
type state struct {
	// commit numbers the states. Compactions make states too.
	commit int64
	// catalogs is keyed by database.
	catalogs byTable[*catalog.Catalog]
	tables   byTable[*version]
	// catalogXID is the last transaction to have changed a catalog. No ID above reservedXID is stored.
	catalogXID, reservedXID uint64
}

func emptyState(commit int64) state {
	return state{
		commit: commit, catalogs: newByTable[*catalog.Catalog](), tables: newByTable[*version](),
		catalogXID: types.FrozenXID, reservedXID: types.FrozenXID,
	}
}

// version is a table's rows in some states.
type version struct {
	layer table.Layer
	// nextRow is the ID of the next row to be committed.
	nextRow int64
	// history is the last change to the rows. Compaction does not count as one.
	history    *change
	statistics *statisticsCache
	// old is nil unless some of the table is still in format 1.
	old *oldTable
}

func newVersion() *version {
	return &version{nextRow: 1, history: &change{touched: untouched}, statistics: new(statisticsCache)}
}

// absent stands for a table that a state does not have. Nothing is ever added to it.
var absent = newVersion()

// changedSince reports whether a commit has changed the rows of an earlier version.
func (v *version) changedSince(earlier *version) bool {
	return v.history != earlier.history && (earlier != absent || v.nextRow > 1)
}

func (s *state) version(id types.OID) *version {
	if found := s.tables.get(id); found != nil {
		return found
	}
	return absent
}

// byTable is an immutable map, which shares most of its memory with its changed copies.
type byTable[T any] struct{ entries sorted.Map[types.OID, T] }

func newByTable[T any]() byTable[T] { return byTable[T]{sorted.New[types.OID, T](cmp.Compare)} }

func (m byTable[T]) get(id types.OID) T           { return m.entries.Get(id) }
func (m *byTable[T]) set(id types.OID, value T)   { m.entries = m.entries.With(id, value) }
func (m *byTable[T]) remove(id types.OID)         { m.entries = m.entries.Without(id) }
func (m byTable[T]) all() iter.Seq2[types.OID, T] { return m.entries.All() }

// snapshots counts the readers of each state, and removes a file when no state
// that names it has any. Counting states, not files, keeps a pin O(1).
type snapshots struct {
	latest atomic.Pointer[state]
	logger *zap.Logger

	mu      sync.Mutex
	readers map[int64]int
	retired []retiredFile
	// exported has the pinned states that a transaction may start from, by their commits.
	exported map[int64]moment
	xids     xids
}

// moment is a state, with the transactions that had ended when it was pinned.
type moment struct {
	*state
	ended types.Snapshot
}

// retiredFile is a file that the states from its Born up to died name.
type retiredFile struct {
	*disk.File
	died int64
}

// pin returns the latest state, whose files stay until unpin.
func (s *snapshots) pin() *state { return s.pinState(nil) }

// pinMoment is pin for a snapshot.
func (s *snapshots) pinMoment() moment {
	s.mu.Lock()
	defer s.mu.Unlock()
	pinned := s.latest.Load()
	s.readers[pinned.commit]++
	return moment{pinned, s.xids.ended}
}

// pinState pins a state that is not published yet, or the latest if it is nil.
func (s *snapshots) pinState(pinned *state) *state {
	s.mu.Lock()
	defer s.mu.Unlock()
	if pinned == nil {
		pinned = s.latest.Load()
	}
	s.readers[pinned.commit]++
	return pinned
}

func (s *snapshots) unpin(pinned *state) {
	s.mu.Lock()
	var unused []*disk.File
	s.readers[pinned.commit]--
	if s.readers[pinned.commit] == 0 {
		delete(s.readers, pinned.commit)
		delete(s.exported, pinned.commit)
		unused = s.takeUnused()
	}
	s.mu.Unlock()
	s.remove(unused)
}

// publish makes a state the latest, ends the transaction that made it,
// and retires the files that it is the first to lack.
func (s *snapshots) publish(next *state, xid uint64, lost []*disk.File) {
	s.mu.Lock()
	s.xids.end(xid)
	s.latest.Store(next)
	for _, file := range lost {
		s.retired = append(s.retired, retiredFile{file, next.commit})
	}
	unused := s.takeUnused()
	s.mu.Unlock()
	s.remove(unused)
}

func (s *snapshots) takeUnused() (unused []*disk.File) {
	s.retired = slices.DeleteFunc(s.retired, func(file retiredFile) bool {
		for commit := range s.readers {
			if file.Born <= commit && commit < file.died {
				return false
			}
		}
		unused = append(unused, file.File)
		return true
	})
	return unused
}

// remove deletes files that nothing reads. One that resists is left to the next start.
func (s *snapshots) remove(files []*disk.File) {
	for _, file := range files {
		if err := file.Remove(); err != nil {
			s.logger.Warn("could not remove an unused file", zap.Error(err))
		}
	}
}

// close leaves later readers no tables.
func (s *snapshots) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest.Store(new(emptyState(s.latest.Load().commit)))
}
