package storage

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// image is the files of a folder, by their paths.
type image map[string]string

func imageOf(t testing.TB, filesystem vfs.FS, folder string) image {
	files := image{}
	for _, name := range must(filesystem.List(folder))(t) {
		name = path.Join(folder, name)
		if must(filesystem.Stat(name))(t).IsDir() {
			maps.Copy(files, imageOf(t, filesystem, name))
			continue
		}
		file := must(filesystem.Open(name))(t)
		files[name] = string(must(io.ReadAll(file))(t))
		check(t, file.Close())
	}
	return files
}

// killed returns what is left when the process dies: all that it has written, synced or not.
func killed(t testing.TB, filesystem *vfs.MemFS) image {
	everything := vfs.CrashCloneCfg{UnsyncedDataPercent: 100, RNG: rand.New(rand.NewPCG(1, 1))}
	return imageOf(t, filesystem.CrashClone(everything), folderName)
}

func (files image) mount(t testing.TB) *vfs.MemFS {
	filesystem := vfs.NewMem()
	for name, data := range files {
		check(t, filesystem.MkdirAll(path.Dir(name), 0o700))
		file := must(filesystem.Create(name, vfs.WriteCategoryUnspecified))(t)
		must(file.Write([]byte(data)))(t)
		check(t, file.Close())
	}
	return filesystem
}

func (files image) with(name, data string) image {
	changed := maps.Clone(files)
	changed[name] = data
	return changed
}

// without removes a file or a folder.
func (files image) without(removed string) image {
	changed := maps.Clone(files)
	maps.DeleteFunc(changed, func(name, _ string) bool { return name == removed || path.Dir(name) == removed })
	return changed
}

func (files image) flipped(name string, at, bit int) image {
	data := []byte(files[name])
	data[at] ^= 1 << bit
	return files.with(name, string(data))
}

func (files image) matching(pattern string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool {
		matches, _ := path.Match(path.Join(folderName, pattern), name)
		return !matches
	})
}

func (files image) newestLog() string { return slices.Max(files.matching("records/*.log")) }

// harms returns the image with one file removed, cut and flipped in several places.
func (files image) harms(name string, random *rand.Rand, tries int) map[string]image {
	harmed, size := map[string]image{"removed": files.without(name)}, len(files[name])
	if size == 0 {
		return harmed
	}
	places := []int{0, size - 1, max(size-30, 0)}
	for range tries {
		places = append(places, random.IntN(size))
	}
	for _, at := range places {
		harmed[fmt.Sprint("cut at ", at)] = files.with(name, files[name][:at])
		harmed[fmt.Sprint("flipped at ", at)] = files.flipped(name, at, random.IntN(8))
	}
	return harmed
}

// contents reads all that a store has: its tables, and where its sequences stand.
func contents(store *Store) (lines []string, err error) {
	err = autocommit(store, func(s *Statement) error {
		for relation := range catalog.All[*catalog.Relation](s.Catalog()) {
			rows, err := readRows(s.Table(relation), ScanOptions{Columns: columnIDs(relation)})
			if err != nil {
				return err
			}
			var sum int64
			for i, row := range rows {
				for _, value := range row {
					sum = sum*31 + int64(i) + value.Word + int64(len(value.Bytes))
				}
			}
			lines = append(lines, fmt.Sprintln(relation.Name, len(rows), sum))
		}
		for sequence := range catalog.All[*catalog.Sequence](s.Catalog()) {
			lines = append(lines, fmt.Sprintln(sequence.Name, store.Position(sequence)))
		}
		return nil
	})
	slices.Sort(lines)
	return lines, err
}

func contentsOf(t testing.TB, filesystem vfs.FS, folder string) ([]string, error) {
	store, err := Open(folder, Options{FS: filesystem, ManualCompaction: true})
	if err != nil {
		return nil, err
	}
	defer func() { check(t, store.Close()) }()
	return contents(store)
}

// work commits rows one by one, a table with files and, last, a sequence's position.
func work(t testing.TB, store *Store, name string) {
	small := create(t, store, newTable(store, name+" small", types.Int8))
	for word := range int64(30) {
		insert(t, store, small, oneWord(word))
	}
	large := create(t, store, newTable(store, name+" large", types.Int8))
	insert(t, store, large, counting(large, 0, 1500))
	sequence := create(t, store, &catalog.Sequence{
		ID: store.NewOID(), Schema: catalog.PublicSchema, Name: name, Increment: 1, Max: 99, Counter: store.NewOID(),
	})
	check(t, store.SetPosition(sequence, Position{Last: 41, Called: true}))
}

// stoppedFolders returns a folder as each way of stopping leaves it, with what it must hold.
func stoppedFolders(t *testing.T) (images map[string]image, want map[string][]string) {
	images, want = map[string]image{}, map[string][]string{}
	filesystem, flushes := vfs.NewCrashableMem(), make(chan struct{})
	var holdsFlushes atomic.Bool
	options := Options{SegmentRows: 1000, ManualCompaction: true}
	options.FS = errorfs.Wrap(filesystem, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if op.Kind == errorfs.OpCreate && strings.HasSuffix(op.Path, ".sst") && holdsFlushes.Load() {
			<-flushes
		}
		return nil
	}))
	store := open(t, folderName, options)
	keep := func(name string) { images[name], want[name] = killed(t, filesystem), must(contents(store))(t) }
	work(t, store, "first")
	keep("kill in the first run")
	check(t, store.Close())

	store = open(t, folderName, options)
	work(t, store, "second")
	keep("kill")
	check(t, store.Backup(t.Context(), "backup"))
	images["backup"], want["backup"] = image{}, want["kill"]
	for name, data := range imageOf(t, filesystem, "backup") {
		images["backup"][strings.Replace(name, "backup", folderName, 1)] = data
	}

	holdsFlushes.Store(true)
	texts := create(t, store, newTable(store, "texts", types.Text))
	row := generate(texts, 1, func(int, int) types.Value { return types.TextValue(strings.Repeat("x", 2000)) })
	for log := images["kill"].newestLog(); killed(t, filesystem).newestLog() == log; {
		for range 20 {
			insert(t, store, texts, row)
		}
	}
	work(t, store, "third")
	keep("kill with two logs in use")
	close(flushes)
	check(t, store.Close())
	images["clean stop"], want["clean stop"] = killed(t, filesystem), want["kill with two logs in use"]
	return images, want
}

// wantWholeOrNamed holds a damaged folder to the promise: all answers, or an error that names the file.
func wantWholeOrNamed(t *testing.T, files image, name string, want []string) (whole bool) {
	filesystem := files.mount(t)
	report, checkErr := Check(t.Context(), filesystem, folderName)
	if !maps.Equal(imageOf(t, filesystem, folderName), files) {
		t.Fatal("the check changed the folder")
	}
	store, err := Open(folderName, Options{FS: filesystem, ManualCompaction: true})
	var got []string
	if err == nil {
		got, err = contents(store)
		check(t, store.Close())
	} else if !maps.Equal(imageOf(t, filesystem, folderName).without("data/LOCK"), files.without("data/LOCK")) {
		t.Fatalf("the refusal changed the folder: %v", err)
	}
	// An upgrade replaces the files that it has read.
	left := imageOf(t, filesystem, folderName)
	if len(left.matching("*/*.seg")) < len(files.matching("*/*.seg")) ||
		(err != nil && len(left.matching("*/*.arrow")) != len(files.matching("*/*.arrow"))) {
		t.Fatal("a segment was deleted")
	}
	names := func(err error) bool { return err != nil && strings.Contains(err.Error(), name) }
	checkNames := names(checkErr) || slices.ContainsFunc(report.Damage, func(d Damage) bool { return names(d.Err) })
	switch {
	case err == nil && !slices.Equal(got, want):
		t.Fatalf("got %v, want %v", got, want)
	case err != nil && !names(err):
		t.Fatalf("the error does not name the file: %v", err)
	case err != nil && !checkNames:
		t.Fatalf("the check found %v and %v, but the store %v", report.Damage, checkErr, err)
	}
	return err == nil
}

func TestDamageIsNeverMistakenForShorterHistory(t *testing.T) {
	images, want := stoppedFolders(t)
	tries := int(runs(t, "QSERVER_DAMAGES", 3))
	for stop, files := range images {
		t.Run(stop, func(t *testing.T) {
			if report := must(Check(t.Context(), files.mount(t), folderName))(t); len(report.Damage) > 0 {
				t.Fatalf("the check found %v in a whole folder", report.Damage)
			}
			if !wantWholeOrNamed(t, files, "nothing", want[stop]) {
				t.Fatal("a whole folder was refused")
			}
			random := rand.New(rand.NewPCG(1, 2))
			// One segment file stands for all.
			names := slices.Concat(files.matching("*"), files.matching("records/*"), files.matching("segments/*")[:1])
			for _, name := range names {
				for harm, harmed := range files.harms(name, random, tries) {
					t.Run(name+" "+harm, func(t *testing.T) { wantWholeOrNamed(t, harmed, name, want[stop]) })
				}
			}
			for _, name := range []string{"data/records", "data/segments"} {
				t.Run(name, func(t *testing.T) { wantWholeOrNamed(t, files.without(name), name, want[stop]) })
			}
		})
	}
}

// A cut between two of its records leaves a file that is valid by itself.
func TestEveryCutOfManifestAndLogIsFound(t *testing.T) {
	images, want := stoppedFolders(t)
	files := images["clean stop"]
	manifest := slices.Max(files.matching("records/MANIFEST-*"))
	for at := range len(files[manifest]) {
		if _, err := Open(folderName, Options{FS: files.with(manifest, files[manifest][:at]).mount(t)}); err == nil ||
			!strings.Contains(err.Error(), manifest) {
			t.Fatalf("a cut at %d gave %v", at, err)
		}
	}
	files = images["kill"]
	log := files.newestLog()
	for cut := 1; cut < 100; cut++ {
		wantWholeOrNamed(t, files.with(log, files[log][:len(files[log])-cut]), log, want["kill"])
	}
}

func TestCleanStopNeedsNoLog(t *testing.T) {
	images, want := stoppedFolders(t)
	files := images["clean stop"]
	for _, log := range files.matching("records/*.log") {
		files = files.without(log)
	}
	if !wantWholeOrNamed(t, files, "nothing", want["clean stop"]) {
		t.Fatal("the folder was refused")
	}
}

func TestUnacknowledgedCommitMayBeTorn(t *testing.T) {
	filesystem := vfs.NewCrashableMem()
	store := open(t, folderName, Options{FS: filesystem})
	relation := create(t, store, newTable(store, "t", types.Int8))
	insert(t, store, relation, oneWord(1))
	before := killed(t, filesystem)
	insert(t, store, relation, oneWord(2))
	files := killed(t, filesystem).with("data/WATERMARK", before["data/WATERMARK"])
	log := files.newestLog()
	wantWords(t, committedWords(t, open(t, folderName, Options{FS: files.mount(t)}), relation, 1), 1, 2)
	torn := files.with(log, files[log][:len(files[log])-5])
	wantWords(t, committedWords(t, open(t, folderName, Options{FS: torn.mount(t)}), relation, 1), 1)
}

func TestPowerCutAndDamageDeleteNoFile(t *testing.T) {
	filesystem := vfs.NewCrashableMem()
	store := open(t, folderName, Options{FS: filesystem, SegmentRows: 1000, ManualCompaction: true})
	createSample(t, store)
	files := imageOf(t, filesystem.CrashClone(vfs.CrashCloneCfg{}), folderName)
	log := files.newestLog()
	wantWholeOrNamed(t, files.flipped(log, len(files[log])-1, 0), log, nil)
}

func firstFormat(t *testing.T) image {
	files := image{}
	for name, data := range imageOf(t, vfs.Default, fixturePath(1)) {
		files[strings.Replace(name, fixturePath(1), folderName, 1)] = data
	}
	return files
}

func TestDamageInFirstFormat(t *testing.T) {
	files := firstFormat(t)
	want := must(contentsOf(t, files.mount(t), folderName))(t)
	for _, name := range slices.Concat(files.matching("records/*.log"), files.matching("records/MANIFEST-*")) {
		for harm, harmed := range files.harms(name, rand.New(rand.NewPCG(1, 2)), 20) {
			if harm == "removed" || harm == "cut at 0" {
				// Nothing in such a folder has the name of its log.
				t.Run(name+" "+harm, func(t *testing.T) { wantWholeOrNamed(t, harmed, "data/records", want) })
			} else {
				t.Run(name+" "+harm, func(t *testing.T) { wantWholeOrNamed(t, harmed, name, want) })
			}
		}
	}
	wantWholeOrNamed(t, files.without("data/records").without("data/segments"), "data/records", want)
}

func TestUpgradeKeepsFileThatNoCommitNames(t *testing.T) {
	filesystem := firstFormat(t).with("data/segments/00000002.arrow", "of a lost commit").mount(t)
	wantFixture(t, open(t, folderName, Options{FS: filesystem}))
	if got := imageOf(t, filesystem, "data/unclaimed"); got["data/unclaimed/00000002.arrow"] != "of a lost commit" {
		t.Fatalf("set aside %v", got)
	}
}

func TestPowerCutWhileStartingOrStopping(t *testing.T) {
	images, want := stoppedFolders(t)
	images["upgrade"] = firstFormat(t)
	want["upgrade"] = must(contentsOf(t, images["upgrade"].mount(t), folderName))(t)
	for _, stop := range []string{"kill", "upgrade"} {
		filesystem := vfs.NewCrashableMem()
		must(vfs.Clone(images[stop].mount(t), filesystem, folderName, folderName, vfs.CloneSync))(t)
		c := &cutter{filesystem: filesystem, random: rand.New(rand.NewPCG(1, 1)), allowed: []model{}, odds: 1}
		root := must(filesystem.OpenDir(""))(t)
		check(t, errors.Join(root.Sync(), root.Close()))
		must(contentsOf(t, errorfs.Wrap(filesystem, errorfs.InjectorFunc(c.beforeOperation)), folderName))(t)
		for i, cut := range c.cuts {
			if got, err := contentsOf(t, cut.filesystem, folderName); err != nil || !slices.Equal(got, want[stop]) {
				t.Fatalf("%s, cut %d: got %v and %v", stop, i, got, err)
			}
		}
	}
}

func TestCheckNamesAllDamage(t *testing.T) {
	images, _ := stoppedFolders(t)
	files := images["kill"]
	segments, log := files.matching("segments/*"), files.newestLog()
	files = files.without(segments[0]).with(segments[1], files[segments[1]][:len(files[segments[1]])-1])
	files = files.flipped(log, len(files[log])-1, 0).flipped("data/FORMAT", 0, 0)
	report := must(Check(t.Context(), files.mount(t), folderName))(t)
	want := [][2]string{
		{"data/FORMAT", ""}, {log, ""},
		{segments[0], "postgres.public.first large"}, {segments[1], "postgres.public.second large"},
	}
	if report.LostCommits != 1 || !slices.EqualFunc(report.Damage, want, func(d Damage, want [2]string) bool {
		return strings.Contains(d.Err.Message, want[0]) && d.Table == want[1]
	}) {
		t.Fatalf("got %+v", report)
	}
}

func TestCheckNamesEachTableOfRecords(t *testing.T) {
	filesystem := vfs.NewCrashableMem()
	store := open(t, folderName, Options{FS: filesystem, ManualCompaction: true})
	check(t, store.Checkpoint(t.Context()))
	work(t, store, "first")
	check(t, store.Close())
	files := killed(t, filesystem)
	tables := files.matching("records/*.sst")
	files = files.without(tables[0]).flipped(tables[1], 0, 0)
	if report := must(Check(t.Context(), files.mount(t), folderName))(t); len(report.Damage) != 2 {
		t.Fatalf("of %v, found %v", tables, report.Damage)
	}
}

func TestSalvageKeepsCommitsBeforeLoss(t *testing.T) {
	images, want := stoppedFolders(t)
	twoLogs := images["kill with two logs in use"]
	log := images["kill"].newestLog()
	for name, c := range map[string]struct {
		files image
		want  []string
	}{
		"no watermark":   {twoLogs.without("data/WATERMARK"), want["kill with two logs in use"]},
		"older log gone": {twoLogs.without(log), want["kill in the first run"]},
		"older log flipped": {
			twoLogs.flipped(log, len(images["kill"][log])+20, 0), want["kill"],
		},
	} {
		filesystem := c.files.mount(t)
		if report := must(Salvage(t.Context(), filesystem, folderName, "saved"))(t); len(report.Damage) != 1 {
			t.Errorf("%s: found %v", name, report.Damage)
		}
		if got := must(contentsOf(t, filesystem, "saved"))(t); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
		if !maps.Equal(imageOf(t, filesystem, folderName), c.files) {
			t.Errorf("%s: the folder was changed", name)
		}
	}
}

func TestBackupRefusesDamage(t *testing.T) {
	for name, harm := range map[string]func(path string, data []byte) error{
		"flipped": func(path string, data []byte) error {
			data[len(data)/2] ^= 1
			return os.WriteFile(path, data, 0o600)
		},
		"cut":     func(path string, data []byte) error { return os.Truncate(path, int64(len(data)/2)) },
		"end cut": func(path string, data []byte) error { return os.Truncate(path, int64(len(data)-1)) },
		"removed": func(path string, _ []byte) error { return os.Remove(path) },
	} {
		folder, target := t.TempDir(), t.TempDir()
		store := open(t, folder, Options{SegmentRows: 1000, ManualCompaction: true})
		// This marks every block as checked.
		must(readEveryWay(store, createSample(t, store)))(t)
		file := segmentFiles(t, vfs.Default, folder)[0]
		check(t, harm(file, must(os.ReadFile(file))(t)))
		err := store.Backup(t.Context(), target)
		if !pgerr.Is(err, pgerr.DataCorrupted) || !strings.Contains(err.Error(), file) {
			t.Errorf("%s: got %v", name, err)
		}
		if left := must(os.ReadDir(target))(t); len(left) > 0 {
			t.Errorf("%s: the backup left %v", name, left)
		}
	}
}

func TestBackupWritesRecordsInBatches(t *testing.T) {
	filesystem := vfs.NewMem()
	store := open(t, folderName, Options{FS: filesystem, ManualCompaction: true})
	relation := create(t, store, newTable(store, "t", types.Text))
	const batches, rowBytes = 4, copyBatchBytes / 8
	row := generate(relation, 1, func(int, int) types.Value { return types.TextValue(strings.Repeat("x", rowBytes)) })
	for range 8 * batches {
		insert(t, store, relation, row)
	}
	check(t, store.Backup(t.Context(), "backup"))
	// The watermark counts the batches, after its checksum.
	written := binary.LittleEndian.Uint64([]byte(imageOf(t, filesystem, "backup")["backup/WATERMARK"])[8:])
	got := must(contentsOf(t, filesystem, "backup"))(t)
	if written <= batches || !slices.Equal(got, must(contents(store))(t)) {
		t.Fatalf("got %v in %d batches", got, written)
	}
}

func TestDamageThatPebbleMeetsLaterStopsWrites(t *testing.T) {
	filesystem := vfs.NewCrashableMem()
	store := open(t, folderName, Options{FS: filesystem, ManualCompaction: true})
	work(t, store, "first")
	check(t, store.Checkpoint(t.Context()))
	work(t, store, "second")
	want := must(contents(store))(t)
	table := slices.Max(killed(t, filesystem).matching("records/*.sst"))
	must(filesystem.UnsafeGetFileDataBuffer(table))(t)[10] ^= 1
	err := store.Checkpoint(t.Context())
	if !pgerr.Is(err, pgerr.DataCorrupted) || !strings.Contains(err.Error(), table) {
		t.Fatalf("got %v", err)
	}
	wantCode(t, store.Health(), pgerr.DataCorrupted)
	wantCode(t, store.Backup(t.Context(), "backup"), pgerr.DataCorrupted)
	if got := must(contents(store))(t); !slices.Equal(got, want) {
		t.Fatalf("got %v", got)
	}
}

func TestLockOutlastsItsFile(t *testing.T) {
	folder := t.TempDir()
	open(t, folder, Options{})
	// Closing any descriptor of a file drops the process's fcntl locks on it.
	must(os.ReadFile(path.Join(folder, "LOCK")))(t)
	check(t, errors.Join(os.Remove(path.Join(folder, "LOCK")), os.Symlink(".", path.Join(folder, "alias"))))
	_, err := Open(path.Join(folder, "alias"), Options{})
	wantCode(t, err, pgerr.ObjectInUse)
	_, err = Check(t.Context(), nil, folder)
	wantCode(t, err, pgerr.ObjectInUse)
}
