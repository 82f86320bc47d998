package storage

import (
	"errors"
	"sync"
	"time"

	"go.uber.org/zap"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage/record"
	"qserver/internal/types"
)

// counters has the positions of the sequences.
type counters struct {
	mu   sync.Mutex
	byID map[types.OID]*counter
}

// Position is where a sequence stands: Last is the value that it gave last or, unless Called, will give next.
type Position struct {
	Last   int64
	Called bool
}

// counter hands out values from memory. Its record is kept some steps ahead, so
// that a crash skips values but never repeats one.
type counter struct {
	mu sync.Mutex
	Position
	// reserved is the number of steps by which the record is ahead, under the rules of reservedFor.
	reserved    int
	reservedFor *catalog.Sequence
	// stride is the size of the last reservation. It doubles while they follow each other closely.
	stride     int
	reservedAt time.Time
}

const (
	minStride = 32
	maxStride = 64 << 10
)

func readCounter(fields *record.Reader) *counter {
	return &counter{Position: Position{Last: fields.Int(), Called: fields.Bool()}}
}

func (d *draft) putPosition(id types.OID, position Position) error {
	var w record.Writer
	w.Int(position.Last)
	w.Bool(position.Called)
	return d.batch.Set(recordKey(counterRecord, id), w.Data)
}

// lockCounter returns a sequence's counter, locked.
func (s *Store) lockCounter(sequence *catalog.Sequence) *counter {
	s.counters.mu.Lock()
	c := s.counters.byID[sequence.Counter]
	if c == nil {
		c = &counter{Position: Position{Last: sequence.First}}
		s.counters.byID[sequence.Counter] = c
	}
	s.counters.mu.Unlock()
	c.mu.Lock()
	return c
}

// next returns the position after one more value is given, unless the sequence has run out.
func (p Position) next(sequence *catalog.Sequence) (Position, bool) {
	step, room, restart := uint64(sequence.Increment), uint64(sequence.Max-p.Last), sequence.Min
	if sequence.Increment < 0 {
		step, room, restart = -step, uint64(p.Last-sequence.Min), sequence.Max
	}
	switch {
	case !p.Called:
		return Position{p.Last, true}, true
	case step <= room && sequence.Min <= p.Last && p.Last <= sequence.Max:
		return Position{p.Last + sequence.Increment, true}, true
	case sequence.Cycle:
		return Position{restart, true}, true
	}
	return p, false
}

// NextValue is nextval. No rollback or crash makes it give a value twice.
func (s *Store) NextValue(sequence *catalog.Sequence) (int64, error) {
	c := s.lockCounter(sequence)
	defer c.mu.Unlock()
	next, ok := c.next(sequence)
	if !ok {
		bound, limit := "maximum", sequence.Max
		if sequence.Increment < 0 {
			bound, limit = "minimum", sequence.Min
		}
		return 0, pgerr.New(pgerr.SequenceGeneratorLimitExceeded,
			`nextval: reached %s value of sequence "%s" (%d)`, bound, sequence.Name, limit)
	}
	if c.reserved == 0 || c.reservedFor != sequence {
		if err := s.reserve(c, sequence); err != nil {
			return 0, err
		}
	}
	c.Position, c.reserved = next, c.reserved-1
	return next.Last, nil
}

func (s *Store) reserve(c *counter, sequence *catalog.Sequence) error {
	c.stride = min(2*c.stride, maxStride)
	if time.Since(c.reservedAt) > 100*time.Millisecond {
		c.stride = minStride
	}
	ahead := c.Position
	for range c.stride {
		ahead, _ = ahead.next(sequence)
	}
	if err := s.commit(func(d *draft) error { return d.putPosition(sequence.Counter, ahead) }); err != nil {
		return err
	}
	c.reserved, c.reservedFor, c.reservedAt = c.stride, sequence, time.Now()
	return nil
}

// Position returns where a sequence stands.
func (s *Store) Position(sequence *catalog.Sequence) Position {
	c := s.lockCounter(sequence)
	defer c.mu.Unlock()
	return c.Position
}

// SetPosition is setval.
func (s *Store) SetPosition(sequence *catalog.Sequence, position Position) error {
	if position.Last < sequence.Min || position.Last > sequence.Max {
		return pgerr.New(pgerr.NumericValueOutOfRange, `setval: value %d is out of bounds for sequence "%s" (%d..%d)`,
			position.Last, sequence.Name, sequence.Min, sequence.Max)
	}
	c := s.lockCounter(sequence)
	defer c.mu.Unlock()
	if err := s.commit(func(d *draft) error { return d.putPosition(sequence.Counter, position) }); err != nil {
		return err
	}
	c.Position, c.reserved = position, 0
	return nil
}

// saveCounters gives back the reserved steps, so that a clean restart skips no value.
func (s *Store) saveCounters() {
	s.counters.mu.Lock()
	defer s.counters.mu.Unlock()
	positions := map[types.OID]Position{}
	for id, c := range s.counters.byID {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.reserved > 0 {
			positions[id], c.reserved = c.Position, 0
		}
	}
	if len(positions) == 0 {
		return
	}
	err := s.commit(func(d *draft) (err error) {
		for id, position := range positions {
			err = errors.Join(err, d.putPosition(id, position))
		}
		return err
	})
	if err != nil {
		s.logger.Warn("sequences will skip some values", zap.Error(err))
	}
}

// dropStrayCounters deletes, at the start, the counters of sequences that were dropped, restarted or never committed.
func (s *Store) dropStrayCounters() {
	found := s.counters.byID
	s.counters.byID = map[types.OID]*counter{}
	for _, objects := range s.Catalogs() {
		for sequence := range catalog.All[*catalog.Sequence](objects) {
			if c := found[sequence.Counter]; c != nil {
				s.counters.byID[sequence.Counter] = c
				delete(found, sequence.Counter)
			}
		}
	}
	err := s.commit(func(d *draft) (err error) {
		for id := range found {
			// If the record stays, no new counter may have its ID.
			s.lastOID.Store(max(s.lastOID.Load(), uint32(id)))
			err = errors.Join(err, d.batch.Delete(recordKey(counterRecord, id)))
		}
		return err
	})
	if err != nil {
		s.logger.Warn("could not delete unused sequence counters", zap.Error(err))
	}
}
