// Package maths has the operators and functions of integers, floats and numerics.
//
// The kernels of + - * are a query's hottest loops. Each runs over plain words
// and notes, without branching, whether any row may have overflowed. Only then
// is the batch looked at again, a row at a time. Such loops are functions or
// methods, never closures, into which the compiler may not inline.
package maths

import (
	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/vector"
)

var (
	integerTypes = []*types.Type{types.Int2, types.Int4, types.Int8}
	floatTypes   = []*types.Type{types.Float4, types.Float8}
)

// Register adds the family to a registry.
func Register(r *function.Registry) {
	registerIntegers(r)
	registerBitwise(r)
	registerFloats(r)
	registerNumerics(r)
	registerLibm(r)
	registerDegrees(r)
	registerBuckets(r)
	registerRandom(r)
	registerSeries(r)
}

// wider returns the type of a mixed operation's result.
func wider(a, b *types.Type) *types.Type {
	if a.Length > b.Length {
		return a
	}
	return b
}

// registerSigns adds what every number type has: prefix + and -, @ and abs.
func registerSigns(r *function.Registry, t *types.Type, negate, abs function.Implementation) {
	r.Operator("+", t, function.Batch(identity), t).Cheap()
	r.Operator("-", t, negate, t).Cheap()
	r.Operator("@", t, abs, t).Cheap()
	r.Func("abs", t, abs, t).Cheap()
}

func identity(args []*vector.Vector, out *vector.Vector) error {
	out.Reset(0)
	out.Append(args[0])
	return nil
}

// lanes returns the words of a binary kernel at one length, which spares its loop the bounds checks.
func lanes[T function.Word](args []*vector.Vector, out *vector.Vector) (left, right, results []T) {
	results = function.Lane[T](out)
	return function.Lane[T](args[0])[:len(results)], function.Lane[T](args[1])[:len(results)], results
}
