package executor

import (
	"math"
	"slices"

	"qserver/internal/executor/pipeline"
	"qserver/internal/plan"
	"qserver/internal/storage/lock"
	"qserver/internal/types"
	"qserver/internal/vector"
)

var (
	rowModes = [...]lock.RowMode{
		plan.ForKeyShare: lock.ForKeyShare, plan.ForShare: lock.ForShare, plan.ForNoKeyUpdate: lock.ForNoKeyUpdate,
		plan.ForUpdate: lock.ForUpdate,
	}
	lockPolicies = [...]lock.Policy{plan.Wait: lock.Wait, plan.SkipLocked: lock.SkipLocked, plan.NoWait: lock.NoWait}
)

// lock takes no more rows at a time than a LIMIT above still wants, so it locks none that is not returned.
func (b *builder) lock(n *plan.Lock, wanted pipeline.Demand) (pipeline.Source, []*plan.Column) {
	below := pipeline.Demand{Columns: wanted.Columns}
	skips := slices.ContainsFunc(n.Tables, func(t plan.LockedTable) bool { return t.Policy == plan.SkipLocked })
	switch {
	case !skips || wanted.FirstRows == nil:
		below.FirstRows = wanted.FirstRows
	case sortsAlike(n.Input):
		below.FirstRows = new(int)
	default:
		below.TakesJobs = true
	}
	input, columns := b.Input(n.Input, below, plan.Exprs(n)...)
	return b.Serial(input, func(s *pipeline.Stream) (pipeline.ReaderFunc, error) {
		var (
			batch  *vector.Batch
			unread pipeline.RowRange
			picker vector.Picker
			sent   int
		)
		next := s.Input.Next
		if skips && below.FirstRows != nil {
			next = inRounds(s.Input, below.FirstRows, *wanted.FirstRows)
		}
		return func() (_ *vector.Batch, err error) {
			if unread.Start == unread.End {
				if batch, err = next(); batch == nil {
					return nil, err
				}
				unread = pipeline.RowRange{End: batch.Rows}
			}
			most := batch.Rows
			if wanted.FirstRows != nil && *wanted.FirstRows > sent {
				most = *wanted.FirstRows - sent
			}
			start, end := unread.Take(most)
			rows := vector.AllRows(end)[start:]
			for _, table := range n.Tables {
				if rows, err = b.lockShown(table, batch, columns, rows); err != nil {
					return nil, err
				}
			}
			sent += len(rows)
			return picker.Select(batch, rows), nil
		}, nil
	}), columns
}

// lockShown locks the stored rows that some rows of a batch show, and returns those that are not skipped.
func (b *builder) lockShown(
	table plan.LockedTable, batch *vector.Batch, columns []*plan.Column, rows []int32,
) ([]int32, error) {
	rowIDs := batch.Columns[slices.Index(columns, table.RowID)].Flatten()
	for present := vector.SelectNotNull([]*vector.Vector{rowIDs}, rows, new([]int32)); len(present) > 0; {
		// A run is rows of one stored table.
		leaf, run := table.Table, present
		if table.TableID != nil {
			tables := batch.Columns[slices.Index(columns, table.TableID)].Flatten().Words
			leaf = b.Run.Storage.Catalog().RelationByID(types.OID(tables[run[0]]))
			if end := slices.IndexFunc(run, func(row int32) bool { return tables[row] != int64(leaf.ID) }); end >= 0 {
				run = run[:end]
			}
		}
		locked, err := b.Run.Storage.LockRows(b.Run.Context.Ctx, leaf, vector.Gather(new([]int64), rowIDs.Words, run),
			rowModes[table.Strength], lockPolicies[table.Policy])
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

// sortsAlike reports whether a node is the sorted rows of one table, and gives the same each time that it is run.
func sortsAlike(n plan.Node) bool {
	isSorted := false
	for rest := n; ; rest = plan.Inputs(rest)[0] {
		switch rest.(type) {
		case *plan.Sort:
			isSorted = true
		case *plan.Project, *plan.Filter:
		case *plan.Scan:
			return isSorted && !plan.IsVolatile(n)
		default:
			return false
		}
		if slices.ContainsFunc(plan.Exprs(rest), plan.HasSubquery) {
			return false
		}
	}
}

// inRounds reads a sort of which an unknown, but mostly small, number of rows is wanted. It asks for the first few,
// which spares sorting the rest. If those run out it asks for more, and passes over the ones that it has given.
func inRounds(sorted *pipeline.Cursor, firstRows *int, wanted int) pipeline.ReaderFunc {
	const spareRows, growth = 64, 32
	var (
		asked, read, given int
		picker             vector.Picker
	)
	ask := func(rows int) {
		asked, *firstRows, read = rows, rows, 0
		if wanted < 0 || rows > pipeline.MostRows/growth {
			asked, *firstRows = math.MaxInt, -1
		}
	}
	ask(wanted + spareRows)
	return func() (*vector.Batch, error) {
		for {
			if read == asked {
				sorted.Rewind()
				ask(asked * growth)
			}
			batch, err := sorted.Next()
			if batch == nil {
				return nil, err
			}
			start, end := given-read, min(batch.Rows, asked-read)
			if read += end; start < end {
				given = read
				return picker.Slice(batch, start, end), nil
			}
		}
	}
}
