package export

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"qserver/internal/catalog/rowsource"
	"qserver/internal/executor/memory"
	"qserver/internal/fileformat"
	"qserver/internal/fileformat/parquet"
	"qserver/internal/fileformat/scantest"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
	"qserver/internal/vector"
)

// smallExport has a column in a dictionary, one that is plain, and one whose scale only the footer has.
// It is not compressed, since a codec would notice some damage.
func smallExport(t *testing.T) []byte {
	price, _ := types.Numeric.Modified([]int32{12, 2})
	layout, err := NewLayout([]types.Field{
		{Name: "kind", Type: types.Text}, {Name: "temp", Type: types.Float8}, {Name: "price", Type: price},
	}, nil)
	if err != nil {
		t.Fatal(err)
	}
	batch := vector.NewBatch([]*types.Type{types.Text, types.Float8, price})
	for ; batch.Rows < 16; batch.Rows++ {
		batch.Columns[0].AppendValue(types.TextValue(fmt.Sprint("kind ", batch.Rows%3)))
		batch.Columns[1].AppendValue(types.FloatValue(float64(batch.Rows) / 7))
		batch.Columns[2].AppendValue(types.NumericValue(decimal.New(int64(batch.Rows%2), 2)))
	}
	var out bytes.Buffer
	var account memory.Account
	defer account.Close()
	_, err = layout.WriteFile(t.Context(), &out, func() (next *vector.Batch, _ error) {
		next, batch = batch, nil
		return next, nil
	}, Options{Workers: 1, Memory: new(account.Reserve())})
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// readBack returns the columns and values of a file.
func readBack(t *testing.T, path string, data []byte) (read []string, _ error) {
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	table, err := parquet.Format.Open(t.Context(), fileformat.Request{Files: fileformat.Anywhere(), Names: []string{path}})
	if err != nil {
		return nil, err
	}
	for _, column := range table.Columns() {
		read = append(read, column.Name, column.Type.Format())
	}
	err = scantest.Each(table, rowsource.ScanOptions{}, func(batch *vector.Batch) {
		for _, column := range batch.Columns {
			for row := range batch.Rows {
				read = append(read, fmt.Sprint(column.Value(row)))
			}
		}
	})
	return read, err
}

func TestNoFlippedBitChangesAValue(t *testing.T) {
	path := t.TempDir() + "/file"
	data := smallExport(t)
	want, err := readBack(t, path, data)
	if err != nil || len(want) != 3*(2+16) {
		t.Fatalf("the whole file gave %q, %v", want, err)
	}
	for bit := range 8 * len(data) {
		flipped := slices.Clone(data)
		flipped[bit/8] ^= 1 << (bit % 8)
		switch got, err := readBack(t, path, flipped); {
		case err == nil && !slices.Equal(got, want):
			t.Fatalf("with bit %d flipped it reads as %q", bit, got)
		case err != nil && !strings.Contains(err.Error(), path):
			t.Fatalf("with bit %d flipped the error %q lacks the file", bit, err)
		}
	}
}
