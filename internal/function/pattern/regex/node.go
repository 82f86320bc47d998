package regex

import "cmp"

type kind uint8

const (
	empty kind = iota
	// character matches one character of set.
	character
	// constraint matches nothing, where the characters on its two sides allow it.
	constraint
	// lookaround matches nothing, where left does or does not match ahead or behind.
	lookaround
	// sequence is left and then right, and choice is either.
	sequence
	choice
	// repetition is left, from least to most times.
	repetition
	// capture is left, remembered as a group.
	capture
	// backref is the text of a group, which is left.
	backref
)

// preference is whether a node takes as much or as little text as it can.
type preference uint8

const (
	indifferent preference = iota
	longest
	shortest
)

// unbounded is the most repetitions of * and +.
const unbounded = 1 << 40

// node is a part of an expression.
type node struct {
	kind        kind
	left, right *node
	set         *characterSet
	holds       func(before, after neighbor) bool
	least, most int
	group       int

	looksBehind, negated bool

	prefers preference
	// isMixed says that parts of the node have opposite preferences.
	isMixed, hasBackrefs bool
	// The groups within the node are those from firstGroup up to endGroup.
	firstGroup, endGroup int
	// size bounds the instructions of the node's automata, which are made when first needed.
	size     int
	automata [2]*automaton
}

// inherit takes in what is true of a part, and returns n. Parts come in order.
func (n *node) inherit(part *node) *node {
	n.isMixed = n.isMixed || part.isMixed || n.conflictsWith(part)
	n.prefers = cmp.Or(n.prefers, part.prefers)
	n.hasBackrefs = n.hasBackrefs || part.hasBackrefs
	n.firstGroup, n.endGroup = cmp.Or(n.firstGroup, part.firstGroup), max(n.endGroup, part.endGroup)
	n.size = min(n.size+part.size+1, maxInstructions)
	return n
}

func (n *node) conflictsWith(other *node) bool {
	return n.prefers != indifferent && other.prefers != indifferent && n.prefers != other.prefers
}

// needsDissection reports whether there is more to a match of the node than its automaton tells.
func (n *node) needsDissection() bool { return n.endGroup > 0 || n.hasBackrefs }

func newSequence(left, right *node) *node {
	return (&node{kind: sequence, left: left, right: right}).inherit(left).inherit(right)
}

func newChoice(left, right *node) *node {
	return (&node{kind: choice, left: left, right: right, prefers: longest}).inherit(left).inherit(right)
}

// newBranch joins atoms. A run of plain ones that agree in preference takes its share of a match as a whole.
func newBranch(atoms []*node) *node {
	var parts []*node
	inRun := false
	for _, atom := range atoms {
		isPlain := !atom.needsDissection() && !atom.isMixed
		if last := len(parts) - 1; inRun && isPlain && !parts[last].conflictsWith(atom) {
			parts[last] = newSequence(parts[last], atom)
			continue
		}
		// An atom that ends a run by its preference stands alone.
		parts, inRun = append(parts, atom), isPlain && !inRun
	}
	if len(parts) == 0 {
		return &node{}
	}
	branch := parts[len(parts)-1]
	for i := len(parts) - 2; i >= 0; i-- {
		branch = newSequence(parts[i], branch)
	}
	return branch
}

func newRepetition(atom *node, least, most int, prefers preference) *node {
	switch {
	case most == 0:
		return &node{}
	case least == 1 && most == 1 && prefers == indifferent:
		return atom
	case least > 0 && atom.endGroup > 0 && !atom.hasBackrefs:
		// Only the last round is captured, so the others are one plain node.
		if most != unbounded {
			most--
		}
		earlier := repeated(atom, least-1, most, prefers)
		earlier.firstGroup, earlier.endGroup = 0, 0
		return newSequence(earlier, atom)
	}
	return repeated(atom, least, most, prefers)
}

func repeated(atom *node, least, most int, prefers preference) *node {
	n := (&node{kind: repetition, left: atom, least: least, most: most, prefers: prefers}).inherit(atom)
	copies := most
	if most == unbounded {
		copies = least + 1
	}
	n.size = min(n.size*copies, maxInstructions)
	return n
}
