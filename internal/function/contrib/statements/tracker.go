// Package statements keeps the figures of the extension pg_stat_statements, and has the functions that show them.
package statements

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"qserver/internal/types"
)

// The bounds on a Tracker's memory. The first is the setting pg_stat_statements.max.
const (
	MostEntries   = 5000
	MostTextBytes = 16 << 20
)

// Key says whose runs are counted together.
type Key struct {
	User, Database types.OID
	QueryID        int64
}

// entry is the figures of one key. Times are in milliseconds.
type entry struct {
	Key
	text        string
	calls, rows int64
	// squares is the sum of the squared distances from the mean, kept by Welford's method.
	total, least, most, mean, squares float64
	// hasExtremes is false from a reset of least and most until the next run.
	hasExtremes          bool
	since, extremesSince time.Time
	// usage is the calls, of which older ones count for less. The entries with the least make room for new ones.
	usage float64
}

// Tracker has the figures of a server's statements. Its methods may be called concurrently.
type Tracker struct {
	mutex     sync.Mutex
	entries   map[Key]*entry
	textBytes int
	// evictions counts the times that entries were dropped to make room, since resetAt.
	evictions int64
	resetAt   time.Time
}

// NewTracker returns one with no entries.
func NewTracker() *Tracker { return &Tracker{entries: map[Key]*entry{}, resetAt: time.Now()} }

// Add counts a run. It reports false, and counts nothing, if the key has no entry.
func (t *Tracker) Add(key Key, took time.Duration, rows int64) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	e := t.entries[key]
	if e != nil {
		e.add(took, rows)
	}
	return e != nil
}

// AddNew is Add for a key that may have no entry yet, and then gets one with a text.
func (t *Tracker) AddNew(key Key, text string, took time.Duration, rows int64) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.entries[key] == nil {
		for len(t.entries) >= MostEntries || len(t.entries) > 0 && t.textBytes+len(text) > MostTextBytes {
			t.evict()
		}
		now := time.Now()
		t.entries[key] = &entry{Key: key, text: strings.Clone(text), since: now, extremesSince: now}
		t.textBytes += len(text)
	}
	t.entries[key].add(took, rows)
}

func (e *entry) add(took time.Duration, rows int64) {
	millis := float64(took) / float64(time.Millisecond)
	e.calls, e.rows, e.total, e.usage = e.calls+1, e.rows+rows, e.total+millis, e.usage+1
	before := e.mean
	e.mean += (millis - before) / float64(e.calls)
	e.squares += (millis - before) * (millis - e.mean)
	if !e.hasExtremes {
		e.least, e.most, e.hasExtremes = millis, millis, true
	}
	e.least, e.most = min(e.least, millis), max(e.most, millis)
}

// evict drops the least used twentieth of the entries, so that the sort is paid for once in many statements.
func (t *Tracker) evict() {
	const share, decay = 20, 0.99
	all := slices.SortedFunc(maps.Values(t.entries), func(a, b *entry) int { return cmp.Compare(a.usage, b.usage) })
	for i, e := range all {
		if e.usage *= decay; i <= len(all)/share {
			t.drop(e)
		}
	}
	t.evictions++
}

func (t *Tracker) drop(e *entry) {
	delete(t.entries, e.Key)
	t.textBytes -= len(e.text)
}

// reset drops the entries that match a key, in which 0 matches all. If onlyExtremes, it resets just their least and
// greatest times. It returns when that was.
func (t *Tracker) reset(pattern Key, onlyExtremes bool) time.Time {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	now := time.Now()
	for key, e := range t.entries {
		wanted := Key{
			User: cmp.Or(pattern.User, key.User), Database: cmp.Or(pattern.Database, key.Database),
			QueryID: cmp.Or(pattern.QueryID, key.QueryID),
		}
		switch {
		case key != wanted:
		case onlyExtremes:
			e.least, e.most, e.hasExtremes, e.extremesSince = 0, 0, false, now
		default:
			t.drop(e)
		}
	}
	if pattern == (Key{}) && !onlyExtremes {
		t.evictions, t.resetAt = 0, now
	}
	return now
}

// all returns a copy of each entry, oldest first.
func (t *Tracker) all() []entry {
	t.mutex.Lock()
	copies := make([]entry, 0, len(t.entries))
	for _, e := range t.entries {
		copies = append(copies, *e)
	}
	t.mutex.Unlock()
	slices.SortFunc(copies, func(a, b entry) int { return a.since.Compare(b.since) })
	return copies
}

func (t *Tracker) info() (evictions int64, resetAt time.Time) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.evictions, t.resetAt
}
