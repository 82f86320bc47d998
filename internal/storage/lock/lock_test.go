package lock

import (
	"errors"
	"testing"
	"time"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// checkConflicts compares pairs of requests with a table from the manual's chapter on explicit locking.
func checkConflicts(t *testing.T, table []string, request func(o *Owner, mode int) error) {
	for held, row := range table {
		for wanted, mark := range row {
			var manager Manager
			if err := request(manager.NewOwner(), held); err != nil {
				t.Fatal(err)
			}
			if err := request(manager.NewOwner(), wanted); errors.Is(err, ErrUnavailable) != (mark == 'X') {
				t.Errorf("mode %d beside mode %d gave %v", wanted, held, err)
			}
		}
	}
}

func TestTableConflicts(t *testing.T) {
	table := []string{".......X", "......XX", "....XXXX", "...XXXXX", "..XX.XXX", "..XXXXXX", ".XXXXXXX", "XXXXXXXX"}
	checkConflicts(t, table, func(o *Owner, mode int) error { return o.Object(t.Context(), 1, Mode(mode+1), NoWait) })
}

func TestRowConflicts(t *testing.T) {
	checkConflicts(t, []string{"...X", "..XX", ".XXX", "XXXX"}, func(o *Owner, mode int) error {
		_, err := o.Rows(t.Context(), 1, roaring64.BitmapOf(7), RowMode(mode), NoWait)
		return err
	})
}

// waiting starts an owner's request, and returns when it waits or has ended.
func waiting(o *Owner, request func() error) chan error {
	result := make(chan error, 1)
	go func() { result <- request() }()
	for waits := false; !waits && len(result) == 0; time.Sleep(time.Millisecond) {
		o.manager.mu.Lock()
		waits = o.manager.waiting[o.node()] != nil
		o.manager.mu.Unlock()
	}
	return result
}

func TestQueueIsKeptUnlessItWouldDeadlock(t *testing.T) {
	var manager Manager
	writer, dropper, late := manager.NewOwner(), manager.NewOwner(), manager.NewOwner()
	request := func(o *Owner, id types.OID, mode Mode) chan error {
		return waiting(o, func() error { return o.Object(t.Context(), id, mode, Wait) })
	}
	err := errors.Join(<-request(writer, 1, RowExclusive), <-request(late, 2, AccessExclusive))
	drop, lateWrite := request(dropper, 1, AccessExclusive), request(late, 1, RowExclusive)
	if len(lateWrite) > 0 {
		t.Fatal("a request passed the queue")
	}
	closing := request(writer, 2, RowExclusive)
	err = errors.Join(err, <-lateWrite)
	late.ReleaseAll()
	err = errors.Join(err, <-closing)
	writer.ReleaseAll()
	if err = errors.Join(err, <-drop); err != nil {
		t.Fatal(err)
	}
}

func TestKeysEscalateOnlyWhenAlone(t *testing.T) {
	var manager Manager
	many := make([]uint64, escalationKeys+1)
	for i := range many {
		many[i] = uint64(i + 10)
	}
	loader, other := manager.NewOwner(), manager.NewOwner()
	err := errors.Join(other.Keys(t.Context(), 1, []uint64{1}), loader.Keys(t.Context(), 1, many), other.Keys(t.Context(), 1, []uint64{2}))
	other.ReleaseAll()
	mark := loader.Mark()
	err = errors.Join(err, loader.Keys(t.Context(), 1, []uint64{3}))
	result := waiting(other, func() error { return other.Keys(t.Context(), 1, []uint64{4}) })
	if len(result) > 0 {
		t.Fatal("a key was free after escalation")
	}
	loader.ReleaseTo(mark)
	if err = errors.Join(err, <-result); err != nil {
		t.Fatal(err)
	}
}

func TestDeadlockNamesEachSide(t *testing.T) {
	var manager Manager
	first, second := manager.NewOwner(), manager.NewOwner()
	first.Party, second.Party = Party{Process: 1, Database: 5}, Party{Process: 2, Database: 5}
	key := function.AdvisoryLock{Key: 9}
	lockRow := func(o *Owner) error {
		_, err := o.Rows(t.Context(), 77, roaring64.BitmapOf(1), ForUpdate, Wait)
		return err
	}
	_, err := manager.NewAdvisory(second.Party).Lock(t.Context(), key, Wait, 0)
	if err := errors.Join(err, lockRow(first)); err != nil {
		t.Fatal(err)
	}
	blocked := waiting(second, func() error { return lockRow(second) })
	_, err = manager.NewAdvisory(first.Party).Lock(t.Context(), key, Wait, 0)
	const want = "Process 1 waits for ExclusiveLock on advisory lock [5,0,9,1]; blocked by process 2.\n" +
		"Process 2 waits for a row of relation 77 of database 5; blocked by process 1."
	if !pgerr.Is(err, pgerr.DeadlockDetected) || pgerr.From(err).Detail != want {
		t.Errorf("got %#v", err)
	}
	first.ReleaseAll()
	if err := <-blocked; err != nil {
		t.Fatal(err)
	}
}
