package seek

import (
	"slices"

	"qserver/internal/eval"
	"qserver/internal/executor/join"
	"qserver/internal/executor/pipeline"
	"qserver/internal/plan"
	"qserver/internal/vector"
)

// matches are rows of the table, each with the outer row that it was found for.
type matches struct {
	rows   *vector.Batch
	owners []int32
}

// finder gives the matches of the outer rows that its searcher was last given, in the order of those.
type finder interface {
	start()
	// next returns no batch at the end, and an empty one if it has worked for a while and found nothing.
	next() (matches, error)
}

// pairTest applies a condition to matches.
type pairTest struct {
	predicate    *eval.Predicate
	outer, inner vector.Picker
	pairs        vector.Batch
	owners       []int32
}

// newPairTest returns nil if there are no terms.
func (s *search) newPairTest(terms []plan.Expr) *pairTest {
	if len(terms) == 0 {
		return nil
	}
	return &pairTest{predicate: s.Eval.NewPredicate(plan.AllOf(terms...), slices.Concat(s.outerColumns, s.columns))}
}

// passing returns the places of the matches that pass.
func (t *pairTest) passing(outer *vector.Batch, m matches) ([]int32, error) {
	if t == nil || len(m.owners) == 0 {
		return vector.AllRows(len(m.owners)), nil
	}
	return t.predicate.Select(pipeline.Beside(&t.pairs, t.outer.Pick(outer, m.owners), m.rows.Columns...))
}

// keep returns the matches that pass, which are good until the next call.
func (t *pairTest) keep(outer *vector.Batch, m matches) (matches, error) {
	if t == nil || len(m.owners) == 0 {
		return m, nil
	}
	passed, err := t.passing(outer, m)
	if err != nil {
		return matches{}, err
	}
	return matches{t.inner.Select(m.rows, passed), vector.Gather(&t.owners, m.owners, passed)}, nil
}

func (t *pairTest) release() {
	if t != nil {
		t.predicate.Release()
	}
}

// prober is the operator of an index join. It makes of the matches what the kind of join asks for.
type prober struct {
	*searcher
	finder    finder
	condition *pairTest

	outerOutput, innerOutput *pipeline.ColumnChoice
	// waiting are the matches from taken on, and exhausted says that no more will come.
	waiting   matches
	taken     int
	exhausted bool
	// settled is the first outer row that has been neither matched nor padded.
	settled int32

	// owners has the outer row of each row that is put out, and places says which of those have a match.
	owners, places           []int32
	matched                  []bool
	outerPicker, innerPicker vector.Picker
	none, padded             *vector.Batch
	mark                     *vector.Vector
	out                      vector.Batch
}

func (s *search) newProber(outerOutput, innerOutput []*plan.Column) *prober {
	p := &prober{
		searcher: s.newSearcher(), condition: s.newPairTest(plan.Conjuncts(s.node.Condition)),
		outerOutput: pipeline.NewColumnChoice(s.outerColumns, outerOutput),
		innerOutput: pipeline.NewColumnChoice(s.columns, innerOutput),
		none:        pipeline.NewBatch(innerOutput), padded: pipeline.NewBatch(innerOutput),
	}
	if p.finder = (&stream{searcher: p.searcher}); !s.canStream() {
		p.finder = newGatherer(p.searcher)
	}
	if s.node.Mark != nil {
		p.mark = vector.New(s.node.Mark.DataType)
	}
	return p
}

func (p *prober) Push(in *vector.Batch) error {
	if err := p.setOuter(in); err != nil {
		return err
	}
	p.finder.start()
	p.waiting, p.taken, p.exhausted, p.settled = matches{}, 0, false, 0
	p.matched = vector.Sized(&p.matched, in.Rows)
	clear(p.matched)
	p.builder.CountRuns(p.node.Inner, in.Rows, 0)
	return nil
}

func (p *prober) Next() (*vector.Batch, error) {
	if p.taken == len(p.waiting.owners) && !p.exhausted {
		if err := p.findMore(); err != nil {
			return nil, err
		}
		if len(p.waiting.owners) == 0 && !p.exhausted {
			return pipeline.Unfinished, nil
		}
	}
	switch p.node.Kind {
	case plan.InnerJoin, plan.LeftJoin, plan.SingleJoin:
		return p.pairs()
	}
	return p.verdicts(), nil
}

func (p *prober) findMore() error {
	found, err := p.finder.next()
	if err != nil {
		return err
	}
	p.builder.CountRuns(p.node.Inner, 0, len(found.owners))
	p.taken, p.exhausted = 0, found.rows == nil
	p.waiting, err = p.condition.keep(p.outer, found)
	return err
}

// pairs puts out the next of the waiting matches, and in their places the outer rows that have none.
func (p *prober) pairs() (*vector.Batch, error) {
	first, pads := p.taken, p.node.Kind != plan.InnerJoin
	p.owners, p.places = p.owners[:0], p.places[:0]
	for len(p.owners) < p.Run.BatchRows {
		isWaiting := p.taken < len(p.waiting.owners)
		if !isWaiting && (!pads || !p.exhausted || int(p.settled) == p.outer.Rows) {
			break
		}
		if !isWaiting || (pads && p.settled < p.waiting.owners[p.taken]) {
			p.owners = append(p.owners, p.settled)
			p.settled++
			continue
		}
		owner := p.waiting.owners[p.taken]
		if p.node.Kind == plan.SingleJoin && owner < p.settled {
			return nil, join.ErrManyRows
		}
		p.owners, p.places = append(p.owners, owner), append(p.places, int32(len(p.owners)))
		p.taken, p.settled = p.taken+1, owner+1
	}
	if len(p.owners) == 0 {
		return nil, nil
	}
	inner := p.none
	if p.taken > first {
		inner = p.innerPicker.Slice(p.innerOutput.Of(p.waiting.rows), first, p.taken)
	}
	if len(p.places) < len(p.owners) {
		for i, column := range p.padded.Columns {
			column.Spread(inner.Columns[i], p.places, len(p.owners))
		}
		inner = p.padded
	}
	return pipeline.Beside(&p.out, p.outerPicker.Pick(p.outerOutput.Of(p.outer), p.owners), inner.Columns...), nil
}

// verdicts puts out the outer rows of a semi, anti or mark join, once it is known which have a match.
func (p *prober) verdicts() *vector.Batch {
	for _, owner := range p.waiting.owners {
		p.matched[owner] = true
	}
	if p.taken = len(p.waiting.owners); !p.exhausted {
		return pipeline.Unfinished
	}
	if p.settled > 0 {
		return nil
	}
	p.settled = int32(p.outer.Rows)
	rows := p.outerOutput.Of(p.outer)
	if p.mark != nil {
		p.mark.Reset(rows.Rows)
		for row, matched := range p.matched {
			p.mark.Words[row] = int64(vector.Bit(matched))
		}
		return pipeline.Beside(&p.out, rows, p.mark)
	}
	all := vector.AllRows(rows.Rows)
	kept := vector.SelectFlagged(p.matched, p.node.Kind == plan.SemiJoin, all, vector.Sized(&p.owners, rows.Rows))
	if len(kept) == 0 {
		return nil
	}
	return p.outerPicker.Select(rows, kept)
}

// Release implements pipeline.Releaser.
func (p *prober) Release() {
	p.release()
	p.condition.release()
}
