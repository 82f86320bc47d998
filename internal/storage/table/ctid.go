package table

import (
	"qserver/internal/catalog"
	"qserver/internal/storage/segment"
	"qserver/internal/types"
)

// Provisional is the ID of the first row that a transaction adds to a table. Rows
// get their lasting IDs at the commit, so a table's IDs ascend in its order.
const Provisional = 1 << 62

const (
	// pageRows is how many row IDs share a page number in their ctids. Tools work out a table's pages from its size,
	// so the size that it shows must cover them. So many rows fill a page's 8 KB however well they are compressed.
	pageRows = 1 << 15
	// provisionalPage is the first page of the rows that have no lasting ID yet.
	provisionalPage = 1 << 31
)

// ctidOf returns the word of a row's ctid. These ascend as IDs do.
func ctidOf(id int64) int64 {
	index := id - 1
	if id >= Provisional {
		index = id - Provisional + provisionalPage*pageRows
	}
	return types.TidWord(uint32(index/pageRows), uint16(index%pageRows+1))
}

// Pages returns a number that is above the page of every committed row's ctid.
func (v *View) Pages() int64 {
	committed := v.layer.rows[:v.segmentNumber(Provisional)]
	if len(committed) == 0 {
		return 0
	}
	return (committed[len(committed)-1].Last-1)/pageRows + 1
}

// mayPassCtids reports whether the ctid of any of some rows could pass a condition.
func mayPassCtids(condition *segment.Condition, s *segment.Segment, rows segment.Selection) bool {
	low, high := s.Span(rows)
	return condition.MayPassWords(ctidOf(low), ctidOf(high))
}

// keptColumns returns those that a segment keeps through compaction.
func (v *View) keptColumns() []*catalog.Column {
	return append(v.relation.StoredColumns(), catalog.Xmin)
}
