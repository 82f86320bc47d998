package textfile

import (
	"context"

	"qserver/internal/catalog/rowsource"
	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
	"qserver/internal/vector"
)

// Source is some files, with what their format knows of them.
type Source struct {
	Files    *fileformat.Files
	Names    []string
	Encoding Encoding
	// Begin is called for each file in turn, on a goroutine of the scan's. It may skip what comes before the records.
	Begin func(file int, text *Text) (Cutter, error)
	// NewParser returns the parser of one worker.
	NewParser func() Parser
}

// Parser turns one block at a time into batches. It must not change a block, which others may be reading.
type Parser interface {
	Start(*Block)
	// Next returns at least one row, or nil at the block's end. They are good until the next call.
	Next() (*vector.Batch, error)
}

// blocksPerWorker makes a wave long enough that workers seldom wait for one another at its end.
const blocksPerWorker = 6

// wave is the blocks that workers read at once, and the error that follows them.
type wave struct {
	blocks []Block
	err    error
}

// scan has two waves: a goroutine fills one while workers parse the other.
type scan struct {
	Source
	ctx        context.Context
	cancel     context.CancelFunc
	waveBlocks int
	current    wave
	// next is nil unless a wave is being filled.
	next chan wave

	// The rest belongs to the goroutine that fills.
	unread []int
	text   *Text
	cut    Cutter
}

// Scan returns a scan whose morsels are the blocks of some files, given by their positions in Names.
func (s Source) Scan(ctx context.Context, workers int, files []int) fileformat.FileScan {
	ctx, cancel := context.WithCancel(ctx)
	return &scan{Source: s, ctx: ctx, cancel: cancel, waveBlocks: blocksPerWorker * max(workers, 1), unread: files}
}

func (s *scan) FileOf(morsel int) int { return s.current.blocks[morsel].File }

func (s *scan) Advance() (int, error) {
	spent := s.current.blocks
	switch {
	case s.current.err != nil:
		return 0, s.current.err
	case s.next == nil:
		s.current, spent = s.fill(spent), nil
	default:
		s.current, s.next = <-s.next, nil
	}
	if len(s.current.blocks) == 0 {
		return 0, s.current.err
	}
	if s.current.err == nil && len(s.unread) > 0 {
		next := make(chan wave, 1)
		s.next = next
		go func() { next <- s.fill(spent) }()
	}
	return len(s.current.blocks), nil
}

// fill reads a wave into the memory of a spent one.
func (s *scan) fill(spent []Block) (w wave) {
	defer func() {
		// A panic ends one statement, and nothing above this goroutine would catch it.
		if cause := recover(); cause != nil {
			w.err = pgerr.New(pgerr.InternalError, "could not read a text file: %v", cause)
		}
	}()
	w.blocks = spent[:0]
	if spent == nil {
		w.blocks = make([]Block, 0, s.waveBlocks)
	}
	for room := s.waveBlocks * BlockBytes; room > 0 &&
		len(w.blocks) < s.waveBlocks && len(s.unread) > 0 && w.err == nil; {
		block := &w.blocks[:len(w.blocks)+1][len(w.blocks)]
		var found bool
		found, w.err = s.read(block)
		if found {
			w.blocks = w.blocks[:len(w.blocks)+1]
			room -= len(block.Data)
		} else if w.err != nil {
			w.err = Cause(s.ctx, s.Files, s.Names[s.unread[0]], w.err)
		}
	}
	return w
}

// read reads a block of the current file, or else moves on to the next file.
func (s *scan) read(block *Block) (found bool, err error) {
	if s.ctx.Err() != nil {
		return false, context.Cause(s.ctx)
	}
	if s.text == nil {
		if s.text, err = Open(s.Files, s.Names[s.unread[0]], s.Encoding); err != nil {
			return false, err
		}
		if s.cut, err = s.Begin(s.unread[0], s.text); err != nil {
			return false, err
		}
	}
	if cap(block.Data) > 2*BlockBytes {
		block.Data = nil
	}
	block.File = s.unread[0]
	if found, err = s.text.Next(block, s.cut); err == nil && block.Last {
		s.text.Close()
		s.unread, s.text = s.unread[1:], nil
	}
	return found, err
}

func (s *scan) Close() {
	s.cancel()
	if s.next != nil {
		<-s.next
	}
	if s.text != nil {
		s.text.Close()
	}
	s.next, s.text = nil, nil
}

func (s *scan) NewReader() rowsource.Reader { return &reader{scan: s, parser: s.NewParser()} }

type reader struct {
	scan   *scan
	parser Parser
	morsel int
}

func (r *reader) Start(morsel int) {
	r.morsel = morsel
	r.parser.Start(&r.scan.current.blocks[morsel])
}

func (r *reader) Next() (*vector.Batch, error) {
	batch, err := r.parser.Next()
	if err != nil {
		return nil, r.earliest(err)
	}
	return batch, nil
}

// earliest parses the wave's earlier blocks again, so that the error is
// that of the first bad line whichever worker comes to one first.
func (r *reader) earliest(found error) error {
	for i := range r.morsel {
		r.parser.Start(&r.scan.current.blocks[i])
		for {
			batch, err := r.parser.Next()
			if err != nil {
				return r.cause(i, err)
			}
			if batch == nil {
				break
			}
		}
	}
	return r.cause(r.morsel, found)
}

func (r *reader) cause(morsel int, found error) error {
	return Cause(r.scan.ctx, r.scan.Files, r.scan.current.blocks[morsel].Name, found)
}
