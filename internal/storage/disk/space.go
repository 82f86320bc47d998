package disk

import (
	"errors"
	"math"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/cockroachdb/pebble/v2/vfs"
)

const (
	// Reserve is the space that writes leave free, because Pebble cannot recover from a full
	// disk. On a small disk it is a quarter of the size, but no less than twice lastReserve.
	Reserve = 32 << 20
	// lastReserve is what Pebble needs to start a log and write out the one before.
	lastReserve = 8 << 20
	ballastSize = 2 * lastReserve
	// leastRoom is the room for writes below which the disk counts as full.
	leastRoom = 1 << 20
)

// space is the folder's hold on its reserve. Other programs do not respect the reserve, so part of it is kept as
// ballast: a nameless file that takes up room until a write that frees space needs it, or the process ends.
type space struct {
	// held is the size of the ballast. It counts as free.
	held atomic.Int64
	// wanted says that ballast is to be taken once there is room for it.
	wanted atomic.Bool
	// refused is the size of the last write, if that was refused.
	refused atomic.Int64

	// mu guards ballast.
	mu      sync.Mutex
	ballast vfs.File
}

// room is a measure of the disk. Where the space is unknown it has no end, and the write itself will tell.
type room struct{ available, ballast, reserve int64 }

func (f *Folder) measure() room {
	usage, err := f.FS.GetDiskUsage(f.path)
	if err != nil {
		return room{available: math.MaxInt64}
	}
	return room{
		available: int64(min(usage.AvailBytes, math.MaxInt64-ballastSize)),
		ballast:   f.space.held.Load(),
		reserve:   int64(min(Reserve, max(usage.TotalBytes/4, 2*lastReserve))),
	}
}

// beside returns the bytes that can be written while some are left free.
func (r room) beside(reserve int64) int64 { return r.available + r.ballast - reserve }

func (f *Folder) errFull() error { return Failure(syscall.ENOSPC, "write to data folder", f.path) }

// RequireSpace fails with 53100 unless some bytes can be written beside the reserve.
func (f *Folder) RequireSpace(bytes int) error {
	room := f.measure()
	if err := f.makeRoom(room, int64(bytes), room.reserve); err != nil {
		f.space.refused.Store(int64(bytes))
		return err
	}
	f.space.refused.Store(0)
	if f.space.wanted.Load() && room.beside(room.reserve) > int64(bytes)+ballastSize {
		f.HoldBallast()
	}
	return nil
}

// HasSpace reports whether work that can wait has room beside the reserve.
func (f *Folder) HasSpace(bytes int) bool {
	room := f.measure()
	return f.makeRoom(room, int64(bytes), room.reserve) == nil
}

// RequireLastSpace is RequireSpace for a write that frees space, and so may use most of the reserve.
func (f *Folder) RequireLastSpace(bytes int) error {
	return f.makeRoom(f.measure(), int64(bytes), lastReserve)
}

// RequireAnySpace is RequireSpace for a start or a stop, which may use all of the reserve.
func (f *Folder) RequireAnySpace(bytes int) error { return f.makeRoom(f.measure(), int64(bytes), 0) }

// LastSpace returns the most that RequireLastSpace would allow.
func (f *Folder) LastSpace() int64 { return f.measure().beside(lastReserve) }

// UsableReserve returns the part of the reserve that RequireLastSpace allows, or 0 if the disk's size is unknown.
func (f *Folder) UsableReserve() int64 { return max(f.measure().reserve-lastReserve, 0) }

// makeRoom fails unless some bytes fit beside a reserve, and gives up the ballast if they need its space.
func (f *Folder) makeRoom(room room, bytes, reserve int64) error {
	if room.beside(reserve) < bytes {
		return f.errFull()
	}
	if room.available < bytes+lastReserve {
		f.ReleaseBallast()
	}
	return nil
}

// Full returns 53100 if there is hardly any room beside the reserve, or still none for the write that was just refused.
func (f *Folder) Full() error {
	if room := f.measure(); room.beside(room.reserve) < max(leastRoom, f.space.refused.Load()) {
		return f.errFull()
	}
	return nil
}

// HoldBallast takes the ballast, now or when there is room. A file system that cannot set space aside has none.
func (f *Folder) HoldBallast() {
	f.space.mu.Lock()
	defer f.space.mu.Unlock()
	room := f.measure()
	hasRoom := room.beside(room.reserve) > ballastSize
	f.space.wanted.Store(f.space.ballast == nil && !hasRoom)
	if f.space.ballast != nil || !hasRoom {
		return
	}
	file, _, err := f.createNameless()
	if err != nil {
		return
	}
	// Some systems accept the request and do nothing, so the file is asked what it got.
	var info syscall.Stat_t
	const blockSize = 512
	err = errors.ErrUnsupported
	if file.Fd() != vfs.InvalidFd {
		err = errors.Join(file.Preallocate(0, ballastSize), syscall.Fstat(int(file.Fd()), &info))
	}
	if err != nil {
		_ = file.Close()
		return
	}
	f.space.ballast = file
	f.space.held.Store(min(info.Blocks*blockSize, ballastSize))
}

// ReleaseBallast gives the ballast's space to the disk.
func (f *Folder) ReleaseBallast() {
	f.space.mu.Lock()
	defer f.space.mu.Unlock()
	if f.space.ballast != nil {
		f.space.held.Store(0)
		_ = f.space.ballast.Close()
		f.space.ballast = nil
		f.space.wanted.Store(true)
	}
}
