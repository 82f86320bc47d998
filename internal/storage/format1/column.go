package format1

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/zeebo/xxh3"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// column is the values of one column of a segment, in the lanes that its representation needs:
//
//	words    the word of each row, or its code in the dictionary
//	high     a numeric's scale or mark, or an interval's months and days
//	nulls    1 for a NULL
//	offsets  where each string starts in heap: each row's, or each dictionary entry's
type column struct {
	id   catalog.ColumnID
	rep  types.Rep
	rows int

	words, high, nulls, offsets lane
	heap                        buffer
	// entries is the length of the dictionary, or 0 if there is none.
	entries int

	// A column that is not in a file is in its record, which Pebble has checked.
	inFile             bool
	file               int64
	checksums          []uint64
	dictionaryChecksum uint64
}

type buffer struct {
	data         []byte
	offset, size int
}

// lane is a list of integers, each held as its distance from base in width bytes.
type lane struct {
	buffer
	width int
	base  int64
}

func (l *lane) at(row int) int64 {
	switch l.width {
	case 1:
		return l.base + int64(l.data[row])
	case 2:
		return l.base + int64(binary.LittleEndian.Uint16(l.data[2*row:]))
	case 4:
		return l.base + int64(binary.LittleEndian.Uint32(l.data[4*row:]))
	case 8:
		return int64(binary.LittleEndian.Uint64(l.data[8*row:]))
	}
	return l.base
}

func (l *lane) hash(start, end int) uint64 { return xxh3.Hash(l.data[start*l.width : end*l.width]) }

func (c *column) buffers() [5]*buffer {
	return [...]*buffer{&c.words.buffer, &c.high.buffer, &c.nulls.buffer, &c.offsets.buffer, &c.heap}
}

// strings returns the number of strings that the offsets place.
func (c *column) strings() int {
	if c.entries > 0 {
		return c.entries
	}
	return c.rows
}

// decode returns the values, after checking them. It leaves c as it is, so the vector alone keeps what was read.
func (c column) decode(folder *disk.Folder, t *types.Type) (*vector.Vector, error) {
	path := folder.RecordsPath()
	if c.inFile {
		path = folder.ArrowPath(c.file)
		if err := c.load(folder, path); err != nil {
			return nil, err
		}
	}
	if c.rep != t.Rep || !c.hasWholeLanes() {
		return nil, disk.Damaged(path, "a column is malformed")
	}
	if c.inFile && !c.matchesChecksums() {
		return nil, disk.Damaged(path, "a block does not match its checksum")
	}
	v := vector.New(t)
	if !c.fill(v) {
		return nil, disk.Damaged(path, "a column is malformed")
	}
	return v, nil
}

func (c *column) load(folder *disk.Folder, path string) error {
	file, err := folder.FS.Open(path)
	if err != nil {
		return disk.OpenFailure(err, path)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return disk.Failure(err, "read file", path)
	}
	for _, b := range c.buffers() {
		if b.size == 0 {
			continue
		}
		if int64(b.size) > info.Size()-int64(b.offset) {
			return disk.TooShort(path)
		}
		b.data = make([]byte, b.size)
		if read, err := file.ReadAt(b.data, int64(b.offset)); read < b.size || (err != nil && !errors.Is(err, io.EOF)) {
			return disk.Damaged(path, "the system could not read it")
		}
	}
	return nil
}

func (c *column) hasWholeLanes() bool {
	has := func(l *lane, length int) bool { return len(l.data) == l.width*length }
	return has(&c.words, c.rows) && has(&c.high, c.rows) && has(&c.nulls, c.rows) && has(&c.offsets, c.strings()+1)
}

func (c *column) matchesChecksums() bool {
	for number, want := range c.checksums {
		start, end, sum := number*blockRows, min((number+1)*blockRows, c.rows), uint64(0)
		for _, l := range []*lane{&c.words, &c.high, &c.nulls} {
			sum = mix(sum ^ l.hash(start, end))
		}
		if c.offsets.width > 0 && c.entries == 0 {
			sum ^= c.stringsChecksum(start, end)
		}
		if sum != want {
			return false
		}
	}
	return c.entries == 0 || c.stringsChecksum(0, c.entries) == c.dictionaryChecksum
}

func (c *column) stringsChecksum(start, end int) uint64 {
	sum := mix(c.offsets.hash(start, end+1))
	if from, to := c.offsets.at(start), c.offsets.at(end); c.inHeap(from, to) {
		sum ^= xxh3.Hash(c.heap.data[from:to])
	}
	return sum
}

func (c *column) inHeap(from, to int64) bool {
	return 0 <= from && from <= to && to <= int64(len(c.heap.data))
}

// mix is the finalizer of SplitMix64.
func mix(word uint64) uint64 {
	word += 0x9e3779b97f4a7c15
	word = (word ^ word>>30) * 0xbf58476d1ce4e5b9
	word = (word ^ word>>27) * 0x94d049bb133111eb
	return word ^ word>>31
}

// fill gives a vector the values, and reports whether each string lies in the heap.
func (c *column) fill(v *vector.Vector) bool {
	v.Reset(c.rows)
	v.BorrowHeap(c.heap.data)
	switch {
	case c.rep == types.RepNumeric && c.high.width == 0 && c.high.base >= 0:
		v.SetScale(c.high.base)
	case c.rep == types.RepNumeric, c.rep == types.RepInterval:
		for row := range v.RowScales() {
			v.High[row] = c.high.at(row)
		}
	}
	for row := range v.Words {
		ok := true
		switch {
		case c.nulls.at(row) != 0:
			v.SetNull(row)
		case c.rep == types.RepBytes && c.entries > 0:
			v.Words[row], ok = c.span(c.words.at(row))
		case c.rep == types.RepBytes, c.rep == types.RepNumeric && c.high.at(row) == types.NumericWide:
			v.Words[row], ok = c.span(int64(row))
		default:
			v.Words[row] = c.words.at(row)
		}
		if !ok {
			return false
		}
	}
	return true
}

func (c *column) span(index int64) (span int64, ok bool) {
	if index < 0 || index >= int64(c.strings()) {
		return 0, false
	}
	from, to := c.offsets.at(int(index)), c.offsets.at(int(index)+1)
	return vector.Span(int(from), int(to-from)), c.inHeap(from, to) && to-from <= vector.MaxValueBytes
}
