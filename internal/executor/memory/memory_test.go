package memory

import (
	"testing"

	"qserver/internal/pgerr"
)

func TestStatementsShareBudget(t *testing.T) {
	budget := NewBudget(100)
	first, second := &Account{Budget: budget}, &Account{Budget: budget}
	a, b := first.Reserve(), second.Reserve()
	if err := a.Resize(70); err != nil {
		t.Fatal(err)
	}
	if err := b.Grow(40); !pgerr.Is(err, pgerr.OutOfMemory) || budget.Used() != 70 {
		t.Fatalf("passing the limit gives %v, with %d bytes used", err, budget.Used())
	}
	first.Close()
	if err := b.Grow(40); err != nil {
		t.Fatal(err)
	}
	b.Release()
	second.Close()
	if budget.Used() != 0 {
		t.Errorf("%d bytes are left", budget.Used())
	}
}

func TestWhatCanSpillLeavesRoom(t *testing.T) {
	const limit, step = 1 << 30, 1 << 20
	budget := NewBudget(limit)
	greedy, next := Account{Budget: budget}, Account{Budget: budget}
	for range 4 {
		reservation := greedy.Reserve()
		for reservation.Fits(reservation.bytes + step) {
			if reservation.bytes > limit/2 {
				t.Fatalf("%d bytes fit in one reservation", reservation.bytes)
			}
		}
	}
	if share := next.Share(); share < limit/12 {
		t.Errorf("the next statement gets %d bytes", share)
	}
}
