// Package function is the one table of functions, operators, casts and
// aggregates. It says how a call is resolved and what a kernel looks like. The
// kernels are in its subpackages, one a family, which package builtin gathers.
package function

import (
	"qserver/internal/types"
)

// Kind says how a function is called.
type Kind uint8

// The kinds of function.
const (
	Scalar Kind = iota
	// Operator has two arguments, or one if it is a prefix operator.
	Operator
	// Conversion is a cast, and is printed as one.
	Conversion
	Aggregate
	// Window is a function that only OVER can call. The executor computes it by its Intrinsic.
	Window
	SetReturning
	// Procedure is what only CALL runs.
	Procedure
)

// Volatility says when a call may be computed ahead of time, or fewer times than written.
type Volatility uint8

const (
	// Immutable depends on its arguments alone.
	Immutable Volatility = iota
	// Stable gives the same answer throughout a statement, as what reads TimeZone does.
	Stable
	// Volatile may differ on each call, or have an effect.
	Volatile
)

// Function is one overload of a function or operator.
type Function struct {
	Name string
	Kind Kind
	// Extension is the name of the extension that has the entry, or "". See Registry.Of.
	Extension string
	// Args may be polymorphic. If IsVariadic, the last is the type of one or
	// more trailing arguments, which the kernel gets one by one.
	Args       []*types.Type
	IsVariadic bool
	// SpreadsNullAsEmpty reads VARIADIC NULL as no arguments. Otherwise it gives NULL.
	SpreadsNullAsEmpty bool
	// ArgNames allow named notation. Defaults are for the last arguments, in text format.
	ArgNames, Defaults []string
	// Result may be polymorphic. A function with several output columns has a record type.
	Result *types.Type
	// ResultName is the name of the one output column in FROM, where it is not the function's.
	ResultName string
	// ResultOf, if set, derives the result type from the types of the arguments.
	ResultOf func(args []*types.Type) *types.Type

	Traits
	Volatility Volatility
	// HasEffects marks a volatile function that changes something, as nextval does, or reads such a
	// change, as currval does.
	HasEffects bool
	// SeesNulls is set for a function that is not strict. A strict one gives NULL
	// for any NULL argument, and a strict aggregate skips such rows: their kernels
	// get no NULLs.
	SeesNulls bool
	// IsCheap lets a strict kernel also run on the harmless values beneath NULLs,
	// which saves setting those rows aside. If it fails, it is run again without them.
	IsCheap bool
	// Comparison is set for an operator that is its types' own order. It has no kernel.
	Comparison types.CompareOp

	// NewKernel, NewAccumulator or NewGenerator implements the function, as Kind requires.
	NewKernel      Implementation
	NewAccumulator func(*Call) Accumulator
	NewGenerator   func(*Call) Generator

	// IsOrderSensitive marks an aggregate, such as string_agg, whose answer shows the
	// order of its input. It is fed in that order, and never merged.
	IsOrderSensitive bool
	// DirectArgs is the number of arguments before WITHIN GROUP in an ordered-set
	// aggregate, or -1 for a hypothetical-set one, where they are the first half.
	DirectArgs   int
	IsOrderedSet bool
	// NewUnsorted may be set for an ordered-set aggregate. Unless it gives nil for a call,
	// it gives an accumulator that takes the rows in any order, and can be merged.
	NewUnsorted func(*Call) Accumulator

	// Grid is set for a function that asks for gap filling.
	Grid *Grid
	// Yields marks a function that PostgreSQL lacks, and that a user may have defined. Any such that takes a call
	// comes before it, whatever the search path.
	Yields bool

	// FillsRecord marks a function that reads a document into the row type of its first argument. It knows
	// nothing of domains, so the binder checks what it makes.
	FillsRecord bool

	// Collates says when a twin must take the function's place; see Under.
	Collates CollationUse
	twin     *twin
	// Collation is set for the function that stands for a COLLATE clause.
	Collation types.Collation

	// AliasOf is the operator or function of which this is another name.
	AliasOf *Function

	// viaText marks the casts of ViaText, which are made as they are needed.
	viaText bool
}

// Stable marks f as stable, and returns it.
func (f *Function) Stable() *Function { f.Volatility = Stable; return f }

// Volatile marks f as volatile, and returns it.
func (f *Function) Volatile() *Function { f.Volatility = Volatile; return f }

// WithEffects marks f as volatile and sets HasEffects, and returns it.
func (f *Function) WithEffects() *Function { f.HasEffects = true; return f.Volatile() }

// OnNulls marks f as not strict, and returns it.
func (f *Function) OnNulls() *Function { f.SeesNulls = true; return f }

// Cheap sets IsCheap, and returns f.
func (f *Function) Cheap() *Function { f.IsCheap = true; return f }

// Variadic sets IsVariadic, and returns f.
func (f *Function) Variadic() *Function { f.IsVariadic = true; return f }

// OrderSensitive sets IsOrderSensitive, and returns f.
func (f *Function) OrderSensitive() *Function { f.IsOrderSensitive = true; return f }

// Named names the arguments, and returns f.
func (f *Function) Named(names ...string) *Function { f.ArgNames = names; return f }

// NullDefault stands in Defaults for NULL. No text format has a NUL.
const NullDefault = "\x00"

// WithDefaults gives the last arguments defaults, and returns f.
func (f *Function) WithDefaults(texts ...string) *Function { f.Defaults = texts; return f }

// Same reports whether two entries compute the same thing.
func (f *Function) Same(other *Function) bool {
	return f == other || (f.viaText && other.viaText) || f.twin.same(other.twin)
}
