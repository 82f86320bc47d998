package hashtable

import (
	"cmp"
	"slices"
	"sort"

	"qserver/internal/vector"
)

// Ranges finds, among the rows of one key of an Index, those whose range overlaps a given one.
// A row's range is two integers, and a point is a range that ends where it starts.
//
// The rows of each key are sorted by where they start, so that those that start too
// late are a suffix. A tree of the latest ends skips the runs that end too early.
type Ranges struct {
	index *Index
	// rows is index.rows, but sorted within each key. lows and latest[0] go with it.
	rows []int32
	lows []int64
	// latest[n][i] is the greatest of a block of latest[n-1].
	latest [][]int64
}

const (
	blockBits = 2
	// minRangeRows is the fewest rows of a key that are better searched than all tried.
	minRangeRows = 16
)

// SuitsRanges reports whether some key has enough rows for Ranges to pay.
func (x *Index) SuitsRanges() bool {
	for id := 1; id < len(x.starts); id++ {
		if x.starts[id]-x.starts[id-1] >= minRangeRows {
			return true
		}
	}
	return false
}

// NewRanges arranges the rows of an index that is not Unique. Row r has the range from lows[r] to highs[r].
func NewRanges(index *Index, lows, highs []int64, forEach vector.ForEach) *Ranges {
	r := &Ranges{index: index, rows: slices.Clone(index.rows)}
	forEach.Ranges(len(index.starts)-1, func(_, start, end int) {
		for id := start; id < end; id++ {
			slices.SortFunc(r.rows[index.starts[id]:index.starts[id+1]], func(a, b int32) int {
				return cmp.Compare(lows[a], lows[b])
			})
		}
	})
	r.lows = vector.Gather(new([]int64), lows, r.rows)
	for level := vector.Gather(new([]int64), highs, r.rows); ; level = greatestOfBlocks(level) {
		r.latest = append(r.latest, level)
		if len(level) <= 1 {
			return r
		}
	}
}

func greatestOfBlocks(values []int64) []int64 {
	greatest := make([]int64, 0, len(values)>>blockBits+1)
	for block := range slices.Chunk(values, 1<<blockBits) {
		greatest = append(greatest, slices.Max(block))
	}
	return greatest
}

// Size returns the bytes that the ranges take, apart from their index.
func (r *Ranges) Size() int { return 23 * len(r.rows) }

// Overlap is a search of Ranges that is under way.
type Overlap struct {
	at, end int
	low     int64
}

// Done reports whether there are no more rows to take.
func (o *Overlap) Done() bool { return o.at >= o.end }

// Search starts to find the rows with the key of an ID whose ranges start at or before high, and end at or after low.
func (r *Ranges) Search(id int32, low, high int64) Overlap {
	start := int(r.index.starts[id])
	lows := r.lows[start:r.index.starts[id+1]]
	return Overlap{at: start, end: start + sort.Search(len(lows), func(i int) bool { return lows[i] > high }), low: low}
}

// Take appends the next rows of a search, at most limit of them, in no particular order.
func (r *Ranges) Take(rows []int32, o *Overlap, limit int) []int32 {
	for limit > 0 && !o.Done() {
		if r.latest[0][o.at] >= o.low {
			rows = append(rows, r.rows[o.at])
			o.at, limit = o.at+1, limit-1
			continue
		}
		// Skip the largest block that starts here and ends too early throughout.
		skipped := 0
		for _, level := range r.latest[1:] {
			shift := skipped + blockBits
			if o.at&(1<<shift-1) != 0 || level[o.at>>shift] >= o.low {
				break
			}
			skipped = shift
		}
		o.at += 1 << skipped
	}
	return rows
}
