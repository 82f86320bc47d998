package recordstore

import (
	"os"
	"reflect"
	"slices"
	"testing"
)

func FuzzWatermark(f *testing.F) {
	f.Add(uint64(7), int64(120), uint8(3), []byte("noise"))
	f.Add(uint64(1<<63), int64(0), uint8(200), []byte{})
	f.Fuzz(func(t *testing.T, acknowledged uint64, length int64, logs uint8, noise []byte) {
		files := slices.Repeat([]string{"000002.log"}, int(logs))
		want := watermark{acknowledged, prefix{"MANIFEST-000001", length}, files}
		var sector [sectorSize]byte
		want.encode(&sector)
		// No more names than this fit.
		want.files = want.files[:min(len(want.files), 42)]
		if got, ok := decodeWatermark(sector[:]); !ok || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
		changed := sector
		copy(changed[int(logs):], noise)
		if _, ok := decodeWatermark(changed[:]); ok != (changed == sector) {
			t.Fatal("a changed watermark was accepted")
		}
	})
}

func FuzzLogFile(f *testing.F) {
	closed, err := os.ReadFile("../testdata/format1/records/000002.log")
	if err != nil {
		f.Fatal(err)
	}
	if log := (logFile{2, closed}); log.isDamaged() || log.validLength() != len(closed)-shortHeader {
		f.Fatalf("a whole log is valid for %d bytes of %d", log.validLength(), len(closed))
	}
	f.Add(closed)
	f.Add(closed[:100])
	f.Fuzz(func(t *testing.T, data []byte) {
		log := logFile{2, data}
		log.isDamaged()
		valid := logFile{2, data[:log.validLength()]}
		if valid.isDamaged() || valid.validLength() != len(valid.data) {
			t.Fatal("the valid part of a log is not valid")
		}
	})
}
