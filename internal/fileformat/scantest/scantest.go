// Package scantest reads a rowsource.Table without the executor, for the formats' tests.
package scantest

import (
	"cmp"
	"context"

	"qserver/internal/catalog/rowsource"
	"qserver/internal/pgerr"
	"qserver/internal/vector"
)

// Each passes every batch to visit, on one worker. Options that are left out stand for all columns and whole batches.
func Each(table rowsource.Table, options rowsource.ScanOptions, visit func(*vector.Batch)) error {
	options.Workers, options.BatchRows = 1, cmp.Or(options.BatchRows, vector.BatchRows)
	if options.Notify == nil {
		options.Notify = func(*pgerr.Error) {}
	}
	if options.Columns == nil {
		for position := range table.Columns() {
			options.Columns = append(options.Columns, position)
		}
	}
	scan := table.Scan(context.Background(), options)
	defer scan.Close()
	for reader := scan.NewReader(); ; {
		morsels, err := scan.Advance()
		if morsels == 0 {
			return err
		}
		for morsel := range morsels {
			reader.Start(morsel)
			batch, err := reader.Next()
			for ; batch != nil && err == nil; batch, err = reader.Next() {
				visit(batch)
			}
			if err != nil {
				return err
			}
		}
	}
}
