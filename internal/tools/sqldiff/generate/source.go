package generate

import (
	"math/rand/v2"
	"slices"
)

// choices records the decisions behind one piece of SQL, with a part for each
// piece inside it. Editing a part leaves its neighbours as they were.
type choices struct {
	values []int
	parts  []*choices
}

func (c *choices) clone() *choices {
	copied := &choices{values: slices.Clone(c.values)}
	for _, part := range c.parts {
		copied.parts = append(copied.parts, part.clone())
	}
	return copied
}

// source hands out decisions. With a random generator it makes and records
// them; without one it replays a record, and gives zero where that runs out.
// Generators make zero their simplest choice, so that a smaller record gives
// simpler SQL.
type source struct {
	random              *rand.Rand
	record              *choices
	nextValue, nextPart int
}

// below returns a number in [0, limit).
func (s *source) below(limit int) int {
	if s.random != nil {
		s.record.values = append(s.record.values, s.random.IntN(limit))
	}
	s.nextValue++
	if s.nextValue > len(s.record.values) {
		return 0
	}
	return s.record.values[s.nextValue-1] % limit
}

// oneIn is true once in so many times.
func (s *source) oneIn(times int) bool { return s.below(times) == times-1 }

// part returns the source for a piece that can shrink by itself.
func (s *source) part() *source {
	if s.random != nil {
		s.record.parts = append(s.record.parts, &choices{})
	}
	s.nextPart++
	if s.nextPart > len(s.record.parts) {
		return &source{record: &choices{}}
	}
	return &source{random: s.random, record: s.record.parts[s.nextPart-1]}
}

// repeat builds between least and most pieces, any of which shrinking may drop.
func repeat[T any](s *source, least, most int, build func(*source) T) []T {
	list := s.part()
	count := min(max(len(list.record.parts), least), most)
	if s.random != nil {
		count += s.random.IntN(most - least + 1)
	}
	pieces := make([]T, count)
	for i := range pieces {
		pieces[i] = build(list.part())
	}
	return pieces
}

func pick[T any](s *source, options ...T) T { return options[s.below(len(options))] }

// subset keeps between least and most of the options, in a random order.
func subset[T any](s *source, least, most int, options []T) []T {
	left := slices.Clone(options)
	return repeat(s, min(least, len(left)), min(most, len(left)), func(s *source) T {
		index := s.below(len(left))
		chosen := left[index]
		left = slices.Delete(left, index, index+1)
		return chosen
	})
}
