package table

import (
	"cmp"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/storage/cache"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/filter"
	"qserver/internal/storage/segment"
	"qserver/internal/vector"
)

// ScanOptions says what a scan reads.
type ScanOptions struct {
	// Columns may include catalog.RowIDColumn. Those of Predicates need not be among them.
	Columns []catalog.ColumnID
	// Predicates all hold for each row that is read.
	Predicates []filter.Predicate
	// Index has the columns of an index by which the predicates may find the rows. It changes no result, nor the order.
	Index []catalog.ColumnID
	// Interrupt, unless nil, is called in the course of long searches of an index, which its error ends.
	Interrupt func() error
	// BatchRows is the most rows in a batch; 0 means vector.BatchRows.
	BatchRows int
	// InsertionOrder gives the rows in the order of their IDs. Without it, they come as they are stored.
	InsertionOrder bool
}

// morselRows is small enough to share work evenly, and large enough that handing it out costs nothing.
const morselRows = 16 * segment.BlockRows

// Scan is a table cut into morsels, which are numbered in the order of their rows.
type Scan struct {
	view    *View
	options ScanOptions
	// parts are the rows to be tested, in order. bounds has the start of each morsel, and then the end.
	parts  []scanPart
	bounds []place
	// arrivals has a slot for each part, if any must be put back in insertion order.
	arrivals []cache.Slot[[]int32]
	// damage is what kept an index from being searched. The one morsel then fails with it.
	damage error
}

// scanPart is at least one row of a segment.
type scanPart struct {
	*segment.Segment
	rows segment.Selection
}

// place is a row of a part, counted among its rows.
type place struct{ part, row int }

// Scan prepares a scan.
func (v *View) Scan(options ScanOptions) (s *Scan) {
	if damage := disk.Guard(func() { s = v.planScan(options) }); damage != nil {
		return &Scan{view: v, options: options, bounds: make([]place, 2), damage: damage}
	}
	return s
}

func (v *View) planScan(options ScanOptions) *Scan { return v.scanOf(v.partsToTest(options), options) }

func (v *View) scanOf(parts []scanPart, options ScanOptions) *Scan {
	options.BatchRows = min(cmp.Or(options.BatchRows, vector.BatchRows), vector.BatchRows)
	s := &Scan{view: v, options: options, parts: parts}
	if options.InsertionOrder && slices.ContainsFunc(s.parts, scanPart.IsShuffled) {
		s.arrivals = make([]cache.Slot[[]int32], len(s.parts))
	}
	// There is always a morsel, whose reader counts the blocks that no part has.
	s.bounds = make([]place, 1, 2)
	filled := 0
	for i, part := range s.parts {
		for row := 0; row < part.rows.Len(); row += morselRows {
			size := min(morselRows, part.rows.Len()-row)
			if filled += size; filled > morselRows {
				s.bounds, filled = append(s.bounds, place{i, row}), size
			}
		}
	}
	s.bounds = append(s.bounds, place{part: len(s.parts)})
	return s
}

// Morsels returns the number of morsels, which is 0 only for a table with no rows.
func (s *Scan) Morsels() int { return (len(s.bounds) - 1) * vector.Bit(len(s.view.layer.rows) > 0) }

// BlockCounts is the blocks of rows that a reader has looked into, and those that summaries and indexes spared it.
type BlockCounts struct{ Read, Skipped int64 }

func (v *View) blocks() (count int64) {
	for _, s := range v.layer.rows {
		count += int64((s.Rows + segment.BlockRows - 1) / segment.BlockRows)
	}
	return count
}

// Reader reads morsels for one goroutine, a block at a time.
// It decodes the wanted columns only for the rows that pass its filter.
type Reader struct {
	scan    *Scan
	columns []*columnReader
	filter  rowFilter
	batch   vector.Batch

	next, end place
	segment   *segment.Segment
	// passed are the rows of the present block that passed, of which given were returned.
	passed segment.Selection
	given  int
	// hasFirstMorsel says that this reader counts the blocks that are in no morsel.
	hasFirstMorsel bool
	// unshuffled is made when a scan in insertion order first meets a shuffled segment.
	unshuffled *unshuffler
}

// NewReader returns a reader that is at no morsel.
func (s *Scan) NewReader() *Reader {
	r := &Reader{scan: s, filter: s.view.newRowFilter(s.options.Predicates)}
	r.batch.Columns = make([]*vector.Vector, len(s.options.Columns))
	for _, id := range s.options.Columns {
		r.columns = append(r.columns, s.view.newColumnReader(id))
	}
	return r
}

// Detach lets go of the scan, and of all that the reader has seen of its rows.
func (r *Reader) Detach() {
	r.scan, r.segment, r.unshuffled, r.hasFirstMorsel = nil, nil, nil, false
	for _, column := range r.columns {
		column.detach()
	}
	r.filter.detach()
}

// Attach gives a detached reader a scan of the same relation, with the same options.
// The values of their comparisons may have changed.
func (r *Reader) Attach(s *Scan) {
	r.scan = s
	for _, column := range r.columns {
		column.attach(s.view)
	}
	r.filter.attach(s.view)
}

// Start moves to the first row of a morsel.
func (r *Reader) Start(morsel int) {
	r.passed, r.given = segment.Selection{}, 0
	if r.unshuffled != nil {
		r.unshuffled.stop()
	}
	r.next, r.end = r.scan.bounds[morsel], r.scan.bounds[morsel+1]
	r.hasFirstMorsel = r.hasFirstMorsel || morsel == 0
	r.filter.reorder()
}

// Blocks counts the blocks so far. The counts of a scan's readers add up.
func (r *Reader) Blocks() BlockCounts {
	counts := r.filter.blocks
	if r.hasFirstMorsel {
		counts.Skipped += r.scan.view.blocks()
		for _, part := range r.scan.parts {
			for rows := part.rows; rows.Len() > 0; rows = after(rows, firstBlock(rows)) {
				counts.Skipped--
			}
		}
	}
	return counts
}

// Next returns the morsel's next rows, at least one, or nil at its end. They are good until the next call.
func (r *Reader) Next() (batch *vector.Batch, err error) {
	err = disk.Guard(func() { batch = r.nextBatch() })
	return batch, cmp.Or(err, r.scan.damage)
}

func (r *Reader) nextBatch() *vector.Batch {
	for r.given == r.passed.Len() {
		if r.scan.arrivals != nil {
			if batch := r.nextUnshuffled(); batch != nil {
				return batch
			}
		}
		rows := r.nextBlock()
		if rows.Len() == 0 {
			return nil
		}
		r.passed, r.given = r.filter.keep(r.segment, rows), 0
	}
	rows := r.passed.Slice(r.given, min(r.given+r.scan.options.BatchRows, r.passed.Len()))
	r.given += rows.Len()
	r.batch.Rows = rows.Len()
	for i, column := range r.columns {
		r.batch.Columns[i] = column.read(r.segment, rows)
	}
	return &r.batch
}

// nextBlock moves to the next block, and returns its rows to be tested.
// A block of wide, patched rows is taken in parts.
func (r *Reader) nextBlock() segment.Selection {
	if r.next == r.end {
		return segment.Selection{}
	}
	part := &r.scan.parts[r.next.part]
	end := part.rows.Len()
	if r.end.part == r.next.part {
		end = r.end.row
	}
	r.segment = part.Segment
	rows := r.filter.narrowed(r.segment, firstBlock(part.rows.Slice(r.next.row, end)))
	for _, column := range r.columns {
		rows = column.narrowed(r.segment, rows)
	}
	if r.next.row += rows.Len(); r.next.row == part.rows.Len() {
		r.next = place{part: r.next.part + 1}
	}
	return rows
}

// firstBlock returns those of some rows that are in the block of the first. If they are neighbours, that is a range.
func firstBlock(rows segment.Selection) segment.Selection {
	end := min((rows.Start/segment.BlockRows+1)*segment.BlockRows, rows.End)
	if rows.Rows == nil {
		return segment.Selection{Start: rows.Start, End: end}
	}
	count, _ := slices.BinarySearch(rows.Rows, int32(end))
	if rows = rows.Slice(0, count); rows.End-rows.Start == count {
		rows.Rows = nil
	}
	return rows
}

// after returns the rows that follow the first ones.
func after(rows, first segment.Selection) segment.Selection {
	if first.Len() == rows.Len() {
		return segment.Selection{}
	}
	return rows.Slice(first.Len(), rows.Len())
}
