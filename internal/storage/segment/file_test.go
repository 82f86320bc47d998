package segment

import (
	"bytes"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"qserver/internal/pgerr"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/record"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func newFolder(t *testing.T) *disk.Folder {
	folder, err := disk.Open(vfs.NewMem(), "data")
	if err == nil {
		err = folder.Prepare()
	}
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

// saved returns a column as it is read from a file, to whose bytes something may first be done.
func saved(t *testing.T, folder *disk.Folder, c *Column, change func([]byte)) *Column {
	s := &Segment{Rows: c.rows, columns: []*Column{c}}
	s, _, err := s.SaveWith(func(size int, write func(io.Writer) error) (*disk.File, error) {
		var data bytes.Buffer
		if err := write(&data); err != nil || data.Len() != size {
			t.Fatalf("wrote %d bytes of %d: %v", data.Len(), size, err)
		}
		change(data.Bytes())
		return folder.Create(size, func(w io.Writer) error {
			_, err := w.Write(data.Bytes())
			return err
		})
	})
	if err != nil {
		t.Fatal(err)
	}
	return s.columns[0]
}

func shaped(shape, rows int) *vector.Vector {
	r, values := rand.New(rand.NewPCG(1, 2)), vector.New(columnShapes[shape].t)
	for row := range rows {
		values.AppendValue(columnShapes[shape].value(r, row))
	}
	return values
}

func TestChangedByteIsReported(t *testing.T) {
	r, folder := rand.New(rand.NewPCG(1, 2)), newFolder(t)
	for shape := range columnShapes {
		values := shaped(shape, BlockRows+100)
		c := encodeColumn(1, values).compressed()
		if c.isUniform() {
			continue
		}
		size := saved(t, folder, c, func([]byte) {}).size()
		for _, at := range []int{0, r.IntN(size), r.IntN(size), max(c.blockBytes-1, 0), c.blockBytes, size - 1} {
			damaged := saved(t, folder, c, func(data []byte) { data[at] ^= 1 << r.IntN(8) })
			err := disk.Guard(func() { NewDecoder(values.Type).Read(damaged, c.all()) })
			if !pgerr.Is(err, pgerr.DataCorrupted) || !strings.Contains(err.Error(), damaged.file.Path()) {
				t.Errorf("%s with byte %d of %d changed gives %v", columnShapes[shape].name, at, size, err)
			}
		}
	}
}

func TestRecordDoesNotGrowWithBlocks(t *testing.T) {
	folder, r := newFolder(t), rand.New(rand.NewPCG(1, 2))
	values := vector.New(types.Int8)
	for range 100 * BlockRows {
		values.AppendValue(types.IntValue(r.Int64N(1000)))
	}
	var w record.Writer
	if saved(t, folder, encodeColumn(1, values), func([]byte) {}).describe(&w); len(w.Data) > 40 {
		t.Errorf("the record of 100 blocks takes %d bytes", len(w.Data))
	}
}

// FuzzDirectory checks that a directory which is accepted names only the column's own bytes.
func FuzzDirectory(f *testing.F) {
	const rows = minSketchedRows
	for shape := range columnShapes {
		if c := encodeColumn(1, shaped(shape, rows)).compressed(); !c.isUniform() {
			directory := c.storeAt(0, new(Column))
			f.Add(directory, uint32(c.blockBytes), uint16(c.entries))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, blockBytes uint32, entries uint16) {
		c, r := &Column{rows: rows, blockBytes: int(blockBytes), entries: int(entries)}, record.NewReader(data)
		d := c.readDirectory(r, true)
		for i := range d.blocks {
			if b := &d.blocks[i]; r.Err() == nil && (b.start > b.end || b.end > c.blockBytes) {
				t.Fatalf("block %d lies from %d to %d of %d bytes", i, b.start, b.end, c.blockBytes)
			}
		}
	})
}
