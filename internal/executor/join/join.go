// Package join runs every join that is not lateral, as a hash join.
//
// All cores collect the build side into one table, and the probe side then streams past it. The table's integer keys
// go to the probe side's scans as filters (filter.go), and inequalities narrow a key's rows by an index of ranges
// (range.go). A build side that does not fit makes it a Grace hash join (spill.go), and a partition that no hash
// divides is joined a slice at a time, as a block nested loop (slices.go).
package join

import (
	"slices"
	"strings"
	"sync/atomic"

	"qserver/internal/eval"
	"qserver/internal/executor/memory"
	"qserver/internal/executor/pipeline"
	"qserver/internal/executor/spill"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
	"qserver/internal/vector/hashtable"
)

// joinRules is a JoinKind in terms of the side that is held (build) and the side that streams past it (probe).
type joinRules struct {
	// pairs is set where matching pairs are put out, and not just the rows of one side.
	pairs bool
	// padProbe and padBuild keep that side's rows that have no match.
	padProbe, padBuild bool
	// decideBuild is set where the build side's rows are put out according to whether they have a match.
	decideBuild bool
}

// decidesProbe reports whether the probe side's rows are put out according to whether they have a match.
func (r joinRules) decidesProbe() bool { return !r.pairs && !r.decideBuild }

func rulesOf(kind plan.JoinKind, buildLeft bool) joinRules {
	padLeft := kind == plan.LeftJoin || kind == plan.FullJoin || kind == plan.SingleJoin
	padRight := kind == plan.RightJoin || kind == plan.FullJoin
	pairs := kind == plan.InnerJoin || padLeft || padRight
	if buildLeft {
		return joinRules{pairs: pairs, padProbe: padRight, padBuild: padLeft, decideBuild: !pairs}
	}
	return joinRules{pairs: pairs, padProbe: padLeft, padBuild: padRight}
}

// joinSide is one input of a join.
type joinSide struct {
	node plan.Node
	keys []plan.Expr
	// output are its columns that the join puts out, and tested those that its conditions read.
	output, tested []*plan.Column
}

// hashJoin is the source of a Join. Its first waves are those of the probe side,
// and its last, if it needs one, has the build rows that were waiting to learn
// whether they have a match. A join without keys is the case in which all build
// rows have the same key. The output is views of both sides, so a column is copied
// only when something reads it.
type hashJoin struct {
	*pipeline.Scope
	joinSpec

	// probeInput is probeRows once they have been through the table.
	buildInput, probeRows, probeInput pipeline.Source
	// pairsAtOnce is the most candidates that the residual is computed for at a time.
	pairsAtOnce int
	// invariant keeps the build side from one run to the next.
	invariant bool

	table  *joinTable
	memory memory.Reservation
	stage  joinStage
	// matched has a flag for each build row, if the last wave needs them.
	matched   []atomic.Bool
	leftovers pipeline.PerWorker[leftoverReader]

	onOverflow overflowPolicy
	// spilledBuild stands in for a table that did not fit, and then spilled for the join's own waves.
	spilledBuild         *spill.Partitions
	spilled              pipeline.Source
	buildFile, probeFile *spill.File
}

// joinSpec is what a join does, wherever its rows come from.
type joinSpec struct {
	node *plan.Join
	joinRules
	probe, held joinSide
	// ops has the comparison of each key.
	ops []types.CompareOp
	// residual is what a pair with equal keys must also pass, or nil.
	residual plan.Expr
	ranges   *rangeTerms
	unknown  *unknownTest

	probeColumns []*plan.Column
	// buildTypes are those of the build rows, in which these are the positions of the side's keys and columns.
	buildTypes                          []*types.Type
	buildKeys, buildOutput, buildTested []int
}

type joinStage uint8

const (
	joinUnstarted joinStage = iota
	joinProbing
	joinFinishing
)

// joinTable is the build side's rows. If the probe side is padded, a row of NULLs follows them.
type joinTable struct {
	rows                 int
	keys, output, tested *vector.Batch
	index                *hashtable.Index
	ranges               *hashtable.Ranges
	// indexed are the rows that can match, as their keys are not NULL.
	indexed []int32
	unknown unknownIndexes
}

// New returns the source of a Join that is not lateral, and its columns, which include those wanted.
func New(scope *pipeline.Scope, n *plan.Join, wanted pipeline.Demand) (pipeline.Source, []*plan.Column) {
	j := newHashJoin(scope, n, wanted)
	var input pipeline.Source
	input, j.probeColumns = scope.Inputs.Input(j.probe.node, pipeline.Demand{
		Columns: slices.Concat(j.probe.output, j.probe.tested),
		Filters: slices.Concat(j.passedFilters(j.probe, wanted.Filters), j.ownFilters()),
	}, j.probe.keys...)
	j.setProbeInput(input)
	return j, j.outputColumns()
}

func (j *hashJoin) setProbeInput(input pipeline.Source) {
	if j.residual != nil && pipeline.IsVolatile(j.residual) {
		input = j.Feeding(input, j.residual)
	}
	j.pairsAtOnce = j.RowsAtOnce(j.residual)
	j.probeRows, j.probeInput = input, j.Pipe(input, j.newProbe)
	j.leftovers = pipeline.NewPerWorker(j.Scope, j.newLeftoverReader)
}

func (j *joinSpec) outputColumns() []*plan.Column {
	columns := slices.Concat(j.probe.output, j.held.output)
	if j.node.Kind == plan.MarkJoin {
		columns = append(columns, j.node.Mark)
	}
	return columns
}

// newHashJoin sets up all of a join but its probe side's input.
func newHashJoin(scope *pipeline.Scope, n *plan.Join, wanted pipeline.Demand) *hashJoin {
	j := &hashJoin{
		Scope: scope, joinSpec: joinSpec{node: n}, onOverflow: spillOverflow, memory: scope.Run.Account.Reserve(),
	}
	j.buildFile, j.probeFile = scope.Run.Files.NewFile(), scope.Run.Files.NewFile()
	keys, rest := n.SplitKeys(n.Condition)
	tests := rest
	if len(plan.Conjuncts(n.Test)) > 0 {
		testKeys, testRest := n.SplitKeys(n.Test)
		j.unknown = newUnknownTest(n.Test, len(keys), rest, len(testRest) == 0)
		keys, rest, tests = append(keys, testKeys...), slices.Concat(rest, testRest), []plan.Expr{j.unknown.condition}
	}
	if len(rest) > 0 {
		j.residual = plan.AllOf(rest...)
	}
	left, right := newJoinSide(n.Left, wanted, tests), newJoinSide(n.Right, wanted, tests)
	for _, key := range keys {
		left.keys, right.keys, j.ops = append(left.keys, key.Left), append(right.keys, key.Right), append(j.ops, key.Op)
	}
	// A mark that may be NULL is settled a left row at a time, so that side always streams.
	buildLeft := n.BuildLeft && j.unknown == nil
	j.joinRules, j.probe, j.held = rulesOf(n.Kind, buildLeft), left, right
	if buildLeft {
		j.probe, j.held = right, left
	}
	j.ranges = j.findRangeTerms()
	j.setBuildInput(wanted.Filters)
	return j
}

func newJoinSide(n plan.Node, wanted pipeline.Demand, conditions []plan.Expr) joinSide {
	return joinSide{
		node: n, output: pipeline.ColumnsRead(n, wanted.Columns), tested: pipeline.ColumnsRead(n, nil, conditions...),
	}
}

func (j *hashJoin) setBuildInput(filters []pipeline.ColumnFilter) {
	var exprs pipeline.ExprList
	j.buildKeys = pipeline.AddExprs(&exprs, j.held.keys...)
	j.buildOutput = pipeline.AddExprs(&exprs, j.held.output...)
	j.buildTested = pipeline.AddExprs(&exprs, j.held.tested...)
	j.buildTypes = eval.TypesOf(exprs)
	if j.invariant = j.Repeated && j.Inputs.IsInvariant(j.held.node, j.held.keys...); j.invariant {
		filters = nil
	}
	wanted := pipeline.Demand{Filters: j.passedFilters(j.held, filters)}
	j.buildInput = j.Inputs.ComputedInFull(j.held.node, wanted, exprs)
}

// buildTable sets table or spilledBuild.
func (j *hashJoin) buildTable() error {
	rows, err := j.collectBuild()
	if rows == nil {
		return err
	}
	t := &joinTable{
		rows: rows.Rows, keys: pipeline.Choose(j.buildKeys).Of(rows),
		output: pipeline.Choose(j.buildOutput).Of(rows), tested: pipeline.Choose(j.buildTested).Of(rows),
	}
	j.memory.Add(hashtable.IndexSize(t.rows))
	t.indexed = j.matchable(t.keys.Columns, vector.AllRows(t.rows))
	t.index = hashtable.NewIndex(t.keys.Columns, t.indexed, j.ForEach)
	j.indexRanges(t)
	j.prepareOutput(t)
	j.table = t
	j.memory.Add(t.index.Size() + 8*t.rows - hashtable.IndexSize(t.rows))
	return nil
}

// matchable returns the rows that have no NULL in any of the first keys that = compares.
func (j *hashJoin) matchable(keys []*vector.Vector, rows []int32) []int32 {
	var buffer []int32
	for i := range keys {
		if j.ops[i].Strict() {
			rows = vector.SelectNotNull(keys[i:i+1], rows, &buffer)
		}
	}
	return rows
}

// prepareOutput adds the row that pads, and lets the strings of a small table pass for dictionaries.
func (j *hashJoin) prepareOutput(t *joinTable) {
	const dictionaryRows = 1 << 12
	for _, column := range t.output.Columns {
		if j.padProbe {
			column.AppendValue(types.Null())
		}
		if t.rows <= dictionaryRows && column.Type.Rep == types.RepBytes {
			column.MarkDictionary()
		} else {
			column.Measure()
		}
	}
}

func (j *hashJoin) Advance() (int, error) {
	if j.stage == joinUnstarted {
		j.stage = joinProbing
		if j.table == nil && j.spilledBuild == nil {
			if err := j.buildTable(); err != nil {
				j.stage = joinFinishing
				return 0, j.unlessNeverProbed(err)
			}
		}
		if j.spilledBuild != nil {
			j.spilled = j.joinSpilled()
		} else if j.padBuild || j.decideBuild {
			j.matched = make([]atomic.Bool, j.table.rows)
		}
	}
	if j.spilled != nil {
		return j.spilled.Advance()
	}
	if j.stage == joinFinishing {
		return 0, nil
	}
	if len(j.table.indexed) > 0 || !j.dropsUnmatchedProbes() {
		if morsels, err := j.probeInput.Advance(); morsels > 0 || err != nil {
			return morsels, err
		}
	}
	j.stage = joinFinishing
	return vector.Tasks(len(j.matched)), nil
}

// unlessNeverProbed forgets a data error of the build side if no row would have
// probed it. PostgreSQL does not run a subquery that no row reaches, and the
// join may stand for one. Shared rows are no part of this, as they may be written.
func (j *hashJoin) unlessNeverProbed(failure error) error {
	code := pgerr.From(failure).Code
	excusable := !j.padBuild && !j.decideBuild &&
		(code == pgerr.CardinalityViolation || strings.HasPrefix(string(code), "22"))
	plan.Walk(j.held.node, func(n plan.Node) {
		_, shared := n.(*plan.SharedScan)
		excusable = excusable && !shared
	})
	if !excusable {
		return failure
	}
	rows := j.NewCursor(j.probeRows)
	defer rows.End()
	if batch, err := rows.Next(); batch == nil {
		return err
	}
	return failure
}

// dropsUnmatchedProbes reports whether a probe row without a match has no effect.
func (j *hashJoin) dropsUnmatchedProbes() bool {
	return j.decideBuild || j.node.Kind == plan.SemiJoin || (j.pairs && !j.padProbe)
}

func (j *hashJoin) Open(w *pipeline.Worker, morsel int) pipeline.Reader {
	if j.spilled != nil {
		return j.spilled.Open(w, morsel)
	}
	if j.stage == joinProbing {
		return j.probeInput.Open(w, morsel)
	}
	r := j.leftovers.Get(w)
	r.RowRange = pipeline.TaskRange(morsel, j.table.rows)
	return r
}

func (j *hashJoin) Rewind() {
	j.probeInput.Rewind()
	if j.spilled != nil {
		j.spilled.Rewind()
		j.probeFile.Clear()
	}
	j.stage, j.matched, j.spilled = joinUnstarted, nil, nil
	if !j.invariant {
		if j.spilledBuild != nil {
			j.buildFile.Clear()
		}
		j.table, j.spilledBuild = nil, nil
		j.leftovers.Clear()
		j.memory.Release()
	}
}

// leftoverReader puts out build rows once all probe rows have been seen.
type leftoverReader struct {
	join *hashJoin
	pipeline.RowRange
	rows    []int32
	padding *vector.Batch
	mark    *vector.Vector
	picker  vector.Picker
	out     vector.Batch
}

func (j *hashJoin) newLeftoverReader() *leftoverReader {
	return &leftoverReader{join: j, padding: pipeline.NewBatch(j.probe.output), mark: vector.New(types.Bool)}
}

func (r *leftoverReader) Next() (*vector.Batch, error) {
	j := r.join
	all, wantMatched := j.node.Kind == plan.MarkJoin, j.node.Kind == plan.SemiJoin
	for r.rows = r.rows[:0]; len(r.rows) == 0; {
		start, end := r.Take(j.Run.BatchRows)
		if start == end {
			return nil, nil
		}
		for row := start; row < end; row++ {
			if all || j.matched[row].Load() == wantMatched {
				r.rows = append(r.rows, int32(row))
			}
		}
	}
	for _, column := range r.padding.Columns {
		column.SetConstant(types.Null(), len(r.rows))
	}
	r.padding.Rows = len(r.rows)
	pipeline.Beside(&r.out, r.padding, r.picker.Pick(j.table.output, r.rows).Columns...)
	if all {
		r.mark.Reset(len(r.rows))
		for i, row := range r.rows {
			r.mark.Words[i] = int64(vector.Bit(j.matched[row].Load()))
		}
		r.out.Columns = append(r.out.Columns, r.mark)
	}
	return &r.out, nil
}
