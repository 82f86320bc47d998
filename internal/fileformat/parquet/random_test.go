package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"qserver/internal/fileformat"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
	"qserver/internal/vector"
)

// sample is a random column, as it is written and as it should be read.
type sample struct {
	stored
	t         *types.Type
	values    []types.Value
	encodings []parquet.Encoding
}

// draw makes runs of values, so that row groups differ in their bounds.
func draw[T parquet.ColumnTypes](r *rand.Rand, rows int, t *types.Type, logical schema.LogicalType, width int, next func() (T, types.Value), encodings ...parquet.Encoding) sample {
	s := sample{t: t, encodings: append(encodings, parquet.Encodings.Plain)}
	var physical []*T
	longest, nullShare := 1+r.IntN(3)*r.IntN(20), r.IntN(3)
	for len(physical) < rows {
		raw, value := next()
		pointer := &raw
		if r.IntN(4) < nullShare {
			pointer, value = nil, types.Null()
		}
		for range min(1+r.IntN(longest), rows-len(physical)) {
			physical, s.values = append(physical, pointer), append(s.values, value)
		}
	}
	s.stored = optional("c", logical, width, physical)
	return s
}

func randomSample(r *rand.Rand, rows int) sample {
	shift, known := r.IntN(64), parquet.Encodings
	word := func() int64 { return int64(r.Uint64()) >> shift }
	switch r.IntN(9) {
	case 0:
		return draw(r, rows, types.Int4, nil, -1, func() (int32, types.Value) {
			n := int32(word())
			return n, types.IntValue(int64(n))
		}, known.DeltaBinaryPacked, known.ByteStreamSplit)
	case 1:
		return draw(r, rows, types.Int8, nil, -1, func() (int64, types.Value) {
			n := word()
			return n, types.IntValue(n)
		}, known.DeltaBinaryPacked, known.ByteStreamSplit)
	case 2:
		return draw(r, rows, types.Int8, schema.NewIntLogicalType(32, false), -1, func() (int32, types.Value) {
			n := uint32(word())
			return int32(n), types.IntValue(int64(n))
		}, known.DeltaBinaryPacked)
	case 3:
		return draw(r, rows, types.Numeric, schema.NewIntLogicalType(64, false), -1, func() (int64, types.Value) {
			n := word()
			return n, types.NumericValue(must(decimal.Parse(fmt.Sprint(uint64(n)))))
		})
	case 4:
		return draw(r, rows, types.Float8, nil, -1, func() (float64, types.Value) {
			f := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0, float64(word()), float64(word()) / 8}[r.IntN(6)]
			return f, types.FloatValue(f)
		}, known.ByteStreamSplit)
	case 5:
		return draw(r, rows, types.Text, schema.StringLogicalType{}, -1, func() (parquet.ByteArray, types.Value) {
			text := strings.Repeat("a", r.IntN(3)*r.IntN(30)) + []string{"", "b", "é", "€uro", "z"}[r.IntN(5)]
			return parquet.ByteArray(text), types.TextValue(text)
		}, known.DeltaByteArray, known.DeltaLengthByteArray)
	case 6:
		return draw(r, rows, types.Numeric, schema.NewDecimalLogicalType(19, 2), 9, func() (parquet.FixedLenByteArray, types.Value) {
			n := word()
			return binary.BigEndian.AppendUint64([]byte{byte(n >> 63)}, uint64(n)), types.NumericValue(decimal.New(n, 2))
		}, known.ByteStreamSplit)
	case 7:
		return draw(r, rows, types.Timestamp, schema.NewTimestampLogicalType(false, schema.TimeUnitNanos), -1, func() (int64, types.Value) {
			const epochMicros = 946684800_000000
			n := word() / 2000
			return n*1000 + r.Int64N(1000), types.IntValue(n - epochMicros)
		})
	}
	return draw(r, rows, types.Bool, nil, -1, func() (bool, types.Value) {
		b := r.IntN(2) == 0
		return b, types.BoolValue(b)
	}, known.RLE)
}

func (s sample) randomlyWritten(r *rand.Rand, groupRows int) written {
	known := compress.Codecs
	return written{groupRows: groupRows, properties: []parquet.WriterProperty{
		parquet.WithEncoding(s.encodings[r.IntN(len(s.encodings))]), parquet.WithDictionaryDefault(r.IntN(3) == 0),
		parquet.WithCompression([]compress.Compression{known.Uncompressed, known.Snappy, known.Zstd, known.Lz4Raw}[r.IntN(4)]),
		parquet.WithDataPageVersion([]parquet.DataPageVersion{parquet.DataPageV1, parquet.DataPageV2}[r.IntN(2)]),
		parquet.WithDataPageSize(1 << r.IntN(16)), parquet.WithBatchSize(1 + r.Int64N(500)), parquet.WithDictionaryPageSizeLimit(1 << r.IntN(16)),
		parquet.WithStats(r.IntN(8) > 0), parquet.WithMaxStatsSize(1 << (4 + r.IntN(8))),
	}}
}

func (s sample) text(value types.Value) string {
	if value.Null {
		return "∅"
	}
	return s.t.FormatText(value, defaultEnv)
}

func TestRandomColumnsReadBack(t *testing.T) {
	path := t.TempDir() + "/file"
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 1))
		s := randomSample(r, 1+r.IntN(3000))
		a := query{pattern: s.randomlyWritten(r, 100+r.IntN(4000)).at(path, s.stored), batchRows: 1 + r.IntN(vector.BatchRows)}.mustRun(t)
		if !slices.EqualFunc(a.rows, s.values, func(got string, want types.Value) bool { return got == s.text(want) }) {
			t.Fatalf("seed %d: a column of %s changed", seed, s.t)
		}
	}
}

func TestSkippingLosesNoRow(t *testing.T) {
	path, skips := t.TempDir()+"/file", 0
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 2))
		s := randomSample(r, 40)
		ids := make([]int32, len(s.values))
		for i := range ids {
			ids[i] = int32(i)
		}
		w := s.randomlyWritten(r, 2+r.IntN(6))
		w.properties = append(w.properties, parquet.WithEncodingFor("id", parquet.Encodings.Plain))
		w.at(path, s.stored, numbers("id", ids...))
		for range 12 {
			condition := filter.Predicate{Kind: filter.Kind(r.IntN(4)), Op: types.Equal + types.CompareOp(r.IntN(6))}
			for range 1 + r.IntN(3) {
				condition.Value = s.values[r.IntN(len(s.values))]
				condition.Values = append(condition.Values, condition.Value)
			}
			kept := query{pattern: path, columns: []int{1}, conditions: []filter.Predicate{condition}}.mustRun(t).rows
			skips += vector.Bit(len(kept) < len(ids))
			for id, value := range s.values {
				if condition.Holds(s.t, value) && !slices.Contains(kept, fmt.Sprint(id)) {
					t.Fatalf("seed %d: %s was skipped under %+v", seed, s.text(value), condition)
				}
			}
		}
	}
	if skips < 1000 {
		t.Errorf("only %d scans skipped anything", skips)
	}
}

// BenchmarkScan reads the file that QSERVER_BENCH_PARQUET names, or else one of random columns.
func BenchmarkScan(b *testing.B) {
	q := query{pattern: os.Getenv("QSERVER_BENCH_PARQUET")}
	if q.pattern == "" {
		var columns []stored
		for seed := range uint64(16) {
			columns = append(columns, randomSample(rand.New(rand.NewPCG(seed, 3)), 100_000).stored)
		}
		q.pattern = written{}.at(b.TempDir()+"/file", columns...)
	}
	table := must(q.open(fileformat.Anywhere()))
	b.ReportAllocs()
	for b.Loop() {
		must(0, q.scan(table, func(batch *vector.Batch) { batch.Flatten() }))
	}
	b.ReportMetric(float64(b.Elapsed())/float64(int64(b.N)*table.Rows()), "ns/row")
}
