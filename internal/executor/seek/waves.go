package seek

import (
	"qserver/internal/executor/memory"
	"qserver/internal/executor/pipeline"
	"qserver/internal/vector"
)

// waves is a source that cuts the rows of another into small morsels, in order. It copies them a wave
// at a time. Its first wave is one batch and each is larger than the last, so a LIMIT above reads little.
type waves struct {
	scope  *pipeline.Scope
	input  *pipeline.Cursor
	memory memory.Reservation

	// batches has the rows of the wave, and earlier counts those of all waves so far.
	batches       []*vector.Batch
	rows, earlier int
	morsels       []morsel
	// failure is the input's error, which waits until the rows before it have been read.
	failure error
	// repeats has Advance give the same rows again, and inBatches makes a morsel of each batch.
	repeats, inBatches bool
	readers            pipeline.PerWorker[morselReader]
}

// morsel is some rows of one batch.
type morsel struct {
	batch *vector.Batch
	pipeline.RowRange
}

const (
	waveRows  = 1 << 16
	waveBytes = 2 << 20
	// leastMorselRows is as many probes as are worth a goroutine.
	leastMorselRows = 32
	// morselsPerWorker evens out the work.
	morselsPerWorker = 4
)

func newWaves(scope *pipeline.Scope, input pipeline.Source) *waves {
	return &waves{
		scope: scope, input: scope.NewCursor(input), memory: scope.Run.Account.Reserve(),
		readers: pipeline.NewPerWorker(scope, func() *morselReader { return &morselReader{} }),
	}
}

// repeatInBatches readies the current wave, which no one has read, and those after it for a hash join.
func (s *waves) repeatInBatches() { s.repeats, s.inBatches = true, true }

func (s *waves) Advance() (int, error) {
	if !s.repeats {
		s.fill()
	}
	if s.repeats = false; s.rows == 0 {
		return 0, s.failure
	}
	size := vector.BatchRows
	if !s.inBatches && s.scope.Workers > 1 {
		size = max(leastMorselRows, s.rows/(morselsPerWorker*s.scope.Workers))
	}
	s.morsels = s.morsels[:0]
	for _, batch := range s.batches {
		for start := 0; start < batch.Rows; start += size {
			rows := pipeline.RowRange{Start: start, End: min(start+size, batch.Rows)}
			s.morsels = append(s.morsels, morsel{batch, rows})
		}
	}
	return len(s.morsels), nil
}

func (s *waves) fill() {
	const growth = 8
	s.batches, s.rows = nil, 0
	bytes := 0
	for s.failure == nil && s.rows <= min(growth*s.earlier, waveRows) && bytes < waveBytes {
		var batch *vector.Batch
		if batch, s.failure = s.input.Next(); batch == nil {
			break
		}
		if last := len(s.batches) - 1; last >= 0 && s.batches[last].Rows+batch.Rows <= s.scope.Run.BatchRows {
			bytes -= s.batches[last].Size()
		} else {
			s.batches = append(s.batches, vector.NewBatch(batch.Types()))
		}
		last := s.batches[len(s.batches)-1]
		last.Append(batch)
		s.rows, bytes = s.rows+batch.Rows, bytes+last.Size()
	}
	s.earlier += s.rows
	s.memory.Set(bytes)
}

func (s *waves) Open(w *pipeline.Worker, morsel int) pipeline.Reader {
	r := s.readers.Get(w)
	r.morsel = s.morsels[morsel]
	return r
}

func (s *waves) Rewind() {
	s.input.Rewind()
	s.memory.Release()
	s.batches, s.morsels, s.rows, s.earlier, s.failure, s.repeats, s.inBatches = nil, nil, 0, 0, nil, false, false
}

type morselReader struct {
	morsel
	picker vector.Picker
}

func (r *morselReader) Next() (*vector.Batch, error) {
	start, end := r.Take(vector.BatchRows)
	if start == end {
		return nil, nil
	}
	return r.picker.Slice(r.batch, start, end), nil
}
