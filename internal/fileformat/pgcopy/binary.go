package pgcopy

import (
	"encoding/binary"
	"errors"
	"io"
)

const (
	signature = "PGCOPY\n\xff\r\n\x00"
	// A reader must know each flag in the upper half. The lowest of them says that rows have OIDs.
	criticalFlags, oidsFlag = 0xffff << 16, 1 << 16
	nullLength, trailer     = -1, -1
)

// tupleScanner finds the tuples of the binary format. A record is a tuple without its field count.
type tupleScanner struct {
	*input
	columns int
	number  int64
	// broken is set once a tuple is cut short. Splitting it gives the error, with the column's name.
	broken bool
}

func (s *tupleScanner) line() int64 { return s.number }

func (s *tupleScanner) readHeader() error {
	found, err := s.headerPart(len(signature), "COPY file signature not recognized")
	if err != nil {
		return err
	}
	if string(found) != signature {
		return badFormat("COPY file signature not recognized")
	}
	if found, err = s.headerPart(4, "invalid COPY file header (missing flags)"); err != nil {
		return err
	}
	switch flags := binary.BigEndian.Uint32(found); {
	case flags&oidsFlag != 0:
		return badFormat("invalid COPY file header (WITH OIDS)")
	case flags&criticalFlags != 0:
		return badFormat("unrecognized critical flags in COPY file header")
	}
	if found, err = s.headerPart(4, "invalid COPY file header (missing length)"); err != nil {
		return err
	}
	extension := int(int32(binary.BigEndian.Uint32(found)))
	if extension < 0 {
		return badFormat("invalid COPY file header (missing length)")
	}
	for ; extension > 0 && err == nil; extension -= firstWindowBytes {
		_, err = s.headerPart(min(extension, firstWindowBytes), "invalid COPY file header (wrong length)")
	}
	return err
}

func (s *tupleScanner) headerPart(length int, ifMissing string) ([]byte, error) {
	switch found, err := s.has(length); {
	case err != nil:
		return nil, err
	case !found:
		return nil, badFormat("%s", ifMissing)
	}
	return s.take(length), nil
}

// countBytes is the length of the field count that starts a tuple.
const countBytes = 2

func (s *tupleScanner) next() ([]byte, error) {
	s.number++
	tuple, err := s.scan()
	if errors.Is(err, errPaused) {
		s.number, s.broken = s.number-1, false
	}
	return tuple, err
}

func (s *tupleScanner) scan() ([]byte, error) {
	if s.broken {
		return nil, io.EOF
	}
	switch found, err := s.has(countBytes); {
	case err != nil:
		return nil, err
	case !found:
		return nil, io.EOF
	}
	switch count := int(int16(binary.BigEndian.Uint16(s.pending))); {
	case count == trailer:
		return nil, s.checkEnd()
	case count != s.columns:
		return nil, badFormat("row field count is %d, expected %d", count, s.columns)
	}
	length, err := s.tupleLength()
	if err != nil {
		return nil, err
	}
	return s.take(length)[countBytes:], nil
}

func (s *tupleScanner) checkEnd() error {
	switch found, err := s.has(countBytes + 1); {
	case err != nil:
		return err
	case found:
		return badFormat("received copy data after EOF marker")
	}
	return io.EOF
}

func (s *tupleScanner) tupleLength() (length int, err error) {
	length = countBytes
	reach := func(more int) bool {
		var found bool
		found, err = s.has(length + more)
		s.broken = !found
		if found {
			length += more
		}
		return found
	}
	for range s.columns {
		if !reach(4) {
			break
		}
		size := int(int32(binary.BigEndian.Uint32(s.pending[length-4:])))
		s.broken = size < nullLength
		if s.broken || !reach(max(size, 0)) {
			break
		}
	}
	return length, err
}

// splitTuple appends the fields of a binary record.
func (c *chunk) splitTuple(fields []field, at, end int) []field {
	for end-at >= 4 {
		size := int(int32(binary.BigEndian.Uint32(c.data[at:])))
		at += 4
		switch {
		case size == nullLength:
			fields = append(fields, nullField)
		case size < 0:
			return append(fields, badSizeField)
		case size > end-at:
			return fields
		default:
			fields = append(fields, span(at, at+size))
			at += size
		}
	}
	return fields
}
