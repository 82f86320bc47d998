package parquet

import (
	"context"
	"hash/crc32"
	"io"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/thrift/lib/go/thrift"

	"qserver/internal/pgerr"
	"qserver/internal/vector"
)

const (
	// maxPageBytes keeps each value of a page within the size of a span.
	maxPageBytes = vector.MaxValueBytes
	// A header is small, but for statistics of long strings.
	usualHeaderBytes = 1 << 10
	maxHeaderBytes   = 16 << 20
	readAheadBytes   = 32 << 10
)

// The kinds of page.
const (
	dataPage       = 0
	dictionaryPage = 2
	dataPageV2     = 3
)

// page is a header, with what follows it.
type page struct {
	kind, size, storedSize, checksum, entries int32
	hasChecksum                               bool
	encoding                                  int32
	// In the first version, levels are part of data, and have encodings.
	definitionEncoding, repetitionEncoding int32
	// In the second, they have sizes, and stay uncompressed, as the data may.
	definitionSize, repetitionSize int32
	plain                          bool

	repetitions, definitions, data []byte
}

// number returns the place for an integer of the header's Thrift struct, or of the struct in its field outer.
func (p *page) number(outer, field int16) *int32 {
	var fields []*int32
	switch outer {
	case 0:
		fields = []*int32{&p.kind, &p.size, &p.storedSize, &p.checksum}
	case 5:
		fields = []*int32{&p.entries, &p.encoding, &p.definitionEncoding, &p.repetitionEncoding}
	case 7:
		fields = []*int32{&p.entries, &p.encoding}
	case 8:
		fields = []*int32{&p.entries, nil, nil, &p.encoding, &p.definitionSize, &p.repetitionSize}
	}
	if field < 1 || int(field) > len(fields) {
		return nil
	}
	return fields[field-1]
}

func (p *page) parse(ctx context.Context, in *thrift.TCompactProtocol, outer int16) error {
	if _, err := in.ReadStructBegin(ctx); err != nil {
		return err
	}
	for {
		_, kind, field, err := in.ReadFieldBegin(ctx)
		switch number := p.number(outer, field); {
		case err != nil:
		case kind == thrift.STOP:
			return in.ReadStructEnd(ctx)
		case kind == thrift.I32 && number != nil:
			*number, err = in.ReadI32(ctx)
			p.hasChecksum = p.hasChecksum || number == &p.checksum
		case kind == thrift.STRUCT && outer == 0 && field > 0:
			err = p.parse(ctx, in, field)
		case kind == thrift.BOOL && outer == 8 && field == 7:
			var compressed bool
			compressed, err = in.ReadBool(ctx)
			p.plain = !compressed
		default:
			err = in.Skip(ctx, kind)
		}
		if err != nil {
			return err
		}
	}
}

// pageReader reads the pages of a chunk, and holds one at a time.
type pageReader struct {
	file io.ReaderAt
	// chunk starts where unread ends.
	chunk  chunk
	unread []byte
	// stored and plain are the buffers of a page before and after it is decompressed.
	stored, plain []byte
}

func (r *pageReader) start(file io.ReaderAt, c chunk) { r.file, r.chunk, r.unread = file, c, nil }

// fill makes unread hold so many bytes, or all that the chunk has.
func (r *pageReader) fill(wanted int) error {
	kept := r.unread
	if len(kept) >= wanted || r.chunk.start == r.chunk.end {
		return nil
	}
	added := min(int64(max(wanted+usualHeaderBytes, readAheadBytes)-len(kept)), r.chunk.end-r.chunk.start)
	r.unread = vector.Sized(&r.stored, len(kept)+int(added))
	copy(r.unread, kept)
	_, err := r.file.ReadAt(r.unread[len(kept):], r.chunk.start)
	r.chunk.start += added
	return err
}

func (r *pageReader) header(ctx context.Context) (page, error) {
	for wanted := usualHeaderBytes; ; wanted *= 4 {
		if err := r.fill(wanted); err != nil {
			return page{}, err
		}
		p := page{kind: -1, size: -1, storedSize: -1, entries: -1}
		in, rest := thriftReader(r.unread)
		switch err := p.parse(ctx, in, 0); {
		case err == nil:
			return p, r.passHeader(&p, len(r.unread)-rest.Len())
		case len(r.unread) == 0:
			return page{}, damaged("its pages end before its values do")
		case len(r.unread) < wanted, wanted >= maxHeaderBytes:
			return page{}, damaged("the header of a page cannot be decoded")
		}
	}
}

func (r *pageReader) passHeader(p *page, size int) error {
	if r.chunk.sealed && !isSealedHeader(r.unread[:size]) {
		return damaged("the header of a page does not match its checksum")
	}
	r.unread = r.unread[size:]
	if p.kind == dictionaryPage {
		// Early versions of parquet-mr left this header out of the chunk's size. It is the count of values that ends
		// a chunk, so in other files the added bytes are never decoded.
		r.chunk.end, r.chunk.slack = r.chunk.end+min(int64(size), r.chunk.slack), 0
	}
	return nil
}

// next returns a page, which is good until the next call.
func (r *pageReader) next(ctx context.Context) (page, error) {
	p, err := r.header(ctx)
	levels := int64(p.repetitionSize) + int64(p.definitionSize)
	switch {
	case err != nil:
		return p, err
	case p.kind != dataPage && p.kind != dataPageV2 && p.kind != dictionaryPage:
		return p, damaged("a page is of an unknown kind")
	case min(p.entries, p.repetitionSize, p.definitionSize) < 0, levels > int64(min(p.size, p.storedSize)),
		int64(p.storedSize) > int64(len(r.unread))+r.chunk.end-r.chunk.start:
		return p, damaged("the header of a page has an invalid size")
	case max(p.size, p.storedSize) > maxPageBytes:
		return p, pgerr.New(pgerr.ProgramLimitExceeded, "a page is said to have more than %d bytes", maxPageBytes)
	}
	if err := r.fill(int(p.storedSize)); err != nil {
		return p, err
	}
	stored := r.unread[:p.storedSize:p.storedSize]
	r.unread = r.unread[p.storedSize:]
	if p.hasChecksum && crc32.ChecksumIEEE(stored) != uint32(p.checksum) {
		return p, damaged("a page does not match its checksum")
	}
	codec := r.chunk.codec
	if p.plain {
		codec = compress.Codecs.Uncompressed
	}
	p.repetitions, p.definitions = stored[:p.repetitionSize], stored[p.repetitionSize:levels]
	p.data, err = decompress(codec, stored[levels:], int(int64(p.size)-levels), &r.plain)
	return p, err
}

// cutLevels takes the levels that a leaf has from the start of a page of the first version.
func (p *page) cutLevels(l *leaf) (err error) {
	cut := func(greatest, encoding int32) (levels []byte) {
		switch {
		case err != nil, greatest == 0:
		case parquet.Encoding(encoding) != parquet.Encodings.RLE:
			err = pgerr.Unsupported("encoding %s for levels", parquet.Encoding(encoding))
		default:
			levels, p.data, err = cutSized(p.data)
		}
		return levels
	}
	p.repetitions = cut(l.repeated, p.repetitionEncoding)
	p.definitions = cut(l.defined, p.definitionEncoding)
	return err
}
