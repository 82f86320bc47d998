package executor

import (
	"slices"

	"qserver/internal/executor/pipeline"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// expander is the operator of an Expand. The sets of many input rows fill one
// batch, and the input's columns are views that repeat their rows.
type expander struct {
	run       *pipeline.Run
	arguments *pipeline.Projector
	calls     []*setCall
	passed    *pipeline.ColumnChoice

	// in is the rows of the input whose arguments, values, have been computed.
	in, values *vector.Batch
	inPicker   vector.Picker
	// row is the input row whose sets are being read, and produced how many rows they have given.
	row, produced int

	owners     []int32
	picker     vector.Picker
	ordinality *vector.Vector
	out        vector.Batch
}

func (b *builder) expand(n *plan.Expand, wanted pipeline.Demand) (pipeline.Source, []*plan.Column) {
	var exprs []plan.Expr
	for _, call := range n.Calls {
		exprs = append(exprs, setArguments(call)...)
	}
	passed := pipeline.ColumnsRead(n.Input, wanted.Columns)
	input, columns := b.Input(n.Input, pipeline.Demand{Columns: passed}, exprs...)
	return b.Pipe(input, func() pipeline.Operator {
		e := &expander{
			run: b.Run, arguments: b.NewProjector(exprs, columns), passed: pipeline.NewColumnChoice(columns, passed),
		}
		first := 0
		for _, call := range n.Calls {
			e.calls = append(e.calls, b.newSetCall(call, first))
			first += len(setArguments(call))
		}
		if n.Ordinality != nil {
			e.ordinality = vector.New(n.Ordinality.DataType)
		}
		return e
	}), slices.Concat(passed, n.Columns()[len(n.Input.Columns()):])
}

func (e *expander) Push(in *vector.Batch) error {
	e.in = nil
	return e.arguments.Push(in)
}

func (e *expander) Release() { e.arguments.Release() }

func (e *expander) Next() (_ *vector.Batch, err error) {
	if e.in == nil || e.row == e.in.Rows {
		if e.values, err = e.arguments.Next(); e.values == nil {
			return nil, err
		}
		e.in, e.row, e.produced = e.passed.Of(e.arguments.SourceOf(e.values, &e.inPicker)), 0, 0
	}
	if _, isScalar := e.calls[0].generator.(*singleton); isScalar && len(e.calls) == 1 && e.ordinality == nil {
		return e.extend(e.calls[0]), nil
	}
	e.owners = e.owners[:0]
	for _, call := range e.calls {
		call.generated.Reset(0)
	}
	if e.ordinality != nil {
		e.ordinality.Reset(0)
	}
	for e.row < e.in.Rows && len(e.owners) < e.run.BatchRows && !e.isFull() {
		if err := e.generate(e.run.BatchRows - len(e.owners)); err != nil {
			return nil, err
		}
	}
	if len(e.owners) == 0 {
		return pipeline.Unfinished, nil
	}
	pipeline.Beside(&e.out, e.picker.Pick(e.in, e.owners))
	for _, call := range e.calls {
		e.out.Columns = append(e.out.Columns, call.output()...)
	}
	if e.ordinality != nil {
		e.out.Columns = append(e.out.Columns, e.ordinality)
	}
	return &e.out, nil
}

// isFull reports whether the generated strings make a batch.
func (e *expander) isFull() bool {
	bytes := 0
	for _, call := range e.calls {
		for _, column := range call.generated.Columns {
			bytes += len(column.Heap)
		}
	}
	return bytes >= vector.BatchBytes
}

// extend adds the columns of a scalar call to the whole input batch, since each of its sets is one row.
func (e *expander) extend(call *setCall) *vector.Batch {
	call.generated.Slice(e.values, 0, e.in.Rows)
	e.row = e.in.Rows
	return pipeline.Beside(&e.out, e.in, call.output()...)
}

// generate adds at most limit rows for the current input row, and moves on if its sets have ended.
func (e *expander) generate(limit int) error {
	for _, call := range e.calls {
		if e.produced == 0 {
			if err := call.start(e.values, e.row); err != nil {
				return err
			}
		}
		limit = min(limit, call.mostRows)
	}
	longest := 0
	for _, call := range e.calls {
		rows, err := call.generate(limit)
		if err != nil {
			return err
		}
		longest = max(longest, rows)
	}
	for range longest {
		e.owners = append(e.owners, int32(e.row))
	}
	for _, call := range e.calls {
		call.padTo(len(e.owners))
	}
	if e.ordinality != nil {
		pipeline.NumberFrom(int64(e.produced+1), longest, e.ordinality)
	}
	if e.produced += longest; longest < limit {
		e.row, e.produced = e.row+1, 0
	}
	return nil
}

// setCall is one call of an Expand.
type setCall struct {
	generator function.Generator
	strict    bool
	// The arguments are columns of the expander's values, from firstArgument on.
	firstArgument int
	arguments     []types.Value
	ended         bool
	// mostRows is how many rows may be asked for at once, in case each is as wide as the arguments.
	mostRows int

	generated *vector.Batch
	// padded are the rows of generated that are past the end of their set.
	padded []int
	// reshaped is the output, where it has fields and the generator gives whole records, or the reverse.
	reshaped *vector.Batch
	spread   bool
}

func setFunction(call plan.SetCall) *plan.Call {
	if e, ok := call.Value.(*plan.Call); ok && e.Function.Kind == function.SetReturning {
		return e
	}
	return nil
}

func setArguments(call plan.SetCall) []plan.Expr {
	if e := setFunction(call); e != nil {
		return e.Args
	}
	return []plan.Expr{call.Value}
}

func (b *builder) newSetCall(call plan.SetCall, firstArgument int) *setCall {
	c := &setCall{
		generator: &singleton{}, firstArgument: firstArgument,
		arguments: make([]types.Value, len(setArguments(call))), spread: call.Spread,
	}
	givesFields := false
	if e := setFunction(call); e != nil {
		site := b.Eval.CallOf(e.Args, e.DataType)
		site.Space = b.Eval.NewSpace()
		c.generator, c.strict = e.Function.NewGenerator(site), !e.Function.SeesNulls
		givesFields = e.Function.Result != nil && e.Function.Result.IsRecord()
	}
	c.generated = pipeline.NewBatch(call.Output)
	switch {
	case givesFields && !call.Spread:
		c.reshaped, c.generated = c.generated, &vector.Batch{}
		for _, field := range call.Value.Type().Fields {
			c.generated.Columns = append(c.generated.Columns, vector.New(field.Type))
		}
	case !givesFields && call.Spread:
		c.reshaped, c.generated = c.generated, pipeline.NewBatch([]plan.Expr{call.Value})
	}
	return c
}

func (c *setCall) start(values *vector.Batch, row int) error {
	const mostBytes = 16 * vector.BatchBytes
	c.ended = false
	width := 0
	for i := range c.arguments {
		c.arguments[i] = values.Columns[c.firstArgument+i].Value(row)
		c.ended = c.ended || (c.strict && c.arguments[i].Null)
		width += len(c.arguments[i].Bytes)
	}
	c.mostRows = vector.BatchRows
	if width > mostBytes/vector.BatchRows {
		c.mostRows = max(mostBytes/width, 1)
	}
	if c.ended {
		return nil
	}
	return c.generator.Start(c.arguments)
}

func (c *setCall) generate(limit int) (int, error) {
	if c.ended {
		return 0, nil
	}
	rows, err := c.generator.Next(c.generated.Columns, limit)
	c.ended = rows < limit
	c.generated.Rows += rows
	return rows, err
}

// padTo adds NULLs for a set that ended before the others.
func (c *setCall) padTo(rows int) {
	for ; c.generated.Rows < rows; c.generated.Rows++ {
		for _, column := range c.generated.Columns {
			column.AppendValue(types.Null())
		}
		c.padded = append(c.padded, c.generated.Rows)
	}
}

func (c *setCall) output() []*vector.Vector {
	padded := c.padded
	c.padded = c.padded[:0]
	if c.reshaped == nil {
		return c.generated.Columns
	}
	c.reshaped.Reset(c.generated.Rows)
	if c.spread {
		c.spreadRecords()
	} else {
		for row := range c.generated.Rows {
			c.packRecord(row)
		}
	}
	for _, row := range padded {
		c.reshaped.Columns[0].SetNull(row)
	}
	return c.reshaped.Columns
}

// spreadRecords leaves the strings of the fields where they are, in their records.
func (c *setCall) spreadRecords() {
	records := c.generated.Columns[0].Flatten()
	for _, column := range c.reshaped.Columns {
		if column.Type.Rep == types.RepBytes {
			column.BorrowHeap(records.Heap)
		}
	}
	for row, span := range records.Words {
		var record string
		if !records.IsNull(row) {
			record = records.Text(row)
		}
		rest := record
		for _, column := range c.reshaped.Columns {
			switch {
			case rest == "":
				column.SetNull(row)
			case column.Type.Rep == types.RepBytes:
				bytes, isNull, after := types.CutPackedBytes(rest)
				end := len(record) - len(after)
				if rest, column.Words[row] = after, vector.Subspan(span, end-len(bytes), end); isNull {
					column.SetNull(row)
				}
			default:
				var field types.Value
				field, rest = types.CutPacked(rest)
				column.Set(row, field)
			}
		}
	}
}

func (c *setCall) packRecord(row int) {
	record := c.reshaped.Columns[0]
	start := len(record.Heap)
	for _, column := range c.generated.Columns {
		record.Heap = types.AppendPacked(record.Heap, column.Value(row))
	}
	record.EndText(row, start)
}

// singleton is the generator of a scalar expression: a set of its one argument.
type singleton struct{ values []types.Value }

func (s *singleton) Start(args []types.Value) error {
	s.values = args
	return nil
}

func (s *singleton) Next(out []*vector.Vector, _ int) (int, error) {
	rows := len(s.values)
	for _, value := range s.values {
		out[0].AppendValue(value)
	}
	s.values = nil
	return rows, nil
}
