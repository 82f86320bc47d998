package lock

import (
	"qserver/internal/function"
	"qserver/internal/types"
)

// Entry is a lock that an owner holds or waits for.
type Entry struct {
	Party
	// Object is what is locked, unless Advisory is set.
	Object   types.OID
	Advisory *function.AdvisoryLock
	// Mode is 0 for a wait for rows or keys. Those that are held are not listed.
	Mode Mode
	// Blockers are the processes that the owner waits for, and nil for a lock that it holds.
	Blockers []int32
}

// Party says whose an owner's locks are.
type Party struct {
	Process  int32
	Database types.OID
}

// Entries lists the locks as they are at one moment, in no order.
func (m *Manager) Entries() (entries []Entry) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, target := range m.objects {
		entries = target.appendEntries(entries)
	}
	for _, target := range m.advisory {
		entries = target.appendEntries(entries)
	}
	return entries
}

func (target *object) appendEntries(entries []Entry) []Entry {
	entry := Entry{Object: target.id}
	if key := target.advisory; key != nil {
		entry.Advisory = &function.AdvisoryLock{Key: key.key, IsPair: key.isPair}
	}
	for owner, held := range target.holdings {
		for mode := AccessShare; mode <= AccessExclusive; mode++ {
			if held.modes&mode.set() != 0 {
				entry.Party, entry.Mode = owner.Party, mode
				entries = append(entries, entry)
			}
		}
	}
	for _, waiting := range target.queue {
		entry.Party, entry.Mode, entry.Blockers = waiting.owner.Party, waiting.mode, []int32{}
		for _, blocker := range waiting.blockers(true) {
			entry.Blockers = append(entry.Blockers, blocker.Process)
		}
		entries = append(entries, entry)
	}
	return entries
}

var modeNames = [...]string{
	AccessShare: "AccessShareLock", RowShare: "RowShareLock",
	RowExclusive: "RowExclusiveLock", ShareUpdateExclusive: "ShareUpdateExclusiveLock",
	Share: "ShareLock", ShareRowExclusive: "ShareRowExclusiveLock",
	Exclusive: "ExclusiveLock", AccessExclusive: "AccessExclusiveLock",
}

// String returns the name that pg_locks has for the mode.
func (m Mode) String() string { return modeNames[m] }
