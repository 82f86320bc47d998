package recordstore

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/zeebo/xxh3"

	"qserver/internal/storage/disk"
)

// sectorSize is what a disk writes whole or not at all.
const sectorSize = 512

// syncDelay bounds how far a power cut can set the watermark back.
const syncDelay = time.Second

// watermark says how much the records must hold. It is one sector, overwritten in place.
type watermark struct {
	// acknowledged is the number of the last batch that a client may have been told is durable.
	acknowledged uint64
	// manifest is the part of Pebble's manifest that has been synced.
	manifest prefix
	// files are Pebble's logs and markers. They may be out of date, so they
	// never cause a refusal: they only give a name to what is missing.
	files []string
}

// prefix is the first bytes of a file that only grows.
type prefix struct {
	name   string
	length int64
}

// The places of the fields, after a checksum of them all. The names end with a space each.
const (
	acknowledgedAt = 8
	lengthAt       = 16
	namesAt        = 24
)

func (w *watermark) encode(sector *[sectorSize]byte) {
	clear(sector[:])
	binary.LittleEndian.PutUint64(sector[acknowledgedAt:], w.acknowledged)
	binary.LittleEndian.PutUint64(sector[lengthAt:], uint64(w.manifest.length))
	names := append(append(sector[namesAt:namesAt], w.manifest.name...), ' ')
	for _, name := range w.files {
		if len(name) < cap(names)-len(names) {
			names = append(append(names, name...), ' ')
		}
	}
	binary.LittleEndian.PutUint64(sector[:], xxh3.Hash(sector[acknowledgedAt:]))
}

func decodeWatermark(sector []byte) (w watermark, ok bool) {
	if len(sector) != sectorSize || binary.LittleEndian.Uint64(sector) != xxh3.Hash(sector[acknowledgedAt:]) {
		return w, false
	}
	manifest, files, _ := strings.Cut(string(bytes.TrimRight(sector[namesAt:], "\x00")), " ")
	return watermark{
		acknowledged: binary.LittleEndian.Uint64(sector[acknowledgedAt:]),
		manifest:     prefix{manifest, int64(binary.LittleEndian.Uint64(sector[lengthAt:]))},
		files:        strings.Fields(files),
	}, true
}

func readWatermark(folder *disk.Folder) (watermark, error) {
	path := folder.WatermarkPath()
	sector, err := readFile(folder.FS, path)
	if errors.Is(err, fs.ErrNotExist) {
		return watermark{}, disk.Missing(path)
	}
	if err != nil {
		return watermark{}, disk.Failure(err, "read file", path)
	}
	w, ok := decodeWatermark(sector)
	if !ok {
		return w, disk.Damaged(path, "it does not match its checksum")
	}
	return w, nil
}

// watermarkFile keeps the watermark up to date. Its methods may be called from any goroutine.
type watermarkFile struct {
	folder *disk.Folder

	// closing is held for reading during a sync, which does not hold up writes, and guards closed with mu.
	closing sync.RWMutex
	file    vfs.File
	closed  bool

	// mu guards all below, and orders the writes.
	mu sync.Mutex
	watermark
	sector [sectorSize]byte
	// timer is set while a sync is due.
	timer *time.Timer
	// failure is the first error of a write or a sync that no caller was waiting for.
	failure error
}

// openWatermark writes a watermark durably, and keeps its file open.
func openWatermark(folder *disk.Folder, mark watermark) (w *watermarkFile, err error) {
	path := folder.WatermarkPath()
	w = &watermarkFile{folder: folder, watermark: mark}
	if folder.Version == disk.FormatVersion {
		w.file, err = folder.FS.OpenReadWrite(path, vfs.WriteCategoryUnspecified)
	} else {
		w.file, err = folder.FS.Create(path, vfs.WriteCategoryUnspecified)
	}
	if err != nil {
		return nil, disk.Failure(err, "open file", path)
	}
	w.noteFiles()
	if err := w.sync(); err != nil {
		_ = w.close()
		return nil, err
	}
	return w, nil
}

// raise counts the batches up to one that is durable as acknowledged.
func (w *watermarkFile) raise(number uint64) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if number > w.acknowledged {
		w.acknowledged = number
		w.write()
	}
	return w.failure
}

// noteManifest records how much of the manifest is durable.
func (w *watermarkFile) noteManifest(synced prefix) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.manifest = synced
	w.write()
}

// noteFiles records which logs and markers there are.
func (w *watermarkFile) noteFiles() {
	w.mu.Lock()
	defer w.mu.Unlock()
	names, _ := w.folder.FS.List(w.folder.RecordsPath())
	w.files = slices.DeleteFunc(names, func(name string) bool { return !isLogOrMarker(name) })
	// Should they not all fit, the markers and the newest logs matter most.
	slices.Sort(w.files)
	slices.Reverse(w.files)
	w.write()
}

// write is called with mu held. It leaves an error in failure.
func (w *watermarkFile) write() {
	if w.closed || w.failure != nil {
		return
	}
	w.encode(&w.sector)
	if _, err := w.file.WriteAt(w.sector[:], 0); err != nil {
		w.failure = disk.Failure(err, "write file", w.folder.WatermarkPath())
	}
	if w.timer == nil {
		w.timer = time.AfterFunc(syncDelay, func() { _ = w.sync() })
	}
}

// sync makes all that was written before the call durable.
func (w *watermarkFile) sync() error {
	w.closing.RLock()
	defer w.closing.RUnlock()
	if w.closed {
		return nil
	}
	w.mu.Lock()
	if w.timer != nil {
		w.timer.Stop()
		w.timer = nil
	}
	w.mu.Unlock()
	err := disk.Failure(w.file.SyncData(), "sync file", w.folder.WatermarkPath())
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.failure == nil {
		w.failure = err
	}
	return w.failure
}

func (w *watermarkFile) close() error {
	err := w.sync()
	w.closing.Lock()
	defer w.closing.Unlock()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	return errors.Join(err, w.file.Close())
}
