package table

import (
	"qserver/internal/catalog"
	"qserver/internal/storage/segment"
	"qserver/internal/vector"
)

// WithMergedFilter returns the view with a merged filter, which speeds a series of look-ups of keys that it mostly lacks.
func (v *View) WithMergedFilter(merged *segment.MergedFilter) *View {
	filtered := *v
	filtered.merged = merged
	return &filtered
}

// probe appends the rows of some segments whose key has the hash of a probe. The merged filter may be nil.
func probe(matches []Match, segments []*segment.Segment, key []*catalog.Column, probes []*vector.Vector, merged *segment.MergedFilter) []Match {
	if segments = withinBounds(segments, key, probes); len(segments) == 0 {
		return matches
	}
	hashes := segment.Hash(probes)
	all := question{hashes: hashes, probes: vector.AllRows(len(hashes))}
	indexes := make([]*segment.Index, len(segments))
	for i, s := range segments {
		indexes[i] = s.Index(key)
	}
	passed := all
	if merged != nil {
		merged.Expect(indexes, len(hashes))
		passed = all.only(merged.Pass(hashes))
	}
	var rows []int32
	room := make([]int32, len(hashes))
	for number, index := range indexes {
		asked := all
		if merged != nil && merged.Covers(index) {
			asked = passed
		}
		for _, i := range index.Sieve(asked.hashes, room) {
			rows = index.AppendRows(rows[:0], asked.hashes[i])
			for _, row := range rows {
				matches = append(matches, Match{Probe: asked.probes[i], ID: segments[number].ID(int(row))})
			}
		}
	}
	return matches
}

// question is the hashes of some of the probes.
type question struct {
	hashes []uint64
	probes []int32
}

// only narrows a question about all probes to some.
func (q question) only(probes []int32) question {
	if len(probes) == len(q.probes) {
		return q
	}
	return question{hashes: vector.Gather(new([]uint64), q.hashes, probes), probes: probes}
}

// withinBounds leaves out each segment in which any column of the key is out of the probes' range.
// So readings keyed by (device, time) that arrive in time order skip all but the last few.
func withinBounds(segments []*segment.Segment, key []*catalog.Column, probes []*vector.Vector) (within []*segment.Segment) {
	if len(segments) == 0 {
		return nil
	}
	bounds := make([]segment.KeyBounds, len(key))
	for i, values := range probes {
		bounds[i] = segment.BoundsOf(values)
	}
	for _, s := range segments {
		if s.MayHold(key, bounds) {
			within = append(within, s)
		}
	}
	return within
}
