package function

import (
	"slices"

	"qserver/internal/types"
)

// CollationUse says what a function takes from the collation of its arguments.
type CollationUse uint8

const (
	// IgnoresCollation suits most functions.
	IgnoresCollation CollationUse = iota
	// UsesLetters marks a function that reads Call.Ctype.
	UsesLetters
	// UsesOrder marks a function that compares its arguments by the types in its Call.
	UsesOrder
	// PassesCollation marks a routine, whose statements have the collation in its Call.
	PassesCollation
	// ShowsCollation marks COLLATION FOR.
	ShowsCollation
	// AssumesDefault marks a user's aggregate, whose steps are bound for the database's collation.
	AssumesDefault
)

// Collating is what a function is told of a collation. It has just the part that the function uses.
type Collating struct {
	Ctype     types.Ctype
	Collation types.Collation
	// Ordered is the collated type that takes the place of its like among the arguments' types.
	Ordered *types.Type
}

// twin says what a function was made from by Under.
type twin struct {
	origin *Function
	Collating
}

// ByCollation marks f as one that knows letters, and returns it.
func (f *Function) ByCollation() *Function { f.Collates = UsesLetters; return f }

// ByOrder marks f as one that compares its arguments, and returns it.
func (f *Function) ByOrder() *Function { f.Collates = UsesOrder; return f }

// Under returns the twin of f that takes its place under a collation.
func (f *Function) Under(collating Collating) *Function {
	f = f.Origin()
	made := *f
	made.twin = &twin{f, collating}
	if collating.Ordered != nil && f.Kind == Aggregate {
		// Indexes and statistics know the extremes by bytes alone.
		made.Intrinsic = 0
	}
	switch f.Kind {
	case SetReturning:
		made.NewGenerator = func(call *Call) Generator { return f.NewGenerator(collating.apply(*call)) }
	case Aggregate:
		made.NewAccumulator = func(call *Call) Accumulator { return f.NewAccumulator(collating.apply(*call)) }
	default:
		made.NewKernel = func(call *Call) Kernel { return f.NewKernel(collating.apply(*call)) }
	}
	return &made
}

func (c Collating) apply(call Call) *Call {
	call.Ctype, call.Collation = c.Ctype, c.Collation
	if c.Ordered == nil {
		return &call
	}
	call.Args = slices.Clone(call.Args)
	for i, t := range call.Args {
		// The two sides of a comparison may be of types that only order alike, as name and text do.
		if t.Category == c.Ordered.Category || t.IsRecord() && c.Ordered.IsRecord() {
			call.Args[i] = c.Ordered
		}
	}
	return &call
}

// Origin returns the function that f is a twin of, or else f.
func (f *Function) Origin() *Function {
	if f.twin != nil {
		return f.twin.origin
	}
	return f
}

// Ordered returns the collated type by which a twin compares, or nil.
func (f *Function) Ordered() *types.Type {
	if f.twin != nil {
		return f.twin.Ordered
	}
	return nil
}

func (t *twin) same(other *twin) bool {
	return t != nil && other != nil && t.origin == other.origin && t.Ctype == other.Ctype &&
		t.Collation == other.Collation && (t.Ordered == nil || t.Ordered.OrdersTextLike(other.Ordered))
}
