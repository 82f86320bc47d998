package radix

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"qserver/internal/vector"
	"qserver/internal/vector/vectortest"
)

func onTwoGoroutines(tasks int, work func(task int)) {
	var group sync.WaitGroup
	for first := range 2 {
		group.Go(func() {
			for task := first; task < tasks; task += 2 {
				work(task)
			}
		})
	}
	group.Wait()
}

func compareRows(keys []*vector.Vector, directions []Direction, a, b int32) int {
	for i, key := range keys {
		x, y := key.Value(int(a)), key.Value(int(b))
		order, reversed := vector.Bit(x.Null)-vector.Bit(y.Null), directions[i].NullsFirst
		if !x.Null && !y.Null {
			order, reversed = key.Type.Compare(x, y), directions[i].Descending
		}
		if order != 0 {
			return order * (1 - 2*vector.Bit(reversed))
		}
	}
	return int(a - b)
}

func checkOrder(t *testing.T, seed uint64, rows int) {
	t.Helper()
	random, domains := rand.New(rand.NewPCG(seed, 0)), vectortest.Domains()
	var (
		keys       []*vector.Vector
		directions []Direction
	)
	for range 1 + random.IntN(4) {
		d := domains[random.IntN(len(domains))]
		keys = append(keys, vector.Of(d.Type, d.Draw(random, rows)...))
		directions = append(directions, Direction{
			Descending: random.IntN(2) == 0, NullsFirst: random.IntN(2) == 0,
		})
	}
	order := Order(keys, directions, rows, onTwoGoroutines)
	for i := 1; i < rows; i++ {
		if compareRows(keys, directions, order[i-1], order[i]) >= 0 {
			t.Fatalf("seed %d: row %d comes before row %d", seed, order[i-1], order[i])
		}
	}
	sorted := new(vector.Picker).Pick(&vector.Batch{Columns: keys, Rows: rows}, order).Flatten()
	again := Order(sorted.Columns, directions, rows, onTwoGoroutines)
	if !slices.Equal(again, vector.Sequence(rows)) {
		t.Fatalf("seed %d: sorted rows were moved", seed)
	}
}

func TestOrderIsSortedAndStable(t *testing.T) {
	for seed := range uint64(400) {
		checkOrder(t, seed, int(seed%20)<<(seed%7))
	}
}

func TestOrderOnManyGoroutines(t *testing.T) {
	for seed := range uint64(5) {
		checkOrder(t, seed, 6*vector.TaskRows)
	}
}
