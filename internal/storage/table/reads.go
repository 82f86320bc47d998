package table

import (
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/storage/filter"
	"qserver/internal/storage/segment"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Reads describes the rows of one table that a transaction has asked for, whether or not there were any.
//
// It describes them by their values, never by their IDs, so it also covers a row that is added later. It may cover
// more than was asked for, and never less. That is how it stays small: past a bound, a range becomes the key within
// which it lies, or is joined to another, and in the end the whole table counts as read.
type Reads struct {
	relation *catalog.Relation
	whole    bool
	keys     []*keysRead
	// ranges are conjunctions of comparisons, IN lists and NULL tests.
	ranges [][]filter.Predicate
	// values counts the keys and the operands that are kept.
	values int
}

// keysRead is the values that were looked up in some columns.
type keysRead struct {
	columns []catalog.ColumnID
	use     RowUse
	hashes  map[uint64]struct{}
}

// RowUse says what a reader learns of the rows that it finds.
type RowUse uint8

const (
	// UsesValues may be any of their columns.
	UsesValues RowUse = iota
	// UsesPresence is only that they are there, as in the check of a foreign key.
	UsesPresence
)

const (
	mostRangesRead = 64
	mostValuesRead = 1 << 17
	// A longer operand is not kept, and its predicate is forgotten.
	longestOperand = 1 << 10
)

// NewReads returns the reads of no row of a table.
func NewReads(relation *catalog.Relation) *Reads { return &Reads{relation: relation} }

// Relation returns the definition under which the table was first read.
func (r *Reads) Relation() *catalog.Relation { return r.relation }

// Values returns the number of values that are kept, which is a measure of memory.
func (r *Reads) Values() int { return r.values }

// AddAll covers every row.
func (r *Reads) AddAll() { *r = Reads{relation: r.relation, whole: true} }

// AddKeys covers the rows whose columns equal a row of probes, as View.Lookup finds them.
func (r *Reads) AddKeys(columns []catalog.ColumnID, probes []*vector.Vector, nullsMatch bool, use RowUse) {
	if r.whole {
		return
	}
	if !nullsMatch {
		probes, _ = withoutNulls(probes)
	}
	i := slices.IndexFunc(r.keys, func(k *keysRead) bool { return k.use == use && slices.Equal(k.columns, columns) })
	if i < 0 {
		i = len(r.keys)
		r.keys = append(r.keys, &keysRead{columns: slices.Clone(columns), use: use, hashes: map[uint64]struct{}{}})
	}
	hashes := r.keys[i].hashes
	before := len(hashes)
	for _, hash := range segment.Hash(probes) {
		hashes[hash] = struct{}{}
	}
	r.grow(len(hashes) - before)
}

func (r *Reads) grow(values int) {
	if r.values += values; r.values > mostValuesRead {
		r.AddAll()
	}
}

// AddWhere covers the rows that pass all of some predicates. It keeps none of their memory.
func (r *Reads) AddWhere(predicates []filter.Predicate) {
	if r.whole {
		return
	}
	kept := lastingPredicates(predicates)
	equal := slices.DeleteFunc(slices.Clone(kept), func(p filter.Predicate) bool { return !isEquality(p) })
	list := slices.IndexFunc(kept, func(p filter.Predicate) bool { return p.Kind == filter.In })
	isFull := len(r.ranges) == mostRangesRead
	switch {
	case len(kept) == 0:
		r.AddAll()
	case len(equal) == len(kept):
		r.addKey(equal)
	case slices.ContainsFunc(r.ranges, func(known []filter.Predicate) bool { return r.same(known, kept) }):
	case isFull && len(equal) > 0:
		r.addKey(equal)
	case list >= 0 && (isFull || len(kept) == 1):
		column := kept[list].Column
		values := vector.Of(r.typeOf(column), kept[list].Values...)
		r.AddKeys([]catalog.ColumnID{column}, []*vector.Vector{values}, false, UsesValues)
	case isFull:
		last := &r.ranges[len(r.ranges)-1]
		if *last = r.hull(*last, kept); len(*last) == 0 {
			r.AddAll()
		}
	default:
		r.ranges = append(r.ranges, kept)
		values := len(kept)
		for _, p := range kept {
			values += len(p.Values)
		}
		r.grow(values)
	}
}

func isEquality(p filter.Predicate) bool { return p.Kind == filter.Compare && p.Op == types.Equal }

func (r *Reads) typeOf(id catalog.ColumnID) *types.Type { return r.relation.ColumnByID(id).Type }

func (r *Reads) addKey(equal []filter.Predicate) {
	columns, probes := make([]catalog.ColumnID, len(equal)), make([]*vector.Vector, len(equal))
	for i, p := range equal {
		columns[i], probes[i] = p.Column, vector.Of(r.typeOf(p.Column), p.Value)
	}
	r.AddKeys(columns, probes, false, UsesValues)
}

// lastingPredicates returns copies of those predicates that can outlive their statement, or weaker ones.
func lastingPredicates(predicates []filter.Predicate) (kept []filter.Predicate) {
	isLong := func(v types.Value) bool { return len(v.Bytes) > longestOperand }
	for _, p := range predicates {
		switch {
		case p.Column == catalog.RowIDColumn, p.Column == catalog.CtidColumn, p.Kind == filter.MatchText:
		case isLong(p.Value), slices.ContainsFunc(p.Values, isLong):
		case p.Kind == filter.MatchWords:
			low, high := p.Words.Bounds()
			kept = append(kept,
				filter.Predicate{Column: p.Column, Op: types.GreaterOrEqual, Value: types.IntValue(low)},
				filter.Predicate{Column: p.Column, Op: types.LessOrEqual, Value: types.IntValue(high)})
		default:
			p.Value.Bytes, p.Values = strings.Clone(p.Value.Bytes), slices.Clone(p.Values)
			for i := range p.Values {
				p.Values[i].Bytes = strings.Clone(p.Values[i].Bytes)
			}
			kept = append(kept, p)
		}
	}
	return kept
}

func (r *Reads) same(a, b []filter.Predicate) bool {
	return slices.EqualFunc(a, b, func(p, q filter.Predicate) bool {
		return p.Column == q.Column && p.Kind == q.Kind && p.Op == q.Op && p.Value == q.Value &&
			slices.Equal(p.Values, q.Values)
	})
}

// hull returns the bounds that hold for the rows of both a and b.
func (r *Reads) hull(a, b []filter.Predicate) (bounds []filter.Predicate) {
	for _, p := range a {
		for _, op := range [...]types.CompareOp{types.GreaterOrEqual, types.LessOrEqual} {
			i := slices.IndexFunc(b, func(q filter.Predicate) bool { return q.Column == p.Column && implies(q, op) })
			if i < 0 || !implies(p, op) {
				continue
			}
			weaker := p.Value
			if op.Holds(r.typeOf(p.Column).Compare(weaker, b[i].Value)) {
				weaker = b[i].Value
			}
			bounds = append(bounds, filter.Predicate{Column: p.Column, Op: op, Value: weaker})
		}
	}
	return bounds
}

// implies reports whether the values that pass p also pass it under op, which is <= or >=.
func implies(p filter.Predicate, op types.CompareOp) bool {
	admitsMore := func(order int) bool { return p.Op.Holds(order) && !op.Holds(order) }
	return p.Kind == filter.Compare && !p.Value.Null && !admitsMore(-1) && !admitsMore(1)
}
