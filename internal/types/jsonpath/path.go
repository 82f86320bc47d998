// Package jsonpath parses and prints the SQL/JSON path language.
//
// A path is a tree of Nodes. Each expression starts with a head, such as $, a
// literal or a sum, and has a list of steps that each item of the head then
// goes through: $.a[0].size() is the head $ with three steps.
package jsonpath

import (
	"math"
	"strconv"

	"qserver/internal/types/jsonb"
	"qserver/internal/types/jsontext"
)

// Path is a parsed path.
type Path struct {
	IsStrict bool
	Root     *Node
}

// Op says what a Node is.
type Op uint8

// The heads. Those from Or on are predicates.
const (
	Literal Op = iota
	Root
	Current
	Last
	Variable
	// Sign, Sum, Product and Comparison have their operator in Text.
	Sign
	Product
	Sum
	Or
	And
	Comparison
	StartsWith
	// LikeRegex has its pattern in Text.
	LikeRegex
	Not
	IsUnknown
	Exists
)

// The steps.
const (
	// Member has its key in Text, and Method its name.
	Member Op = Exists + 1 + iota
	Method
	EachMember
	EachElement
	// Subscripts has two Args for each range. The second is nil for a single index.
	Subscripts
	Descendants
	Filter
)

// IsPredicate reports whether the node is true, false or unknown.
func (op Op) IsPredicate() bool { return Or <= op && op <= Exists }

// LastLevel is the level "last" of Descendants.
const LastLevel = math.MaxInt

// Node is an expression or a step.
type Node struct {
	Op    Op
	Text  string
	Value jsonb.Value
	Args  []*Node
	Steps []*Node
	// Flags are the letters of LikeRegex.
	Flags string
	// From and To are the levels of Descendants.
	From, To int

	height int
}

// AppendText appends the path as PostgreSQL prints it.
func (p *Path) AppendText(dst []byte) []byte {
	if p.IsStrict {
		dst = append(dst, "strict "...)
	}
	return p.Root.print(dst, true)
}

// precedence is higher for what binds tighter.
func (n *Node) precedence() int {
	switch n.Op {
	case Or:
		return 1
	case And:
		return 2
	case Comparison, StartsWith:
		return 3
	case Sum:
		return 4
	case Product:
		return 5
	case Sign:
		return 6
	default:
		return 7
	}
}

func (n *Node) isOperator() bool { return Sign <= n.Op && n.Op <= LikeRegex }

// print puts an operator in parentheses if enclose is set or steps follow it.
func (n *Node) print(dst []byte, enclose bool) []byte {
	hasSteps := len(n.Steps) > 0
	if (n.isOperator() && (enclose || hasSteps)) || (hasSteps && n.isNumber()) {
		dst = append(n.printHead(append(dst, '(')), ')')
	} else {
		dst = n.printHead(dst)
	}
	for _, step := range n.Steps {
		dst = step.printStep(dst)
	}
	return dst
}

func (n *Node) isNumber() bool { return n.Op == Literal && n.Value.Kind() == jsontext.Number }

func (n *Node) printOperand(dst []byte, i int) []byte {
	return n.Args[i].print(dst, n.Args[i].precedence() <= n.precedence())
}

func (n *Node) printBetween(dst []byte, before, after string) []byte {
	return append(n.Args[0].print(append(dst, before...), false), after...)
}

func (n *Node) printHead(dst []byte) []byte {
	switch n.Op {
	case Literal:
		return n.Value.AppendText(dst)
	case Root, Current, Last:
		return append(dst, n.Text...)
	case Variable:
		return jsontext.AppendString(append(dst, '$'), n.Text)
	case Sign:
		return n.printOperand(append(dst, n.Text...), 0)
	case Not:
		return n.printBetween(dst, "!(", ")")
	case IsUnknown:
		return n.printBetween(dst, "(", ") is unknown")
	case Exists:
		return n.printBetween(dst, "exists (", ")")
	case LikeRegex:
		dst = jsontext.AppendString(append(n.printOperand(dst, 0), " like_regex "...), n.Text)
		if n.Flags != "" {
			dst = jsontext.AppendString(append(dst, " flag "...), n.Flags)
		}
		return dst
	default:
		return n.printOperand(append(n.printOperand(dst, 0), " "+n.Text+" "...), 1)
	}
}

func (n *Node) printStep(dst []byte) []byte {
	switch n.Op {
	case Member:
		return jsontext.AppendString(append(dst, '.'), n.Text)
	case EachMember:
		return append(dst, ".*"...)
	case EachElement:
		return append(dst, "[*]"...)
	case Filter:
		return n.printBetween(dst, "?(", ")")
	case Descendants:
		return append(dst, ".**"+n.levels()...)
	case Subscripts:
		return append(n.printArgs(append(dst, '['), " to "), ']')
	default:
		return append(n.printArgs(append(dst, "."+n.Text+"("...), ","), ')')
	}
}

// printArgs puts commas between pairs of arguments, and a separator within them.
func (n *Node) printArgs(dst []byte, withinPair string) []byte {
	for i, arg := range n.Args {
		switch {
		case arg == nil:
			continue
		case i%2 == 1:
			dst = append(dst, withinPair...)
		case i > 0:
			dst = append(dst, ',')
		}
		dst = arg.print(dst, false)
	}
	return dst
}

func (n *Node) levels() string {
	name := func(level int) string {
		if level == LastLevel {
			return "last"
		}
		return strconv.Itoa(level)
	}
	switch {
	case n.From == 0 && n.To == LastLevel:
		return ""
	case n.From == n.To:
		return "{" + name(n.From) + "}"
	}
	return "{" + name(n.From) + " to " + name(n.To) + "}"
}
