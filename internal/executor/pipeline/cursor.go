package pipeline

import (
	"sync"
	"sync/atomic"

	"qserver/internal/vector"
)

// Cursor reads a source in order. It reads the first morsel of a wave itself, so
// a small input or a LIMIT starts no goroutine and copies nothing.
type Cursor struct {
	run     *Run
	workers int
	source  Source

	// head is the morsel that current reads, of the wave's morsels.
	head, morsels int
	current       Reader
	cutter        vector.Cutter
	ahead         *readAhead
	ended         bool
}

// NewCursor returns a cursor at the start of a source.
func (s *Scope) NewCursor(input Source) *Cursor {
	return &Cursor{run: s.Run, workers: s.Workers, source: input}
}

// Next returns the next rows, at least one, or nil at the end. They are good until the next call.
func (c *Cursor) Next() (*vector.Batch, error) {
	for !c.ended {
		if err := c.run.Check(); err != nil {
			return nil, err
		}
		if piece := c.cutter.Next(); piece != nil {
			return piece, nil
		}
		if c.current != nil {
			batch, err := c.current.Next()
			if err != nil {
				return nil, err
			}
			if batch != nil {
				return c.cutter.First(batch), nil
			}
			c.current = nil
			c.head++
		}
		if err := c.openHead(); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

func (c *Cursor) openHead() (err error) {
	if c.head == c.morsels {
		c.stopAhead()
		c.head = 0
		if c.morsels, err = c.source.Advance(); err != nil {
			return err
		}
	}
	switch {
	case c.morsels == 0:
		c.End()
	case c.ahead != nil:
		c.current = c.ahead
	case c.head == 0 || c.head == c.morsels-1 || c.workers == 1:
		c.current = c.source.Open(FirstWorker, c.head)
	default:
		c.ahead = newReadAhead(c)
		c.current = c.ahead
	}
	return nil
}

func (c *Cursor) stopAhead() {
	if c.ahead != nil {
		c.ahead.stop()
		c.ahead = nil
	}
}

// End gives up the rest of the rows. The last batch is no longer good.
func (c *Cursor) End() {
	if !c.ended {
		c.stopAhead()
		c.cutter.Drop()
		c.source.Rewind()
		c.head, c.morsels, c.current, c.ended = 0, 0, nil, true
	}
}

// Rewind makes Next start from the first row again.
func (c *Cursor) Rewind() {
	c.End()
	c.ended = false
}

// readAhead has helpers copy the output of the coming morsels into queues. A
// helper that has run far enough ahead does not wait: its goroutine ends, and
// another takes up its morsel when there is room. So a suspended statement holds
// no goroutine. An error waits in its queue, and is lost if no one reads that far.
type readAhead struct {
	run     *Run
	source  Source
	halt    atomic.Bool
	running sync.WaitGroup

	// mu guards the fields below, but for the reader and cutter of an active helper, which are its own.
	mu      sync.Mutex
	arrived sync.Cond
	helpers []helper
	queues  []morselQueue
	// head is the morsel being read, and unclaimed the first that no helper has taken.
	head, unclaimed int
	// bytes is the size of the batches in the queues.
	bytes int
	lent  *vector.Batch
	free  []*vector.Batch
}

type helper struct {
	Worker
	morsel int
	// current is nil between morsels.
	current Reader
	cutter  vector.Cutter
	active  bool
}

type morselQueue struct {
	batches []*vector.Batch
	ended   bool
	err     error
}

const (
	readAheadBytes   = 4 << 20
	readAheadMorsels = 4
)

func newReadAhead(c *Cursor) *readAhead {
	r := &readAhead{
		run: c.run, source: c.source, helpers: make([]helper, c.workers), queues: make([]morselQueue, c.morsels),
		head: c.head, unclaimed: c.head,
	}
	r.arrived.L = &r.mu
	r.run.Account.CountReaders(1)
	for id := range r.helpers {
		r.helpers[id].Worker = Worker{ID: id, halt: &r.halt}
	}
	return r
}

func (r *readAhead) maxBytes() int {
	return min(len(r.helpers)*readAheadBytes, r.run.Account.ReadAheadShare())
}

// queuedSize counts an overhead, which bounds the number of small batches.
func queuedSize(batch *vector.Batch) int { return batch.Size() + 16<<10 }

// Next returns the next batch of the head morsel. At its end it returns nil and moves on.
func (r *readAhead) Next() (*vector.Batch, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.lent != nil && r.bytes+len(r.free)*queuedSize(r.lent) < r.maxBytes() {
		r.free = append(r.free, r.lent)
	}
	r.lent = nil
	queue := &r.queues[r.head]
	for len(queue.batches) == 0 && !queue.ended {
		r.wake()
		r.arrived.Wait()
	}
	if len(queue.batches) == 0 {
		if queue.err == nil {
			r.head++
		}
		return nil, queue.err
	}
	r.lent, queue.batches = queue.batches[0], queue.batches[1:]
	if r.bytes -= queuedSize(r.lent); r.bytes < r.maxBytes()/2 {
		r.wake()
	}
	return r.lent, nil
}

func (r *readAhead) wake() {
	for i := range r.helpers {
		if h := &r.helpers[i]; !h.active && r.hasWork(h) {
			h.active = true
			r.running.Add(1)
			r.run.Helpers.Go(func() { r.help(h) })
		}
	}
}

func (r *readAhead) hasWork(h *helper) bool {
	const headBatches = 8
	morsel := h.morsel
	if h.current == nil {
		morsel = r.unclaimed
	}
	if r.halt.Load() || morsel >= min(len(r.queues), r.head+readAheadMorsels*len(r.helpers)) {
		return false
	}
	if r.bytes < r.maxBytes() {
		return true
	}
	// The head's helper goes on, as the reader waits for it, but with a queue of one when memory is short.
	queued := len(r.queues[morsel].batches)
	return morsel == r.head && (queued == 0 || (queued < headBatches && r.bytes < 2*r.maxBytes()))
}

func (r *readAhead) help(h *helper) {
	defer r.running.Done()
	r.mu.Lock()
	defer r.mu.Unlock()
	for r.hasWork(h) {
		if h.current == nil {
			h.morsel = r.unclaimed
			r.unclaimed++
		}
		var batch *vector.Batch
		if last := len(r.free) - 1; last >= 0 {
			batch, r.free = r.free[last], r.free[:last]
		}
		r.mu.Unlock()
		err := r.run.Protect(func() (err error) {
			batch, err = r.read(h, batch)
			return err
		})
		r.mu.Lock()
		r.deliver(h, batch, err)
	}
	h.active = false
}

// read returns a copy of the helper's next batch, made in spare if that is not nil.
func (r *readAhead) read(h *helper, spare *vector.Batch) (*vector.Batch, error) {
	if h.current == nil {
		h.current = r.source.Open(&h.Worker, h.morsel)
	}
	if err := r.run.checkWorker(&h.Worker); err != nil {
		return nil, err
	}
	batch, err := nextPiece(&h.cutter, h.current)
	if batch == nil {
		return nil, err
	}
	if spare == nil {
		spare = vector.NewBatch(batch.Types())
	}
	spare.Reset(0)
	spare.Append(batch)
	return spare, nil
}

func (r *readAhead) deliver(h *helper, batch *vector.Batch, err error) {
	queue := &r.queues[h.morsel]
	if batch != nil && err == nil {
		queue.batches = append(queue.batches, batch)
		r.bytes += queuedSize(batch)
	} else {
		queue.ended, queue.err, h.current = true, err, nil
	}
	if err != nil {
		r.unclaimed = len(r.queues)
	}
	if h.morsel == r.head {
		r.arrived.Signal()
	}
}

func (r *readAhead) stop() {
	r.halt.Store(true)
	r.running.Wait()
	r.run.Account.CountReaders(-1)
}
