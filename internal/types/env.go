package types

import (
	"qserver/internal/types/datetime"
	"qserver/internal/types/locale"
)

// Env holds the settings of a connection that decide how values are read and
// written. The workers of a statement share one, and none changes it.
type Env struct {
	TimeZone         *datetime.Zone
	DateStyle        datetime.DateStyle
	DateOrder        datetime.DateOrder
	IntervalStyle    datetime.IntervalStyle
	ExtraFloatDigits int
	// ByteaEscape selects the escape format for bytea over the hex format.
	ByteaEscape bool
	// Ctype and Order are those of the database's default collation. Order is nil if it sorts by code point.
	Ctype Ctype
	Order *locale.Order
	// TransactionStart and StatementStart are timestamptz words. The first is what 'now' reads as.
	TransactionStart, StatementStart int64
	// Names is nil outside a database.
	Names ObjectNames

	// recoder is set only within AppendBinaryIn and ParseBinaryIn.
	recoder *recoder
}

// DefaultEnv returns PostgreSQL's default settings, in UTC.
func DefaultEnv() *Env { return &Env{TimeZone: datetime.UTC, ExtraFloatDigits: 1} }

// DateSettings returns the settings that dates and times depend on.
func (env *Env) DateSettings() datetime.Settings {
	return datetime.Settings{Zone: env.TimeZone, Style: env.DateStyle, Order: env.DateOrder, Now: env.TransactionStart}
}
