// Package memory shares one limit among the operators of all running statements.
//
// An operator that holds rows has a Reservation, and keeps it at the size of
// what it holds. A refusal is the point at which it would spill; one that cannot
// passes the error on. Whatever a statement still holds is returned when its
// Account is closed, so no error path can leak.
package memory

import (
	"sync/atomic"

	"qserver/internal/pgerr"
)

// Budget is a number of bytes that many goroutines draw on. A nil Budget has no limit.
type Budget struct {
	limit int64
	used  atomic.Int64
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

// Account is one statement's part of a Budget.
type Account struct {
	Budget *Budget
	used   atomic.Int64
}

func (a *Account) add(bytes int64) error {
	b := a.Budget
	if b == nil {
		return nil
	}
	if b.used.Add(bytes) > b.limit && bytes > 0 {
		b.used.Add(-bytes)
		return pgerr.New(pgerr.OutOfMemory, "out of memory").
			WithDetail("A request for %d more bytes would pass the limit of %d bytes for all statements.", bytes, b.limit).
			WithHint("Raise --memory-limit.")
	}
	a.used.Add(bytes)
	return nil
}

func (a *Account) remove(bytes int64) {
	if a.Budget != nil {
		a.Budget.used.Add(-bytes)
		a.used.Add(-bytes)
	}
}

// Close returns all that is reserved. The reservations must not be used again.
func (a *Account) Close() { a.remove(a.used.Load()) }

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
	if err := r.account.add(int64(bytes - r.bytes)); err != nil {
		return err
	}
	r.bytes = bytes
	return nil
}

// Grow adds to the size, as Resize does.
func (r *Reservation) Grow(bytes int) error { return r.Resize(r.bytes + bytes) }

// Release sets the size to zero.
func (r *Reservation) Release() {
	if r.bytes > 0 {
		r.account.remove(int64(r.bytes))
		r.bytes = 0
	}
}
