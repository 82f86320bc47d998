package export

import (
	"bytes"
	"fmt"
	"io"
	"math/big"
	"net/url"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/apache/arrow-go/v18/parquet/file"

	"qserver/internal/executor/memory"
	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
	"qserver/internal/vector"
)

// What other readers make of an export is checked in conformance/export.

func FuzzFolderName(f *testing.F) {
	for _, seed := range []string{"..", "a/b", "%41", "007", "NULL", nullFolder, "é ", "x._COPYING_"} {
		f.Add(seed, seed)
	}
	f.Fuzz(func(t *testing.T, key, value string) {
		if key == "" {
			return
		}
		name, err := folderName(newNode(key, types.Text), types.TextValue(value), types.DefaultEnv())
		if err != nil {
			if 3*(len(key)+len(value)) < maxNameBytes {
				t.Fatal(err)
			}
			return
		}
		escapedKey, escapedValue, _ := strings.Cut(name, "=")
		gotKey, _ := url.PathUnescape(escapedKey)
		gotValue, _ := url.PathUnescape(escapedValue)
		if gotKey != key || gotValue != value || escapedValue == nullFolder || filepath.Base(name) != name || name[0] == '.' {
			t.Errorf("%q and %q have the folder %q", key, value, name)
		}
	})
}

func FuzzDecimals(f *testing.F) {
	f.Add("1.50", "-0.001")
	f.Add("-9999999999999999999999999999999999999", "0.10")
	f.Add("0e-60", "1e30")
	f.Fuzz(func(t *testing.T, a, b string) {
		var room digits
		var numbers []decimal.Decimal
		for _, text := range []string{a, b} {
			number, err := decimal.Parse(text)
			if err != nil || room.admit(number) != "" {
				return
			}
			numbers = append(numbers, number)
		}
		precision, scale := room.limits(true)
		for _, number := range numbers {
			coefficient, err := new(leaf).coefficient(number, scale)
			got := coefficient.Decimal(scale)
			whole, _ := got.Big()
			if err != nil || got.Compare(number) != 0 || int64(len(new(big.Int).Abs(whole).String())) > precision {
				t.Errorf("%s is %s in a DECIMAL(%d,%d), with the error %v", number, got, precision, scale, err)
			}
		}
	})
}

// write exports so many batches of an integer, a float, a numeric and two strings.
func write(t testing.TB, out io.Writer, batches int, budget *memory.Budget) error {
	price, _ := types.Numeric.Modified([]int32{12, 2})
	columns := []types.Field{
		{Name: "id", Type: types.Int8}, {Name: "temp", Type: types.Float8}, {Name: "price", Type: price},
		{Name: "kind", Type: types.Text}, {Name: "note", Type: types.Text},
	}
	batch := vector.NewBatch([]*types.Type{types.Int8, types.Float8, price, types.Text, types.Text})
	for batch.Rows = 0; batch.Rows < vector.BatchRows; batch.Rows++ {
		i := int64(batch.Rows)
		for column, value := range []types.Value{
			types.IntValue(i), types.FloatValue(float64(i) / 7), types.NumericValue(decimal.New(i*31, 2)),
			types.TextValue(fmt.Sprint("kind ", i%5)), types.TextValue(fmt.Sprint("a note on the reading ", i)),
		} {
			batch.Columns[column].AppendValue(value)
		}
	}
	layout, err := NewLayout(columns, nil)
	if err != nil {
		return err
	}
	account := memory.Account{Budget: budget}
	defer account.Close()
	_, err = layout.WriteFile(t.Context(), out, func() (*vector.Batch, error) {
		if batches--; batches < 0 {
			return nil, nil
		}
		for row := range batch.Rows {
			batch.Columns[0].Words[row] += vector.BatchRows
		}
		return batch, nil
	}, Options{Compression: DefaultCompression, Workers: 2, Memory: new(account.Reserve())})
	return err
}

func TestRowGroupsEndWhenMemoryIsShort(t *testing.T) {
	groups := func(budget *memory.Budget) int {
		var out bytes.Buffer
		if err := write(t, &out, 16, budget); err != nil {
			t.Fatal(err)
		}
		written, err := file.NewParquetReader(bytes.NewReader(out.Bytes()))
		if err != nil || written.NumRows() != 16*vector.BatchRows {
			t.Fatalf("the file is not whole: %v", err)
		}
		return written.NumRowGroups()
	}
	if free, short := groups(nil), groups(memory.NewBudget(2<<20)); free != 1 || short < 4 {
		t.Errorf("got %d row groups with no limit and %d with one", free, short)
	}
}

// smallDisk has room for so many bytes.
type smallDisk int

func (d *smallDisk) Write(data []byte) (int, error) {
	if *d -= smallDisk(len(data)); *d < 0 {
		return 0, fileformat.Failure(syscall.ENOSPC, "write", "x")
	}
	return len(data), nil
}

func TestFullDiskAtAnyPoint(t *testing.T) {
	var whole bytes.Buffer
	if err := write(t, &whole, 4, memory.NewBudget(1<<20)); err != nil {
		t.Fatal(err)
	}
	for _, room := range []int{0, 4, whole.Len() / 3, whole.Len() / 2, whole.Len() - 100, whole.Len() - 1} {
		if err := write(t, new(smallDisk(room)), 4, memory.NewBudget(1<<20)); !pgerr.Is(err, pgerr.DiskFull) {
			t.Errorf("with room for %d bytes: got %v, want 53100", room, err)
		}
	}
}

func BenchmarkWriteFile(b *testing.B) {
	const batches = 512
	b.ReportAllocs()
	for b.Loop() {
		if err := write(b, io.Discard, batches, nil); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N*batches*vector.BatchRows)/b.Elapsed().Seconds(), "rows/s")
}
