// Package textfile reads files of lines for the formats that are made of them. It
// undoes compression and encoding, and cuts the text into blocks that workers parse at once.
package textfile

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
)

const (
	// BlockBytes is the size of a block, unless a record is longer.
	BlockBytes = 512 << 10
	// MaxRecordBytes bounds a record, and so the memory that an unclosed quote takes.
	MaxRecordBytes = 64 << 20
	// endOfFileMark is the Ctrl-Z with which DOS programs end a file.
	endOfFileMark = "\x1a"
)

// Text is an open file, as valid UTF-8 with no byte-order mark and no NUL.
type Text struct {
	Name     string
	encoding Encoding
	source   *source
	decoder  *decoder
	// ahead is read and not yet consumed, and starts on line.
	ahead []byte
	line  int64
	// end is io.EOF, or why nothing more can be read. It is reported once the records before it are consumed.
	end     error
	decoded int64
}

// Open opens a file, which may be compressed with gzip or zstd.
func Open(files *fileformat.Files, name string, encoding Encoding) (*Text, error) {
	source, err := openSource(files, name)
	if err != nil {
		return nil, err
	}
	decoder, err := newDecoder(source, encoding)
	if err != nil {
		source.close()
		return nil, err
	}
	return &Text{Name: name, encoding: encoding, source: source, decoder: decoder, line: 1}, nil
}

// Close closes the file.
func (t *Text) Close() { t.source.close() }

// EstimatedBytes returns the length of all the text, going by the part that has been read.
func (t *Text) EstimatedBytes() int64 {
	if t.end != nil {
		return t.decoded
	}
	return max(t.decoded, int64(float64(t.decoded+int64(t.decoder.in.Buffered()))/t.source.shareRead()))
}

// Peek returns the next n bytes without consuming them. They are good until the next call.
// There are fewer only at the end of the file, or with the error that follows them.
func (t *Text) Peek(n int) ([]byte, error) {
	t.ahead = t.fill(t.ahead, n)
	if len(t.ahead) >= n {
		return t.ahead[:n], nil
	}
	return t.ahead, t.failure(t.ahead)
}

// Skip consumes n of the bytes that Peek returned.
func (t *Text) Skip(n int) {
	t.line += countLines(t.ahead[:n])
	t.ahead = t.ahead[n:]
}

// fill reads until data has at least n bytes, or no more can be read.
func (t *Text) fill(data []byte, n int) []byte {
	for len(data) < n && t.end == nil {
		before := len(data)
		if before >= windowBytes {
			data = slices.Grow(data, n-before+windowBytes)
		}
		data, t.end = t.decoder.appendNext(data)
		t.decoded += int64(len(data) - before)
		if errors.Is(t.end, io.EOF) {
			data = bytes.TrimSuffix(data, []byte(endOfFileMark))
		}
	}
	return data
}

// failure returns what stopped the reading after the unconsumed data, unless that was the file's end.
func (t *Text) failure(data []byte) error {
	if bad, ok := errors.AsType[*badBytes](t.end); ok {
		return bad.at(t.Name, t.line+countLines(data), t.encoding.options)
	}
	if errors.Is(t.end, io.EOF) {
		return nil
	}
	return t.end
}

// Block is some whole records of a file.
type Block struct {
	// File is the position of Name among those of a Scan.
	File int
	Name string
	// Line is that of the first byte, from 1.
	Line int64
	// Last marks a block that ends its file. Only such a one may end in an unfinished record.
	Last bool
	Data []byte
}

// LineAt returns the line of an offset in Data.
func (b *Block) LineAt(offset int) int64 { return b.Line + countLines(b.Data[:offset]) }

// countLines counts line ends: LF, CRLF or CR.
func countLines(data []byte) int64 {
	lines := bytes.Count(data, []byte{'\n'})
	for {
		at := bytes.IndexByte(data, '\r')
		if at < 0 {
			return int64(lines)
		}
		data = data[at+1:]
		if len(data) == 0 || data[0] != '\n' {
			lines++
		}
	}
}

// Cutter returns the length of the whole records that data starts with, which may be 0. More data follows.
type Cutter func(data []byte) int

// CutLines is the Cutter of a format whose records are lines. It never parts a CR from its LF.
func CutLines(data []byte) int {
	if at := bytes.LastIndexByte(data, '\n'); at >= 0 {
		return at + 1
	}
	return bytes.LastIndexByte(data[:max(len(data)-1, 0)], '\r') + 1
}

// Next reads the next records into a block, whose memory it reuses. It returns false at the end.
func (t *Text) Next(block *Block, cut Cutter) (bool, error) {
	block.Data = append(block.Data[:0], t.ahead...)
	data, length := block.Data, 0
	// Doubling keeps the time linear, though a long record is cut again each time.
	for want := BlockBytes; length == 0; want = min(2*len(data), MaxRecordBytes+1) {
		data = t.fill(data, want)
		if errors.Is(t.end, io.EOF) {
			length = len(data)
			break
		}
		length = cut(data)
		switch {
		case length > 0:
		case t.end != nil:
			return false, t.failure(data)
		case len(data) > MaxRecordBytes:
			return false, pgerr.New(pgerr.ProgramLimitExceeded,
				`file "%s", line %d: the row is longer than %d MB`, t.Name, t.line, MaxRecordBytes>>20).
				WithHint("Look for a quote that is never closed.")
		}
	}
	t.ahead = append(t.ahead[:0], data[length:]...)
	block.Name, block.Line, block.Last, block.Data = t.Name, t.line, errors.Is(t.end, io.EOF), data[:length]
	t.line += countLines(block.Data)
	return length > 0, nil
}
