package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"sync"

	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"

	"qserver/internal/pgerr"
	"qserver/internal/vector"
)

// maxBlockRatio is more than Snappy or LZ4 can shrink anything by.
const maxBlockRatio = 256

var errWrongSize = errors.New("its size is not the stated one")

// zstdDecoder, unlike arrow-go's, does not allocate whatever a frame asks for.
var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(0))
})

// decompress returns a page of a stated size, which is in the buffer unless it was stored as it is.
func decompress(codec compress.Compression, stored []byte, size int, buffer *[]byte) ([]byte, error) {
	var page []byte
	var err error
	switch known := compress.Codecs; codec {
	case known.Uncompressed:
		page = stored
	case known.Snappy, known.Lz4, known.Lz4Raw, known.Gzip, known.Zstd, known.Brotli:
		switch {
		case size == 0:
		case size <= maxBlockRatio*len(stored):
			page, err = decodeBlock(codec, stored, vector.Sized(buffer, size))
		case codec == known.Gzip, codec == known.Zstd, codec == known.Brotli:
			page, err = decodeStream(codec, stored, size, buffer)
		}
	default:
		return nil, pgerr.Unsupported("compression %s", codec)
	}
	if err == nil && len(page) != size {
		err = errWrongSize
	}
	if err != nil {
		return nil, damaged("a page cannot be decompressed: %v", err)
	}
	return page, nil
}

func decodeBlock(codec compress.Compression, stored, page []byte) ([]byte, error) {
	switch known := compress.Codecs; codec {
	case known.Snappy:
		if size, err := snappy.DecodedLen(stored); err != nil || size != len(page) {
			return nil, errWrongSize
		}
	case known.Zstd:
		decoder, err := zstdDecoder()
		if err != nil {
			return nil, err
		}
		return decoder.DecodeAll(stored, page[:0])
	case known.Lz4:
		if decodeHadoop(stored, page) {
			return page, nil
		}
		// Before LZ4_RAW had a name of its own, Arrow wrote it under this one.
		codec = known.Lz4Raw
	}
	decoder, err := compress.GetCodec(codec)
	if err != nil {
		return nil, err
	}
	return compress.Decode(decoder, page, stored)
}

// decodeStream allocates as bytes arrive, for a stated size that is hard to believe.
func decodeStream(codec compress.Compression, stored []byte, size int, buffer *[]byte) (_ []byte, err error) {
	decoder, err := compress.GetCodec(codec)
	if err != nil {
		return nil, err
	}
	page := bytes.NewBuffer((*buffer)[:0])
	err = guarded(func() error {
		stream := decoder.(compress.StreamingCodec).NewReader(bytes.NewReader(stored))
		_, err := page.ReadFrom(io.LimitReader(stream, int64(size)+1))
		return errors.Join(err, stream.Close())
	})
	*buffer = page.Bytes()
	return *buffer, err
}

// decodeHadoop reads LZ4 in Hadoop's framing: blocks, each its plain size and then pieces that follow their stored
// sizes.
func decodeHadoop(stored, page []byte) bool {
	decoder, err := compress.GetCodec(compress.Codecs.Lz4Raw)
	cutSize := func() int {
		if len(stored) < 4 {
			return -1
		}
		size := binary.BigEndian.Uint32(stored)
		stored = stored[4:]
		return int(size)
	}
	for err == nil && len(page) > 0 {
		left := cutSize()
		if left < 0 || left > len(page) {
			return false
		}
		for left > 0 && err == nil {
			size := cutSize()
			if size < 0 || size > len(stored) {
				return false
			}
			var piece []byte
			piece, err = compress.Decode(decoder, page[:left:left], stored[:size])
			stored, page, left = stored[size:], page[len(piece):], left-len(piece)
		}
	}
	return err == nil
}
