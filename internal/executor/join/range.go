package join

import (
	"encoding/binary"
	"math"
	"slices"

	"qserver/internal/eval"
	"qserver/internal/executor/pipeline"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
	"qserver/internal/vector/hashtable"
)

// rangeTerms are two terms of a join's residual which say that a range of the probe row overlaps one of the
// build row, as BETWEEN does. They only narrow down the candidates: each must still pass the whole residual.
type rangeTerms struct{ probe, build rangeExprs }

// rangeExprs are the ends of a range. They read one side of the join, and nothing else.
type rangeExprs struct {
	low, high plan.Expr
	// lowIsOpen and highIsOpen leave an end out of the range.
	lowIsOpen, highIsOpen bool
}

// inequality is a term as lesser <= greater, or as lesser < greater.
type inequality struct {
	lesser, greater plan.Expr
	isStrict        bool
}

// findRangeTerms returns nil unless the residual bounds the build row. A bound that it lacks is one that always holds.
func (j *joinSpec) findRangeTerms() *rangeTerms {
	if j.residual == nil || pipeline.IsVolatile(j.residual) {
		return nil
	}
	var buildBelow, buildAbove []inequality
	for _, term := range plan.Conjuncts(j.residual) {
		for _, q := range inequalitiesOf(term) {
			switch {
			case j.held.computes(q.lesser) && j.probe.computes(q.greater):
				buildBelow = append(buildBelow, q)
			case j.probe.computes(q.lesser) && j.held.computes(q.greater):
				buildAbove = append(buildAbove, q)
			}
		}
	}
	always := []inequality{{lesser: rankConst(math.MinInt64), greater: rankConst(math.MaxInt64)}}
	switch {
	case buildBelow == nil && buildAbove == nil:
		return nil
	case buildBelow == nil:
		buildBelow = always
	case buildAbove == nil:
		buildAbove = always
	}
	var found *rangeTerms
	for _, below := range buildBelow {
		for _, above := range buildAbove {
			terms := &rangeTerms{
				probe: rangeExprs{
					low: above.lesser, high: below.greater, lowIsOpen: above.isStrict, highIsOpen: below.isStrict,
				},
				build: rangeExprs{low: below.lesser, high: above.greater},
			}
			// Where there is a choice, the two ends of one BETWEEN narrow best.
			if terms.probe.isPoint() || terms.build.isPoint() {
				return terms
			}
			if found == nil {
				found = terms
			}
		}
	}
	return found
}

func rankConst(rank int64) plan.Expr {
	return &plan.Const{Value: types.IntValue(rank), DataType: types.Int8}
}

func (r rangeExprs) isPoint() bool { return plan.Equal(r.low, r.high) }

// inequalitiesOf returns those that a term implies. A term that can fail, even an
// equality, may stand in the residual under IS TRUE, where it cannot be a key.
func inequalitiesOf(term plan.Expr) []inequality {
	compare, ok := term.(*plan.Compare)
	// The fields of two records may order alike and yet have other keys.
	if !ok || compare.Left.Type().Category == types.CategoryPseudo {
		return nil
	}
	below, above := inequality{
		compare.Left, compare.Right, compare.Op == types.Less,
	}, inequality{compare.Right, compare.Left, compare.Op == types.Greater}
	switch op := compare.Op; {
	case op == types.Less || op == types.LessOrEqual:
		return []inequality{below}
	case op == types.Greater || op == types.GreaterOrEqual:
		return []inequality{above}
	case op == types.Equal:
		return []inequality{below, above}
	case op == types.NotDistinct && plan.Equal(compare.Right, plan.BoolConst(true)):
		return inequalitiesOf(compare.Left)
	}
	return nil
}

// computes reports whether e follows from a row of the side alone.
func (s *joinSide) computes(e plan.Expr) bool {
	read := plan.FreeColumns(e)
	hasSubquery := plan.Contains(e, func(e plan.Expr) bool { _, is := e.(*plan.Subquery); return is })
	return len(read) > 0 && len(pipeline.Among(read, s.tested)) == len(read) && !hasSubquery
}

// rangeReader turns the ranges of some rows into integers that keep their order, though they may
// make unequal values equal.
type rangeReader struct {
	exprs       rangeExprs
	ends        *eval.Projection
	lows, highs []int64
	key         []byte
}

func (j *hashJoin) newRangeReader(exprs rangeExprs, columns []*plan.Column) *rangeReader {
	return &rangeReader{exprs: exprs, ends: j.Eval.NewProjection([]plan.Expr{exprs.low, exprs.high}, columns)}
}

// read appends the range of each row. It gives up on an error, as other terms may
// guard the row that has it: the residual raises the error if a pair gets that far.
func (r *rangeReader) read(rows *vector.Batch) (ok bool) {
	ends, err := r.ends.Eval(rows)
	if err != nil {
		return false
	}
	r.lows = r.appendRanks(r.lows, ends.Columns[0].Flatten(), r.exprs.low.Type(), math.MaxInt64)
	r.highs = r.appendRanks(r.highs, ends.Columns[1].Flatten(), r.exprs.high.Type(), math.MinInt64)
	return true
}

// appendRanks appends the first eight bytes of each value's sort key.
func (r *rangeReader) appendRanks(ranks []int64, values *vector.Vector, t *types.Type, ofNull int64) []int64 {
	plain := vector.IsPlainInt(t)
	for row := range values.Len() {
		switch {
		case values.IsNull(row):
			ranks = append(ranks, ofNull)
		case plain:
			ranks = append(ranks, values.Words[row])
		default:
			r.key = binary.BigEndian.AppendUint64(t.AppendKey(r.key[:0], values.Value(row)), 0)
			ranks = append(ranks, int64(binary.BigEndian.Uint64(r.key)^1<<63))
		}
	}
	return ranks
}

// indexRanges sets the table's ranges, if they are of use.
func (j *hashJoin) indexRanges(t *joinTable) {
	if j.ranges == nil || !t.index.SuitsRanges() {
		return
	}
	reader, part := j.newRangeReader(j.ranges.build, j.held.tested), pipeline.NewBatch(j.held.tested)
	for start := 0; start < t.rows; start += vector.BatchRows {
		part.Slice(t.tested, start, min(start+vector.BatchRows, t.rows))
		if !reader.read(part) {
			return
		}
	}
	t.ranges = hashtable.NewRanges(t.index, reader.lows, reader.highs, j.ForEach)
	j.memory.Add(t.ranges.Size())
}

// rangeProber searches a table's ranges for the rows of one probe batch after another.
type rangeProber struct {
	reader *rangeReader
	// skipsLow and skipsHigh leave out the rows that tie with an end, of which there may be many.
	skipsLow, skipsHigh bool
	// table is nil if the batch must try all the rows of its keys.
	table *hashtable.Ranges
	rows  []int32
}

func (j *hashJoin) newRangeProber() rangeProber {
	if j.ranges == nil {
		return rangeProber{}
	}
	exprs := j.ranges.probe
	return rangeProber{
		reader:    j.newRangeReader(exprs, j.probeColumns),
		skipsLow:  exprs.lowIsOpen && hasExactRanks(exprs.low.Type()),
		skipsHigh: exprs.highIsOpen && hasExactRanks(exprs.high.Type()),
	}
}

// hasExactRanks reports whether only equal values have equal ranks.
func hasExactRanks(t *types.Type) bool { return vector.IsPlainInt(t) || t.Rep == types.RepFloat }

func (p *rangeProber) start(in *vector.Batch, table *hashtable.Ranges) {
	if p.table = nil; table == nil {
		return
	}
	p.reader.lows, p.reader.highs = p.reader.lows[:0], p.reader.highs[:0]
	if p.reader.read(in) {
		p.table = table
	}
}

func (p *rangeProber) search(row, id int32) hashtable.Overlap {
	low, high := p.reader.lows[row], p.reader.highs[row]
	if p.skipsLow && low < math.MaxInt64 {
		low++
	}
	if p.skipsHigh && high > math.MinInt64 {
		high--
	}
	return p.table.Search(id, low, high)
}

// take returns up to count more rows of a search. They are good until the next call.
func (p *rangeProber) take(overlap *hashtable.Overlap, count int) (rows []int32, hasMore bool) {
	p.rows = p.table.Take(p.rows[:0], overlap, count)
	return p.rows, !overlap.Done()
}

// narrow returns, in order, those rows of a key that may match a probe row. They are good until the next call.
func (p *rangeProber) narrow(row, id int32, all []int32) []int32 {
	if p.table == nil {
		return all
	}
	// To sort many of the rows would cost more than to test them all.
	overlap := p.search(row, id)
	rows, hasMore := p.take(&overlap, len(all)/4+8)
	if hasMore {
		return all
	}
	slices.Sort(rows)
	return rows
}
