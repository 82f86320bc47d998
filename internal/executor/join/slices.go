package join

import (
	"slices"

	"qserver/internal/executor/memory"
	"qserver/internal/executor/pipeline"
	"qserver/internal/executor/spill"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// slicedJoin joins build rows that no hash can divide. It holds a slice of them
// at a time, and streams all probe rows past each. That settles the pairs and the
// build rows. What becomes of a probe row depends on all slices, so each has an
// outcome, by its number, and a last pass puts them out accordingly.
type slicedJoin struct {
	pipeline.Sequence
	join *hashJoin
	// ofSlice is the join with one slice. It puts out the probe row's number first.
	ofSlice *hashJoin
	probe   []*spill.Block
	// outcomes is nil if the probe rows are put out only in pairs. In each pass, one worker has each row.
	outcomes []outcome
	memory   memory.Reservation
}

// outcome is the OR of a probe row's matches so far, in ascending order of strength.
type outcome uint8

const (
	noMatch outcome = iota
	unknownMatch
	trueMatch
)

func (s *spilledJoin) joinInSlices(build, probe []*spill.Block) pipeline.Source {
	j := s.pattern
	sliced := &slicedJoin{join: j, ofSlice: j.withoutInputs(), probe: probe, memory: j.Run.Account.Reserve()}
	sliced.ofSlice.padProbe = false
	if j.decidesProbe() {
		marking := *j.node
		marking.Kind = plan.MarkJoin
		sliced.ofSlice.node, sliced.ofSlice.probe.output = &marking, nil
	}
	sliced.ofSlice.carry(&plan.Column{DataType: types.Int8})
	for len(build) > 0 {
		slice := build[:s.fitting(build)]
		build = build[len(slice):]
		sliced.Parts = append(sliced.Parts, deferred(func() (pipeline.Source, error) {
			return j.Transform(sliced.ofSlice.over(j.blocks(slice), sliced.numberedProbe()), sliced.newRecorder), nil
		}))
	}
	if j.padProbe || j.decidesProbe() {
		if err := sliced.memory.Resize(rowsIn(probe)); err != nil {
			return j.Failing(err)
		}
		sliced.outcomes = make([]outcome, rowsIn(probe))
		sliced.Parts = append(sliced.Parts, j.Transform(sliced.numberedProbe(), sliced.newSettler))
	}
	return sliced
}

func (s *slicedJoin) Rewind() {
	s.Sequence.Rewind()
	s.memory.Release()
}

// numberedBlocks is the rows of some blocks, with their numbers from 0 up as a last column.
type numberedBlocks struct {
	*blockSource
	// firsts has the number at which each morsel starts.
	firsts []int
}

func (s *slicedJoin) numberedProbe() pipeline.Source {
	n := &numberedBlocks{blockSource: s.join.blocks(s.probe), firsts: []int{0}}
	for morsel := range slices.Chunk(s.probe, pipeline.ChunksPerMorsel) {
		n.firsts = append(n.firsts, n.firsts[len(n.firsts)-1]+rowsIn(morsel))
	}
	return n
}

func (n *numberedBlocks) Open(w *pipeline.Worker, morsel int) pipeline.Reader {
	blocks, next, numbers := n.blockSource.Open(w, morsel), n.firsts[morsel], vector.New(types.Int8)
	var out vector.Batch
	return pipeline.ReaderFunc(func() (*vector.Batch, error) {
		batch, err := blocks.Next()
		if batch == nil {
			return nil, err
		}
		numbers.Reset(0)
		pipeline.NumberFrom(int64(next), batch.Rows, numbers)
		next += batch.Rows
		return pipeline.Beside(&out, batch, numbers), nil
	})
}

// newRecorder returns the transform that notes the outcomes of a slice, and passes on what is final.
func (s *slicedJoin) newRecorder() pipeline.Transform {
	var out vector.Batch
	return func(in *vector.Batch) (*vector.Batch, error) {
		numbers := in.Columns[0].Flatten()
		switch {
		case s.join.decidesProbe():
			s.recordMarks(numbers, in.Columns[1])
			return nil, nil
		case s.join.padProbe:
			if err := s.recordPairs(numbers); err != nil {
				return nil, err
			}
		}
		out.Rows, out.Columns = in.Rows, in.Columns[1:]
		return &out, nil
	}
}

func (s *slicedJoin) recordMarks(numbers, marks *vector.Vector) {
	for row, number := range numbers.Words {
		switch {
		case marks.IsNull(row):
			s.outcomes[number] = max(s.outcomes[number], unknownMatch)
		case marks.Words[row] != 0:
			s.outcomes[number] = trueMatch
		}
	}
}

func (s *slicedJoin) recordPairs(numbers *vector.Vector) error {
	for row, number := range numbers.Words {
		switch {
		case numbers.IsNull(row): // A build row that was padded.
		case s.outcomes[number] == trueMatch && s.join.node.Kind == plan.SingleJoin:
			return ErrManyRows
		default:
			s.outcomes[number] = trueMatch
		}
	}
	return nil
}

// newSettler returns the transform that puts out probe rows by their outcomes.
func (s *slicedJoin) newSettler() pipeline.Transform {
	j := s.join
	output := pipeline.NewColumnChoice(j.probeColumns, j.probe.output)
	padding := pipeline.NewBatch(j.held.output)
	marks := vector.New(types.Bool)
	var (
		rows   []int32
		picker vector.Picker
		out    vector.Batch
	)
	return func(in *vector.Batch) (*vector.Batch, error) {
		outcomes := s.outcomes[in.Columns[len(in.Columns)-1].Words[0]:][:in.Rows]
		if j.node.Kind == plan.MarkJoin {
			setMarks(marks, outcomes)
			return pipeline.Beside(&out, output.Of(in), marks), nil
		}
		rows = rows[:0]
		for row, outcome := range outcomes {
			if (outcome == trueMatch) == (j.node.Kind == plan.SemiJoin) {
				rows = append(rows, int32(row))
			}
		}
		for _, column := range padding.Columns {
			column.SetConstant(types.Null(), len(rows))
		}
		return pipeline.Beside(&out, picker.Select(output.Of(in), rows), padding.Columns...), nil
	}
}

func setMarks(marks *vector.Vector, outcomes []outcome) {
	marks.Reset(len(outcomes))
	for row, outcome := range outcomes {
		if marks.Words[row] = int64(vector.Bit(outcome == trueMatch)); outcome == unknownMatch {
			marks.SetNull(row)
		}
	}
}
