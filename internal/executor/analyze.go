package executor

import (
	"sync"
	"sync/atomic"
	"time"

	"qserver/internal/executor/pipeline"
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
	c := e.counters.of(n)
	actual := explain.Actual{
		Rows: c.rows.Load(), Loops: c.loops.Load(), Startup: time.Duration(c.startup.Load()),
		Total: time.Duration(c.total.Load()),
	}
	if read, skipped, ok := e.run.Blocks(n); ok {
		actual.Blocks = &explain.Blocks{Read: read, Skipped: skipped}
	}
	return actual
}

// countedSource counts the rows and the time of a source.
type countedSource struct {
	pipeline.Source
	counter *counter
	workers int
	// sharing is the number of workers in the current wave, and 0 before the first.
	sharing int64
	hadRows atomic.Bool
}

func (b *builder) counted(n plan.Node, input pipeline.Source) pipeline.Source {
	if !b.execution.options.Analyze {
		return input
	}
	return &countedSource{Source: input, counter: b.execution.counters.of(n), workers: b.Workers}
}

func (c *countedSource) spend(since time.Time, sharing int64) {
	elapsed := int64(time.Since(since)) / sharing
	c.counter.total.Add(elapsed)
	if !c.hadRows.Load() {
		c.counter.startup.Add(elapsed)
	}
}

func (c *countedSource) Advance() (int, error) {
	if c.sharing == 0 {
		c.counter.loops.Add(1)
	}
	defer c.spend(time.Now(), 1)
	morsels, err := c.Source.Advance()
	c.sharing = int64(max(1, min(morsels, c.workers)))
	return morsels, err
}

func (c *countedSource) Open(w *pipeline.Worker, morsel int) pipeline.Reader {
	batches := c.Source.Open(w, morsel)
	return pipeline.ReaderFunc(func() (*vector.Batch, error) {
		start := time.Now()
		batch, err := batches.Next()
		c.spend(start, c.sharing)
		if batch != nil {
			c.counter.rows.Add(int64(batch.Rows))
			c.hadRows.Store(true)
		}
		return batch, err
	})
}

func (c *countedSource) Rewind() {
	c.Source.Rewind()
	c.sharing = 0
	c.hadRows.Store(false)
}
