// Package ranges has the operators, functions and aggregates of ranges and multiranges. Both are stored as lists of
// ranges, so each operation is written once, for lists.
package ranges

import (
	"unsafe"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/vector"
)

var kinds = []*types.Type{types.AnyRange, types.AnyMultirange}

// Register adds the family to a registry.
func Register(r *function.Registry) {
	registerConstructors(r)
	registerAggregates(r)
	for _, t := range kinds {
		r.Comparisons(t, t)
		registerRelations(r, t)
		registerParts(r, t)
		r.Operator("*", t, combination("intersection", algebra.intersection), t, t)
		r.Operator("-", t, combination("difference", algebra.difference), t, t)
	}
	r.Operator("+", types.AnyRange, combination("union", algebra.join), types.AnyRange, types.AnyRange)
	r.Operator("+", types.AnyMultirange, combination("union", algebra.union), types.AnyMultirange, types.AnyMultirange)
	hull := combination("merge", algebra.hull)
	r.Func("range_merge", types.AnyRange, hull, types.AnyRange, types.AnyRange)
	r.Func("range_merge", types.AnyRange, hull, types.AnyMultirange)
	r.SetReturning("unnest", types.AnyRange, function.Stepped(members), types.AnyMultirange)
}

// cannotFail lets the rules move a test anywhere.
func cannotFail(f *function.Function) { f.Safety = function.Leakproof }

func registerRelations(r *function.Registry, left *types.Type) {
	for name, holds := range map[string]func(algebra, set, set) bool{
		"&&": algebra.overlaps, "@>": algebra.contains, "<@": algebra.isContainedBy, "-|-": algebra.isAdjacent,
		"<<": algebra.isLeftOf, ">>": algebra.isRightOf, "&<": algebra.endsNoLater, "&>": algebra.startsNoEarlier,
	} {
		for _, right := range kinds {
			cannotFail(r.Operator(name, types.Bool, relation(holds), left, right))
		}
	}
	cannotFail(r.Operator("@>", types.Bool, membership(0, 1), left, types.AnyElement))
	cannotFail(r.Operator("<@", types.Bool, membership(1, 0), types.AnyElement, left))
}

// operand decodes an argument. Rows that share a value, as those of a constant do, decode it once between them.
type operand struct {
	id     vector.TextID
	ranges set
}

// reserve makes room for about as many ranges as a stored list of a size has.
func reserve(call *function.Call, storedBytes int) error {
	const typicalBytes = 8
	return call.Reserve(storedBytes / typicalBytes * int(unsafe.Sizeof(types.Range{})))
}

func (o *operand) load(call *function.Call, in *vector.Vector, row int) error {
	if id := in.TextID(row); id != o.id {
		if err := reserve(call, len(in.Text(row))); err != nil {
			return err
		}
		o.id, o.ranges = id, types.DecodeRanges(o.ranges[:0], in.Text(row))
	}
	return nil
}

// onSets implements a function whose first and last arguments are ranges or multiranges.
func onSets(call *function.Call, compute func(a, b set, out *vector.Vector, row int) error) function.Kernel {
	var a, b operand
	return func(args []*vector.Vector, out *vector.Vector) error {
		for row := range out.Len() {
			err := a.load(call, args[0], row)
			if err == nil && len(args) > 1 {
				err = b.load(call, args[1], row)
			}
			if err == nil {
				err = compute(a.ranges, b.ranges, out, row)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
}

func relation(holds func(algebra, set, set) bool) function.Implementation {
	return func(call *function.Call) function.Kernel {
		g := algebra{call.Args[0].Ranges}
		return onSets(call, func(a, b set, out *vector.Vector, row int) error {
			out.Words[row] = function.Bit(holds(g, a, b))
			return nil
		})
	}
}

func combination(name string, combine func(g algebra, dst, a, b set) set) function.Implementation {
	return func(call *function.Call) function.Kernel {
		g, isSingle := algebra{call.Args[0].Ranges}, call.Result.IsRange()
		var result set
		return onSets(call, func(a, b set, out *vector.Vector, row int) error {
			if result = combine(g, result[:0], a, b); isSingle && len(result) > 1 {
				return errNotContiguous(name)
			}
			start := len(out.Heap)
			out.Heap = types.AppendRanges(out.Heap, result)
			out.EndText(row, start)
			return nil
		})
	}
}

// membership tests whether the argument at one position holds the value at another.
func membership(container, element int) function.Implementation {
	return func(call *function.Call) function.Kernel {
		g := algebra{call.Args[container].Ranges}
		var o operand
		return func(args []*vector.Vector, out *vector.Vector) error {
			for row := range out.Len() {
				if err := o.load(call, args[container], row); err != nil {
					return err
				}
				out.Words[row] = function.Bit(g.containsValue(o.ranges, args[element].Value(row)))
			}
			return nil
		}
	}
}

func registerParts(r *function.Registry, t *types.Type) {
	add := func(name string, result *types.Type, ifEmpty types.Value, part func(first, last *types.Range) types.Value) {
		cannotFail(r.Func(name, result, func(call *function.Call) function.Kernel {
			return onSets(call, func(s, _ set, out *vector.Vector, row int) error {
				if len(s) == 0 {
					out.Set(row, ifEmpty)
				} else {
					out.Set(row, part(&s[0], &s[len(s)-1]))
				}
				return nil
			})
		}, t))
	}
	test := func(name string, ifEmpty bool, holds func(first, last *types.Range) bool) {
		add(name, types.Bool, types.BoolValue(ifEmpty), func(first, last *types.Range) types.Value {
			return types.BoolValue(holds(first, last))
		})
	}
	add("lower", types.AnyElement, types.Null(), func(first, _ *types.Range) types.Value { return first.Lower.Value })
	add("upper", types.AnyElement, types.Null(), func(_, last *types.Range) types.Value { return last.Upper.Value })
	test("isempty", true, func(_, _ *types.Range) bool { return false })
	test("lower_inc", false, func(first, _ *types.Range) bool { return first.IncludesLower() })
	test("upper_inc", false, func(_, last *types.Range) bool { return last.IncludesUpper() })
	test("lower_inf", false, func(first, _ *types.Range) bool { return first.Lower.Value.Null })
	test("upper_inf", false, func(_, last *types.Range) bool { return last.Upper.Value.Null })
}

func members(*function.Call) function.StepsFunc {
	return func(args []types.Value) (function.Steps, error) {
		rest := args[0].Bytes
		return func() (types.Value, bool, error) {
			if rest == "" {
				return types.Value{}, false, nil
			}
			stored := rest
			rest = new(types.Range).Cut(stored)
			return types.TextValue(stored[:len(stored)-len(rest)]), true, nil
		}, nil
	}
}
