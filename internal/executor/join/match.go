package join

import (
	"slices"
	"sync"

	"qserver/internal/executor/pipeline"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
	"qserver/internal/vector/hashtable"
)

// matchFinder is the finder of a semi, anti or mark join whose left side
// streams. It asks of each row only whether it has a match, and stops at the first.
type matchFinder struct {
	join              *hashJoin
	prober            hashtable.Prober
	ranges            rangeProber
	residual, unknown *pairTest
	output            *pipeline.ColumnChoice

	matched    []bool
	open       []int32
	overlaps   []hashtable.Overlap
	candidates pairs
	rows       [3][]int32
	mark       *vector.Vector
	picker     vector.Picker
	out        vector.Batch
	// ready is the output for the last rows, until it is taken.
	ready *vector.Batch
}

func (j *hashJoin) newMatchFinder() *matchFinder {
	f := &matchFinder{
		join: j, residual: j.newPairTest(j.residual),
		ranges: j.newRangeProber(), output: pipeline.NewColumnChoice(j.probeColumns, j.probe.output),
		mark: vector.New(types.Bool),
	}
	if j.unknown != nil {
		f.unknown = j.newPairTest(j.unknown.condition)
	}
	return f
}

func (f *matchFinder) Push(in, keys *vector.Batch) (err error) {
	f.ready, err = f.match(in, keys)
	return err
}

func (f *matchFinder) Next() (*vector.Batch, error) {
	ready := f.ready
	f.ready = nil
	if ready == nil || ready.Rows == 0 {
		return nil, nil
	}
	return ready, nil
}

func (f *matchFinder) match(in, keys *vector.Batch) (_ *vector.Batch, err error) {
	all := vector.AllRows(in.Rows)
	f.matched = vector.Sized(&f.matched, in.Rows)
	clear(f.matched)
	if f.ranges.start(in, f.join.table.ranges); f.ranges.table != nil {
		err = f.searchRanges(in, keys.Columns)
	} else {
		err = f.search(in, f.join.table.index, keys.Columns, all, f.residual)
	}
	if err != nil {
		return nil, err
	}
	out := f.output.Of(in)
	if kind := f.join.node.Kind; kind != plan.MarkJoin {
		kept := vector.SelectFlagged(f.matched, kind == plan.SemiJoin, all, vector.Sized(&f.rows[0], in.Rows))
		return f.picker.Select(out, kept), nil
	}
	f.mark.Reset(in.Rows)
	for row, matched := range f.matched {
		f.mark.Words[row] = int64(vector.Bit(matched))
	}
	pipeline.Beside(&f.out, out, f.mark)
	if f.unknown != nil {
		err = f.markUnknown(in, keys.Columns)
	}
	return &f.out, err
}

// search flags those of the rows that have a match in an index which passes a test.
func (f *matchFinder) search(
	in *vector.Batch, index *hashtable.Index, keys []*vector.Vector, rows []int32, test *pairTest,
) error {
	found, ids := f.prober.Find(index, keys, rows)
	if test == nil {
		f.flag(found)
		return nil
	}
	return f.tryInRounds(in, found, test, func(i int32, tried, count int) ([]int32, bool) {
		untried := index.Rows(ids, int(i))[tried:]
		return untried[:min(count, len(untried))], len(untried) > count
	})
}

// searchRanges is search for all rows of the batch, among the candidates whose ranges overlap theirs.
func (f *matchFinder) searchRanges(in *vector.Batch, keys []*vector.Vector) error {
	found, ids := f.prober.Find(f.join.table.index, keys, vector.AllRows(in.Rows))
	overlaps := vector.Sized(&f.overlaps, len(found))
	for i, row := range found {
		overlaps[i] = f.ranges.search(row, ids[i])
	}
	return f.tryInRounds(in, found, f.residual, func(i int32, _, count int) ([]int32, bool) {
		return f.ranges.take(&overlaps[i], count)
	})
}

// candidateSource returns up to count candidates for the ith row that was found, after those it has tried.
type candidateSource func(i int32, tried, count int) (builds []int32, hasMore bool)

// tryInRounds tries one candidate for every row, and then more and more for the rows that are left.
func (f *matchFinder) tryInRounds(in *vector.Batch, found []int32, test *pairTest, next candidateSource) error {
	f.open = append(f.open[:0], vector.AllRows(len(found))...)
	for tried := 0; len(f.open) > 0; {
		stride, left := max(1, min(tried, vector.BatchRows/len(f.open))), f.open[:0]
		f.candidates.clear()
		for _, i := range f.open {
			builds, hasMore := next(i, tried, stride)
			if f.candidates.add(found[i], builds...); hasMore {
				left = append(left, i)
			}
		}
		matches, err := test.keep(in, f.join.table, f.candidates)
		if err == nil {
			err = f.join.Run.Check()
		}
		if err != nil {
			return err
		}
		f.flag(matches.probe)
		tried += stride
		f.open = slices.DeleteFunc(left, func(i int32) bool { return f.matched[found[i]] })
	}
	return nil
}

func (f *matchFinder) flag(rows []int32) {
	for _, row := range rows {
		f.matched[row] = true
	}
}

// unknownTest finds the rows whose mark is NULL: those for which no match makes
// the Test true, and some match makes it NULL. This is NOT IN's rule.
type unknownTest struct {
	// conditionKeys is how many of the join's keys come from its Condition. The others come from its Test.
	conditionKeys int
	// condition is what a pair that has those keys in common must pass.
	condition plan.Expr
	// onlyKeys is set where the Test is NULL only if one of its keys is, on one side or the other.
	onlyKeys bool
}

func newUnknownTest(test plan.Expr, conditionKeys int, residual []plan.Expr, onlyKeys bool) *unknownTest {
	return &unknownTest{
		conditionKeys: conditionKeys,
		condition:     plan.AllOf(append(slices.Clip(residual), &plan.IsNull{Arg: test})...), onlyKeys: onlyKeys,
	}
}

// unknownIndexes index a table by the Condition's keys alone. Most tables need neither, so each is made on demand.
type unknownIndexes struct {
	mu sync.Mutex
	// all has every row, and incomplete those with a NULL in a key of the Test.
	all, incomplete *hashtable.Index
}

func (j *hashJoin) unknownIndex(onlyIncomplete bool) (*hashtable.Index, error) {
	t, index := j.table, &j.table.unknown.all
	if onlyIncomplete {
		index = &t.unknown.incomplete
	}
	t.unknown.mu.Lock()
	defer t.unknown.mu.Unlock()
	if *index != nil {
		return *index, nil
	}
	keys, testKeys := t.keys.Columns[:j.unknown.conditionKeys], t.keys.Columns[j.unknown.conditionKeys:]
	rows := j.matchable(keys, vector.AllRows(t.rows))
	if onlyIncomplete {
		rows = vector.Subtract(rows, vector.SelectNotNull(testKeys, rows, new([]int32)), make([]int32, len(rows)))
	}
	*index = hashtable.NewIndex(keys, rows, vector.Serially)
	return *index, j.memory.Grow((*index).Size())
}

func (f *matchFinder) markUnknown(in *vector.Batch, keys []*vector.Vector) error {
	test := f.join.unknown
	doubtful := vector.SelectFlagged(f.matched, false, vector.AllRows(in.Rows), vector.Sized(&f.rows[0], in.Rows))
	var complete []int32
	if test.onlyKeys {
		complete = vector.SelectNotNull(keys[test.conditionKeys:], doubtful, &f.rows[1])
	}
	others := vector.Subtract(doubtful, complete, vector.Sized(&f.rows[2], len(doubtful)))
	for i, rows := range [...][]int32{complete, others} {
		if len(rows) == 0 {
			continue
		}
		index, err := f.join.unknownIndex(i == 0)
		if err == nil {
			err = f.search(in, index, keys[:test.conditionKeys], rows, f.unknown)
		}
		if err != nil {
			return err
		}
	}
	for _, row := range doubtful {
		if f.matched[row] {
			f.mark.SetNull(int(row))
		}
	}
	return nil
}
