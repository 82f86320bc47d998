package lexeme

import (
	"encoding/binary"
	"hash/crc32"
	"iter"
	"strconv"

	"qserver/internal/pgerr"
)

// Op says what a node of a query is. The operators have the numbers of the binary form.
type Op uint8

// The kinds of node.
const (
	Operand Op = iota
	Not
	And
	Or
	// Phrase is <-> and <N>.
	Phrase
)

// MaxDistance is the greatest N of <N>.
const MaxDistance = 1 << 14

// maxDepth keeps all recursion over a query safe.
const maxDepth = 20_000

// Query is a tsquery as a tree, which never changes once made. nil is the empty query.
type Query struct {
	Op Op
	// Not has only Right.
	Left, Right *Query
	Distance    int

	// The rest are for an Operand. Weights has a bit for each Weight that it matches, or is 0 for all.
	Text     string
	Weights  uint8
	IsPrefix bool
}

// Accepts reports whether an operand matches a position by its weight.
func (q *Query) Accepts(p Position) bool { return q.Weights == 0 || q.Weights&(1<<p.Weight()) != 0 }

// Nodes gives each operator before its right side, and that before its left, as the binary form has them.
func (q *Query) Nodes() iter.Seq[*Query] {
	return func(yield func(*Query) bool) {
		for stack := []*Query{q}; len(stack) > 0; {
			node := stack[len(stack)-1]
			if stack = stack[:len(stack)-1]; node == nil {
				continue
			}
			if !yield(node) {
				return
			}
			stack = append(stack, node.Left, node.Right)
		}
	}
}

// Operands returns the leaves, in the order of Nodes.
func (q *Query) Operands() (operands []*Query) {
	for node := range q.Nodes() {
		if node.Op == Operand {
			operands = append(operands, node)
		}
	}
	return operands
}

// Size returns the number of nodes, and the bytes of their lexemes with one more for each.
func (q *Query) Size() (nodes, bytes int) {
	for node := range q.Nodes() {
		if nodes++; node.Op == Operand {
			bytes += len(node.Text) + 1
		}
	}
	return nodes, bytes
}

var errTooDeep error = pgerr.New(pgerr.StatementTooComplex, "stack depth limit exceeded").
	WithDetail("A tsquery may nest at most %d levels deep.", maxDepth)

func (q *Query) isWithin(depth int) bool {
	return q == nil || (depth > 0 && q.Left.isWithin(depth-1) && q.Right.isWithin(depth-1))
}

// The tags of the binary form.
const operandTag, operatorTag = 1, 2

// Store returns the stored form, which is the binary one less its count of nodes.
func (q *Query) Store() (string, error) {
	if _, bytes := q.Size(); bytes > maxTotalBytes {
		return "", pgerr.New(pgerr.ProgramLimitExceeded, "tsquery is too large")
	}
	if !q.isWithin(maxDepth) {
		return "", errTooDeep
	}
	return string(q.appendNodes(nil)), nil
}

func (q *Query) appendNodes(dst []byte) []byte {
	for node := range q.Nodes() {
		switch node.Op {
		case Operand:
			var prefix byte
			if node.IsPrefix {
				prefix = 1
			}
			dst = append(append(append(dst, operandTag, node.Weights, prefix), node.Text...), 0)
		case Phrase:
			dst = binary.BigEndian.AppendUint16(append(dst, operatorTag, byte(Phrase)), uint16(node.Distance))
		default:
			dst = append(dst, operatorTag, byte(node.Op))
		}
	}
	return dst
}

// LoadQuery reads what Store gave. The lexemes share its memory.
func LoadQuery(stored string) *Query {
	if stored == "" {
		return nil
	}
	return (&message{rest: stored}).query(maxDepth)
}

func (m *message) query(depth int) *Query {
	if depth == 0 && m.err == nil {
		m.rest, m.err = "", errTooDeep
	}
	q := &Query{}
	switch m.number(1) {
	case operandTag:
		q.Weights, q.IsPrefix, q.Text = uint8(m.number(1)), m.number(1) != 0, m.text()
		if q.Weights > 0xF {
			m.fail("invalid tsquery: invalid weight bitmap")
		}
	case operatorTag:
		switch q.Op = Op(m.number(1)); q.Op {
		case Not:
			q.Right = m.query(depth - 1)
		case Phrase:
			if q.Distance = m.number(2); q.Distance > MaxDistance {
				m.fail("invalid tsquery: distance is out of range")
			}
			fallthrough
		case And, Or:
			q.Right, q.Left = m.query(depth-1), m.query(depth-1)
		default:
			m.fail("invalid tsquery: unrecognized operator type")
		}
	default:
		m.fail("unrecognized tsquery node type")
	}
	return q
}

// AppendBinary appends the binary form.
func (q *Query) AppendBinary(dst []byte) []byte {
	nodes, _ := q.Size()
	return q.appendNodes(binary.BigEndian.AppendUint32(dst, uint32(nodes)))
}

// ParseBinaryQuery reads the binary form.
func ParseBinaryQuery(data []byte) (q *Query, _ error) {
	m := message{rest: string(data)}
	count := m.number(4)
	if count > 0 {
		q = m.query(maxDepth)
	}
	if nodes, _ := q.Size(); nodes != count {
		m.fail("malformed tsquery")
	}
	return q, m.end()
}

// AppendKey appends bytes that order as PostgreSQL orders queries: by their size, and then node by node.
func (q *Query) AppendKey(dst []byte) []byte {
	nodes, bytes := q.Size()
	dst = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(dst, uint32(nodes)), uint32(bytes))
	if q == nil {
		return dst
	}
	return q.appendOrder(dst)
}

func (q *Query) appendOrder(dst []byte) []byte {
	dst = q.AppendOwnKey(dst)
	if q.Op != Operand {
		dst = q.Right.appendOrder(dst)
	}
	if q.Left != nil {
		dst = q.Left.appendOrder(dst)
	}
	return binary.BigEndian.AppendUint16(dst, ^uint16(q.Distance))
}

// AppendOwnKey appends what orders a node before its sides are looked at. Operands go by a checksum of their lexemes,
// and their weights and prefix marks do not count.
func (q *Query) AppendOwnKey(dst []byte) []byte {
	if dst = append(dst, ^byte(q.Op)); q.Op != Operand {
		return dst
	}
	return append(append(binary.BigEndian.AppendUint32(dst, ^Checksum(q.Text)^1<<31), q.Text...), 0)
}

// Checksum is what PostgreSQL orders lexemes by: CRC-32 with the usual table, but shifted the other way.
func Checksum(text string) uint32 {
	sum := ^uint32(0)
	for i := range len(text) {
		sum = crc32.IEEETable[byte(sum>>24)^text[i]] ^ sum<<8
	}
	return ^sum
}

// precedence is greater for what binds more tightly.
var precedence = [...]int{Or: 1, And: 2, Phrase: 3, Not: 4, Operand: 5}

// AppendText appends the text form.
func (q *Query) AppendText(dst []byte) []byte {
	switch {
	case q == nil:
		return dst
	case q.Op == Operand:
		return q.appendOperand(dst)
	case q.Op == Not:
		return q.appendSide(append(dst, '!'), q.Right, false)
	}
	switch dst = q.appendSide(dst, q.Left, false); {
	case q.Op == And:
		dst = append(dst, " & "...)
	case q.Op == Or:
		dst = append(dst, " | "...)
	case q.Distance == 1:
		dst = append(dst, " <-> "...)
	default:
		dst = append(strconv.AppendInt(append(dst, " <"...), int64(q.Distance), 10), "> "...)
	}
	return q.appendSide(dst, q.Right, q.Op == Phrase && q.Right.Op == Phrase)
}

func (q *Query) appendSide(dst []byte, side *Query, isGrouped bool) []byte {
	if isGrouped || precedence[side.Op] < precedence[q.Op] {
		return append(side.AppendText(append(dst, "( "...)), " )"...)
	}
	return side.AppendText(dst)
}

func (q *Query) appendOperand(dst []byte) []byte {
	if dst = appendQuoted(dst, q.Text); q.IsPrefix || q.Weights != 0 {
		dst = append(dst, ':')
	}
	if q.IsPrefix {
		dst = append(dst, '*')
	}
	for i := range Weight(4) {
		if w := 3 - i; q.Weights&(1<<w) != 0 {
			dst = append(dst, w.Letter())
		}
	}
	return dst
}
