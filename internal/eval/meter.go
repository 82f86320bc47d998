package eval

import (
	"math"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/vector"
)

// errTooWide abandons a piece of a batch, which is then computed in smaller ones.
var errTooWide error = pgerr.New(pgerr.InternalError, "the rows are too wide to compute together")

// meter bounds the bytes that one compiled tree makes at a time.
//
// How wide a function's results are is known only once it has run. So each vector that
// a node writes strings to reports when it passes vector.BatchBytes. If the rows in hand
// can be computed again, that abandons them, and the pacer tries half as many. If they
// cannot, as there is only one or a call is volatile, the bytes are charged to the budget.
type meter struct {
	context *Context
	// spaces lists those of the tree's nodes, through their next.
	spaces *space
	// charged is the total of their charges.
	charged int
	// divisible says that the rows in hand may be abandoned, and overflowed that they were found too wide.
	divisible, overflowed bool
	// thrown is the error that a guard is panicking with.
	thrown error
}

// space is the memory of one node. Its buffers are reused, so it is charged for the most that it has needed.
type space struct {
	meter *meter
	bytes int
	next  *space
}

// copiesPerValue allows for the buffer that a value is built in, or for the copy that its reader makes.
const copiesPerValue = 2

func (m *meter) newSpace() *space {
	m.spaces = &space{meter: m, next: m.spaces}
	return m.spaces
}

// NewSpace returns the space of a call that no expression makes, such as that of a set-returning function.
func (c *Context) NewSpace() function.Space { return (&meter{context: c}).newSpace() }

// guard has the strings that are written to a vector metered, and returns the vector.
func (m *meter) guard(v *vector.Vector) *vector.Vector {
	if v.Type.HasHeap() {
		v.SetGuard(m.newSpace())
	}
	return v
}

// Reserve implements function.Space.
func (s *space) Reserve(bytes int) error {
	m := s.meter
	if err := m.overflow(); err != nil {
		return err
	}
	if bytes <= s.bytes {
		return nil
	}
	// Rounding up spares a value that grows a byte at a time most of the work.
	bytes += vector.BatchBytes / 4
	if err := m.charge(m.charged + copiesPerValue*(bytes-s.bytes)); err != nil {
		return err
	}
	s.bytes = bytes
	return m.context.cancelled()
}

// HeapGrew implements vector.Guard.
func (s *space) HeapGrew(bytes int) {
	if err := s.Reserve(bytes); err != nil {
		s.meter.thrown = err
		panic(err)
	}
}

func (m *meter) overflow() error {
	m.overflowed = true
	if m.divisible {
		return errTooWide
	}
	return nil
}

// checkView is for a result that takes no memory, but whose width is what the nodes above would read.
func (m *meter) checkView(v *vector.Vector) error {
	if v.Len() > 1 && v.WidthBound() > vector.BatchBytes {
		return m.overflow()
	}
	return nil
}

func (m *meter) charge(bytes int) error {
	if fc := m.context.Function; fc != nil && fc.Memory != nil {
		if err := fc.Memory.Resize(m.charged, bytes); err != nil {
			return err
		}
	}
	m.charged = bytes
	return nil
}

// release gives back the charge of a tree that will not be used for a while.
func (m *meter) release() {
	if m.charged == 0 {
		return
	}
	_ = m.charge(0) // Only growth is refused.
	for s := m.spaces; s != nil; s = s.next {
		s.bytes = 0
	}
}

// catch is deferred around the tree's work. It turns a guard's panic into the error, and lets any other pass.
func (m *meter) catch(err *error) {
	if m.thrown != nil {
		_ = recover()
		*err, m.thrown = m.thrown, nil
	}
}

// pacer chooses how many rows of a batch a tree computes at a time. That is all of them until some prove too wide.
type pacer struct {
	meter
	// rows is the size of the next piece, and patience how many more must fit before a larger one is tried.
	rows, patience int
	// repeatable says that the tree calls nothing volatile, so rows may be computed again.
	repeatable bool
}

// start readies the pacer for its compiled tree. One that cannot take rows back feels its way up from a single row.
func (p *pacer) start(repeatable bool) {
	p.rows, p.repeatable = math.MaxInt32, repeatable
	if !repeatable && p.spaces != nil {
		p.rows = 1
	}
}

// piece has work compute as many of the first rows as it can, and returns how many that was.
// If toFailure, they stop short of a row that fails, so its error is met only when that row is wanted.
func (p *pacer) piece(rows []int32, toFailure bool, work func(rows []int32) error) (int, error) {
	const piecesBeforeGrowing = 8
	for {
		count := min(p.rows, len(rows))
		p.divisible, p.overflowed = p.repeatable && count > 1, false
		err := p.try(rows[:count], work)
		again := err != nil && p.divisible && (p.overflowed || (toFailure && isOfRow(err)))
		switch {
		case again, p.overflowed:
			p.rows, p.patience = max(count/2, 1), piecesBeforeGrowing
		case p.patience > 0:
			p.patience--
		default:
			p.rows = max(p.rows, 2*count)
		}
		if !again {
			return count, err
		}
	}
}

func (p *pacer) try(rows []int32, work func(rows []int32) error) (err error) {
	defer p.catch(&err)
	return work(rows)
}

// isOfRow reports whether an error comes of the values in some row, and so would come again for that row.
func isOfRow(err error) bool {
	const cardinalityViolation, dataException, constraintViolation = "21", "22", "23"
	class := pgerr.From(err).Code[:2]
	return class == cardinalityViolation || class == dataException || class == constraintViolation
}
