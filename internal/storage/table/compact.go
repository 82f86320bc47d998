package table

import (
	"cmp"
	"context"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/segment"
	"qserver/internal/vector"
)

// Run carries out the plan. The layer has the same rows as the view.
func (c *Compaction) Run(ctx context.Context, save Saver) (compacted Layer, err error) {
	unfolded := map[catalog.ColumnID][]*segment.Segment{}
	damage := disk.Guard(func() {
		for _, step := range c.steps {
			step = c.spareRewrite(step)
			made := make([]*segment.Segment, 1)
			if step.rewrite {
				made, err = c.rewrite(ctx, step, save)
			} else {
				made[0], err = c.finish(c.fold(step.pieces[0]), step, save)
				c.keepPatches(step.pieces[0], unfolded)
			}
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return
			}
			compacted.rows = append(compacted.rows, made...)
		}
	})
	compacted.patches = map[catalog.ColumnID][]*segment.Segment{}
	for id, patches := range unfolded {
		compacted.patches[id] = joinPatches(patches)
	}
	if !c.deleted.IsEmpty() {
		compacted.deleted = append(compacted.deleted, newDeletion(c.deleted))
	}
	return compacted, cmp.Or(damage, err)
}

// finish saves a segment with its indexes, unless it is small enough to stay in the record.
func (c *Compaction) finish(s *segment.Segment, step step, save Saver) (*segment.Segment, error) {
	// Rows that were in a file stay out of memory, however few they are.
	wasInFile := slices.ContainsFunc(step.pieces, func(p *piece) bool { return p.inFile })
	size, inFiles := s.Size()
	if inFiles == 0 && !c.limits.DeservesFile(s.Rows, size) && (!wasInFile || !isWorthStowing(s)) {
		return s, nil
	}
	if s = s.WithIndexes(c.keys); step.indexes && c.lacksIndexes(s) {
		s = s.WithSortedIndexes(c.sortKeys)
	}
	return save(s)
}

// fold returns a piece with the patches applied to those of its columns that have many.
func (c *Compaction) fold(p *piece) *segment.Segment {
	s := p.Segment
	for _, id := range p.folded {
		s = s.WithColumn(id, c.view.newColumnReader(id).read(p.Segment, p.All()))
	}
	return s
}

// keepPatches adds, for each column of a piece that was not folded, one patch of the values assigned in it.
func (c *Compaction) keepPatches(p *piece, kept map[catalog.ColumnID][]*segment.Segment) {
	for _, column := range c.view.keptColumns() {
		var ids []int64
		values, decoder := vector.New(column.Type), segment.NewDecoder(column.Type)
		for _, patch := range c.view.layer.patches[column.ID] {
			if rows := overlap(patch, p.Segment, p.All()); rows.Len() > 0 && !p.folds(column.ID) {
				ids = patch.AppendIDs(ids, rows)
				values.Append(decoder.Read(patch.Column(column.ID), rows))
			}
		}
		if len(ids) > 0 {
			batch := &vector.Batch{Columns: []*vector.Vector{values}, Rows: len(ids)}
			kept[column.ID] = append(kept[column.ID], NewPatch(ids, []catalog.ColumnID{column.ID}, batch))
		}
	}
}

// joinPatches merges neighbouring patches of different rows, so that a scan has few to ask.
func joinPatches(patches []*segment.Segment) (joined []*segment.Segment) {
	for len(patches) > 0 {
		count := 1
		for count < len(patches) && countRows(patches[:count+1]) <= mergeMaxRows {
			count++
		}
		ids, values := segment.Decode(patches[:count])
		joined, patches = append(joined, NewPatch(ids, patches[0].ColumnIDs(), values)), patches[count:]
	}
	return joined
}
