package copying

import (
	"qserver/internal/catalog/rowsource"
	"qserver/internal/engine/statement"
	"qserver/internal/fileformat/parquet"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// readParquet loads what read_parquet would give with the copied columns as its column definition list.
func (l *load) readParquet(insert *plan.Statement) (int64, error) {
	if l.node.Filename == "" {
		return 0, pgerr.Unsupported("COPY FROM STDIN with FORMAT parquet").
			WithHint("A Parquet file is read from its end. Name a file on the server, or use qserver import.")
	}
	request, err := l.snap.FileRequest()
	if err != nil {
		return 0, err
	}
	if request.Names, err = request.Files.Find(l.snap.Kernels.Ctx, l.node.Filename); err != nil {
		return 0, err
	}
	request.Env, request.Columns = l.snap.Kernels.Env, []types.Field{}
	options := rowsource.ScanOptions{Workers: 1, BatchRows: vector.BatchRows, Notify: l.runner.Notify}
	for i, column := range l.table.listed {
		request.Columns = append(request.Columns, types.Field{Name: column.Name, Type: column.Type})
		options.Columns = append(options.Columns, i)
	}
	table, err := parquet.Format.Open(l.snap.Kernels.Ctx, request)
	if err != nil {
		return 0, err
	}
	rows := &scannedRows{scan: table.Scan(l.snap.Kernels.Ctx, options)}
	defer rows.scan.Close()
	return l.snap.Write(insert, statement.Inputs{Feed: rows.Next})
}

// scannedRows reads a scan in order, on one goroutine.
type scannedRows struct {
	scan   rowsource.Scan
	reader rowsource.Reader
	// started counts the morsels that have been, of the wave's.
	started, morsels int
}

func (r *scannedRows) Next() (batch *vector.Batch, err error) {
	for {
		if r.started > 0 {
			if batch, err = r.reader.Next(); batch != nil || err != nil {
				return batch, err
			}
		}
		if r.started == r.morsels {
			r.started = 0
			if r.morsels, err = r.scan.Advance(); r.morsels == 0 || err != nil {
				return nil, err
			}
		}
		if r.reader == nil {
			r.reader = r.scan.NewReader()
		}
		r.reader.Start(r.started)
		r.started++
	}
}
