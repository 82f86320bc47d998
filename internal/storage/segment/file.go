package segment

import (
	"io"
	"slices"

	"qserver/internal/storage/disk"
	"qserver/internal/storage/encoding"
	"qserver/internal/storage/record"
	"qserver/internal/types"
)

// Save writes the parts of the segment that are in memory to one new file, and returns the segment
// that reads them from there. The file is nil if they take no room. It is the caller's to remove.
func (s *Segment) Save(folder *disk.Folder) (*Segment, *disk.File, error) {
	return s.SaveWith(folder.Create)
}

// SaveWith is Save with a choice of how much of the disk the file may take.
//
// A file is each column's blocks and directory, from a multiple of eight bytes, and then padding.
// It has no header, since the record says where the columns are.
func (s *Segment) SaveWith(create disk.Creator) (*Segment, *disk.File, error) {
	var (
		saved   = s.cloneParts()
		moved   []*Column
		pieces  [][]byte
		size    int
		padding [encoding.Padding]byte
	)
	// Columns last long, and are few among those that encoding
	// throws away. One by one, each would pin a page of the heap.
	unsaved := 0
	for part := range saved.parts() {
		if (*part).isUnsaved() {
			unsaved++
		}
	}
	together := make([]Column, unsaved)
	for part := range saved.parts() {
		if c := *part; c.isUnsaved() {
			c = c.compressed()
			stored := &together[len(moved)]
			directory := c.storeAt(size, stored)
			size += len(c.data) + len(directory)
			*part, moved, pieces = stored, append(moved, stored), append(pieces, c.data, directory, padding[:-size&7])
			size += -size & 7
		}
	}
	if len(moved) == 0 {
		return s, nil, nil
	}
	file, err := create(size+len(padding), func(w io.Writer) error {
		for _, piece := range append(pieces, padding[:]) {
			if _, err := w.Write(piece); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	for _, c := range moved {
		c.file = file
	}
	return saved, file, nil
}

// cloneParts returns a segment whose parts can be replaced.
func (s *Segment) cloneParts() *Segment {
	clone := *s
	clone.columns, clone.indexes = slices.Clone(s.columns), nil
	clone.sorted = cloneSorted(s.sorted)
	for _, index := range s.indexes {
		clone.indexes = append(clone.indexes, new(*index))
	}
	return &clone
}

// compressed returns a column in memory with its strings compressed, if they were too few for that when it was made.
func (c *Column) compressed() *Column {
	if c.rep != types.RepBytes || c.entries > 0 || c.width < minCompressedSavedBytes || c.width >= minCompressedBytes {
		return c
	}
	return encodeCompressing(c.id, NewDecoder(types.Bytea).Read(c, c.all()), minCompressedSavedBytes)
}

func (c *Column) isUnsaved() bool { return c.file == nil && (c.resident != nil || len(c.data) > 0) }

// storeAt has stored read a column in memory from an offset of a file, and returns the directory to be written.
func (c *Column) storeAt(offset int, stored *Column) (directory []byte) {
	*stored = Column{
		id: c.id, rep: c.rep, form: c.form, used: c.used, rows: c.rows, summary: c.summary, scale: c.scale,
		entries: c.entries, longest: c.longest, blockBytes: c.blockBytes, offset: offset,
	}
	if c.form == formRaw {
		stored.checksum = checksumOf(c.data)
		return nil
	}
	var w record.Writer
	c.resident.write(&w, c.data)
	stored.directoryBytes, stored.checksum = len(w.Data), checksumOf(w.Data)
	return w.Data
}
