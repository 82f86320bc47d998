package textsearch

import (
	"slices"
	"strings"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/lexeme"
	"qserver/internal/vector"
)

// verdict is whether a query matches.
type verdict uint8

const (
	no verdict = iota
	yes
	// unknown is for a phrase of a lexeme that has no positions. In the end it counts as no.
	unknown
)

func verdictOf(holds bool) verdict { return verdict(vector.Bit(holds)) }

// subject is what a query is matched against: a vector, or a stretch of a document.
type subject interface {
	has(operand *lexeme.Query) bool
	// places returns where an operand is, in ascending order.
	places(operand *lexeme.Query) ([]int, verdict)
}

func matches(s subject, q *lexeme.Query) bool {
	switch q.Op {
	case lexeme.Operand:
		return s.has(q)
	case lexeme.Not:
		return !matches(s, q.Right)
	case lexeme.And:
		return matches(s, q.Left) && matches(s, q.Right)
	case lexeme.Or:
		return matches(s, q.Left) || matches(s, q.Right)
	}
	return locate(s, q).verdict == yes
}

// occurrences says where a part of a phrase matches.
type occurrences struct {
	verdict verdict
	// ends are the places at which it ends, or with isNegated all those at which it does not.
	ends      []int
	isNegated bool
	// width is how many places before its end it starts.
	width int
}

// locate finds a query within a phrase, where even AND, OR and NOT speak of one place.
func locate(s subject, q *lexeme.Query) (found occurrences) {
	switch q.Op {
	case lexeme.Operand:
		found.ends, found.verdict = s.places(q)
		return found
	case lexeme.Not:
		if found = locate(s, q.Right); found.verdict != unknown {
			found.isNegated = !found.isNegated
			found.verdict = verdictOf(found.isNegated || len(found.ends) > 0)
		}
		return found
	}
	left, right := locate(s, q.Left), locate(s, q.Right)
	isOr := q.Op == lexeme.Or
	switch {
	case (left.verdict == no && right.verdict == no) || (!isOr && (left.verdict == no || right.verdict == no)):
		return occurrences{}
	case left.verdict == unknown || right.verdict == unknown:
		return occurrences{verdict: unknown}
	case left.verdict == no:
		left.width = 0
	case right.verdict == no:
		right.width = 0
	}
	// The sides of AND and OR start together, so the narrower one counts as ending with the wider.
	found.width = max(left.width, right.width)
	leftShift, rightShift := found.width-left.width, found.width-right.width
	if q.Op == lexeme.Phrase {
		found.width, leftShift, rightShift = left.width+q.Distance+right.width, q.Distance+right.width, 0
	}
	holds := func(inLeft, inRight bool) bool {
		if inLeft, inRight = inLeft != left.isNegated, inRight != right.isNegated; isOr {
			return inLeft || inRight
		}
		return inLeft && inRight
	}
	found.isNegated = holds(false, false)
	found.ends = mergePlaces(left.ends, right.ends, leftShift, rightShift, func(inLeft, inRight bool) bool {
		return holds(inLeft, inRight) != found.isNegated
	})
	found.verdict = verdictOf(found.isNegated || len(found.ends) > 0)
	return found
}

// mergePlaces shifts two lists, and returns those places in either that pass a test of which lists have them.
func mergePlaces(left, right []int, leftShift, rightShift int, keeps func(inLeft, inRight bool) bool) (kept []int) {
	for len(left)+len(right) > 0 {
		inLeft := len(right) == 0 || (len(left) > 0 && left[0]+leftShift <= right[0]+rightShift)
		inRight := len(left) == 0 || (len(right) > 0 && right[0]+rightShift <= left[0]+leftShift)
		var place int
		if inLeft {
			place, left = left[0]+leftShift, left[1:]
		}
		if inRight {
			place, right = right[0]+rightShift, right[1:]
		}
		if keeps(inLeft, inRight) {
			kept = append(kept, place)
		}
	}
	return kept
}

// vectorSubject is a tsvector. A lexeme that has no positions has every weight.
type vectorSubject struct {
	vector    lexeme.Vector
	positions []lexeme.Position
}

func (s *vectorSubject) has(operand *lexeme.Query) bool {
	for i, end := s.vector.Find(operand.Text, operand.IsPrefix); i < end; i++ {
		if operand.Weights == 0 {
			return true
		}
		s.positions = s.vector.AppendPositions(s.positions[:0], i)
		if len(s.positions) == 0 || slices.ContainsFunc(s.positions, operand.Accepts) {
			return true
		}
	}
	return false
}

func (s *vectorSubject) places(operand *lexeme.Query) (places []int, _ verdict) {
	for i, end := s.vector.Find(operand.Text, operand.IsPrefix); i < end; i++ {
		if s.positions = s.vector.AppendPositions(s.positions[:0], i); len(s.positions) == 0 {
			return nil, unknown
		}
		for _, p := range s.positions {
			if operand.Accepts(p) {
				places = append(places, p.Place())
			}
		}
	}
	slices.Sort(places)
	return slices.Compact(places), verdictOf(len(places) > 0)
}

// lastQuery keeps the tree of a query, which is mostly the same from row to row.
type lastQuery struct {
	stored string
	tree   *lexeme.Query
}

func (l *lastQuery) load(stored string) *lexeme.Query {
	if stored != l.stored {
		l.stored = strings.Clone(stored)
		l.tree = lexeme.LoadQuery(l.stored)
	}
	return l.tree
}

// matching implements @@ with its vector and its query at some positions.
func matching(vectorAt, queryAt int) function.Implementation {
	return func(call *function.Call) function.Kernel {
		var (
			last    lastQuery
			subject vectorSubject
		)
		watch := call.NewWatch()
		return func(args []*vector.Vector, out *vector.Vector) error {
			for row := 0; row < out.Len() && !watch.Stops(len(last.stored)*len(subject.vector)); row++ {
				q := last.load(args[queryAt].Text(row))
				subject.vector = lexeme.Vector(args[vectorAt].Text(row))
				out.Words[row] = function.Bit(q != nil && matches(&subject, q))
			}
			return watch.EndRow()
		}
	}
}

func matchesText(r *reader, args []types.Value) (_ types.Value, err error) {
	query := args[1]
	if r.Args[1].Is(types.Text) {
		if query, err = plainForm(lexeme.And).value(r, args[1:]); err != nil {
			return query, err
		}
	}
	document, err := r.vectorOf(args[0].Bytes)
	q := queryIn(query)
	return types.BoolValue(q != nil && matches(&vectorSubject{vector: vectorIn(document)}, q)), err
}

func registerMatches(r *function.Registry) {
	for _, name := range []string{"@@", "@@@"} {
		r.Operator(name, types.Bool, matching(0, 1), tsVector, tsQuery).Safety = function.Total
		r.Operator(name, types.Bool, matching(1, 0), tsQuery, tsVector).Safety = function.Total
	}
	for _, query := range []*types.Type{types.Text, tsQuery} {
		r.Operator("@@", types.Bool, readerFunc(matchesText).withDefaultConfig, types.Text, query).Stable()
	}
}
