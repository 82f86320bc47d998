package storage

import (
	"fmt"
	"sync"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/filter"
	"qserver/internal/storage/table"
)

// frontiers remembers where the waiting jobs of the queues in use begin. It is only a cache.
//
// A frontier is kept with the point in its table's history at which it held. The next reader, whose snapshot may be
// earlier or later, carries it over by looking at the rows that changed in between. So commits do nothing for it.
type frontiers struct {
	mu    sync.Mutex
	known map[string]knownFrontier
}

type knownFrontier struct {
	*table.Frontier
	relation *catalog.Relation
	commit   int64
	// version has no rows, only their history.
	version *version
}

const (
	mostFrontiers, longestQueueName = 1024, 16 << 10
	// Following more than mostRowsFollowed changes may cost more than finding the frontier again.
	mostRowsFollowed = 1 << 16
	// A frontier keeps all later changes to its table in memory, so it is forgotten after about so many commits.
	frontierCommits = 1 << 12
)

// Frontier returns the place from which a scan in an index's order may start, or nil for the index's start. It is
// for scans that take jobs from a queue, and that would otherwise pass over more finished ones each time.
func (s *Statement) Frontier(
	relation *catalog.Relation, predicates []filter.Predicate, order table.IndexOrder, interrupt func() error,
) (*table.Frontier, error) {
	committed, own := s.snapshot.version(relation.ID), s.start.tables.get(relation.ID)
	view := table.NewView(relation, committed.layer)
	queue := view.QueueOf(predicates, order)
	if queue == nil || committed == absent || own.replaced || own.layer.Touched() > mostRowsFollowed ||
		s.snapshot.objects.RelationByID(relation.ID) != relation {
		return nil, nil
	}
	cache, name := &s.tx.store.frontiers, fmt.Sprintf("%d %v %#v", relation.ID, queue.Order, queue.Predicates)
	if len(name) > longestQueueName {
		return nil, nil
	}
	here := knownFrontier{
		relation: relation, commit: s.snapshot.commit,
		version: &version{nextRow: committed.nextRow, history: committed.history},
	}
	frontier, err := cache.get(name).carriedTo(here, view)
	switch {
	case err != nil:
	case frontier == nil:
		frontier, err = view.FindFrontier(queue, interrupt)
	default:
		frontier, err = view.Advance(frontier, interrupt)
	}
	if err != nil {
		return nil, err
	}
	here.Frontier = frontier
	cache.put(name, here)
	if own.layer.IsEmpty() {
		return frontier, nil
	}
	var changed *roaring64.Bitmap
	err = disk.Guard(func() { changed = own.layer.Assigned(func(catalog.ColumnID) bool { return true }) })
	if err != nil {
		return nil, err
	}
	changed.Or(own.layer.Deleted())
	changed.AddRange(provisional, provisional+uint64(own.appended))
	return s.view(relation).Follow(frontier, changed)
}

// carriedTo returns the frontier at another point of the table's history, which has a view, or nil.
func (k knownFrontier) carriedTo(other knownFrontier, view *View) (*table.Frontier, error) {
	if k.relation != other.relation {
		return nil, nil
	}
	earlier, later := k.version, other.version
	if k.commit > other.commit {
		earlier, later = later, earlier
	}
	changed := later.rowsChangedSince(earlier)
	if changed == nil || changed.GetCardinality() > mostRowsFollowed {
		return nil, nil
	}
	return view.Follow(k.Frontier, changed)
}

func (f *frontiers) get(name string) knownFrontier {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.known[name]
}

func (f *frontiers) put(name string, frontier knownFrontier) {
	f.mu.Lock()
	defer f.mu.Unlock()
	old, isKnown := f.known[name]
	switch {
	case isKnown && old.commit > frontier.commit:
		return
	case f.known == nil:
		f.known = map[string]knownFrontier{}
	case !isKnown && len(f.known) == mostFrontiers:
		for arbitrary := range f.known {
			delete(f.known, arbitrary)
			break
		}
	}
	f.known[name] = frontier
}

// expire is told of each commit.
func (f *frontiers) expire(commit int64) {
	if commit%frontierCommits != 0 {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	for name, known := range f.known {
		if known.commit < commit-frontierCommits && known.version.history.next.Load() != nil {
			delete(f.known, name)
		}
	}
}
