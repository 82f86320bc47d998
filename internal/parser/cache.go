package parser

import "sync"

const (
	// generationBytes bounds the text of one generation. Trees are some tens
	// of times the size of their text.
	generationBytes = 256 << 10
	maxCachedBytes  = 16 << 10
	// entryOverhead charges for the map entry, so that tiny texts count too.
	entryOverhead = 32
)

// statementCache keeps the trees of recent texts in two generations. When the
// young one is full it becomes the old one, so a text that goes unused for a
// whole generation is dropped, and a hit on a young text takes only a read lock.
type statementCache struct {
	mutex      sync.RWMutex
	young, old map[string][]*Statement
	youngBytes int
}

func (c *statementCache) get(sql string) ([]*Statement, bool) {
	if len(sql) > maxCachedBytes {
		return nil, false
	}
	c.mutex.RLock()
	statements, isYoung := c.young[sql]
	isOld := false
	if !isYoung {
		statements, isOld = c.old[sql]
	}
	c.mutex.RUnlock()
	if isOld {
		c.put(sql, statements)
	}
	return statements, isYoung || isOld
}

func (c *statementCache) put(sql string, statements []*Statement) {
	if len(sql) > maxCachedBytes {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.youngBytes >= generationBytes {
		c.old, c.young, c.youngBytes = c.young, nil, 0
	}
	put(&c.young, sql, statements)
	c.youngBytes += len(sql) + entryOverhead
}

// ForgetRecent drops the cached trees, which may take tens of megabytes.
func ForgetRecent() {
	recent.mutex.Lock()
	defer recent.mutex.Unlock()
	recent.young, recent.old, recent.youngBytes = nil, nil, 0
}
