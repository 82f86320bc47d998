package segment

import (
	"unsafe"

	"qserver/internal/storage/disk"
)

// rawColumn returns a column of zeroed words, with so many bytes for each row. It is for hashes, which do not compress.
func rawColumn(width, rows int) *Column {
	return &Column{form: formRaw, rows: rows, blockBytes: width * rows, data: disk.Aligned(width * rows)}
}

// holdWords returns the words of a raw column, which are good until release.
func (c *Column) holdWords() []uint64 {
	if c.file != nil && !c.verified.Load() {
		c.verifyWords()
	}
	return asWords(c.hold())
}

// asWords reads aligned bytes as words.
func asWords(data []byte) []uint64 {
	return unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/8)
}

func (c *Column) verifyWords() {
	data := c.hold()
	defer c.release()
	if checksumOf(data) != c.checksum {
		c.file.Fail("an index does not match its checksum")
	}
	c.verified.Store(true)
}
