package datetime

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func TestCalendarAgreesWithPackageTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20000 {
		date := minDate + random.Int64N(endDate-minDate)>>random.IntN(12)
		want := time.Date(2000, 1, 1+int(date), 0, 0, 0, 0, time.UTC)
		year, month, day := Civil(date)
		isoYear, week := ISOWeek(date)
		wantISOYear, wantWeek := want.ISOWeek()
		got := [...]int64{year, month, day, isoYear, week, Weekday(date), DayOfYear(date), DaysInMonth(year, month)}
		for i, n := range [...]int{
			want.Year(), int(want.Month()), want.Day(), wantISOYear, wantWeek, int(want.Weekday()), want.YearDay(),
			want.AddDate(0, 1, -want.Day()).Day(),
		} {
			if got[i] != int64(n) {
				t.Fatalf("%v: field %d is %d, want %d", want, i, got[i], n)
			}
		}
		if DateOf(year, month, day) != date || ISOWeekStart(isoYear, week)+ISOWeekday(date)-1 != date {
			t.Fatalf("%v does not come back from its fields", want)
		}
	}
}

func TestEveryZoneLoadsAndItsCursorAgrees(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, name := range append(slices.Sorted(maps.Keys(zoneDatabase())), "XXX3YYY", "<+13>-13<+14>,M11.1.0,M1.3.0/3") {
		zone := FindZone(name)
		cursor := zone.Cursor()
		for range 20 {
			change := zone.starts[random.IntN(len(zone.starts))]
			for at := max(change, -cycleLength) - 3*Day; at < max(change, -cycleLength)+3*Day; at += 5 * Hour {
				if cursor.Offset(at) != zone.At(at).Offset || cursor.OffsetOfLocal(at) != zone.OffsetOfLocal(at) {
					t.Fatalf("%s: the cursor differs at %v", name, ToTime(at))
				}
			}
		}
	}
}

func TestBucketsTileTime(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	widths := []Interval{{Micros: 7 * Minute}, {Days: 1}, {Days: 7}, {Months: 1}, {Months: 5, Days: 2}, {Days: 1, Micros: 12 * Hour}}
	for _, zone := range []*Zone{nil, UTC, FindZone("America/Havana"), FindZone("Pacific/Apia")} {
		for _, width := range widths {
			origin := DefaultOrigin(width, zone) + random.Int64N(40)*Day
			binner, err := NewBinner(width, origin, zone)
			if err != nil {
				t.Fatal(err)
			}
			checkBinAll(t, binner, random)
			start := origin
			for count := int64(1); count < 16000; count++ {
				end, _ := binner.Next(start)
				binner.start, binner.end = 0, 0
				got, err := binner.Bin(end - 1)
				if err != nil || got != start || end <= start || (binner.Count(origin, start) != count && zone != FindZone("Pacific/Apia")) {
					t.Fatalf("width %v: bucket %d from %v to %v ends in the one from %v (%v)", width, count, ToTime(start), ToTime(end), ToTime(got), err)
				}
				start = end
			}
		}
	}
}

func checkBinAll(t *testing.T, binner *Binner, random *rand.Rand) {
	t.Helper()
	timestamps := []int64{Infinity, NegInfinity, endTimestamp - 1, 0, -1}
	for range 200 {
		timestamps = append(timestamps, minTimestamp/2+random.Int64N(endTimestamp)>>random.IntN(8))
	}
	starts := make([]int64, len(timestamps))
	if err := binner.BinAll(starts, timestamps); err != nil {
		t.Fatal(err)
	}
	for i, timestamp := range timestamps {
		if want, err := binner.Bin(timestamp); err != nil || starts[i] != want {
			t.Fatalf("BinAll puts %d in the bucket from %d, and Bin in that from %d (%v)", timestamp, starts[i], want, err)
		}
	}
}
