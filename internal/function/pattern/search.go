package pattern

import (
	"strings"

	"qserver/internal/function"
	"qserver/internal/function/pattern/regex"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// maxCachedPatterns bounds what a call keeps when its pattern differs by row.
const maxCachedPatterns = 32

type patternKey struct {
	source  string
	options regex.Options
}

// compiler keeps the expressions of one call.
type compiler struct {
	call     *function.Call
	compiled map[patternKey]*regex.Regexp
	lastKey  patternKey
	last     *regex.Regexp
}

func newCompiler(call *function.Call) *compiler {
	return &compiler{call: call, compiled: map[patternKey]*regex.Regexp{}}
}

// compile returns an expression that is ready to search text.
func (c *compiler) compile(text, source string, options regex.Options) (*regex.Regexp, error) {
	if c.last == nil || c.lastKey != (patternKey{source, options}) {
		key := patternKey{strings.Clone(source), options}
		re := c.compiled[key]
		if re == nil {
			var err error
			options.Ctype = c.call.Ctype
			if re, err = regex.Compile(c.call.Ctx, key.source, options); err != nil {
				return nil, err
			}
			if len(c.compiled) == maxCachedPatterns {
				clear(c.compiled)
			}
			c.compiled[key] = re
		}
		c.lastKey, c.last = key, re
	}
	c.last.Reset(text)
	return c.last, nil
}

// parameter is an argument after a function's text and pattern.
type parameter string

// The parameters, by the names that errors give them.
const (
	replacement parameter = "replacement"
	start       parameter = "start"
	occurrence  parameter = "n"
	endOption   parameter = "endoption"
	flags       parameter = "flags"
	subexpr     parameter = "subexpr"
)

func (p parameter) sqlType() *types.Type {
	if p == replacement || p == flags {
		return types.Text
	}
	return types.Int4
}

// signature describes a regexp_ function.
type signature struct {
	name       string
	parameters []parameter
	// allowsGlobal is set where the flag g, or the occurrence 0, asks for every match.
	allowsGlobal bool
}

// argumentTypes returns the arguments of the overload that has some number of the parameters.
func (s signature) argumentTypes(count int) []*types.Type {
	args := []*types.Type{types.Text, types.Text}
	for _, p := range s.parameters[:count] {
		args = append(args, p.sqlType())
	}
	return args
}

// search is one row of a call.
type search struct {
	call              *function.Call
	re                *regex.Regexp
	text, replacement string
	// from is an offset in bytes, which is beyond the text if the start is.
	from int
	// occurrence counts matches from 1, and is 0 for all of them.
	occurrence, group int
	// found counts the matches so far.
	found    int
	wantsEnd bool
}

func (s signature) prepare(c *compiler, args []types.Value) (q search, err error) {
	q = search{call: c.call, text: args[0].Bytes, occurrence: -1}
	var letters string
	for i, arg := range args[2:] {
		switch p := s.parameters[i]; p {
		case replacement:
			q.replacement = arg.Bytes
		case flags:
			letters = arg.Bytes
		default:
			if !q.set(p, int(arg.Word), s.allowsGlobal) {
				return q, pgerr.New(pgerr.InvalidParameterValue, `invalid value for parameter "%s": %d`, p, arg.Word)
			}
		}
	}
	options, isGlobal, err := s.parseFlags(letters)
	if err != nil {
		return q, err
	}
	if q.occurrence < 0 {
		q.occurrence = int(function.Bit(!isGlobal))
	}
	q.re, err = c.compile(q.text, args[1].Bytes, options)
	return q, err
}

// set stores an integer parameter, and reports whether it is valid.
func (q *search) set(p parameter, n int, allowsGlobal bool) bool {
	switch p {
	case start:
		q.from = types.CharOffset(q.text, n-1)
		if n > 1 && types.CharOffset(q.text, n-2) == len(q.text) {
			q.from++
		}
		return n > 0
	case occurrence:
		q.occurrence = n
		return n > 0 || (n == 0 && allowsGlobal)
	case endOption:
		q.wantsEnd = n == 1
		return n == 0 || n == 1
	default:
		q.group = n
		return n >= 0
	}
}

func (s signature) parseFlags(letters string) (options regex.Options, isGlobal bool, err error) {
	for _, letter := range letters {
		if letter == 'e' {
			// As an argument, though not as an embedded option, PostgreSQL takes this for b.
			letter = 'b'
		}
		if letter == 'g' {
			isGlobal = true
		} else if !options.Set(letter) {
			return options, false, pgerr.New(pgerr.InvalidParameterValue,
				`invalid regular expression option: "%c"`, letter)
		}
	}
	if !isGlobal || s.allowsGlobal {
		return options, isGlobal, nil
	}
	refusal := pgerr.New(pgerr.InvalidParameterValue, `%s() does not support the "global" option`, s.name)
	if s.name == "regexp_match" {
		refusal = refusal.WithHint("Use the regexp_matches function instead.")
	}
	return options, false, refusal
}

// next returns the wanted occurrence, or each one in turn, and then nil. Matches do not overlap.
func (q *search) next(wantGroups bool) ([]regex.Span, error) {
	for q.from <= len(q.text) && (q.occurrence == 0 || q.found < q.occurrence) {
		q.found++
		isWanted := q.occurrence == 0 || q.found == q.occurrence
		spans, err := q.re.Find(q.from, wantGroups && isWanted)
		if spans == nil || err != nil {
			q.from = len(q.text) + 1
			return nil, err
		}
		q.from = spans[0].End
		if spans[0].Start == q.from {
			q.from = q.re.After(q.from)
		}
		if isWanted {
			return spans, nil
		}
	}
	return nil, nil
}

// each calls visit with all that next gives.
func (q *search) each(wantGroups bool, visit func(spans []regex.Span) error) error {
	for {
		spans, err := q.next(wantGroups)
		if spans == nil {
			return err
		}
		if err := visit(spans); err != nil {
			return err
		}
	}
}

// captured returns the spans of a match's groups, or that of the whole if there are none.
func captured(spans []regex.Span) []regex.Span { return spans[min(1, len(spans)-1):] }

func (q *search) textOf(span regex.Span) types.Value {
	if !span.Matched() {
		return types.Null()
	}
	return types.TextValue(q.text[span.Start:span.End])
}
