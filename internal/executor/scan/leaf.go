package scan

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/executor/pipeline"
	"qserver/internal/storage"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// leafScan is the scan of one stored table, either as it lies or in the order of an index.
type leafScan struct {
	table   types.OID
	plain   *storage.Scan
	ordered *storage.IndexScan
}

func (s leafScan) morsels() int {
	if s.ordered != nil {
		return s.ordered.Morsels()
	}
	return s.plain.Morsels()
}

// storedReader is a reader of either kind of scan.
type storedReader interface {
	Start(morsel int)
	Next() (*vector.Batch, error)
	Blocks() storage.BlockCounts
}

// leafReader reads one stored table at a time, and adds its ID as column tableAt, unless that is -1.
type leafReader struct {
	scan     *tableScan
	stored   storedReader
	leaf     leafScan
	tally    *pipeline.BlockTally
	tableAt  int
	tableIDs *vector.Vector
	out      vector.Batch
}

func (s *tableScan) newLeafReader(columns []catalog.ColumnID) *leafReader {
	return &leafReader{scan: s, tableAt: slices.Index(columns, catalog.TableColumn)}
}

func (r *leafReader) start(leaf leafScan, morsel int) {
	if r.leaf != leaf {
		if r.leaf, r.tally = leaf, r.scan.Run.NewBlockTally(r.scan.node); leaf.ordered != nil {
			r.stored = leaf.ordered.NewReader()
		} else {
			r.stored = leaf.plain.NewReader()
		}
	}
	r.stored.Start(morsel)
}

func (r *leafReader) Next() (*vector.Batch, error) {
	batch, err := r.stored.Next()
	if r.tally != nil {
		blocks := r.stored.Blocks()
		r.tally.Update(blocks.Read, blocks.Skipped)
	}
	if batch != nil {
		r.scan.Run.Storage.CountRead(batch.Rows, r.scan.node.Path != nil)
	}
	if batch == nil || err != nil || r.tableAt < 0 {
		return pipeline.OrError(batch, err)
	}
	if r.tableIDs == nil {
		r.tableIDs = vector.New(types.Oid)
	}
	r.tableIDs.SetConstant(types.IntValue(int64(r.leaf.table)), batch.Rows)
	r.out.Rows = batch.Rows
	r.out.Columns = slices.Insert(append(r.out.Columns[:0], batch.Columns...), r.tableAt, r.tableIDs)
	return &r.out, nil
}
