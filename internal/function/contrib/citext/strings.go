package citext

import (
	"slices"
	"strings"
	"unicode"

	"qserver/internal/function"
	"qserver/internal/function/contrib"
	"qserver/internal/types"
)

// rewriting turns the arguments of a call into those of a function of text. It may change the slice.
type rewriting func(args []types.Value) []types.Value

func registerStrings(core, r *function.Registry) {
	t := types.Citext
	ofText := func(name string, count int) *function.Function {
		return contrib.Overload(core.Functions(name), slices.Repeat([]*types.Type{types.Text}, count)...)
	}
	for name, count := range map[string]int{
		"regexp_match": 2, "regexp_matches": 2, "regexp_split_to_array": 2, "regexp_split_to_table": 2,
		"regexp_replace": 3,
	} {
		args := []*types.Type{t, t, types.Text, types.Text}
		delegate(r, name, ofText(name, count+1), withFlags("i"), args[:count]...)
		delegate(r, name, ofText(name, count+1), ignoringCase, args[:count+1]...)
	}
	delegate(r, "strpos", ofText("strpos", 2), func(args []types.Value) []types.Value {
		return append(args[:0], inCase(unicode.ToLower, args[0]), inCase(unicode.ToLower, args[1]))
	}, t, t)
	delegate(r, "replace", ofText("regexp_replace", 4), func(args []types.Value) []types.Value {
		args[1] = literally(args[1])
		return withFlags("gi")(args)
	}, t, t, t)
	r.Func("split_part", types.Text, splitPart(ofText("regexp_split_to_array", 3)), t, t, types.Int4).ByCollation()
	r.Func("translate", types.Text, translate(ofText("translate", 3)), t, t, types.Text)
}

func withFlags(flags string) rewriting {
	return func(args []types.Value) []types.Value { return append(args, types.TextValue(flags)) }
}

// ignoringCase adds i to the flags, unless they ask for case to count.
func ignoringCase(args []types.Value) []types.Value {
	if flags := &args[len(args)-1]; !strings.Contains(flags.Bytes, "c") {
		flags.Bytes += "i"
	}
	return args
}

func inCase(convert func(rune) rune, text types.Value) types.Value {
	return types.TextValue(strings.Map(convert, text.Bytes))
}

// literally returns the regular expression that matches a text.
func literally(text types.Value) types.Value {
	var pattern strings.Builder
	for _, r := range text.Bytes {
		if r <= unicode.MaxASCII && r != '_' && !types.IsAlphanumeric(r) {
			pattern.WriteByte('\\')
		}
		pattern.WriteRune(r)
	}
	return types.TextValue(pattern.String())
}

// delegate adds a function that is another with its arguments rewritten.
func delegate(r *function.Registry, name string, target *function.Function, rewrite rewriting, args ...*types.Type) {
	if target.Kind == function.SetReturning {
		r.SetReturning(name, target.Result, func(call *function.Call) function.Generator {
			return rewritingGenerator{target.NewGenerator(contrib.CallOf(target, call)), rewrite}
		}, args...).ByCollation()
		return
	}
	r.Func(name, target.Result, func(call *function.Call) function.Kernel {
		compute := contrib.RowCaller(target, call)
		return function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
			return compute(rewrite(slices.Clip(args))...)
		})(call)
	}, args...).ByCollation()
}

type rewritingGenerator struct {
	function.Generator
	rewrite rewriting
}

func (g rewritingGenerator) Start(args []types.Value) error {
	return g.Generator.Start(g.rewrite(slices.Clone(args)))
}

// splitPart gives NULL for a part that is not there, where that of text gives an empty string.
func splitPart(split *function.Function) function.Implementation {
	return func(call *function.Call) function.Kernel {
		compute := contrib.RowCaller(split, call)
		return function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
			parts, err := compute(args[0], literally(args[1]), types.TextValue("i"))
			_, rest := types.CutDims(nil, parts)
			for number := int64(1); rest != ""; number++ {
				var part types.Value
				if part, rest = types.CutPacked(rest); number == args[2].Word {
					return part, nil
				}
			}
			return types.Null(), err
		})(call)
	}
}

// translate replaces the lower case of each character, and then in the result its upper case.
func translate(ofText *function.Function) function.Implementation {
	return func(call *function.Call) function.Kernel {
		first, second := contrib.RowCaller(ofText, call), contrib.RowCaller(ofText, call)
		return function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
			text, err := first(args[0], inCase(unicode.ToLower, args[1]), args[2])
			if err != nil {
				return text, err
			}
			return second(text, inCase(unicode.ToUpper, args[1]), args[2])
		})(call)
	}
}
