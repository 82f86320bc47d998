package table

import (
	"slices"
	"sort"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/segment"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// View is the rows of a table at one moment. Goroutines may share it.
type View struct {
	relation *catalog.Relation
	layer    Layer
	merged   *segment.MergedFilter
}

// NewView returns the rows of a layer, with the columns of a relation.
func NewView(relation *catalog.Relation, layer Layer) *View {
	return &View{relation: relation, layer: layer}
}

// RowSize returns the mean size of a row in the segment where that is greatest, with that of the widest patches.
func (v *View) RowSize() int {
	greatest := func(segments []*segment.Segment) (bytes int) {
		for _, s := range segments {
			bytes = max(bytes, s.DecodedSize()/s.Rows)
		}
		return bytes
	}
	bytes := greatest(v.layer.rows)
	for _, patches := range v.layer.patches {
		bytes += greatest(patches)
	}
	return bytes
}

var rowIDColumn = &catalog.Column{ID: catalog.RowIDColumn, Type: types.Int8}

// isComputed reports whether a column comes from the rows' IDs, so that no segment has it or describes it.
func isComputed(column *catalog.Column) bool { return column == rowIDColumn || column == catalog.Ctid }

func (v *View) column(id catalog.ColumnID) *catalog.Column {
	if id == catalog.RowIDColumn {
		return rowIDColumn
	}
	return v.relation.ColumnByID(id)
}

// segmentNumber returns the place of the segment whose range an ID is in, if there is one, or else of the next.
func (v *View) segmentNumber(id int64) int {
	return sort.Search(len(v.layer.rows), func(i int) bool { return v.layer.rows[i].Last >= id })
}

// segmentOf returns the segment of segmentNumber, or nil.
func (v *View) segmentOf(id int64) *segment.Segment {
	if i := v.segmentNumber(id); i < len(v.layer.rows) {
		return v.layer.rows[i]
	}
	return nil
}

func (v *View) isLive(id int64) bool {
	for _, deleted := range v.layer.deleted {
		if deleted.Contains(uint64(id)) {
			return false
		}
	}
	s := v.segmentOf(id)
	if s == nil {
		return false
	}
	_, found := s.Position(id)
	return found
}

// Live returns the indexes of the IDs that are those of rows of the view.
func (v *View) Live(ids []int64) (live []int32, err error) {
	err = disk.Guard(func() {
		for i, id := range ids {
			if v.isLive(id) {
				live = append(live, int32(i))
			}
		}
	})
	return live, err
}

// Fetch returns some columns of the rows with the given IDs, which may be in any order
// and repeat. Each must be a row of the view. The batch is flat, and owns its memory.
func (v *View) Fetch(ids []int64, columns []catalog.ColumnID) (*vector.Batch, error) {
	if isAscending(ids) {
		return v.fetchAscending(ids, columns)
	}
	var sorted []int64
	ranks := make([]int32, len(ids))
	for _, i := range segment.OrderOf(ids) {
		if len(sorted) == 0 || sorted[len(sorted)-1] != ids[i] {
			sorted = append(sorted, ids[i])
		}
		ranks[i] = int32(len(sorted) - 1)
	}
	fetched, err := v.fetchAscending(sorted, columns)
	if err != nil {
		return nil, err
	}
	ordered := vector.NewBatch(fetched.Types())
	ordered.Pick(fetched, ranks)
	return ordered.Flatten(), nil
}

func (v *View) fetchAscending(ids []int64, columns []catalog.ColumnID) (*vector.Batch, error) {
	fetched := &vector.Batch{Rows: len(ids)}
	readers := make([]*columnReader, len(columns))
	for i, id := range columns {
		readers[i] = v.newColumnReader(id)
		fetched.Columns = append(fetched.Columns, vector.New(readers[i].column.Type))
	}
	err := disk.Guard(func() {
		room := make([]int32, min(len(ids), morselRows))
		for len(ids) > 0 {
			s, positions := v.positionsOf(ids[:min(len(ids), len(room))], room)
			if len(positions) == 0 {
				return
			}
			rows, ranks := sortPositions(positions)
			for i, reader := range readers {
				values := reader.read(s, rows)
				if ranks != nil {
					sorted := values
					values = vector.New(sorted.Type)
					values.Pick(sorted, ranks)
				}
				fetched.Columns[i].Append(values)
			}
			ids = ids[len(positions):]
		}
	})
	if err == nil && len(ids) > 0 {
		err = pgerr.New(pgerr.InternalError, `table "%s" has no row %d`, v.relation.Name, ids[0])
	}
	return fetched, err
}

// positionsOf finds the first of some ascending IDs, and the next ones up to any that its segment lacks.
func (v *View) positionsOf(ids []int64, room []int32) (s *segment.Segment, positions []int32) {
	s, positions = v.segmentOf(ids[0]), room[:0]
	if s == nil {
		return nil, nil
	}
	for _, id := range ids {
		row, found := s.Position(id)
		if !found {
			break
		}
		positions = append(positions, int32(row))
	}
	return s, positions
}

// RowCount returns the number of rows.
func (v *View) RowCount() int64 { return v.layer.LiveRows() }

// Size returns the bytes that the rows and patches take.
func (v *View) Size() (bytes int64) {
	v.layer.mapSegments(func(s *segment.Segment) *segment.Segment {
		size, _ := s.Size()
		bytes += int64(size)
		return s
	})
	return bytes
}

// Footprint returns the room that each part of the rows and patches takes.
func (v *View) Footprint() (f segment.Footprint) {
	v.layer.mapSegments(func(s *segment.Segment) *segment.Segment {
		f.Add(s)
		return s
	})
	return f
}

// Statistics describes a column. Values that were deleted or replaced count until compaction.
func (v *View) Statistics(id catalog.ColumnID) catalog.ColumnStatistics {
	rows, column, summary := v.RowCount(), v.column(id), segment.NewSummary()
	if isComputed(column) {
		return catalog.ColumnStatistics{Distinct: rows, Min: summary.Min, Max: summary.Max}
	}
	for _, s := range slices.Concat(v.layer.rows, v.layer.patches[id]) {
		if stored := s.Column(id); stored != nil {
			summary.Add(column.Type, stored)
		} else {
			summary.AddConstant(column.Type, column.MissingValue(), s.Rows)
		}
	}
	statistics := catalog.ColumnStatistics{Nulls: min(summary.Nulls, rows), Min: summary.Min, Max: summary.Max}
	statistics.Distinct = min(summary.Sketch.Distinct(), rows)
	if slices.ContainsFunc(v.relation.Keys, func(key *catalog.Key) bool {
		return slices.Equal(key.Columns, []catalog.ColumnID{id})
	}) {
		statistics.Distinct = rows - statistics.Nulls
	}
	if span := summary.Max.Word - summary.Min.Word; column.Type.Rep == types.RepInt &&
		!summary.Min.Null && span >= 0 && span < statistics.Distinct {
		statistics.Distinct = span + 1
	}
	return statistics
}
