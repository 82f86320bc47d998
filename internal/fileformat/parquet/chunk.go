package parquet

import (
	"context"
	"math/bits"

	"github.com/apache/arrow-go/v18/parquet"

	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// batchBytes is roughly the most that a column's values may grow to in one batch, unless one value is larger.
const batchBytes = 16 << 20

// decoding is the way from a leaf's words to values of the type that is wanted.
type decoding struct {
	scalar scalar
	steps  conversions
	// rounded, unless nil, is called when times lose their nanoseconds.
	rounded func()
}

// read returns some values, none NULL, by way of a vector that it overwrites. They are good until the next call or
// page.
func (d decoding) read(values valueDecoder, count int, natural *vector.Vector) (*vector.Vector, error) {
	natural.Type = d.scalar.Type
	natural.Reset(count)
	if count > 0 {
		heap, err := values.read(natural.Words)
		if err == nil {
			if d.scalar.hasNanos != nil && d.rounded != nil && d.scalar.hasNanos(natural.Words, heap) {
				d.rounded()
			}
			err = d.scalar.interpret(natural, heap)
		}
		if err != nil {
			return nil, err
		}
	}
	return d.steps.apply(natural)
}

// chunkBuffers serve one chunk after another.
type chunkBuffers struct {
	pages                 pageReader
	natural, entries, out vector.Vector
	codeBuffer            []int32
}

// chunkReader reads the levels and values of a chunk. No read goes past the end of a page, so strings can stay where
// they are.
type chunkReader struct {
	*chunkBuffers
	ctx      context.Context
	leaf     *leaf
	decoding decoding
	// inChunk counts the entries in later pages, and inPage those that remain in this one.
	inChunk int64
	inPage  int
	// perRead bounds the entries of one read.
	perRead int

	repetitions, definitions runs
	// values is nil in a page of codes.
	values valueDecoder
	codes  runs
	// dictionary is converted once. withNull is made on demand, and has a NULL after the same entries.
	dictionary, withNull *vector.Vector
}

// available returns how many entries one read may take, or 0 at the end.
func (c *chunkReader) available() (int, error) {
	for c.inPage == 0 && c.inChunk > 0 {
		if c.ctx.Err() != nil {
			return 0, context.Cause(c.ctx)
		}
		p, err := c.pages.next(c.ctx)
		switch {
		case err != nil:
		case p.kind == dictionaryPage:
			err = c.readDictionary(&p)
		default:
			err = c.startPage(&p)
		}
		if err != nil {
			return 0, err
		}
	}
	return min(c.inPage, c.perRead), nil
}

func (c *chunkReader) readDictionary(p *page) error {
	switch encoding := parquet.Encoding(p.encoding); {
	case encoding != parquet.Encodings.Plain && encoding != parquet.Encodings.PlainDict:
		return pgerr.Unsupported("encoding %s for a dictionary", encoding)
	case c.dictionary != nil:
		return damaged("it has two dictionaries in a row group")
	case int(p.entries) > max(len(p.data), 2):
		return errShortPage
	}
	entries, err := c.decoding.read(plainDecoder(c.leaf, p.data), int(p.entries), &c.natural)
	if err != nil {
		return err
	}
	c.dictionary = &c.entries
	if entries.Type.Rep == types.RepBytes {
		// A vector that is marked as a dictionary may never change again.
		c.dictionary = &vector.Vector{}
	}
	c.dictionary.Type = c.out.Type
	c.dictionary.Reset(0)
	c.dictionary.Append(entries)
	markStrings(c.dictionary)
	return nil
}

// markStrings lets the executor work on a dictionary's entries in place of the rows, where that pays.
func markStrings(dictionary *vector.Vector) {
	if dictionary.Type.Rep == types.RepBytes {
		dictionary.MarkDictionary()
	}
}

func (c *chunkReader) startPage(p *page) (err error) {
	if int64(p.entries) > c.inChunk {
		return damaged("its pages have more values than the footer says")
	}
	if p.kind == dataPage {
		if err := p.cutLevels(c.leaf); err != nil {
			return err
		}
	}
	c.inChunk, c.inPage, c.perRead = c.inChunk-int64(p.entries), int(p.entries), vector.BatchRows
	c.repetitions = runs{data: p.repetitions, width: uint(bits.Len32(uint32(c.leaf.repeated)))}
	c.definitions = runs{data: p.definitions, width: uint(bits.Len32(uint32(c.leaf.defined)))}
	switch encoding := parquet.Encoding(p.encoding); {
	case len(p.data) == 0:
		// A page of NULLs need not have what its encoding starts with.
		c.values = plainDecoder(c.leaf, nil)
	case encoding != parquet.Encodings.RLEDict && encoding != parquet.Encodings.PlainDict:
		if c.values, err = newValueDecoder(c.leaf, encoding, p.data, c.inPage); err != nil {
			return err
		}
		if prefixed, ok := c.values.(*prefixedStrings); ok {
			c.perRead = min(c.perRead, 1+batchBytes/(1+prefixed.longest))
		}
	case c.dictionary == nil:
		return damaged("a page refers to a dictionary that is missing")
	case p.data[0] > 32:
		return damaged("a page's dictionary codes have an invalid width")
	default:
		c.values, c.codes = nil, runs{data: p.data[1:], width: uint(p.data[0])}
	}
	return nil
}

// dense returns the page's next values, without its NULLs.
func (c *chunkReader) dense(count int) (*vector.Vector, error) {
	if c.values != nil {
		return c.decoding.read(c.values, count, &c.natural)
	}
	codes := vector.Sized(&c.codeBuffer, count)
	if err := c.codes.read(codes, c.dictionary.Len()); err != nil {
		return nil, err
	}
	c.out.Pick(c.dictionary, codes)
	return &c.out, nil
}

// spread returns rows that are NULL but for those present, which have the page's next values.
func (c *chunkReader) spread(present []int32, rows int) (*vector.Vector, error) {
	if c.values != nil {
		values, err := c.decoding.read(c.values, len(present), &c.natural)
		if err == nil {
			c.out.Spread(values, present, rows)
		}
		return &c.out, err
	}
	if c.withNull == nil {
		c.withNull = vector.Concat(c.out.Type, []*vector.Vector{c.dictionary, vector.Of(c.out.Type, types.Null())})
		markStrings(c.withNull)
	}
	buffer := vector.Sized(&c.codeBuffer, rows+len(present))
	codes, stored := buffer[:rows], buffer[rows:]
	if err := c.codes.read(stored, c.dictionary.Len()); err != nil {
		return nil, err
	}
	for row := range codes {
		codes[row] = int32(c.dictionary.Len())
	}
	for i, row := range present {
		codes[row] = stored[i]
	}
	c.out.Pick(c.withNull, codes)
	return &c.out, nil
}
