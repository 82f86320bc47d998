// Package memory shares one limit among the operators of all running statements.
//
// An operator that holds rows has a Reservation, and keeps it at the size of
// what it holds. One that can spill asks Fits, and one that cannot calls Resize
// and passes the error on. Whatever a statement still holds is returned when its
// Account is closed, so no error path can leak.
//
// Nothing waits for memory. Instead, what can spill never takes all of it: a
// reservation fits while it leaves as much free as it holds, and its statement
// leaves a quarter of what that holds. So whoever comes next finds some.
package memory

import (
	"math"
	"sync/atomic"

	"qserver/internal/pgerr"
)

// smallBytes is the size below which spilling would take about as much memory as it frees.
const smallBytes = 4 << 20

// Budget is a number of bytes that many goroutines draw on. A nil Budget has no limit.
type Budget struct {
	limit int64
	used  atomic.Int64
	// readers counts the pipelines that are reading ahead.
	readers atomic.Int64
}

// NewBudget returns a budget of limit bytes, or nil if limit is not positive.
func NewBudget(limit int64) *Budget {
	if limit <= 0 {
		return nil
	}
	return &Budget{limit: limit}
}

// Used returns the bytes that are reserved.
func (b *Budget) Used() int64 {
	if b == nil {
		return 0
	}
	return b.used.Load()
}

// Resize implements function.Memory for work that has no Account, such as planning.
// It reserves nothing, since nothing would return that, but refuses what does not fit.
func (b *Budget) Resize(from, to int) error {
	if b != nil && to > from && b.used.Load()+int64(to) > b.limit {
		return b.refusal(int64(to - from))
	}
	return nil
}

func (b *Budget) refusal(bytes int64) error {
	return pgerr.New(pgerr.OutOfMemory, "out of memory").
		WithDetail("A request for %d more bytes would pass the limit of %d bytes for all statements.", bytes, b.limit).
		WithHint("Raise --memory-limit.")
}

// Account is one statement's part of a Budget.
type Account struct {
	Budget *Budget
	// SpillPast, if not zero, is the most bytes that fit in any one reservation.
	SpillPast     int
	used, readers atomic.Int64
}

// Resize implements function.Memory.
func (a *Account) Resize(from, to int) error { return a.add(int64(to-from), int64(to)) }

// CountReaders adds to the number of the statement's pipelines that are reading ahead, or takes from it.
func (a *Account) CountReaders(change int64) {
	if a.Budget != nil {
		a.Budget.readers.Add(change)
		a.readers.Add(change)
	}
}

// Readers returns the number of pipelines that are reading ahead, in all statements.
func (a *Account) Readers() int {
	if a.Budget == nil {
		return 0
	}
	return int(a.Budget.readers.Load())
}

// ReadAheadShare returns the bytes that each of those may queue. All statements' queues share an eighth
// of the limit, apart from the reservations, so that an operator that fills the budget still has its input read ahead.
func (a *Account) ReadAheadShare() int {
	const poolShare = 8
	if a.Budget == nil {
		return math.MaxInt
	}
	return int(a.Budget.limit / poolShare / max(a.Budget.readers.Load(), 1))
}

// add grows a reservation to a size. A small one may overdraw the budget, which
// spilling operators do for a moment, lest their neighbours fail over a few bytes.
func (a *Account) add(bytes, size int64) error {
	const smallShare, overdraftShare = 16, 4
	b := a.Budget
	if b == nil {
		return nil
	}
	limit := b.limit
	if size <= min(limit/smallShare, smallBytes) {
		limit += limit / overdraftShare
	}
	if b.used.Add(bytes) > limit && bytes > 0 {
		b.used.Add(-bytes)
		return b.refusal(bytes)
	}
	a.used.Add(bytes)
	return nil
}

// record is add with no refusal.
func (a *Account) record(bytes int64) {
	if a.Budget != nil {
		a.Budget.used.Add(bytes)
		a.used.Add(bytes)
	}
}

// Share returns the most bytes that would now fit in a new reservation.
func (a *Account) Share() int { return a.shareBeside(0) }

// shareBeside returns the most bytes that fit in a reservation which now has so many.
func (a *Account) shareBeside(held int64) int {
	const heldPerFree, smallShare = 4, 32
	share := int64(math.MaxInt)
	if b := a.Budget; b != nil {
		free, others := b.limit-b.used.Load()+held, a.used.Load()-held
		share = max(min(free/2, (heldPerFree*free-others)/(heldPerFree+1)),
			min(free/2, smallBytes, b.limit/smallShare), 0)
	}
	if a.SpillPast > 0 {
		return min(int(share), a.SpillPast)
	}
	return int(share)
}

// Close returns all that is reserved. The reservations must not be used again.
func (a *Account) Close() {
	a.record(-a.used.Load())
	if readers := a.readers.Load(); readers != 0 {
		a.CountReaders(-readers)
	}
}

// Reserve returns an empty reservation.
func (a *Account) Reserve() Reservation { return Reservation{account: a} }

// Reservation is the memory that one goroutine's part of an operator holds.
type Reservation struct {
	account *Account
	bytes   int
}

// Resize sets the size, or fails with 53200 and leaves it as it was.
func (r *Reservation) Resize(bytes int) error {
	if bytes == r.bytes {
		return nil
	}
	if err := r.account.add(int64(bytes-r.bytes), int64(bytes)); err != nil {
		return err
	}
	r.bytes = bytes
	return nil
}

// Grow adds to the size, as Resize does.
func (r *Reservation) Grow(bytes int) error { return r.Resize(r.bytes + bytes) }

// Set sets the size with no refusal. It is for memory that was found to fit, or without which nothing could be spilled.
func (r *Reservation) Set(bytes int) {
	if bytes != r.bytes {
		r.account.record(int64(bytes - r.bytes))
		r.bytes = bytes
	}
}

// Add adds to the size, as Set does.
func (r *Reservation) Add(bytes int) { r.Set(r.bytes + bytes) }

// Fits is Set for an operator that can spill, and reports false if it now has to.
func (r *Reservation) Fits(bytes int) bool {
	r.Set(bytes)
	return r.HasRoomBeside(0)
}

// HasRoomBeside reports whether the reservation fits, together with some bytes that its operator has reserved in
// others.
func (r *Reservation) HasRoomBeside(bytes int) bool {
	bytes += r.bytes
	return bytes <= r.account.shareBeside(int64(bytes))
}

// Release sets the size to zero.
func (r *Reservation) Release() { r.Set(0) }
