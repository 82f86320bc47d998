package segment

import (
	"bytes"

	"github.com/apache/arrow-go/v18/arrow/ipc"

	"qserver/internal/storage/disk"
)

// FileContents is what the records say that one file holds. The zero value expects only an Arrow file.
type FileContents struct{ columns []*Column }

// AddContents adds the segment's parts to the contents of the files that they are in.
func (s *Segment) AddContents(contents map[*disk.File]FileContents) {
	for part := range s.parts() {
		if c := *part; c.file != nil {
			contents[c.file] = FileContents{append(contents[c.file].columns, c)}
		}
	}
}

// Verify checks all of the contents in a file, which may be a copy. It trusts no earlier check.
func (f FileContents) Verify(file *disk.File) error {
	return disk.Guard(func() {
		for _, c := range f.columns {
			fresh := &Column{
				rows: c.rows, words: c.words, high: c.high, nulls: c.nulls, offsets: c.offsets, heap: c.heap,
				entries: c.entries, blocks: c.blocks, dictionaryChecksum: c.dictionaryChecksum,
			}
			fresh.attach(file)
			fresh.verifyAll()
			if fresh.entries > 0 {
				fresh.dictionaryOf(typeOfRep[c.rep])
			}
		}
		// No checksum covers Arrow's own footer, which the server does not read. A file that lacks it was cut.
		data := file.Data()
		if !bytes.HasPrefix(data, ipc.Magic) || !bytes.HasSuffix(data[len(ipc.Magic):], ipc.Magic) {
			file.Fail("it is not a whole Arrow file")
		}
	})
}
