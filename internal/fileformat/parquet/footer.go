package parquet

import (
	"bytes"
	"context"
	"encoding/binary"
	"math"
	"strings"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/thrift/lib/go/thrift"

	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
)

// Mark starts a file, which ends with its footer, the footer's size and the mark again.
const Mark = "PAR1"

const (
	encryptedMark  = "PARE"
	gzipMark       = "\x1f\x8b"
	trailerBytes   = 4 + len(Mark)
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
	// sealed says that the footer and every page header have a checksum.
	sealed bool
}

// writer has the habits of the program that wrote a file.
type writer struct {
	duckDB, spark, arrow bool
	// Spark before version 3, and since in its legacy mode, counts early days in the Julian calendar.
	julian, julianInt96 bool
}

func readFooter(ctx context.Context, file *fileformat.File) (*footer, error) {
	f := &footer{FileMetaData: &metadata.FileMetaData{}}
	before, data, err := footerBytes(file)
	if err == nil {
		f.sealed, err = checkFooterSeal(before, data)
	}
	if err == nil {
		f.start = file.Size() - int64(trailerBytes+len(data))
		err = guarded(func() error { return f.parse(ctx, data) })
	}
	if err != nil {
		return nil, inFile(err, file.Name)
	}
	return f, nil
}

// footerBytes also returns the bytes before the footer, where its seal would be.
func footerBytes(file *fileformat.File) (before, data []byte, _ error) {
	var head [len(Mark)]byte
	var trailer [trailerBytes]byte
	room := file.Size() - int64(len(head)+len(trailer))
	if room < 0 {
		return nil, nil, damaged("it has only %d bytes", file.Size())
	}
	if _, err := file.ReadAt(head[:], 0); err != nil {
		return nil, nil, err
	}
	if _, err := file.ReadAt(trailer[:], file.Size()-int64(len(trailer))); err != nil {
		return nil, nil, err
	}
	size := int64(binary.LittleEndian.Uint32(trailer[:]))
	switch {
	case string(head[:]) == encryptedMark:
		return nil, nil, pgerr.Unsupported("encryption")
	case string(head[:len(gzipMark)]) == gzipMark:
		return nil, nil, pgerr.Unsupported("gzip around a whole Parquet file").
			WithHint("Unpack it with gunzip. Compression inside the file is supported.")
	case string(head[:]) != Mark:
		return nil, nil, pgerr.New(pgerr.BadCopyFileFormat, "it does not start with %s, as Parquet does", Mark)
	case string(trailer[4:]) != Mark:
		return nil, nil, damaged("it is cut short, since it does not end with %s", Mark)
	case size > room:
		return nil, nil, damaged("its footer is said to be larger than the file")
	case size > maxFooterBytes:
		return nil, nil, pgerr.New(pgerr.ProgramLimitExceeded, "its footer has more than %d bytes", maxFooterBytes)
	}
	lead := min(int64(footerSealBytes), room-size)
	data = make([]byte, lead+size)
	_, err := file.ReadAt(data, int64(len(head))+room-size-lead)
	return data[:lead], data[lead:], err
}

// thriftReader reads no list or string that is longer than the data.
func thriftReader(data []byte) (*thrift.TCompactProtocol, *bytes.Buffer) {
	rest := bytes.NewBuffer(data)
	limits := &thrift.TConfiguration{MaxMessageSize: int32(len(data)) + 1}
	return thrift.NewTCompactProtocolConf(&thrift.TMemoryBuffer{Buffer: rest}, limits), rest
}

// allocate makes a value of a type that arrow-go does not let others name.
func allocate[T any](pointer **T) { *pointer = new(T) }

// parse does without metadata.NewFileMetaData, which trusts the counts in a schema, and refuses all of it for one
// unknown type.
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
	w.duckDB, w.arrow = strings.HasPrefix(f.GetCreatedBy(), "DuckDB"),
		strings.HasPrefix(f.GetCreatedBy(), "parquet-cpp")
	var version string
	version, w.spark = f.entry("org.apache.spark.version")
	_, w.julian = f.entry("org.apache.spark.legacyDateTime")
	_, w.julianInt96 = f.entry("org.apache.spark.legacyINT96")
	w.julian = w.julian || strings.HasPrefix(version, "2.")
	w.julianInt96 = w.julianInt96 || strings.HasPrefix(version, "2.") || strings.HasPrefix(version, "3.0.")
}

// checkCounts compares the counts of rows with each other, since count(*) reads nothing else.
func (f *footer) checkCounts(leaves []*leaf) error {
	var rows int64
	for _, group := range f.RowGroups {
		if group.NumRows < 0 || group.NumRows > math.MaxInt64-rows {
			return damaged("a row group has an invalid number of rows")
		}
		rows += group.NumRows
		if len(group.Columns) != len(leaves) {
			return damaged("a row group has %d columns, and the schema %d", len(group.Columns), len(leaves))
		}
		for i, column := range group.Columns {
			stored := column.MetaData
			if stored != nil &&
				(stored.NumValues < group.NumRows || (stored.NumValues > group.NumRows && leaves[i].repeated == 0)) {
				return damaged("a row group has %d rows, but %d values in a column", group.NumRows, stored.NumValues)
			}
		}
	}
	// Some old writers left the total at 0.
	if f.NumRows != rows && f.NumRows != 0 {
		return damaged("its row groups have %d rows, and the file %d", rows, f.NumRows)
	}
	f.NumRows = rows
	return nil
}

// chunk is the pages of one leaf in one row group.
type chunk struct {
	start, end int64
	// slack is how far the footer lies past end, until the end has been moved.
	slack  int64
	sealed bool
	codec  compress.Compression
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
	if start < int64(len(Mark)) || stored.TotalCompressedSize < 0 || stored.TotalCompressedSize > f.start-start {
		return chunk{}, damaged("its pages are said to lie outside the file")
	}
	end := start + stored.TotalCompressedSize
	return chunk{
		start: start, end: end, slack: f.start - end, sealed: f.sealed,
		codec: compress.Compression(stored.Codec), entries: stored.NumValues,
	}, nil
}
