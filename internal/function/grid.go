package function

import "qserver/internal/types"

// Grid describes a function that bins its second argument and, as a GROUP BY key, asks for the missing buckets.
type Grid struct {
	// Buckets returns the buckets of a call, whose second argument it does not read. They are nil where
	// the call gives NULL for every time.
	Buckets func(call *Call, args []types.Value) (Buckets, error)
	// Start is the position of the argument at which the range starts, or 0 if there is none. The next argument
	// is the first time past the range.
	Start int
	// NullCounts gives an added bucket a count of NULL, and not 0.
	NullCounts bool
}

// Buckets cuts the words of a time, date or integer type into consecutive runs. It serves one goroutine.
type Buckets interface {
	// Bin returns the start of the bucket that holds a time.
	Bin(time int64) (int64, error)
	// Next returns the start of the bucket after the one that holds a finite time, or math.MaxInt64 if there is none.
	Next(time int64) (int64, error)
	// Count returns about how many buckets there are from that of one finite time to that of a later one.
	Count(first, last int64) int64
}
