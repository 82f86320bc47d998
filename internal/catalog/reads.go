package catalog

import (
	"slices"
	"sync"
)

// Reads is the look-ups that some work made in a catalog, with their answers. If another catalog gives the same
// answers, the work would come out the same there, so its result may be kept. A look-up that found nothing counts too:
// that is how a plan learns that a new table shadows the one that it reads, or that grants have been stored.
//
// Objects never change, so answers are compared by identity. The zero value has no look-ups.
type Reads struct {
	mutex sync.Mutex
	// checks has a test of each answer, and asked the questions, so that one which is repeated is kept once.
	checks []func(*Catalog) bool
	asked  map[question]bool
	// isWide is set after a look-up whose answer is too large to keep. No other catalog is then taken to agree.
	isWide bool
}

// question is a comparable value that stands for a look-up. Each kind of look-up has a type of its own.
type question any

// Recording returns a catalog with the same objects, which adds each look-up to reads.
func (c *Catalog) Recording(reads *Reads) *Catalog {
	// The look-ups will pass by any Reads that c has.
	c.noteWideRead()
	return &Catalog{contents: c.contents, reads: reads}
}

// HoldIn reports whether a catalog gives the same answers.
func (r *Reads) HoldIn(c *Catalog) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return !r.isWide && !slices.ContainsFunc(r.checks, func(holds func(*Catalog) bool) bool { return !holds(c) })
}

// noteRead records a question, and the answer that ask gives to it, for a catalog that is recording.
func noteRead[T comparable](c *Catalog, asked question, ask func(*Catalog) []T) {
	r := c.reads
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.asked[asked] {
		return
	}
	if r.asked == nil {
		r.asked = map[question]bool{}
	}
	answer := ask(&Catalog{contents: c.contents})
	r.asked[asked] = true
	r.checks = append(r.checks, func(other *Catalog) bool { return slices.Equal(ask(other), answer) })
}

func (c *Catalog) noteWideRead() {
	if r := c.reads; r != nil {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.isWide = true
	}
}
