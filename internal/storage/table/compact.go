package table

import (
	"cmp"
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/segment"
	"qserver/internal/vector"
)

// Effort says how much writing a compaction may do for how little gain. Each
// figure is the number of rows or bytes that it would write to be rid of one.
type Effort struct {
	perDeletedRow, perPatchedRow, perWastedByte int
	// perMergedRow keeps a small addition from rewriting the larger segment before it.
	perMergedRow int
}

// The efforts: while a table is being written, once it rests, and for VACUUM.
var (
	Busy     = Effort{perDeletedRow: 2, perPatchedRow: 16, perWastedByte: 2, perMergedRow: 2}
	Idle     = Effort{perDeletedRow: 8, perPatchedRow: 4096, perWastedByte: 2, perMergedRow: 2}
	Thorough = Effort{perDeletedRow: segment.MaxRows, perPatchedRow: segment.MaxRows, perWastedByte: 8, perMergedRow: segment.MaxRows}
)

// maxSegmentFiles is the most files that a segment's columns may be spread over.
const maxSegmentFiles = 16

// Compaction is a plan to hold the same rows, with the same IDs and order, in
// fewer pieces. A group of segments is rewritten whole if they are small, or
// hold much that is dead. Any other keeps its files, and only the columns
// with many patches are written anew.
type Compaction struct {
	view    *View
	limits  Limits
	effort  Effort
	keys    [][]*catalog.Column
	deleted *roaring64.Bitmap
	steps   []step
}

type step struct {
	pieces  []*piece
	rewrite bool
}

// piece is a segment, with what the plan needs to know about it.
type piece struct {
	*segment.Segment
	live, bytes  int
	inFile, dead bool
	// folded are the columns that have enough patches to be written anew.
	folded []catalog.ColumnID
}

// PlanCompaction plans to compact the view.
func (v *View) PlanCompaction(limits Limits, effort Effort) (*Compaction, error) {
	c := &Compaction{view: v, limits: limits, effort: effort, keys: Keys(v.relation), deleted: v.layer.Deleted()}
	return c, disk.Guard(func() {
		var group []*piece
		for _, s := range v.layer.rows {
			next := c.measure(s)
			if len(group) > 0 && !c.joins(group, next) {
				c.planGroup(group)
				group = nil
			}
			group = append(group, next)
		}
		c.planGroup(group)
	})
}

func (c *Compaction) measure(s *segment.Segment) *piece {
	s = s.Only(func(id catalog.ColumnID) bool { return c.view.relation.ColumnByID(id) != nil })
	deleted := int(c.deleted.Rank(uint64(s.Last)) - c.deleted.Rank(uint64(s.First-1)))
	size, inFiles := s.Size()
	p := &piece{Segment: s, live: s.Rows - deleted, inFile: inFiles > 0}
	p.bytes = size / s.Rows * p.live
	p.dead = deleted*c.effort.perDeletedRow >= s.Rows || c.wastesFiles(s, inFiles)
	width := 0
	for _, column := range c.view.relation.StoredColumns() {
		patched, reader := 0, columnReader{column: column, patches: c.view.layer.patches[column.ID]}
		for _, patch := range c.view.layer.patches[column.ID] {
			patched += patch.Between(s.First, s.Last).Len()
		}
		// Patches that are kept are kept in memory, so wide ones are folded however few they are.
		patchedWidth := reader.patchedWidth(s, s.All())
		if patched*c.effort.perPatchedRow >= s.Rows || patchedWidth > c.limits.Bytes/32 ||
			(patched > 0 && c.view.relation.IsInKey(column.ID)) {
			p.folded = append(p.folded, column.ID)
		}
		if patched > 0 || 2*p.live < c.limits.Rows {
			columnWidth := patchedWidth + s.Column(column.ID).Width(s.All())
			// A column is folded whole, in memory. Only a rewrite can cut a segment that has outgrown that.
			p.dead = p.dead || (columnWidth > 2*c.limits.Bytes && slices.Contains(p.folded, column.ID))
			width += columnWidth
		}
	}
	p.bytes = max(p.bytes, width/s.Rows*p.live)
	// What is in memory is written out with each checkpoint in any case.
	p.dead = p.dead || (!p.inFile && (deleted > 0 || len(p.folded) > 0 || c.limits.isUnsaved(s)))
	return p
}

func (c *Compaction) wastesFiles(s *segment.Segment, used int) bool {
	files, total := s.Files(), 0
	for _, file := range files {
		total += len(file.Data())
	}
	framing := 1024 * (len(files) + len(c.view.relation.StoredColumns()) + len(c.keys))
	return len(files) > maxSegmentFiles || (total-used-framing)*c.effort.perWastedByte > total
}

func totals(pieces []*piece) (rows, bytes int) {
	for _, p := range pieces {
		rows, bytes = rows+p.live, bytes+p.bytes
	}
	return rows, bytes
}

// joins reports whether a piece may be merged with those before it.
func (c *Compaction) joins(group []*piece, next *piece) bool {
	isSmall := func(p *piece) bool { return 2*p.live < c.limits.Rows && 2*p.bytes < c.limits.Bytes }
	rows, bytes := totals(group)
	return isSmall(group[0]) && isSmall(next) && rows+next.live <= c.limits.Rows && bytes+next.bytes <= c.limits.Bytes
}

func (c *Compaction) planGroup(group []*piece) {
	for len(group) > 0 {
		leader := group[0]
		rest, _ := totals(group[1:])
		if leader.dead || (len(group) > 1 && (!leader.inFile || leader.live <= rest*c.effort.perMergedRow)) {
			c.steps = append(c.steps, step{pieces: group, rewrite: true})
			return
		}
		c.steps, group = append(c.steps, step{pieces: group[:1]}), group[1:]
	}
}

// ChangesFiles reports whether the plan would write or free a file. If not, it only shortens the log.
func (c *Compaction) ChangesFiles() bool {
	kept := 0
	for _, step := range c.steps {
		first := step.pieces[0]
		switch {
		case !step.rewrite:
			if first.inFile && (len(first.folded) > 0 || !first.HasIndexes(c.keys)) {
				return true
			}
			kept += len(first.Files())
		case c.limits.DeservesFile(totals(step.pieces)):
			return true
		}
	}
	return kept < len(c.view.layer.Files())
}

// Run carries out the plan. The layer has the same rows as the view.
func (c *Compaction) Run(ctx context.Context, save Saver) (compacted Layer, err error) {
	unfolded := map[catalog.ColumnID][]*segment.Segment{}
	damage := disk.Guard(func() {
		for _, step := range c.steps {
			made := make([]*segment.Segment, 1)
			if step.rewrite {
				made, err = c.rewrite(ctx, step.pieces, save)
			} else {
				made[0], err = c.fold(step.pieces[0], save)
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

// rewrite returns the live rows of several segments as one, or as more if updates have made them very wide.
func (c *Compaction) rewrite(ctx context.Context, pieces []*piece, save Saver) (made []*segment.Segment, _ error) {
	source := c.view.layer
	source.rows = nil
	for _, p := range pieces {
		if p.live > 0 {
			source.rows = append(source.rows, p.Segment)
		}
	}
	c.deleted.RemoveRange(uint64(pieces[0].First), uint64(pieces[len(pieces)-1].Last)+1)
	var columns []catalog.ColumnID
	values := new(vector.Batch)
	for _, column := range c.view.relation.StoredColumns() {
		columns, values.Columns = append(columns, column.ID), append(values.Columns, vector.New(column.Type))
	}
	var (
		ids    []int64
		width  int
		cutter vector.Cutter
	)
	endSegment := func() error {
		s, err := c.finish(segment.NewSparse(ids, columns, values), save)
		made, ids, width = append(made, s), nil, 0
		values.Reset(0)
		return cmp.Or(err, ctx.Err())
	}
	options := ScanOptions{Columns: append(slices.Clone(columns), catalog.RowIDColumn)}
	err := NewView(c.view.relation, source).Each(options, func(batch *vector.Batch) (bool, error) {
		for rows := cutter.First(batch); rows != nil; rows = cutter.Next() {
			if width > c.limits.Bytes+c.limits.Bytes/2 {
				if err := endSegment(); err != nil {
					return false, err
				}
			}
			values.Append(rows)
			ids, width = append(ids, rows.Columns[len(columns)].Words...), width+rows.Width()
		}
		return true, nil
	})
	if err == nil && len(ids) > 0 {
		err = endSegment()
	}
	return made, err
}

func (c *Compaction) finish(s *segment.Segment, save Saver) (*segment.Segment, error) {
	if size, inFiles := s.Size(); inFiles == 0 && !c.limits.DeservesFile(s.Rows, size) {
		return s, nil
	}
	return save(s.WithIndexes(c.keys))
}

// fold writes anew the columns of a piece that have many patches, and the indexes that it lacks.
func (c *Compaction) fold(p *piece, save Saver) (*segment.Segment, error) {
	s := p.Segment
	for _, id := range p.folded {
		s = s.WithColumn(id, c.view.newColumnReader(id).read(p.Segment, p.All()))
	}
	return c.finish(s, save)
}

// keepPatches adds, for each column of a piece that was not folded, one patch of the values assigned in it.
func (c *Compaction) keepPatches(p *piece, kept map[catalog.ColumnID][]*segment.Segment) {
	for _, column := range c.view.relation.StoredColumns() {
		var ids []int64
		values, decoder := vector.New(column.Type), segment.NewDecoder(column.Type)
		for _, patch := range c.view.layer.patches[column.ID] {
			if rows := patch.Between(p.First, p.Last); rows.Len() > 0 && !slices.Contains(p.folded, column.ID) {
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
