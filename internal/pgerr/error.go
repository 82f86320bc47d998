// Package pgerr defines the errors and notices that reach a client, with
// PostgreSQL's SQLSTATE codes and fields.
package pgerr

import (
	"context"
	"errors"
	"fmt"
	"unicode/utf8"
)

// Severity is the level of a message, as the protocol spells it.
type Severity string

// The severities that qserver sends.
const (
	SeverityFatal   Severity = "FATAL"
	SeverityError   Severity = "ERROR"
	SeverityWarning Severity = "WARNING"
	SeverityNotice  Severity = "NOTICE"
	SeverityInfo    Severity = "INFO"
	SeverityLog     Severity = "LOG"
	SeverityDebug   Severity = "DEBUG"
)

// Error is an error or a notice. The With methods return changed copies, so
// one Error can be shared between goroutines.
type Error struct {
	Severity Severity
	Code     Code
	Message  string
	Detail   string
	Hint     string
	// Context says what was under way, such as the line of a COPY.
	Context string
	// Position counts characters of the query from 1, and is 0 when unknown.
	// Locate derives it from the byte offset given to At.
	Position int
	// InternalQuery is the text in a function's body that the error arose in, and InternalPosition its place there.
	InternalQuery    string
	InternalPosition int

	Schema, Table, Column, DataType, Constraint string
	// Routine is PostgreSQL's source routine, which some drivers match on.
	Routine string

	// offset is the byte offset in the query plus one, or 0.
	offset int
	cause  error
}

// New returns an error with a formatted message. A %w verb records the cause.
func New(code Code, format string, args ...any) *Error {
	formatted := fmt.Errorf(format, args...)
	return &Error{Severity: SeverityError, Code: code, Message: formatted.Error(), cause: errors.Unwrap(formatted)}
}

// Notice returns a message that does not end the statement.
func Notice(severity Severity, code Code, format string, args ...any) *Error {
	return &Error{Severity: severity, Code: code, Message: fmt.Sprintf(format, args...)}
}

// Remark returns a NOTICE that has no code of its own.
func Remark(format string, args ...any) *Error {
	return Notice(SeverityNotice, SuccessfulCompletion, format, args...)
}

// Unsupported returns the 0A000 error that names a feature qserver lacks.
func Unsupported(format string, args ...any) *Error {
	return New(FeatureNotSupported, "%s is not supported", fmt.Sprintf(format, args...))
}

// From returns the Error inside err. Any other error becomes a cancellation
// or an internal error.
func From(err error) *Error {
	var known *Error
	switch {
	case errors.As(err, &known):
		return known
	case errors.Is(err, context.Canceled):
		return New(QueryCanceled, "canceling statement due to user request")
	case errors.Is(err, context.DeadlineExceeded):
		return New(QueryCanceled, "canceling statement due to statement timeout")
	}
	return New(InternalError, "%w", err)
}

// Is reports whether err carries the given code.
func Is(err error, code Code) bool {
	return err != nil && From(err).Code == code
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.cause }

// WithDetail returns a copy with the DETAIL field set.
func (e *Error) WithDetail(format string, args ...any) *Error {
	changed := *e
	changed.Detail = fmt.Sprintf(format, args...)
	return &changed
}

// WithHint returns a copy with the HINT field set.
func (e *Error) WithHint(format string, args ...any) *Error {
	changed := *e
	changed.Hint = fmt.Sprintf(format, args...)
	return &changed
}

// WithContext returns a copy with one more line in the CONTEXT field.
func (e *Error) WithContext(format string, args ...any) *Error {
	changed := *e
	if changed.Context != "" {
		changed.Context += "\n"
	}
	changed.Context += fmt.Sprintf(format, args...)
	return &changed
}

// AsFatal returns a copy that ends the connection.
func (e *Error) AsFatal() *Error {
	changed := *e
	changed.Severity = SeverityFatal
	return &changed
}

// At returns a copy that points at a byte offset of the query, as parse trees
// give it. A negative offset is unknown, and an offset set earlier stays,
// since the innermost one is the most exact.
func (e *Error) At(offset int32) *Error {
	if offset < 0 || e.offset != 0 {
		return e
	}
	changed := *e
	changed.offset = int(offset) + 1
	return &changed
}

// Unlocated returns a copy that points nowhere, for an error that arose in
// text other than the client's query.
func (e *Error) Unlocated() *Error {
	changed := *e
	changed.offset, changed.Position = 0, 0
	return &changed
}

// Locate returns a copy whose Position is the offset's place in query.
func (e *Error) Locate(query string) *Error {
	if e.offset == 0 || e.offset > len(query)+1 {
		return e
	}
	changed := *e
	changed.Position = utf8.RuneCountInString(query[:e.offset-1]) + 1
	return &changed
}

// Within returns a copy for an error that arose in a query of a function's body. Its place, if any, is in that text.
func (e *Error) Within(query string) *Error {
	located := e.Locate(query)
	if located.Position == 0 {
		return e.Unlocated()
	}
	changed := located.Unlocated()
	changed.InternalQuery, changed.InternalPosition = query, located.Position
	return changed
}

// Offset returns the byte offset that was given to At, or -1.
func (e *Error) Offset() int32 { return int32(e.offset) - 1 }
