package parquet

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"os"
	"path/filepath"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"

	"qserver/internal/catalog"
	"qserver/internal/catalog/rowsource"
	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// readDamaged reads some bytes as a file. They may still make sense, or else must give an error that names it.
func readDamaged(t *testing.T, path string, data []byte) (answer, error) {
	t.Helper()
	must(0, os.WriteFile(path, data, 0o644))
	before := allocated()
	a, err := query{pattern: path}.run()
	if grown := allocated() - before; grown > 64<<20 {
		t.Fatalf("allocated %d bytes", grown)
	}
	if err != nil && (pgerr.Is(err, pgerr.InternalError) || !strings.Contains(err.Error(), path) || pgerr.CheckEncoding(err.Error()) != nil) {
		t.Fatalf("unclear error %q", err)
	}
	return a, err
}

func TestEachByteFlipped(t *testing.T) {
	path := t.TempDir() + "/file"
	// The larger files are sampled.
	for name, step := range map[string]int{
		"duckdb/numbers": 1, "duckdb/strings": 1, "duckdb/times": 1, "duckdb/nested": 1, "pyarrow/types": 1,
		"duckdb/variants": 1, "duckdb/series-v2-zstd": 5, "duckdb/series-v2-brotli": 11, "pyarrow/series-v2-plain": 13,
	} {
		data := must(os.ReadFile("testdata/" + name + ".parquet"))
		for at := 0; at < len(data); at += step {
			flipped := slices.Clone(data)
			flipped[at] ^= []byte{0xff, 0x01, 0x80, 0x10}[at/step%4]
			_, _ = readDamaged(t, path, flipped)
		}
	}
}

func TestChecksumsKeepOutWrongValues(t *testing.T) {
	path, want := t.TempDir()+"/file", seriesRows()
	for _, name := range []string{"spark/series-lz4", "pyarrow/series-v2-checked"} {
		data := must(os.ReadFile("testdata/" + name + ".parquet"))
		footerStart, caught := len(data)-trailerBytes-int(binary.LittleEndian.Uint32(data[len(data)-trailerBytes:])), 0
		for at := len(Mark); at < footerStart; at += 17 {
			flipped := slices.Clone(data)
			flipped[at] ^= 0x40
			a, err := readDamaged(t, path, flipped)
			if err == nil && !slices.Equal(a.rows, want) {
				t.Errorf("%s is misread with byte %d flipped", name, at)
			}
			caught += vector.Bit(err != nil && strings.Contains(err.Error(), "checksum"))
		}
		if caught < 100 {
			t.Errorf("%s: checksums caught only %d flips", name, caught)
		}
	}
}

func TestTruncated(t *testing.T) {
	path, data := t.TempDir()+"/file", must(os.ReadFile("testdata/duckdb/strings.parquet"))
	for size := range data {
		if _, err := readDamaged(t, path, data[:size]); !pgerr.Is(err, pgerr.BadCopyFileFormat) {
			t.Fatalf("its first %d bytes gave %v", size, err)
		}
	}
}

func TestRefusedWrappings(t *testing.T) {
	path := t.TempDir() + "/file"
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	must(zipper.Write(must(os.ReadFile("testdata/duckdb/strings.parquet"))))
	must(0, zipper.Close())
	must(0, os.WriteFile(path, zipped.Bytes(), 0o644))
	query{pattern: path}.expectError(t, pgerr.FeatureNotSupported, path, "gunzip")

	for _, options := range [][]parquet.EncryptOption{nil, {parquet.WithPlaintextFooter()}} {
		encryption := parquet.WithEncryptionProperties(parquet.NewFileEncryptionProperties("0123456789abcdef", options...))
		written{properties: []parquet.WriterProperty{encryption}}.at(path, numbers[int32]("n", 1))
		query{pattern: path}.expectError(t, pgerr.FeatureNotSupported, path, "encryption")
	}
}

func TestUnknownType(t *testing.T) {
	path := written{}.at(t.TempDir()+"/file", numbers[int32]("known", 1), words("new", "x"))
	data := must(os.ReadFile(path))
	// In Thrift, after the name come the older annotation UTF8, and the logical type, whose field 1 is STRING.
	const described = "new\x25\x00\x4c\x1c"
	data[bytes.Index(data, []byte(described))+len(described)-1] = 0x9c
	must(0, os.WriteFile(path, data, 0o644))
	query{pattern: path, columns: []int{0}}.expect(t, "known integer|new text", "1")
	query{pattern: path}.expectError(t, pgerr.FeatureNotSupported, path, `"new"`)
}

func TestVeryCompressiblePages(t *testing.T) {
	long := strings.Repeat("a", 1<<20)
	for _, codec := range []compress.Compression{compress.Codecs.Gzip, compress.Codecs.Zstd, compress.Codecs.Brotli, compress.Codecs.Lz4Raw} {
		w := written{properties: []parquet.WriterProperty{parquet.WithCompression(codec)}}
		if a := (query{pattern: w.at(t.TempDir()+"/file", words("s", long))}).mustRun(t); !slices.Equal(a.rows, []string{long}) {
			t.Errorf("%s changed the value", codec)
		}
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	table := must(query{pattern: "testdata/duckdb/numbers.parquet"}.open(fileformat.Anywhere()))
	scan := table.Scan(ctx, rowsource.ScanOptions{Workers: 1, BatchRows: 1})
	defer scan.Close()
	must(scan.Advance())
	reader := scan.NewReader()
	reader.Start(0)
	cancel()
	if _, err := reader.Next(); !pgerr.Is(err, pgerr.QueryCanceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range must(filepath.Glob("testdata/*/*.parquet")) {
		f.Add(must(os.ReadFile(name)))
	}
	path := f.TempDir() + "/file"
	f.Fuzz(func(t *testing.T, data []byte) {
		must(0, os.WriteFile(path, data, 0o644))
		q := query{pattern: path}
		table, err := q.open(fileformat.Anywhere())
		// A small file may rightly hold any number of rows.
		if err != nil || table.Rows() > 1<<16 {
			return
		}
		for i, column := range table.Columns() {
			q.columns, q.conditions = []int{i}, nil
			if column.Type.Rep != types.RepBytes || column.Type.Is(types.Text) {
				q.conditions = compare(catalog.ColumnID(i), types.NotEqual, types.Value{})
			}
			err := q.scan(table, func(batch *vector.Batch) {
				for row := range batch.Rows {
					if value := batch.Columns[0].Value(row); !value.Null {
						column.Type.FormatText(value, defaultEnv)
					}
				}
			})
			if pgerr.Is(err, pgerr.InternalError) {
				t.Fatal(err)
			}
		}
	})
}
