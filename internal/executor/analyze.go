package executor

import (
	"sync"
	"sync/atomic"
	"time"

	"qserver/internal/plan"
	"qserver/internal/plan/explain"
	"qserver/internal/vector"
)

// counters has what each node did, for EXPLAIN ANALYZE. A subquery is built
// once for each worker, and all its copies add to the same counter.
type counters struct {
	mu     sync.Mutex
	byNode map[plan.Node]*counter
}

type counter struct{ rows, loops, startup, total atomic.Int64 }

func (c *counters) of(n plan.Node) *counter {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byNode == nil {
		c.byNode = map[plan.Node]*counter{}
	}
	if c.byNode[n] == nil {
		c.byNode[n] = &counter{}
	}
	return c.byNode[n]
}

// Actual returns what a node has done, if Options.Analyze is set. Its times
// include those of its inputs, and are averaged over the workers.
func (e *Execution) Actual(n plan.Node) explain.Actual {
	c := e.run.counters.of(n)
	return explain.Actual{Rows: c.rows.Load(), Loops: c.loops.Load(), Startup: time.Duration(c.startup.Load()), Total: time.Duration(c.total.Load())}
}

// countedSource counts the rows and the time of a source.
type countedSource struct {
	source
	counter *counter
	workers int
	// sharing is the number of workers in the current wave, and 0 before the first.
	sharing int64
	hadRows atomic.Bool
}

func (b *builder) counted(n plan.Node, input source) source {
	if !b.run.Analyze {
		return input
	}
	return &countedSource{source: input, counter: b.run.counters.of(n), workers: b.workers}
}

func (c *countedSource) spend(since time.Time, sharing int64) {
	elapsed := int64(time.Since(since)) / sharing
	c.counter.total.Add(elapsed)
	if !c.hadRows.Load() {
		c.counter.startup.Add(elapsed)
	}
}

func (c *countedSource) advance() (int, error) {
	if c.sharing == 0 {
		c.counter.loops.Add(1)
	}
	defer c.spend(time.Now(), 1)
	morsels, err := c.source.advance()
	c.sharing = int64(max(1, min(morsels, c.workers)))
	return morsels, err
}

func (c *countedSource) open(w *worker, morsel int) reader {
	batches := c.source.open(w, morsel)
	return readerFunc(func() (*vector.Batch, error) {
		start := time.Now()
		batch, err := batches.next()
		c.spend(start, c.sharing)
		if batch != nil {
			c.counter.rows.Add(int64(batch.Rows))
			c.hadRows.Store(true)
		}
		return batch, err
	})
}

func (c *countedSource) rewind() {
	c.source.rewind()
	c.sharing = 0
	c.hadRows.Store(false)
}
