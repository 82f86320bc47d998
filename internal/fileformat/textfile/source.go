package textfile

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
)

// maxZstdWindow is what the zstd command accepts unless it is told otherwise.
const maxZstdWindow = 128 << 20

// source is the bytes of a file, decompressed.
type source struct {
	file   *fileformat.File
	reader io.Reader
	// compression is empty for a plain file.
	compression string
	zstd        *zstd.Decoder
}

func openSource(files *fileformat.Files, name string) (*source, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	s := &source{file: file, reader: file}
	if err := s.decompress(); err != nil {
		s.close()
		return nil, s.explain(err)
	}
	return s, nil
}

func (s *source) decompress() (err error) {
	var magic [4]byte
	if _, err := s.file.ReadAt(magic[:], 0); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	isSkippableFrame := magic[0]&0xf0 == 0x50 && string(magic[1:]) == "\x2a\x4d\x18"
	switch {
	case string(magic[:2]) == "\x1f\x8b":
		s.compression = "gzip"
		s.reader, err = gzip.NewReader(s.file)
	case string(magic[:]) == "\x28\xb5\x2f\xfd", isSkippableFrame:
		s.compression = "zstd"
		s.zstd, err = zstd.NewReader(s.file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		s.reader = s.zstd
	}
	return err
}

func (s *source) Read(p []byte) (int, error) {
	n, err := s.reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = s.explain(err)
	}
	return n, err
}

func (s *source) explain(err error) error {
	switch _, isOurs := errors.AsType[*pgerr.Error](err); {
	case isOurs:
		return err
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return pgerr.New(pgerr.BadCopyFileFormat,
			`file "%s" is truncated: its %s data ends too soon`, s.file.Name, s.compression)
	case errors.Is(err, zstd.ErrWindowSizeExceeded):
		return pgerr.New(pgerr.ProgramLimitExceeded,
			`file "%s" needs a zstd window of more than %d MB`, s.file.Name, maxZstdWindow>>20)
	}
	return pgerr.New(pgerr.BadCopyFileFormat,
		`file "%s" is corrupt: its %s data cannot be read (%v)`, s.file.Name, s.compression, err)
}

// maxCheckedBytes bounds how much is decompressed to find the cause of an error, to about a second's work.
const maxCheckedBytes = 512 << 20

// Cause returns the damage to a compressed file in place of an error in its text, if there is any.
// Damaged data often decompresses to nonsense, and only the checksum at its end says so.
func Cause(ctx context.Context, files *fileformat.Files, name string, found error) error {
	s, err := openSource(files, name)
	if err != nil {
		return found
	}
	defer s.close()
	for checked := 0; s.compression != "" && checked < maxCheckedBytes &&
		err == nil && ctx.Err() == nil; checked += BlockBytes {
		_, err = io.CopyN(io.Discard, s, BlockBytes)
	}
	if pgerr.Is(err, pgerr.BadCopyFileFormat) {
		return err
	}
	return found
}

// shareRead returns how much of the file has been read: more than 0, and at most 1.
func (s *source) shareRead() float64 {
	offset, err := s.file.Seek(0, io.SeekCurrent)
	if err != nil || offset == 0 {
		return 1
	}
	return float64(offset) / float64(s.file.Size())
}

func (s *source) close() {
	if s.zstd != nil {
		s.zstd.Close()
	}
	s.file.Close()
}

// maxMagicBytes is the length of the longest magic in binaryFormats.
const maxMagicBytes = 16

// binaryFormats are the files that are most often mistaken for text.
var binaryFormats = []struct{ magic, name, hint string }{
	{"PAR1\x15", "a Parquet file", "Read it with read_parquet."},
	{"PK\x03\x04", "a zip archive or an xlsx workbook", "Unpack the archive, or save the sheet as CSV."},
	{"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "an xls workbook", "Save the sheet as CSV."},
	{"\xfd7zXZ\x00", "compressed with xz", "Unpack it, or compress it with gzip or zstd."},
	{"BZh91AY&SY", "compressed with bzip2", "Unpack it, or compress it with gzip or zstd."},
	{"SQLite format 3\x00", "an SQLite database", "Export the table as CSV."},
	{"%PDF-1.", "a PDF document", "Export the table as CSV."},
}

func refuseBinary(name string, head []byte) error {
	for _, format := range binaryFormats {
		if bytes.HasPrefix(head, []byte(format.magic)) {
			return pgerr.New(pgerr.BadCopyFileFormat, `file "%s" is %s, not text`, name, format.name).
				WithHint("%s", format.hint)
		}
	}
	return nil
}
