package regex

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// ends returns the offsets within a span at which a match of n from its start may end, the preferred first.
func (re *Regexp) ends(n *node, within Span) []int {
	var ends []int
	re.scan(n.anchored(), within, func(end int) bool {
		ends = append(ends, end)
		return true
	})
	if n.prefers != shortest {
		slices.Reverse(ends)
	}
	return ends
}

// covers reports whether n's automaton matches just the span.
func (re *Regexp) covers(n *node, span Span) (covers bool) {
	re.scan(n.anchored(), span, func(end int) bool {
		covers = end == span.End
		return true
	})
	return covers
}

// dissectAfresh is dissect, after forgetting what an earlier try gave n's groups.
func (re *Regexp) dissectAfresh(n *node, span Span) bool {
	re.forget(n)
	return re.dissect(n, span)
}

func (re *Regexp) forget(n *node) {
	first, end := n.firstGroup, n.endGroup
	if n == re.root {
		// A group that is repeated no times belongs to no node.
		first, end = 1, len(re.spans)
	}
	for group := first; group < end; group++ {
		re.spans[group] = unset
	}
}

// dissect shares out a span that n's automaton matches among its groups.
// It fails only where a back reference does not hold.
func (re *Regexp) dissect(n *node, span Span) bool {
	if !n.needsDissection() {
		return true
	}
	switch n.kind {
	case capture:
		if !re.dissect(n.left, span) {
			return false
		}
		re.spans[n.group] = span
		return true
	case backref:
		return re.repeats(n.group, span)
	case choice:
		return re.try(n.left, span) || re.try(n.right, span)
	case sequence:
		return re.dissectSequence(n, span)
	default:
		return re.dissectRepetition(n, span)
	}
}

// try matches n against a span, and leaves its groups unset if that fails.
func (re *Regexp) try(n *node, span Span) bool {
	if re.covers(n, span) && re.dissect(n, span) {
		return true
	}
	re.forget(n)
	return false
}

func (re *Regexp) repeats(group int, span Span) bool {
	original := re.spans[group]
	if !original.Matched() {
		return false
	}
	a, b := re.text[original.Start:original.End], re.text[span.Start:span.End]
	if a == b || !re.options.IgnoreCase {
		return a == b
	}
	return slices.EqualFunc([]rune(a), []rune(b), func(x, y rune) bool {
		return x == y ||
			(re.options.Ctype.Knows(x) && re.options.Ctype.Knows(y) && unicode.ToLower(x) == unicode.ToLower(y))
	})
}

func (re *Regexp) dissectSequence(n *node, span Span) bool {
	for _, middle := range re.ends(n.left, span) {
		left, right := Span{span.Start, middle}, Span{middle, span.End}
		if re.covers(n.right, right) && re.dissectAfresh(n.left, left) && re.dissectAfresh(n.right, right) {
			return true
		}
	}
	return false
}

// round is one pass through a repeated node: where it starts, and the ends that are yet to be tried.
type round struct {
	start int
	ends  []int
}

// dissectRepetition cuts a span into rounds, each as the repeated node prefers. The groups keep the last.
func (re *Regexp) dissectRepetition(n *node, span Span) bool {
	body, least := n.left, max(n.least, 1)
	if body.kind == backref && !re.spans[body.group].Matched() {
		return false
	}
	if n.least == 0 && span.Start == span.End {
		// One empty round, which sets the groups, is better than none.
		if body.prefers != shortest {
			re.try(body, span)
		}
		return true
	}
	// Past the least count, whether the rest can be cut depends on the offset alone.
	deadEnds := map[int]bool{}
	for rounds := []round{{span.Start, re.ends(body, span)}}; len(rounds) > 0; {
		count, current := len(rounds), &rounds[len(rounds)-1]
		if len(current.ends) == 0 {
			deadEnds[current.start] = count > least && n.most == unbounded
			rounds = rounds[:count-1]
			continue
		}
		piece, rest := Span{current.start, current.ends[0]}, Span{current.ends[0], span.End}
		current.ends = current.ends[1:]
		isLast := rest.Start == rest.End
		// An empty round serves only to reach the least count.
		isIdle := piece.Start == piece.End &&
			(count >= least || least-count < utf8.RuneCountInString(re.text[rest.Start:rest.End]))
		switch {
		case isLast && count >= least && re.dissectAfresh(body, piece):
			return true
		case isLast, isIdle, count >= n.most, count >= least && deadEnds[rest.Start]:
		case !body.hasBackrefs || re.dissectAfresh(body, piece):
			rounds = append(rounds, round{rest.Start, re.ends(body, rest)})
		}
	}
	return false
}
