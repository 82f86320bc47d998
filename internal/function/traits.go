package function

import (
	"qserver/internal/types"
	"qserver/internal/types/span"
)

// Traits are what the binder, the rules, the estimator and the executor may assume about a function. They never
// go by its name, which a user's function may share. The zero value assumes nothing, so it suits any function.
type Traits struct {
	Safety Safety
	// SafeWith, if set, says which calls Safety holds for. The others may fail.
	SafeWith func(args []Argument) bool
	// Intrinsic is set for a function that has code of its own outside its kernel.
	Intrinsic Intrinsic
	// IsDecomposable marks an aggregate, such as min, whose answer is its own over its answers for parts of the rows.
	IsDecomposable bool
	// RunsStatements marks a user's function that is run, not inlined, or one that runs a query, as crosstab does.
	// Whatever volatility it declares, it can keep what it is given, so it gets only the values of rows that reach it.
	RunsStatements bool
	// IsMostlyTrue marks a test, such as NOT LIKE, that is the negation of a selective one.
	IsMostlyTrue bool
	// Spans is set for the test of whether an integer, date or time is in a set, which is the same throughout a
	// statement. A scan that knows the set skips the partitions and blocks that lie outside it.
	Spans func(*Context) (span.Set, error)
	// Prefix is set for a test of its first argument against the pattern that is its second. It returns what every
	// text that passes begins with, and whether that is the whole text.
	Prefix func(pattern string) (prefix string, isWhole bool)
}

// Safety says on which rows a call may be computed, other than those that the query gives it.
type Safety uint8

const (
	// MayFail is kept from the rows that a guard keeps away.
	MayFail Safety = iota
	// Total fails only at the limits of a type, such as 131,072 digits or the year 294276, which no query guards.
	Total
	// Leakproof tells nothing of its arguments but by its result, so it may see the rows that a view hides.
	Leakproof
)

// Argument is what planning knows about an argument of a call.
type Argument struct {
	Type *types.Type
	// Constant is nil unless the value is known.
	Constant *types.Value
}

// Intrinsic identifies a built-in function that the binder, the estimator or the executor treats specially.
type Intrinsic uint8

// The intrinsics. Zero is any other function.
const (
	Count Intrinsic = iota + 1
	// ExactSum and ExactAverage are sum and avg of integers or numerics, which no order of adding changes.
	ExactSum
	ExactAverage
	// Min and Max are those aggregates. First and Last give their first argument where the second is least or greatest.
	Min
	Max
	First
	Last
	// Series is generate_series.
	Series
	// GapFillBucket is a function with a Grid. Locf, Nocb and Interpolate fill the gaps that it makes.
	GapFillBucket
	Locf
	Nocb
	Interpolate
	// Extremum is GREATEST or LEAST.
	Extremum
	// TimeBucket is time_bucket, date_bin or date_trunc, and AtTimeZone is timezone. The time is the second argument.
	TimeBucket
	AtTimeZone
	// Difference is a - b of integers or times, which never falls as a grows, or grows as b does.
	Difference
	// CollatedCompare compares two values under a linguistic collation. It stands only left of a comparison with 0.
	CollatedCompare

	RowNumber
	Rank
	DenseRank
	PercentRank
	CumeDist
	Ntile
	Lag
	Lead
	FirstValue
	LastValue
	NthValue
)

// FillsGaps reports whether a function is locf, nocb or interpolate.
func (i Intrinsic) FillsGaps() bool { return i == Locf || i == Nocb || i == Interpolate }

// ReadsFrame reports whether a window function gives a value of its frame.
func (i Intrinsic) ReadsFrame() bool { return i == FirstValue || i == LastValue || i == NthValue }

// MayIgnoreNulls reports whether a window function takes IGNORE NULLS.
func (i Intrinsic) MayIgnoreNulls() bool { return i == Lag || i == Lead || i.ReadsFrame() }

// SafetyOf returns the safety of one call. args is called only if that depends on them.
func (f *Function) SafetyOf(result *types.Type, args func() []Argument) Safety {
	switch {
	case f.Kind == Conversion && f.NewKernel == nil:
		return Leakproof
	case f.Kind == Conversion:
		return castSafety(args()[0].Type, result)
	case f.SafeWith != nil && !f.SafeWith(args()):
		return MayFail
	}
	return f.Safety
}

func isInstant(t *types.Type) bool {
	return t.Is(types.Date) || t.Is(types.Timestamp) || t.Is(types.TimestampTZ)
}

func castSafety(from, to *types.Type) Safety {
	switch {
	case to.Mod != types.NoMod:
		return MayFail
	case to.Category == types.CategoryString,
		from.IsInteger() && (to.Rep == types.RepNumeric || to.Rep == types.RepFloat):
		return Leakproof
	case isInstant(from) && isInstant(to):
		return Total
	}
	return MayFail
}
