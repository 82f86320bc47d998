// Package export writes rows as Parquet that Spark, DuckDB and read_parquet all
// read back equal: one file, or a folder of files in key=value folders.
//
// All files of an export have one schema, but the Parquet type of some columns
// depends on their values: a bare numeric needs a scale, and an array a number
// of dimensions. So an export may take two passes over the rows:
//
//	layout, err := export.NewLayout(columns, partitionBy)
//	if layout.NeedsSurvey() { ... layout.Survey(batch), for all rows ... }
//	err = layout.WriteFolder(ctx, folder, rows, options)
//
// The caller keeps the rows in between, and sorts them by layout.Keys(). So
// only one file is open at a time, and each partition is written in one go.
package export

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/parquet/compress"

	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Compression is a way to compress pages.
type Compression = compress.Compression

// DefaultCompression is that of Spark and DuckDB.
var DefaultCompression = compress.Codecs.Snappy

// CompressionByName returns the compression that an option names.
func CompressionByName(name string) (_ Compression, found bool) {
	compression, found := map[string]Compression{
		"snappy": compress.Codecs.Snappy, "zstd": compress.Codecs.Zstd, "gzip": compress.Codecs.Gzip,
		"none": compress.Codecs.Uncompressed, "uncompressed": compress.Codecs.Uncompressed,
	}[strings.ToLower(name)]
	return compression, found
}

// Options says how an export is written.
type Options struct {
	Compression Compression
	// Workers is the most cores to use.
	Workers int
	Memory  Memory
	// Names gives the text of regclass and its like.
	Names types.ObjectNames
	// Notify is told of each column that is not written as its type would suggest.
	Notify func(*pgerr.Error)
}

// Memory is a part of the statement's budget.
type Memory interface {
	// Fits sets the size, or reports false if it is time to hold less.
	Fits(bytes int) bool
	Release()
}

// Rows gives batches that are good until the next call, and then nil.
type Rows func() (*vector.Batch, error)

// Layout is the columns of one export.
type Layout struct {
	columns []*node
	keys    []int

	// partitions has the hash of each key that the survey has seen.
	partitions map[uint64]struct{}
	hasher     vector.Hasher
}

// maxPartitions bounds the folders of files in one export.
const maxPartitions = 100_000

// NewLayout checks that some columns can be exported, with those that are named as the keys of its folders.
func NewLayout(columns []types.Field, partitionBy []string) (*Layout, error) {
	if len(columns) == 0 {
		return nil, pgerr.New(pgerr.InvalidTableDefinition, "a Parquet file must have at least one column")
	}
	if name, found := repeatedName(columns); found {
		return nil, pgerr.New(pgerr.DuplicateColumn, `column "%s" specified more than once`, name).
			WithHint("Give the columns names that differ by more than case, with AS.")
	}
	l := &Layout{partitions: map[uint64]struct{}{}}
	for _, column := range columns {
		l.columns = append(l.columns, newNode(column.Name, column.Type))
	}
	for _, name := range partitionBy {
		key := types.FieldIndex(columns, name)
		switch {
		case key < 0:
			return nil, pgerr.New(pgerr.UndefinedColumn,
				`PARTITION_BY column "%s" is not among the exported columns`, name)
		case slices.Contains(l.keys, key):
			return nil, pgerr.New(pgerr.DuplicateColumn, `PARTITION_BY column "%s" specified more than once`, name)
		}
		if err := checkKeyType(columns[key]); err != nil {
			return nil, err
		}
		l.keys = append(l.keys, key)
	}
	if len(l.keys) == len(columns) {
		return nil, pgerr.New(pgerr.InvalidTableDefinition, "cannot partition by every column").
			WithDetail("The values of PARTITION_BY columns are in the names of folders, so the files would have no columns.")
	}
	return l, nil
}

// repeatedName ignores case, as Spark and DuckDB do.
func repeatedName(fields []types.Field) (name string, found bool) {
	seen := make(map[string]bool, len(fields))
	for _, field := range fields {
		folded := strings.ToLower(field.Name)
		if seen[folded] {
			return field.Name, true
		}
		seen[folded] = true
	}
	return "", false
}

// Keys returns the positions of the columns by which WriteFolder's rows must be sorted.
func (l *Layout) Keys() []int { return l.keys }

// NeedsSurvey reports whether Survey must see all rows before the first is written.
func (l *Layout) NeedsSurvey() bool {
	return len(l.keys) > 0 || slices.ContainsFunc(l.columns, func(column *node) bool { return column.surveyed })
}

// Survey notes what the columns need in order to hold some rows. It refuses too many partitions before any is written.
func (l *Layout) Survey(batch *vector.Batch) error {
	for i, column := range l.columns {
		if column.surveyed {
			for row := range batch.Rows {
				column.survey(batch.Columns[i].Value(row))
			}
		}
	}
	for _, key := range l.keys {
		l.surveyKey(l.columns[key], batch.Columns[key], types.DefaultEnv())
	}
	if len(l.keys) > 0 {
		for _, hash := range l.hasher.Hash(keyColumns(nil, batch, l.keys), vector.AllRows(batch.Rows)) {
			l.partitions[hash] = struct{}{}
		}
	}
	if len(l.partitions) > maxPartitions {
		return pgerr.New(pgerr.ProgramLimitExceeded, "an export may have at most %d partitions", maxPartitions).
			WithHint("Partition by columns that have fewer distinct values.")
	}
	return nil
}

func keyColumns(columns []*vector.Vector, batch *vector.Batch, keys []int) []*vector.Vector {
	for _, key := range keys {
		columns = append(columns, batch.Columns[key])
	}
	return columns
}

// WriteFile writes a layout without keys as one file, and returns the number of rows.
func (l *Layout) WriteFile(ctx context.Context, out io.Writer, rows Rows, options Options) (int64, error) {
	return l.write(ctx, rows, options, func(e *encoder) sink { return &singleFile{encoder: e, out: out} })
}

// WriteFolder fills a folder, and returns the number of rows.
func (l *Layout) WriteFolder(
	ctx context.Context, folder *fileformat.NewFolder, rows Rows, options Options,
) (int64, error) {
	return l.write(ctx, rows, options, func(e *encoder) sink {
		return &fileTree{encoder: e, folder: folder, keys: l.keys}
	})
}

// sink puts rows in files.
type sink interface {
	add(batch *vector.Batch) error
	finish() error
	// abandon comes last, whether or not all went well.
	abandon()
}

func (l *Layout) write(
	ctx context.Context, rows Rows, options Options, newSink func(*encoder) sink,
) (count int64, err error) {
	// The survey may go on until the first rows come.
	batch, err := rows()
	if err != nil {
		return 0, err
	}
	keys := l.keys
	if batch == nil {
		// With no folders to name them, the keys are columns of the one empty file.
		keys = nil
	}
	encoder, err := newEncoder(l.columns, keys, options)
	if err != nil {
		return 0, err
	}
	files := newSink(encoder)
	defer files.abandon()
	for batch != nil {
		if ctx.Err() != nil {
			return 0, context.Cause(ctx)
		}
		count += int64(batch.Rows)
		if err := files.add(batch.Flatten()); err != nil {
			return 0, err
		}
		if batch, err = rows(); err != nil {
			return 0, err
		}
	}
	if err := files.finish(); err != nil {
		return 0, err
	}
	encoder.notify()
	return count, context.Cause(ctx)
}

type singleFile struct {
	*encoder
	out io.Writer
}

func (s *singleFile) add(batch *vector.Batch) error {
	if err := s.open(); err != nil {
		return err
	}
	return s.encode(batch)
}

func (s *singleFile) open() error {
	if s.file != nil {
		return nil
	}
	return s.beginFile(s.out)
}

func (s *singleFile) finish() error {
	if err := s.open(); err != nil {
		return err
	}
	return s.endFile()
}

func (*singleFile) abandon() {}
