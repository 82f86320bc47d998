package engine

import (
	"math"

	"qserver/internal/engine/statement"
	"qserver/internal/executor/memory"
	"qserver/internal/pgerr"
	"qserver/internal/vector"
)

const allRows int64 = math.MaxInt64

// cursor is a position in the rows of a source. It has a window on them, which
// is the source's last batch or, where it must be able to go back, a copy of all so far.
type cursor struct {
	source statement.Rows
	// width is the number of the source's columns that are results. Any others are for WHERE CURRENT OF.
	width int
	// history is how many bytes of rows may be kept for going back. Past that, the cursor only goes forward.
	history int
	// drained says that the source has ended, and failed that it ended with an error.
	drained, failed bool
	// isLoading is set while the source runs.
	isLoading bool

	window *vector.Batch
	// before counts the rows that precede the window, and read those up to its end.
	before, read int64
	// position is the current row, counted from 1. It is 0 at the start, and read+1 at the end.
	position int64
	view     *vector.Batch
	shown    vector.Batch

	account memory.Account
	kept    memory.Reservation
}

func (s *Session) newCursor(of result) *cursor {
	c := &cursor{source: of.rows, width: len(of.Columns), account: memory.Account{Budget: s.engine.budget}}
	c.kept = c.account.Reserve()
	return c
}

var errForwardOnly = pgerr.New(pgerr.ObjectNotInPrerequisiteState, "cursor can only scan forward").
	WithHint("Declare it with SCROLL option to enable backward scan.")

// Next makes the cursor a source itself.
func (c *cursor) Next() (*vector.Batch, error) { return c.forward(allRows) }

// Close ends the rows.
func (c *cursor) Close() {
	c.source.Close()
	c.account.Close()
	c.drained, c.window, c.before, c.position, c.history = true, nil, c.read, c.read+1, 0
}

// load brings the source's next batch into the window, and reports whether there was one.
func (c *cursor) load() (bool, error) {
	if c.drained {
		return false, nil
	}
	c.isLoading = true
	batch, err := c.source.Next()
	c.isLoading = false
	if batch != nil {
		err = c.advanceWindow(batch)
	}
	if batch == nil || err != nil {
		c.drained, c.failed = true, err != nil
		c.source.Close()
		return false, err
	}
	return true, nil
}

// advanceWindow adds a batch to the window if the cursor keeps history, and otherwise makes it the window.
func (c *cursor) advanceWindow(batch *vector.Batch) error {
	if c.history > 0 && c.window != nil && c.window.Size() > c.history {
		c.history = 0
		c.kept.Release()
	}
	first := c.read
	if c.read += int64(batch.Rows); c.history > 0 {
		return c.keep(batch)
	}
	c.window, c.before = batch, first
	return nil
}

func (c *cursor) keep(batch *vector.Batch) error {
	if c.window == nil {
		c.window = vector.NewBatch(batch.Types())
	}
	c.window.Append(batch)
	return c.kept.Resize(c.window.Size())
}

// forward moves over at most limit rows and returns them, or nil at the end. They are good until the next move.
func (c *cursor) forward(limit int64) (*vector.Batch, error) {
	for c.position >= c.read {
		if found, err := c.load(); !found {
			c.position = c.read + 1
			return nil, err
		}
	}
	start, rows := c.position-c.before, min(limit, c.read-c.position, vector.BatchRows)
	c.position += rows
	if rows == int64(c.window.Rows) {
		return c.results(c.window), nil
	}
	c.reusedView().Slice(c.window, int(start), int(start+rows))
	return c.results(c.view), nil
}

// backward is forward in the other direction, and returns the rows in that order.
func (c *cursor) backward(limit int64) (*vector.Batch, error) {
	if c.history == 0 {
		return nil, errForwardOnly
	}
	if c.position <= 1 {
		c.position = 0
		return nil, nil
	}
	rows := make([]int32, min(limit, c.position-1, vector.BatchRows))
	for i := range rows {
		c.position--
		rows[i] = int32(c.position - 1)
	}
	c.reusedView().Pick(c.window, rows)
	return c.results(c.view), nil
}

func (c *cursor) results(batch *vector.Batch) *vector.Batch {
	if len(batch.Flatten().Columns) == c.width {
		return batch
	}
	c.shown = vector.Batch{Columns: batch.Columns[:c.width], Rows: batch.Rows}
	return &c.shown
}

func (c *cursor) reusedView() *vector.Batch {
	if c.view == nil {
		c.view = vector.NewBatch(c.window.Types())
	}
	return c.view
}

// move returns the rows of a move by a number of rows, which is negative for backward.
func (c *cursor) move(rows int64) statement.Rows {
	if rows < 0 {
		return &movement{c.backward, -max(rows, -allRows)}
	}
	return &movement{c.forward, rows}
}

// movement is a move that is made as its rows are read.
type movement struct {
	step func(limit int64) (*vector.Batch, error)
	left int64
}

func (m *movement) Next() (*vector.Batch, error) {
	if m.left == 0 {
		return nil, nil
	}
	batch, err := m.step(m.left)
	if batch != nil {
		m.left -= int64(batch.Rows)
	}
	return batch, err
}

func (m *movement) Close() { m.left = 0 }

// detach copies all the rows that can still be reached, so that the source is needed no more.
func (c *cursor) detach() error {
	if c.drained {
		return nil
	}
	if c.history == 0 {
		defer func() { c.history = 0 }()
		if borrowed := c.window; borrowed != nil {
			c.window = nil
			if err := c.keep(borrowed); err != nil {
				return err
			}
		}
	}
	c.history = math.MaxInt
	for {
		if found, err := c.load(); !found {
			return err
		}
	}
}
