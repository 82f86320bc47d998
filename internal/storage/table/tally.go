package table

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/segment"
)

// Question is an aggregate of one column, over the rows that pass a scan's predicates.
type Question struct {
	Kind QuestionKind
	// Column is catalog.RowIDColumn for a count of rows.
	Column catalog.ColumnID
}

// QuestionKind is an aggregate that statistics can answer.
type QuestionKind uint8

// The kinds of question.
const (
	// Count counts the values that are not NULL.
	Count QuestionKind = iota
	Least
	Greatest
)

// TallyPart is a table, or one of its partitions, with what is asked of it in its own column IDs.
type TallyPart struct {
	View      *View
	Options   ScanOptions
	Questions []Question
}

// Tally is a scan for some aggregates, less the blocks that statistics make needless.
//
// The aggregates of the rows that its scans give are those of all rows, once Counts are added. It never makes a value
// out of statistics. It leaves in a block that has the least or greatest one, and so the aggregate itself decides
// between 0 and -0, or 1.0 and 1.00. That block is the last of its kind, since of equal values the last wins.
//
// Statistics describe values as they were stored. So they are trusted to give bounds only if no patch falls among the
// rows, and to give a count or to promise a value only if, besides, none is deleted and all pass the predicates.
type Tally struct {
	// Scans has one for each part, or nil where there is nothing to read. Those parts have Unscanned blocks.
	Scans     []*Scan
	Unscanned int64
	// Counts has, for each question that is a Count, that of the rows left out.
	Counts []int64
	// Of all Blocks, the scans are left with Open. Another Answered have rows that may pass the predicates.
	Blocks, Open, Answered int64

	extremes []extreme
}

// extreme is the most extreme value that some row is known to have.
type extreme struct {
	rank  segment.Rank
	known bool
	// covered says that a block with that value is among those to read.
	covered bool
}

// NewTally returns the tally of some parts, which all have the same questions in the same order.
func NewTally(parts []TallyPart, questions int) (*Tally, error) {
	t := &Tally{Scans: make([]*Scan, len(parts)), Counts: make([]int64, questions)}
	t.extremes = make([]extreme, questions)
	err := disk.Guard(func() {
		walks := make([]tallyWalk, len(parts))
		for i, part := range parts {
			walks[i] = t.newWalk(part)
			if slices.ContainsFunc(part.Questions, func(q Question) bool { return q.Kind != Count }) {
				walks[i].each(walks[i].raiseExtremes)
			}
		}
		for i := len(walks) - 1; i >= 0; i-- {
			walks[i].each(walks[i].settle)
			t.Scans[i] = walks[i].scan()
		}
	})
	return t, err
}

// tallyWalk goes through one part's statistics.
type tallyWalk struct {
	*Tally
	TallyPart
	// tested has a column for each predicate, and asked one for each question.
	tested, asked []tallyColumn
	live          liveFilter
	// open has the rows to read, from the last to the first.
	open []scanPart
}

type tallyColumn struct {
	columnReader
	// missing describes the value of the segments that lack the column, once one is met.
	missing *segment.Statistics
}

func (t *Tally) newWalk(part TallyPart) tallyWalk {
	w := tallyWalk{Tally: t, TallyPart: part}
	columnOf := func(id catalog.ColumnID) tallyColumn {
		reader := columnReader{column: part.View.column(id), patches: part.View.layer.patches[id]}
		return tallyColumn{columnReader: reader}
	}
	for _, p := range part.Options.Predicates {
		w.tested = append(w.tested, columnOf(p.Column))
	}
	for _, q := range part.Questions {
		w.asked = append(w.asked, columnOf(q.Column))
	}
	t.Blocks += part.View.blocks()
	return w
}

// describe returns the statistics of a segment or one of its blocks, if they are those of the present values.
func (c *tallyColumn) describe(s *segment.Segment, rows segment.Selection) (_ segment.Statistics, ok bool) {
	if isComputed(c.column) || c.isPatched(s, rows) {
		return segment.Statistics{}, false
	}
	if stored := s.Column(c.column.ID); stored != nil {
		return stored.Statistics(rows), true
	}
	if c.missing == nil {
		c.missing = new(segment.StatisticsOf(c.column.Type, c.column.MissingValue()))
	}
	return c.missing.Repeated(rows.Len()), true
}

// stretch is a segment or one of its blocks, in which some row may pass the predicates.
type stretch struct {
	scanPart
	// allCount says that every row is live and passes.
	allCount bool
}

// each visits the segments in which a row may pass, from the last to the first, and the blocks
// of those for which visit asks.
func (w *tallyWalk) each(visit func(stretch) (needsBlocks bool)) {
	for _, s := range slices.Backward(w.View.layer.rows) {
		whole, mayPass := w.judge(stretch{scanPart: scanPart{s, s.All()}})
		if !mayPass || !visit(whole) || s.Rows <= segment.BlockRows {
			continue
		}
		for start := (s.Rows - 1) / segment.BlockRows * segment.BlockRows; start >= 0; start -= segment.BlockRows {
			block := whole
			block.rows = segment.Selection{Start: start, End: min(start+segment.BlockRows, s.Rows)}
			if !whole.allCount {
				block, mayPass = w.judge(block)
			}
			if mayPass {
				visit(block)
			}
		}
	}
}

func (w *tallyWalk) judge(p stretch) (_ stretch, mayPass bool) {
	verdict := segment.AllPass
	for i := 0; i < len(w.tested) && verdict != segment.NonePass; i++ {
		if statistics, ok := w.tested[i].describe(p.Segment, p.rows); ok {
			verdict = min(verdict, statistics.Judge(w.tested[i].column.Type, &w.Options.Predicates[i]))
		} else {
			verdict = segment.SomeMayPass
		}
	}
	p.allCount = verdict == segment.AllPass && !w.live.mayDrop(w.View.layer.deleted, p.Segment, p.rows)
	return p, verdict != segment.NonePass
}

// standing is how a stretch's most extreme value compares with the one that is known.
type standing uint8

const (
	behind standing = iota
	level
	ahead
	unknown
)

func (w *tallyWalk) standingOf(p stretch, question int) (segment.Rank, standing) {
	column, best, greatest := &w.asked[question], w.extremes[question], w.Questions[question].Kind == Greatest
	statistics, ok := column.describe(p.Segment, p.rows)
	if ok && statistics.Nulls == statistics.Rows {
		return segment.Rank{}, behind
	}
	rank, isRanked := statistics.Extreme(column.column.Type, greatest)
	if !ok || !isRanked {
		return rank, unknown
	}
	switch order := rank.Compare(column.column.Type, best.rank); {
	case best.known && order == 0:
		return rank, level
	case !best.known || (order > 0) == greatest:
		return rank, ahead
	}
	return rank, behind
}

// raiseExtremes takes note of the values that a stretch is sure to have.
func (w *tallyWalk) raiseExtremes(p stretch) (needsBlocks bool) {
	for i, q := range w.Questions {
		if q.Kind == Count {
			continue
		}
		if rank, standing := w.standingOf(p, i); standing == ahead && p.allCount {
			w.extremes[i] = extreme{rank: rank, known: true}
		} else if standing >= ahead {
			needsBlocks = true
		}
	}
	return needsBlocks
}

// settle answers all questions for a stretch, or else leaves a block to be read.
func (w *tallyWalk) settle(p stretch) (needsBlocks bool) {
	switch {
	case !w.mustRead(p):
		w.count(p)
		return false
	case p.rows.Len() > segment.BlockRows:
		return true
	}
	for i, q := range w.Questions {
		if q.Kind != Count && p.allCount {
			rank, standing := w.standingOf(p, i)
			w.extremes[i].covered = w.extremes[i].covered || (standing == level && rank.IsExact)
		}
	}
	w.Open++
	last := len(w.open) - 1
	if last >= 0 && w.open[last].Segment == p.Segment && w.open[last].rows.Start == p.rows.End {
		w.open[last].rows.Start = p.rows.Start
	} else {
		w.open = append(w.open, p.scanPart)
	}
	return false
}

func (w *tallyWalk) mustRead(p stretch) bool {
	for i, q := range w.Questions {
		if q.Kind == Count {
			if !p.allCount || (q.Column != catalog.RowIDColumn && w.asked[i].isPatched(p.Segment, p.rows)) {
				return true
			}
		} else if _, standing := w.standingOf(p, i); standing > level || (standing == level && !w.extremes[i].covered) {
			return true
		}
	}
	return false
}

func (w *tallyWalk) count(p stretch) {
	w.Answered += int64(p.rows.Len()+segment.BlockRows-1) / segment.BlockRows
	for i, q := range w.Questions {
		if q.Kind == Count {
			statistics, _ := w.asked[i].describe(p.Segment, p.rows)
			w.Counts[i] += int64(p.rows.Len() - statistics.Nulls)
		}
	}
}

func (w *tallyWalk) scan() *Scan {
	if len(w.open) == 0 {
		w.Unscanned += w.View.blocks()
		return nil
	}
	slices.Reverse(w.open)
	w.Options.InsertionOrder = false
	return w.View.scanOf(w.open, w.Options)
}
