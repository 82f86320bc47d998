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
			size, _ := s.Size()
			bytes = max(bytes, size/s.Rows)
		}
		return bytes
	}
	bytes := greatest(v.layer.rows)
	for _, patches := range v.layer.patches {
		bytes += greatest(patches)
	}
	return bytes
}

// columnReader reads one column as it is now: as stored, or missing, with the patches applied.
type columnReader struct {
	column  *catalog.Column
	patches []*segment.Segment
	stored  *segment.Decoder
	// The rest is made when the first patch is met.
	assigned         *segment.Decoder
	merged           *vector.Vector
	ids              []int64
	targets, sources []int32
}

var rowIDColumn = &catalog.Column{ID: catalog.RowIDColumn, Type: types.Int8}

func (v *View) column(id catalog.ColumnID) *catalog.Column {
	if id == catalog.RowIDColumn {
		return rowIDColumn
	}
	return v.relation.ColumnByID(id)
}

func (v *View) newColumnReader(id catalog.ColumnID) *columnReader {
	column := v.column(id)
	return &columnReader{column: column, patches: v.layer.patches[id], stored: segment.NewDecoder(column.Type)}
}

func (r *columnReader) attach(v *View) { r.patches = v.layer.patches[r.column.ID] }

func (r *columnReader) detach() {
	r.patches, r.merged, r.assigned = nil, nil, nil
	r.stored.Reset(0)
}

// asStored returns the stored column if it has the present values of some rows, and otherwise nil.
func (r *columnReader) asStored(s *segment.Segment, rows segment.Selection) *segment.Column {
	for _, patch := range r.patches {
		if patch.Between(s.ID(rows.Start), s.ID(rows.End-1)).Len() > 0 {
			return nil
		}
	}
	return s.Column(r.column.ID)
}

// patchedWidth returns about the total length of the strings that have been assigned to a range of rows.
func (r *columnReader) patchedWidth(s *segment.Segment, rows segment.Selection) (bytes int) {
	if !r.column.Type.HasHeap() {
		return 0
	}
	for _, patch := range r.patches {
		bytes += patch.Column(r.column.ID).Width(patch.Between(s.ID(rows.Start), s.ID(rows.End-1)))
	}
	return bytes
}

// narrowed returns the first of a range of rows, as many as read may be given.
// Where it applies patches it copies strings.
func (r *columnReader) narrowed(s *segment.Segment, rows segment.Selection) segment.Selection {
	const mostBytes = 4 * vector.BatchBytes
	if len(r.patches) == 0 || !r.column.Type.HasHeap() {
		return rows
	}
	for rows.Len() > 1 && r.patchedWidth(s, rows)+s.Column(r.column.ID).Width(rows) > mostBytes {
		rows.End -= rows.Len() / 2
	}
	return rows
}

// read returns the values of some rows, good until the next call.
func (r *columnReader) read(s *segment.Segment, rows segment.Selection) *vector.Vector {
	if r.column == rowIDColumn {
		r.stored.Reset(rows.Len())
		s.AppendIDs(r.stored.Words[:0], rows)
		return &r.stored.Vector
	}
	values := r.stored.ReadOrMissing(s, r.column, rows)
	r.ids = r.ids[:0]
	for _, patch := range r.patches {
		if !r.match(s, rows, patch) {
			continue
		}
		if r.merged == nil {
			r.merged, r.assigned = vector.New(r.column.Type), segment.NewDecoder(r.column.Type)
		}
		assigned := r.assigned.Read(patch.Column(r.column.ID), segment.Listed(r.sources))
		switch {
		case len(r.targets) == rows.Len():
			values = r.startFrom(assigned)
		case values != r.merged:
			values = r.startFrom(values)
			fallthrough
		default:
			values.Scatter(r.targets, assigned)
		}
	}
	return values
}

// startFrom copies values into the vector that patches are applied to.
func (r *columnReader) startFrom(values *vector.Vector) *vector.Vector {
	r.merged.Reset(0)
	r.merged.Append(values)
	return r.merged
}

// match lists the rows that a patch has: their indexes among rows in targets, and their positions in it in sources.
func (r *columnReader) match(s *segment.Segment, rows segment.Selection, patch *segment.Segment) bool {
	within := patch.Between(s.ID(rows.Start), s.ID(rows.End-1))
	if within.Len() == 0 {
		return false
	}
	if len(r.ids) == 0 {
		r.ids = s.AppendIDs(r.ids, rows)
	}
	r.targets, r.sources = r.targets[:0], r.sources[:0]
	target := 0
	for source := within.Start; source < within.End; source++ {
		id := patch.ID(source)
		for r.ids[target] < id && target+1 < len(r.ids) {
			target++
		}
		if r.ids[target] == id {
			r.targets, r.sources = append(r.targets, int32(target)), append(r.sources, int32(source))
		}
	}
	return len(r.targets) > 0
}

// locate finds the first of some ascending IDs, and the others that are in its block. It
// returns no rows if that one is absent, and otherwise stops before any that is.
func (v *View) locate(ids []int64, room []int32) (*segment.Segment, segment.Selection) {
	segments := v.layer.rows
	i := sort.Search(len(segments), func(i int) bool { return segments[i].Last >= ids[0] })
	if i == len(segments) {
		return nil, segment.Selection{}
	}
	s, rows := segments[i], room[:0]
	for _, id := range ids {
		row := s.Search(id)
		if row == s.Rows || s.ID(row) != id || (len(rows) > 0 && row/segment.BlockRows != int(rows[0])/segment.BlockRows) {
			break
		}
		rows = append(rows, int32(row))
	}
	if len(rows) == 0 {
		return nil, segment.Selection{}
	}
	return s, segment.Listed(rows)
}

func (v *View) isLive(id int64) bool {
	for _, deleted := range v.layer.deleted {
		if deleted.Contains(uint64(id)) {
			return false
		}
	}
	var room [1]int32
	s, _ := v.locate([]int64{id}, room[:])
	return s != nil
}

// Fetch returns some columns of the rows with the given IDs, which may be in any order
// and repeat. Each must be a row of the view. The batch is flat, and owns its memory.
func (v *View) Fetch(ids []int64, columns []catalog.ColumnID) (*vector.Batch, error) {
	if isAscending(ids) {
		return v.fetchAscending(ids, columns)
	}
	var sorted []int64
	ranks := make([]int32, len(ids))
	for _, i := range sortedOrder(ids) {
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
		room := make([]int32, min(len(ids), segment.BlockRows))
		for len(ids) > 0 {
			s, rows := v.locate(ids, room)
			if s == nil {
				return
			}
			for i, reader := range readers {
				fetched.Columns[i].Append(reader.read(s, rows))
			}
			ids = ids[rows.Len():]
		}
	})
	if err == nil && len(ids) > 0 {
		err = pgerr.New(pgerr.InternalError, `table "%s" has no row %d`, v.relation.Name, ids[0])
	}
	return fetched, err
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

// Statistics describes a column. Values that were deleted or replaced count until compaction. It reads no file.
func (v *View) Statistics(id catalog.ColumnID) catalog.ColumnStatistics {
	rows, column, summary := v.RowCount(), v.column(id), segment.NewSummary()
	if column == rowIDColumn {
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
	if slices.ContainsFunc(v.relation.Keys, func(key *catalog.Key) bool { return slices.Equal(key.Columns, []catalog.ColumnID{id}) }) {
		statistics.Distinct = rows - statistics.Nulls
	}
	if span := summary.Max.Word - summary.Min.Word; column.Type.Rep == types.RepInt && !summary.Min.Null && span >= 0 && span < statistics.Distinct {
		statistics.Distinct = span + 1
	}
	return statistics
}
