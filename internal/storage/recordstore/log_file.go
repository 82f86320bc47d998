package recordstore

import (
	"encoding/binary"
	"hash/crc32"
	"math/bits"
	"strconv"
	"strings"
)

// logFile is one of Pebble's logs, read for what Pebble's own reader does not tell: where its valid
// part ends, and whether what lies beyond is damage. A log is blocks of chunks, each with a header:
//
//	checksum (4)  length (2)  type (1)  log number (4)  [bytes synced before this chunk (8)]
//
// A log that was closed ends with a header that has the next log number. Anything may follow, as files are reused.
type logFile struct {
	number uint32
	data   []byte
}

const (
	logBlockSize            = 32 << 10
	shortHeader, longHeader = 11, 19
	// The four types from each of these on have that header.
	firstShortType, firstLongType = 5, 9
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func (in *inspection) readLog(name string) (logFile, error) {
	number, _ := strconv.ParseUint(strings.TrimSuffix(name, logSuffix), 10, 64)
	data, err := readFile(in.folder.FS, pathOf(in.folder, name))
	if err != nil {
		return logFile{}, in.blame(name, err)
	}
	return logFile{uint32(number), data}, nil
}

// chunk is what a header of this log claims.
type chunk struct{ start, header, end int }

func (l logFile) chunkAt(start int) (c chunk, found bool) {
	if start+shortHeader > len(l.data) || binary.LittleEndian.Uint32(l.data[start+7:]) != l.number {
		return c, false
	}
	c = chunk{start: start, header: shortHeader}
	kind := l.data[start+6]
	if kind >= firstLongType {
		c.header = longHeader
	}
	c.end = start + c.header + int(binary.LittleEndian.Uint16(l.data[start+4:]))
	return c, firstShortType <= kind && kind < firstLongType+4
}

func (l logFile) isValid(c chunk) bool {
	if c.end > len(l.data) {
		return false
	}
	masked := bits.RotateLeft32(crc32.Checksum(l.data[c.start+6:c.end], castagnoli), -15) + 0xa282ead8
	return masked == binary.LittleEndian.Uint32(l.data[c.start:])
}

func (l logFile) hasTrailerAt(start int) bool {
	return start+shortHeader <= len(l.data) && string(l.data[start:start+6]) == "\x00\x00\x00\x00\x00\x00" &&
		l.data[start+6] == firstShortType && binary.LittleEndian.Uint32(l.data[start+7:]) == l.number+1
}

// validLength returns the length of the chunks before the first that is not valid.
func (l logFile) validLength() (length int) {
	for {
		c, found := l.chunkAt(length)
		if !found || !l.isValid(c) {
			return min(length, len(l.data))
		}
		length = c.end
		// The end of a block that has no room for a header is padding.
		if left := -length & (logBlockSize - 1); left < c.header {
			length += left
		}
	}
}

// isDamaged reports whether the log ends early in a way that no crash explains.
func (l logFile) isDamaged() bool {
	valid := l.validLength()
	if l.hasTrailerAt(valid) {
		return false
	}
	// A crash cuts a write at the end of a sector.
	if c, found := l.chunkAt(valid); found && c.end > len(l.data) && len(l.data)%sectorSize != 0 {
		return true
	}
	for start := valid + 1; start < len(l.data); start++ {
		if l.hasTrailerAt(start) {
			return true
		}
		// A power cut may keep a later write and lose an earlier one, but not if that was synced first.
		c, found := l.chunkAt(start)
		if found && l.isValid(c) &&
			(c.header == shortHeader || binary.LittleEndian.Uint64(l.data[start+shortHeader:]) > uint64(valid)) {
			return true
		}
	}
	return false
}
