package textsearch

import (
	"cmp"
	"slices"
	"strings"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/lexeme"
)

// group is a query in which a chain of AND or of OR is one node, so that a target can match some of its terms.
type group struct {
	// node has all but the sides.
	node *lexeme.Query
	key  string
	// terms are in the order of lexeme.Query.Nodes, from the right, until they are sorted.
	terms []*group
	// signature has a bit for each lexeme that the group was made with, and a target must have no other. As in
	// PostgreSQL it does not change, so a later rule matches no chain by the terms that an earlier one has put there.
	signature uint32
}

func (g *group) with(terms []*group) *group { return &group{g.node, g.key, terms, g.signature} }

func groupOf(q *lexeme.Query) *group {
	if q == nil {
		return nil
	}
	g := &group{node: q, key: string(q.AppendOwnKey(nil))}
	for _, side := range []*lexeme.Query{q.Right, q.Left} {
		if side != nil {
			term := groupOf(side)
			g.terms, g.signature = append(g.terms, term), g.signature|term.signature
		}
	}
	if q.Op == lexeme.Operand {
		g.signature = 1 << (lexeme.Checksum(q.Text) % 32)
	}
	return g
}

func (g *group) isChain() bool { return g.node.Op == lexeme.And || g.node.Op == lexeme.Or }

// normalize flattens the chains and sorts their terms, so that equal queries have one form. g may be nil.
func (g *group) normalize() *group {
	if g == nil {
		return nil
	}
	var terms []*group
	var gather func(from *group)
	gather = func(from *group) {
		for _, term := range from.terms {
			if g.isChain() && term.node.Op == g.node.Op {
				gather(term)
			} else {
				terms = append(terms, term.normalize())
			}
		}
	}
	if gather(g); g.isChain() {
		slices.SortStableFunc(terms, compareGroups)
	}
	return g.with(terms)
}

func compareGroups(a, b *group) int {
	if order := cmp.Or(strings.Compare(a.key, b.key), len(b.terms)-len(a.terms)); order != 0 {
		return order
	}
	return cmp.Or(slices.CompareFunc(a.terms, b.terms, compareGroups), b.node.Distance-a.node.Distance)
}

// replaced returns the group with a substitute, which may be nil, in each place of a target. It does not search the
// substitute itself.
func (g *group) replaced(target, substitute *group) *group {
	mayMatch := target.signature&^g.signature == 0
	if mayMatch && compareGroups(g, target) == 0 {
		return substitute
	}
	terms := g.terms
	if rest, found := g.without(target); found && mayMatch {
		if terms = rest; substitute != nil {
			substitute = substitute.sorted()
			terms = append(terms, substitute)
			slices.SortStableFunc(terms, compareGroups)
		}
	}
	var kept []*group
	for _, term := range terms {
		if term != substitute {
			term = term.replaced(target, substitute)
		}
		if term != nil {
			kept = append(kept, term)
		}
	}
	switch {
	case g.node.Op == lexeme.Operand:
		return g
	case len(kept) == 0:
		return nil
	case len(kept) == 1 && g.node.Op != lexeme.Not:
		return kept[0]
	}
	return g.with(kept)
}

// sorted is normalize that leaves the chains nested.
func (g *group) sorted() *group {
	terms := make([]*group, len(g.terms))
	for i, term := range g.terms {
		terms[i] = term.sorted()
	}
	if g.isChain() {
		slices.SortStableFunc(terms, compareGroups)
	}
	return g.with(terms)
}

// without returns the other terms of a chain that has all those of a shorter one.
func (g *group) without(target *group) (rest []*group, found bool) {
	wanted := target.terms
	if !g.isChain() || g.key != target.key || len(g.terms) <= len(wanted) {
		return nil, false
	}
	for _, term := range g.terms {
		if len(wanted) > 0 && compareGroups(term, wanted[0]) == 0 {
			wanted = wanted[1:]
		} else {
			rest = append(rest, term)
		}
	}
	return rest, len(wanted) == 0
}

// query nests each chain as PostgreSQL does: its first two terms, and then the others from the last.
func (g *group) query() *lexeme.Query {
	switch {
	case g == nil:
		return nil
	case g.node.Op == lexeme.Operand:
		return g.node
	case g.node.Op == lexeme.Not:
		return &lexeme.Query{Op: lexeme.Not, Right: g.terms[0].query()}
	}
	q := &lexeme.Query{Op: g.node.Op, Distance: g.node.Distance, Right: g.terms[0].query(), Left: g.terms[1].query()}
	for _, term := range slices.Backward(g.terms[2:]) {
		q = &lexeme.Query{Op: q.Op, Right: q, Left: term.query()}
	}
	return q
}

// size counts the nodes, each as often as it occurs.
func (g *group) size() int {
	nodes := 1
	for _, term := range g.terms {
		nodes += term.size()
	}
	return nodes
}

// rewritten applies one rule to a group that is normalized and not nil.
func rewritten(call *function.Call, g *group, target, substitute types.Value) (*group, error) {
	// The result may have the substitute in place of each node.
	const nodeBytes, mostNodes = 256, 1 << 20
	nodes, _ := queryIn(substitute).Size()
	if err := call.Reserve(nodeBytes * min(g.size()*(nodes+1), mostNodes)); err != nil {
		return nil, err
	}
	g = g.replaced(groupOf(queryIn(target)).normalize(), groupOf(queryIn(substitute)))
	if g != nil && g.size() > mostNodes {
		return nil, pgerr.New(pgerr.ProgramLimitExceeded, "tsquery is too large")
	}
	return g, call.Ctx.Err()
}

func rewriteByPair(call *function.Call, args []types.Value) (types.Value, error) {
	if args[0].Bytes == "" || args[1].Bytes == "" {
		return args[0], nil
	}
	g, err := rewritten(call, groupOf(queryIn(args[0])).normalize(), args[1], args[2])
	return types.TSQueryValue(g.query(), err)
}

// host is the session, as the functions that take the text of a query need it.
type host interface {
	// Query calls visit with each row, which is good until visit returns.
	Query(sql string, visit func(columns []*types.Type, row []types.Value) error) error
}

func rewriteByTable(call *function.Call, args []types.Value) (types.Value, error) {
	g := groupOf(queryIn(args[0])).normalize()
	if g == nil {
		return args[0], nil
	}
	err := call.Session.(host).Query(args[1].Bytes, func(columns []*types.Type, row []types.Value) (err error) {
		if len(columns) != 2 || !columns[0].Is(tsQuery) || !columns[1].Is(tsQuery) {
			return pgerr.New(pgerr.InvalidParameterValue, "ts_rewrite query must return two tsquery columns")
		}
		if g != nil && !row[0].Null && !row[1].Null && row[0].Bytes != "" {
			g, err = rewritten(call, g, row[0], types.TextValue(strings.Clone(row[1].Bytes)))
			g = g.normalize()
		}
		return err
	})
	return types.TSQueryValue(g.query(), err)
}
