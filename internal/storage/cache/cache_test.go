package cache

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

func withLimit(t *testing.T, bytes int64) {
	SetLimit(0)
	SetLimit(bytes)
	t.Cleanup(func() { SetLimit(DefaultLimit) })
}

func TestSlotsStayWithinTheLimitAndKeepWhatIsUsed(t *testing.T) {
	withLimit(t, 100_000)
	slots, hot, hotMisses := make([]Slot[int], 1000), new(Slot[int]), 0
	for i := range slots {
		if got := slots[i].Get(func() (*int, int) { return &i, 1000 }); *got != i {
			t.Fatalf("slot %d gave %d", i, *got)
		}
		hot.Get(func() (*int, int) { hotMisses++; return new(int), 1000 })
	}
	kept := 0
	for i := range slots {
		if slots[i].Peek() != nil {
			kept++
		}
	}
	if kept < 50 || kept > 100 || Bytes() > 100_000 || hotMisses > 2 {
		t.Errorf("%d slots hold %d bytes, and the one in use was made %d times", kept, Bytes(), hotMisses)
	}
}

func TestReadersThatMissTogetherMakeOneValue(t *testing.T) {
	var (
		slot    Slot[int]
		made    atomic.Int32
		readers sync.WaitGroup
	)
	for range 8 {
		readers.Go(func() {
			slot.Get(func() (*int, int) { made.Add(1); runtime.Gosched(); return new(int), 8 })
		})
	}
	if readers.Wait(); made.Load() != 1 {
		t.Errorf("the value was made %d times", made.Load())
	}
}

func TestValuesOfLostOwnersStopCounting(t *testing.T) {
	withLimit(t, 1<<40)
	for i := range 5000 {
		if new(Slot[int]).Put(&i, 1000); i%250 == 0 {
			runtime.GC()
		}
	}
	if Bytes() > 2000*1000 {
		t.Errorf("%d bytes are counted for values that nothing holds", Bytes())
	}
}
