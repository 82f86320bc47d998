package executor

import (
	"cmp"
	"slices"

	"qserver/internal/executor/spill"
	"qserver/internal/executor/write"
	"qserver/internal/plan"
	"qserver/internal/storage/lock"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// write writes every row before it returns any, so a reader that stops early leaves no write half done.
func (b *builder) write(n *plan.Write, wanted demand) (source, []*plan.Column) {
	n = n.Narrowed(func(column *plan.Column) bool { return slices.Contains(wanted.columns, column) })
	columns := write.InputColumns(n)
	return b.serial(b.build(n.Input, columns), func(s *stream) (readerFunc, error) {
		writer, err := b.run.writing().NewWriter(n, columns, b.eval)
		if err != nil {
			return nil, err
		}
		returned := s.newList(b.run)
		err = b.run.writeAll(n, s.input, writer, returned)
		if !b.inWritingCTE {
			b.run.written = writer.Written()
		}
		return returned.Shift, err
	}), n.Columns()
}

func (r *run) writeAll(n *plan.Write, input reader, writer *write.Writer, returned *spill.List) error {
	const fewRows = 16
	// step is not worked out for a statement that writes only a few rows.
	step := 0
	return r.each(firstWorker, input, func(batch *vector.Batch) error {
		if step == 0 && batch.Rows > fewRows {
			step = r.rowsPerWrite(n)
		}
		if step == 0 || batch.Rows <= step {
			return writeBatch(writer, batch, returned)
		}
		var picker vector.Picker
		for start := 0; start < batch.Rows; start += step {
			rows := picker.Slice(batch, start, min(start+step, batch.Rows))
			if err := cmp.Or(writeBatch(writer, rows, returned), r.check()); err != nil {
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
func (r *run) rowsPerWrite(n *plan.Write) int {
	const fetchedBytes = 4 * vector.BatchBytes
	if !n.ChangesRows() {
		return vector.BatchRows
	}
	r.storageMu.Lock()
	defer r.storageMu.Unlock()
	return fetchedBytes/(r.Storage.RowSize(n.Table)+1) + 1
}

func (r *run) writing() *write.Statement {
	if r.writes == nil {
		r.writes = write.NewStatement(r.Storage, r.Schema, r.Context, r.account.Reserve())
	}
	return r.writes
}

// writingWith is a With whose definition writes. That runs when it is first read or else
// after the input, as in PostgreSQL. The input has one worker, so no two writes run at once.
func (b *builder) writingWith(n *plan.With, wanted demand) source {
	defining := b.scoped(b.eval.Outer)
	defining.inWritingCTE = true
	inner := b.sharing(n.ID, false)
	inner.workers, inner.shared.more = 1, b.newCursor(defining.build(n.Definition.Input, n.Definition.From))
	input := inner.newCursor(inner.buildFor(n.Input, wanted))
	return b.serial(nil, func(*stream) (readerFunc, error) {
		return func() (*vector.Batch, error) {
			batch, err := input.next()
			if batch == nil && err == nil {
				_, err = inner.shared.from(0)
			}
			return batch, err
		}, nil
	})
}

var (
	rowModes = [...]lock.RowMode{
		plan.ForKeyShare: lock.ForKeyShare, plan.ForShare: lock.ForShare, plan.ForNoKeyUpdate: lock.ForNoKeyUpdate, plan.ForUpdate: lock.ForUpdate,
	}
	lockPolicies = [...]lock.Policy{plan.Wait: lock.Wait, plan.SkipLocked: lock.SkipLocked, plan.NoWait: lock.NoWait}
)

// lock takes no more rows at a time than a LIMIT above still wants, so it locks none that is not returned.
func (b *builder) lock(n *plan.Lock, wanted demand) (source, []*plan.Column) {
	below := demand{columns: wanted.columns}
	if !slices.ContainsFunc(n.Tables, func(t plan.LockedTable) bool { return t.Policy == plan.SkipLocked }) {
		below.firstRows = wanted.firstRows
	}
	input, columns := b.input(n.Input, below, plan.Exprs(n)...)
	return b.serial(input, func(s *stream) (readerFunc, error) {
		var (
			batch  *vector.Batch
			unread rowRange
			picker vector.Picker
			sent   int
		)
		return func() (_ *vector.Batch, err error) {
			if unread.start == unread.end {
				if batch, err = s.input.next(); batch == nil {
					return nil, err
				}
				unread = rowRange{0, batch.Rows}
			}
			most := batch.Rows
			if wanted.firstRows != nil && *wanted.firstRows > sent {
				most = *wanted.firstRows - sent
			}
			start, end := unread.take(most)
			rows := vector.AllRows(end)[start:]
			for _, table := range n.Tables {
				if rows, err = b.run.lockShown(table, batch, columns, rows); err != nil {
					return nil, err
				}
			}
			sent += len(rows)
			return picker.Select(batch, rows), nil
		}, nil
	}), columns
}

// lockShown locks the stored rows that some rows of a batch show, and returns those that are not skipped.
func (r *run) lockShown(table plan.LockedTable, batch *vector.Batch, columns []*plan.Column, rows []int32) ([]int32, error) {
	rowIDs := batch.Columns[slices.Index(columns, table.RowID)].Flatten()
	for present := vector.SelectNotNull([]*vector.Vector{rowIDs}, rows, new([]int32)); len(present) > 0; {
		// A run is rows of one stored table.
		leaf, run := table.Table, present
		if table.TableID != nil {
			tables := batch.Columns[slices.Index(columns, table.TableID)].Flatten().Words
			leaf = r.Storage.Catalog().RelationByID(types.OID(tables[run[0]]))
			if end := slices.IndexFunc(run, func(row int32) bool { return tables[row] != int64(leaf.ID) }); end >= 0 {
				run = run[:end]
			}
		}
		locked, err := r.Storage.LockRows(r.Context.Ctx, leaf, vector.Gather(new([]int64), rowIDs.Words, run), rowModes[table.Strength], lockPolicies[table.Policy])
		if err != nil {
			return nil, err
		}
		if len(locked) < len(run) {
			skipped := vector.Subtract(run, vector.Gather(new([]int32), run, locked), make([]int32, len(run)))
			rows = vector.Subtract(rows, skipped, make([]int32, len(rows)))
		}
		present = present[len(run):]
	}
	return rows, nil
}
