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
	// Predicates all hold for each row that is read. If they fix a key, its index is used.
	Predicates []filter.Predicate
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
	// bounds has the start of each morsel, and then the table's end.
	bounds []place
	// key and probes are set if the scan is a look-up, which has one morsel.
	key    []catalog.ColumnID
	probes []*vector.Vector
	// arrivals has a slot for each segment, if any must be put back in insertion order.
	arrivals []cache.Slot[[]int32]
}

// place is a row of one of a table's segments.
type place struct{ segment, row int }

// Scan prepares a scan.
func (v *View) Scan(options ScanOptions) *Scan {
	options.BatchRows = min(cmp.Or(options.BatchRows, vector.BatchRows), vector.BatchRows)
	s := &Scan{view: v, options: options}
	if s.key, s.probes = v.fixedKey(options.Predicates); s.key != nil {
		return s
	}
	if options.InsertionOrder && slices.ContainsFunc(v.layer.rows, (*segment.Segment).IsShuffled) {
		s.arrivals = make([]cache.Slot[[]int32], len(v.layer.rows))
	}
	filled := morselRows
	for i, rows := range v.layer.rows {
		for row := 0; row < rows.Rows; row += morselRows {
			size := min(morselRows, rows.Rows-row)
			if filled += size; filled > morselRows {
				s.bounds, filled = append(s.bounds, place{i, row}), size
			}
		}
	}
	s.bounds = append(s.bounds, place{segment: len(v.layer.rows)})
	return s
}

// Morsels returns the number of morsels.
func (s *Scan) Morsels() int {
	if s.key != nil {
		return 1
	}
	return len(s.bounds) - 1
}

// Reader reads morsels for one goroutine, a block at a time. It rules a block out
// by its summaries if it can, narrows a selection by the deletes and each
// condition in turn, and only then decodes the wanted columns of the rows left.
type Reader struct {
	scan    *Scan
	columns []*columnReader
	tests   []*test
	batch   vector.Batch

	next, end place
	// candidates are the rows that a look-up has yet to try, once looked is set.
	candidates []int64
	looked     bool

	segment *segment.Segment
	// passed are the rows of the present block that passed, of which given were returned.
	passed segment.Selection
	given  int

	room []int32
	live liveFilter
	// unshuffled is made when a scan in insertion order first meets a shuffled segment.
	unshuffled *unshuffler
}

// test is the condition on one column, with its record so far.
type test struct {
	*segment.Condition
	reader         *columnReader
	tried, removed float64
}

// NewReader returns a reader that is at no morsel.
func (s *Scan) NewReader() *Reader {
	r := &Reader{scan: s, looked: true, batch: vector.Batch{Columns: make([]*vector.Vector, len(s.options.Columns))}}
	for _, id := range s.options.Columns {
		r.columns = append(r.columns, s.view.newColumnReader(id))
	}
	predicates := s.options.Predicates
	for i, first := range predicates {
		if slices.ContainsFunc(predicates[:i], func(p filter.Predicate) bool { return p.Column == first.Column }) {
			continue
		}
		var onColumn []*filter.Predicate
		for j := i; j < len(predicates); j++ {
			if predicates[j].Column == first.Column {
				onColumn = append(onColumn, &predicates[j])
			}
		}
		reader := s.view.newColumnReader(first.Column)
		r.tests = append(r.tests, &test{Condition: segment.NewCondition(reader.column.Type, onColumn), reader: reader})
	}
	return r
}

// Detach lets go of the scan, and of all that the reader has seen of its rows.
func (r *Reader) Detach() {
	r.scan, r.segment, r.unshuffled = nil, nil, nil
	for _, column := range r.columns {
		column.detach()
	}
	for _, t := range r.tests {
		t.reader.detach()
		t.Forget()
	}
}

// Attach gives a detached reader a scan of the same relation, with the same options. The values of their comparisons may have changed.
func (r *Reader) Attach(s *Scan) {
	r.scan = s
	for _, column := range r.columns {
		column.attach(s.view)
	}
	for _, t := range r.tests {
		t.reader.attach(s.view)
		t.Replan()
	}
}

// Start moves to the first row of a morsel.
func (r *Reader) Start(morsel int) {
	r.passed, r.given = segment.Selection{}, 0
	if r.unshuffled != nil {
		r.unshuffled.stop()
	}
	if r.scan.key != nil {
		r.looked = false
		return
	}
	r.next, r.end = r.scan.bounds[morsel], r.scan.bounds[morsel+1]
	// The tests that have removed the most rows for their cost go first.
	slices.SortStableFunc(r.tests, func(a, b *test) int { return cmp.Compare(b.worth(), a.worth()) })
}

func (t *test) worth() float64 { return (t.removed + 1) / (t.tried + 2) / t.Cost() }

// Next returns the morsel's next rows, at least one, or nil at its end. They are good until the next call.
func (r *Reader) Next() (batch *vector.Batch, err error) {
	err = disk.Guard(func() { batch = r.nextBatch() })
	return batch, err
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
		r.passed, r.given = r.keep(rows), 0
	}
	rows := r.passed.Slice(r.given, min(r.given+r.scan.options.BatchRows, r.passed.Len()))
	r.given += rows.Len()
	r.batch.Rows = rows.Len()
	for i, column := range r.columns {
		r.batch.Columns[i] = column.read(r.segment, rows)
	}
	return &r.batch
}

// nextBlock moves to the next block, and returns its rows. A block of wide, patched rows is taken in parts.
func (r *Reader) nextBlock() segment.Selection {
	if r.scan.key != nil {
		return r.nextCandidates()
	}
	if r.next == r.end {
		return segment.Selection{}
	}
	r.segment = r.scan.view.layer.rows[r.next.segment]
	blockEnd := (r.next.row/segment.BlockRows + 1) * segment.BlockRows
	rows := segment.Selection{Start: r.next.row, End: min(blockEnd, r.segment.Rows)}
	for _, column := range r.columns {
		rows = column.narrowed(r.segment, rows)
	}
	for _, t := range r.tests {
		rows = t.reader.narrowed(r.segment, rows)
	}
	if r.next.row = rows.End; rows.End == r.segment.Rows {
		r.next = place{segment: r.next.segment + 1}
	}
	r.makeRoom(rows.Len())
	return rows
}

func (r *Reader) nextCandidates() (rows segment.Selection) {
	if !r.looked {
		r.candidates, r.looked = r.candidates[:0], true
		for _, match := range r.scan.view.candidates(r.scan.key, r.scan.probes) {
			r.candidates = append(r.candidates, match.ID)
		}
		r.candidates = slices.Compact(r.candidates)
		r.makeRoom(len(r.candidates))
	}
	if len(r.candidates) > 0 {
		r.segment, rows = r.scan.view.locate(r.candidates, r.room)
		r.candidates = r.candidates[rows.Len():]
	}
	return rows
}

func (r *Reader) makeRoom(rows int) {
	if len(r.room) < rows {
		r.room = make([]int32, rows)
	}
}

// keep returns those of some rows of a block that are live and pass every test.
func (r *Reader) keep(rows segment.Selection) segment.Selection {
	for _, t := range r.tests {
		if stored := t.reader.asStored(r.segment, rows); stored != nil && !t.MayPass(stored, rows.Start/segment.BlockRows) {
			return segment.Selection{}
		}
	}
	if r.scan.key == nil {
		rows = r.live.keep(r.scan.view.layer.deleted, r.segment, rows, r.room)
	}
	for _, t := range r.tests {
		tried := rows.Len()
		if tried == 0 {
			break
		}
		if stored := t.reader.asStored(r.segment, rows); stored != nil {
			rows = t.Keep(stored, rows, r.room)
		} else {
			rows = t.KeepDecoded(func(left segment.Selection) *vector.Vector { return t.reader.read(r.segment, left) }, rows, r.room)
		}
		t.tried += float64(tried)
		t.removed += float64(tried - rows.Len())
	}
	return rows
}
