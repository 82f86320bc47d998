package engine

import (
	"io"

	"qserver/internal/engine/copying"
	"qserver/internal/engine/settings"
	"qserver/internal/engine/statement"
	"qserver/internal/pgerr"
	"qserver/internal/vector"
)

// Client is the other end of a session: a connection, or a program that embeds
// the engine. Its methods are never called concurrently, and only while one of
// the session's own methods runs. An error from one fails the statement.
type Client interface {
	// Notice delivers a message that does not end the statement.
	Notice(notice *pgerr.Error)
	// StartRows announces a result. Only Query calls it, since a caller of Execute has DescribePortal.
	StartRows(columns []Column) error
	// Rows delivers some rows, flat, in a batch that is good until it returns.
	// Session.Env says how their values are written.
	Rows(columns []Column, batch *vector.Batch) error
	// Complete ends a statement with its command tag, which is empty for blank text.
	Complete(tag string) error
	// CopyIn starts COPY FROM STDIN. The reader gives io.EOF at the end of the
	// data. It may be left unfinished if the statement fails.
	CopyIn(format CopyFormat) (io.Reader, error)
	// CopyOut starts COPY TO STDOUT. Each write is one row. The writer is closed
	// only if the statement succeeds.
	CopyOut(format CopyFormat) (io.WriteCloser, error)
}

// Column describes a column of a result.
type Column = statement.Column

// Description says what a prepared statement or a portal takes and gives.
type Description = statement.Description

// CopyFormat is what a client is told as a COPY starts.
type CopyFormat = copying.Format

// Argument is the value of a parameter, as a client sends it.
type Argument struct {
	// Data is nil for NULL. Bind copies what it keeps.
	Data   []byte
	Binary bool
}

// TransactionStatus is a session's state between statements, with the protocol's letters.
type TransactionStatus byte

// The states of a session.
const (
	Idle              TransactionStatus = 'I'
	InTransaction     TransactionStatus = 'T'
	FailedTransaction TransactionStatus = 'E'
)

// Parameter is a setting that a client is told of whenever it changes.
type Parameter = settings.Assignment
