package window

import (
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// ranking returns the word of a function that depends only on where a row stands.
type ranking func(at *place, row int32) int64

var rankings = map[function.Intrinsic]ranking{
	function.RowNumber: func(at *place, row int32) int64 { return at.passed.rows + int64(row-at.partition.start) + 1 },
	function.Rank:      func(at *place, _ int32) int64 { return at.rowsBeforePeers() + 1 },
	function.DenseRank: func(at *place, _ int32) int64 {
		return at.passed.groups + int64(at.group-at.groups.start) + 1
	},
	function.PercentRank: func(at *place, _ int32) int64 {
		return types.FloatValue(float64(at.rowsBeforePeers()) / float64(max(at.length-1, 1))).Word
	},
	function.CumeDist: func(at *place, _ int32) int64 {
		return types.FloatValue(
			float64(at.passed.rows+int64(at.peers.end-at.partition.start)) / float64(at.length)).Word
	},
}

func (at *place) rowsBeforePeers() int64 {
	return at.passed.rows - at.passed.peers + int64(at.peers.start-at.partition.start)
}

func (p *Partitions) rank(of ranking, out *vector.Vector) {
	p.eachGroup(func(at *place) {
		for row := at.peers.start; row < at.peers.end; row++ {
			out.Words[row] = of(at, row)
		}
	})
}

// ntile deals each partition into buckets, the larger ones first. As in
// PostgreSQL, the count is that of the first row that has one.
func (p *Partitions) ntile(counts, out *vector.Vector) error {
	for i := range len(p.part.partitions) - 1 {
		row, end := int(p.part.partitions[i]), int(p.part.partitions[i+1])
		rows := max(p.length, int64(end-row))
		for ; row < end && counts.IsNull(row); row++ {
			out.SetNull(row)
		}
		if row == end {
			continue
		}
		count := counts.Words[row]
		if count <= 0 {
			return pgerr.New(pgerr.InvalidArgumentForNtileFunction, "argument of ntile must be greater than zero")
		}
		size, larger := rows/count, rows%count
		for dealt := p.part.passed.rows; row < end; row, dealt = row+1, dealt+1 {
			if dealt < larger*(size+1) {
				out.Words[row] = dealt/(size+1) + 1
			} else {
				out.Words[row] = (dealt-larger)/size + 1
			}
		}
	}
	return nil
}
