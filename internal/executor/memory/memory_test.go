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
