package segment

import (
	"math/bits"
	"sync/atomic"

	"qserver/internal/storage/cache"
	"qserver/internal/storage/encoding"
	"qserver/internal/vector"
)

// expansion keeps a block of Symbols decoded if scans keep coming back to it. Searching
// such strings is about as quick as decoding them, so that nearly halves those scans.
type expansion struct {
	slot cache.Slot[expanded]
	// misses counts the scans that did not find it.
	misses atomic.Uint32
}

type expanded struct {
	spans []int64
	heap  []byte
}

// readExpanded reports false if some rows of one block are not worth reading from the cache.
func (d *Decoder) readExpanded(texts encoding.Texts, rows encoding.Rows, c *Column, directory *directory) bool {
	number := rows.Start / BlockRows
	x, all, width := &directory.expansions[number], c.block(number), directory.blocks[number].width
	found := x.slot.Peek()
	if found == nil {
		if 2*d.Len() < all.Len() || width > vector.BatchBytes {
			return false
		}
		// A block that is evicted before it is used again is kept ever more seldom,
		// so a table that is larger than the cache does not churn it.
		if misses := x.misses.Add(1); misses < 2 || bits.OnesCount32(misses) != 1 {
			return false
		}
		found = &expanded{spans: make([]int64, all.Len())}
		d.Heap = texts.Read(found.spans, d.Heap, encoding.Rows(all), directory.textSource(number))
		found.heap = append(found.heap, d.Heap...)
		x.slot.Put(found, cap(found.heap)+8*len(found.spans))
	}
	d.BorrowHeap(found.heap)
	if rows.Rows == nil {
		copy(d.Words, found.spans[rows.Start-all.Start:])
	}
	for i, row := range rows.Rows {
		d.Words[i] = found.spans[int(row)-all.Start]
	}
	return true
}
