package eval

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// nested computes some values, and then a function of the batch that they make.
type nested struct {
	inputs []node
	batch  vector.Batch
	body   BatchFunc
}

func newNested(inputs []node, body BatchFunc) *nested {
	return &nested{inputs: inputs, batch: vector.Batch{Columns: make([]*vector.Vector, len(inputs))}, body: body}
}

func (n *nested) eval(in *vector.Batch, rows []int32) (*vector.Vector, error) {
	n.batch.Rows = len(rows)
	if err := evalAll(n.inputs, in, rows, n.batch.Columns); err != nil {
		return nil, err
	}
	return n.body(&n.batch)
}

// scope compiles a body that has one column of its own. Its batches have the
// columns that the returned nodes read, and then that one.
func (c *compiler) scope(local *plan.Column, body plan.Expr) ([]node, BatchFunc) {
	columns := slices.DeleteFunc(plan.FreeColumns(body), func(column *plan.Column) bool {
		return column == local || !slices.Contains(c.columns, column)
	})
	inputs := lists.Map(columns, c.column)
	compiled := newCompiler(c.meter, append(columns, local)).value(body)
	return inputs, func(in *vector.Batch) (*vector.Vector, error) { return compiled.eval(in, vector.AllRows(in.Rows)) }
}

func (c *compiler) let(e *plan.Let) node {
	inputs, body := c.scope(e.Column, e.Body)
	return newNested(append(inputs, c.value(e.Value)), body)
}

func (c *compiler) subquery(e *plan.Subquery) node {
	if c.Subqueries == nil {
		return failure{pgerr.New(pgerr.FeatureNotSupported, "cannot use subquery in this context")}
	}
	columns := plan.FreeColumns(e)
	run := c.Subqueries.Compile(e, columns, c.newOutput(e.DataType))
	return newNested(lists.Map(columns, c.column), func(in *vector.Batch) (*vector.Vector, error) {
		results, err := run(in)
		if err != nil {
			return nil, err
		}
		return results, c.meter.checkView(results)
	})
}

// elements computes a body for the elements of a column of arrays, a batch of elements at a time.
type elements struct {
	context *Context
	arrays  node
	// inputs compute outside, the columns that the body reads besides the element.
	inputs  []node
	outside vector.Batch
	body    BatchFunc

	dims   []types.Dim
	values *vector.Vector
	// owners has, for each of values, the position of the array that it came from.
	owners []int32
	picker vector.Picker
	batch  vector.Batch
}

func (c *compiler) elements(array plan.Expr, element *plan.Column, body plan.Expr) *elements {
	inputs, compiled := c.scope(element, body)
	return &elements{
		context: c.Context, arrays: c.value(array), body: compiled, values: vector.New(element.DataType),
		inputs: inputs, outside: vector.Batch{Columns: make([]*vector.Vector, len(inputs))},
	}
}

// each passes the body's results to visit, in order, with the positions of their
// arrays. It leaves out the rest of an array once settled, if that is not nil, says so.
func (e *elements) each(
	arrays *vector.Vector, settled func(owner int) bool, visit func(*vector.Vector, []int32),
) error {
	e.values.Reset(0)
	e.owners = e.owners[:0]
	for owner := range arrays.Len() {
		if arrays.IsNull(owner) {
			continue
		}
		var packed string
		for e.dims, packed = types.CutDims(e.dims[:0], arrays.Value(owner)); packed != ""; {
			var element types.Value
			element, packed = types.CutPacked(packed)
			e.values.AppendValue(element)
			e.owners = append(e.owners, int32(owner))
			if len(e.owners) < vector.BatchRows && len(e.values.Heap) < vector.BatchBytes/2 {
				continue
			}
			if err := e.flush(visit); err != nil {
				return err
			}
			if settled != nil && settled(owner) {
				break
			}
		}
	}
	return e.flush(visit)
}

// start returns the arrays of the given rows, and computes what the body reads beside their elements.
func (e *elements) start(in *vector.Batch, rows []int32) (*vector.Vector, error) {
	arrays, err := e.arrays.eval(in, rows)
	if err != nil {
		return nil, err
	}
	return arrays.Flatten(), evalAll(e.inputs, in, rows, e.outside.Columns)
}

func (e *elements) flush(visit func(*vector.Vector, []int32)) error {
	if len(e.owners) == 0 {
		return nil
	}
	e.batch.Rows = len(e.owners)
	e.batch.Columns = append(append(e.batch.Columns[:0], e.picker.Pick(&e.outside, e.owners).Columns...), e.values)
	results, err := e.body(&e.batch)
	if err != nil {
		return err
	}
	visit(results.Flatten(), e.owners)
	e.values.Reset(0)
	e.owners = e.owners[:0]
	return e.context.cancelled()
}

// anyElement is the OR of a test over an array's elements.
type anyElement struct {
	*elements
	out *vector.Vector
}

func (a *anyElement) eval(in *vector.Batch, rows []int32) (*vector.Vector, error) {
	arrays, err := a.start(in, rows)
	if err != nil {
		return nil, err
	}
	a.out.Reset(len(rows))
	clear(a.out.Words)
	a.out.AddNulls(arrays)
	return a.out, a.each(arrays, func(owner int) bool { return a.out.Words[owner] != 0 }, a.absorb)
}

func (a *anyElement) absorb(tests *vector.Vector, owners []int32) {
	for i, owner := range owners {
		if a.out.Words[owner] == 0 && (tests.IsNull(i) || tests.Words[i] != 0) {
			a.out.Set(int(owner), tests.Value(i))
		}
	}
}

// mapArray computes a body for each element, and keeps the arrays' shapes.
type mapArray struct {
	*elements
	out *vector.Vector
	// row is the last of out that has been begun, at offset in its heap.
	row, offset int
	shape       types.Array
}

func (m *mapArray) eval(in *vector.Batch, rows []int32) (*vector.Vector, error) {
	arrays, err := m.start(in, rows)
	if err != nil {
		return nil, err
	}
	m.out.Reset(len(rows))
	m.row = -1
	err = m.each(arrays, nil, func(results *vector.Vector, owners []int32) {
		for i, owner := range owners {
			m.beginUpTo(arrays, int(owner))
			m.out.Heap = types.AppendPacked(m.out.Heap, results.Value(i))
			m.out.EndText(m.row, m.offset)
		}
	})
	m.beginUpTo(arrays, len(rows)-1)
	return m.out, err
}

// beginUpTo writes the shapes of the arrays up to a row, which the elements of the last may then follow.
func (m *mapArray) beginUpTo(arrays *vector.Vector, row int) {
	for m.row < row {
		m.row++
		if arrays.IsNull(m.row) {
			m.out.SetNull(m.row)
			continue
		}
		m.shape.Dims, _ = types.CutDims(m.shape.Dims[:0], arrays.Value(m.row))
		m.offset = len(m.out.Heap)
		m.out.Heap = m.shape.AppendTo(m.out.Heap)
		m.out.EndText(m.row, m.offset)
	}
}

// anyElement compiles x = ANY of a constant array to a table, as it does IN.
func (c *compiler) anyElement(e *plan.AnyElement) node {
	test, ok := e.Test.(*plan.Compare)
	array := c.traitsOf(e.Array)
	if !ok || test.Op != types.Equal || withoutRelabels(test.Right) != plan.Expr(e.Element) ||
		!array.isConstant() || array.readsOuter || slices.Contains(plan.FreeColumns(test.Left), e.Element) {
		return &anyElement{elements: c.elements(e.Array, e.Element, e.Test), out: vector.New(types.Bool)}
	}
	return &inSet{arg: c.value(test.Left), items: func() ([]types.Value, error) {
		return c.elementsIn(c.NewSpace(), e.Array)
	}}
}

// Elements computes an array that reads no row, and returns its elements. A NULL array has one, which is NULL.
// It fails if they do not fit in the budget, but does not keep them charged, since it may be called for each outer row.
func (c *Context) Elements(array plan.Expr) ([]types.Value, error) {
	m := &meter{context: c}
	defer m.release()
	return c.elementsIn(m.newSpace(), array)
}

func (c *Context) elementsIn(space function.Space, array plan.Expr) ([]types.Value, error) {
	value, err := c.Value(array)
	if err != nil || value.Null {
		return []types.Value{value}, err
	}
	site := function.Call{Args: []*types.Type{array.Type()}, Space: space}
	if err := site.ReserveElements([]types.Value{value}); err != nil {
		return nil, err
	}
	var decoded types.Array
	decoded.Decode(value)
	return decoded.Elems, nil
}
