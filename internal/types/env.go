package types

import "time"

// Env holds the settings of a connection that decide how values are read and
// written. The workers of a statement share one, and none changes it.
type Env struct {
	TimeZone         *time.Location
	DateStyle        DateStyle
	DateOrder        DateOrder
	IntervalStyle    IntervalStyle
	ExtraFloatDigits int
	// ByteaEscape selects the escape format for bytea over the hex format.
	ByteaEscape bool
	// TransactionStart and StatementStart are timestamptz words. The first is what 'now' reads as.
	TransactionStart, StatementStart int64
}

// DefaultEnv returns PostgreSQL's default settings, in UTC.
func DefaultEnv() *Env { return &Env{TimeZone: time.UTC, ExtraFloatDigits: 1} }

// DateStyle is the output half of the DateStyle setting.
type DateStyle uint8

// The output styles of dates.
const (
	DateStyleISO DateStyle = iota
	DateStylePostgres
	DateStyleSQL
	DateStyleGerman
)

// DateOrder is the half of the DateStyle setting that orders ambiguous fields.
type DateOrder uint8

// The orders of day, month and year.
const (
	DateOrderMDY DateOrder = iota
	DateOrderDMY
	DateOrderYMD
)

// IntervalStyle is the setting of that name.
type IntervalStyle uint8

// The output styles of intervals.
const (
	IntervalStylePostgres IntervalStyle = iota
	IntervalStylePostgresVerbose
	IntervalStyleSQLStandard
	IntervalStyleISO8601
)
