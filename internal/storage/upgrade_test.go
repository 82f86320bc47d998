package storage

import (
	"archive/zip"
	"context"
	"errors"
	"io/fs"
	"maps"
	"math/rand/v2"
	"path"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"
	"github.com/zeebo/xxh3"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage/disk"
	"qserver/internal/vector"
)

// The engine's tests compare these folders' answers with PostgreSQL's. Those here disturb the upgrade.
const (
	// The files of the killed folder: the second of the three segments of readings, and a patch of all_types.
	oldRowsFile  = "data/segments/00000004.arrow"
	oldPatchFile = "data/segments/00000007.arrow"
)

// killedRelease returns the folder that testdata/upgrade/objects.sql and a kill left.
func killedRelease(t testing.TB) image {
	archive := must(zip.OpenReader("testdata/upgrade/killed.zip"))(t)
	defer archive.Close()
	files := image{}
	for _, file := range archive.File {
		if !file.FileInfo().IsDir() {
			files[path.Join(folderName, file.Name)] = string(must(fs.ReadFile(archive, file.Name))(t))
		}
	}
	return files
}

func tableNamed(store *Store, name string) *catalog.Relation {
	for relation := range catalog.All[*catalog.Relation](store.Catalog()) {
		if relation.Name == name {
			return relation
		}
	}
	return nil
}

// digests sums up each table's rows with their IDs, in any order. A table that cannot be read has its SQLSTATE.
func digests(t testing.TB, store *Store) map[string]any {
	t.Helper()
	sums := map[string]any{}
	for relation := range catalog.All[*catalog.Relation](store.Catalog()) {
		var sum uint64
		add := func(batch *vector.Batch) {
			for row := range batch.Rows {
				var hash uint64
				for _, column := range batch.Columns {
					value := column.Value(row)
					hash = (hash + uint64(value.Word+value.High<<40) + xxh3.HashString(value.Bytes)) * 0x9e3779b97f4a7c15
				}
				sum += hash ^ hash>>29
			}
		}
		err := autocommit(store, func(s *Statement) error {
			view, err := s.Current(relation)
			if err != nil {
				return err
			}
			options := ScanOptions{Columns: append(columnIDs(relation), catalog.RowIDColumn)}
			return view.Each(options, func(batch *vector.Batch) (bool, error) {
				add(batch)
				return true, nil
			})
		})
		if sums[relation.Name] = sum; err != nil {
			sums[relation.Name] = pgerr.From(err).Code
		}
	}
	return sums
}

// wantDigests starts on a folder, and returns the files that it has then.
func wantDigests(t testing.TB, filesystem vfs.FS, want map[string]any) image {
	t.Helper()
	store := open(t, folderName, Options{FS: filesystem, ManualCompaction: true})
	if got := digests(t, store); !maps.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
	check(t, store.Close())
	return imageOf(t, filesystem, folderName)
}

func upgradedDigests(t testing.TB) map[string]any {
	return digests(t, open(t, folderName, Options{FS: killedRelease(t).mount(t), ManualCompaction: true}))
}

func TestUpgradeKeepsRowIDs(t *testing.T) {
	store := open(t, folderName, Options{FS: killedRelease(t).mount(t), ManualCompaction: true})
	var want []int64
	for n := int64(1); n <= 280_000; n++ {
		if tick := n / 1024; tick != 270 && (tick >= 100 || n%4 != 3) {
			want = append(want, n)
		}
	}
	readings := tableNamed(store, "readings")
	insert(t, store, readings, counting(readings, 0, 1))
	wantWords(t, committedWords(t, store, readings, catalog.RowIDColumn), append(want, 280_001)...)
}

func TestPowerCutWhileUpgrading(t *testing.T) {
	want, filesystem := upgradedDigests(t), vfs.NewCrashableMem()
	must(vfs.Clone(killedRelease(t).mount(t), filesystem, folderName, folderName, vfs.CloneSync))(t)
	root := must(filesystem.OpenDir(""))(t)
	check(t, errors.Join(root.Sync(), root.Close()))
	// A cut that keeps all unsynced data is a kill. QSERVER_POWER_CUTS=2000 cuts before every write.
	odds := max(1, int(1000/runs(t, "QSERVER_POWER_CUTS", 40)))
	c := &cutter{filesystem: filesystem, random: rand.New(rand.NewPCG(1, 1)), allowed: []model{}, odds: odds}
	store := must(openStore(folderName, Options{FS: errorfs.Wrap(filesystem, errorfs.InjectorFunc(c.beforeOperation))}))(t)
	check(t, errors.Join((&upgrade{Store: store}).run(t.Context()), store.Close()))
	halfway := 0
	for _, cut := range c.cuts {
		files := imageOf(t, cut.filesystem, folderName)
		if len(files.matching("segments/*.seg")) > 0 {
			if halfway++; files["data/FORMAT"] != "qserver data format 2\n" {
				t.Fatal("the release would not refuse a folder that has new files")
			}
		}
		if report := must(Check(t.Context(), cut.filesystem, folderName))(t); len(report.Damage) > 0 {
			t.Fatalf("the check found %v", report.Damage)
		}
		if left := wantDigests(t, cut.filesystem, want).matching("*/*.arrow"); len(left) > 0 {
			t.Fatalf("old files are left: %v", left)
		}
	}
	if halfway < 3 {
		t.Fatalf("only %d of %d cuts met the upgrade", halfway, len(c.cuts))
	}
}

func TestInterruptedUpgradeGoesOn(t *testing.T) {
	filesystem := killedRelease(t).mount(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Open(folderName, Options{FS: filesystem, Interrupt: ctx}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	wantDigests(t, filesystem, upgradedDigests(t))
}

func TestDamageHoldsUpOnlyItsTable(t *testing.T) {
	whole, files := upgradedDigests(t), killedRelease(t)
	want := maps.Clone(whole)
	want["readings"] = pgerr.DataCorrupted
	for harm, harmed := range map[string]image{
		"flipped": files.flipped(oldRowsFile, len(files[oldRowsFile])/2, 0),
		"cut":     files.with(oldRowsFile, files[oldRowsFile][:1000]),
		"removed": files.without(oldRowsFile),
	} {
		filesystem := harmed.mount(t)
		for range 2 {
			damage := must(Check(t.Context(), filesystem, folderName))(t).Damage
			if len(damage) != 1 || damage[0].Table != "postgres.public.readings" ||
				!strings.Contains(damage[0].Err.Message, oldRowsFile) {
				t.Fatalf("%s: the check found %v", harm, damage)
			}
			harmed = wantDigests(t, filesystem, want)
		}
		wantDigests(t, harmed.with(oldRowsFile, files[oldRowsFile]).mount(t), whole)
	}
}

func TestTableThatWaitsCanOnlyBeDroppedOrTruncated(t *testing.T) {
	files := killedRelease(t).without(oldRowsFile)
	for name, clear := range map[string]func(*Statement, *catalog.Relation) error{
		"drop":     func(s *Statement, r *catalog.Relation) error { return s.Drop(t.Context(), r.ID) },
		"truncate": func(s *Statement, r *catalog.Relation) error { return s.Truncate(t.Context(), r) },
	} {
		filesystem := files.mount(t)
		store := open(t, folderName, Options{FS: filesystem, ManualCompaction: true})
		readings := tableNamed(store, "readings")
		wantCode(t, autocommit(store, func(s *Statement) error {
			return s.Append(t.Context(), readings, counting(readings, 0, 1))
		}), pgerr.DataCorrupted)
		wantCode(t, store.Backup(t.Context(), "backup"), pgerr.DataCorrupted)
		check(t, store.Vacuum(t.Context()))
		check(t, autocommit(store, func(s *Statement) error { return clear(s, readings) }))
		want := digests(t, store)
		check(t, errors.Join(store.Backup(t.Context(), "backup"), store.Close()))
		left := wantDigests(t, filesystem, want).matching("*/*.arrow")
		if len(left) > 0 || want["readings"] == pgerr.DataCorrupted {
			t.Errorf("%s left %v and %v", name, left, want["readings"])
		}
	}
}

func TestSalvageLeavesOutDamagedRowsOfFirstFormat(t *testing.T) {
	files := killedRelease(t).without(oldRowsFile)
	files = files.flipped(oldPatchFile, len(files[oldPatchFile])/2, 0)
	filesystem := files.mount(t)
	report := must(Salvage(t.Context(), filesystem, folderName, "saved"))(t)
	store := open(t, "saved", Options{FS: filesystem, ManualCompaction: true})
	// A whole segment of readings is lost, and all but each 30th row of all_types was patched.
	const readings, allTypes = 253_376 - 131_072, 300
	if lost := int64(131_072 + 8991 - allTypes); len(report.Damage) != 2 || report.LostRows != lost {
		t.Errorf("got %+v, want %d lost rows", report, lost)
	}
	for name, want := range map[string]int{"readings": readings, "all_types": allTypes, "users": 8199} {
		if got := len(committedWords(t, store, tableNamed(store, name), 1)); got != want {
			t.Errorf("%s has %d rows, want %d", name, got, want)
		}
	}
	if !maps.Equal(imageOf(t, filesystem, folderName), files) {
		t.Error("the folder was changed")
	}
}

func TestUpgradeNeedsLittleRoom(t *testing.T) {
	whole, files := upgradedDigests(t), killedRelease(t)
	used := 0
	for _, name := range files.matching("segments/*") {
		used += len(files[name])
	}
	// This is what the records keep for themselves.
	floor := int64(used) + disk.Reserve/4 + deleteRoom
	wantDigests(t, smallDisk{files.mount(t), floor + int64(used)/2}, whole)

	filesystem := files.mount(t)
	store := open(t, folderName, Options{FS: smallDisk{filesystem, floor}, ManualCompaction: true})
	if got := digests(t, store); got["readings"] != pgerr.DiskFull || got["orders"] != whole["orders"] {
		t.Fatalf("with no room, got %v", got)
	}
	check(t, store.Close())
	wantDigests(t, filesystem, whole)
}
