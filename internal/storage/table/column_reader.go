package table

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/storage/segment"
	"qserver/internal/vector"
)

// columnReader reads one column as it is now: as stored, or missing, with the patches applied.
type columnReader struct {
	column  *catalog.Column
	patches []*segment.Segment
	stored  *segment.Decoder
	// The rest is made when the first patch is met.
	assigned         *segment.Decoder
	merged           *vector.Vector
	ids, pairs       []int64
	targets, sources []int32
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

// overlap selects the part of a patch in which any of some rows must be.
func overlap(patch, s *segment.Segment, rows segment.Selection) segment.Selection {
	if patch.Last < s.First || s.Last < patch.First {
		return segment.Selection{}
	}
	return patch.Between(s.Span(rows))
}

// usesPlacement reports whether changes to some rows are found by position. For a few it is cheaper to ask by ID,
// which needs no inverse of the segment's order.
func usesPlacement(s *segment.Segment, rows segment.Selection) bool {
	const fewRows = 32
	return s.IsShuffled() && rows.Len() > fewRows
}

// asStored returns the stored column if it is known to have the present values of some rows, and otherwise nil.
func (r *columnReader) asStored(s *segment.Segment, rows segment.Selection) *segment.Column {
	if r.isPatched(s, rows) {
		return nil
	}
	return s.Column(r.column.ID)
}

// isPatched reports whether any of some rows may have been assigned a value.
func (r *columnReader) isPatched(s *segment.Segment, rows segment.Selection) bool {
	for _, patch := range r.patches {
		if overlap(patch, s, rows).Len() == 0 {
			continue
		}
		if !usesPlacement(s, rows) || len(patch.PlacedIn(s).Between(rows).Positions) > 0 {
			return true
		}
	}
	return false
}

// patchedWidth returns about the total length of the strings that have been assigned to some rows.
func (r *columnReader) patchedWidth(s *segment.Segment, rows segment.Selection) (bytes int) {
	if !r.column.Type.HasHeap() {
		return 0
	}
	for _, patch := range r.patches {
		assigned := patch.Column(r.column.ID)
		width := assigned.Width(overlap(patch, s, rows))
		// The overlap with a shuffled segment is the same for any of its rows, so only a small one will do as a bound.
		if s.IsShuffled() && rows.Len() < s.Rows && width > vector.BatchBytes/4 {
			width, r.ids = 0, r.ids[:0]
			r.match(s, rows, patch)
			for _, source := range r.sources {
				width += assigned.Width(segment.Selection{Start: int(source), End: int(source) + 1})
			}
		}
		bytes += width
	}
	return bytes
}

// narrowed returns the first of some rows, as many as read may be given.
// It copies strings, but for those of a dictionary that no patch is applied to.
func (r *columnReader) narrowed(s *segment.Segment, rows segment.Selection) segment.Selection {
	const mostBytes = 4 * vector.BatchBytes
	if !r.column.Type.HasHeap() || (len(r.patches) == 0 && !s.Column(r.column.ID).CopiesStrings()) {
		return rows
	}
	for rows.Len() > 1 && r.patchedWidth(s, rows)+s.Column(r.column.ID).Width(rows) > mostBytes {
		rows = rows.Slice(0, rows.Len()-rows.Len()/2)
	}
	return rows
}

// read returns the values of some rows, good until the next call.
func (r *columnReader) read(s *segment.Segment, rows segment.Selection) *vector.Vector {
	if isComputed(r.column) {
		r.stored.Reset(rows.Len())
		if ids := s.AppendIDs(r.stored.Words[:0], rows); r.column == catalog.Ctid {
			for i, id := range ids {
				ids[i] = ctidOf(id)
			}
		}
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
		case len(r.targets) == rows.Len() && slices.IsSorted(r.targets):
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

// match lists the rows that a patch has: their positions in it in sources, which ascend, and their indexes among rows
// in targets. It keeps the rows' IDs for the next patch, so the caller empties ids before the first.
func (r *columnReader) match(s *segment.Segment, rows segment.Selection, patch *segment.Segment) bool {
	r.targets, r.sources = r.targets[:0], r.sources[:0]
	within := overlap(patch, s, rows)
	if within.Len() == 0 {
		return false
	}
	found := func(target, source int32) {
		r.targets, r.sources = append(r.targets, target), append(r.sources, source)
	}
	if usesPlacement(s, rows) {
		patch.PlacedIn(s).Match(rows, func(target, source int32) { found(target, source+int32(within.Start)) })
		r.sortBySource()
		return len(r.targets) > 0
	}
	if len(r.ids) == 0 {
		r.ids = s.AppendIDs(r.ids, rows)
	}
	if s.IsShuffled() || 8*rows.Len() < within.Len() {
		for target, id := range r.ids {
			if source, ok := patch.Position(id); ok {
				found(int32(target), int32(source))
			}
		}
		r.sortBySource()
		return len(r.targets) > 0
	}
	target := 0
	for source := within.Start; source < within.End; source++ {
		id := patch.ID(source)
		for r.ids[target] < id && target+1 < len(r.ids) {
			target++
		}
		if r.ids[target] == id {
			found(int32(target), int32(source))
		}
	}
	return len(r.targets) > 0
}

func (r *columnReader) sortBySource() {
	if slices.IsSorted(r.sources) {
		return
	}
	r.pairs = r.pairs[:0]
	for i, source := range r.sources {
		r.pairs = append(r.pairs, int64(source)<<32|int64(r.targets[i]))
	}
	slices.Sort(r.pairs)
	for i, pair := range r.pairs {
		r.sources[i], r.targets[i] = int32(pair>>32), int32(pair)
	}
}
