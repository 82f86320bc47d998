package parquet

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"qserver/internal/catalog/rowsource"
	"qserver/internal/fileformat"
	"qserver/internal/fileformat/scantest"
	"qserver/internal/pgerr"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// query is a call of read_parquet, and a scan of it.
type query struct {
	pattern        string
	options        map[string]string
	types, defined []types.Field
	// columns are all of them if it is nil.
	columns    []int
	conditions []filter.Predicate
	batchRows  int
	notify     func(*pgerr.Error)
}

// answer has columns as "name type", and rows as values between bars.
type answer struct {
	columns, rows, notices []string
	bytesScanned           int64
}

func (q query) open(files *fileformat.Files) (rowsource.Table, error) {
	names, err := files.Find(context.Background(), q.pattern)
	if err != nil {
		return nil, err
	}
	return Format.Open(context.Background(), fileformat.Request{
		Files: files, Names: names, Options: fileformat.Options{Values: q.options}, Types: q.types, Columns: q.defined, Env: defaultEnv,
	})
}

func (q query) scan(table rowsource.Table, each func(*vector.Batch)) error {
	options := rowsource.ScanOptions{Columns: q.columns, Predicates: q.conditions, BatchRows: q.batchRows, Notify: q.notify}
	return scantest.Each(table, options, each)
}

func (q query) run() (a answer, _ error) {
	files := fileformat.Anywhere()
	table, err := q.open(files)
	if err != nil {
		return a, err
	}
	for _, column := range table.Columns() {
		a.columns = append(a.columns, column.Name+" "+column.Type.Format())
	}
	q.notify = func(notice *pgerr.Error) { a.notices = append(a.notices, notice.Message) }
	opening := files.BytesRead()
	err = q.scan(table, func(batch *vector.Batch) {
		for row := range batch.Flatten().Rows {
			texts := make([]string, len(batch.Columns))
			for i, column := range batch.Columns {
				if texts[i] = "∅"; !column.IsNull(row) {
					texts[i] = column.Type.FormatText(column.Value(row), defaultEnv)
				}
			}
			a.rows = append(a.rows, strings.Join(texts, "|"))
		}
	})
	a.bytesScanned = files.BytesRead() - opening
	return a, err
}

func (q query) mustRun(t testing.TB) answer {
	t.Helper()
	a, err := q.run()
	if err != nil {
		t.Fatalf("%s: %v", q.pattern, err)
	}
	return a
}

// expect checks the columns, unless they are "", and the rows.
func (q query) expect(t *testing.T, columns string, rows ...string) {
	t.Helper()
	a := q.mustRun(t)
	if got := strings.Join(a.columns, "|"); columns != "" && got != columns {
		t.Errorf("%s has the columns\n%s, want\n%s", q.pattern, got, columns)
	}
	if !slices.Equal(a.rows, rows) {
		t.Errorf("%s has the rows\n%s\nwant\n%s", q.pattern, strings.Join(a.rows, "\n"), strings.Join(rows, "\n"))
	}
}

func (q query) expectError(t *testing.T, code pgerr.Code, parts ...string) {
	t.Helper()
	_, err := q.run()
	if !pgerr.Is(err, code) {
		t.Errorf("%s gave %v, want an error %s", q.pattern, err, code)
		return
	}
	for _, part := range parts {
		if said := err.Error() + "\n" + pgerr.From(err).Hint; !strings.Contains(said, part) {
			t.Errorf("%s gave %q, which lacks %q", q.pattern, said, part)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// stored is a column for arrow-go to write.
type stored struct {
	node  schema.Node
	rows  int
	write func(chunk file.ColumnChunkWriter, start, end int) error
}

// optional returns a column whose values are NULL where they are nil.
func optional[T parquet.ColumnTypes](name string, logical schema.LogicalType, width int, values []*T) stored {
	node := must(schema.NewPrimitiveNodeLogical(name, parquet.Repetitions.Optional, logical, parquet.GetColumnType[T](), width, -1))
	return stored{node, len(values), func(chunk file.ColumnChunkWriter, start, end int) error {
		var present []T
		levels := make([]int16, end-start)
		for i, value := range values[start:end] {
			if value != nil {
				present, levels[i] = append(present, *value), 1
			}
		}
		_, err := chunk.(interface {
			WriteBatch(values []T, defined, repeated []int16) (int64, error)
		}).WriteBatch(present, levels, nil)
		return err
	}}
}

func numbers[T int32 | int64 | float64](name string, values ...T) stored {
	pointers := make([]*T, len(values))
	for i := range values {
		pointers[i] = &values[i]
	}
	return optional(name, nil, -1, pointers)
}

func words(name string, values ...string) stored {
	pointers := make([]*parquet.ByteArray, len(values))
	for i, value := range values {
		pointers[i] = new(parquet.ByteArray(value))
	}
	return optional(name, schema.StringLogicalType{}, -1, pointers)
}

// written is how a file is written.
type written struct {
	groupRows  int
	origins    string
	properties []parquet.WriterProperty
}

func (w written) at(path string, columns ...stored) string {
	check := func(err error) { must(0, err) }
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	var fields schema.FieldList
	for _, column := range columns {
		fields = append(fields, column.node)
	}
	root := must(schema.NewGroupNode("schema", parquet.Repetitions.Required, fields, -1))
	out := file.NewParquetWriter(must(os.Create(path)), root, file.WithWriterProps(parquet.NewWriterProperties(w.properties...)))
	if w.origins != "" {
		check(out.AppendKeyValueMetadata(OriginKey, w.origins))
	}
	rows := columns[0].rows
	for start, step := 0, cmp.Or(w.groupRows, rows); start < rows; start += step {
		group := must(out.AppendRowGroupChecked())
		for _, column := range columns {
			check(column.write(must(group.NextColumn()), start, min(start+step, rows)))
		}
		check(group.Close())
	}
	check(out.Close())
	return path
}
