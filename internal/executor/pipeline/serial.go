package pipeline

import (
	"qserver/internal/executor/memory"
	"qserver/internal/executor/spill"
	"qserver/internal/vector"
)

// Stream is what one run of a serial operator works with.
type Stream struct {
	// Input gives the input's rows in order, while other cores prepare those to come.
	Input *Cursor
	// Memory is for the rows that the operator holds back. It is released when the run ends.
	Memory memory.Reservation
	// files has what the operator has put on disk, which is freed when the run ends.
	files []interface{ Clear() }
}

// NewList returns a list that lasts until the run ends.
func (s *Stream) NewList(r *Run) *spill.List {
	list := r.NewList()
	s.files = append(s.files, list)
	return list
}

// NewFile returns a file that lasts until the run ends.
func (s *Stream) NewFile(r *Run) *spill.File {
	file := r.Files.NewFile()
	s.files = append(s.files, file)
	return file
}

// NewList returns a list of rows that spills to the run's files.
func (r *Run) NewList() *spill.List { return r.Files.NewList(&r.Account) }

// serialSource is a source of one morsel.
type serialSource struct {
	Stream
	start     func(*Stream) (ReaderFunc, error)
	batchRows int

	output ReaderFunc
	// pending is the last batch of output, of which sent rows have been passed on.
	pending *vector.Batch
	sent    int
	picker  vector.Picker
}

// Serial makes the source of an operator that must see all rows in order, on one
// goroutine. input is nil for a leaf. start is called for each run, and returns
// the function that gives the output: it reads as much input as it likes, and
// returns nil at its own end. Its batches may have any number of rows, or none,
// and need only be good until its next call.
func (s *Scope) Serial(input Source, start func(*Stream) (ReaderFunc, error)) Source {
	if input == nil {
		return s.newSerialSource(nil, start)
	}
	return s.newSerialSource(s.NewCursor(input), start)
}

func (s *Scope) newSerialSource(input *Cursor, start func(*Stream) (ReaderFunc, error)) *serialSource {
	return &serialSource{
		Stream: Stream{Input: input, Memory: s.Run.Account.Reserve()}, start: start, batchRows: s.Run.BatchRows,
	}
}

// InOrder returns a source whose readers get its rows in order, on one goroutine.
func (s *Scope) InOrder(input Source) Source {
	if _, already := input.(*serialSource); already || s.Workers == 1 {
		return input
	}
	return s.Serial(input, func(s *Stream) (ReaderFunc, error) { return s.Input.Next, nil })
}

func (s *serialSource) Advance() (_ int, err error) {
	if s.output != nil {
		return 0, nil
	}
	if s.output, err = s.start(&s.Stream); err != nil {
		return 0, err
	}
	return 1, nil
}

func (s *serialSource) Open(*Worker, int) Reader { return s }

func (s *serialSource) Next() (_ *vector.Batch, err error) {
	for s.pending == nil || s.sent == s.pending.Rows {
		s.sent = 0
		if s.pending, err = s.output(); s.pending == nil || err != nil {
			return nil, err
		}
	}
	start := s.sent
	s.sent = min(start+s.batchRows, s.pending.Rows)
	if s.sent-start == s.pending.Rows {
		return s.pending, nil
	}
	return s.picker.Slice(s.pending, start, s.sent), nil
}

func (s *serialSource) Rewind() {
	if s.Input != nil {
		s.Input.Rewind()
	}
	s.Memory.Release()
	for _, file := range s.files {
		file.Clear()
	}
	s.output, s.pending, s.files = nil, nil, nil
}

// Failing returns a source that gives an error when it is first read.
func (s *Scope) Failing(err error) Source {
	return s.Serial(nil, func(*Stream) (ReaderFunc, error) { return nil, err })
}

// BatchesOf returns the reader of a list of batches.
func BatchesOf(batches ...*vector.Batch) ReaderFunc {
	return func() (batch *vector.Batch, _ error) {
		if len(batches) > 0 {
			batch, batches = batches[0], batches[1:]
		}
		return batch, nil
	}
}

// Keeping returns the reader of those rows of the input that choose lists for each batch.
func (s *Stream) Keeping(choose func(*vector.Batch) ([]int32, error)) ReaderFunc {
	var picker vector.Picker
	return func() (*vector.Batch, error) {
		batch, err := s.Input.Next()
		if batch == nil {
			return nil, err
		}
		rows, err := choose(batch)
		return OrError(picker.Select(batch, rows), err)
	}
}
