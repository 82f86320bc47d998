package table

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/segment"
	"qserver/internal/vector/radix"
)

// Effort says how much writing a compaction may do for how little gain.
type Effort struct {
	// Each figure is the number of rows or bytes that it would write to be rid of one.
	perDeletedRow, perPatchedRow, perWastedByte int
	// packs merges all segments that fit together, whatever their sizes.
	packs bool
	// rewrites leaves no segment as it is, and sorts even the smallest table.
	rewrites bool
	// defers leaves sorting and the building of sorted indexes for later.
	defers bool
}

// The efforts: while a table is being written, once it rests, for VACUUM, and for CLUSTER.
var (
	Busy     = Effort{perDeletedRow: 2, perPatchedRow: 16, perWastedByte: 2}
	Idle     = Effort{perDeletedRow: 8, perPatchedRow: 4096, perWastedByte: 2}
	Thorough = Effort{perDeletedRow: segment.MaxRows, perPatchedRow: segment.MaxRows, perWastedByte: 8, packs: true}
	Complete = Effort{packs: true, rewrites: true}
)

// Deferring returns the effort without the work that only makes queries faster.
func (e Effort) Deferring() Effort {
	e.defers = true
	return e
}

// AtLeastIdle returns Idle in place of Busy.
func (e Effort) AtLeastIdle() Effort {
	if e.perDeletedRow == Busy.perDeletedRow {
		return Idle
	}
	return e
}

// Layout is the order and the sorted indexes that a table's segments should have.
type Layout struct {
	// ClusterKey is nil for a table that stays in the order of arrival.
	ClusterKey []catalog.ColumnID
	SortKeys   [][]catalog.ColumnID
	// Declared has the directions of the index that CLUSTER named, unless they are all ascending with NULLs last.
	Declared []radix.Direction
}

// LayoutOf returns the layout that a catalog declares for a table.
func LayoutOf(objects *catalog.Catalog, relation *catalog.Relation) Layout {
	layout := Layout{ClusterKey: objects.ClusterKey(relation)}
	for _, key := range objects.SortKeys(relation) {
		layout.SortKeys = append(layout.SortKeys, key.Columns)
	}
	if index := objects.ClusteredIndex(relation.ID); index != nil && len(index.Terms) == len(layout.ClusterKey) {
		layout.Declared = declaredDirections(index)
	}
	return layout
}

func declaredDirections(index *catalog.Index) (directions []radix.Direction) {
	for _, term := range index.Terms {
		directions = append(directions, radix.Direction{Descending: term.Descending, NullsFirst: term.NullsFirst})
	}
	if !slices.ContainsFunc(directions, func(d radix.Direction) bool { return d.Descending || d.NullsFirst }) {
		return nil
	}
	return directions
}

const (
	// PlansPerTable is the most plans that sorting a whole table takes. Each writes the table's whole record.
	PlansPerTable = 16
	// maxSegmentFiles is the most files that a segment's columns may be spread over.
	maxSegmentFiles = 16
	// maxIndexedPatches is the number of patched values that an indexed column may have before it is folded as if the
	// table were at rest. No stored index has them, so each search by the index must look through them too.
	maxIndexedPatches = 4096
)

// Compaction is a plan to hold the same rows, with the same IDs, in fewer pieces and in the table's layout.
//
// A group of neighbouring segments is rewritten whole if they are small, hold much that is dead, or are out of the
// clustering key's order. Any other keeps its files, and only the columns with many patches, and the indexes that
// it lacks, are written anew. Only neighbours are merged, so segments always cover ascending ranges of IDs.
//
// A plan sorts and indexes only so many rows. That bounds the time for which other tables wait, the work that a stop
// throws away, and the disk that old and new files take together.
type Compaction struct {
	view   *View
	limits Limits
	effort Effort
	// capacity is the size of a full segment of this table.
	capacity       bulk
	clusterKey     []catalog.ColumnID
	declared       []radix.Direction
	keys, sortKeys [][]*catalog.Column
	deleted        *roaring64.Bitmap
	steps          []step
	// arranged counts the rows that the plan sorts or indexes. It takes no more once they reach the allowance.
	arranged, allowance int
	unfinished          bool
}

type step struct {
	pieces  []*piece
	rewrite bool
	// sorts has a rewrite put the rows in the clustering key's order. Otherwise they keep theirs.
	sorts bool
	// indexes has the step store the sorted indexes.
	indexes bool
}

// piece is a segment, with what the plan needs to know about it.
type piece struct {
	*segment.Segment
	// live is the size of the rows that are not deleted.
	live bulk
	// width is the length of all its strings, and grown the part of that which it was not made with.
	width, grown int
	inFile, dead bool
	// sorted says that it is in the clustering key's order as stored, and rekeyed that the key has patches in it.
	sorted, rekeyed bool
	// folded are the columns that have enough patches to be written anew.
	folded []catalog.ColumnID
}

// PlanCompaction plans to compact the view. It reads no file of a table without patches.
func (v *View) PlanCompaction(limits Limits, layout Layout, effort Effort) (*Compaction, error) {
	c := &Compaction{
		view: v, limits: limits, effort: effort, capacity: limits.capacity(layout.ClusterKey != nil),
		clusterKey: layout.ClusterKey, declared: layout.Declared, keys: Keys(v.relation), deleted: v.layer.Deleted(),
	}
	for _, key := range layout.SortKeys {
		c.sortKeys = append(c.sortKeys, columnsOf(v.relation, key))
	}
	switch rows := int(countRows(v.layer.rows)); {
	case effort.rewrites:
		c.allowance = rows + 1
	case !effort.defers:
		c.allowance = max(limits.capacity(true).rows*3/4, rows/PlansPerTable)
	}
	return c, disk.Guard(func() {
		thresholds := c.foldThresholds()
		pieces := make([]*piece, len(v.layer.rows))
		for i, s := range v.layer.rows {
			pieces[i] = c.measure(s, thresholds)
		}
		for len(pieces) > 0 {
			count := c.groupSize(pieces, c.capacity)
			c.planGroup(pieces[:count], count < len(pieces))
			pieces = pieces[count:]
		}
	})
}

// Arranged returns the number of rows that the plan sorts or indexes.
func (c *Compaction) Arranged() int { return c.arranged }

// IsUnfinished reports whether sorting or indexing is left for another plan. It is final once this one has run.
func (c *Compaction) IsUnfinished() bool { return c.unfinished }

// foldThresholds returns, for each column with patches, the rows that may be written to be rid of one.
func (c *Compaction) foldThresholds() map[catalog.ColumnID]int {
	thresholds := map[catalog.ColumnID]int{}
	for id := range c.view.layer.patches {
		thresholds[id] = c.effort.perPatchedRow
	}
	for _, column := range slices.Concat(slices.Concat(c.keys, c.sortKeys)...) {
		if countRows(c.view.layer.patches[column.ID]) > maxIndexedPatches {
			thresholds[column.ID] = max(c.effort.perPatchedRow, Idle.perPatchedRow)
		}
	}
	return thresholds
}

func (c *Compaction) measure(s *segment.Segment, foldThresholds map[catalog.ColumnID]int) *piece {
	s = s.Only(func(id catalog.ColumnID) bool { return c.view.relation.ColumnByID(id) != nil })
	deleted := int(c.deleted.Rank(uint64(s.Last)) - c.deleted.Rank(uint64(s.First-1)))
	size, inFiles := s.Size()
	p := &piece{Segment: s, inFile: inFiles > 0}
	p.sorted = c.clusterKey != nil && slices.Equal(s.ClusterKey(), c.clusterKey)
	p.dead = c.effort.rewrites || deleted*c.effort.perDeletedRow >= s.Rows || c.wastesFiles(s, inFiles)
	for _, column := range c.view.keptColumns() {
		c.measureColumn(p, column, foldThresholds[column.ID])
	}
	// What is in memory is written out with each checkpoint in any case.
	p.dead = p.dead || (!p.inFile && (deleted > 0 || len(p.folded) > 0 || c.limits.isUnsaved(s)))
	if keys := c.view.relation.Keys; !p.sorted && len(keys) == 1 && slices.Equal(keys[0].Columns, c.clusterKey) {
		// Once the rows are in its order, the key needs no hash index.
		size, _ = s.WithIndexes(nil).Size()
	}
	live := s.Rows - deleted
	p.live = bulk{rows: live, stored: size * live / s.Rows, bytes: max(size, p.width) * live / s.Rows}
	return p
}

func (c *Compaction) measureColumn(p *piece, column *catalog.Column, foldThreshold int) {
	patched, reader := 0, columnReader{column: column, patches: c.view.layer.patches[column.ID]}
	for _, patch := range reader.patches {
		patched += overlap(patch, p.Segment, p.All()).Len()
	}
	patchedWidth := reader.patchedWidth(p.Segment, p.All())
	stored, grown := p.Column(column.ID), patchedWidth
	if stored == nil && column.Type.HasHeap() {
		grown += len(column.MissingValue().Bytes) * p.Rows
	}
	width := grown + stored.Width(p.All())
	p.width, p.grown = p.width+width, p.grown+grown
	p.rekeyed = p.rekeyed || (patched > 0 && slices.Contains(c.clusterKey, column.ID))
	// Patches that are kept are kept in memory, so wide ones are folded however few they are.
	if patched*foldThreshold >= p.Rows || patchedWidth > c.limits.Bytes/32 {
		p.folded = append(p.folded, column.ID)
		// A column is folded whole, in memory. Only a rewrite can cut a segment that has outgrown that.
		p.dead = p.dead || width > 2*c.capacity.bytes
	}
}

func (c *Compaction) wastesFiles(s *segment.Segment, used int) bool {
	files, total := s.Files(), 0
	for _, file := range files {
		total += file.Size()
	}
	framing := 1024 * (len(files) + len(c.view.keptColumns()) + len(c.keys))
	return len(files) > maxSegmentFiles || (total-used-framing)*c.effort.perWastedByte > total
}

func total(pieces []*piece) (sum bulk) {
	for _, p := range pieces {
		sum = sum.plus(p.live)
	}
	return sum
}

// groupSize returns how many of the first pieces may be merged: small ones that fit in one segment together.
func (c *Compaction) groupSize(pieces []*piece, capacity bulk) int {
	small := capacity.scaled(1, 2)
	switch {
	case c.clusterKey != nil && c.effort.packs:
		small = capacity.plus(bulk{1, 1, 1})
	case c.clusterKey != nil && capacity == c.capacity:
		// Long runs of each series are the point of clustering, so segments are filled further.
		small = capacity.scaled(3, 4)
	}
	var sum bulk
	for i, p := range pieces {
		if sum = sum.plus(p.live); !p.live.isUnder(small) || !sum.fits(capacity) {
			return max(i, 1)
		}
	}
	return len(pieces)
}

// planGroup merges a group from the first piece that is not too large for those after it. A sealed group gains no more.
func (c *Compaction) planGroup(group []*piece, sealed bool) {
	for len(group) > 0 {
		next := c.firstStep(group, sealed)
		if next.sorts || c.onlyIndexes(next) {
			if c.arranged >= c.allowance {
				c.planDeferred(next.pieces)
				group = group[len(next.pieces):]
				continue
			}
			c.arranged += total(next.pieces).rows
		}
		c.steps, group = append(c.steps, next), group[len(next.pieces):]
	}
}

func (c *Compaction) firstStep(group []*piece, sealed bool) step {
	leader := group[0]
	outOfOrder := c.clusterKey != nil && (!leader.sorted || slices.ContainsFunc(c.clusterKey, leader.folds))
	needsSort := outOfOrder && c.deservesSort(group[:1])
	if !leader.dead && !needsSort && !c.merges(group, sealed) {
		return step{pieces: group[:1], indexes: true}
	}
	if leader.sorted && !leader.rekeyed && !c.effort.rewrites && !c.merges(group, sealed) {
		// It sheds its dead rows, and needs no sort for that.
		return step{pieces: group[:1], rewrite: true, indexes: true}
	}
	return step{pieces: group, rewrite: true, sorts: c.deservesSort(group), indexes: true}
}

func (p *piece) folds(id catalog.ColumnID) bool { return slices.Contains(p.folded, id) }

// deservesSort is false for a few rows. They gain nothing by it, and their order would change under the user's eyes.
func (c *Compaction) deservesSort(pieces []*piece) bool {
	sum := total(pieces)
	return c.clusterKey != nil && (c.effort.rewrites || c.limits.DeservesFile(sum.rows, sum.stored))
}

// merges reports whether the first of a group is to be merged with the rest.
func (c *Compaction) merges(group []*piece, sealed bool) bool {
	leader, rest := group[0], total(group[1:]).rows
	switch {
	case len(group) == 1:
		return false
	case c.effort.packs || !leader.inFile:
		return true
	case !leader.sorted:
		return leader.live.rows <= 2*rest
	case sealed:
		return leader.live.rows <= 4*rest
	}
	// Sorted segments form tiers, each three times the last. A row is then written about five times on its way to a
	// full segment, and a search meets about five that are not full.
	return 2*leader.live.rows <= rest
}

// lacksIndexes reports whether a segment's sorted indexes are not those of the table. A small one needs none,
// since a search can sort its rows at little cost.
func (c *Compaction) lacksIndexes(s *segment.Segment) bool {
	size, _ := s.Size()
	return c.limits.DeservesFile(s.Rows, size) && !s.HasSortedIndexes(c.sortKeys)
}

// onlyIndexes reports whether a step keeps its segment, and changes the sorted indexes of that.
func (c *Compaction) onlyIndexes(s step) bool {
	return s.indexes && !s.rewrite && s.pieces[0].inFile && c.lacksIndexes(s.pieces[0].Segment)
}

// planDeferred does for some pieces only what a table with no layout would get, and undoes no sort.
func (c *Compaction) planDeferred(pieces []*piece) {
	c.unfinished = true
	for len(pieces) > 0 {
		group := pieces[:c.groupSize(pieces, c.limits.capacity(false))]
		if i := slices.IndexFunc(group, func(p *piece) bool { return p.sorted }); i >= 0 {
			group = group[:max(i, 1)]
		}
		next := step{pieces: group[:1]}
		if group[0].dead || c.merges(group, false) {
			next = step{pieces: group, rewrite: true}
		}
		c.steps, pieces = append(c.steps, next), pieces[len(next.pieces):]
	}
}

// ChangesFiles reports whether the plan would write or free a file. If not, it only shortens the log.
func (c *Compaction) ChangesFiles() bool {
	kept := 0
	for _, step := range c.steps {
		first, sum := step.pieces[0], total(step.pieces)
		switch {
		case !step.rewrite:
			if c.onlyIndexes(step) || (first.inFile && (len(first.folded) > 0 || !first.HasIndexes(c.keys))) {
				return true
			}
			kept += len(first.Files())
		case step.sorts || c.limits.DeservesFile(sum.rows, sum.stored):
			return true
		}
	}
	return kept < len(c.view.layer.Files())
}
