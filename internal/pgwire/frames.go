package pgwire

import (
	"bufio"
	"encoding/binary"
	"io"
	"slices"

	"github.com/jackc/pgproto3/v2"

	"qserver/internal/pgerr"
)

// The types of the messages that a client sends.
const (
	frameBind         = 'B'
	frameClose        = 'C'
	frameCopyData     = 'd'
	frameCopyDone     = 'c'
	frameCopyFail     = 'f'
	frameDescribe     = 'D'
	frameExecute      = 'E'
	frameFlush        = 'H'
	frameFunctionCall = 'F'
	frameParse        = 'P'
	framePassword     = 'p'
	frameQuery        = 'Q'
	frameSync         = 'S'
	frameTerminate    = 'X'
)

const (
	// maxSmallFrame bounds what a client sends before login, and messages that hold only names.
	maxSmallFrame = 10_000
	// maxLargeFrame bounds messages that hold SQL or data, as in PostgreSQL.
	maxLargeFrame = 1<<30 - 1
	// keptBufferBytes is the most that a buffer keeps after a large message.
	keptBufferBytes = 256 << 10
	readBufferBytes = 32 << 10
)

// frameReader cuts a stream into messages. It trusts no length: each is held
// to the cap of its type, and memory grows only as bytes really arrive.
type frameReader struct {
	source *bufio.Reader
	// unread is what remains of the current message's body.
	unread int
	buffer []byte
}

func newFrameReader(source io.Reader) *frameReader {
	return &frameReader{source: bufio.NewReaderSize(source, readBufferBytes)}
}

// next skips what is left of the current message, and returns the type of the next.
func (r *frameReader) next() (byte, error) {
	skipped, err := r.source.Discard(r.unread)
	r.unread -= skipped
	if err != nil {
		return 0, err
	}
	header, err := r.source.Peek(5)
	if err != nil {
		return 0, err
	}
	kind, length := header[0], int64(binary.BigEndian.Uint32(header[1:]))-4
	switch limit := frameLimit(kind); {
	case limit == 0:
		return 0, fatal(pgerr.ProtocolViolation, "invalid frontend message type %d", kind)
	case length < 0 || length > limit:
		return 0, fatal(pgerr.ProtocolViolation, "invalid message length").
			WithDetail("A message of type %q holds up to %d bytes.", kind, limit)
	}
	r.unread = int(length)
	_, err = r.source.Discard(len(header))
	return kind, err
}

func frameLimit(kind byte) int64 {
	switch kind {
	case frameQuery, frameParse, frameBind, frameCopyData, frameFunctionCall:
		return maxLargeFrame
	case frameClose, frameCopyDone, frameCopyFail, frameDescribe, frameExecute, frameFlush,
		framePassword, frameSync, frameTerminate:
		return maxSmallFrame
	}
	return 0
}

// readBody reads some of the current message's body.
func (r *frameReader) readBody(buffer []byte) (int, error) {
	count, err := r.source.Read(buffer[:min(len(buffer), r.unread)])
	r.unread -= count
	return count, err
}

// body returns the rest of the current message, which is good until the next call.
func (r *frameReader) body() ([]byte, error) {
	body := r.buffer[:0]
	for r.unread > 0 {
		if len(body) == cap(body) {
			body = slices.Grow(body, min(r.unread, max(len(body), readBufferBytes)))
		}
		count, err := r.readBody(body[len(body):cap(body)])
		if err != nil {
			return nil, err
		}
		body = body[:len(body)+count]
	}
	if cap(body) <= keptBufferBytes {
		r.buffer = body
	}
	return body, nil
}

// decode reads the current message into the given one, which may share the reader's buffer.
func (r *frameReader) decode(message pgproto3.FrontendMessage) error {
	body, err := r.body()
	if err != nil {
		return err
	}
	if !decodes(message, body) {
		return pgerr.New(pgerr.ProtocolViolation, "invalid message format")
	}
	return nil
}

// decodes recovers because pgproto3 panics on some short bodies and negative lengths.
func decodes(message pgproto3.FrontendMessage, body []byte) (valid bool) {
	defer func() { _ = recover() }()
	return message.Decode(body) == nil
}

// fatal returns an error that ends the connection.
func fatal(code pgerr.Code, format string, args ...any) *pgerr.Error {
	return pgerr.New(code, format, args...).AsFatal()
}
