package pattern

import (
	"strings"
	"unicode/utf8"

	"qserver/internal/function"
	"qserver/internal/function/pattern/regex"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func registerRegexpOperators(r *function.Registry) {
	for operator, mode := range map[string]matchMode{
		"~": {}, "!~": {negated: true}, "~*": {foldsCase: true}, "!~*": {foldsCase: true, negated: true},
	} {
		for _, t := range subjectTypes {
			r.Operator(operator, types.Bool, mode.regexpKernel, t, types.Text).ByCollation()
		}
	}
}

func (mode matchMode) regexpKernel(call *function.Call) function.Kernel {
	c, options := newCompiler(call), regex.Options{IgnoreCase: mode.foldsCase}
	return func(args []*vector.Vector, out *vector.Vector) error {
		for row := range out.Words {
			re, err := c.compile(args[0].Text(row), args[1].Text(row), options)
			if err != nil {
				return err
			}
			matches, err := re.Matches()
			if err != nil {
				return err
			}
			out.Words[row] = function.Bit(matches != mode.negated)
		}
		return nil
	}
}

func registerRegexpFunctions(r *function.Registry) {
	// add registers an overload for each number of the parameters, from the least to all.
	add := func(s signature, least int, result *types.Type, compute func(*search) (types.Value, error)) {
		for count := least; count <= len(s.parameters); count++ {
			r.Func(s.name, result, s.scalar(compute), s.argumentTypes(count)...).ByCollation()
		}
	}
	textArray, justFlags := types.ArrayOf(types.Text), []parameter{flags}
	add(signature{name: "regexp_like", parameters: justFlags}, 0, types.Bool, like)
	add(signature{name: "regexp_match", parameters: justFlags}, 0, textArray, firstMatch)
	add(signature{name: "regexp_count", parameters: []parameter{start, flags}}, 0, types.Int4, count)
	add(signature{name: "regexp_instr", parameters: []parameter{start, occurrence, endOption, flags, subexpr}},
		0, types.Int4, position)
	add(signature{name: "regexp_substr", parameters: []parameter{start, occurrence, flags, subexpr}},
		0, types.Text, substring)
	add(signature{name: "regexp_replace", parameters: []parameter{replacement, flags}, allowsGlobal: true},
		1, types.Text, replace)
	add(signature{
		name: "regexp_replace", parameters: []parameter{replacement, start, occurrence, flags}, allowsGlobal: true,
	}, 2, types.Text, replace)
	add(signature{name: "substring"}, 0, types.Text, firstGroup)
	for count := range 2 {
		s := signature{name: "regexp_split_to_array", parameters: justFlags}
		args := s.argumentTypes(count)
		r.Func(s.name, textArray, function.SteppedArray(s.steps(split)), args...).ByCollation()
		s.name = "regexp_split_to_table"
		r.SetReturning(s.name, types.Text, function.Stepped(s.steps(split)), args...).ByCollation()
		s.name, s.allowsGlobal = "regexp_matches", true
		r.SetReturning(s.name, textArray, function.Stepped(s.steps(matches)), args...).ByCollation()
	}
}

func (s signature) scalar(compute func(*search) (types.Value, error)) function.Implementation {
	return func(call *function.Call) function.Kernel {
		c, q := newCompiler(call), new(search)
		return function.PerRow(func(_ *function.Call, args []types.Value) (_ types.Value, err error) {
			if *q, err = s.prepare(c, args); err != nil {
				return types.Value{}, err
			}
			return compute(q)
		})(call)
	}
}

func (s signature) steps(begin func(*search) function.Steps) func(*function.Call) function.StepsFunc {
	return func(call *function.Call) function.StepsFunc {
		c := newCompiler(call)
		return func(args []types.Value) (function.Steps, error) {
			q, err := s.prepare(c, args)
			return begin(&q), err
		}
	}
}

func like(q *search) (types.Value, error) {
	matches, err := q.re.Matches()
	return types.BoolValue(matches), err
}

func count(q *search) (total types.Value, err error) {
	q.occurrence = 0
	err = q.each(false, func([]regex.Span) error {
		total.Word++
		return nil
	})
	return total, err
}

// locate returns the wanted group of the wanted occurrence.
func (q *search) locate() (span regex.Span, found bool, err error) {
	err = q.each(q.group > 0, func(spans []regex.Span) error {
		if groups := captured(spans); q.group == 0 {
			span, found = spans[0], true
		} else if q.group <= len(groups) {
			span, found = groups[q.group-1], groups[q.group-1].Matched()
		}
		return nil
	})
	return span, found, err
}

func position(q *search) (types.Value, error) {
	span, found, err := q.locate()
	if !found {
		return types.IntValue(0), err
	}
	offset := span.Start
	if q.wantsEnd {
		offset = span.End
	}
	return types.IntValue(int64(utf8.RuneCountInString(q.text[:offset])) + 1), nil
}

func substring(q *search) (types.Value, error) {
	span, found, err := q.locate()
	if !found {
		return types.Null(), err
	}
	return q.textOf(span), nil
}

// firstGroup is substring(text from pattern).
func firstGroup(q *search) (types.Value, error) {
	q.group = 1
	return substring(q)
}

func matches(q *search) function.Steps {
	var groups function.ArrayBuilder
	return func() (types.Value, bool, error) {
		spans, err := q.next(true)
		if spans == nil {
			return types.Null(), false, err
		}
		groups.Reset()
		for _, span := range captured(spans) {
			if err := groups.Add(q.call, q.textOf(span)); err != nil {
				return types.Null(), false, err
			}
		}
		return groups.Value(), true, nil
	}
}

func firstMatch(q *search) (types.Value, error) {
	groups, _, err := matches(q)()
	return groups, err
}

// split ignores an empty match at either end of the text, or just after another match.
func split(q *search) function.Steps {
	q.occurrence = 0
	done, ended := 0, false
	return func() (types.Value, bool, error) {
		for !ended {
			spans, err := q.next(false)
			if spans == nil {
				ended = true
				return types.TextValue(q.text[done:]), true, err
			}
			if match := spans[0]; match.Start < len(q.text) && match.End > done {
				piece := q.text[done:match.Start]
				done = match.End
				return types.TextValue(piece), true, nil
			}
		}
		return types.Null(), false, nil
	}
}

func replace(q *search) (types.Value, error) {
	var result strings.Builder
	done := 0
	err := q.each(strings.Contains(q.replacement, `\`), func(spans []regex.Span) error {
		result.WriteString(q.text[done:spans[0].Start])
		done = spans[0].End
		return q.expand(&result, spans)
	})
	if result.Len() == 0 {
		return types.TextValue(q.text[done:]), err
	}
	result.WriteString(q.text[done:])
	return types.TextValue(result.String()), err
}

// expand writes the replacement, in which \1 to \9 are groups and \& is the match.
func (q *search) expand(result *strings.Builder, spans []regex.Span) error {
	for rest := q.replacement; rest != ""; {
		piece, size := rest[:1], 1
		if rest[0] == '\\' && len(rest) > 1 {
			switch group := strings.IndexByte("&123456789", rest[1]); {
			case rest[1] == '\\':
				size = 2
			case group >= len(spans):
				piece, size = "", 2
			case group >= 0:
				piece, size = q.textOf(spans[group]).Bytes, 2
			}
		}
		if err := q.call.ReserveValue(int64(result.Len() + len(piece))); err != nil {
			return err
		}
		result.WriteString(piece)
		rest = rest[size:]
	}
	return nil
}
