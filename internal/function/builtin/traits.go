package builtin

import (
	"slices"
	"strings"

	"qserver/internal/function"
	"qserver/internal/function/pattern"
	"qserver/internal/types"
)

// traitTable gives traits to the built-in functions and operators. It is one list, and not a mark beside each
// kernel, so that all that is leakproof can be audited at once. It has the calls that are common in conditions.
var traitTable = []struct {
	names string
	// only, if set, picks among the overloads.
	only   func(*function.Function) bool
	traits function.Traits
}{
	{"now lower upper char_length octet_length btrim ltrim rtrim left right starts_with strpos", nil, leakproof(nil)},
	{"length", func(f *function.Function) bool { return len(f.Args) == 1 }, leakproof(nil)},
	{"greatest least", nil, function.Traits{Safety: function.Leakproof, Intrinsic: function.Extremum}},
	{"-> ->>", func(f *function.Function) bool { return f.Args[0].Is(types.JSONB) }, leakproof(nil)},
	{"substring substr", nil, leakproof(hasValidLength)},
	{"~~ ~~*", nil, leakproof(hasValidPattern)},
	{"~~", matchesText, function.Traits{
		Safety: function.Leakproof, SafeWith: hasValidPattern, Prefix: pattern.LikePrefix,
	}},
	{"~", matchesText, function.Traits{Prefix: pattern.RegexpPrefix}},
	{"!~~ !~~*", nil, function.Traits{Safety: function.Leakproof, SafeWith: hasValidPattern, IsMostlyTrue: true}},
	{"!~ !~*", nil, function.Traits{IsMostlyTrue: true}},
	{"extract date_part", nil, leakproof(onlyTimeVaries)},
	{"/ %", givesInteger, leakproof(hasPositiveDivisor)},

	{"/ %", givesNumeric, total(hasPositiveDivisor)},
	{"+ - * abs", givesNumeric, total(nil)},
	{"+ -", gives(types.CategoryDateTime), total(func(args []function.Argument) bool { return last(args) != nil })},
	{"-", measuresDistance, function.Traits{Intrinsic: function.Difference}},
	{"||", gives(types.CategoryString), total(nil)},
	{"date_trunc date_bin time_bucket", nil, function.Traits{
		Safety: function.Total, SafeWith: onlyTimeVaries, Intrinsic: function.TimeBucket,
	}},
	{"timezone", nil, function.Traits{Intrinsic: function.AtTimeZone}},

	{"bool_and bool_or every", nil, function.Traits{IsDecomposable: true}},
	{"min", nil, function.Traits{IsDecomposable: true, Intrinsic: function.Min}},
	{"max", nil, function.Traits{IsDecomposable: true, Intrinsic: function.Max}},
	{"first", nil, function.Traits{Intrinsic: function.First}},
	{"last", nil, function.Traits{Intrinsic: function.Last}},
	{"count", nil, function.Traits{Intrinsic: function.Count}},
	{"sum", givesExactNumber, function.Traits{Intrinsic: function.ExactSum}},
	{"avg", givesExactNumber, function.Traits{Intrinsic: function.ExactAverage}},
	{"generate_series", nil, function.Traits{Intrinsic: function.Series}},
}

func registerTraits(r *function.Registry) {
	for _, row := range traitTable {
		for name := range strings.FieldsSeq(row.names) {
			for _, f := range slices.Concat(r.Functions(name), r.Operators(name)) {
				if row.only != nil && !row.only(f) {
					continue
				}
				f.Traits = row.traits
			}
		}
	}
}

func leakproof(with func([]function.Argument) bool) function.Traits {
	return function.Traits{Safety: function.Leakproof, SafeWith: with}
}

func total(with func([]function.Argument) bool) function.Traits {
	return function.Traits{Safety: function.Total, SafeWith: with}
}

func gives(category types.Category) func(*function.Function) bool {
	return func(f *function.Function) bool { return f.Result.Category == category }
}

func matchesText(f *function.Function) bool {
	return f.Args[0].Is(types.Text) || f.Args[0].Is(types.Name)
}

func measuresDistance(f *function.Function) bool {
	return len(f.Args) == 2 &&
		(givesInteger(f) && f.Args[0].IsInteger() ||
			f.Args[0].Category == types.CategoryDateTime && f.Args[0].Is(f.Args[1]))
}

func givesInteger(f *function.Function) bool { return f.Result.IsInteger() }

func givesNumeric(f *function.Function) bool { return f.Result.Is(types.Numeric) }

func givesExactNumber(f *function.Function) bool { return givesInteger(f) || givesNumeric(f) }

// last returns the last argument's value, or nil if it is no constant.
func last(args []function.Argument) *types.Value { return args[len(args)-1].Constant }

func hasPositiveDivisor(args []function.Argument) bool {
	return last(args) != nil && last(args).Word > 0
}

func hasValidPattern(args []function.Argument) bool {
	return last(args) != nil && !strings.HasSuffix(last(args).Bytes, `\`)
}

func hasValidLength(args []function.Argument) bool {
	return last(args) != nil && args[len(args)-1].Type.IsInteger() && last(args).Word >= 0
}

// onlyTimeVaries reports whether the second argument is a time, and all the others are constants.
func onlyTimeVaries(args []function.Argument) bool {
	varies := func(arg function.Argument) bool { return arg.Constant == nil }
	return args[1].Type.Category == types.CategoryDateTime && !varies(args[0]) && !slices.ContainsFunc(args[2:], varies)
}
