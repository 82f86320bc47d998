package parquet

import (
	"bytes"
	"context"
	"encoding/binary"
	"strings"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/thrift/lib/go/thrift"

	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
)

// A file starts with a mark, and ends with its footer, the footer's size and the mark again.
const (
	mark           = "PAR1"
	encryptedMark  = "PARE"
	gzipMark       = "\x1f\x8b"
	trailerBytes   = 4 + len(mark)
	maxFooterBytes = 256 << 20
)

// footer is what a file says of itself.
type footer struct {
	*metadata.FileMetaData
	writer writer
	fields []*field
	// origins is the export's list of columns, if there is one that fits.
	origins []Origin
	// start is where the footer starts, and so where pages must end.
	start int64
}

// writer has the habits of the program that wrote a file.
type writer struct {
	duckDB, spark, arrow bool
	// Spark before version 3, and since in its legacy mode, counts early days in the Julian calendar.
	julian, julianInt96 bool
}

func readFooter(ctx context.Context, file *fileformat.File) (*footer, error) {
	f := &footer{FileMetaData: &metadata.FileMetaData{}}
	data, err := footerBytes(file)
	if err == nil {
		f.start = file.Size() - int64(trailerBytes+len(data))
		err = guarded(func() error { return f.parse(ctx, data) })
	}
	if err != nil {
		return nil, inFile(err, file.Name)
	}
	return f, nil
}

func footerBytes(file *fileformat.File) ([]byte, error) {
	var head [len(mark)]byte
	var trailer [trailerBytes]byte
	room := file.Size() - int64(len(head)+len(trailer))
	if room < 0 {
		return nil, damaged("it has only %d bytes", file.Size())
	}
	if _, err := file.ReadAt(head[:], 0); err != nil {
		return nil, err
	}
	if _, err := file.ReadAt(trailer[:], file.Size()-int64(len(trailer))); err != nil {
		return nil, err
	}
	size := int64(binary.LittleEndian.Uint32(trailer[:]))
	switch {
	case string(head[:]) == encryptedMark:
		return nil, pgerr.Unsupported("encryption")
	case string(head[:len(gzipMark)]) == gzipMark:
		return nil, pgerr.Unsupported("gzip around a whole Parquet file").WithHint("Unpack it with gunzip. Compression inside the file is supported.")
	case string(head[:]) != mark:
		return nil, pgerr.New(pgerr.BadCopyFileFormat, "it does not start with %s, as Parquet does", mark)
	case string(trailer[4:]) != mark:
		return nil, damaged("it is cut short, since it does not end with %s", mark)
	case size > room:
		return nil, damaged("its footer is said to be larger than the file")
	case size > maxFooterBytes:
		return nil, pgerr.New(pgerr.ProgramLimitExceeded, "its footer has more than %d bytes", maxFooterBytes)
	}
	data := make([]byte, size)
	_, err := file.ReadAt(data, int64(len(head))+room-size)
	return data, err
}

// thriftReader reads no list or string that is longer than the data.
func thriftReader(data []byte) (*thrift.TCompactProtocol, *bytes.Buffer) {
	rest := bytes.NewBuffer(data)
	limits := &thrift.TConfiguration{MaxMessageSize: int32(len(data)) + 1}
	return thrift.NewTCompactProtocolConf(&thrift.TMemoryBuffer{Buffer: rest}, limits), rest
}

// allocate makes a value of a type that arrow-go does not let others name.
func allocate[T any](pointer **T) { *pointer = new(T) }

// parse does without metadata.NewFileMetaData, which trusts the counts in a schema, and refuses all of it for one unknown type.
func (f *footer) parse(ctx context.Context, data []byte) error {
	allocate(&f.FileMetaData.FileMetaData)
	protocol, _ := thriftReader(data)
	if err := f.Read(ctx, protocol); err != nil {
		return damaged("its footer cannot be decoded").WithDetail("%s", strings.ToValidUTF8(err.Error(), "?"))
	}
	f.recognizeWriter()
	leaves, err := f.parseSchema()
	if err != nil {
		return err
	}
	f.restoreOrigins()
	return f.checkCounts(leaves)
}

func (f *footer) entry(key string) (value string, found bool) {
	for _, entry := range f.FileMetaData.FileMetaData.KeyValueMetadata {
		if entry.Key == key {
			return entry.GetValue(), true
		}
	}
	return "", false
}

func (f *footer) recognizeWriter() {
	w := &f.writer
	w.duckDB, w.arrow = strings.HasPrefix(f.GetCreatedBy(), "DuckDB"), strings.HasPrefix(f.GetCreatedBy(), "parquet-cpp")
	var version string
	version, w.spark = f.entry("org.apache.spark.version")
	_, w.julian = f.entry("org.apache.spark.legacyDateTime")
	_, w.julianInt96 = f.entry("org.apache.spark.legacyINT96")
	w.julian = w.julian || strings.HasPrefix(version, "2.")
	w.julianInt96 = w.julianInt96 || strings.HasPrefix(version, "2.") || strings.HasPrefix(version, "3.0.")
}

// checkCounts compares the counts of rows with each other, since count(*) reads nothing else.
func (f *footer) checkCounts(leaves []*leaf) error {
	left := f.NumRows
	for _, group := range f.RowGroups {
		if group.NumRows < 0 || group.NumRows > left {
			return damaged("its row groups have more rows than the file")
		}
		left -= group.NumRows
		if len(group.Columns) != len(leaves) {
			return damaged("a row group has %d columns, and the schema %d", len(group.Columns), len(leaves))
		}
		for i, column := range group.Columns {
			stored := column.MetaData
			if stored != nil && (stored.NumValues < group.NumRows || (stored.NumValues > group.NumRows && leaves[i].repeated == 0)) {
				return damaged("a row group has %d rows, but %d values in a column", group.NumRows, stored.NumValues)
			}
		}
	}
	if left != 0 {
		return damaged("its row groups have fewer rows than the file")
	}
	return nil
}

// chunk is the pages of one leaf in one row group.
type chunk struct {
	start, end int64
	codec      compress.Compression
	// entries counts values, NULLs and empty lists.
	entries int64
}

func (f *footer) chunk(group int, l *leaf) (chunk, error) {
	column := f.RowGroups[group].Columns[l.position]
	stored := column.MetaData
	switch {
	case column.CryptoMetadata != nil:
		return chunk{}, pgerr.Unsupported("encryption")
	case column.GetFilePath() != "":
		return chunk{}, pgerr.Unsupported("a column that is kept in another file")
	case stored == nil || parquet.Type(stored.Type) != l.physical:
		return chunk{}, damaged("its description does not match the schema")
	}
	start := stored.DataPageOffset
	if dictionary := stored.GetDictionaryPageOffset(); dictionary > 0 && dictionary < start {
		start = dictionary
	}
	if start < int64(len(mark)) || stored.TotalCompressedSize < 0 || stored.TotalCompressedSize > f.start-start {
		return chunk{}, damaged("its pages are said to lie outside the file")
	}
	return chunk{start: start, end: start + stored.TotalCompressedSize, codec: compress.Compression(stored.Codec), entries: stored.NumValues}, nil
}
