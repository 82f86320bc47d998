package recordstore

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/record"
	"github.com/cockroachdb/pebble/v2/sstable"
	"go.uber.org/zap"

	"qserver/internal/pgerr"
	"qserver/internal/storage/disk"
)

// inspection is one look at a folder's records.
type inspection struct {
	folder *disk.Folder
	// names are those in the records' directory, sorted.
	names []string
	mark  watermark
	// absent are the tables that have been found missing.
	absent []string
}

func inspect(folder *disk.Folder) (*inspection, error) {
	names, err := folder.FS.List(folder.RecordsPath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, disk.Failure(err, "read folder", folder.RecordsPath())
	}
	slices.Sort(names)
	return &inspection{folder: folder, names: names}, nil
}

// Verify opens the records for reading, if they hold all that was acknowledged and are not damaged.
// Otherwise it returns XX001 for each file that is at fault, joined. It writes nothing.
func Verify(folder *disk.Folder) (*Reader, error) {
	if folder.Version == disk.Unformatted {
		return new(Reader), nil
	}
	return verify(folder)
}

// VerifyCopy reads back the records of a copy, once they are closed.
func VerifyCopy(target *disk.Copy) error {
	r, err := verify(target.Folder)
	if err != nil {
		return err
	}
	return r.Close()
}

func verify(folder *disk.Folder) (*Reader, error) {
	in, err := inspect(folder)
	if err != nil {
		return nil, err
	}
	if folder.Version != disk.FormatWithoutWatermark {
		in.mark, err = readWatermark(folder)
		// A crash came before the records were made.
		if err == nil && in.mark.acknowledged == 0 && lastWith(in.names, manifestMarker) == "" {
			return new(Reader), nil
		}
	}
	r, damage := in.verify()
	if err = errors.Join(err, damage); err == nil {
		return r, nil
	}
	return nil, errors.Join(err, r.Close())
}

// verify returns a reader for the caller to close, even with an error.
func (in *inspection) verify() (*Reader, error) {
	manifest, err := in.verifyManifest()
	if err != nil {
		return new(Reader), err
	}
	r, err := in.open(nil)
	r.manifest = manifest
	switch {
	case err != nil:
		return r, err
	case !r.unbroken || r.last < r.acknowledged:
		return r, in.blameLogs(r)
	case in.folder.Version == disk.FormatWithoutWatermark:
		return r, in.verifyLogs(r.logs)
	}
	return r, nil
}

// lastWith returns the last of some sorted names that starts in some way.
func lastWith(names []string, start string) string {
	for _, name := range slices.Backward(names) {
		if strings.HasPrefix(name, start) {
			return name
		}
	}
	return ""
}

// verifyMarkers returns the name of the manifest.
func (in *inspection) verifyMarkers() (manifest string, err error) {
	if len(in.names) == 0 {
		return "", pgerr.New(pgerr.DataCorrupted, `the records in "%s" are missing`, in.folder.RecordsPath())
	}
	for _, marker := range []string{manifestMarker, versionMarker} {
		// While the records are being made, Pebble writes the version last.
		isDue := marker == manifestMarker || in.mark.acknowledged > 0 || in.folder.Version != disk.FormatVersion
		if isDue && lastWith(in.names, marker) == "" {
			name := cmp.Or(lastWith(slices.Sorted(slices.Values(in.mark.files)), marker), marker+"*")
			err = errors.Join(err, disk.Missing(pathOf(in.folder, name)).WithDetail("It is an empty file."))
		}
	}
	// The marker's name goes on with a serial number, a dot and its value.
	_, manifest, _ = strings.Cut(strings.TrimPrefix(lastWith(in.names, manifestMarker), manifestMarker), ".")
	return manifest, err
}

// verifyManifest returns the part of the manifest that Pebble will read. Pebble stops at any damage, with no error.
func (in *inspection) verifyManifest() (valid prefix, err error) {
	if valid.name, err = in.verifyMarkers(); err != nil {
		return valid, err
	}
	data, err := readFile(in.folder.FS, pathOf(in.folder, valid.name))
	if err != nil {
		return valid, in.blame(valid.name, err)
	}
	for edits := record.NewReader(bytes.NewReader(data), 0); ; valid.length = edits.Offset() {
		edit, err := edits.Next()
		if err == nil {
			_, err = io.Copy(io.Discard, edit)
		}
		if err != nil {
			break
		}
	}
	var durable int64
	switch {
	case in.mark.manifest.name == valid.name:
		durable = in.mark.manifest.length
	case in.folder.Version == disk.FormatWithoutWatermark && len(data)%sectorSize != 0:
		// A crash would have cut the last write at the end of a sector.
		durable = int64(len(data))
	}
	if valid.length < durable || valid.length == 0 {
		return valid, disk.Damaged(pathOf(in.folder, valid.name), "it is damaged or cut short")
	}
	return valid, nil
}

// open opens Pebble, with some files cut short or hidden, and reads the chain. The caller closes the reader.
func (in *inspection) open(lengths map[string]int64) (*Reader, error) {
	r := &Reader{acknowledged: in.mark.acknowledged}
	filesystem := &readingFS{unlockedFS: unlockedFS{in.folder.FS}, lengths: lengths, absent: in.absent}
	// A Pebble that only reads has no goroutines, so its panics reach catch.
	options := newOptions(filesystem, pebbleLogger{zap.NewNop().Sugar(), func(err error) { panic(err) }},
		&pebble.EventListener{DataCorruption: func(pebble.DataCorruptionInfo) {}})
	// verifyTables does the same check, and names the file.
	options.ReadOnly, options.DisableConsistencyCheck = true, true
	options.Experimental.CompactionScheduler = newScheduler()
	options.EnsureDefaults()
	err := catch(func() (err error) {
		r.pebble, err = pebble.Open(in.folder.RecordsPath(), options)
		return err
	})
	if err != nil {
		culprit := lastWith(in.names, versionMarker)
		if len(filesystem.opened) > 0 {
			culprit = filesystem.opened[len(filesystem.opened)-1]
		}
		return r, in.blame(culprit, err)
	}
	r.logs = slices.DeleteFunc(filesystem.opened, func(name string) bool { return !isLog(name) })
	for _, name := range r.logs {
		if info, err := in.folder.FS.Stat(pathOf(in.folder, name)); err == nil {
			r.logBytes += info.Size()
		}
	}
	levels, err := r.pebble.SSTables()
	if err != nil {
		// Pebble lists no table while it misses one. Shown that one's name, it lists the rest.
		number := missingTable.FindStringSubmatch(err.Error())
		if number == nil || slices.Contains(in.absent, number[1]+tableSuffix) {
			return r, in.errUnreadable(err)
		}
		in.absent = append(in.absent, number[1]+tableSuffix)
		if err := r.Close(); err != nil {
			return new(Reader), err
		}
		return in.open(lengths)
	}
	if err := in.verifyTables(slices.Concat(levels...), options.MakeReaderOptions()); err != nil {
		return r, err
	}
	if r.last, r.unbroken, err = readChain(r.pebble); err != nil {
		return r, in.errUnreadable(err)
	}
	return r, nil
}

func (in *inspection) errUnreadable(cause error) error {
	return pgerr.New(pgerr.DataCorrupted, `could not read records in "%s": %w`, in.folder.RecordsPath(), cause)
}

// missingTable finds the file in Pebble's error, which has it only as text.
var missingTable = regexp.MustCompile(`file (\d+) \(type sstable\)`)

// verifyTables checks every block, since reading the records passes over some that a compaction would meet later.
func (in *inspection) verifyTables(tables []pebble.SSTableInfo, options sstable.ReaderOptions) (err error) {
	for _, table := range tables {
		name := table.BackingSSTNum.String() + tableSuffix
		if damage := catch(func() error { return in.verifyTable(name, table.Size, options) }); damage != nil {
			err = errors.Join(err, in.blame(name, damage))
		}
	}
	return err
}

func (in *inspection) verifyTable(name string, size uint64, options sstable.ReaderOptions) error {
	file, err := in.folder.FS.Open(pathOf(in.folder, name))
	if err != nil {
		return err
	}
	readable, err := sstable.NewSimpleReadable(file)
	if err != nil {
		return errors.Join(err, file.Close())
	}
	if uint64(readable.Size()) != size {
		return errors.Join(errors.New("it does not have the size that was written"), readable.Close())
	}
	table, err := sstable.NewReader(context.Background(), readable, options)
	if err != nil {
		return errors.Join(err, readable.Close())
	}
	return errors.Join(table.ValidateBlockChecksums(), table.Close())
}

// blame returns the error for a file that could not be read.
func (in *inspection) blame(name string, cause error) error {
	path := pathOf(in.folder, name)
	if errors.Is(cause, fs.ErrNotExist) {
		return disk.Missing(path)
	}
	if _, isSystem := errors.AsType[*fs.PathError](cause); isSystem {
		return disk.Failure(cause, "read file", path)
	}
	return disk.Damaged(path, firstLine(cause))
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

// blameLogs names the logs that have lost batches. The manifest and the tables are known to be whole.
func (in *inspection) blameLogs(r *Reader) (err error) {
	const detail = "Commits that were acknowledged are missing."
	for _, name := range in.mark.files {
		if isLog(name) && !slices.Contains(in.names, name) {
			err = errors.Join(err, disk.Missing(pathOf(in.folder, name)).WithDetail(detail))
		}
	}
	suspects := r.logs
	switch {
	case err != nil:
		return err
	case len(suspects) == 0:
		return disk.Missing(pathOf(in.folder, "*"+logSuffix)).WithDetail(detail)
	case !r.unbroken && len(suspects) > 1:
		// A gap lies before the log that has the last batch.
		suspects = suspects[:len(suspects)-1]
	}
	reason := "it is damaged or cut short"
	if len(suspects) > 1 {
		reason = "it or another of " + strings.Join(suspects, ", ") + " is damaged or cut short"
	}
	return disk.Damaged(pathOf(in.folder, suspects[len(suspects)-1]), reason).WithDetail(detail)
}

// verifyLogs looks for the losses that logs show by themselves, in a folder that has no watermark.
func (in *inspection) verifyLogs(logs []string) error {
	if len(logs) == 0 {
		return disk.Missing(pathOf(in.folder, "*"+logSuffix))
	}
	for _, name := range logs {
		log, err := in.readLog(name)
		if err != nil {
			return err
		}
		if log.isDamaged() {
			return disk.Damaged(pathOf(in.folder, name), "it is damaged or cut short")
		}
	}
	return nil
}
