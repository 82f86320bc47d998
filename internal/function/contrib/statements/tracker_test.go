package statements

import (
	"math"
	"strings"
	"testing"
	"time"
)

func TestFigures(t *testing.T) {
	tracker, key := NewTracker(), Key{User: 10, Database: 5, QueryID: 1}
	if tracker.Add(key, time.Second, 1) {
		t.Fatal("a run was counted with no entry")
	}
	for _, millis := range []time.Duration{2, 4, 4, 4, 5, 5, 7, 9} {
		tracker.AddNew(key, "select", millis*time.Millisecond, 3)
	}
	got := tracker.all()[0].columns()
	for name, want := range map[string]float64{
		"total_exec_time": 40, "min_exec_time": 2, "max_exec_time": 9, "mean_exec_time": 5, "stddev_exec_time": 2,
	} {
		if math.Abs(got[name].Float()-want) > 1e-9 {
			t.Errorf("%s is %v, want %v", name, got[name].Float(), want)
		}
	}
	if got["calls"].Word != 8 || got["rows"].Word != 24 {
		t.Errorf("%d calls and %d rows", got["calls"].Word, got["rows"].Word)
	}
}

func TestMemoryIsBoundedAndTheBusyStay(t *testing.T) {
	for _, text := range []string{"short", strings.Repeat("x", 8<<10)} {
		tracker, busy := NewTracker(), Key{QueryID: -1}
		tracker.AddNew(busy, "busy", 0, 0)
		for id := range int64(2 * MostEntries) {
			tracker.AddNew(Key{QueryID: id}, text, 0, 0)
			if !tracker.Add(busy, 0, 0) {
				t.Fatal("the most used entry was dropped")
			}
			if len(tracker.entries) > MostEntries || tracker.textBytes > MostTextBytes {
				t.Fatalf("%d entries have %d bytes", len(tracker.entries), tracker.textBytes)
			}
		}
		if evictions, _ := tracker.info(); evictions == 0 {
			t.Error("no eviction was counted")
		}
		if tracker.reset(Key{}, false); len(tracker.entries) != 0 || tracker.textBytes != 0 {
			t.Error("a reset left something")
		}
	}
}
