package parser

import (
	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"
)

// Expression returns the text that an expression of the statement's tree was read from.
//
// A tree says where each node's chief token is, and not where the node ends. So the span starts as that of those
// tokens, and grows until it reads as the same tree.
func (e *Editor) Expression(node *pg.Node) (span Span, found bool) {
	// Words can follow that change nothing, of which WITHOUT TIME ZONE are the most.
	const idleWords = 3
	l := e.tokens
	first, last := len(l.tokens), -1
	walk(node, func(message proto.Message) {
		if placed, ok := message.(interface{ GetLocation() int32 }); ok && placed.GetLocation() > 0 {
			index := l.indexAt(int(placed.GetLocation()))
			first, last = min(first, index), max(last, index)
		}
	})
	spare := idleWords
	for next := first; !l.endsStatement(next) && spare > 0; {
		if found {
			if spare--; l.at(next).kind != tokenWord {
				break
			}
		}
		if l.is(next, ")") {
			first = min(first, int(l.at(next).partner))
		}
		if next = l.after(next); next > last && readsAs(e.Text(e.span(first, next)), node) {
			span, found = e.span(first, next), true
		}
	}
	return span, found
}

func readsAs(text string, expression *pg.Node) bool {
	statements, err := parse("SELECT (" + text + ")")
	if err != nil {
		return false
	}
	targets := statements[0].Node.GetSelectStmt().GetTargetList()
	return len(targets) == 1 && SameTree(targets[0].GetResTarget().Val, expression)
}

// LastGroup returns the parentheses with which a span ends, with what they hold.
func (e *Editor) LastGroup(span Span) Span {
	last := e.tokens.indexAt(int(span.End - 1))
	return e.span(e.tokens.before(last)+1, last+1)
}
