package join

import (
	"slices"

	"qserver/internal/eval"
	"qserver/internal/executor/pipeline"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/vector"
	"qserver/internal/vector/hashtable"
)

// pairs lists rows of the probe batch, each with a row of the table.
type pairs struct{ probe, build []int32 }

func (p *pairs) clear() { p.probe, p.build = p.probe[:0], p.build[:0] }

// add pairs one probe row with each of some build rows.
func (p *pairs) add(probe int32, builds ...int32) {
	for _, build := range builds {
		p.probe, p.build = append(p.probe, probe), append(p.build, build)
	}
}

// pairView shows pairs as a batch, with the probe side's columns first.
type pairView struct {
	probeColumns *pipeline.ColumnChoice
	probe, build vector.Picker
	out          vector.Batch
}

// of returns the view. once says that no probe row is in two pairs.
func (v *pairView) of(in, table *vector.Batch, p pairs, once bool) *vector.Batch {
	in = v.probeColumns.Of(in)
	if !once || len(p.probe) < in.Rows {
		in = v.probe.Pick(in, p.probe)
	}
	return pipeline.Beside(&v.out, in, v.build.Pick(table, p.build).Columns...)
}

// pairTest applies a condition to pairs.
type pairTest struct {
	predicate *eval.Predicate
	view      pairView
	passed    pairs
}

// newPairTest returns nil for no condition.
func (j *hashJoin) newPairTest(condition plan.Expr) *pairTest {
	if condition == nil {
		return nil
	}
	columns := slices.Concat(j.probe.tested, j.held.tested)
	return &pairTest{
		predicate: j.Eval.NewPredicate(condition, columns),
		view:      pairView{probeColumns: pipeline.NewColumnChoice(j.probeColumns, j.probe.tested)},
	}
}

// keep returns the pairs that pass, which are good until the next call.
func (t *pairTest) keep(in *vector.Batch, table *joinTable, p pairs) (pairs, error) {
	if t == nil || len(p.probe) == 0 {
		return p, nil
	}
	passed, err := t.predicate.Select(t.view.of(in, table.tested, p, false))
	return pairs{vector.Gather(&t.passed.probe, p.probe, passed), vector.Gather(&t.passed.build, p.build, passed)}, err
}

// finder is the part of a join's operator that is given probe rows with their keys.
type finder interface {
	Push(in, keys *vector.Batch) error
	pipeline.Reader
}

// probe is the operator of a join. Wide keys are computed, and looked up, for a few rows at a time.
type probe struct {
	keys   *pipeline.Projector
	finder finder
	pushed bool
	picker vector.Picker
}

func (j *hashJoin) newProbe() pipeline.Operator {
	p := &probe{keys: j.NewProjector(j.probe.keys, j.probeColumns)}
	if j.decidesProbe() {
		p.finder = j.newMatchFinder()
		return p
	}
	p.finder = &pairFinder{
		join: j, residual: j.newPairTest(j.residual), ranges: j.newRangeProber(),
		view: pairView{probeColumns: pipeline.NewColumnChoice(j.probeColumns, j.probe.output)},
	}
	return p
}

func (p *probe) Push(in *vector.Batch) error {
	p.pushed = false
	return p.keys.Push(in)
}

func (p *probe) Next() (*vector.Batch, error) {
	if p.pushed {
		if out, err := p.finder.Next(); out != nil || err != nil {
			return out, err
		}
	}
	keys, err := p.keys.Next()
	if keys == nil {
		return nil, err
	}
	p.pushed = true
	return pipeline.OrError(pipeline.Unfinished, p.finder.Push(p.keys.SourceOf(keys, &p.picker), keys.Flatten()))
}

func (p *probe) Release() { p.keys.Release() }

// pairFinder is the finder that goes through all the matches of each probe row, in order.
type pairFinder struct {
	join     *hashJoin
	prober   hashtable.Prober
	ranges   rangeProber
	residual *pairTest
	view     pairView

	in *vector.Batch
	// found are the probe rows whose keys the table has, under ids. Those before
	// at are done. If the next has been started, untried are the rest of its candidates.
	found, ids []int32
	at         int
	untried    []int32
	done       bool
	// settled is the first probe row that has been neither matched nor padded.
	settled int32
	// ready are the pairs that wait to be put out.
	ready, candidates, padded pairs
}

func (f *pairFinder) Push(in, keys *vector.Batch) error {
	f.found, f.ids = f.prober.Find(f.join.table.index, keys.Columns, vector.AllRows(in.Rows))
	f.in, f.at, f.untried, f.done, f.settled, f.ready = in, 0, nil, false, 0, pairs{}
	f.ranges.start(in, f.join.table.ranges)
	return nil
}

func (f *pairFinder) Next() (*vector.Batch, error) {
	j := f.join
	if len(f.ready.probe) == 0 {
		if f.done {
			return nil, nil
		}
		if err := f.findMore(); err != nil {
			return nil, err
		}
	}
	n := min(len(f.ready.probe), j.Run.BatchRows)
	if n == 0 {
		return pipeline.Unfinished, nil
	}
	out := pairs{f.ready.probe[:n], f.ready.build[:n]}
	f.ready = pairs{f.ready.probe[n:], f.ready.build[n:]}
	return f.view.of(f.in, j.table.output, out, j.table.index.Unique()), nil
}

func (f *pairFinder) findMore() error {
	j := f.join
	matches, err := f.residual.keep(f.in, j.table, f.nextCandidates())
	if err == nil && j.matched != nil {
		err = j.markMatched(matches.build)
	}
	switch {
	case err != nil || !j.pairs:
	case j.padProbe:
		f.ready, err = f.pad(matches)
	default:
		f.ready = matches
	}
	return err
}

// nextCandidates returns about a batch of the pairs that have equal keys.
func (f *pairFinder) nextCandidates() pairs {
	j, index := f.join, f.join.table.index
	if index.Unique() {
		f.done = true
		return pairs{f.found, f.ids}
	}
	// Where equal keys are all that it takes, one probe row marks all of its key's rows for good.
	onceEach := j.decideBuild && f.residual == nil
	f.candidates.clear()
	for room := j.pairsAtOnce; room > 0 && f.at < len(f.found); {
		if len(f.untried) == 0 {
			f.untried = f.ranges.narrow(f.found[f.at], f.ids[f.at], index.Rows(f.ids, f.at))
			if onceEach && j.matched[f.untried[0]].Load() {
				f.untried = nil
			}
		}
		taken := min(len(f.untried), room)
		f.candidates.add(f.found[f.at], f.untried[:taken]...)
		if f.untried, room = f.untried[taken:], room-taken; len(f.untried) == 0 {
			f.at++
		}
	}
	f.done = f.at == len(f.found)
	return f.candidates
}

// ErrManyRows is the error of a scalar subquery, or of the single join that stands for one.
var ErrManyRows = pgerr.New(pgerr.CardinalityViolation,
	"more than one row returned by a subquery used as an expression")

func (j *hashJoin) markMatched(rows []int32) error {
	single := j.node.Kind == plan.SingleJoin
	for _, row := range rows {
		// The load spares most rows a write to memory that other cores read.
		if flag := &j.matched[row]; (flag.Load() || flag.Swap(true)) && single {
			return ErrManyRows
		}
	}
	return nil
}

// pad puts each probe row that has no match in its place among the matches, paired with the row of NULLs.
func (f *pairFinder) pad(matches pairs) (pairs, error) {
	nulls, single := int32(f.join.table.rows), f.join.node.Kind == plan.SingleJoin
	f.padded.clear()
	for i, row := range matches.probe {
		if single && row < f.settled {
			return pairs{}, ErrManyRows
		}
		for ; f.settled < row; f.settled++ {
			f.padded.add(f.settled, nulls)
		}
		f.padded.add(row, matches.build[i])
		f.settled = row + 1
	}
	for ; f.done && int(f.settled) < f.in.Rows; f.settled++ {
		f.padded.add(f.settled, nulls)
	}
	return f.padded, nil
}
