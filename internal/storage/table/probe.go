package table

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/storage/segment"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// WithMergedFilter returns the view with a merged filter, which speeds a series of look-ups of keys that it mostly
// lacks.
func (v *View) WithMergedFilter(merged *segment.MergedFilter) *View {
	filtered := *v
	filtered.merged = merged
	return &filtered
}

// finding is called with a row of a segment that may equal a probe.
type finding func(s *segment.Segment, row, probe int32)

// probe finds at least those rows of some segments whose stored key equals a probe.
func (v *View) probe(segments []*segment.Segment, key []*catalog.Column, probes []*vector.Vector, found finding) {
	var hashed []*segment.Segment
	for _, s := range withinBounds(segments, key, probes) {
		if sorted := s.SortedKeyFrom(key); sorted != nil && !s.HasIndex(key) && v.hasColumns(sorted) {
			probeSorted(s, columnsOf(v.relation, sorted), probes, found)
		} else {
			hashed = append(hashed, s)
		}
	}
	if len(hashed) > 0 {
		probeHashed(hashed, key, probes, v.merged, found)
	}
}

// hasColumns is false for an index on a column that has been dropped since the last compaction.
func (v *View) hasColumns(ids []catalog.ColumnID) bool {
	return !slices.ContainsFunc(ids, func(id catalog.ColumnID) bool { return v.relation.ColumnByID(id) == nil })
}

// probeSorted searches an index that begins with the probes' columns.
func probeSorted(s *segment.Segment, key []*catalog.Column, probes []*vector.Vector, found finding) {
	last := len(probes) - 1
	finder, values, extent := s.NewFinder(key), make([]types.Value, len(probes)), extentOf(s, key, last)
	if last > 0 {
		finder.UseKnownSeries(last)
	}
	var rows []int32
	for probe := range probes[0].Len() {
		// New readings are later than all that are stored, unless their batch has a late one too.
		values[last] = probes[last].Value(probe)
		if !extent.mayHold(values[last]) {
			continue
		}
		for column := range last {
			values[column] = probes[column].Value(probe)
		}
		rows = finder.AppendPositions(rows[:0], finder.Equal(last, finder.Prefix(values[:last]), values[last]))
		for _, row := range rows {
			found(s, row, int32(probe))
		}
	}
}

// probeHashed finds the rows whose key has the hash of a probe. The merged filter may be nil.
func probeHashed(
	segments []*segment.Segment, key []*catalog.Column,
	probes []*vector.Vector, merged *segment.MergedFilter, found finding,
) {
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
				found(segments[number], row, asked.probes[i])
			}
		}
	}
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
func withinBounds(
	segments []*segment.Segment, key []*catalog.Column, probes []*vector.Vector,
) (within []*segment.Segment) {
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
