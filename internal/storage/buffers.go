package storage

import (
	"cmp"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"sync/atomic"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/segment"
	"qserver/internal/storage/table"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// buffers holds what the running statement has written and is not yet in the
// transaction's layers. A buffer that fills a segment is encoded and saved by a
// goroutine of its own, while the statement fills the next. The results are
// taken in the order that they were started, and few may be under way at once.
type buffers struct {
	tables map[types.OID]*tableBuffers
	// bytes is the size of the buffers that are being filled.
	bytes   int
	flushes []*flush
	// isPooled says that the statement is counted in the store's bufferPool.
	isPooled bool
	// hasOverflowed says that the buffers of several tables have outgrown the statement's share.
	hasOverflowed bool
	// filled counts all the bytes that were ever added to a buffer.
	filled int
	// logs has what is to be added to the log of each roll-up.
	logs map[types.OID]*pendingEntries
	// packer has the small files that are not yet on the disk. They are by the time that settle returns.
	packer *disk.Packer
}

const (
	// maxBufferedBytes bounds a statement that writes to many tables, such as partitions.
	maxBufferedBytes = 64 << 20
	// crowdedFileBytes is the size of a buffer that is likely to give a segment worth a file, however well it packs.
	crowdedFileBytes = 32 << 10
	// crowdedTables is the number of tables that a transaction may keep small segments of in memory.
	crowdedTables = 64
	// minBufferedBytes is what a statement may buffer however many others do, lest its files be tiny.
	minBufferedBytes = 512 << 10
)

// bufferPool divides a number of bytes evenly among the statements that are writing many rows.
// None waits for its share, as it may hold locks that the others need: it writes smaller segments instead.
type bufferPool struct {
	bytes   int64
	writers atomic.Int64
}

// bufferShare returns the most bytes that the statement may now buffer.
func (tx *Transaction) bufferShare() int {
	pool := &tx.store.bufferPool
	if !tx.buffers.isPooled && tx.buffers.bytes > minBufferedBytes {
		tx.buffers.isPooled = true
		pool.writers.Add(1)
	}
	if !tx.buffers.isPooled || pool.bytes == 0 {
		return maxBufferedBytes
	}
	return int(min(max(pool.bytes/pool.writers.Load(), minBufferedBytes), maxBufferedBytes))
}

func (tx *Transaction) leaveBufferPool() {
	if tx.buffers.isPooled {
		tx.buffers.isPooled = false
		tx.store.bufferPool.writers.Add(-1)
	}
}

type tableBuffers struct {
	rows, updates *buffer
	// spare has the batches of finished flushes of rows.
	spare []*vector.Batch
}

// buffer is rows to append, or values to assign.
type buffer struct {
	relation *catalog.Relation
	columns  []catalog.ColumnID
	values   *vector.Batch
	// ids are the rows to assign to. Rows to append have none, and count from first.
	ids   []int64
	first int64
	// xid is the ID of the transaction, which the rows get as their xmin.
	xid uint64
	// bytes is the size of the values, and width that of their strings.
	bytes, width int
	// lastFilled is what buffers.filled was when this buffer last grew.
	lastFilled int
	// preview has the first previewed rows, for a statement that looks at its own writes.
	preview   table.Layer
	previewed int
}

// flush is a buffer on its way to a layer.
type flush struct {
	*buffer
	// done is nil for a small buffer, which is encoded at once.
	done  chan struct{}
	layer table.Layer
	file  *disk.File
	err   error
}

func (b *buffers) of(id types.OID) *tableBuffers {
	if b.tables == nil {
		b.tables = map[types.OID]*tableBuffers{}
	}
	if b.tables[id] == nil {
		b.tables[id] = new(tableBuffers)
	}
	return b.tables[id]
}

func newBuffer(relation *catalog.Relation, columns []catalog.ColumnID) *buffer {
	b := &buffer{relation: relation, columns: columns, values: new(vector.Batch)}
	for _, id := range columns {
		b.values.Columns = append(b.values.Columns, vector.New(relation.ColumnByID(id).Type))
	}
	return b
}

func (t *tableBuffers) newRowBuffer(relation *catalog.Relation) *buffer {
	b := &buffer{relation: relation, values: new(vector.Batch)}
	for _, column := range relation.StoredColumns() {
		b.columns = append(b.columns, column.ID)
	}
	if last := len(t.spare) - 1; last >= 0 {
		b.values, t.spare = t.spare[last], t.spare[:last]
		b.values.Reset(0)
		return b
	}
	for _, column := range relation.StoredColumns() {
		b.values.Columns = append(b.values.Columns, vector.New(column.Type))
	}
	return b
}

func (tx *Transaction) bufferRows(relation *catalog.Relation, rows *vector.Batch) {
	t := tx.buffers.of(relation.ID)
	for start := 0; start < rows.Rows; {
		if t.rows == nil {
			t.rows = t.newRowBuffer(relation)
			t.rows.xid = tx.assignXID()
			t.rows.first = provisional + tx.writes.tables.get(relation.ID).appended
		}
		end := min(rows.Rows, start+tx.store.limits.Rows-t.rows.values.Rows)
		tx.fill(&t.rows, sliceOf(rows, start, end))
		start = end
	}
}

func (tx *Transaction) bufferUpdates(
	relation *catalog.Relation, ids []int64, columns []catalog.ColumnID, values *vector.Batch,
) {
	t := tx.buffers.of(relation.ID)
	if t.updates != nil && !slices.Equal(t.updates.columns, columns) {
		tx.startFlush(&t.updates)
	}
	for start := 0; start < len(ids); {
		if t.updates == nil {
			t.updates = newBuffer(relation, slices.Clone(columns))
			t.updates.xid = tx.assignXID()
		}
		end := min(len(ids), start+tx.store.limits.Rows-len(t.updates.ids))
		t.updates.ids = append(t.updates.ids, ids[start:end]...)
		tx.fill(&t.updates, sliceOf(values, start, end))
		start = end
	}
}

func sliceOf(batch *vector.Batch, start, end int) *vector.Batch {
	if end-start == batch.Rows {
		return batch
	}
	part := vector.NewBatch(batch.Types())
	part.Slice(batch, start, end)
	return part
}

// fill adds to a buffer, and flushes what has grown too large.
func (tx *Transaction) fill(place **buffer, values *vector.Batch) {
	b := *place
	b.values.Append(values)
	before := b.bytes
	// Rows may share a string here, and yet each have a copy in the segment.
	b.width += values.Width()
	b.bytes = b.width
	for _, column := range b.values.Columns {
		b.bytes += 8 * (len(column.Words) + len(column.High))
	}
	tx.buffers.bytes += b.bytes - before
	tx.buffers.filled += b.bytes - before
	b.lastFilled = tx.buffers.filled
	if b.values.Rows >= tx.store.limits.Rows || b.bytes >= tx.store.limits.Bytes {
		tx.startFlush(place)
	}
	if share := tx.bufferShare(); tx.buffers.bytes > share {
		tx.buffers.hasOverflowed = tx.buffers.hasOverflowed || len(tx.buffers.tables) > 1
		tx.flushDownTo(share / 2)
		// Where memory is short, the statement does not fill one buffer while another is being saved.
		if share < tx.store.limits.Bytes {
			tx.finishFlushes(0)
			tx.buffers.dropSpares()
		}
	}
}

func (b *buffers) dropSpares() {
	for _, t := range b.tables {
		t.spare = nil
	}
}

// flushDownTo flushes buffers until no more than some bytes are left in them. Those that have not grown for a while
// go first, as a load in the order of its partitions is done with them, and then the largest.
func (tx *Transaction) flushDownTo(left int) {
	tx.buffers.dropSpares()
	var places []**buffer
	for _, t := range tx.buffers.tables {
		places = append(places, &t.rows, &t.updates)
	}
	places = slices.DeleteFunc(places, func(place **buffer) bool { return *place == nil })
	age := func(b *buffer) int { return (tx.buffers.filled - b.lastFilled) / left }
	slices.SortFunc(places, func(a, b **buffer) int {
		return cmp.Or(cmp.Compare(age(*b), age(*a)), cmp.Compare((*b).bytes, (*a).bytes))
	})
	for ; tx.buffers.bytes > left; places = places[1:] {
		tx.startFlush(places[0])
	}
}

// encode returns the segment of the buffer's rows from start on.
func (b *buffer) encode(start int) *segment.Segment {
	values, xmin := sliceOf(b.values, start, b.values.Rows), int64(uint32(b.xid))
	if b.ids == nil {
		return segment.New(b.first+int64(start), b.columns, values).WithConstant(catalog.XminColumn, xmin)
	}
	return table.NewPatch(b.ids[start:], b.columns, values).WithConstant(catalog.XminColumn, xmin)
}

func (b *buffer) layerOf(s *segment.Segment) table.Layer {
	if b.ids == nil {
		return table.Appending(s)
	}
	return table.Assigning(s)
}

// startFlush takes a buffer from its place, if there is one, and starts to make a layer of it.
func (tx *Transaction) startFlush(place **buffer) {
	if *place == nil {
		return
	}
	f := &flush{buffer: *place}
	*place, tx.buffers.bytes = nil, tx.buffers.bytes-f.bytes
	if f.ids == nil {
		w := tx.writes.tables.get(f.relation.ID)
		w.appended += int64(f.values.Rows)
		tx.writes.tables.set(f.relation.ID, w)
	}
	tx.finishFlushes(min(runtime.GOMAXPROCS(0), maxFlushes) - 1)
	tx.buffers.flushes = append(tx.buffers.flushes, f)
	if !tx.store.limits.DeservesFile(f.values.Rows, f.bytes) && (!tx.isCrowded() || f.bytes < crowdedFileBytes) {
		f.layer = f.layerOf(f.encode(0))
		return
	}
	// A statement that has looked at its writes will look again, and need not wait for the file to do so.
	if f.previewed > 0 {
		f.extendPreview()
	}
	f.done = make(chan struct{})
	go f.save(tx.packer())
}

// limits says which of the statement's segments go to files.
func (tx *Transaction) limits() table.Limits {
	limits := tx.store.limits
	limits.SparesMemory = tx.isCrowded()
	return limits
}

// isCrowded reports whether small segments go to files too, lest those of thousands of partitions stay in memory.
func (tx *Transaction) isCrowded() bool {
	return tx.buffers.hasOverflowed || len(tx.buffers.tables) > crowdedTables ||
		tx.writes.tables.entries.Len() > crowdedTables
}

func (tx *Transaction) packer() *disk.Packer {
	if tx.buffers.packer == nil {
		tx.buffers.packer = tx.store.folder.NewPacker(tx.store.folder.RequireSpace)
	}
	return tx.buffers.packer
}

const maxFlushes = 4

func (f *flush) save(packer *disk.Packer) {
	defer close(f.done)
	defer catchPanic(&f.err)
	s := f.encode(0)
	if f.ids == nil {
		s = s.WithIndexes(table.Keys(f.relation))
	}
	if s, f.file, f.err = s.SaveWith(packer.Create); f.err == nil {
		f.layer = f.layerOf(s)
	}
}

// catchPanic is deferred in storage's own goroutines, where a bug would otherwise end the server.
func catchPanic(err *error) {
	if recovered := recover(); recovered != nil {
		*err = pgerr.New(pgerr.InternalError, "%v", recovered).WithDetail("%s", debug.Stack())
	}
}

// takeFlush waits for the oldest flush.
func (tx *Transaction) takeFlush() *flush {
	f := tx.buffers.flushes[0]
	tx.buffers.flushes = slices.Delete(tx.buffers.flushes, 0, 1)
	if f.done != nil {
		<-f.done
	}
	if f.file != nil {
		tx.files = append(tx.files, f.file)
	}
	return f
}

// finishFlushes adds the oldest flushes to the transaction's layers, until no more than some are left.
func (tx *Transaction) finishFlushes(left int) {
	for len(tx.buffers.flushes) > left {
		f := tx.takeFlush()
		tx.writes.failure = cmp.Or(tx.writes.failure, f.err)
		if tx.writes.failure != nil {
			continue
		}
		w := tx.writes.tables.get(f.relation.ID)
		if f.done == nil {
			save := func(s *segment.Segment) (*segment.Segment, error) {
				return saverWith(tx.packer().Create, &tx.files)(s)
			}
			w.layer, tx.writes.failure = w.layer.Merge(f.layer).Spilled(tx.limits(), f.relation, save)
		} else {
			w.layer = w.layer.Merge(f.layer)
		}
		if tx.writes.failure == nil {
			tx.writes.tables.set(f.relation.ID, w)
		}
		// With many tables, spare batches would add up.
		if t := tx.buffers.tables[f.relation.ID]; t != nil && f.ids == nil && len(tx.buffers.tables) == 1 {
			t.spare = append(t.spare, f.values)
		}
	}
}

// flushTable moves a table's buffers into its layer. An error is left in writes.failure.
func (tx *Transaction) flushTable(id types.OID) {
	if t := tx.buffers.tables[id]; t != nil {
		tx.startFlush(&t.rows)
		tx.startFlush(&t.updates)
		tx.finishFlushes(0)
		delete(tx.buffers.tables, id)
	}
}

// settle is flushTable for every table.
func (tx *Transaction) settle() {
	tx.bufferLogs()
	tx.leaveBufferPool()
	if len(tx.buffers.tables) == 0 && tx.buffers.packer == nil {
		return
	}
	for _, id := range slices.Sorted(maps.Keys(tx.buffers.tables)) {
		tx.startFlush(&tx.buffers.tables[id].rows)
		tx.startFlush(&tx.buffers.tables[id].updates)
	}
	tx.finishFlushes(0)
	clear(tx.buffers.tables)
	if packer := tx.buffers.packer; packer != nil && tx.writes.failure == nil {
		tx.writes.failure = packer.Flush()
	}
	tx.buffers.packer, tx.buffers.hasOverflowed = nil, false
}

func (tx *Transaction) abandonBuffers() {
	for len(tx.buffers.flushes) > 0 {
		tx.takeFlush()
	}
	tx.leaveBufferPool()
	tx.buffers = buffers{}
}

func (b *buffer) extendPreview() {
	switch {
	case b.previewed == b.values.Rows:
		return
	case b.values.Rows-b.previewed < vector.BatchRows/4:
		b.preview = b.preview.Merge(b.layerOf(b.encode(b.previewed)))
	default:
		// A buffer holds few pieces this large, so merging them would cost more than it saves.
		b.preview = b.preview.Overlay(b.layerOf(b.encode(b.previewed)))
	}
	b.previewed = b.values.Rows
}

// preview returns what is buffered for a table as a layer, which goes on top of the transaction's.
func (tx *Transaction) preview(id types.OID) (layer table.Layer) {
	t := tx.buffers.tables[id]
	if t == nil {
		return layer
	}
	if slices.ContainsFunc(tx.buffers.flushes, func(f *flush) bool {
		return f.relation.ID == id && f.previewed < f.values.Rows
	}) {
		tx.finishFlushes(0)
	}
	for _, f := range tx.buffers.flushes {
		if f.relation.ID == id {
			layer = layer.Overlay(f.preview)
		}
	}
	for _, b := range [...]*buffer{t.rows, t.updates} {
		if b != nil {
			b.extendPreview()
			layer = layer.Overlay(b.preview)
		}
	}
	return layer
}
