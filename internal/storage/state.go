package storage

import (
	"encoding/binary"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	iradix "github.com/hashicorp/go-immutable-radix/v2"
	"go.uber.org/zap"

	"qserver/internal/catalog"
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

// byTable is an immutable map, which shares most of its memory with its changed copies. The zero value is empty.
type byTable[T any] struct{ tree *iradix.Tree[T] }

func oidKey(prefix []byte, id types.OID) []byte {
	return binary.BigEndian.AppendUint32(prefix, uint32(id))
}

func (m byTable[T]) get(id types.OID) (value T) {
	if m.tree != nil {
		value, _ = m.tree.Get(oidKey(make([]byte, 0, 4), id))
	}
	return value
}

func (m *byTable[T]) set(id types.OID, value T) {
	if m.tree == nil {
		m.tree = iradix.New[T]()
	}
	m.tree, _, _ = m.tree.Insert(oidKey(nil, id), value)
}

func (m *byTable[T]) remove(id types.OID) {
	if m.tree != nil {
		m.tree, _, _ = m.tree.Delete(oidKey(nil, id))
	}
}

func (m byTable[T]) all() iter.Seq2[types.OID, T] {
	return func(yield func(types.OID, T) bool) {
		if m.tree != nil {
			m.tree.Root().Walk(func(key []byte, value T) bool {
				return !yield(types.OID(binary.BigEndian.Uint32(key)), value)
			})
		}
	}
}

// snapshots counts the readers of each state, and removes a file when no state
// that names it has any. Counting states, not files, keeps a pin O(1).
type snapshots struct {
	latest atomic.Pointer[state]
	logger *zap.Logger

	mu      sync.Mutex
	readers map[int64]int
	retired []retiredFile
	// exported has the pinned states that a transaction may start from, by their commits.
	exported map[int64]*state
}

// retiredFile is a file that the states from its Born up to died name.
type retiredFile struct {
	*disk.File
	died int64
}

// pin returns the latest state, whose files stay until unpin.
func (s *snapshots) pin() *state { return s.pinState(nil) }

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

// publish makes a state the latest, and retires the files that it is the first to lack.
func (s *snapshots) publish(next *state, lost []*disk.File) {
	s.mu.Lock()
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
	s.latest.Store(&state{commit: s.latest.Load().commit})
}
