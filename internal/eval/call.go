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

// CallOf describes a call to the function that implements it.
func (c *Context) CallOf(args []plan.Expr, result *types.Type) *function.Call {
	return &function.Call{Context: c.Function, Args: TypesOf(args), Result: result}
}

// TypesOf returns the type of each expression.
func TypesOf[E plan.Expr](exprs []E) []*types.Type { return lists.Map(exprs, E.Type) }

func (c *compiler) call(e *plan.Call) node {
	f := e.Function
	switch {
	case f.Comparison != 0:
		return c.comparison(f.Comparison, e.Args[0], e.Args[1])
	case f.NewKernel == nil && f.Kind == function.Conversion:
		return &relabel{arg: c.value(e.Args[0]), out: vector.New(e.DataType)}
	case f.NewKernel == nil:
		return failure{pgerr.Unsupported("calling %s in this context", f.Name)}
	}
	site, out := c.CallOf(e.Args, e.DataType), vector.New(e.DataType)
	if e.DataType.HasHeap() || slices.ContainsFunc(site.Args, (*types.Type).HasHeap) {
		space := c.meter.newSpace()
		site.Space = space
		out.SetGuard(space)
	}
	return &call{
		function: f, site: site, kernel: f.NewKernel(site), args: c.values(e.Args),
		values: vector.Batch{Columns: make([]*vector.Vector, len(e.Args))}, out: out,
	}
}

// relabel gives values another type.
type relabel struct {
	arg node
	out *vector.Vector
}

func (r *relabel) eval(in *vector.Batch, rows []int32) (*vector.Vector, error) {
	arg, err := r.arg.eval(in, rows)
	if err != nil {
		return nil, err
	}
	r.out.Slice(arg, 0, len(rows))
	return r.out, nil
}

// call runs a kernel, and keeps NULLs from a strict one.
type call struct {
	function *function.Function
	site     *function.Call
	kernel   function.Kernel
	args     []node
	values   vector.Batch
	out      *vector.Vector

	// These serve the batches that have NULLs.
	complete []int32
	picker   vector.Picker
	padded   *vector.Vector
}

func (c *call) eval(in *vector.Batch, rows []int32) (*vector.Vector, error) {
	if err := evalAll(c.args, in, rows, c.values.Columns); err != nil {
		return nil, err
	}
	c.values.Rows = len(rows)
	c.values.Flatten()
	if c.function.SeesNulls {
		return c.out, c.run(&c.values)
	}
	complete := vector.SelectNotNull(c.values.Columns, vector.AllRows(len(rows)), &c.complete)
	if len(complete) == len(rows) {
		return c.out, c.run(c.withoutMasks())
	}
	if c.padded == nil {
		c.padded = vector.New(c.out.Type)
	}
	switch {
	case len(complete) == 0:
		c.padded.SetConstant(types.Null(), len(rows))
	case c.function.IsCheap && c.run(c.withoutMasks()) == nil:
		c.padded.Slice(c.out, 0, len(rows))
		c.padded.AddNulls(c.values.Columns...)
	default:
		return c.padded, c.runOn(complete)
	}
	return c.padded, nil
}

func (c *call) run(args *vector.Batch) error {
	if args.Rows == 1 && len(args.Columns) > 1 && c.out.Type.Rep == types.RepBytes {
		if err := c.reserveForJoining(args); err != nil {
			return err
		}
	}
	c.out.Reset(args.Rows)
	return c.kernel(args.Columns, c.out)
}

// reserveForJoining makes room for a result that has all of a row's arguments in it, as a record or
// a JSON array does, before the kernel builds that. The widest is left out, as many kernels take only a part of one.
func (c *call) reserveForJoining(args *vector.Batch) error {
	total, widest := 0, 0
	for _, arg := range args.Columns {
		total, widest = total+arg.Width(), max(widest, arg.Width())
	}
	return c.site.Reserve(total - widest)
}

// withoutMasks returns the arguments with the values beneath their NULLs laid bare.
func (c *call) withoutMasks() *vector.Batch {
	if !hasMask(c.values.Columns) {
		return &c.values
	}
	return dropMasks(c.picker.Slice(&c.values, 0, c.values.Rows))
}

// runOn computes just the given rows, and makes the others NULL.
func (c *call) runOn(rows []int32) error {
	if err := c.run(dropMasks(c.picker.Pick(&c.values, rows).Flatten())); err != nil {
		return err
	}
	c.padded.Spread(c.out, rows, c.values.Rows)
	return nil
}

func hasMask(columns []*vector.Vector) bool {
	for _, column := range columns {
		if column.Nulls != nil {
			return true
		}
	}
	return false
}

func dropMasks(view *vector.Batch) *vector.Batch {
	for _, column := range view.Columns {
		column.Nulls = nil
	}
	return view
}
