package pathquery

import (
	"slices"
	"strings"

	"qserver/internal/function/pattern/regex"
	"qserver/internal/types"
	"qserver/internal/types/jsonb"
	"qserver/internal/types/jsonpath"
	"qserver/internal/types/jsontext"
)

// truth is in an order that makes AND the least of its sides, and OR the greatest.
type truth uint8

const (
	no truth = iota
	unknown
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

// test evaluates a predicate, which is unknown where an operand fails.
func (e *Evaluator) test(n *jsonpath.Node) (truth, error) {
	result, err := e.decide(n)
	if err != nil && CanSuppress(err) {
		return unknown, nil
	}
	return result, err
}

func (e *Evaluator) decide(n *jsonpath.Node) (truth, error) {
	switch n.Op {
	case jsonpath.Exists:
		found, err := e.exists(n.Args[0])
		return truthOf(found), err
	case jsonpath.Comparison, jsonpath.StartsWith, jsonpath.LikeRegex:
		return e.testPairs(n)
	default:
	}
	left, err := e.test(n.Args[0])
	switch {
	case n.Op == jsonpath.Not:
		return yes - left, err
	case n.Op == jsonpath.IsUnknown:
		return truthOf(left == unknown), err
	case err != nil, left == truthOf(n.Op == jsonpath.Or):
		return left, err
	}
	right, err := e.test(n.Args[1])
	if n.Op == jsonpath.Or {
		return max(left, right), err
	}
	return min(left, right), err
}

// testPairs is true if some pair of items is. A pair that is unknown spoils that in strict mode.
func (e *Evaluator) testPairs(n *jsonpath.Node) (result truth, err error) {
	defer e.dropFrom(len(e.found))
	lefts, err := e.operand(n.Args[0])
	rights := []Item{{}}
	switch {
	case err != nil:
	case n.Op == jsonpath.Comparison:
		rights, err = e.operand(n.Args[1])
	case n.Op == jsonpath.StartsWith:
		rights, err = e.collect(n.Args[1], false)
	}
	if err != nil {
		return unknown, err
	}
	decisive := unknown
	if e.isLax() {
		decisive = yes
	}
	for _, left := range lefts {
		for _, right := range rights {
			pair, err := e.testPair(n, left, right)
			if err != nil || pair == decisive {
				return pair, err
			}
			result = max(result, pair)
		}
		if len(rights) > visitsPerCancelCheck && e.Ctx.Err() != nil {
			return unknown, e.Ctx.Err()
		}
	}
	return result, nil
}

func (e *Evaluator) testPair(n *jsonpath.Node, left, right Item) (truth, error) {
	switch {
	case n.Op == jsonpath.Comparison:
		return e.compare(comparisons[n.Text], left, right)
	case !left.is(jsontext.String):
		return unknown, nil
	case n.Op == jsonpath.LikeRegex:
		re := e.regexps[n]
		re.Reset(left.Text())
		matches, err := re.Matches()
		return truthOf(matches), err
	case !right.is(jsontext.String):
		return unknown, nil
	}
	return truthOf(strings.HasPrefix(left.Text(), right.Text())), nil
}

var comparisons = map[string]types.CompareOp{
	"==": types.Equal, "!=": types.NotEqual, "<": types.Less,
	"<=": types.LessOrEqual, ">": types.Greater, ">=": types.GreaterOrEqual,
}

func (e *Evaluator) compare(op types.CompareOp, a, b Item) (truth, error) {
	switch {
	case a.is(jsontext.Null) != b.is(jsontext.Null):
		return truthOf(op == types.NotEqual), nil
	case a.Temporal != nil && b.Temporal != nil:
		return e.compareTemporal(op, a, b)
	case a.Temporal != nil || !b.is(a.Kind()) || !a.Kind().IsScalar():
		return unknown, nil
	}
	return truthOf(op.Holds(jsonb.Compare(a.Value, b.Value))), nil
}

func (e *Evaluator) compileRegexps(n *jsonpath.Node) (err error) {
	if n == nil {
		return nil
	}
	if n.Op == jsonpath.LikeRegex {
		has := func(flag string) bool { return strings.Contains(n.Flags, flag) }
		options := regex.Options{IgnoreCase: has("i"), StopsAtNewline: !has("s"), AnchorsAtNewline: has("m")}
		if has("q") {
			options = regex.Options{IgnoreCase: has("i"), Syntax: regex.Literal}
		}
		options.Ctype = e.Env.Ctype
		if e.regexps[n], err = regex.Compile(e.Ctx, n.Text, options); err != nil {
			return err
		}
	}
	for _, child := range slices.Concat(n.Args, n.Steps) {
		if err := e.compileRegexps(child); err != nil {
			return err
		}
	}
	return nil
}
