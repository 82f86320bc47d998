package trigram

import (
	"slices"

	"qserver/internal/function"
)

// extentSearch finds the run of a text's trigrams that is most like a set of them.
//
// The extent's end moves forward one trigram at a time. At each end that could be the best, the start moves forward
// too if that makes the extent more alike, and it never moves back. That can miss the very best extent, and gives
// PostgreSQL's answer.
type extentSearch struct {
	// kinds has, for each place in the text, the number of its trigram among the distinct ones.
	kinds []int32
	// isWanted and lastPlace go by that number. A place is -1 if the extent lacks the trigram.
	isWanted  []bool
	lastPlace []int32
}

// extent is where a run starts, how many distinct trigrams it has, and how many of those are wanted.
type extent struct{ start, size, shared int }

// best returns the greatest similarity. If isStrict, an extent is made of whole words.
func (s *extentSearch) best(wanted []trigram, text *analysis, isStrict bool, watch *function.Watch) (best float32) {
	s.prepare(wanted, text)
	var current extent
	for end, at := range text.occurrences {
		kind := s.kinds[end]
		if current.size == 0 && !isStrict && !s.isWanted[kind] {
			current.start = end + 1
			continue
		}
		if s.lastPlace[kind] < 0 {
			current.size, current.shared = current.size+1, current.shared+int(function.Bit(s.isWanted[kind]))
		}
		s.lastPlace[kind] = int32(end)
		if isStrict && !at.endsWord || !isStrict && !s.isWanted[kind] {
			continue
		}
		if watch.Stops(end - current.start) {
			break
		}
		shortened := s.shortened(current, end, len(wanted), text.occurrences, isStrict)
		for place := current.start; place < shortened.start; place++ {
			if s.isLast(place) {
				s.lastPlace[s.kinds[place]] = -1
			}
		}
		current = shortened
		best = max(best, ratio(current.shared, current.size, len(wanted)))
	}
	return best
}

func (s *extentSearch) prepare(wanted []trigram, text *analysis) {
	s.kinds, s.isWanted, s.lastPlace = s.kinds[:0], s.isWanted[:0], s.lastPlace[:0]
	for _, each := range text.set {
		_, isWanted := slices.BinarySearch(wanted, each)
		s.isWanted, s.lastPlace = append(s.isWanted, isWanted), append(s.lastPlace, -1)
	}
	for _, each := range text.occurrences {
		kind, _ := slices.BinarySearch(text.set, each.trigram)
		s.kinds = append(s.kinds, int32(kind))
	}
}

// isLast reports whether the extent has a place's trigram nowhere after it.
func (s *extentSearch) isLast(place int) bool { return s.lastPlace[s.kinds[place]] == int32(place) }

// shortened returns the longest of the most alike extents that end where one does, and start no sooner.
func (s *extentSearch) shortened(whole extent, end, wanted int, text []occurrence, isStrict bool) extent {
	best, bestRatio := whole, ratio(whole.shared, whole.size, wanted)
	for tried := whole; tried.start <= end; tried.start++ {
		if r := ratio(tried.shared, tried.size, wanted); r > bestRatio && (!isStrict || text[tried.start].startsWord) {
			best, bestRatio = tried, r
		}
		if s.isLast(tried.start) {
			tried.size, tried.shared = tried.size-1, tried.shared-int(function.Bit(s.isWanted[s.kinds[tried.start]]))
		}
	}
	return best
}
