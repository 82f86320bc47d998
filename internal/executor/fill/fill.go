// Package fill replaces the NULLs in a stream of ordered rows, and adds missing time buckets to one.
package fill

import (
	"slices"
	"strings"

	"qserver/internal/executor/spill"
	"qserver/internal/function/axis"
	"qserver/internal/vector"
)

// Input gives batches in order, and nil at the end. Each is good until the next call.
type Input func() (*vector.Batch, error)

// NoTime is the Spec.Time of a fill in which time plays no part.
const NoTime = -1

// Spec says what to fill. Its numbers are positions in the input's batches.
type Spec struct {
	Method  Method
	Time    int
	Groups  []int
	Columns []int
}

// anchor is a value that NULLs may be filled from, with its row's time.
type anchor struct {
	axis.Point
	found bool
}

// kept returns an anchor that outlives its batch.
func (a anchor) kept() anchor {
	a.Value.Bytes, a.Time.Bytes = strings.Clone(a.Value.Bytes), strings.Clone(a.Time.Bytes)
	return a
}

// Filler puts out its input's columns, and then a filled copy of each of Spec.Columns.
//
// A run of NULLs is filled from the anchors on either side. The one before is
// carried along. For the one after, the rows at the end of a batch that still
// lack it are held until a later batch has it, or begins another group. All
// other rows pass straight through, so only the longest run of NULLs
// is ever held, and that goes to disk if it does not fit.
type Filler struct {
	spec   Spec
	input  Input
	groups vector.Runs
	keys   []*vector.Vector

	// before has each column's last anchor in the rows put out so far.
	before []anchor
	// held are the pieces that wait, oldest first, each with a chunk of heldRows. The first settled[i] know their
	// anchor for column i.
	held     []heldPiece
	heldRows *spill.List
	settled  []int
	// current is the batch in hand, whose rows up to ready can go out once all that are held have.
	current *piece
	ready   int
	ended   bool

	starts []bool
	filled []*vector.Vector
	out    vector.Batch
	picker vector.Picker
}

// piece is consecutive rows.
type piece struct {
	*vector.Batch
	// starts flags the rows that begin a group.
	starts []bool
	// after has each column's first anchor past these rows, in the group of the last.
	after []anchor
}

// heldPiece is a piece without its rows. They are all of one group, since the start of another settles every column.
type heldPiece struct {
	startsGroup bool
	after       []anchor
}

// New returns a Filler that keeps the rows that wait in an empty list.
func New(spec Spec, input Input, heldRows *spill.List) *Filler {
	columns := len(spec.Columns)
	return &Filler{
		spec: spec, input: input, heldRows: heldRows, keys: make([]*vector.Vector, len(spec.Groups)),
		before: make([]anchor, columns), settled: make([]int, columns), filled: make([]*vector.Vector, columns),
	}
}

// Next returns more rows, or nil at the end.
func (f *Filler) Next() (*vector.Batch, error) {
	for {
		var err error
		switch {
		case len(f.held) > 0 && !slices.Contains(f.settled, 0):
			return f.release()
		case f.ready > 0:
			rows := f.ready
			f.ready = 0
			out, err := f.fill(f.current, rows)
			if err == nil {
				err = f.hold(rows)
			}
			return out, err
		case f.current != nil:
			err = f.hold(0)
		case f.ended:
			return nil, nil
		default:
			err = f.read()
		}
		if err != nil {
			return nil, err
		}
	}
}

// read takes the next batch, and settles what was waiting for it.
func (f *Filler) read() error {
	batch, err := f.input()
	if err != nil {
		return err
	}
	if batch == nil {
		f.ended = true
		for i := range f.settled {
			f.settled[i] = len(f.held)
		}
		return nil
	}
	for i, position := range f.spec.Groups {
		f.keys[i] = batch.Columns[position]
	}
	f.current = &piece{
		Batch: batch, starts: f.groups.Starts(f.keys, batch.Rows), after: make([]anchor, len(f.spec.Columns)),
	}
	f.ready = batch.Rows
	if !f.spec.Method.looksAhead {
		return nil
	}
	for i := range f.spec.Columns {
		column := f.column(f.current, i)
		if first, decided := column.firstAnchor(); decided && f.settled[i] < len(f.held) {
			first = first.kept()
			for _, waiting := range f.held[f.settled[i]:] {
				waiting.after[i] = first
			}
			f.settled[i] = len(f.held)
		}
		f.ready = min(f.ready, column.decidedRows())
	}
	return nil
}

// hold copies the rows of the current batch from one on, and lets go of the batch.
func (f *Filler) hold(from int) error {
	current := f.current
	f.current = nil
	if from == current.Rows {
		return nil
	}
	f.held = append(f.held, heldPiece{startsGroup: current.starts[from], after: current.after})
	for i := range f.settled {
		if f.column(current, i).isAnchor(current.Rows - 1) {
			f.settled[i] = len(f.held)
		}
	}
	var picker vector.Picker
	return f.heldRows.AddChunk(picker.Slice(current.Batch, from, current.Rows))
}

// release puts out the oldest held rows.
func (f *Filler) release() (*vector.Batch, error) {
	oldest := f.held[0]
	f.held[0], f.held = heldPiece{}, f.held[1:]
	for i := range f.settled {
		f.settled[i]--
	}
	rows, err := f.heldRows.Shift()
	if err != nil {
		return nil, err
	}
	starts := vector.Sized(&f.starts, rows.Rows)
	starts[0] = oldest.startsGroup
	return f.fill(&piece{Batch: rows, starts: starts, after: oldest.after}, rows.Rows)
}

// fill returns the first rows of a piece with their filled columns.
func (f *Filler) fill(p *piece, rows int) (*vector.Batch, error) {
	f.out.Rows, f.out.Columns = p.Rows, append(f.out.Columns[:0], p.Columns...)
	for i := range f.spec.Columns {
		column := f.column(p, i)
		result := column.values
		if result.Nulls != nil {
			if f.filled[i] == nil {
				f.filled[i] = vector.New(result.Type)
			}
			result = f.filled[i]
			if err := column.fill(f.spec.Method, f.before[i], p.after[i], rows, result); err != nil {
				return nil, err
			}
		}
		f.before[i] = column.lastAnchor(f.before[i], rows)
		f.out.Columns = append(f.out.Columns, result)
	}
	return f.picker.Slice(&f.out, 0, rows), nil
}

func (f *Filler) column(p *piece, i int) column {
	c := column{values: p.Columns[f.spec.Columns[i]].Flatten(), starts: p.starts}
	if f.spec.Time != NoTime {
		c.times = p.Columns[f.spec.Time].Flatten()
	}
	return c
}
