package executor

import (
	"cmp"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/executor/pipeline"
	"qserver/internal/executor/spill"
	"qserver/internal/executor/write"
	"qserver/internal/plan"
	"qserver/internal/vector"
)

// write writes every row before it returns any, so a reader that stops early leaves no write half done.
func (b *builder) write(n *plan.Write, wanted pipeline.Demand) (pipeline.Source, []*plan.Column) {
	isStreamed := n == b.streamed
	n = n.Narrowed(func(column *plan.Column) bool { return slices.Contains(wanted.Columns, column) })
	columns := write.InputColumns(n)
	// A trigger that draws from a sequence must find it as the defaults of its own row left it.
	input := b.withMayStop(b.MayStop || b.execution.options.FiresTriggers).build(n.Input, columns)
	return b.Serial(input, func(s *pipeline.Stream) (pipeline.ReaderFunc, error) {
		writer, err := b.execution.writing().NewWriter(n, columns, b.Eval)
		if err != nil {
			return nil, err
		}
		if isStreamed {
			return func() (*vector.Batch, error) { return b.writeNext(s.Input, writer) }, nil
		}
		returned := s.NewList(b.Run)
		if err = b.writeAll(n, s.Input, writer, returned); err == nil {
			err = b.finish(writer)
		}
		return func() (*vector.Batch, error) {
			batch, err := returned.Shift()
			if batch == nil && err == nil {
				err = writer.End()
			}
			return batch, err
		}, err
	}), n.Columns()
}

func (b *builder) finish(writer *write.Writer) error {
	err := writer.Finish()
	if !b.inWritingCTE {
		b.execution.written = writer.Written()
	}
	return err
}

// returnedInTurn computes a RETURNING list for each row before the next is written, as a volatile routine can tell.
// It too is done with every row before it returns any.
func (b *builder) returnedInTurn(n plan.Node, wanted pipeline.Demand, exprs []plan.Expr) pipeline.Source {
	inner := b.scoped(b.Eval.Outer)
	inner.streamed = writeBeneath(n)
	return b.Serial(inner.computed(n, wanted, exprs), func(s *pipeline.Stream) (pipeline.ReaderFunc, error) {
		returned := s.NewList(b.Run)
		return returned.Shift, b.Run.Each(pipeline.FirstWorker, s.Input, func(batch *vector.Batch) error {
			return returned.Add(batch)
		})
	})
}

// writeBeneath returns the write whose rows a node has, one for one, or nil.
func writeBeneath(n plan.Node) *plan.Write {
	if project, ok := n.(*plan.Project); ok {
		return writeBeneath(project.Input)
	}
	write, _ := n.(*plan.Write)
	return write
}

// writeNext writes until there are rows to return, or ends the write.
func (b *builder) writeNext(input pipeline.Reader, writer *write.Writer) (*vector.Batch, error) {
	for {
		batch, err := input.Next()
		if err != nil {
			return nil, err
		}
		if batch == nil {
			if err := b.finish(writer); err != nil {
				return nil, err
			}
			return nil, writer.End()
		}
		out, err := writer.Write(batch)
		if err = cmp.Or(err, b.Run.Check()); err != nil {
			return nil, err
		}
		if out != nil {
			return out, nil
		}
	}
}

func (b *builder) writeAll(n *plan.Write, input pipeline.Reader, writer *write.Writer, returned *spill.List) error {
	const fewRows = 16
	// step is not worked out for a statement that writes only a few rows.
	step := 0
	return b.Run.Each(pipeline.FirstWorker, input, func(batch *vector.Batch) error {
		if step == 0 && batch.Rows > fewRows {
			step = b.rowsPerWrite(n)
		}
		if step == 0 || batch.Rows <= step {
			return writeBatch(writer, batch, returned)
		}
		var picker vector.Picker
		for start := 0; start < batch.Rows; start += step {
			rows := picker.Slice(batch, start, min(start+step, batch.Rows))
			if err := cmp.Or(writeBatch(writer, rows, returned), b.Run.Check()); err != nil {
				return err
			}
		}
		return nil
	})
}

func writeBatch(writer *write.Writer, batch *vector.Batch, returned *spill.List) error {
	out, err := writer.Write(batch)
	if out == nil {
		return err
	}
	return returned.Add(out)
}

// rowsPerWrite returns how many rows a write may be given at once. One that changes stored
// rows fetches the columns that its input lacks, for constraints and RETURNING, and those may be wide.
func (b *builder) rowsPerWrite(n *plan.Write) int {
	const fetchedBytes = 4 * vector.BatchBytes
	if !n.ChangesRows() || n.Table.Kind == catalog.View {
		return vector.BatchRows
	}
	b.Run.StorageMu.Lock()
	defer b.Run.StorageMu.Unlock()
	return fetchedBytes/(b.Run.Storage.RowSize(n.Table)+1) + 1
}

func (e *Execution) writing() *write.Statement {
	if e.writes == nil {
		e.writes = write.NewStatement(e.run.Storage, e.options.Watch, e.options.Schema, e.run.Context,
			&e.run.Account, &e.run.Files)
	}
	return e.writes
}

// writingWith is a With whose definition writes. That runs when it is first read or else
// after the input, as in PostgreSQL. The input has one worker, so no two writes run at once.
func (b *builder) writingWith(n *plan.With, wanted pipeline.Demand) pipeline.Source {
	defining := b.scoped(b.Eval.Outer)
	defining.inWritingCTE = true
	inner := b.sharing(n.ID, false)
	inner.Workers, inner.shared.more = 1, b.NewCursor(defining.build(n.Definition.Input, n.Definition.From))
	input := inner.NewCursor(inner.BuildFor(n.Input, wanted))
	return b.Serial(nil, func(*pipeline.Stream) (pipeline.ReaderFunc, error) {
		return func() (*vector.Batch, error) {
			batch, err := input.Next()
			if batch == nil && err == nil {
				_, err = inner.shared.from(0)
			}
			return batch, err
		}, nil
	})
}
