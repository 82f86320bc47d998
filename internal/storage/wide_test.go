package storage

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"qserver/internal/catalog"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func paddedText(bytes int) func(row, _ int) types.Value {
	return func(row, _ int) types.Value { return types.TextValue(strconv.Itoa(row) + strings.Repeat("x", bytes)) }
}

func TestWritersShareTheBuffers(t *testing.T) {
	const writers, poolBytes = 8, 8 << 20
	store := open(t, folderName, Options{FS: vfs.NewMem(), BufferBytes: poolBytes, ManualCompaction: true})
	relation := create(t, store, newTable(store, "t", types.Text))
	rows := generate(relation, 100, paddedText(1000))
	var statements []*Statement
	for range writers {
		statements = append(statements, store.Begin(ReadCommitted).Statement())
	}
	for range 40 {
		buffered := 0
		for _, s := range statements {
			check(t, s.Append(t.Context(), relation, rows))
			buffered += s.tx.buffers.bytes
		}
		if buffered > poolBytes {
			t.Fatalf("%d bytes are buffered", buffered)
		}
	}
	for _, s := range statements {
		check(t, s.Finish())
		s.tx.Rollback()
	}
	if left := store.bufferPool.writers.Load(); left != 0 {
		t.Errorf("%d writers are still counted", left)
	}
}

func TestCompactionCutsASegmentThatUpdatesMadeWide(t *testing.T) {
	const rows, width = 600, 10_000
	store := open(t, folderName, Options{FS: vfs.NewMem(), ManualCompaction: true})
	store.limits.Bytes = 1 << 20
	relation := create(t, store, newTable(store, "t", types.Text))
	insert(t, store, relation, generate(relation, rows, paddedText(20)))
	settle(t, store)
	check(t, autocommit(store, func(s *Statement) error {
		ids := must(readWords(s.Table(relation), catalog.RowIDColumn))(t)
		return s.Update(t.Context(), relation, ids, columnIDs(relation), generate(relation, rows, paddedText(width)))
	}))
	wantBatchesWithin := func(bytes int) {
		read := 0
		visit := func(batch *vector.Batch) (bool, error) {
			if batch.Width() > bytes {
				t.Errorf("a batch has %d bytes, want at most %d", batch.Width(), bytes)
			}
			for row := range batch.Rows {
				if batch.Columns[0].Value(row) != paddedText(width)(read+row, 0) {
					return false, fmt.Errorf("row %d has changed", read+row)
				}
			}
			read += batch.Rows
			return true, nil
		}
		check(t, autocommit(store, func(s *Statement) error {
			return s.Table(relation).Each(ScanOptions{Columns: columnIDs(relation)}, visit)
		}))
		if read != rows {
			t.Errorf("got %d rows, want %d", read, rows)
		}
	}
	// A scan copies what it patches, and so takes a few such rows at a time.
	wantBatchesWithin(4 * vector.BatchBytes)
	settle(t, store)
	wantBatchesWithin(3 * store.limits.Bytes)
}
