package pgwire

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/jackc/pgproto3/v2"

	"qserver/internal/engine"
	"qserver/internal/pgerr"
)

func copyFormatCodes(format engine.CopyFormat) (overall byte, columns []uint16) {
	code := formatCode(format.Binary)
	return byte(code), slices.Repeat([]uint16{uint16(code)}, format.Columns)
}

// CopyIn asks the client for the data of a COPY.
func (c *connection) CopyIn(format engine.CopyFormat) (io.Reader, error) {
	overall, columns := copyFormatCodes(format)
	c.out.send(&pgproto3.CopyInResponse{OverallFormat: overall, ColumnFormatCodes: columns})
	c.copyIn, c.socket.request = &copyReader{in: c.in, socket: c.socket}, c.session.Context()
	return c.copyIn, c.out.flush()
}

// finishCopyIn reads what a COPY that met an end marker has left, since the
// client may still call it off.
func (c *connection) finishCopyIn() error {
	if c.copyIn == nil {
		return nil
	}
	_, err := io.Copy(io.Discard, c.copyIn)
	c.copyIn, c.socket.request = nil, nil
	return err
}

// copyPatience is how long COPY data may wait for more to fill a batch. A bad row is reported only once it is parsed.
const copyPatience = 200 * time.Millisecond

var errCopyPaused = errors.New("the client has sent no more data yet")

// copyReader streams the bodies of CopyData messages, holding none of them whole.
// A read gives no bytes and no error if it would keep earlier data waiting past copyPatience.
type copyReader struct {
	in     *frameReader
	socket *socket
	// due is when the data that has been read since the last pause has waited long enough, or zero if there is none.
	due time.Time
	// err is what ended the data: io.EOF after CopyDone.
	err error
}

func (r *copyReader) Read(buffer []byte) (count int, err error) {
	for r.err == nil && count == 0 && len(buffer) > 0 {
		if r.pauses() {
			return 0, nil
		}
		if r.in.unread == 0 {
			r.err = r.nextData()
		} else {
			count, r.err = r.in.readBody(buffer)
		}
	}
	if r.due.IsZero() {
		r.due = time.Now().Add(copyPatience)
	}
	return count, r.err
}

// pauses waits for the client's next byte, and reports whether the earlier data fell due first.
func (r *copyReader) pauses() bool {
	if r.due.IsZero() || r.in.source.Buffered() > 0 {
		return false
	}
	request := r.socket.request
	patient, stop := context.WithDeadlineCause(request, r.due, errCopyPaused)
	defer stop()
	r.socket.request = patient
	// Any other error comes again with the read that follows.
	_, err := r.in.source.Peek(1)
	r.socket.request = request
	if !errors.Is(err, errCopyPaused) {
		return false
	}
	r.due = time.Time{}
	return true
}

// nextData moves to the next CopyData message.
func (r *copyReader) nextData() error {
	for {
		kind, err := r.in.next()
		switch {
		case err != nil:
			return err
		case kind == frameCopyData:
			return nil
		case kind == frameCopyDone:
			return io.EOF
		case kind == frameCopyFail:
			var message pgproto3.CopyFail
			if err := r.in.decode(&message); err != nil {
				return err
			}
			return pgerr.New(pgerr.QueryCanceled, "COPY from stdin failed: %s", message.Message)
		case kind != frameFlush && kind != frameSync:
			// Those two follow any Execute, sent before the client knew that it was a COPY.
			return fatal(pgerr.ProtocolViolation, "unexpected message type 0x%02X during COPY from stdin", kind)
		}
	}
}

// CopyOut tells the client that the data of a COPY follows.
func (c *connection) CopyOut(format engine.CopyFormat) (io.WriteCloser, error) {
	overall, columns := copyFormatCodes(format)
	c.out.send(&pgproto3.CopyOutResponse{OverallFormat: overall, ColumnFormatCodes: columns})
	return copyWriter{c.out}, c.out.err
}

// copyWriter sends each write as one CopyData message.
type copyWriter struct{ out *frameWriter }

func (w copyWriter) Write(row []byte) (int, error) {
	if err := w.out.endFrame(append(w.out.beginFrame(frameCopyData), row...)); err != nil {
		return 0, err
	}
	return len(row), nil
}

func (w copyWriter) Close() error {
	w.out.send(&pgproto3.CopyDone{})
	return w.out.err
}
