// Package citext has the operators, casts and functions of the extension citext. Nearly all are those of text, told
// to ignore case. The type's own order is in package types.
package citext

import (
	"strconv"
	"strings"

	"qserver/internal/function"
	"qserver/internal/function/contrib"
	"qserver/internal/types"
)

// Register adds the extension to a registry that has the functions of text.
func Register(core *function.Registry) {
	r, t := core.Of(contrib.Citext), types.Citext
	contrib.AddComparisons(r, t, "")
	registerCasts(core, r)
	registerPatternOrder(r)
	registerMatching(core, r)
	registerStrings(core, r)
	for _, name := range []string{"min", "max"} {
		extreme := *contrib.Overload(core.Functions(name), types.Text)
		extreme.Args, extreme.Result = []*types.Type{t}, t
		r.Add(&extreme)
	}
	for name, wanted := range map[string]int{"citext_smaller": -1, "citext_larger": 1} {
		r.Func(name, t, function.PerRow(func(call *function.Call, args []types.Value) (types.Value, error) {
			if call.Args[0].Compare(args[0], args[1]) == wanted {
				return args[0], nil
			}
			return args[1], nil
		}), t, t).ByOrder()
	}
}

func compare(a, b string) int { return types.Citext.Compare(types.TextValue(a), types.TextValue(b)) }

func registerCasts(core, r *function.Registry) {
	t := types.Citext
	for _, other := range []*types.Type{types.Text, types.Varchar} {
		r.Cast(t, other, function.Implicit, nil)
		r.Cast(other, t, function.Assignment, nil)
	}
	r.Cast(t, types.Bpchar, function.Assignment, nil)
	contrib.Alias(r, "citext", r.Cast(types.Bpchar, t, function.Assignment, function.Total1(types.Unpad)))
	contrib.Alias(r, "citext", r.Cast(types.Bool, t, function.Assignment, function.Total1(strconv.FormatBool)))
	inet := core.FindCast(types.Inet, types.Text, function.Assignment)
	contrib.Alias(r, "citext", r.Cast(types.Inet, t, function.Assignment, inet.NewKernel))
}

// registerPatternOrder adds the comparisons by code point, whatever the collation.
func registerPatternOrder(r *function.Registry) {
	t := types.Citext
	for suffix, op := range map[string]types.CompareOp{
		"lt": types.Less, "le": types.LessOrEqual, "gt": types.Greater, "ge": types.GreaterOrEqual,
	} {
		holds := function.Total2(func(a, b string) bool { return op.Holds(compare(a, b)) })
		contrib.Alias(r, "citext_pattern_"+suffix, r.Operator("~"+op.String()+"~", types.Bool, holds, t, t))
	}
	r.Func("citext_pattern_cmp", types.Int4, function.Total2(func(a, b string) int64 { return int64(compare(a, b)) }),
		t, t)
}

func registerMatching(core, r *function.Registry) {
	for operator, name := range map[string]string{
		"~~*": "texticlike", "!~~*": "texticnlike", "~*": "texticregexeq", "!~*": "texticregexne",
	} {
		ofText := contrib.Overload(core.Operators(operator), types.Text, types.Text)
		for _, pattern := range []*types.Type{types.Citext, types.Text} {
			for _, spelling := range []string{operator, strings.TrimSuffix(operator, "*")} {
				f := r.Operator(spelling, types.Bool, ofText.NewKernel, types.Citext, pattern)
				f.Traits, f.IsCheap = ofText.Traits, ofText.IsCheap
				if f.ByCollation(); spelling == operator {
					contrib.Alias(r, name, f)
				}
			}
		}
	}
}
