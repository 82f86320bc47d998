package table

import (
	"context"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/segment"
	"qserver/internal/types/span"
	"qserver/internal/vector"
)

// Extent is what the summary of a segment or a patch tells of an integer, date or time column.
type Extent struct {
	span.Span
	HasNulls bool
	Rows     int
}

// Extents returns those of a column, with no look at any file. Values that were deleted or replaced count.
func (v *View) Extents(id catalog.ColumnID) (extents []Extent) {
	for _, s := range slices.Concat(v.layer.rows, v.layer.patches[id]) {
		extent := Extent{Rows: s.Rows}
		if stored := s.Column(id); stored != nil {
			extent.Low, extent.High = stored.Bounds()
			extent.HasNulls = stored.Nulls() > 0
		} else if missing := v.column(id).MissingValue(); missing.Null {
			extent.Span, extent.HasNulls = span.Span{Low: 1}, true
		} else {
			extent.Span = span.Span{Low: missing.Word, High: missing.Word}
		}
		extents = append(extents, extent)
	}
	return extents
}

// GatherFrom adds to a gatherer an integer, date or time column of the rows whose IDs are first or greater.
func (v *View) GatherFrom(ctx context.Context, first int64, id catalog.ColumnID, into *span.Gatherer) error {
	segments := v.layer.rows[v.segmentNumber(first):]
	if len(segments) == 0 {
		return nil
	}
	parts := make([]scanPart, len(segments))
	for i, s := range segments {
		parts[i] = scanPart{s, s.All()}
	}
	// Only the first segment can have older rows too. Unless it has been sorted, those come first.
	switch mixed := segments[0]; {
	case mixed.First >= first:
	case mixed.IsShuffled():
		var picker vector.Picker
		var kept []int32
		options := ScanOptions{Columns: []catalog.ColumnID{id, catalog.RowIDColumn}}
		err := v.scanOf(parts[:1], options).Each(ctx, func(rows *vector.Batch) error {
			kept = kept[:0]
			for row, rowID := range rows.Columns[1].Flatten().Words {
				if rowID >= first {
					kept = append(kept, int32(row))
				}
			}
			if len(kept) > 0 {
				Gather(picker.Pick(rows, kept).Columns[0], into)
			}
			return nil
		})
		if parts = parts[1:]; err != nil {
			return err
		}
	default:
		var newer segment.Selection
		if err := disk.Guard(func() { newer = mixed.Between(first, mixed.Last) }); err != nil {
			return err
		}
		if parts[0].rows = newer; newer.Len() == 0 {
			parts = parts[1:]
		}
	}
	return v.scanOf(parts, ScanOptions{Columns: []catalog.ColumnID{id}}).Each(ctx, func(rows *vector.Batch) error {
		Gather(rows.Columns[0], into)
		return nil
	})
}

// Gather adds integers, dates or times to a gatherer.
func Gather(values *vector.Vector, into *span.Gatherer) {
	flat := values.Flatten()
	into.Add(flat.Words[:flat.Len()], flat.Nulls)
}

// Each reads a whole scan on the calling goroutine.
func (s *Scan) Each(ctx context.Context, visit func(*vector.Batch) error) error {
	reader := s.NewReader()
	for morsel := range s.Morsels() {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		reader.Start(morsel)
		for {
			rows, err := reader.Next()
			if err != nil {
				return err
			}
			if rows == nil {
				break
			}
			if err := visit(rows); err != nil {
				return err
			}
		}
	}
	return nil
}
