package parser

import (
	"strings"

	"qserver/internal/pgerr"
)

// maxDepth bounds the nesting of a statement. pg_query writes its tree out
// recursively, and an 8 MB C stack overflows at about five times this depth,
// which no recover can catch.
const maxDepth = 5000

// The kinds of chain that can stand inside one pair of brackets, from the
// tightest to the loosest. Each link of a chain makes the tree one deeper.
const (
	operatorChain = iota
	joinChain
	setOperationChain
	chainKinds
)

// depthGroup bounds the depth of what stands in one pair of brackets, or
// between CASE and END. A chain is as deep as its links plus its deepest
// operand. Commas, AND, OR and WHEN build flat lists: they end an operand
// and add no link, so such lists may be of any length.
type depthGroup struct {
	chains [chainKinds]struct{ links, deepestOperand int }
	// openBetweens counts the BETWEENs that await an AND, which ends no operand.
	openBetweens int
	isCase       bool
}

// endOperand ends the chains that are tighter than the given one.
func (g *depthGroup) endOperand(of int) {
	for kind := range of {
		inner, outer := &g.chains[kind], &g.chains[kind+1]
		outer.deepestOperand = max(outer.deepestOperand, inner.links+inner.deepestOperand)
		inner.links, inner.deepestOperand = 0, 0
	}
}

func (g *depthGroup) depth() int {
	depth := 0
	for _, chain := range g.chains {
		depth = chain.links + max(depth, chain.deepestOperand)
	}
	return depth
}

// depthGauge is the stack of open groups; the first is the statement itself.
type depthGauge []depthGroup

// checkDepth refuses tokens whose tree could be deeper than maxDepth.
func checkDepth(tokens []token) error {
	gauge := make(depthGauge, 1, 8)
	for _, t := range tokens {
		gauge.add(t)
		if len(gauge)+gauge.top().depth() > maxDepth {
			return tooDeep()
		}
	}
	return nil
}

func tooDeep() *pgerr.Error {
	return pgerr.New(pgerr.StatementTooComplex, "stack depth limit exceeded").
		WithHint("Brackets, operators, joins and set operations may be nested or chained up to %d deep.", maxDepth)
}

func (g *depthGauge) top() *depthGroup { return &(*g)[len(*g)-1] }

func (g *depthGauge) add(t token) {
	if t.kind == tokenOperator {
		// PostgreSQL splits trailing signs off as operators of their own.
		g.top().chains[operatorChain].links += 1 + len(t.key[1:]) - len(strings.TrimRight(t.key[1:], "+-"))
		return
	}
	switch t.key {
	case "(", "[", "case":
		*g = append(*g, depthGroup{isCase: t.key == "case"})
	case ")", "]":
		g.leaveCases()
		g.pop()
	case "end":
		if g.top().isCase {
			g.pop()
		}
	case ",", ";":
		g.leaveCases()
		g.top().endOperand(setOperationChain)
		if t.key == ";" && len(*g) == 1 {
			*g.top() = depthGroup{}
		}
	case "union", "intersect", "except":
		g.link(setOperationChain)
	case "join":
		g.link(joinChain)
	default:
		g.top().addWord(t.key)
	}
}

func (g *depthGroup) addWord(word string) {
	switch word {
	case "between":
		g.openBetweens++
		g.chains[operatorChain].links++
	case "is", "isnull", "notnull", "not", "in", "like", "ilike", "similar", "at", "collate", "operator", "overlaps":
		g.chains[operatorChain].links++
	case "and", "or", "when", "then", "else":
		if word == "and" && g.openBetweens > 0 {
			g.openBetweens--
		} else {
			g.endOperand(joinChain)
		}
	}
}

func (g *depthGauge) link(kind int) {
	g.leaveCases()
	g.top().endOperand(kind)
	g.top().chains[kind].links++
}

// leaveCases closes the groups of a CASE that turned out to be a column label.
func (g *depthGauge) leaveCases() {
	for g.top().isCase {
		g.pop()
	}
}

func (g *depthGauge) pop() {
	if len(*g) == 1 {
		return
	}
	depth := g.top().depth() + 1
	*g = (*g)[:len(*g)-1]
	operators := &g.top().chains[operatorChain]
	operators.deepestOperand = max(operators.deepestOperand, depth)
}
