package function

import (
	"math/bits"
	"math/rand/v2"
	"sync"
	"sync/atomic"
)

// Random is the generator behind random(). Until it is seeded it draws from the
// runtime, for which workers do not contend. From then on it is xoroshiro128**,
// seeded by SplitMix64, and so gives PostgreSQL's sequence. The zero value is ready.
type Random struct {
	mutex  sync.Mutex
	seeded atomic.Bool
	state  [2]uint64
}

// Seed starts a repeatable sequence.
func (r *Random) Seed(seed uint64) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for i := range r.state {
		seed += 0x9E3779B97F4A7C15
		mixed := (seed ^ seed>>30) * 0xBF58476D1CE4E5B9
		mixed = (mixed ^ mixed>>27) * 0x94D049BB133111EB
		r.state[i] = mixed ^ mixed>>31
	}
	r.seeded.Store(true)
}

// Uint64 returns 64 random bits.
func (r *Random) Uint64() uint64 {
	if !r.seeded.Load() {
		return rand.Uint64()
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	first, both := r.state[0], r.state[0]^r.state[1]
	r.state = [2]uint64{bits.RotateLeft64(first, 24) ^ both ^ both<<16, bits.RotateLeft64(both, 37)}
	return bits.RotateLeft64(first*5, 7) * 9
}

// Float64 returns a number from 0 up to 1.
func (r *Random) Float64() float64 { return float64(r.Uint64()>>12) / (1 << 52) }

// UpTo returns a number from 0 to limit, inclusive.
func (r *Random) UpTo(limit uint64) uint64 {
	for limit > 0 {
		if n := r.Uint64() >> bits.LeadingZeros64(limit); n <= limit {
			return n
		}
	}
	return 0
}
