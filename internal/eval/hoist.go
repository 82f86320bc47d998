package eval

import (
	"strings"

	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// scalar repeats a literal, a parameter or an outer column for every row.
type scalar struct {
	value *types.Value
	// repeated is filled again only when it is too short or the value has changed.
	repeated, out *vector.Vector
}

func newScalar(t *types.Type, value *types.Value) *scalar {
	return &scalar{value: value, repeated: vector.New(t), out: vector.New(t)}
}

func (s *scalar) eval(_ *vector.Batch, rows []int32) (*vector.Vector, error) {
	if s.repeated.Len() < len(rows) || s.repeated.Value(0) != *s.value {
		s.repeated.SetConstant(*s.value, len(rows))
	}
	s.out.Slice(s.repeated, 0, len(rows))
	return s.out, nil
}

// constant computes a subtree that reads no column of the batch when a row first
// reaches it, and again only when the outer row changes.
type constant struct {
	subtree node
	outer   *Outer
	// version is that of outer when result was computed, or -1.
	version int
	result  types.Value
	scalar  *scalar
}

func (c *compiler) constant(e plan.Expr, t traits) node {
	inner := &compiler{Context: c.Context, hoisted: true}
	k := &constant{subtree: inner.operation(e), version: -1}
	if t.readsOuter {
		k.outer = c.Outer
	}
	k.scalar = newScalar(e.Type(), &k.result)
	return k
}

func (k *constant) eval(in *vector.Batch, rows []int32) (*vector.Vector, error) {
	if version := k.outer.version(); version != k.version {
		result, err := k.subtree.eval(oneRow, vector.AllRows(1))
		if err != nil {
			return nil, err
		}
		k.result, k.version = result.Value(0), version
		k.result.Bytes = strings.Clone(k.result.Bytes)
	}
	return k.scalar.eval(in, rows)
}

// perDictionary computes a function of one string column. Where the column is a
// view of a dictionary, it computes each entry once, and gives a view of the
// results. They are a dictionary in turn, so grouping by them stays cheap.
type perDictionary struct {
	column, subtree node
	argument        vector.Batch
	out             *vector.Vector

	dictionary, results *vector.Vector
	// rowsSeen counts the rows met with this dictionary. A large one is not
	// computed until they show that it will pay.
	rowsSeen int
	// failed is set where some entry gives an error, which matters only if a row has that entry.
	failed bool
}

func (c *compiler) perDictionary(e plan.Expr, column *plan.Column) node {
	inner := &compiler{Context: c.Context, columns: []*plan.Column{column}, hoisted: true}
	return &perDictionary{
		column: c.column(column), subtree: inner.operation(e),
		argument: vector.Batch{Columns: make([]*vector.Vector, 1)}, out: vector.New(e.Type()),
	}
}

func (p *perDictionary) eval(in *vector.Batch, rows []int32) (*vector.Vector, error) {
	column, err := p.column.eval(in, rows)
	if err != nil {
		return nil, err
	}
	if dictionary, codes := column.Dictionary(); dictionary != nil && p.prepare(dictionary, len(rows)) {
		p.out.Pick(p.results, codes)
		return p.out, nil
	}
	return p.apply(column)
}

func (p *perDictionary) apply(column *vector.Vector) (*vector.Vector, error) {
	p.argument.Columns[0], p.argument.Rows = column, column.Len()
	return p.subtree.eval(&p.argument, vector.AllRows(column.Len()))
}

// prepare reports whether results has the value for each entry of the dictionary.
func (p *perDictionary) prepare(dictionary *vector.Vector, rows int) bool {
	if dictionary != p.dictionary {
		p.dictionary, p.results, p.rowsSeen, p.failed = dictionary, nil, 0, false
	}
	p.rowsSeen += rows
	if p.results != nil || p.failed || 2*p.rowsSeen < dictionary.Len() {
		return p.results != nil
	}
	results, entries := vector.New(p.out.Type), vector.New(dictionary.Type)
	for start := 0; start < dictionary.Len(); start += vector.BatchRows {
		entries.Slice(dictionary, start, min(start+vector.BatchRows, dictionary.Len()))
		computed, err := p.apply(entries)
		if err != nil {
			p.failed = true
			return false
		}
		results.Append(computed)
	}
	results.MarkDictionary()
	p.results = results
	return true
}
