package parquet

import (
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

// changeFooter rewrites a file's footer. The change is also given the file's bytes.
func changeFooter(t *testing.T, path string, change func(f *footer, data []byte)) {
	file := must(fileformat.Anywhere().Open(path))
	defer file.Close()
	f, data := must(readFooter(t.Context(), file)), must(os.ReadFile(path))
	change(f, data)
	changed := must(f.Serialize(t.Context()))
	size := binary.LittleEndian.AppendUint32(nil, uint32(len(changed)))
	must(0, os.WriteFile(path, slices.Concat(data[:f.start], changed, size, []byte(Mark)), 0o644))
}

func TestFooterWithNoTotal(t *testing.T) {
	path := written{groupRows: 2}.at(t.TempDir()+"/file", numbers[int32]("n", 1, 2, 3))
	changeFooter(t, path, func(f *footer, _ []byte) { f.NumRows = 0 })
	query{pattern: path}.expect(t, "n integer", "1", "2", "3")
	changeFooter(t, path, func(f *footer, _ []byte) { f.NumRows = 2 })
	query{pattern: path}.expectError(t, pgerr.BadCopyFileFormat, "3 rows")
}

func TestChunkSizeWithoutDictionaryHeader(t *testing.T) {
	w := written{properties: []parquet.WriterProperty{parquet.WithDictionaryDefault(true)}}
	names := slices.Repeat([]string{"north", "south"}, 50)
	path := w.at(t.TempDir()+"/file", words("a", names...), words("b", names...))
	want := query{pattern: path}.mustRun(t).rows
	changeFooter(t, path, func(f *footer, data []byte) {
		for _, column := range f.RowGroups[0].Columns {
			stored := column.MetaData
			start := *stored.DictionaryPageOffset
			in, rest := thriftReader(data[start:])
			must(0, new(page).parse(t.Context(), in, 0))
			stored.TotalCompressedSize -= int64(len(data[start:]) - rest.Len())
			stored.DataPageOffset, stored.DictionaryPageOffset = start, nil
		}
	})
	query{pattern: path}.expect(t, "a text|b text", want...)
}

func int96Of(day, nanos int64) *parquet.Int96 {
	var stored parquet.Int96
	binary.LittleEndian.PutUint64(stored[:], uint64(nanos))
	binary.LittleEndian.PutUint32(stored[8:], uint32(day))
	return &stored
}

func TestInt96PastTheWrapOfSpark(t *testing.T) {
	date := datetime.DateOf(290000, 12, 30)
	wrapped := (date+datetime.JulianEpoch)*datetime.Day + 23*datetime.Hour
	values := []*parquet.Int96{
		int96Of(wrapped/datetime.Day, wrapped%datetime.Day*nanosPerMicro),
		int96Of(date+datetime.JulianEpoch, 23*datetime.Hour*nanosPerMicro),
	}
	path := written{}.at(t.TempDir()+"/file", optional("at", nil, -1, values))
	query{pattern: path}.expect(t, "", "290000-12-30 23:00:00", "290000-12-30 23:00:00")
	for _, day := range []int64{-1000, -1 << 30, 1 << 30} {
		written{}.at(path, optional("at", nil, -1, []*parquet.Int96{int96Of(day, 0)}))
		query{pattern: path}.expectError(t, pgerr.DatetimeFieldOverflow)
	}
}

func TestLostNanosecondsAreAnnounced(t *testing.T) {
	stamp, clock := schema.NewTimestampLogicalType(true, schema.TimeUnitNanos), schema.NewTimeLogicalType(false, schema.TimeUnitNanos)
	whole, finer := []*int64{new(int64(1000)), new(int64(2000))}, []*int64{new(int64(1000)), new(int64(1001))}
	path := written{}.at(t.TempDir()+"/file", optional("whole", stamp, -1, whole), optional("stamp", stamp, -1, finer),
		optional("clock", clock, -1, finer), optional("counted", stamp, -1, finer),
		optional("old", nil, -1, []*parquet.Int96{int96Of(datetime.JulianEpoch, 0), int96Of(datetime.JulianEpoch, 1)}))
	var want []string
	for _, column := range []string{"stamp", "clock", "old"} {
		want = append(want, fmt.Sprintf("times in column %q have nanoseconds, and were rounded to microseconds", column))
	}
	got := query{pattern: path, types: []types.Field{{Name: "counted", Type: types.Int8}}}.mustRun(t).notices
	if !slices.Equal(got, want) {
		t.Errorf("got the notices %q, want %q", got, want)
	}
}
