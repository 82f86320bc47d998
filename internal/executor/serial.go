package executor

import (
	"qserver/internal/executor/memory"
	"qserver/internal/executor/spill"
	"qserver/internal/vector"
)

// stream is what one run of a serial operator works with.
type stream struct {
	// input gives the input's rows in order, while other cores prepare those to come.
	input *cursor
	// memory is for the rows that the operator holds back. It is released when the run ends.
	memory memory.Reservation
	// files has what the operator has put on disk, which is freed when the run ends.
	files []interface{ Clear() }
}

// newList returns a list that lasts until the run ends.
func (s *stream) newList(r *run) *spill.List {
	list := r.newList()
	s.files = append(s.files, list)
	return list
}

// newFile returns a file that lasts until the run ends.
func (s *stream) newFile(r *run) *spill.File {
	file := r.files.NewFile()
	s.files = append(s.files, file)
	return file
}

func (r *run) newList() *spill.List { return r.files.NewList(&r.account) }

// serialSource is a source of one morsel.
type serialSource struct {
	stream
	start     func(*stream) (readerFunc, error)
	batchRows int

	output readerFunc
	// pending is the last batch of output, of which sent rows have been passed on.
	pending *vector.Batch
	sent    int
	picker  vector.Picker
}

// serial makes the source of an operator that must see all rows in order, on one
// goroutine. input is nil for a leaf. start is called for each run, and returns
// the function that gives the output: it reads as much input as it likes, and
// returns nil at its own end. Its batches may have any number of rows, or none,
// and need only be good until its next call.
func (b *builder) serial(input source, start func(*stream) (readerFunc, error)) source {
	if input == nil {
		return b.newSerialSource(nil, start)
	}
	return b.newSerialSource(b.newCursor(input), start)
}

func (b *builder) newSerialSource(input *cursor, start func(*stream) (readerFunc, error)) *serialSource {
	return &serialSource{stream: stream{input: input, memory: b.run.account.Reserve()}, start: start, batchRows: b.run.BatchRows}
}

// inOrder returns a source whose readers get its rows in order, on one goroutine.
func (b *builder) inOrder(input source) source {
	if _, already := input.(*serialSource); already || b.workers == 1 {
		return input
	}
	return b.serial(input, func(s *stream) (readerFunc, error) { return s.input.next, nil })
}

func (s *serialSource) advance() (_ int, err error) {
	if s.output != nil {
		return 0, nil
	}
	if s.output, err = s.start(&s.stream); err != nil {
		return 0, err
	}
	return 1, nil
}

func (s *serialSource) open(*worker, int) reader { return s }

func (s *serialSource) next() (_ *vector.Batch, err error) {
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

func (s *serialSource) rewind() {
	if s.input != nil {
		s.input.rewind()
	}
	s.memory.Release()
	for _, file := range s.files {
		file.Clear()
	}
	s.output, s.pending, s.files = nil, nil, nil
}

// failing returns a source that gives an error when it is first read.
func (b *builder) failing(err error) source {
	return b.serial(nil, func(*stream) (readerFunc, error) { return nil, err })
}

// batchesOf returns the reader of a list of batches.
func batchesOf(batches ...*vector.Batch) readerFunc {
	return func() (batch *vector.Batch, _ error) {
		if len(batches) > 0 {
			batch, batches = batches[0], batches[1:]
		}
		return batch, nil
	}
}

// keeping returns the reader of those rows of the input that choose lists for each batch.
func (s *stream) keeping(choose func(*vector.Batch) ([]int32, error)) readerFunc {
	var picker vector.Picker
	return func() (*vector.Batch, error) {
		batch, err := s.input.next()
		if batch == nil {
			return nil, err
		}
		rows, err := choose(batch)
		return orError(picker.Select(batch, rows), err)
	}
}
