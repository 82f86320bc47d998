package table

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/storage/filter"
	"qserver/internal/storage/segment"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// partsToTest returns the rows of each segment that may pass a scan's predicates, by its record and by the index.
func (v *View) partsToTest(options ScanOptions) (parts []scanPart) {
	index := options.Index
	search := v.newRangeSearch(index, options.Predicates)
	index = index[:len(search.limits)]
	mayPass, displaced := v.segmentTest(options.Predicates, index), v.displacedPassing(index, options.Predicates)
	for _, s := range v.layer.rows {
		var rows segment.Selection
		if mayPass(s) {
			rows = search.find(s)
		}
		if count, _ := slices.BinarySearch(displaced, s.Last+1); count > 0 {
			rows, displaced = withRows(s, rows, displaced[:count]), displaced[count:]
		}
		if rows.Len() > 0 {
			parts = append(parts, scanPart{s, rows})
		}
	}
	return parts
}

// withRows adds to a selection the rows with some IDs.
func withRows(s *segment.Segment, rows segment.Selection, ids []int64) segment.Selection {
	if !isFew(rows.Len()+len(ids), s) {
		return s.All()
	}
	positions := slices.Clip(rows.List(make([]int32, rows.Len(), rows.Len()+len(ids))))
	for _, id := range ids {
		row, _ := s.Position(id)
		positions = append(positions, int32(row))
	}
	return selectionOf(positions)
}

// selectionOf selects some positions, which may be in any order and repeat.
func selectionOf(positions []int32) segment.Selection {
	if len(positions) == 0 {
		return segment.Selection{}
	}
	slices.Sort(positions)
	return segment.Listed(slices.Compact(positions))
}

// isFew reports whether listing so many scattered rows of a segment costs less than testing all of them.
func isFew(rows int, s *segment.Segment) bool { return rows <= 16+s.Rows/64 }

// rangeSearch finds in each segment's index the rows that may pass the predicates on the index's leading columns.
type rangeSearch struct {
	key []*catalog.Column
	// limits has one for each leading column that narrows the search. All but the last name values.
	limits []keyLimit
	// hashes has those of the keys that are named, if the index is unique and they are few.
	isUnique bool
	hashes   []uint64
}

// keyLimit is what predicates say of one column of a key.
type keyLimit struct {
	isNamed bool
	values  []types.Value
	bounds  []bound
}

func (v *View) newRangeSearch(index []catalog.ColumnID, predicates []filter.Predicate) *rangeSearch {
	s := &rangeSearch{key: columnsOf(v.relation, index)}
	keys := 1
	for _, column := range s.key {
		var limit keyLimit
		tests := predicatesOn(predicates, column.ID)
		if limit.values, limit.isNamed = namedValues(column.Type, tests); limit.isNamed {
			s.limits, keys = append(s.limits, limit), min(keys*len(limit.values), morselRows)
			continue
		}
		for _, p := range tests {
			if p.Kind == filter.Compare && isInequality(p.Op) && !p.Value.Null {
				limit.bounds = append(limit.bounds, bound{p.Op, p.Value})
			}
		}
		if limit.bounds != nil {
			s.limits = append(s.limits, limit)
		}
		return s
	}
	s.isUnique = keys > 0 && keys <= vector.BatchRows &&
		slices.ContainsFunc(v.relation.Keys, func(key *catalog.Key) bool { return slices.Equal(key.Columns, index) })
	return s
}

// find returns at least those stored rows of a segment that pass.
func (s *rangeSearch) find(rows *segment.Segment) segment.Selection {
	switch {
	case len(s.limits) == 0:
		return rows.All()
	case s.isUnique && (rows.HasIndex(s.key) || !rows.IsSortedOn(s.key)):
		return s.findByHash(rows)
	case !rows.IsSortedOn(s.key):
		// Sorting the segment would cost a hundred scans of it, and compaction soon will.
		return rows.All()
	}
	finder := rows.NewFinder(s.key)
	ranges, total := s.ranges(finder, rows), 0
	for _, ranks := range ranges {
		total += ranks.Len()
	}
	switch {
	case total == 0:
		return segment.Selection{}
	case finder.InOrder() && (len(ranges) == 1 || !isFew(total, rows)):
		return segment.Selection{Start: ranges[0].Start, End: ranges[len(ranges)-1].End}
	case !isFew(total, rows):
		return rows.All()
	}
	positions := make([]int32, 0, total)
	for _, ranks := range ranges {
		positions = finder.AppendPositions(positions, ranks)
	}
	return selectionOf(positions)
}

// ranges returns some ranges of ranks, in order, that have all the rows that pass.
func (s *rangeSearch) ranges(finder *segment.Finder, rows *segment.Segment) []segment.Ranks {
	// A search costs about as much as testing so many rows.
	const searchRows = 16
	ranges := []segment.Ranks{finder.All()}
	for column, limit := range s.limits {
		if !isFew(searchRows*(len(ranges)*len(limit.values)-searchRows), rows) {
			break
		}
		var narrowed []segment.Ranks
		for _, within := range ranges {
			narrowed = limit.appendRanges(narrowed, finder, column, within)
		}
		ranges = narrowed
	}
	return ranges
}

func (l *keyLimit) appendRanges(
	ranges []segment.Ranks, finder *segment.Finder, column int, within segment.Ranks,
) []segment.Ranks {
	for _, value := range l.values {
		found := finder.Equal(column, within, value)
		within.Start = found.End
		if found.Len() > 0 {
			ranges = append(ranges, found)
		}
	}
	if l.isNamed {
		return ranges
	}
	within = finder.NotNull(column, within)
	for _, b := range l.bounds {
		within = finder.Bounded(column, within, b.op, b.value)
	}
	if within.Len() == 0 {
		return ranges
	}
	return append(ranges, within)
}

func (s *rangeSearch) findByHash(rows *segment.Segment) segment.Selection {
	if s.hashes == nil {
		named := make([][]types.Value, len(s.limits))
		for i, limit := range s.limits {
			named[i] = limit.values
		}
		s.hashes = segment.Hash(combinations(s.key, named))
	}
	var positions []int32
	index := rows.Index(s.key)
	for _, i := range index.Sieve(s.hashes, make([]int32, len(s.hashes))) {
		positions = index.AppendRows(positions, s.hashes[i])
	}
	return selectionOf(positions)
}

// combinations returns, in order, each way to take one value for each of a key's leading columns.
func combinations(key []*catalog.Column, values [][]types.Value) []*vector.Vector {
	count := 1
	for _, some := range values {
		count *= len(some)
	}
	columns, repeats := make([]*vector.Vector, len(values)), count
	for i, some := range values {
		columns[i], repeats = vector.New(key[i].Type), repeats/max(len(some), 1)
		for row := range count {
			columns[i].AppendValue(some[row/repeats%len(some)])
		}
	}
	return columns
}
