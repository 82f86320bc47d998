package pgwire

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/jackc/pgproto3/v2"

	"qserver/internal/pgerr"
)

// The types of the messages that are encoded here and not by pgproto3.
const (
	frameDataRow          = 'D'
	frameNegotiateVersion = 'v'
)

// flushBytes is how much output gathers before it is written unasked.
const flushBytes = 64 << 10

// frameWriter gathers messages in one reused buffer, which only ever holds
// whole ones. Its first error ends the connection and is kept, so a caller may
// send several messages and look once.
type frameWriter struct {
	sink   *socket
	buffer []byte
	err    error
}

func (w *frameWriter) send(message pgproto3.BackendMessage) {
	encoded, err := message.Encode(w.buffer)
	if err != nil {
		w.sink.end(fatal(pgerr.ProgramLimitExceeded, "could not send a message: %w", err))
		return
	}
	_ = w.commit(encoded)
}

// commit takes the buffer back with whole messages appended.
func (w *frameWriter) commit(extended []byte) error {
	w.buffer = extended
	if len(extended) >= flushBytes {
		return w.flush()
	}
	return w.err
}

func (w *frameWriter) flush() error {
	if w.err == nil && len(w.buffer) > 0 {
		_, w.err = w.sink.Write(w.buffer)
	}
	w.buffer = w.buffer[:0]
	if cap(w.buffer) > keptBufferBytes {
		w.buffer = nil
	}
	return w.err
}

// beginFrame returns the buffer with a header appended, for endFrame to finish.
func (w *frameWriter) beginFrame(kind byte) []byte { return append(w.buffer, kind, 0, 0, 0, 0) }

func (w *frameWriter) endFrame(extended []byte) error {
	frame := extended[len(w.buffer)+1:]
	if len(frame) > math.MaxInt32 {
		return pgerr.New(pgerr.ProgramLimitExceeded, "row is too big to send: %d bytes", len(frame))
	}
	binary.BigEndian.PutUint32(frame, uint32(len(frame)))
	return w.commit(extended)
}

// negotiateVersion tells a newer client to speak 3.0, and which options it must do without.
func (w *frameWriter) negotiateVersion(unknownOptions []string) {
	frame := binary.BigEndian.AppendUint32(w.beginFrame(frameNegotiateVersion), protocolVersion3)
	frame = binary.BigEndian.AppendUint32(frame, uint32(len(unknownOptions)))
	for _, option := range unknownOptions {
		frame = append(append(frame, option...), 0)
	}
	_ = w.endFrame(frame)
}

func errorResponse(e *pgerr.Error) *pgproto3.ErrorResponse {
	return &pgproto3.ErrorResponse{
		Severity: string(e.Severity), SeverityUnlocalized: string(e.Severity), Code: string(e.Code),
		Message: sendable(e.Message), Detail: sendable(e.Detail), Hint: sendable(e.Hint), Where: sendable(e.Context),
		Position:         int32(e.Position),
		InternalPosition: int32(e.InternalPosition), InternalQuery: sendable(e.InternalQuery),
		SchemaName: e.Schema, TableName: e.Table, ColumnName: e.Column,
		DataTypeName: e.DataType, ConstraintName: e.Constraint,
		Routine: e.Routine,
	}
}

// sendable makes text that may quote a client's raw bytes fit for a message
// field, which a zero byte would end.
func sendable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
}
