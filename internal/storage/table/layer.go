// Package table makes a table of segments: rows, patches over them and bitmaps
// of deleted rows. It scans, looks up and compacts them, and knows nothing of
// transactions.
package table

import (
	"maps"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/segment"
	"qserver/internal/vector"
)

// Layer is a change to a table: rows added, values assigned and rows deleted. A
// table is the change from nothing, so one type serves for a statement's
// writes, a transaction's, a commit's record and the committed table.
//
// A Layer never changes. Patches and deletes name rows by ID, so they stay true
// however the rows beneath are rearranged. Adding a layer merges small pieces
// as a counter carries digits, so n one-row changes leave O(log n) pieces, and
// each row is copied O(log n) times.
type Layer struct {
	// rows cover ascending ranges of IDs, and IDs ascend in the order of insertion.
	rows []*segment.Segment
	// patches has, for each column, segments of that column alone. The last to have a row wins.
	patches map[catalog.ColumnID][]*segment.Segment
	deleted []deletion
}

// Appending returns the layer that adds a segment's rows.
func Appending(rows *segment.Segment) Layer { return Layer{rows: []*segment.Segment{rows}} }

// Assigning returns the layer that gives the rows with a segment's IDs its values.
func Assigning(values *segment.Segment) Layer {
	patches := map[catalog.ColumnID][]*segment.Segment{}
	for _, id := range values.ColumnIDs() {
		patches[id] = []*segment.Segment{values.Only(func(other catalog.ColumnID) bool { return other == id })}
	}
	return Layer{patches: patches}
}

// Deleting returns the layer that deletes some rows. The bitmap must not change again.
func Deleting(ids *roaring64.Bitmap) Layer { return Layer{deleted: []deletion{newDeletion(ids)}} }

// NewPatch makes a segment of values for rows in any order. Of two for one row, the later counts.
func NewPatch(ids []int64, columns []catalog.ColumnID, values *vector.Batch) *segment.Segment {
	if isAscending(ids) {
		return segment.NewSparse(ids, columns, values)
	}
	var sorted []int64
	order := segment.OrderOf(ids)
	kept := order[:0]
	for i, row := range order {
		if i+1 == len(order) || ids[order[i+1]] != ids[row] {
			kept, sorted = append(kept, row), append(sorted, ids[row])
		}
	}
	picked := vector.NewBatch(values.Types())
	picked.Pick(values, kept)
	return segment.NewSparse(sorted, columns, picked)
}

func isAscending(ids []int64) bool {
	for i := 1; i < len(ids); i++ {
		if ids[i-1] >= ids[i] {
			return false
		}
	}
	return true
}

// Segments returns those of the rows that the layer adds. The caller must not change the list.
func (l Layer) Segments() []*segment.Segment { return l.rows }

// IsEmpty reports whether the layer changes nothing.
func (l Layer) IsEmpty() bool { return len(l.rows)+len(l.patches)+len(l.deleted) == 0 }

// Merge returns the effect of l and then newer, with small pieces merged.
func (l Layer) Merge(newer Layer) Layer {
	return l.combine(newer, pushSegment, pushBitmap)
}

// Overlay is Merge that leaves small pieces as they are, for a layer that is soon thrown away.
func (l Layer) Overlay(newer Layer) Layer {
	return l.combine(newer, push[*segment.Segment], push[deletion])
}

func (l Layer) combine(newer Layer, segments pusher[*segment.Segment], bitmaps pusher[deletion]) Layer {
	if l.IsEmpty() {
		return newer
	}
	l.rows, l.deleted = segments.pushAll(l.rows, newer.rows), bitmaps.pushAll(l.deleted, newer.deleted)
	if len(newer.patches) > 0 {
		patches := maps.Clone(newer.patches)
		maps.Copy(patches, l.patches)
		for id, added := range newer.patches {
			patches[id] = segments.pushAll(l.patches[id], added)
		}
		l.patches = patches
	}
	return l
}

// pusher adds an item to a stack, and may merge it with those beneath.
type pusher[T any] func(stack []T, added T) []T

// pushAll leaves the given stack as it is.
func (p pusher[T]) pushAll(stack, added []T) []T {
	stack = slices.Clip(stack)
	for _, item := range added {
		stack = p(stack, item)
	}
	return stack
}

func push[T any](stack []T, added T) []T { return append(stack, added) }

// Commits wait for merges, so these keep each to a few milliseconds. Compaction does the larger ones.
const (
	mergeWidth    = 4
	mergeMaxRows  = 16 << 10
	mergeMaxBytes = 1 << 20
)

func pushSegment(stack []*segment.Segment, added *segment.Segment) []*segment.Segment {
	stack = append(stack, added)
	for len(stack) >= mergeWidth && shouldMerge(stack[len(stack)-mergeWidth:]) {
		bottom := len(stack) - mergeWidth
		ids, values := segment.Decode(stack[bottom:])
		stack = append(stack[:bottom], NewPatch(ids, added.ColumnIDs(), values))
	}
	return stack
}

func shouldMerge(top []*segment.Segment) bool {
	rows, bytes := 0, 0
	for _, s := range top {
		rows += s.Rows
	}
	if rows > mergeMaxRows || 2*top[0].Rows > rows {
		return false
	}
	for _, s := range top {
		size, inFiles := s.Size()
		if bytes += size; inFiles > 0 || s.IsShuffled() || !s.SameColumns(top[0]) {
			return false
		}
	}
	return bytes <= mergeMaxBytes
}

func pushBitmap(stack []deletion, added deletion) []deletion {
	for len(stack) > 0 && stack[len(stack)-1].GetCardinality() <= 2*added.GetCardinality() {
		stack, added = slices.Clip(stack[:len(stack)-1]), newDeletion(union(stack[len(stack)-1], added))
	}
	return append(stack, added)
}

// union returns a new bitmap, and leaves the others as they are, since readers share them.
func union(deletions ...deletion) *roaring64.Bitmap {
	all := roaring64.New()
	for _, d := range deletions {
		all.Or(d.Bitmap)
	}
	return all
}

// mapSegments returns the layer with each segment replaced.
func (l Layer) mapSegments(replace func(*segment.Segment) *segment.Segment) Layer {
	replaceAll := func(segments []*segment.Segment) []*segment.Segment {
		replaced := slices.Clone(segments)
		for i, s := range segments {
			replaced[i] = replace(s)
		}
		return replaced
	}
	l.rows, l.patches = replaceAll(l.rows), maps.Clone(l.patches)
	for id, patches := range l.patches {
		l.patches[id] = replaceAll(patches)
	}
	return l
}

// Renumbered returns the layer with shift added to each row ID that is from or greater. It runs under disk.Guard.
func (l Layer) Renumbered(from, shift int64) Layer {
	l = l.mapSegments(func(s *segment.Segment) *segment.Segment { return s.Renumbered(from, shift) })
	if !slices.ContainsFunc(l.deleted, func(d deletion) bool { return int64(d.Maximum()) >= from }) {
		return l
	}
	renumbered := roaring64.New()
	for ids := l.Deleted().Iterator(); ids.HasNext(); {
		id := int64(ids.Next())
		if id >= from {
			id += shift
		}
		renumbered.Add(uint64(id))
	}
	l.deleted = []deletion{newDeletion(renumbered)}
	return l
}

// Deleted returns the IDs of the deleted rows, in a new bitmap.
func (l Layer) Deleted() *roaring64.Bitmap { return union(l.deleted...) }

// Assigned returns the IDs of the rows patched in the chosen columns, in a new bitmap. It runs under disk.Guard.
func (l Layer) Assigned(chosen func(catalog.ColumnID) bool) *roaring64.Bitmap {
	assigned := roaring64.New()
	var ids []int64
	for id, patches := range l.patches {
		if !chosen(id) {
			continue
		}
		for _, patch := range patches {
			ids = patch.AppendIDs(ids[:0], patch.All())
			AddIDs(assigned, ids)
		}
	}
	return assigned
}

// AddIDs adds row IDs to a bitmap.
func AddIDs(bitmap *roaring64.Bitmap, ids []int64) {
	if len(ids) > 2 && ids[len(ids)-1]-ids[0] < int64(len(ids)) && isAscending(ids) {
		bitmap.AddRange(uint64(ids[0]), uint64(ids[len(ids)-1])+1)
		return
	}
	for _, id := range ids {
		bitmap.Add(uint64(id))
	}
}

// Files returns the files that the layer reads, by ID.
func (l Layer) Files() map[int64]*disk.File {
	files := map[int64]*disk.File{}
	l.mapSegments(func(s *segment.Segment) *segment.Segment {
		for _, file := range s.Files() {
			files[file.ID] = file
		}
		return s
	})
	return files
}

// Touched returns the number of rows added, and of values and rows changed.
func (l Layer) Touched() (count int64) {
	for id, patches := range l.patches {
		if id != catalog.XminColumn {
			count += countRows(patches)
		}
	}
	return count + countRows(l.rows) + l.countDeleted()
}

// LiveRows returns the number of rows that a whole table has.
func (l Layer) LiveRows() int64 { return max(countRows(l.rows)-l.countDeleted(), 0) }

func countRows(segments []*segment.Segment) (count int64) {
	for _, s := range segments {
		count += int64(s.Rows)
	}
	return count
}

func (l Layer) countDeleted() (count int64) {
	for _, bitmap := range l.deleted {
		count += int64(bitmap.GetCardinality())
	}
	return count
}
