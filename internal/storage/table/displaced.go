package table

import (
	"cmp"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"qserver/internal/catalog"
	"qserver/internal/storage/filter"
	"qserver/internal/storage/segment"
)

// An index has each row's key as it is stored. A row that a patch has given another is displaced, and is found through
// that patch until compaction folds it in.

// displacedPassing returns the ascending IDs of the live rows that have been assigned, in any of some columns, a value
// that passes the predicates on it. That may not be the latest value, so the caller tests them again.
func (v *View) displacedPassing(columns []catalog.ColumnID, predicates []filter.Predicate) (ids []int64) {
	var room []int32
	for _, id := range columns {
		if len(v.layer.patches[id]) == 0 {
			continue
		}
		var condition *segment.Condition
		if tests := predicatesOn(predicates, id); tests != nil {
			condition = segment.NewCondition(v.column(id).Type, tests)
		}
		for _, patch := range v.layer.patches[id] {
			for start := 0; start < patch.Rows; start += segment.BlockRows {
				rows := segment.Selection{Start: start, End: min(start+segment.BlockRows, patch.Rows)}
				if condition != nil {
					room = slices.Grow(room, rows.Len())
					rows = condition.Keep(patch.Column(id), rows, room[:rows.Len()])
				}
				if rows.Len() > 0 {
					ids = patch.AppendIDs(ids, rows)
				}
			}
		}
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id int64) bool { return !v.isLive(id) })
}

// sortDisplaced notes which rows are displaced, and returns segments with the present keys of those that may pass.
// A frontier's stragglers are among them, since their own places are passed over too.
func (s *indexSearch) sortDisplaced() (runs []*segment.Segment, _ error) {
	key := s.order.Key
	var passing []int64
	if slices.ContainsFunc(key, func(id catalog.ColumnID) bool { return len(s.view.layer.patches[id]) > 0 }) {
		s.displaced = s.view.layer.Assigned(func(id catalog.ColumnID) bool { return slices.Contains(key, id) })
		passing = s.view.displacedPassing(key, s.options.Predicates)
	}
	if passing = s.order.From.withStragglers(passing); len(passing) > 0 && s.displaced == nil {
		s.displaced = roaring64.New()
	}
	for ids := range slices.Chunk(passing, DefaultLimits.Rows) {
		values, err := s.view.Fetch(ids, key)
		if err = cmp.Or(err, s.interrupted()); err != nil {
			return nil, err
		}
		runs = append(runs, segment.NewSparse(ids, key, values))
	}
	return runs, nil
}
