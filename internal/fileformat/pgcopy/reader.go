package pgcopy

import (
	"context"
	"errors"
	"io"
	"slices"

	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Source describes the data of a COPY FROM.
type Source struct {
	Options
	// Table is the name that messages show.
	Table   string
	Columns []Column
	Env     *types.Env
	// Workers is how many chunks may be parsed at once, and BatchRows how many records one holds.
	Workers, BatchRows int
	// DefaultValues returns a column's default for some number of rows. It is needed with Options.Default.
	DefaultValues func(column, rows int) (*vector.Vector, error)
	// OnSkip, if set, is told of each row that SkipBadRows drops.
	OnSkip func(line int64, column, value string)
}

// chunkBytes ends a chunk of long records early, which bounds the memory of those in flight.
const chunkBytes = 1 << 20

// Reader turns COPY data into batches. It reads, and calls the Source's
// functions, only on the goroutine that calls Next.
type Reader struct {
	source  Source
	input   *input
	scanner recordScanner
	started bool
	drained bool
	// paused says that no more is read until the rows of the queue have been returned.
	paused bool
	// queue has the chunks being parsed, oldest first.
	queue, free []*chunk
	// current is the chunk that Next last gave rows of, and kept those rows if they were not all.
	current *chunk
	kept    []int32
	view    *vector.Batch
	// lastBatch is the number of the first row that Next last gave.
	lastBatch int64
	lines     lineIndex
}

// NewReader returns a reader, which must be closed. If a read of the data gives no bytes and no error,
// the rows so far are returned before it is read again, so that a slow sender soon learns of a bad one.
func NewReader(ctx context.Context, data io.Reader, source Source) *Reader {
	in := &input{ctx: ctx, source: data}
	r := &Reader{source: source, input: in}
	if source.Format == Binary {
		r.scanner = &tupleScanner{input: in, columns: len(source.Columns)}
	} else {
		r.scanner = &lineScanner{input: in, options: &r.source.Options}
	}
	return r
}

// Next returns the next rows, which are good until the next call, or nil at the
// end. The rows before a bad one are returned before its error is.
func (r *Reader) Next() (*vector.Batch, error) {
	if !r.started {
		r.started = true
		if err := r.readHeader(); err != nil {
			return nil, err
		}
		r.input.mayPause = true
	}
	for {
		if r.current != nil {
			if r.current.failure != nil {
				return nil, r.current.failure
			}
			r.free, r.current = append(r.free, r.current), nil
		}
		r.paused = r.paused && len(r.queue) > 0
		for !r.drained && !r.paused && len(r.queue) <= 2*r.source.Workers {
			r.startChunk()
		}
		if len(r.queue) == 0 {
			return nil, nil
		}
		r.current = r.queue[0]
		r.queue = slices.Delete(r.queue, 0, 1)
		<-r.current.parsed
		if batch, err := r.finish(r.current); err != nil || batch.Rows > 0 {
			r.lastBatch = r.lines.rows
			for row := 0; err == nil && row < batch.Rows; row++ {
				r.lines.add(r.current.records[r.recordOf(row)].line)
			}
			return batch, err
		}
	}
}

func (r *Reader) recordOf(row int) int {
	if r.source.SkipBadRows {
		return int(r.kept[row])
	}
	return row
}

// AtRow adds to an error the line that a row came from. The rows are counted from 0, over all batches.
func (r *Reader) AtRow(err error, row int64) *pgerr.Error {
	if r.current != nil && row >= r.lastBatch {
		return r.current.atRecord(err, r.recordOf(int(row-r.lastBatch)))
	}
	// The text of earlier lines is gone.
	if line, known := r.lines.of(row); known {
		return pgerr.From(err).WithContext("COPY %s, line %d", r.source.Table, line)
	}
	return pgerr.From(err)
}

// Close waits for the chunks that are still being parsed.
func (r *Reader) Close() {
	for _, c := range r.queue {
		<-c.parsed
	}
	r.queue = nil
}

func (r *Reader) startChunk() {
	var c *chunk
	if last := len(r.free) - 1; last >= 0 {
		c, r.free = r.free[last], r.free[:last]
		c.reset()
	} else {
		c = newChunk(&r.source)
	}
	for !r.drained && !r.paused && len(c.records) < r.source.BatchRows && len(c.data) < chunkBytes {
		r.addRecord(c)
	}
	r.queue = append(r.queue, c)
	if r.source.Workers > 1 {
		go c.parse()
	} else {
		c.parse()
	}
}

func (r *Reader) addRecord(c *chunk) {
	text, err := r.scanner.next()
	if errors.Is(err, errPaused) {
		r.paused = true
		return
	}
	if err == nil {
		err = c.add(text, r.scanner.line())
	}
	r.drained = err != nil
	if r.drained && !errors.Is(err, io.EOF) {
		c.failure = c.atLine(err, r.scanner.line())
	}
}

// finish does what must happen in the order of the rows: it computes defaults and reports skipped rows.
func (r *Reader) finish(c *chunk) (*vector.Batch, error) {
	for column, rows := range c.defaults {
		rows = slices.DeleteFunc(rows, func(row int32) bool {
			return int(row) >= c.batch.Rows || (c.SkipBadRows && c.skipped[row] >= 0)
		})
		if len(rows) == 0 {
			continue
		}
		values, err := c.DefaultValues(column, len(rows))
		if err != nil {
			return nil, c.atRecord(err, int(rows[0]))
		}
		c.batch.Columns[column].Scatter(rows, values)
	}
	if !c.SkipBadRows {
		return c.batch, nil
	}
	r.kept = r.kept[:0]
	for row, column := range c.skipped[:c.batch.Rows] {
		if column < 0 {
			r.kept = append(r.kept, int32(row))
		} else if c.OnSkip != nil {
			c.OnSkip(c.records[row].line, c.Columns[column].Name, shorten(c.text(c.columnFields(column)[row])))
		}
	}
	if r.view == nil {
		r.view = vector.NewBatch(c.batch.Types())
	}
	r.view.Pick(c.batch, r.kept)
	return r.view.Flatten(), nil
}

func (r *Reader) readHeader() error {
	if tuples, isBinary := r.scanner.(*tupleScanner); isBinary {
		return tuples.readHeader()
	}
	if r.source.Header == NoHeader {
		return nil
	}
	c := newChunk(&r.source)
	r.addRecord(c)
	if len(c.records) == 0 {
		c.records = []record{{line: 1}}
	}
	c.seal()
	if c.failure != nil {
		return c.failure
	}
	if r.source.Header == MatchHeader {
		if err := c.matchHeader(); err != nil {
			return c.atRecord(err, 0)
		}
	}
	return nil
}

func (c *chunk) matchHeader() *pgerr.Error {
	start, end := c.records[0].text.bounds()
	fields, err := c.splitLine(nil, start, end)
	if err != nil {
		return err
	}
	if len(fields) != len(c.Columns) {
		return badFormat("wrong number of fields in header line: got %d, expected %d", len(fields), len(c.Columns))
	}
	for i, f := range fields {
		const mismatch = "column name mismatch in header line field %d: got %s, expected \"%s\""
		var name string
		switch f {
		case nullField:
			return badFormat(mismatch, i+1, `null value ("`+c.Null+`")`, c.Columns[i].Name)
		case defaultField:
			name = *c.Default
		default:
			name = c.text(f)
		}
		if name != c.Columns[i].Name {
			return badFormat(mismatch, i+1, `"`+name+`"`, c.Columns[i].Name)
		}
	}
	return nil
}
