package asof

import (
	"slices"
	"sort"

	"qserver/internal/eval"
	"qserver/internal/executor/pipeline"
	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/vector"
	"qserver/internal/vector/hashtable"
)

// The outcomes of a search that are no row.
const (
	// ranOut says that no row of the table will do, though one farther off might.
	ranOut = -1 - iota
	// refused says that no row at all will do.
	refused
)

// matcher finds the matches of one batch of left rows at a time.
type matcher struct {
	*spec
	// The conditions read the columns of a left row and then those of a right one. Any may be nil.
	reach, residual, condition *eval.Predicate
	// matches has a stored row of the table, or an outcome, for each left row.
	matches []int32
	// searches are those of the rows that have a candidate yet to test.
	searches []search

	searcher                  searcher
	prober                    hashtable.Prober
	keys                      *pipeline.ColumnChoice
	leftTested, rightTested   *pipeline.ColumnChoice
	leftOutput, rightOutput   *pipeline.ColumnChoice
	testedPickers, outPickers [2]vector.Picker
	rows, leftRows, rightRows []int32
	words                     []int64
	inReach, passes           []bool
	tested, out               vector.Batch
}

func (s *spec) pads() bool { return s.node.Kind == plan.LeftJoin }

// newMatcher takes the positions of the left values that are put out.
func (s *spec) newMatcher(output []int) *matcher {
	columns := slices.Concat(s.left.columns, s.right.columns)
	predicate := func(condition plan.Expr) *eval.Predicate {
		if condition == nil {
			return nil
		}
		return s.Eval.NewPredicate(condition, columns)
	}
	first := func(count int) *pipeline.ColumnChoice { return pipeline.Choose(lists.Indexes(count)) }
	return &matcher{
		spec: s, reach: predicate(s.node.Reach), residual: predicate(s.node.Residual),
		condition: predicate(s.node.Condition), keys: pipeline.Choose(s.left.keys),
		leftTested: first(len(s.left.columns)), rightTested: first(len(s.right.columns)),
		leftOutput: pipeline.Choose(output), rightOutput: first(s.right.output),
	}
}

// match sets the matches of a batch.
func (m *matcher) match(t *table, in *vector.Batch) error {
	matches := vector.Sized(&m.matches, in.Rows)
	for row := range matches {
		matches[row] = ranOut
	}
	m.matches = matches
	m.begin(t, in)
	if m.reach == nil && m.residual == nil {
		for _, s := range m.searches {
			matches[s.row] = t.entries[s.next].row
		}
	} else if err := m.walk(t, in); err != nil {
		return err
	}
	if m.condition == nil {
		return nil
	}
	m.leftRows, m.rightRows = m.leftRows[:0], m.rightRows[:0]
	for row, match := range matches {
		if match >= 0 {
			m.leftRows, m.rightRows = append(m.leftRows, int32(row)), append(m.rightRows, match)
		}
	}
	passes, err := m.test(m.condition, t, in, &m.passes)
	for i, passed := range passes {
		if !passed {
			matches[m.leftRows[i]] = refused
		}
	}
	return err
}

// begin finds the nearest row that is on the right side of each left row's time.
func (m *matcher) begin(t *table, in *vector.Batch) {
	rows := m.matchable(&m.left, in, &m.rows)
	found, series := m.prober.Find(t.index, m.keys.Of(in).Columns, rows)
	searches := vector.Sized(&m.searches, len(found))
	for i, row := range found {
		searches[i] = search{row, t.starts[series[i]], t.starts[series[i]+1]}
	}
	time, op := in.Columns[m.left.time], m.node.Time.Op
	if m.hasWords {
		m.searches = m.searcher.narrow(searches, t.entries, time.OrderedWords(&m.words), m.inversion(), !op.Holds(0))
		return
	}
	times := t.stored.Columns[m.right.time]
	for i, s := range searches {
		value, entries := time.Value(int(s.row)), t.entries[s.next:s.end]
		searches[i].next += int32(sort.Search(len(entries), func(at int) bool {
			return op.Holds(time.Type.Compare(value, times.Value(int(entries[at].row))))
		}))
	}
	m.searches = slices.DeleteFunc(searches, func(s search) bool { return s.next == s.end })
}

// walk tests candidates, from the nearest on, until each search has ended. A round tests more of each search's
// candidates than the last, as long as they make one batch.
func (m *matcher) walk(t *table, in *vector.Batch) error {
	for stride := 1; len(m.searches) > 0; stride = min(2*stride, max(vector.BatchRows/max(len(m.searches), 1), 1)) {
		if err := m.Run.Check(); err != nil {
			return err
		}
		m.leftRows, m.rightRows = m.leftRows[:0], m.rightRows[:0]
		for i := range m.searches {
			s := &m.searches[i]
			for end := min(s.next+int32(stride), s.end); s.next < end; s.next++ {
				m.leftRows, m.rightRows = append(m.leftRows, s.row), append(m.rightRows, t.entries[s.next].row)
			}
		}
		if err := m.settle(t, in); err != nil {
			return err
		}
		m.searches = slices.DeleteFunc(m.searches, func(s search) bool {
			return s.next == s.end || m.matches[s.row] != ranOut
		})
	}
	return nil
}

// settle gives each left row among the pairs its first that passes, or refuses it if they go out of reach before that.
func (m *matcher) settle(t *table, in *vector.Batch) error {
	inReach, err := m.test(m.reach, t, in, &m.inReach)
	if err != nil {
		return err
	}
	kept := 0
	for i, row := range m.leftRows {
		m.leftRows[kept], m.rightRows[kept] = row, m.rightRows[i]
		if kept += vector.Bit(inReach[i]); !inReach[i] {
			m.matches[row] = refused
		}
	}
	m.leftRows, m.rightRows = m.leftRows[:kept], m.rightRows[:kept]
	passes, err := m.test(m.residual, t, in, &m.passes)
	for i, passed := range slices.Backward(passes) {
		if passed {
			m.matches[m.leftRows[i]] = m.rightRows[i]
		}
	}
	return err
}

// test returns whether each pair of leftRows and rightRows passes a predicate, as all do a nil one.
func (m *matcher) test(predicate *eval.Predicate, t *table, in *vector.Batch, buffer *[]bool) ([]bool, error) {
	passes := vector.Sized(buffer, len(m.leftRows))
	for i := range passes {
		passes[i] = predicate == nil
	}
	if predicate == nil || len(passes) == 0 {
		return passes, nil
	}
	left := m.testedPickers[0].Pick(m.leftTested.Of(in), m.leftRows)
	right := m.testedPickers[1].Pick(m.rightTested.Of(t.stored), m.rightRows)
	passed, err := predicate.Select(pipeline.Beside(&m.tested, left, right.Columns...))
	if err != nil {
		return nil, err
	}
	for _, i := range passed {
		passes[i] = true
	}
	return passes, nil
}

// pairs returns some rows of the batch that was last matched, as views beside their matches.
func (m *matcher) pairs(t *table, in *vector.Batch, rows []int32) *vector.Batch {
	leftRows, rightRows := vector.Sized(&m.leftRows, len(rows)), vector.Sized(&m.rightRows, len(rows))
	padding, pads, kept := int32(len(t.entries)), m.pads(), 0
	for _, row := range rows {
		match := m.matches[row]
		if leftRows[kept], rightRows[kept] = row, match; match < 0 {
			rightRows[kept] = padding
		}
		kept += vector.Bit(pads || match >= 0)
	}
	left := m.outPickers[0].Select(m.leftOutput.Of(in), leftRows[:kept])
	return pipeline.Beside(&m.out, left, m.outPickers[1].Pick(m.rightOutput.Of(t.stored), rightRows[:kept]).Columns...)
}
