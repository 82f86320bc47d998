package pgwire

import (
	"runtime"
	"sync/atomic"
	"time"
)

// censusPeriod is how long a connection counts as active after a request.
const censusPeriod = 50 * time.Millisecond

// census counts the connections that are active, roughly.
type census struct {
	start time.Time
	cores int32
	// present counts the connections of period, and previous those of the one before.
	period            atomic.Int64
	present, previous atomic.Int32
}

func newCensus() *census {
	return &census{start: time.Now().Add(-censusPeriod), cores: int32(runtime.GOMAXPROCS(0))}
}

func (c *census) now() time.Duration { return time.Since(c.start) }

// count notes a connection that was last counted in some period, and reports whether there is a core for each.
func (c *census) count(now time.Duration, last *int64) bool {
	if period := int64(now / censusPeriod); period != *last {
		if known := c.period.Load(); period > known && c.period.CompareAndSwap(known, period) {
			c.previous.Store(c.present.Swap(0))
		}
		c.present.Add(1)
		*last = period
	}
	return max(c.present.Load(), c.previous.Load()) <= c.cores
}
