package parser

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"

	"qserver/internal/pgerr"
)

// lifter takes the extension clauses out of a text, and later hands them to
// the nodes that they belong to.
type lifter struct {
	*tokenList
	// plain is the text as the grammar will see it; nil until the first change.
	plain []byte
	// clauses are in the order of the text.
	clauses []*liftedClause
	anchors map[anchor]*liftedClause
	// rightArmOf maps the right arm of each set operation to that operation.
	rightArmOf map[*pg.SelectStmt]*pg.SelectStmt
	// hasAsOf says that a clause belongs to a join, whose location takes work to find.
	hasAsOf bool
}

// anchor names the node that a clause belongs to.
type anchor struct {
	kind     anchorKind
	location int32
}

// anchorKind says whose location an anchor holds.
type anchorKind uint8

const (
	// anchorWindow is the last WINDOW entry of a SelectStmt.
	anchorWindow anchorKind = iota
	// anchorFromItem is a RangeVar in FROM.
	anchorFromItem
	// anchorTarget is the table of an InsertStmt, CreateStmt or AlterTableStmt.
	anchorTarget
	anchorCall
	anchorFirstArgument
	// anchorStatement is the first token of a Statement.
	anchorStatement
	// anchorJoin is the word JOIN of a JoinExpr.
	anchorJoin
)

type liftedClause struct {
	// first is the index of the clause's first token.
	first int
	// attach gives the clause to the anchored node, or reports that it cannot
	// stand there. The grammar copies some subtrees, so it may be called again.
	attach   func(*Statement, proto.Message) bool
	attached bool
}

// liftAll makes one pass over the tokens. Each lift function is given the
// token that may start its clause, and leaves the cursor on the last token
// that needs no further look.
func (l *lifter) liftAll() error {
	var scope fromScope
	for c := (&cursor{tokenList: l.tokenList}); c.index < len(l.tokens); c.index++ {
		var err error
		startsStatement := l.endsStatement(c.index - 1)
		scope.advance(l.tokenList, c.index)
		switch key := c.current().key; {
		case key == "fill":
			err = l.liftFill(c)
		case key == "date_bin_gapfill":
			l.liftBinWidth(c.index)
		case key == "ignore" || key == "respect":
			l.liftNullTreatment(c.index)
		case key == "partition" && scope.inFrom():
			err = l.liftPartitionSelection(c)
		case key == "asof":
			err = l.liftAsOf(c.index)
		case key == "insert":
			err = l.liftOverwrite(c)
		case key == "create" && startsStatement:
			err = l.liftTableClauses(c.index)
		case key == "alter" && startsStatement:
			err = l.liftAlterPartition(c.index)
		case key == "backup" && startsStatement:
			err = l.liftBackup(c.index)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// replace puts text, padded with spaces, in place of the tokens from first up to end.
func (l *lifter) replace(first, end int, text string) {
	if l.plain == nil {
		l.plain = []byte(l.text)
	}
	replaced := l.plain[l.at(first).start:l.at(end-1).end]
	for i := copy(replaced, text); i < len(replaced); i++ {
		replaced[i] = ' '
	}
}

func (l *lifter) plainText() string {
	if l.plain == nil {
		return l.text
	}
	return string(l.plain)
}

// register records a clause that starts at token first and belongs to the node at an anchor.
func (l *lifter) register(first int, at anchor, attach func(*Statement, proto.Message) bool) {
	clause := &liftedClause{first: first, attach: attach}
	l.clauses = append(l.clauses, clause)
	put(&l.anchors, at, clause)
}

func (l *lifter) attachAll(statements []*Statement) error {
	if len(l.clauses) == 0 {
		return nil
	}
	for _, statement := range statements {
		root := statement.Node
		l.offer(statement, root, anchor{anchorStatement, int32(statement.Start)})
		walk(root, func(node proto.Message) { l.visit(statement, node) })
	}
	for _, clause := range l.clauses {
		if !clause.attached {
			return l.misplaced(clause.first)
		}
	}
	return nil
}

func (l *lifter) visit(statement *Statement, message proto.Message) {
	switch node := message.(type) {
	case *pg.SelectStmt:
		if node.Rarg != nil {
			put(&l.rightArmOf, node.Rarg, node)
		}
		if count := len(node.WindowClause); count > 0 {
			l.offer(statement, node, anchor{anchorWindow, node.WindowClause[count-1].GetWindowDef().GetLocation()})
		}
	case *pg.Node:
		// The target of a DELETE is not wrapped in a Node, so it takes no PARTITION.
		if table := node.GetRangeVar(); table != nil {
			l.offer(statement, table, anchor{anchorFromItem, table.Location})
		}
	case *pg.JoinExpr:
		if l.hasAsOf {
			l.offer(statement, node, anchor{anchorJoin, l.locationOf(node)})
		}
	case *pg.FuncCall:
		l.offer(statement, node, anchor{anchorCall, node.Location})
		if len(node.Args) > 0 {
			l.offer(statement, node, anchor{anchorFirstArgument, node.Args[0].GetAConst().GetLocation()})
		}
	case interface{ GetRelation() *pg.RangeVar }:
		l.offer(statement, message, anchor{anchorTarget, node.GetRelation().GetLocation()})
	}
}

func (l *lifter) offer(statement *Statement, node proto.Message, at anchor) {
	if clause := l.anchors[at]; clause != nil && clause.attach(statement, node) {
		clause.attached = true
	}
}

// explain restates a failure of the grammar in terms of the original text.
func (l *lifter) explain(failure *grammarFailure) *pgerr.Error {
	if failure.offset >= 0 && strings.HasPrefix(failure.err.Message, "syntax error at") {
		return l.misplacedAt(failure)
	}
	return failure.err.At(int32(failure.offset))
}

func (l *lifter) misplacedAt(failure *grammarFailure) *pgerr.Error {
	index := l.indexAt(failure.offset)
	t := l.at(index)
	if l.plain != nil && string(l.plain[t.start:t.end]) != l.spelling(index) {
		return l.misplaced(index)
	}
	for fill := index; fill >= index-2; fill-- {
		if err := l.malformedFill(fill, index); err != nil {
			return err
		}
	}
	if err := l.malformedAsOf(index); err != nil {
		return err
	}
	return failure.err.At(int32(failure.offset))
}

// misplaced returns the error for a lifted clause that cannot stand where it does.
func (l *lifter) misplaced(first int) *pgerr.Error {
	if l.is(first, "fill", "method") {
		return l.syntaxError(first).WithHint("%s", l.misplacedFillHint(first))
	}
	return l.syntaxError(first)
}

// put sets an entry of a map that is made on first use.
func put[K comparable, V any](entries *map[K]V, key K, value V) {
	if *entries == nil {
		*entries = map[K]V{}
	}
	(*entries)[key] = value
}
