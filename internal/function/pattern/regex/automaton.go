package regex

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"
)

// instruction is a state of a nondeterministic automaton. With a node (a character, a
// constraint or a lookaround) it goes on to next if that matches. Without, it goes both ways.
type instruction struct {
	node        *node
	next, other int32
}

// accept is the instruction that ends a match.
const accept = 0

// automaton finds where a node's matches can end, in one pass over the text. It follows all
// paths at once, and remembers each set of instructions as a state of a deterministic automaton.
// A back reference counts as another copy of its group, so such a match is only a candidate.
type automaton struct {
	program []instruction
	start   int32
	// floats lets a match start anywhere.
	floats bool

	states  map[string]*state
	initial [otherCharacter + 1]*state
	// cachedBytes is about what states holds.
	cachedBytes int

	// These are the scratch memory of a step. An instruction has been visited if it has the step's number.
	visited        []int
	step           int
	stack, reached []int32
	key            []byte
}

// maxCachedBytes is the size at which an automaton forgets its states.
const maxCachedBytes = 2 << 20

// state is the automaton after some character.
type state struct {
	pending []int32
	before  neighbor
	// accepted says that a match ended just before that character, on which it may have depended.
	accepted bool
	// The transitions are filled in as they are taken.
	ascii  [utf8.RuneSelf]*state
	others map[rune]*state
}

func (n *node) anchored() *automaton { return n.automaton(0, false) }
func (n *node) floating() *automaton { return n.automaton(1, true) }

func (n *node) automaton(slot int, floats bool) *automaton {
	if n.automata[slot] == nil {
		a := &automaton{program: make([]instruction, accept+1), floats: floats, states: map[string]*state{}}
		a.start = a.compile(n, accept, false)
		a.visited = make([]int, len(a.program))
		n.automata[slot] = a
	}
	return n.automata[slot]
}

func (a *automaton) emit(i instruction) int32 {
	a.program = append(a.program, i)
	return int32(len(a.program) - 1)
}

// compile returns the entry of instructions that match n and go on to next.
// The copy of a group has no constraints, since its text may recur anywhere.
func (a *automaton) compile(n *node, next int32, isCopy bool) int32 {
	switch n.kind {
	case character, constraint, lookaround:
		if n.kind == character || !isCopy {
			return a.emit(instruction{node: n, next: next})
		}
	case sequence:
		return a.compile(n.left, a.compile(n.right, next, isCopy), isCopy)
	case choice:
		return a.emit(instruction{next: a.compile(n.left, next, isCopy), other: a.compile(n.right, next, isCopy)})
	case repetition:
		return a.compileRepetition(n, next, isCopy)
	case capture, backref:
		return a.compile(n.left, next, isCopy || n.kind == backref)
	case empty:
	}
	return next
}

func (a *automaton) compileRepetition(n *node, next int32, isCopy bool) int32 {
	entry := next
	if n.most == unbounded {
		entry = a.emit(instruction{other: next})
		body := a.compile(n.left, entry, isCopy)
		a.program[entry].next = body
	} else {
		for range n.most - n.least {
			entry = a.emit(instruction{next: a.compile(n.left, entry, isCopy), other: next})
		}
	}
	for range n.least {
		entry = a.compile(n.left, entry, isCopy)
	}
	return entry
}

// intern returns the one state with these parts.
func (a *automaton) intern(pending []int32, before neighbor, accepted bool) *state {
	a.key = append(a.key[:0], byte(before))
	if accepted {
		a.key[0] |= 0x80
	}
	for _, at := range pending {
		a.key = binary.AppendUvarint(a.key, uint64(at))
	}
	s := a.states[string(a.key)]
	if s == nil {
		if a.cachedBytes > maxCachedBytes {
			clear(a.states)
			clear(a.initial[:])
			a.cachedBytes = 0
		}
		s = &state{pending: slices.Clone(pending), before: before, accepted: accepted}
		a.states[string(a.key)] = s
		a.cachedBytes += 8*len(s.ascii) + 8*len(pending)
	}
	return s
}

// transition returns the state after the character r, which is at an offset of the text.
func (re *Regexp) transition(a *automaton, from *state, r rune, offset int) *state {
	if to := from.others[r]; to != nil {
		return to
	}
	after, accepted, isLocal := re.neighborOf(r), false, true
	a.step++
	a.stack, a.reached = append(a.stack[:0], from.pending...), a.reached[:0]
	for len(a.stack) > 0 {
		at := a.stack[len(a.stack)-1]
		a.stack = a.stack[:len(a.stack)-1]
		if a.visited[at] == a.step {
			continue
		}
		a.visited[at] = a.step
		re.steps++
		switch i := a.program[at]; {
		case at == accept:
			accepted = true
		case i.node == nil:
			a.stack = append(a.stack, i.next, i.other)
		case i.node.kind == character:
			if i.node.set.contains(r) {
				a.reached = append(a.reached, i.next)
			}
		default:
			isLocal = isLocal && i.node.kind == constraint
			if re.allows(i.node, from.before, after, offset) {
				a.stack = append(a.stack, i.next)
			}
		}
	}
	if a.floats {
		a.reached = append(a.reached, a.start)
	}
	slices.Sort(a.reached)
	to := a.intern(slices.Compact(a.reached), after, accepted)
	if isLocal {
		a.remember(from, r, to)
	}
	return to
}

func (a *automaton) remember(from *state, r rune, to *state) {
	if r < utf8.RuneSelf {
		from.ascii[r] = to
		return
	}
	if from.others == nil {
		from.others = map[rune]*state{}
	}
	from.others[r] = to
	a.cachedBytes += 32
}

// allows reports whether a constraint or a lookaround holds at an offset.
func (re *Regexp) allows(n *node, before, after neighbor, offset int) bool {
	switch {
	case n.kind == constraint:
		return n.holds(before, after)
	case !n.looksBehind:
		return (re.firstEnd(n.left.anchored(), offset) >= 0) != n.negated
	}
	ends := re.behind[n]
	if ends == nil {
		ends = make([]bool, len(re.text)+1)
		re.scan(n.left.floating(), Span{0, len(re.text)}, func(end int) bool {
			ends[end] = true
			return true
		})
		re.behind[n] = ends
	}
	return ends[offset] != n.negated
}

const stepsPerCancelCheck = 1 << 16

// scan calls visit with each offset within a span at which a match from its start ends, until visit returns false.
func (re *Regexp) scan(a *automaton, within Span, visit func(end int) bool) {
	text, before := re.text, edgeOfText
	if within.Start > 0 {
		r, _ := utf8.DecodeLastRuneInString(text[:within.Start])
		before = re.neighborOf(r)
	}
	if a.initial[before] == nil {
		a.initial[before] = a.intern([]int32{a.start}, before, false)
	}
	current := a.initial[before]
	for offset := within.Start; offset <= within.End && len(current.pending) > 0; {
		from := offset
		current, offset = current.coast(text[:within.End], offset)
		re.steps += 1 + offset - from
		if re.steps > stepsPerCancelCheck && re.cancelled() {
			return
		}
		r, size := noCharacter, 1
		if offset < len(text) {
			r = rune(text[offset])
		}
		var next *state
		if r < utf8.RuneSelf {
			next = current.ascii[r]
		} else {
			r, size = utf8.DecodeRuneInString(text[offset:])
		}
		if next == nil {
			next = re.transition(a, current, r, offset)
		}
		if next.accepted && !visit(offset) {
			return
		}
		current, offset = next, offset+size
	}
}

// coast follows known transitions over ASCII, and stops before one that ends a match or the search.
func (s *state) coast(text string, offset int) (*state, int) {
	for ; offset < len(text) && text[offset] < utf8.RuneSelf; offset++ {
		next := s.ascii[text[offset]]
		if next == nil || next.accepted || len(next.pending) == 0 {
			break
		}
		s = next
	}
	return s, offset
}

// cancelled leaves steps over its limit once the context has ended, so every later scan stops at once.
func (re *Regexp) cancelled() bool {
	if re.err = re.ctx.Err(); re.err == nil {
		re.steps = 0
	}
	return re.err != nil
}

// firstEnd returns the least offset at which a match from an offset ends, or -1.
func (re *Regexp) firstEnd(a *automaton, from int) int {
	first := -1
	re.scan(a, Span{from, len(re.text)}, func(end int) bool {
		first = end
		return false
	})
	return first
}
