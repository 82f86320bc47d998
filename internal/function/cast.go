package function

import (
	"cmp"
	"maps"
	"slices"

	"qserver/internal/types"
	"qserver/internal/vector"
)

// Coercion says how readily a cast is applied. Each allows the casts of those before it.
type Coercion uint8

const (
	// Implicit casts apply anywhere.
	Implicit Coercion = iota
	// Assignment casts apply where a value is stored in a column.
	Assignment
	// Explicit casts apply only where they are written.
	Explicit
)

// Cast converts one type to another.
type Cast struct {
	Coercion Coercion
	// Function has the source type as its argument and the target as its result. It
	// has no kernel where the value stays as it is, as from int4 to int8.
	Function *Function
}

type castKey struct{ from, to types.OID }

// sizing holds the casts that apply a type's modifier.
type sizing struct{ assigned, explicit *Function }

func conversion(from, to *types.Type, impl Implementation) *Function {
	return &Function{Name: to.Name, Kind: Conversion, Args: []*types.Type{from}, Result: to, NewKernel: impl}
}

// Cast adds a strict, immutable cast. impl is nil where the value stays as it is.
// Casts to and from the string types need an entry only where they differ from the text format.
func (r *Registry) Cast(from, to *types.Type, coercion Coercion, impl Implementation) *Function {
	f := conversion(from, to, impl)
	f.Extension = r.extension
	r.casts[castKey{from.OID, to.OID}] = &Cast{Coercion: coercion, Function: f}
	return f
}

// Sizing adds the casts that fit a value of type t to the modifier of Call.Result.
// They differ for strings, which only an explicit cast truncates.
func (r *Registry) Sizing(t *types.Type, assigned, explicit Implementation) {
	r.sizings[t.OID] = sizing{assigned: conversion(t, t, assigned), explicit: conversion(t, t, explicit)}
}

// Casts returns every cast that has an entry, ordered by source and target.
func (r *Registry) Casts() []*Cast {
	return slices.SortedFunc(maps.Values(r.casts), func(a, b *Cast) int {
		return cmp.Or(cmp.Compare(a.Function.Args[0].OID, b.Function.Args[0].OID),
			cmp.Compare(a.Function.Result.OID, b.Function.Result.OID))
	})
}

// toMultirange is the cast of a user's range type. A range is stored as its multirange is.
var toMultirange = &Function{Name: "multirange", Kind: Conversion}

// FindCast returns the function that converts between two different types, or
// nil if the coercion allows none. Arrays and records are converted by their parts.
func (r *Registry) FindCast(from, to *types.Type, coercion Coercion) *Function {
	if cast, ok := r.casts[castKey{from.OID, to.OID}]; ok {
		if cast.Coercion > coercion {
			return nil
		}
		return cast.Function
	}
	if from.IsRange() && to.Is(from.Ranges.Multirange) && coercion == Explicit {
		return toMultirange
	}
	if (to.Category == types.CategoryString && coercion >= Assignment) ||
		(from.Category == types.CategoryString && coercion == Explicit) {
		return ViaText(from, to)
	}
	return nil
}

// FindSizing returns the function that applies a modifier to type t, or nil if there is none.
func (r *Registry) FindSizing(t *types.Type, coercion Coercion) *Function {
	if coercion == Explicit {
		return r.sizings[t.OID].explicit
	}
	return r.sizings[t.OID].assigned
}

// ViaText returns the cast that prints a value and reads the text as another type.
func ViaText(from, to *types.Type) *Function {
	f := conversion(from, to, viaTextKernel)
	f.viaText = true
	if readsSettings(from) || readsSettings(to) {
		f.Stable()
	}
	return f
}

// readsSettings reports whether PostgreSQL counts a type's text format as dependent on settings.
func readsSettings(t *types.Type) bool {
	switch t.Category {
	case types.CategoryBoolean, types.CategoryString, types.CategoryUser, types.CategoryUnknown,
		types.CategoryNetwork, types.CategoryBitString, types.CategoryGeometric:
		return false
	case types.CategoryNumeric:
		return !t.IsInteger() && t.Rep == types.RepInt
	default:
		return true
	}
}

func viaTextKernel(call *Call) Kernel {
	convert, from := printAndRead(call), call.Args[0]
	if !from.MayHaveLongText() {
		return convert
	}
	return func(args []*vector.Vector, out *vector.Vector) error {
		for row := range out.Len() {
			if err := call.ReserveText(from, args[0].Value(row)); err != nil {
				return err
			}
		}
		return convert(args, out)
	}
}

func printAndRead(call *Call) Kernel {
	from, to := call.Args[0], call.Result.Base()
	if to.IsText() {
		// These read any text as itself, so it is printed in place.
		return func(args []*vector.Vector, out *vector.Vector) error {
			for row := range out.Len() {
				start := len(out.Heap)
				out.Heap = from.AppendText(out.Heap, args[0].Value(row), call.Env)
				out.EndText(row, start)
			}
			return nil
		}
	}
	if from.IsText() {
		return fromTextKernel(to, call)
	}
	printed := vector.New(types.Text)
	return func(args []*vector.Vector, out *vector.Vector) error {
		for row := range out.Len() {
			printed.Reset(1)
			printed.Heap = from.AppendText(printed.Heap, args[0].Value(row), call.Env)
			printed.EndText(0, 0)
			value, err := to.ParseText(printed.Text(0), call.Env)
			if err != nil {
				return err
			}
			out.Set(row, value)
		}
		return nil
	}
}

// fromTextKernel reads text where it lies, and the usual spellings of numbers and times without a Value.
func fromTextKernel(to *types.Type, call *Call) Kernel {
	return func(args []*vector.Vector, out *vector.Vector) error {
		parseWord := to.WordParser(call.Env)
		for row := range out.Len() {
			text := args[0].Text(row)
			if parseWord != nil {
				if word, scale, ok := parseWord(text); ok {
					out.SetWord(row, word, scale)
					continue
				}
			}
			value, err := to.ParseText(text, call.Env)
			if err != nil {
				return err
			}
			out.Set(row, value)
		}
		return nil
	}
}

// CanCoerce reports whether the coercion allows a value of one type where another is wanted.
func (r *Registry) CanCoerce(from, to *types.Type, coercion Coercion) bool {
	switch {
	case from.Is(to), from.Is(types.Unknown),
		from.Is(types.Record) && to.IsRecord(), from.IsRecord() && to.Is(types.Record):
		return true
	case from.IsArray() && to.IsArray():
		return !to.IsVector() && r.CanCoerce(from.Elem, to.Elem, coercion)
	}
	return r.FindCast(from, to, coercion) != nil
}
