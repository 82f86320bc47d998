package export

import (
	"context"
	"encoding/binary"
	"io"
	"slices"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/schema"

	reader "qserver/internal/fileformat/parquet"
)

// fileWriter lays out one Parquet file. arrow-go encodes the values and the footer, but its own file writer has no
// way to give pages checksums.
type fileWriter struct {
	out        io.Writer
	size       int64
	properties *parquet.WriterProperties
	footer     *metadata.FileMetaDataBuilder
	groups     int

	// group is nil between row groups. Its chunks are held in memory until it ends.
	group  *metadata.RowGroupMetaDataBuilder
	chunks []file.ColumnChunkWriter
}

func newFileWriter(out io.Writer, described *schema.Schema, properties *parquet.WriterProperties) (*fileWriter, error) {
	w := &fileWriter{out: out, properties: properties}
	w.footer = metadata.NewFileMetadataBuilder(described, properties, nil)
	return w, w.write([]byte(reader.Mark))
}

func (w *fileWriter) write(data []byte) error {
	n, err := w.out.Write(data)
	w.size += int64(n)
	return err
}

func (w *fileWriter) beginGroup() error {
	w.group = w.footer.AppendRowGroup()
	for range w.group.NumColumns() {
		described := w.group.NextColumnChunk()
		pages, err := newPageWriter(w, described)
		if err != nil {
			return err
		}
		w.chunks = append(w.chunks, file.NewColumnChunkWriter(described, pages, w.properties))
	}
	return nil
}

func (w *fileWriter) endGroup(rows int) error {
	for _, chunk := range w.chunks {
		if err := chunk.Close(); err != nil {
			return err
		}
	}
	w.group.SetNumRows(rows)
	err := w.group.Finish(0, int16(w.groups))
	w.group, w.chunks = nil, nil
	w.groups++
	return err
}

// close writes the footer. The last row group must have ended.
func (w *fileWriter) close() error {
	described, err := w.footer.Finish()
	if err != nil {
		return err
	}
	footer, err := described.Serialize(context.Background())
	if err != nil {
		return err
	}
	size := binary.LittleEndian.AppendUint32(nil, uint32(len(footer)))
	return w.write(slices.Concat(reader.FooterSeal(footer), footer, size, []byte(reader.Mark)))
}
