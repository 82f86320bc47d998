package segment

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"sync/atomic"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"qserver/internal/storage/disk"
)

// Save writes the parts of the segment that are in memory to one new Arrow IPC
// file, and returns the segment that reads them from there. The file is nil
// if they take no room. It is the caller's to remove.
func (s *Segment) Save(folder *disk.Folder) (*Segment, *disk.File, error) {
	return s.SaveWith(folder.Create)
}

// SaveWith is Save with a choice of how much of the disk the file may take.
func (s *Segment) SaveWith(create disk.Creator) (*Segment, *disk.File, error) {
	saved := s.cloneParts()
	var layout fileLayout
	for part := range saved.parts() {
		if c := *part; c.file == nil && c.size() > 0 {
			*part = c.withChecksums(slices.Contains(s.columns, c))
			layout.add(saved.nameOf(*part), *part)
		}
	}
	if len(layout.fields) == 0 {
		return s, nil, nil
	}
	total, inFiles := s.Size()
	file, err := create(total-inFiles, func(w io.Writer) error { return layout.write(w, s.Rows) })
	if err != nil {
		return nil, nil, err
	}
	if err := layout.moveTo(file); err != nil {
		return nil, nil, errors.Join(disk.Failure(err, "read back file", file.Path()), file.Remove())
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

func (s *Segment) nameOf(part *Column) string {
	for _, index := range s.indexes {
		switch part {
		case index.entries:
			return fmt.Sprint("index", index.key)
		case index.bloom:
			return fmt.Sprint("bloom", index.key)
		}
	}
	if part == s.gaps {
		return "gaps"
	}
	return "c" + strconv.Itoa(int(part.id))
}

// withChecksums returns a copy of a column in memory that has what a column in a file needs.
func (c *Column) withChecksums(withSketch bool) *Column {
	saved := &Column{
		id: c.id, rep: c.rep, rows: c.rows, words: c.words, high: c.high, nulls: c.nulls, offsets: c.offsets,
		heap: c.heap, entries: c.entries, blocks: slices.Clone(c.blocks),
	}
	for number := range saved.blocks {
		saved.blocks[number].checksum = c.checksum(number)
	}
	if c.entries > 0 {
		saved.dictionaryChecksum = c.stringsChecksum(0, c.entries)
	}
	if withSketch {
		saved.sketch = c.distinctValues()
	}
	return saved
}

// attach makes a column read its buffers from their places in a file.
func (c *Column) attach(file *disk.File) {
	c.file, c.verified = file, make([]atomic.Bool, len(c.blocks))
	for _, b := range c.buffers() {
		if b.data = nil; b.size <= len(file.Data())-b.offset {
			b.data = file.Data()[b.offset:][:b.size:b.size]
		}
	}
}

// fileLayout is the one record batch of a file: a field for each lane that takes room.
type fileLayout struct {
	columns []*Column
	fields  []arrow.Field
	arrays  []arrow.Array
	// sources has, for each field, its buffers in the order of dataBuffers.
	sources [][]*buffer
}

var laneTypes = map[int]arrow.DataType{
	1: arrow.PrimitiveTypes.Uint8, 2: arrow.PrimitiveTypes.Uint16, 4: arrow.PrimitiveTypes.Uint32, 8: arrow.PrimitiveTypes.Int64,
}

func (l *fileLayout) add(name string, c *Column) {
	l.columns = append(l.columns, c)
	if c.entries > 0 {
		strings := c.stringsData(c.entries)
		coded := &arrow.DictionaryType{IndexType: laneTypes[c.words.width], ValueType: strings.DataType()}
		data := array.NewDataWithDictionary(coded, c.rows, arrowBuffers(&c.words.buffer), 0, 0, strings)
		l.addField(arrow.Field{Name: name}, data, &c.words.buffer, &c.offsets.buffer, &c.heap)
	} else {
		l.addLane(name, &c.words, c.rows)
		if c.offsets.width > 0 {
			l.addField(arrow.Field{Name: name + ".bytes"}, c.stringsData(c.rows), &c.offsets.buffer, &c.heap)
		}
	}
	l.addLane(name+".high", &c.high, c.rows)
	l.addLane(name+".null", &c.nulls, c.rows)
}

func (l *fileLayout) addLane(name string, values *lane, rows int) {
	if values.width > 0 {
		base := arrow.NewMetadata([]string{"base"}, []string{strconv.FormatInt(values.base, 10)})
		data := array.NewData(laneTypes[values.width], rows, arrowBuffers(&values.buffer), nil, 0, 0)
		l.addField(arrow.Field{Name: name, Metadata: base}, data, &values.buffer)
	}
}

func (l *fileLayout) addField(field arrow.Field, data *array.Data, sources ...*buffer) {
	field.Type = data.DataType()
	l.fields, l.arrays, l.sources = append(l.fields, field), append(l.arrays, array.MakeFromData(data)), append(l.sources, sources)
}

func (c *Column) stringsData(length int) *array.Data {
	var binary arrow.DataType = arrow.BinaryTypes.Binary
	if c.offsets.width == 8 {
		binary = arrow.BinaryTypes.LargeBinary
	}
	return array.NewData(binary, length, arrowBuffers(&c.offsets.buffer, &c.heap), nil, 0, 0)
}

// arrowBuffers returns an absent validity bitmap and the given buffers.
func arrowBuffers(sources ...*buffer) []*memory.Buffer {
	buffers := []*memory.Buffer{nil}
	for _, source := range sources {
		buffers = append(buffers, memory.NewBufferBytes(source.data))
	}
	return buffers
}

// dataBuffers returns the buffers of an array and of its dictionary, without their validity bitmaps.
func dataBuffers(data arrow.ArrayData) []*memory.Buffer {
	if data.DataType().ID() == arrow.DICTIONARY {
		return slices.Concat(data.Buffers()[1:], data.Dictionary().Buffers()[1:])
	}
	return data.Buffers()[1:]
}

func (l *fileLayout) write(w io.Writer, rows int) error {
	schema := arrow.NewSchema(l.fields, nil)
	// Arrow's errors do not wrap their cause, which tells a full disk from other faults.
	watched := &watchedWriter{Writer: w}
	writer, err := ipc.NewFileWriter(watched, ipc.WithSchema(schema))
	if err == nil {
		err = errors.Join(writer.Write(array.NewRecordBatch(schema, l.arrays, int64(rows))), writer.Close())
	}
	if watched.err != nil {
		return watched.err
	}
	return err
}

type watchedWriter struct {
	io.Writer
	err error
}

func (w *watchedWriter) Write(data []byte) (written int, err error) {
	if w.err == nil {
		written, w.err = w.Writer.Write(data)
	}
	return written, w.err
}

// moveTo finds where Arrow put each buffer, and attaches the columns to the
// file. The places are stored with the commit, so the file's own metadata,
// which has no checksum, is never trusted again.
func (l *fileLayout) moveTo(file *disk.File) error {
	reader, err := ipc.NewMappedFileReader(file.Data(), ipc.WithBodySizeLimit(int64(len(file.Data()))))
	if err != nil {
		return err
	}
	batch, err := reader.RecordBatchAt(0)
	if err != nil {
		return err
	}
	for i, sources := range l.sources {
		for j, found := range dataBuffers(batch.Column(i).Data()) {
			source := sources[j]
			if source.size = len(source.data); source.size == 0 {
				continue
			}
			source.offset = int(addressOf(found.Bytes()) - addressOf(file.Data()))
			if source.offset < 0 || source.offset+source.size > len(file.Data()) || source.offset%8 != 0 {
				return fmt.Errorf("field %s does not lie in the file", l.fields[i].Name)
			}
		}
	}
	for _, c := range l.columns {
		c.attach(file)
	}
	return nil
}

func addressOf(data []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(data))) }
