package plan

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/types"
)

// AsOfJoin pairs each row of Left with at most one of Right: the nearest in time, of those that it matches.
//
// It is a kind of its own, and no Join, because a condition on Right that stands above the join must not move beneath
// it, where it would change which row is nearest.
//
// A pair matches if it passes Gate, Keys, Time, Reach and Residual, each of which guards those after it. They are kept
// apart by what they cost. Keys and Time are searched for; Reach and Residual are tested on one candidate after
// another.
type AsOfJoin struct {
	// Kind is InnerJoin or LeftJoin.
	Kind        JoinKind
	Left, Right Node
	// Keys are each Equal or NotDistinct.
	Keys []Sides
	// Time is an inequality. Under >= or > the latest right row is the nearest, and otherwise the earliest.
	Time Sides
	// Ties orders the right rows of one time. Of those that tie in it too, the first in Right's order is taken.
	Ties []SortKey
	// Gate reads no column of Right. Reach, once it fails for a right row, fails for all that are farther.
	// Residual has the other terms. Any of them may be nil.
	Gate, Reach, Residual Expr
	// Condition, unless nil, is what the nearest match must pass too.
	Condition Expr

	// FewLeft, unless 0, has the executor read up to so many left rows first. If there are no more, it holds only
	// the right rows that may be nearest to one of them.
	FewLeft int
	// AnyOrder says that the order of Left's rows is not read above, so a join that spills need not restore it.
	AnyOrder bool
}

// MostFewLeft is the greatest FewLeft.
const MostFewLeft = 1 << 22

// Sides is a comparison whose Left reads the left input of a join alone, and whose Right reads the right one.
type Sides struct {
	Op          types.CompareOp
	Left, Right Expr
}

// IsEquality and IsInequality are both false for <> and IS DISTINCT FROM.
func (s Sides) IsEquality() bool { return s.Op == types.Equal || s.Op == types.NotDistinct }

func (s Sides) IsInequality() bool { return s.Op.Holds(-1) != s.Op.Holds(1) }

// LooksBack reports whether an inequality lets by the right rows that are earlier than the left one.
func (s Sides) LooksBack() bool { return s.Op.Holds(1) }

// Term returns the comparison as an expression.
func (s Sides) Term() Expr { return &Compare{Op: s.Op, Left: s.Left, Right: s.Right} }

func (n *AsOfJoin) Columns() []*Column { return slices.Concat(n.Left.Columns(), n.Right.Columns()) }

func (n *AsOfJoin) Traits() Traits {
	if n.AnyOrder {
		return pure
	}
	return inOrderOf(n.Left)
}

func (n AsOfJoin) rebuild(m mapper) Node {
	sides := func(s Sides) Sides { return Sides{s.Op, m.expr(s.Left), m.expr(s.Right)} }
	n.Left, n.Right = m.node(n.Left), m.node(n.Right)
	n.Keys, n.Time, n.Ties = mapSlice(n.Keys, sides), sides(n.Time), mapSlice(n.Ties, m.sortKey)
	n.Gate, n.Reach, n.Residual, n.Condition = m.expr(n.Gate), m.expr(n.Reach), m.expr(n.Residual), m.expr(n.Condition)
	return &n
}

func (n *AsOfJoin) Describe() (string, []Detail) {
	title := "Asof Join"
	if n.Kind == LeftJoin {
		title = "Asof Left Join"
	}
	return title, []Detail{
		{Name: "Asof Cond", Value: AllOf(n.searched()...)}, {Name: "Tie Key", Keys: n.Ties},
		{Name: "Reach", Value: n.Reach}, {Name: "Match Filter", Value: Both(n.Gate, n.Residual)},
		{Name: "Join Filter", Value: n.Condition},
	}
}

func (n *AsOfJoin) searched() (terms []Expr) {
	for _, key := range n.Keys {
		terms = append(terms, key.Term())
	}
	if n.Time != anyTime {
		terms = append(terms, n.Time.Term())
	}
	return terms
}

// Terms returns all that a pair must pass to match.
func (n *AsOfJoin) Terms() []Expr {
	return slices.Concat(Conjuncts(n.Gate), n.searched(), Conjuncts(n.Reach), Conjuncts(n.Residual))
}

// Order returns the order of the right rows of one key, from the nearest on.
func (n *AsOfJoin) Order() []SortKey {
	if n.Time == anyTime {
		return n.Ties
	}
	back := n.Time.LooksBack()
	time := SortKey{Value: n.Time.Right, Direction: function.Direction{Descending: back, NullsFirst: back}}
	return slices.Concat([]SortKey{time}, n.Ties)
}

// Both returns the AND of two conditions, either of which may be nil.
func Both(a, b Expr) Expr {
	if terms := slices.Concat(Conjuncts(a), Conjuncts(b)); len(terms) > 0 {
		return AllOf(terms...)
	}
	return nil
}

// Reads reports whether an expression reads a column of each input.
func (n *AsOfJoin) Reads(e Expr) (left, right bool) {
	read := FreeColumns(e)
	isRead := func(c *Column) bool { return slices.Contains(read, c) }
	return slices.ContainsFunc(n.Left.Columns(), isRead), slices.ContainsFunc(n.Right.Columns(), isRead)
}

// SidesOf reads a term that compares a value of one input with a value of the other.
func (n *AsOfJoin) SidesOf(term Expr) (Sides, bool) {
	if c, ok := term.(*Compare); ok {
		for _, s := range [...]Sides{{c.Op, c.Left, c.Right}, {c.Op.Flipped(), c.Right, c.Left}} {
			leftReadsLeft, leftReadsRight := n.Reads(s.Left)
			rightReadsLeft, rightReadsRight := n.Reads(s.Right)
			if leftReadsLeft && !leftReadsRight && rightReadsRight && !rightReadsLeft {
				return s, true
			}
		}
	}
	return Sides{}, false
}

// Require adds a term that a pair must pass to match, to a join that is being made and has its Time.
func (n *AsOfJoin) Require(term Expr) {
	readsLeft, readsRight := n.Reads(term)
	switch sides, isSided := n.SidesOf(term); {
	case VolatilityOf(term) == function.Volatile:
		n.Residual = Both(n.Residual, term)
	case !readsRight:
		n.Gate = Both(n.Gate, term)
	case !readsLeft:
		filter := &Filter{Input: n.Right, Condition: term}
		if last, ok := n.Right.(*Filter); ok {
			filter = &Filter{Input: last.Input, Condition: Both(last.Condition, term)}
		}
		n.Right = filter
	case isSided && sides.IsEquality():
		n.Keys = append(n.Keys, sides)
	case n.limitsReach(term):
		n.Reach = Both(n.Reach, term)
	default:
		n.Residual = Both(n.Residual, term)
	}
}

// limitsReach recognises r.t > l.x and l.t - r.t < x for a join that looks back, and their like for one that does not.
func (n *AsOfJoin) limitsReach(term Expr) bool {
	time := n.Order()[0]
	if sides, ok := n.SidesOf(term); ok {
		return sides.IsInequality() && sides.LooksBack() != time.Descending && ordersAlike(sides.Right, time.Value)
	}
	c, ok := term.(*Compare)
	if !ok || !(Sides{Op: c.Op}).IsInequality() {
		return false
	}
	less, greater := c.Left, c.Right
	if c.Op.Holds(1) {
		less, greater = greater, less
	}
	distance, ok := Bare(less).(*Call)
	if !ok || distance.Function.Intrinsic != function.Difference {
		return false
	}
	own, other := distance.Args[0], distance.Args[1]
	if time.Descending {
		own, other = other, own
	}
	_, readsRight := n.Reads(AllOf(other, greater))
	return !readsRight && ordersAlike(own, time.Value)
}

// ordersAlike reports whether e is a value, or a cast of it that puts no two values in the opposite order. That of a
// timestamp to a timestamptz does, in the hour that summer time skips.
func ordersAlike(e, value Expr) bool {
	e, value = Bare(e), Bare(value)
	cast, ok := e.(*Call)
	if !ok || cast.Function.Kind != function.Conversion || !Equal(Bare(cast.Args[0]), value) {
		return Equal(e, value)
	}
	from, to := value.Type(), e.Type()
	return (from.Is(types.Date) && (to.Is(types.Timestamp) || to.Is(types.TimestampTZ))) ||
		((from.IsInteger() || from.Is(types.Numeric)) && (to.Rep == types.RepNumeric || to.Rep == types.RepFloat))
}

// anyTime is the Time of a join in which all right rows tie, so that Ties alone says which is nearest.
var anyTime = Sides{Op: types.GreaterOrEqual, Left: BoolConst(true), Right: BoolConst(true)}

// FirstMatch returns the join that gives each left row the first right row in some order that passes all terms. It
// returns nil unless a term bounds the order's first key by a value of the left row.
//
// A term that may fail is tested only on pairs, so that it sees no right row that the terms before it would drop.
func FirstMatch(kind JoinKind, left, right Node, terms []Expr, order []SortKey) *AsOfJoin {
	n := &AsOfJoin{Kind: kind, Left: left, Right: right}
	find := func(wanted func(Sides) bool) int {
		return slices.IndexFunc(terms, func(term Expr) bool {
			sides, ok := n.SidesOf(term)
			return ok && wanted(sides) && !mayFail(sides.Right)
		})
	}
	order = slices.DeleteFunc(slices.Clone(order), func(key SortKey) bool {
		return find(func(s Sides) bool { return s.IsEquality() && Equal(Bare(s.Right), Bare(key.Value)) }) >= 0
	})
	if len(order) == 0 || slices.ContainsFunc(order, func(key SortKey) bool {
		readsLeft, _ := n.Reads(key.Value)
		return readsLeft || mayFail(key.Value)
	}) {
		return nil
	}
	bounds := func(s Sides) bool { return s.IsInequality() && ordersAlike(s.Right, order[0].Value) }
	near := find(func(s Sides) bool { return bounds(s) && s.LooksBack() == order[0].Descending })
	n.Ties = order
	switch {
	case near >= 0:
		n.Time, _ = n.SidesOf(terms[near])
		if Equal(Bare(n.Time.Right), Bare(order[0].Value)) {
			n.Ties = order[1:]
		}
	case find(bounds) >= 0:
		// The first row of a series is wanted if it is within the bound. One with no time never is.
		n.Time = anyTime
		hasTime := &Not{Arg: &IsNull{Arg: order[0].Value}}
		if !slices.ContainsFunc(terms, func(term Expr) bool { return Equal(term, hasTime) }) {
			n.Require(hasTime)
		}
	default:
		return nil
	}
	for i, term := range terms {
		readsLeft, readsRight := n.Reads(term)
		switch sides, isSided := n.SidesOf(term); {
		case i == near:
		case isSided && mayFail(sides.Right), readsRight && !readsLeft && mayFail(term):
			n.Residual = Both(n.Residual, term)
		default:
			n.Require(term)
		}
	}
	return n
}

func mayFail(e Expr) bool {
	return Contains(e, func(e Expr) bool {
		call, ok := e.(*Call)
		return is[*Subquery](e) || (ok && call.Safety() == function.MayFail)
	})
}

// Safety says whether the call can fail, or tell of its arguments.
func (e *Call) Safety() function.Safety {
	return e.Function.SafetyOf(e.DataType, func() []function.Argument {
		arguments := make([]function.Argument, len(e.Args))
		for i, arg := range e.Args {
			arguments[i].Type = arg.Type()
			if constant, ok := arg.(*Const); ok {
				arguments[i].Constant = &constant.Value
			}
		}
		return arguments
	})
}
