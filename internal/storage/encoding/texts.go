package encoding

import (
	"slices"
	"unsafe"

	"qserver/internal/storage/cache"
	"qserver/internal/vector"
)

// Texts is a block of strings. Strings of one length have ends that are a Sequence, and so take no room for them.
//
//	Plain    Section of the Words of each string's end, their bytes
//	Symbols  the same, of the strings' codes in the column's SymbolTable
//	Zstd     Section of the ends, their bytes as pages
type Texts []byte

const textKinds Kinds = 1<<Plain | 1<<Symbols | 1<<Zstd

// TextPlan is how the strings of a column are to be encoded. The zero plan leaves them plain.
type TextPlan struct {
	trainer *trainer
	zstd    bool
}

const (
	// The sample for a symbol table is of pieces that are drawn evenly from all the bytes.
	symbolSampleBytes, pieceBytes = 24 << 10, 256
	// minZstdBytes is the mean length of the shortest strings for which a look-up may have to decompress a page.
	minZstdBytes = 96
	// maxSymbolsBytes is the mean length of the longest strings for which a symbol table is tried.
	maxSymbolsBytes = 4 << 10
)

// PlanTexts tries the encodings on a sample of some strings, of a total length. The caller closes the plan.
func PlanTexts(count, bytes int, text func(i int) string) (plan TextPlan) {
	// share is that of their bytes that the strings would take.
	share := 1.0
	if bytes/count <= maxSymbolsBytes {
		plan, share = planSymbols(count, bytes, text)
	}
	// zstd is several times slower to read, so it must be much smaller.
	if bytes/count >= minZstdBytes && zstdShare(count, text) < 0.8*share {
		plan.Close()
		return TextPlan{zstd: true}
	}
	return plan
}

func planSymbols(count, bytes int, text func(int) string) (plan TextPlan, share float64) {
	sample, sampled := sampleTexts(count, bytes, text)
	plan.trainer = trainers.Get().(*trainer)
	plan.trainer.train(sample)
	var coded []byte
	for _, piece := range sample {
		coded = plan.trainer.shorten(coded, piece)
	}
	share = float64(len(coded))/float64(sampled) + float64(len(plan.Symbols().Append(nil)))/float64(bytes)
	// A table suits its own sample a little better than the rest.
	if share > 0.85 {
		plan.Close()
		return TextPlan{}, 1
	}
	return plan, share
}

func sampleTexts(count, bytes int, text func(int) string) (sample [][]byte, sampled int) {
	room := make([]byte, 0, symbolSampleBytes+pieceBytes+maxSymbolBytes)
	wanted := min(bytes, symbolSampleBytes)
	// A prime stride visits every string before any comes again.
	const stride = 2_654_435_761
	for i := 0; len(room) < wanted && i < max(count, symbolSampleBytes); i++ {
		piece := text(i * stride % count)
		if len(piece) > pieceBytes {
			piece = piece[i*stride%(len(piece)/pieceBytes)*pieceBytes:][:pieceBytes]
		}
		if room = append(room, piece...); len(piece) > 0 {
			sample = append(sample, room[len(room)-len(piece):])
		}
	}
	return sample, max(len(room), 1)
}

// Symbols returns the table that a reader will need, or nil. It is good until Close.
func (p TextPlan) Symbols() *SymbolTable {
	if p.trainer == nil {
		return nil
	}
	return &p.trainer.table
}

// Close lets the plan's memory be used again.
func (p TextPlan) Close() {
	if p.trainer != nil {
		trainers.Put(p.trainer)
	}
}

// Texts appends Texts of at least one string.
func (e *Encoder) Texts(count int, text func(i int) string, plan TextPlan) {
	ends, size := resized(&e.words, count), 0
	for i := range ends {
		size += len(text(i))
		ends[i] = int64(size)
	}
	join := func(bytes []byte) []byte {
		bytes = slices.Grow(bytes, size+maxSymbolBytes)
		for i := range ends {
			bytes = append(bytes, text(i)...)
		}
		return bytes
	}
	switch {
	case plan.zstd:
		e.bytes = join(e.bytes[:0])
		e.beginTexts(Zstd, ends)
		e.pages(e.bytes)
	case plan.trainer == nil || !e.symbolTexts(join(e.bytes[:0]), ends, &plan.trainer.matcher):
		e.beginTexts(Plain, ends)
		e.Data = join(e.Data)
	}
}

func (e *Encoder) beginTexts(kind Kind, ends []int64) {
	e.begin(kind, len(ends))
	// The encoding of the ends is not one that a user would know the strings by.
	used := e.Used
	e.Section(func() { e.Integers(ends) })
	e.Used = used
}

// symbolTexts reports false, and appends nothing, if the table does not suit this block.
func (e *Encoder) symbolTexts(joined []byte, ends []int64, m *matcher) bool {
	// The codes follow the strings and their padding, in the same memory.
	codedEnds, all, start := resized(&e.places, len(ends)), joined[:len(joined)+maxSymbolBytes], int64(0)
	offset := len(all)
	for i, end := range ends {
		all = m.shorten(all, joined[start:end])
		codedEnds[i], start = int64(len(all)-offset), end
	}
	if e.bytes = all; len(all)-offset >= len(joined) {
		return false
	}
	e.beginTexts(Symbols, codedEnds)
	e.Data = append(e.Data, all[offset:]...)
	return true
}

// TextSource is what the blocks of a column need beside their own bytes.
type TextSource struct {
	Symbols *SymbolTable
	// Pages has a slot for each page of the block, or is nil if they are not to be kept.
	Pages []cache.Slot[[]byte]
}

type textBlock struct {
	kind  Kind
	ends  Words
	bytes []byte
}

func (t Texts) parse(rows Rows) (b textBlock) {
	kind, body := open(t, textKinds, rows)
	b.kind = kind
	b.ends, b.bytes = CutSection(body.data)
	return b
}

// offsets sets room[i] to where the block's string i begins, for a range of rows and the one after.
func (b *textBlock) offsets(room *scratch, rows Rows) {
	first := rows.first()
	from := max(first-1, 0)
	room[0] = 0
	b.ends.read(room[from+1:first+rows.span()+1], Rows{Start: from, End: first + rows.span()}, integerKinds)
}

// Width returns the total length of a range of strings, or a bound on it if they are coded by a table.
func (t Texts) Width(rows Rows) int {
	b, room := t.parse(rows), newScratch()
	defer room.free()
	b.offsets(room, rows)
	size := int(room[rows.first()+rows.span()] - room[rows.first()])
	if b.kind == Symbols {
		return size * maxSymbolBytes
	}
	return size
}

// Read appends the strings of some rows to a heap, and sets spans to their places in it.
func (t Texts) Read(spans []int64, heap []byte, rows Rows, source TextSource) []byte {
	b, room, more := t.parse(rows), newScratch(), newScratch()
	defer room.free()
	defer more.free()
	require(b.kind != Symbols || source.Symbols != nil)
	r := textReader{
		textBlock: b, heap: heap, symbols: source.Symbols, symbolEnds: (*symbolEnds)(unsafe.Pointer(more)),
		pages: pageReader{data: b.bytes, slots: source.Pages},
	}
	for done, stretch := range rows.stretches {
		b.offsets(room, stretch)
		r.readStretch(spans[done:][:stretch.len()], room, stretch)
	}
	return r.heap
}

// textReader is the state of one Read.
type textReader struct {
	textBlock
	heap       []byte
	symbols    *SymbolTable
	symbolEnds *symbolEnds
	pages      pageReader
}

func (r *textReader) readStretch(spans []int64, all *scratch, rows Rows) {
	offsets := all[rows.first():][:rows.span()+1]
	// Taking all of a range at once saves a mispredicted branch for each string, and copies little that is not wanted.
	const shortBytes = 64
	isShort := offsets[len(offsets)-1]-offsets[0] <= int64(shortBytes*rows.span())
	if rows.Rows != nil && (!isShort || 3*len(rows.Rows) < rows.span()) {
		for i, row := range rows.Rows {
			start := len(r.heap)
			r.appendStrings(all[row&rowMask:][:2:2], false)
			spans[i] = vector.Span(start, len(r.heap)-start)
		}
		return
	}
	r.appendStrings(offsets, true)
	// A fault makes one of these negative.
	faults := offsets[0] | (int64(len(r.heap)) - offsets[len(offsets)-1])
	for i, to := range offsets[1:] {
		faults |= to | (to - offsets[i])
		offsets[i] = vector.Span(int(offsets[i]), int(to-offsets[i]))
	}
	if require(faults >= 0); rows.Rows == nil {
		copy(spans, offsets)
	} else {
		pick(spans, (*[BlockRows]int64)(all[:]), rows)
	}
}

// appendStrings appends neighbouring strings to the heap. If asked,
// it turns their offsets in the block into those in the heap.
func (r *textReader) appendStrings(offsets []int64, moves bool) {
	from, to := offsets[0], offsets[len(offsets)-1]
	require(0 <= from && from <= to && (r.kind == Zstd || to <= int64(len(r.bytes))))
	shift := int64(len(r.heap)) - from
	if !moves {
		offsets = nil
	}
	switch r.kind {
	case Symbols:
		r.expand(from, to, offsets)
		return
	case Zstd:
		r.heap = r.pages.appendBytes(r.heap, int(from), int(to))
	default:
		r.heap = append(r.heap, r.bytes[from:to]...)
	}
	for i := range offsets {
		offsets[i] += shift
	}
}

// expand appends what some codes stand for, and turns some offsets among them into those in the heap.
func (r *textReader) expand(from, last int64, offsets []int64) {
	for more := true; more; more = from < last {
		size := int(last - from)
		if size > chunkBytes {
			size = wholeCodes(r.bytes[from:], chunkBytes)
		}
		start, to, ends, moved := int64(len(r.heap)), from+int64(size), r.symbolEnds, 0
		r.heap = r.symbols.expand(r.heap, r.bytes[from:to], ends)
		for ; moved < len(offsets) && offsets[moved] <= to; moved++ {
			offsets[moved] = start + int64(ends[(offsets[moved]-from)&chunkBytes])
		}
		from, offsets = to, offsets[moved:]
	}
}

// wholeCodes returns size, or one less if that would part an escape from its byte.
func wholeCodes(coded []byte, size int) int {
	escapes := 0
	for escapes < size && coded[size-1-escapes] == escape {
		escapes++
	}
	return size - escapes%2
}
