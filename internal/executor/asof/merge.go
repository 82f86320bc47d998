package asof

import (
	"slices"
	stdsort "sort"

	"qserver/internal/executor/pipeline"
	"qserver/internal/executor/sort"
	"qserver/internal/executor/spill"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// merge is the source of a join whose right rows do not fit in memory. Both sides are sorted by their keys and then by
// time, nearest first, so one series may be of any length.
//
// A slice of the right rows makes a table. It serves the left rows up to the last that its own last row could match.
// A left row of that last series whose candidates all fail the Residual waits for the next slice.
type merge struct {
	pipeline.Source
	right *pipeline.Cursor
}

func (m *merge) Rewind() {
	m.Source.Rewind()
	m.right.Rewind()
}

func (s *spec) newMerge(left, right pipeline.Source) pipeline.Source {
	leftTypes, output := s.left.types, lists.Indexes(s.left.output)
	if !s.node.AnyOrder {
		left, leftTypes = s.numbered(left), append(slices.Clip(leftTypes), types.Int8)
		output = slices.Insert(output, 0, len(s.left.types))
	}
	rightKeys := s.sortKeys(&s.right)
	for i, position := range s.ties {
		rightKeys.Positions = append(rightKeys.Positions, position)
		rightKeys.Directions = append(rightKeys.Directions, s.node.Ties[i].Direction)
	}
	m := &merge{right: s.NewCursor(sort.By(s.Scope, right, s.right.types, rightKeys))}
	sortedLeft := sort.By(s.Scope, left, leftTypes, s.sortKeys(&s.left))
	m.Source = s.Serial(sortedLeft, func(stream *pipeline.Stream) (pipeline.ReaderFunc, error) {
		r := &merger{
			matcher: s.newMatcher(output), stream: stream, rightInput: m.right,
			waiting: stream.NewList(s.Run), waitingNext: stream.NewList(s.Run),
		}
		return r.next, nil
	})
	if s.node.AnyOrder {
		return m
	}
	return sort.ByOrdinal(s.Scope, m, slices.Concat(lists.Gather(leftTypes, output), s.right.types[:s.right.output]))
}

// numbered adds a last column that counts the rows.
func (s *spec) numbered(rows pipeline.Source) pipeline.Source {
	return s.Serial(rows, func(stream *pipeline.Stream) (pipeline.ReaderFunc, error) {
		var (
			count int64
			out   vector.Batch
		)
		numbers := vector.New(types.Int8)
		return func() (*vector.Batch, error) {
			batch, err := stream.Input.Next()
			if batch == nil {
				return nil, err
			}
			numbers.Reset(0)
			pipeline.NumberFrom(count, batch.Rows, numbers)
			count += int64(batch.Rows)
			return pipeline.Beside(&out, batch, numbers), nil
		}, nil
	})
}

// sortKeys puts NULLs last.
func (s *spec) sortKeys(of *side) sort.Keys {
	return sort.Keys{
		Positions: append(slices.Clip(of.keys), of.time),
		Directions: append(make([]function.Direction, len(of.keys)),
			function.Direction{Descending: s.node.Time.LooksBack()}),
	}
}

// merger is one run of a merge.
type merger struct {
	*matcher
	stream     *pipeline.Stream
	rightInput *pipeline.Cursor

	// slice is nil when the next must be read. last has its last row, or is nil if it is the final one.
	slice *table
	last  *vector.Batch
	// current is a batch of left rows, of which the first done have been served.
	current *vector.Batch
	done    int
	// waiting are the left rows that earlier slices have left to this one, and waitingNext those that it leaves.
	waiting, waitingNext *spill.List

	cutter, waiter vector.Picker
}

func (r *merger) next() (_ *vector.Batch, err error) {
	for {
		if r.current == nil || r.done == r.current.Rows {
			if r.current, err = r.stream.Input.Next(); err != nil {
				return nil, err
			}
			r.done = 0
		}
		if r.current == nil && r.waiting.Rows()+r.waitingNext.Rows() == 0 {
			return nil, nil
		}
		if r.slice == nil {
			if err := r.readSlice(); err != nil {
				return nil, err
			}
		}
		rows, err := r.waiting.Shift()
		if rows == nil && err == nil {
			rows = r.served()
		}
		switch {
		case err != nil:
			return nil, err
		case rows != nil:
			return r.join(rows)
		}
		r.slice, r.waiting, r.waitingNext = nil, r.waitingNext, r.waiting
	}
}

func (r *merger) readSlice() (err error) {
	const sliceBatches = 16
	r.stream.Memory.Release()
	c := r.newCollector(&r.right)
	defer c.release()
	var (
		batch  *vector.Batch
		picker vector.Picker
	)
	for batches := 0; batches == 0 || (batches < sliceBatches && batch != nil && c.fits()); batches++ {
		if batch, err = r.rightInput.Next(); err != nil {
			return err
		}
		if batch != nil {
			c.add(0, batch)
		}
	}
	if r.last = nil; batch != nil {
		r.last = vector.NewBatch(r.right.types)
		r.last.Append(picker.Slice(batch, batch.Rows-1, batch.Rows))
	}
	r.slice, err = r.newTable(&r.right, []*collector{c}, &r.stream.Memory)
	return err
}

// served returns the next left rows that the slice serves, or nil.
func (r *merger) served() *vector.Batch {
	if r.current == nil {
		return nil
	}
	start, end := r.done, r.current.Rows
	if r.last != nil {
		end = start + stdsort.Search(end-start, func(i int) bool { return r.isPastSlice(start + i) })
	}
	if r.done = end; start == end {
		return nil
	}
	return r.cutter.Slice(r.current, start, end)
}

// isPastSlice reports whether the candidates of a current row all lie in later slices.
func (r *merger) isPastSlice(row int) bool {
	if order := r.compareKeys(r.current, row); order != 0 {
		return order > 0
	}
	time := r.current.Columns[r.left.time]
	own, last := time.Value(row), r.last.Columns[r.right.time].Value(0)
	return !last.Null && (own.Null || !r.node.Time.Op.Holds(time.Type.Compare(own, last)))
}

// compareKeys orders a left row against the slice's last.
func (r *merger) compareKeys(rows *vector.Batch, row int) int {
	for i, position := range r.left.keys {
		own, last := rows.Columns[position].Value(row), r.last.Columns[r.right.keys[i]].Value(0)
		order := vector.Bit(own.Null) - vector.Bit(last.Null)
		if !own.Null && !last.Null {
			order = r.left.types[position].Compare(own, last)
		}
		if order != 0 {
			return order
		}
	}
	return 0
}

// join returns the pairs of those rows that the slice settles, and has the others wait.
func (r *merger) join(rows *vector.Batch) (*vector.Batch, error) {
	if err := r.match(r.slice, rows); err != nil {
		return nil, err
	}
	if r.residual == nil || r.last == nil {
		return r.pairs(r.slice, rows, vector.AllRows(rows.Rows)), nil
	}
	var unsettled []int32
	for _, row := range r.matchable(&r.left, rows, &r.rows) {
		if r.matches[row] == ranOut && r.compareKeys(rows, int(row)) == 0 {
			unsettled = append(unsettled, row)
		}
	}
	if len(unsettled) > 0 {
		if err := r.waitingNext.Add(r.waiter.Pick(rows, unsettled)); err != nil {
			return nil, err
		}
	}
	return r.pairs(r.slice, rows, vector.Subtract(vector.AllRows(rows.Rows), unsettled, make([]int32, rows.Rows))), nil
}
