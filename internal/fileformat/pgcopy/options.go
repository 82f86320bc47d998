// Package pgcopy reads and writes the text, CSV and binary formats of
// PostgreSQL's COPY, exactly as PostgreSQL 17 does.
//
// Reading has three steps. One goroutine cuts the input into records, which
// only needs to find line ends, and gathers them in chunks. Each chunk is then
// split into fields and converted a column at a time, in parallel with the
// others. The chunks are handed on in order, so the error that is reported is
// always the first in the input.
package pgcopy

import (
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/charset"
)

// Format is one of COPY's formats.
type Format uint8

// The formats.
const (
	Text Format = iota
	CSV
	Binary
)

// Header says what the first line is.
type Header uint8

// The values of the HEADER option.
const (
	NoHeader Header = iota
	WithHeader
	// MatchHeader also checks that the line names the columns.
	MatchHeader
)

// Options are COPY's options, but for those that each Column has.
type Options struct {
	Format                   Format
	Header                   Header
	Delimiter, Quote, Escape byte
	Null                     string
	// Default, if set, is the text that stands for a column's default.
	Default *string
	// SkipBadRows drops the rows in which a value is not of its column's type.
	SkipBadRows bool
	// Encoding is nil for UTF-8. Any other is single-byte, so that records can be found before they are converted.
	Encoding *charset.Encoding
}

// Column is a column of the data.
type Column struct {
	Name                                string
	Type                                *types.Type
	ForceQuote, ForceNotNull, ForceNull bool
}

// DefaultOptions returns the options that a format has unless others are given.
func DefaultOptions(format Format) Options {
	if format == CSV {
		return Options{Format: CSV, Delimiter: ',', Quote: '"', Escape: '"'}
	}
	return Options{Format: format, Delimiter: '\t', Null: `\N`}
}

// Validate refuses the options under which data could not be read back.
func (o *Options) Validate() error {
	switch {
	case o.Delimiter == '\r' || o.Delimiter == '\n':
		return pgerr.New(pgerr.InvalidParameterValue, "COPY delimiter cannot be newline or carriage return")
	case strings.ContainsAny(o.Null, "\r\n"):
		return pgerr.New(pgerr.InvalidParameterValue, "COPY null representation cannot use newline or carriage return")
	case o.Default != nil && strings.ContainsAny(*o.Default, "\r\n"):
		return pgerr.New(pgerr.InvalidParameterValue,
			"COPY default representation cannot use newline or carriage return")
	case o.Format != CSV && strings.IndexByte(`\.abcdefghijklmnopqrstuvwxyz0123456789`, o.Delimiter) >= 0:
		return pgerr.New(pgerr.InvalidParameterValue, `COPY delimiter cannot be "%c"`, o.Delimiter)
	case o.Format == CSV && o.Delimiter == o.Quote:
		return pgerr.New(pgerr.InvalidParameterValue, "COPY delimiter and quote must be different")
	}
	if err := o.checkMarker("NULL", o.Null, pgerr.InvalidParameterValue); err != nil || o.Default == nil {
		return err
	}
	if *o.Default == o.Null {
		return pgerr.New(pgerr.FeatureNotSupported, "NULL specification and DEFAULT specification cannot be the same")
	}
	return o.checkMarker("DEFAULT", *o.Default, pgerr.FeatureNotSupported)
}

func (o *Options) checkMarker(option, marker string, code pgerr.Code) error {
	switch {
	case strings.IndexByte(marker, o.Delimiter) >= 0:
		return pgerr.New(code, "COPY delimiter character must not appear in the %s specification", option)
	case o.Format == CSV && strings.IndexByte(marker, o.Quote) >= 0:
		return pgerr.New(code, "CSV quote character must not appear in the %s specification", option)
	}
	return nil
}

func badFormat(format string, args ...any) *pgerr.Error {
	return pgerr.New(pgerr.BadCopyFileFormat, format, args...)
}
