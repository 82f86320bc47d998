package storage

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage/filter"
	"qserver/internal/storage/segment"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// fleet is a table of (device, time, serial number) with an index on the first two. Devices report in turn.
type fleet struct {
	t        testing.TB
	store    *Store
	readings *catalog.Relation
	rows     int
}

const (
	deviceColumn catalog.ColumnID = 1 + iota
	timeColumn
	serialColumn

	fleetDevices = 50
)

func newFleet(t testing.TB, filesystem vfs.FS, segmentRows int) *fleet {
	store := open(t, folderName, Options{FS: filesystem, SegmentRows: segmentRows, ManualCompaction: true})
	readings := create(t, store, newTable(store, "readings", types.Int4, types.Timestamp, types.Int8))
	create(t, store, newIndex(store, readings, deviceColumn, timeColumn))
	return &fleet{t: t, store: store, readings: readings}
}

func (f *fleet) report(rows int) {
	insert(f.t, f.store, f.readings, generate(f.readings, rows, func(row, column int) types.Value {
		serial := int64(f.rows + row)
		return types.IntValue([]int64{serial % fleetDevices, serial / fleetDevices, serial}[column])
	}))
	f.rows += rows
}

func (f *fleet) segments() []*segment.Segment {
	return f.store.snapshots.latest.Load().version(f.readings.ID).layer.Segments()
}

func (f *fleet) unsortedRows() (rows int) {
	for _, s := range f.segments() {
		if s.ClusterKey() == nil {
			rows += s.Rows
		}
	}
	return rows
}

func (f *fleet) serials(options ScanOptions) (serials []int64) {
	check(f.t, autocommit(f.store, func(s *Statement) error {
		options.Columns = []catalog.ColumnID{serialColumn}
		rows, err := readRows(s.Table(f.readings), options)
		for _, row := range rows {
			serials = append(serials, row[0].Word)
		}
		return err
	}))
	return serials
}

func (f *fleet) assign(id int64, column catalog.ColumnID, word int64) {
	check(f.t, autocommit(f.store, func(s *Statement) error {
		return s.Update(f.t.Context(), f.readings, []int64{id}, []catalog.ColumnID{column}, oneWord(word))
	}))
}

func upTo(count int) (words []int64) {
	for word := range int64(count) {
		words = append(words, word)
	}
	return words
}

func byDevice(serials []int64) []int64 {
	return slices.SortedStableFunc(slices.Values(serials), func(a, b int64) int {
		return cmp.Compare(a%fleetDevices, b%fleetDevices)
	})
}

func TestVacuumSortsIntoFullSegments(t *testing.T) {
	const full = 8 * 5000
	f := newFleet(t, vfs.NewMem(), full/8)
	f.report(3*full + 700)
	check(t, f.store.Vacuum(t.Context()))
	var want []int64
	for part := range slices.Chunk(upTo(f.rows), full) {
		want = append(want, byDevice(part)...)
	}
	wantWords(t, f.serials(ScanOptions{}), want...)
	wantWords(t, f.serials(ScanOptions{InsertionOrder: true}), upTo(f.rows)...)
	few := filter.Predicate{Column: deviceColumn, Op: types.Less, Value: types.IntValue(2)}
	wantWords(t, f.serials(ScanOptions{InsertionOrder: true, Predicates: []filter.Predicate{few}}),
		slices.DeleteFunc(upTo(f.rows), func(serial int64) bool { return serial%fleetDevices >= 2 })...)
}

func TestOrderOfArrivalIsKnownAfterClustering(t *testing.T) {
	f := newFleet(t, vfs.NewMem(), 500)
	f.report(10_000)
	check(t, f.store.Vacuum(t.Context()))
	ascends := func(column catalog.ColumnID, insertionOrder bool) (known bool) {
		check(t, autocommit(f.store, func(s *Statement) error {
			known = s.Table(f.readings).Ascends(column, insertionOrder, t.Context().Err)
			return nil
		}))
		return known
	}
	if !ascends(timeColumn, true) || ascends(timeColumn, false) || ascends(deviceColumn, true) {
		t.Fatal("only the times ascend, and only by row ID")
	}
	f.assign(9000, timeColumn, 8000/fleetDevices)
	if check(t, f.store.Vacuum(t.Context())); ascends(timeColumn, true) {
		t.Fatal("a late row was not noticed")
	}
}

func TestSmallTableKeepsArrivalOrderUntilCluster(t *testing.T) {
	f := newFleet(t, vfs.NewMem(), 0)
	f.report(400)
	f.report(400)
	settle(t, f.store)
	check(t, f.store.Vacuum(t.Context()))
	wantWords(t, f.serials(ScanOptions{}), upTo(800)...)
	check(t, autocommit(f.store, func(s *Statement) error { return s.Cluster(t.Context(), f.readings) }))
	for range 8 {
		f.report(400)
	}
	check(t, f.store.Checkpoint(t.Context()))
	wantWords(t, f.serials(ScanOptions{}), append(byDevice(upTo(800)), upTo(f.rows)[800:]...)...)
}

func TestClusteringKeepsUpWithSmallBatches(t *testing.T) {
	const segmentRows, batchRows = 2048, 20
	f := newFleet(t, vfs.NewMem(), segmentRows)
	seen, written := map[*segment.Column]bool{}, 0
	for f.rows < 4*8*segmentRows {
		f.report(batchRows)
		f.store.compactRound(t.Context())
		partial := 0
		for _, s := range f.segments() {
			if column := s.Column(serialColumn); s.ClusterKey() != nil && !seen[column] {
				seen[column], written = true, written+s.Rows
			}
			partial += vector.Bit(s.ClusterKey() != nil && s.Rows < 6*segmentRows)
		}
		if unsorted := f.unsortedRows(); unsorted > segmentRows/8 || partial > 10 {
			t.Fatalf("of %d rows, %d are unsorted, and %d segments are not full", f.rows, unsorted, partial)
		}
	}
	if written > 6*f.rows {
		t.Errorf("%d rows were written for %d", written, f.rows)
	}
	wantWords(t, f.serials(ScanOptions{InsertionOrder: true}), upTo(f.rows)...)
}

func TestRowsThatArriveInOrderAreNotRewritten(t *testing.T) {
	f := newFleet(t, vfs.NewMem(), 1000)
	insert(t, f.store, f.readings, counting(f.readings, 0, 1000))
	before := f.segments()[0].Files()
	settle(t, f.store)
	if s := f.segments()[0]; s.ClusterKey() == nil || s.IsShuffled() || !slices.Equal(s.Files(), before) {
		t.Fatalf("the key is %v, and the files went from %v to %v", s.ClusterKey(), before, s.Files())
	}
}

func TestPatchesOfTheClusteringKeyWaitForMore(t *testing.T) {
	f := newFleet(t, vfs.NewMem(), 5000)
	f.report(40_000)
	check(t, f.store.Vacuum(t.Context()))
	before := f.segments()[0].Files()
	f.assign(1, deviceColumn, fleetDevices)
	settle(t, f.store)
	if !slices.Equal(f.segments()[0].Files(), before) {
		t.Fatal("one update had the segment rewritten")
	}
	for id := range int64(10) {
		f.assign(2+id, deviceColumn, fleetDevices)
	}
	settle(t, f.store)
	wantWords(t, f.serials(ScanOptions{}), append(byDevice(upTo(f.rows)[11:]), upTo(11)...)...)
}

func TestClusteringIsCancelled(t *testing.T) {
	filesystem := vfs.NewMem()
	f := newFleet(t, filesystem, 1000)
	f.report(20_000)
	before := segmentFiles(t, filesystem, folderName)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := f.store.Vacuum(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if after := segmentFiles(t, filesystem, folderName); !slices.Equal(after, before) {
		t.Fatalf("the files went from %v to %v", before, after)
	}
}

// bySerial is the scan of one reading through an index that is in no segment's order.
func bySerial(serial int64) ScanOptions {
	equal := filter.Predicate{Column: serialColumn, Op: types.Equal, Value: types.IntValue(serial)}
	return ScanOptions{Index: []catalog.ColumnID{serialColumn}, Predicates: []filter.Predicate{equal}}
}

func (f *fleet) storesSerialIndex() bool {
	key := []*catalog.Column{f.readings.ColumnByID(serialColumn)}
	return !slices.ContainsFunc(f.segments(), func(s *segment.Segment) bool { return !s.IsSortedOn(key) })
}

func TestIndexesAreBuiltAndDropped(t *testing.T) {
	filesystem := vfs.NewMem()
	f := newFleet(t, filesystem, 1000)
	f.report(30_000)
	settle(t, f.store)
	first := create(t, f.store, newIndex(f.store, f.readings, serialColumn))
	if settle(t, f.store); !f.storesSerialIndex() {
		t.Fatal("a new index was not built")
	}
	check(t, autocommit(f.store, func(s *Statement) error { return s.Drop(t.Context(), first.ID) }))
	if settle(t, f.store); f.storesSerialIndex() {
		t.Fatal("a dropped index was kept")
	}
	create(t, f.store, newIndex(f.store, f.readings, serialColumn))
	f.store.compactRound(t.Context())
	check(t, f.store.Close())
	f.store = open(t, folderName, Options{FS: filesystem, SegmentRows: 1000, ManualCompaction: true})
	if f.storesSerialIndex() {
		t.Fatal("one round built the whole index")
	}
	if settle(t, f.store); !f.storesSerialIndex() {
		t.Fatal("a start did not finish the index")
	}
	wantWords(t, f.serials(bySerial(12_345)), 12_345)
}

func TestDamageToClusteredTableIsNamed(t *testing.T) {
	filesystem := vfs.NewMem()
	f := newFleet(t, filesystem, 500)
	f.report(6000)
	settle(t, f.store)
	create(t, f.store, newIndex(f.store, f.readings, serialColumn))
	settle(t, f.store)
	check(t, f.store.Close())
	files, random := imageOf(t, filesystem, folderName), rand.New(rand.NewPCG(1, 1))
	for _, name := range files.matching("segments/*") {
		for harm, harmed := range files.harms(name, random, int(runs(t, "QSERVER_DAMAGES", 3))) {
			store := open(t, folderName, Options{FS: harmed.mount(t), ManualCompaction: true})
			err := autocommit(store, func(s *Statement) error { return readsWholeFleet(s.Table(f.readings), f.rows) })
			if err != nil && (!pgerr.Is(err, pgerr.DataCorrupted) || !strings.Contains(err.Error(), name)) {
				t.Errorf("%s %s: %v", name, harm, err)
			}
			check(t, store.Close())
		}
	}
}

// readsWholeFleet reads a fleet's rows by their IDs, and some of them by the index on their serial numbers.
func readsWholeFleet(view *View, count int) error {
	all := []catalog.ColumnID{deviceColumn, timeColumn, serialColumn}
	rows, err := readRows(view, ScanOptions{Columns: all, InsertionOrder: true})
	want := upTo(count)
	for serial := int64(0); err == nil && serial < int64(count); serial += 97 {
		options := bySerial(serial)
		options.Columns = all
		var found [][]types.Value
		found, err = readRows(view, options)
		rows, want = append(rows, found...), append(want, serial)
	}
	if err == nil && !slices.EqualFunc(rows, want, func(row []types.Value, serial int64) bool {
		return row[0].Word == serial%fleetDevices && row[1].Word == serial/fleetDevices && row[2].Word == serial
	}) {
		return errors.New("the rows are wrong")
	}
	return err
}

func TestDeleteClearsFullDiskOfClusteredTable(t *testing.T) {
	f := newFleet(t, smallDisk{vfs.NewMem(), 40 << 20}, 20_000)
	random := rand.New(rand.NewPCG(1, 1))
	add := func() error {
		batch := generate(f.readings, 100_000, func(row, column int) types.Value {
			return types.IntValue([]int64{int64(row % fleetDevices), random.Int64(), random.Int64()}[column])
		})
		return autocommit(f.store, func(s *Statement) error { return s.Append(t.Context(), f.readings, batch) })
	}
	var err error
	for ; err == nil; err = add() {
		f.store.compactRound(t.Context())
	}
	wantCode(t, err, pgerr.DiskFull)
	ids := committedWords(t, f.store, f.readings, catalog.RowIDColumn)
	deleted := slices.DeleteFunc(slices.Clone(ids), func(id int64) bool { return id%3 != 0 })
	check(t, autocommit(f.store, func(s *Statement) error { return s.Delete(t.Context(), f.readings, deleted) }))
	check(t, f.store.Vacuum(t.Context()))
	check(t, add())
	if got := len(f.serials(ScanOptions{})); got != len(ids)-len(deleted)+100_000 {
		t.Fatalf("%d rows are left of %d", got, len(ids))
	}
}

// BenchmarkClustered reads and changes one full segment.
func BenchmarkClustered(b *testing.B) {
	f := newFleet(b, vfs.NewMem(), 0)
	f.report(segment.MaxRows)
	b.Run("cluster", func(b *testing.B) {
		for b.Loop() {
			tx := f.store.Begin(ReadCommitted)
			check(b, attempt(tx, func(s *Statement) error { return s.Cluster(b.Context(), f.readings) }))
			tx.Rollback()
		}
	})
	check(b, f.store.Vacuum(b.Context()))
	scan := func(insertionOrder bool) func(*testing.B) {
		options := ScanOptions{Columns: columnIDs(f.readings), InsertionOrder: insertionOrder}
		return func(b *testing.B) {
			for b.Loop() {
				check(b, autocommit(f.store, func(s *Statement) error {
					return s.Table(f.readings).Each(options, func(batch *vector.Batch) (bool, error) {
						return batch.Flatten().Rows > 0, nil
					})
				}))
			}
		}
	}
	b.Run("scan", scan(false))
	b.Run("scan in insertion order", scan(true))
	for id := int64(1); id < segment.MaxRows; id += 10_007 {
		f.assign(id, serialColumn, 0)
		check(b, autocommit(f.store, func(s *Statement) error {
			return s.Delete(b.Context(), f.readings, []int64{id + 1})
		}))
	}
	b.Run("scan with 100 patches and deletes", scan(false))
}
