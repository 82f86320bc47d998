package export

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/metadata"

	reader "qserver/internal/fileformat/parquet"
)

// pageWriter gives the pages of one chunk their headers and checksums, and holds them until the chunk is closed.
type pageWriter struct {
	// PageWriter is arrow-go's, which only compresses.
	file.PageWriter
	file      *fileWriter
	described *metadata.ColumnChunkMetaDataBuilder

	// pages starts with the dictionary, if there is one.
	pages           []byte
	dictionaryBytes int64
	plainBytes      int64
	values          int64
	encodings       metadata.EncodingStats
}

func newPageWriter(out *fileWriter, described *metadata.ColumnChunkMetaDataBuilder) (*pageWriter, error) {
	codec, level := out.properties.Compression(), out.properties.CompressionLevel()
	compressor, err := file.NewPageWriter(nil, codec, level, described, 0, 0, nil, false, nil, nil)
	return &pageWriter{
		PageWriter: compressor, file: out, described: described,
		encodings: metadata.EncodingStats{
			DictEncodingStats: map[parquet.Encoding]int32{}, DataEncodingStats: map[parquet.Encoding]int32{},
		},
	}, err
}

// The fields of Thrift's PageHeader that describe each kind of page.
const (
	dataHeaderField       = 5
	dictionaryHeaderField = 7
)

// WriteDictionaryPage implements file.PageWriter.
func (w *pageWriter) WriteDictionaryPage(page *file.DictionaryPage) (int64, error) {
	stored := page.Data()
	if w.HasCompressor() {
		stored = w.Compress(new(bytes.Buffer), stored)
	}
	w.encodings.DictEncodingStats[parquet.Encoding(page.Encoding())]++
	w.dictionaryBytes = w.add(page, stored, int32(len(page.Data())), dictionaryHeaderField)
	return w.dictionaryBytes, nil
}

// WriteDataPage implements file.PageWriter, for pages of the first version. They are compressed already.
func (w *pageWriter) WriteDataPage(page file.DataPage) (int64, error) {
	levels := int32(parquet.Encodings.RLE)
	w.encodings.DataEncodingStats[parquet.Encoding(page.Encoding())]++
	w.values += int64(page.NumValues())
	return w.add(page, page.Data(), page.UncompressedSize(), dataHeaderField, levels, levels), nil
}

// add appends a page, and returns its size with its header.
func (w *pageWriter) add(page file.Page, stored []byte, plainSize int32, field byte, levelEncodings ...int32) int64 {
	const checksumField = 4
	header := appendThriftInts(nil, int32(page.Type()), plainSize,
		int32(len(stored)), int32(crc32.ChecksumIEEE(stored)))
	header = append(header, (field-checksumField)<<4|thriftStruct)
	header = appendThriftInts(header, page.NumValues(), int32(page.Encoding()))
	header = reader.SealHeader(append(appendThriftInts(header, levelEncodings...), thriftStop))
	w.pages = append(append(w.pages, header...), stored...)
	w.plainBytes += int64(len(header)) + int64(plainSize)
	return int64(len(header) + len(stored))
}

// In Thrift's compact protocol, a field starts with a byte that has the step from the last field's number, and a type.
const (
	thriftStop   = 0
	thriftInt32  = 5
	thriftStruct = 12
)

// appendThriftInts appends fields with consecutive numbers.
func appendThriftInts(data []byte, values ...int32) []byte {
	for _, value := range values {
		data = binary.AppendVarint(append(data, 1<<4|thriftInt32), int64(value))
	}
	return data
}

// Close implements file.PageWriter. It writes the chunk to the file.
func (w *pageWriter) Close(hasDictionary, outgrewDictionary bool) error {
	info := metadata.ChunkMetaInfo{
		NumValues: w.values, IndexPageOffset: -1, DataPageOffset: w.file.size + w.dictionaryBytes,
		CompressedSize: int64(len(w.pages)), UncompressedSize: w.plainBytes,
	}
	if w.dictionaryBytes > 0 {
		info.DictPageOffset = w.file.size
	}
	if err := w.described.Finish(info, hasDictionary, outgrewDictionary, w.encodings); err != nil {
		return err
	}
	return w.file.write(w.pages)
}
