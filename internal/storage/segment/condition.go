package segment

import (
	"slices"

	"qserver/internal/storage/encoding"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
	"qserver/internal/types/span"
	"qserver/internal/vector"
	"qserver/internal/vector/hashtable"
)

// Condition is all the predicates on one column, as one goroutine applies them.
//
// The comparisons fuse into one interval, which first rules out whole blocks
// and is then tested on the encoded values. What an interval cannot
// say is tested once for each entry of a dictionary, or else on decoded values.
type Condition struct {
	valueType *types.Type
	// wantsNull says that there is an IS NULL, and wantsValue that there is anything else.
	wantsNull, wantsValue bool
	terms                 []*term

	// keys and rest are the terms as they apply at scale. If exactKeys, keys needs testing row by row.
	scale     int64
	keys      interval
	exactKeys bool
	rest      []*term

	// passes has a 1 for each code of the column coded that passes. They lie in passing, and may be all of it.
	coded      *Column
	passes     []uint8
	passing    interval
	allPass    bool
	decoder    Decoder
	floatRanks []int64
}

// term is a predicate that is ready to be applied.
type term struct {
	*filter.Predicate
	// sorted has the values of an IN that are not NULL.
	sorted []types.Value
	// words has the same for an integer type.
	words []int64
	// set has those words and perhaps a few others. It is made when it is first worth its cost.
	set        *hashtable.Filter
	candidates []int32
	// spans is set if Words are such, whose gaps rule out blocks too.
	spans *span.Set
}

// NewCondition prepares predicates on a column of a type.
func NewCondition(t *types.Type, predicates []*filter.Predicate) *Condition {
	c := &Condition{valueType: t}
	c.decoder.Type = t
	for _, predicate := range predicates {
		c.wantsNull = c.wantsNull || predicate.Kind == filter.IsNull
		c.wantsValue = c.wantsValue || predicate.Kind != filter.IsNull
		if predicate.Kind != filter.IsNull && predicate.Kind != filter.IsNotNull {
			c.terms = append(c.terms, newTerm(t, predicate))
		}
	}
	c.plan(mixedScales)
	return c
}

func newTerm(t *types.Type, predicate *filter.Predicate) *term {
	prepared := &term{Predicate: predicate}
	if spans, ok := predicate.Words.(span.Set); ok {
		prepared.spans = &spans
	}
	prepared.sorted = slices.DeleteFunc(slices.Clone(predicate.Values), func(v types.Value) bool { return v.Null })
	slices.SortFunc(prepared.sorted, t.Compare)
	if t.Rep == types.RepInt {
		for _, value := range prepared.sorted {
			prepared.words = append(prepared.words, value.Word)
		}
	}
	return prepared
}

// Forget drops what the condition knows of the columns that it has tested.
func (c *Condition) Forget() {
	c.coded = nil
	c.decoder.Reset(0)
}

// Replan follows Forget, and takes up new values of the comparisons.
func (c *Condition) Replan() { c.plan(mixedScales) }

// plan splits the terms into an interval and the rest.
func (c *Condition) plan(scale int64) {
	c.scale, c.keys, c.exactKeys, c.rest = scale, everything, false, c.rest[:0]
	for _, t := range c.terms {
		keys, exact := everything, false
		switch {
		case t.Kind == filter.Compare:
			keys, exact = intervalOf(c.valueType, scale, t.Op, t.Value)
		case t.Kind == filter.MatchWords:
			keys.low, keys.high = t.Words.Bounds()
		case t.Kind == filter.In && len(t.sorted) == 0:
			keys = nothing
		case t.Kind == filter.In:
			from, _ := intervalOf(c.valueType, scale, types.GreaterOrEqual, t.sorted[0])
			to, _ := intervalOf(c.valueType, scale, types.LessOrEqual, t.sorted[len(t.sorted)-1])
			keys = from.intersect(to)
		}
		c.keys, c.exactKeys = c.keys.intersect(keys), c.exactKeys || exact
		if !exact {
			c.rest = append(c.rest, t)
		}
	}
}

// planFor plans anew if numerics have another scale than the last.
func (c *Condition) planFor(scale int64, oneScale bool) {
	if !oneScale {
		scale = mixedScales
	}
	if c.valueType.Rep == types.RepNumeric && scale != c.scale {
		c.plan(scale)
	}
}

// Cost is a rough cost of testing a row, for ordering conditions.
func (c *Condition) Cost() float64 {
	switch {
	case len(c.rest) == 0, c.coded != nil:
		return 1
	case c.valueType.Rep == types.RepInt:
		return 3
	}
	return 12
}

// MayPass reports whether any row of a block could pass, by its summary alone.
func (c *Condition) MayPass(column *Column, number int) bool {
	// The column's own summary may settle it, with no look at the file.
	return c.mayPass(column, column.summary) && c.mayPass(column, column.blockSummary(number))
}

// MayPassWords reports whether any word from low to high could pass, where the type's words are its values.
func (c *Condition) MayPassWords(low, high int64) bool {
	return !c.wantsNull && !c.keys.intersect(interval{low, high}).isEmpty()
}

func (c *Condition) mayPass(column *Column, rows summary) bool {
	if c.wantsNull {
		return !c.wantsValue && rows.nulls > 0
	}
	c.planFor(column.scale, column.hasOneScale())
	for _, t := range c.rest {
		if t.spans != nil && !t.spans.Overlaps(rows.low, rows.high) {
			return false
		}
	}
	return !c.keys.intersect(interval{rows.low, rows.high}).isEmpty()
}

// Keep returns those of some rows of one block that pass. It may list them in room, which has space for all.
func (c *Condition) Keep(column *Column, rows Selection, room []int32) Selection {
	number := rows.Start / BlockRows
	b := column.blockSummary(number)
	if rows.Len() == 0 || !c.mayPass(column, b) {
		return Selection{}
	}
	all := interval{b.low, b.high}
	testsKeys := c.exactKeys && c.keys.intersect(all) != all
	testsNulls := b.nulls > 0 && !all.isEmpty()
	if column.entries > 0 && (testsNulls || len(c.terms) > 0) {
		return c.keepCoded(column, rows, room)
	}
	if testsKeys || testsNulls {
		rows = c.keepEncoded(column, c.keys.intersect(all), testsKeys, rows, room)
	}
	for _, t := range c.rest {
		if rows.Len() > 0 && (t.spans == nil || !t.spans.Covers(b.low, b.high)) {
			rows = t.keep(c.decoder.Read(column, rows), rows, room)
		}
	}
	return rows
}

// keepEncoded tests the NULLs of a block, and if need be an interval that lies within its bounds.
func (c *Condition) keepEncoded(column *Column, keys interval, testsKeys bool, rows Selection, room []int32) Selection {
	data := column.hold()
	defer column.release()
	b := column.openBlock(data, column.directory(), rows.Start/BlockRows)
	switch {
	case !testsKeys:
	case column.rep != types.RepFloat:
		rows = rows.Narrowed(b.words.KeepBetween(keys.low, keys.high, encoding.Rows(rows), room))
	default:
		low, high := floatOfKey(keys.low).Float(), floatOfKey(keys.high).Float()
		if kept, ok := b.words.KeepFloatsBetween(low, high, encoding.Rows(rows), room); ok {
			rows = rows.Narrowed(kept)
		} else {
			rows = c.keepDecodedKeys(c.decoder.Read(column, rows), rows, room)
		}
	}
	if b.nulls != nil && rows.Len() > 0 {
		rows = rows.Narrowed(b.nulls.Keep(c.wantsNull, encoding.Rows(rows), room))
	}
	return rows
}

// keepDecodedKeys keeps the rows in the interval, which is not empty. values has one for each.
func (c *Condition) keepDecodedKeys(values *vector.Vector, rows Selection, room []int32) Selection {
	keys := orderKeys(values, 0, values.Len(), &c.floatRanks)
	low, width, kept := c.keys.low, uint64(c.keys.high-c.keys.low), 0
	for i, row := range rows.List(room) {
		room[kept] = row
		kept += count(uint64(keys[i]-low) <= width)
	}
	return rows.Narrowed(room[:kept])
}

func (c *Condition) keepCoded(column *Column, rows Selection, room []int32) Selection {
	if c.coded != column {
		c.testEntries(column)
	}
	if c.passing.isEmpty() {
		return Selection{}
	}
	data := column.hold()
	defer column.release()
	codes := encoding.Words(column.blockData(data, column.directory(), rows.Start/BlockRows))
	if c.allPass {
		return rows.Narrowed(codes.KeepBetween(c.passing.low, c.passing.high, encoding.Rows(rows), room))
	}
	return rows.Narrowed(codes.KeepMarked(c.passes, encoding.Rows(rows), room))
}

func (c *Condition) testEntries(column *Column) {
	dictionary, passed := column.dictionaryOf(column.directory(), c.valueType), int64(0)
	c.passes, c.passing = c.passes[:0], nothing
	for code := range int64(dictionary.Len()) {
		passes := c.Passes(dictionary.Value(int(code)))
		if c.passes = append(c.passes, uint8(count(passes))); passes {
			c.passing, passed = c.passing.hull(interval{code, code}), passed+1
		}
	}
	c.coded, c.allPass = column, passed == c.passing.high-c.passing.low+1
}

// Passes reports whether one value passes.
func (c *Condition) Passes(value types.Value) bool {
	if value.Null {
		return !c.wantsValue
	}
	for _, t := range c.terms {
		if !t.passes(c.valueType, value) {
			return false
		}
	}
	return !c.wantsNull
}

// KeepDecoded is Keep for rows that are not as they were stored. read returns the values of the rows given to it.
func (c *Condition) KeepDecoded(read func(Selection) *vector.Vector, rows Selection, room []int32) Selection {
	values := read(rows).Flatten()
	c.planFor(values.Scale, values.High == nil)
	if c.keys.isEmpty() || (c.wantsNull && c.wantsValue) {
		return Selection{}
	}
	// step applies a test, and first reads the values again if the last one left fewer rows.
	step := func(keep func() Selection) {
		if rows.Len() == 0 {
			return
		}
		if rows.Len() != values.Len() {
			values = read(rows).Flatten()
		}
		rows = keep()
	}
	if c.exactKeys {
		rows = c.keepDecodedKeys(values, rows, room)
	}
	if c.wantsNull || values.Nulls != nil {
		step(func() Selection {
			return keepIf(rows, room, func(i int) bool { return values.IsNull(i) == c.wantsNull })
		})
	}
	for _, t := range c.rest {
		step(func() Selection { return t.keep(values, rows, room) })
	}
	return rows
}

func (t *term) passes(valueType *types.Type, value types.Value) bool {
	if t.Kind != filter.In {
		return t.Holds(valueType, value)
	}
	_, found := slices.BinarySearchFunc(t.sorted, value, valueType.Compare)
	return found
}

// keep keeps the rows that pass. values is flat, and has one for each, none NULL.
func (t *term) keep(values *vector.Vector, rows Selection, room []int32) Selection {
	isInteger := values.Type.Rep == types.RepInt
	switch {
	case t.Kind == filter.MatchWords:
		return rows.Narrowed(t.Words.Keep(room[:0], values.Words, rows.List(room)))
	case t.Kind == filter.MatchText:
		return keepIf(rows, room, func(i int) bool { return t.Text(values.Text(i)) })
	case t.Kind == filter.In && isInteger:
		return t.keepListed(values.Words, rows, room)
	case t.Kind == filter.Compare && t.Op == types.NotEqual && isInteger:
		return keepIf(rows, room, func(i int) bool { return values.Words[i] != t.Value.Word })
	case t.Kind == filter.Compare && t.Op == types.Equal && values.Type.Rep == types.RepBytes && !values.Type.HasKey():
		return keepIf(rows, room, func(i int) bool { return values.Text(i) == t.Value.Bytes })
	}
	return keepIf(rows, room, func(i int) bool { return t.passes(values.Type, values.Value(i)) })
}

// keepListed keeps the rows whose word is one of an IN's.
func (t *term) keepListed(words []int64, rows Selection, room []int32) Selection {
	const fewRows = 64
	if t.set == nil && rows.Len() > fewRows {
		t.set = hashtable.NewFilter(t.words, vector.AllRows(len(t.words)))
	}
	candidates := vector.AllRows(rows.Len())
	if t.set != nil {
		candidates = t.set.Select(words, candidates, vector.Sized(&t.candidates, rows.Len()))
	}
	listed, kept := rows.List(room), 0
	for _, i := range candidates {
		found := t.set != nil && t.set.IsExact()
		if !found {
			_, found = slices.BinarySearch(t.words, words[i])
		}
		room[kept] = listed[i]
		kept += count(found)
	}
	return rows.Narrowed(room[:kept])
}
