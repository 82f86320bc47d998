package pgcopy

import "sort"

// maxLineRuns bounds the index for data in which most rows take several lines.
const maxLineRuns = 1 << 18

// lineIndex remembers which line each row came from, as runs of rows on consecutive lines.
type lineIndex struct {
	runs []lineRun
	// rows counts the rows so far, and known those at their start that the runs cover.
	rows, known int64
}

// lineRun says that from a row on, the line is offset more than the row.
type lineRun struct{ row, offset int64 }

func (x *lineIndex) add(line int64) {
	run := lineRun{x.rows, line - x.rows}
	x.rows++
	if x.known < run.row {
		return
	}
	if len(x.runs) == 0 || x.runs[len(x.runs)-1].offset != run.offset {
		if len(x.runs) == maxLineRuns {
			return
		}
		x.runs = append(x.runs, run)
	}
	x.known++
}

func (x *lineIndex) of(row int64) (line int64, known bool) {
	if row >= x.known {
		return 0, false
	}
	after := sort.Search(len(x.runs), func(i int) bool { return x.runs[i].row > row })
	return row + x.runs[after-1].offset, true
}
