package eval

import (
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// scalar repeats a literal, a parameter or an outer column for every row.
type scalar struct {
	meter *meter
	value *types.Value
	// outer is the row that the value changes with, or nil, and version that row's when repeated was filled.
	outer   *Outer
	version int
	// repeated is filled again only when it is too short or the value may have changed.
	repeated, out *vector.Vector
}

func (c *compiler) scalar(t *types.Type, value *types.Value, outer *Outer) *scalar {
	return &scalar{meter: c.meter, value: value, outer: outer, repeated: vector.New(t), out: vector.New(t)}
}

func (s *scalar) eval(_ *vector.Batch, rows []int32) (*vector.Vector, error) {
	if version := s.outer.version(); s.repeated.Len() < len(rows) || version != s.version {
		s.version = version
		s.repeated.BorrowConstant(*s.value, len(rows))
	}
	s.out.Slice(s.repeated, 0, len(rows))
	return s.out, s.meter.checkView(s.out)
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
	k := &constant{subtree: newHoistedCompiler(c.meter, nil).operation(e), version: -1}
	if t.readsOuter {
		k.outer = c.Outer
	}
	k.scalar = c.scalar(e.Type(), &k.result, k.outer)
	return k
}

func (k *constant) eval(in *vector.Batch, rows []int32) (*vector.Vector, error) {
	if version := k.outer.version(); version != k.version {
		// Fewer rows would not make this value any narrower.
		m := k.scalar.meter
		divisible := m.divisible
		m.divisible = false
		result, err := k.subtree.eval(oneRow, vector.AllRows(1))
		m.divisible = divisible
		if err != nil {
			return nil, err
		}
		k.result, k.version = result.Value(0), version
	}
	return k.scalar.eval(in, rows)
}

// perDictionary computes a function of one string column. Where the column is a
// view of a dictionary, it computes each entry once, and gives a view of the
// results. They are a dictionary in turn, so grouping by them stays cheap.
type perDictionary struct {
	meter           *meter
	column, subtree node
	argument        vector.Batch
	out             *vector.Vector

	dictionary, results *vector.Vector
	// rowsSeen counts the rows met with this dictionary. A large one is not
	// computed until they show that it will pay.
	rowsSeen int
	// failed is set where some entry gives an error, which matters only if a row has that
	// entry, or where the results are too wide to keep.
	failed bool
}

func (c *compiler) perDictionary(e plan.Expr, column *plan.Column) node {
	inner := newHoistedCompiler(c.meter, []*plan.Column{column})
	return &perDictionary{
		meter: c.meter, column: c.column(column), subtree: inner.operation(e),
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
		return p.out, p.meter.checkView(p.out)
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
	divisible, overflowed := p.meter.divisible, p.meter.overflowed
	p.meter.divisible = true
	p.results = p.applyToEntries(dictionary)
	p.meter.divisible, p.meter.overflowed, p.failed = divisible, overflowed, p.results == nil
	return p.results != nil
}

// applyToEntries returns nil if an entry fails, or the results are much wider than the entries.
func (p *perDictionary) applyToEntries(dictionary *vector.Vector) *vector.Vector {
	defer p.meter.catch(new(error))
	results, entries := vector.New(p.out.Type), vector.New(dictionary.Type)
	for start := 0; start < dictionary.Len(); start += vector.BatchRows {
		entries.Slice(dictionary, start, min(start+vector.BatchRows, dictionary.Len()))
		if entries.WidthBound() > vector.BatchBytes {
			return nil
		}
		computed, err := p.apply(entries)
		if err != nil || len(results.Heap) > vector.BatchBytes+2*len(dictionary.Heap) {
			return nil
		}
		results.Append(computed)
	}
	results.MarkDictionary()
	return results
}
