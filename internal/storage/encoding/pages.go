package encoding

import (
	"sync"

	"github.com/klauspost/compress/zstd"

	"qserver/internal/storage/cache"
)

// pageBytes is how much of a block's strings is compressed at once. It weighs
// the repeats that zstd can find against the time that it takes to read one row.
const pageBytes = 32 << 10

// Pages returns the number of pages in a block of Zstd whose strings have a total length.
func Pages(bytes int) int { return (bytes + pageBytes - 1) / pageBytes }

// The options are fixed and valid, so making these cannot fail. Blocks have checksums of their own.
var (
	compressors = sync.Pool{New: func() any {
		compressor, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
			zstd.WithWindowSize(pageBytes), zstd.WithEncoderCRC(false), zstd.WithAllLitEntropyCompression(true))
		return compressor
	}}
	decompressors = sync.Pool{New: func() any {
		decompressor, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(2*pageBytes))
		return decompressor
	}}
)

// pages appends a Section for each page of some bytes.
func (e *Encoder) pages(bytes []byte) {
	compressor := compressors.Get().(*zstd.Encoder)
	defer compressors.Put(compressor)
	for start := 0; start < len(bytes); start += pageBytes {
		e.Section(func() { e.Data = compressor.EncodeAll(bytes[start:min(start+pageBytes, len(bytes))], e.Data) })
	}
}

// zstdShare returns the share of their bytes that two pages of some strings take when compressed.
func zstdShare(count int, text func(int) string) float64 {
	var sample []byte
	for page, i := 1, 0; page <= 2; page, i = page+1, max(i, count/2) {
		for ; i < count && len(sample) < page*pageBytes; i++ {
			next := text(i)
			sample = append(sample, next[:min(len(next), page*pageBytes-len(sample))]...)
		}
	}
	var e Encoder
	e.pages(sample)
	return float64(len(e.Data)+1) / float64(len(sample)+1)
}

// pageReader reads the pages of a block from the first to the last.
type pageReader struct {
	// data begins with the page numbered next. page is the one before that.
	data  []byte
	next  int
	page  []byte
	slots []cache.Slot[[]byte]
}

// appendBytes appends the block's bytes from one offset up to another.
func (r *pageReader) appendBytes(heap []byte, from, to int) []byte {
	for from < to {
		r.turnTo(from / pageBytes)
		require(from%pageBytes < len(r.page))
		part := r.page[from%pageBytes:]
		part = part[:min(len(part), to-from)]
		heap, from = append(heap, part...), from+len(part)
	}
	return heap
}

func (r *pageReader) turnTo(number int) {
	if number < r.next {
		require(number == r.next-1)
		return
	}
	var compressed []byte
	for ; r.next <= number; r.next++ {
		compressed, r.data = CutSection(r.data)
	}
	if number >= len(r.slots) {
		r.page = decompress(compressed)
		return
	}
	r.page = *r.slots[number].Get(func() (*[]byte, int) {
		page := decompress(compressed)
		return &page, cap(page)
	})
}

func decompress(compressed []byte) []byte {
	decompressor := decompressors.Get().(*zstd.Decoder)
	page, err := decompressor.DecodeAll(compressed, nil)
	decompressors.Put(decompressor)
	require(err == nil)
	return page
}
