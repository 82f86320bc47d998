package pgcopy

import (
	"context"
	"errors"
	"io"

	"qserver/internal/pgerr"
	"qserver/internal/vector"
)

const (
	firstWindowBytes = 16 << 10
	// The window grows to steadyWindowBytes as data keeps coming, and further only for a longer record.
	steadyWindowBytes = 256 << 10
	maxRecordBytes    = vector.MaxValueBytes
)

var errRowTooLong = pgerr.New(pgerr.ProgramLimitExceeded,
	"COPY row exceeds the maximum allowed size (%d bytes)", maxRecordBytes)

// input is a window on the data, which grows to hold the longest record.
type input struct {
	ctx    context.Context
	source io.Reader
	buffer []byte
	// pending is the part of buffer that is read and not yet consumed.
	pending []byte
	atEnd   bool
	// mayPause says that the scanner can stop between records. paused says that it is to, once pending runs out.
	mayPause, paused bool
}

// errPaused says that the source has no more for now, so that the records so far should not wait for more.
// It leaves the scanner where it was.
var errPaused = errors.New("the data has paused")

// refill reads until the window is full, or the data ends or pauses. Since a window that
// is more than half full doubles, scanning a long record again after each refill takes linear time.
func (in *input) refill() error {
	if in.paused {
		in.paused = false
		if in.mayPause {
			return errPaused
		}
	}
	if len(in.pending) > maxRecordBytes {
		return errRowTooLong
	}
	if len(in.buffer) < steadyWindowBytes || 2*len(in.pending) > len(in.buffer) {
		in.buffer = make([]byte, min(max(2*len(in.buffer), firstWindowBytes), maxRecordBytes+1))
	}
	filled := copy(in.buffer, in.pending)
	for filled < len(in.buffer) && !in.atEnd && !in.paused {
		if in.ctx.Err() != nil {
			return context.Cause(in.ctx)
		}
		n, err := in.source.Read(in.buffer[filled:])
		filled += n
		in.paused = n == 0 && err == nil
		in.atEnd = errors.Is(err, io.EOF)
		if err != nil && !in.atEnd {
			return err
		}
	}
	in.pending = in.buffer[:filled]
	return nil
}

// has reports whether n bytes are pending, after reading as much as that takes.
func (in *input) has(n int) (bool, error) {
	for len(in.pending) < n && !in.atEnd {
		if err := in.refill(); err != nil {
			return false, err
		}
	}
	return len(in.pending) >= n, nil
}

// take consumes n pending bytes, which are good until the next refill.
func (in *input) take(n int) []byte {
	taken := in.pending[:n]
	in.pending = in.pending[n:]
	return taken
}

// discard consumes the rest of the data.
func (in *input) discard() error {
	in.mayPause = false
	for in.pending = nil; !in.atEnd; in.pending = nil {
		if err := in.refill(); err != nil {
			return err
		}
	}
	return nil
}
