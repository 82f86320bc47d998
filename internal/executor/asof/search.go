package asof

import "math"

// search is the candidates of a left row: the entries of a table from next up to end.
type search struct{ row, next, end int32 }

// searcher finds places in the series of a table, for a batch at a time.
//
// Times are mostly about evenly spaced, so it guesses a place from a series' ends, corrects that by the time that it
// finds there, and gallops from that. It is then mostly one step away, and never worse than twice a binary search. Each
// stage is a loop of its own with no branch to mispredict, so that the cache misses of many rows overlap.
type searcher struct{ guesses []guess }

type guess struct {
	rank int64
	// place is within the series, and density is its entries for each unit of rank.
	place, density float64
}

// narrow moves each search, which has a whole series, on to the first entry that a left row of some time may match.
// It drops those that have none.
func (f *searcher) narrow(searches []search, entries []entry, times []int64, inversion int64, isStrict bool) []search {
	guesses := f.guesses[:0]
	for _, s := range searches {
		rank, first, last := times[s.row]^inversion, entries[s.next].rank, entries[s.end-1].rank
		density := float64(s.end-1-s.next) / (float64(last) - float64(first) + 1)
		guesses = append(guesses, guess{rank, float64(s.next) + (float64(rank)-float64(first))*density, density})
	}
	f.guesses = guesses
	for i, s := range searches {
		g := &guesses[i]
		at := s.clamp(g.place)
		g.place = float64(at) + (float64(g.rank)-float64(entries[at].rank))*g.density
	}
	kept := searches[:0]
	for i, s := range searches {
		rank := guesses[i].rank
		if isStrict {
			if rank == math.MaxInt64 {
				continue
			}
			rank++
		}
		s.next += int32(firstFrom(entries[s.next:s.end], rank, int(s.clamp(guesses[i].place)-int64(s.next))))
		if s.next < s.end {
			kept = append(kept, s)
		}
	}
	return kept
}

// clamp returns the candidate that is next to a place. A place too large for an integer gives any of them.
func (s search) clamp(place float64) int64 {
	return min(max(int64(place), int64(s.next)), int64(s.end-1))
}

// firstFrom returns the place of the first entry whose rank is at least the given one, or else their number. It
// gallops from one of the entries.
func firstFrom(entries []entry, rank int64, start int) int {
	// The place is past low and at most high.
	low, high := start, start+1
	for step := 1; low >= 0 && entries[low].rank >= rank; step *= 2 {
		low, high = max(low-step, -1), low
	}
	for step := 1; high < len(entries) && entries[high].rank < rank; step *= 2 {
		low, high = high, min(high+step, len(entries))
	}
	for high-low > 1 {
		if middle := (low + high) >> 1; entries[middle].rank < rank {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}
