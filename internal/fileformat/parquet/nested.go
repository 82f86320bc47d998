package parquet

import (
	"cmp"

	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/jsonb"
	"qserver/internal/types/jsontext"
	"qserver/internal/vector"
)

// A row of a nested column may have maxNestedBytes, of which each entry counts for entryBytes beside its string.
const (
	maxNestedBytes = 256 << 20
	entryBytes     = 16
)

var (
	errLevels error = damaged("its levels do not make up whole rows")
	errRagged error = pgerr.New(pgerr.ArraySubscriptError,
		"multidimensional arrays must have sub-arrays with matching dimensions").
		WithHint("Read lists of uneven lengths as jsonb.")
)

// cursor steps through the entries of a leaf.
type cursor struct {
	*chunkReader
	repetition, definition []int32
	values                 *vector.Vector
	entry, value           int
}

// more reports whether there is an entry at the cursor. It may spoil the last one's value.
func (c *cursor) more() (bool, error) {
	if c.entry < len(c.definition) {
		return true, nil
	}
	count, err := c.available()
	if count == 0 {
		return false, err
	}
	c.inPage, c.entry, c.value = c.inPage-count, 0, 0
	c.repetition, c.definition = vector.Sized(&c.repetition, count), vector.Sized(&c.definition, count)
	if c.leaf.repeated > 0 {
		err = c.repetitions.read(c.repetition, int(c.leaf.repeated)+1)
	}
	if c.leaf.defined > 0 && err == nil {
		err = c.definitions.read(c.definition, int(c.leaf.defined)+1)
	}
	if err != nil {
		return false, err
	}
	present := 0
	for _, level := range c.definition {
		present += vector.Bit(level == c.leaf.defined)
	}
	c.values, err = c.dense(present)
	return err == nil, err
}

// nestedColumn puts arrays or JSON documents together from the entries of their leaves.
type nestedColumn struct {
	// rounded is called when a time in a variant loses its nanoseconds.
	rounded func()
	shape   *shape
	cursors []*cursor
	steps   conversions
	// nullIsMissing is set for DuckDB, which writes a variant that is NULL as one that holds null.
	nullIsMissing bool
	// unbuilt counts the row group's rows that are still in the pages.
	unbuilt int64
	// built has some rows, and converted the same in the table's type, of which some were taken.
	built, converted, out *vector.Vector
	taken                 int

	// size is that of the row that is being built.
	size     int
	dims     []types.Dim
	elements []byte
	json     jsonBuilder
}

func (c *nestedColumn) ready(wanted int) (_ int, err error) {
	if c.taken == c.built.Len() {
		c.built.Reset(0)
		for c.taken = 0; c.built.Len() < wanted && len(c.built.Heap) < batchBytes; {
			if err := c.buildRow(); err != nil {
				return 0, err
			}
		}
		c.converted, err = c.steps.apply(c.built)
	}
	return min(wanted, c.built.Len()-c.taken), err
}

func (c *nestedColumn) take(rows int) (*vector.Vector, error) {
	c.out.Slice(c.converted, c.taken, c.taken+rows)
	c.taken += rows
	return c.out, nil
}

func (c *nestedColumn) buildRow() error {
	c.size = 0
	row := c.built.Grow(1)
	level, err := c.level(c.shape)
	switch {
	case err != nil:
	case level < c.shape.defined:
		c.built.SetNull(row)
		err = c.skip(c.shape, 0)
	case c.built.Type.IsArray():
		err = c.buildArray(row)
	default:
		err = c.buildDocument(row)
	}
	c.unbuilt--
	if c.unbuilt > 0 || err != nil {
		return err
	}
	for _, cursor := range c.cursors {
		if cursor.entry < len(cursor.definition) || cursor.inPage > 0 || cursor.inChunk > 0 {
			return errLevels
		}
	}
	return nil
}

func (c *nestedColumn) cursor(l *leaf) *cursor {
	return c.cursors[l.position-c.shape.leaves[0].position]
}

// peek returns a leaf's cursor, which must have an entry.
func (c *nestedColumn) peek(l *leaf) (*cursor, error) {
	cursor := c.cursor(l)
	more, err := cursor.more()
	if err == nil && !more {
		err = errLevels
	}
	return cursor, err
}

// level returns the definition level with which a shape's next value starts.
func (c *nestedColumn) level(s *shape) (int32, error) {
	cursor, err := c.peek(s.leaves[0])
	if err != nil {
		return 0, err
	}
	return cursor.definition[cursor.entry], nil
}

// next takes an entry of a leaf, which must have a certain repetition level, and returns its value.
func (c *nestedColumn) next(l *leaf, repetition int32) (types.Value, error) {
	cursor, err := c.peek(l)
	switch {
	case err != nil:
		return types.Value{}, err
	case cursor.repetition[cursor.entry] != repetition:
		return types.Value{}, errLevels
	}
	value := types.Null()
	if cursor.definition[cursor.entry] == l.defined {
		value = cursor.values.Value(cursor.value)
		cursor.value++
	}
	cursor.entry++
	return value, c.grow(len(value.Bytes))
}

func (c *nestedColumn) grow(bytes int) error {
	c.size += entryBytes + bytes
	if c.size > maxNestedBytes {
		return pgerr.New(pgerr.ProgramLimitExceeded, "a nested value is larger than %d MB", maxNestedBytes>>20)
	}
	return nil
}

// skip passes over a NULL or an empty list, for which each leaf has one entry.
func (c *nestedColumn) skip(s *shape, repetition int32) error {
	for _, l := range s.leaves {
		value, err := c.next(l, repetition)
		if err != nil {
			return err
		}
		if !value.Null {
			return errLevels
		}
	}
	return nil
}

// each calls read for each element of a list or map that is not NULL, with the repetition level that it starts at.
func (c *nestedColumn) each(s *shape, repetition int32, read func(repetition int32) error) error {
	level, err := c.level(s)
	if err != nil {
		return err
	}
	if level == s.defined {
		return c.skip(s, repetition)
	}
	for first := c.cursor(s.leaves[0]); ; repetition = s.repeated {
		if err := read(repetition); err != nil {
			return err
		}
		if more, err := first.more(); !more || first.repetition[first.entry] != s.repeated {
			return err
		}
	}
}

func (c *nestedColumn) buildArray(row int) error {
	c.dims, c.elements = c.dims[:0], c.elements[:0]
	if err := c.addElements(c.shape, 0, 0); err != nil {
		return err
	}
	if len(c.elements) == 0 {
		c.dims = c.dims[:0]
	}
	start := len(c.built.Heap)
	c.built.Heap = append(types.Array{Dims: c.dims}.AppendTo(c.built.Heap), c.elements...)
	c.built.EndText(row, start)
	return nil
}

// addElements packs those of a list. The first list of each dimension sets its length.
func (c *nestedColumn) addElements(s *shape, dimension int, repetition int32) error {
	if s.kind == scalarShape {
		value, err := c.next(s.leaves[0], repetition)
		c.elements = types.AppendPacked(c.elements, value)
		return err
	}
	if level, err := c.level(s); err != nil || level < s.defined {
		return cmp.Or(err, errRagged)
	}
	isFirst, length := dimension == len(c.dims), int32(0)
	if isFirst {
		c.dims = append(c.dims, types.Dim{Lower: 1})
	}
	err := c.each(s, repetition, func(repetition int32) error {
		length++
		return c.addElements(s.parts[0], dimension+1, repetition)
	})
	if !isFirst && length != c.dims[dimension].Length {
		return cmp.Or(err, errRagged)
	}
	c.dims[dimension].Length = length
	return err
}

func (c *nestedColumn) buildDocument(row int) error {
	c.json.Reset()
	if err := c.add(c.shape, 0); err != nil {
		return err
	}
	document, err := c.json.Finish()
	c.built.SetText(row, string(document))
	if c.nullIsMissing && document == jsonb.Null {
		c.built.SetNull(row)
	}
	return err
}

// add puts a shape's next value into the document.
func (c *nestedColumn) add(s *shape, repetition int32) error {
	level, err := c.level(s)
	switch {
	case err != nil:
		return err
	case level < s.defined:
		c.json.Add(jsonb.Null)
		return c.skip(s, repetition)
	case s.kind == scalarShape:
		value, err := c.next(s.leaves[0], repetition)
		if err != nil {
			return err
		}
		return c.json.addScalar(s.leaves[0].scalar.Type, value)
	case s.kind == variantShape:
		return c.addVariant(s, repetition)
	case s.kind == listShape:
		c.json.Open(jsontext.Array)
		err = c.each(s, repetition, func(repetition int32) error { return c.add(s.parts[0], repetition) })
	case s.kind == mapShape:
		c.json.Open(jsontext.Object)
		err = c.each(s, repetition, func(repetition int32) error { return c.addEntry(s, repetition) })
	default:
		c.json.Open(jsontext.Object)
		for i := 0; i < len(s.parts) && err == nil; i++ {
			if err = c.addKey(s.parts[i].name); err == nil {
				err = c.add(s.parts[i], repetition)
			}
		}
	}
	return c.close(err)
}

// close ends a container, unless its parts gave an error.
func (c *nestedColumn) close(err error) error {
	if err == nil {
		c.json.Close()
	}
	return err
}

func (c *nestedColumn) addKey(key string) error {
	c.json.AddKey(key)
	return cmp.Or(pgerr.CheckEncoding(key), c.grow(len(key)))
}

func (c *nestedColumn) addEntry(s *shape, repetition int32) error {
	key, err := c.next(s.leaves[0], repetition)
	switch {
	case err != nil:
		return err
	case key.Null:
		return damaged("the key of a map is NULL")
	}
	c.json.AddKey(c.json.text(s.leaves[0].scalar.Type, key))
	return c.add(s.parts[1], repetition)
}
