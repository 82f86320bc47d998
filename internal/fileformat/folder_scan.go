package fileformat

import (
	"context"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/catalog/rowsource"
	"qserver/internal/lists"
	"qserver/internal/vector"
)

func (t *folderTable) Scan(ctx context.Context, options rowsource.ScanOptions) rowsource.Scan {
	inner := options
	inner.Columns, inner.Predicates = nil, nil
	for _, column := range options.Columns {
		if source := t.sources[column]; source.values == nil {
			inner.Columns = append(inner.Columns, source.own)
		}
	}
	slices.Sort(inner.Columns)
	files := lists.Indexes(t.files)
	for _, condition := range options.Predicates {
		source := t.sources[condition.Column]
		if source.values == nil {
			condition.Column = catalog.ColumnID(source.own)
			inner.Predicates = append(inner.Predicates, condition)
			continue
		}
		files = slices.DeleteFunc(files, func(file int) bool {
			return !condition.Holds(t.columns[condition.Column].Type, source.values[file])
		})
	}
	return &folderScan{FileScan: t.ScanFiles(ctx, inner, files), table: t, columns: options.Columns, own: inner.Columns}
}

type folderScan struct {
	FileScan
	table *folderTable
	// columns are those of the scan's batches, and own those of the files' batches.
	columns, own []int
}

func (s *folderScan) NewReader() rowsource.Reader {
	r := &folderReader{inner: s.FileScan.NewReader(), scan: s}
	for _, column := range s.columns {
		r.constants = append(r.constants, vector.New(s.table.columns[column].Type))
	}
	r.batch.Columns = make([]*vector.Vector, len(s.columns))
	return r
}

type folderReader struct {
	inner     rowsource.Reader
	scan      *folderScan
	file      int
	constants []*vector.Vector
	batch     vector.Batch
}

func (r *folderReader) Start(morsel int) {
	r.file = r.scan.FileOf(morsel)
	r.inner.Start(morsel)
}

func (r *folderReader) Next() (*vector.Batch, error) {
	own, err := r.inner.Next()
	if own == nil || err != nil {
		return nil, err
	}
	r.batch.Rows = own.Rows
	for i, column := range r.scan.columns {
		if source := r.scan.table.sources[column]; source.values != nil {
			r.constants[i].SetConstant(source.values[r.file], own.Rows)
			r.batch.Columns[i] = r.constants[i]
		} else {
			at, _ := slices.BinarySearch(r.scan.own, source.own)
			r.batch.Columns[i] = own.Columns[at]
		}
	}
	return &r.batch, nil
}
