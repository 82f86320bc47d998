// Package write carries out a plan.Write: it checks rows against their table's
// constraints, and hands them to storage.
//
// It has three levels. A Writer serves one node of a plan. It gives each batch to
// the target of the table where the rows live, which knows the node's actions in
// terms of that table's columns. A table knows nothing of plans: it inserts,
// updates and deletes rows under its constraints, for a target or for a cascade.
//
// Batches are checked a column at a time, but fail as they would row by row: with
// the first error of the first row that has one. Only a large load into many
// partitions takes its rows in another order: see backlog. Foreign keys and deferrable
// keys are settled by Statement.Finish, when all else has been written.
//
// Where a trigger could tell the difference, a Writer hands on one row at a time. BEFORE and INSTEAD OF triggers fire
// as it does. AFTER triggers are queued with the checks, as events that spill to disk, and Finish takes them in order.
package write

import (
	"context"
	"errors"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/eval"
	"qserver/internal/executor/memory"
	"qserver/internal/executor/spill"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/storage"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Schema binds what tables ask of writes.
type Schema interface {
	// Constraints is called once the table is locked, and knows each foreign key that refers to it by then.
	Constraints(table *catalog.Relation) (*plan.Constraints, error)
	// AutoPartition creates a partition. It fails with 42P07 if another transaction has just done so.
	AutoPartition(parent *catalog.Relation, bound *catalog.Bound) (*catalog.Relation, error)
	// CreatesWhenOverwriting reports whether INSERT OVERWRITE may create partitions.
	CreatesWhenOverwriting() bool
	// Deferred returns the transaction's deferred checks.
	Deferred() *Deferred
	Transaction() *Transaction
	// IsReplica reports whether session_replication_role is replica.
	IsReplica() bool
	// IsRestricted reports whether the session is acting as the owner of an object that it maintains.
	IsRestricted() bool
	// Fire runs the function of a trigger, which returns a record of the table's columns or NULL.
	Fire(*Firing) (types.Value, error)
}

// Statement is what all the writes of one statement share. One goroutine at a time uses it.
type Statement struct {
	storage *storage.Statement
	schema  Schema
	ctx     context.Context
	// eval is for the expressions of Constraints, which read nothing of the plan.
	eval    *eval.Context
	tables  map[types.OID]*table
	routers map[types.OID]*router
	// pending is the work that waits for Finish. held is the memory of its checks, and events is made for the first.
	pending queue
	held    memory.Reservation
	events  *eventLog
	// unsettled are the exclusion constraints that have put off the check of some rows.
	unsettled []*exclusion
	// unended are the writers that have finished, and have yet to queue their AFTER STATEMENT triggers.
	unended []*Writer
	// commands has the latest of each table that has triggers.
	commands map[commandKey]*command
	// watch began with the statement, and is nil unless others may run within it while it changes rows.
	watch *storage.Watch
	// cascade is set while the action of a foreign key writes.
	cascade *plan.Reference
	account *memory.Account
	files   *spill.Space
}

// NewStatement prepares to write to a snapshot.
func NewStatement(
	snapshot *storage.Statement, watch *storage.Watch, schema Schema, functions *function.Context,
	account *memory.Account, files *spill.Space,
) *Statement {
	return &Statement{
		storage: snapshot, schema: schema, ctx: functions.Ctx, eval: &eval.Context{Function: functions},
		held: account.Reserve(), account: account, files: files, watch: watch,
		tables: map[types.OID]*table{}, routers: map[types.OID]*router{},
	}
}

func (s *Statement) checkCancel() error {
	if s.ctx == nil {
		return nil
	}
	return context.Cause(s.ctx)
}

// Writer takes the input of a plan.Write.
type Writer struct {
	statement *Statement
	node      *plan.Write
	eval      *eval.Context
	// columns are those of the input's batches.
	columns []*plan.Column
	target  *target
	// leaves are the targets beneath a partitioned table, and emptied the partitions that PARTITION (*) has replaced.
	leaves  map[types.OID]*target
	emptied map[types.OID]bool
	// taken counts the input's rows, and written those that changed the table.
	taken, written int64
	viewChecks     []*eval.Predicate
	policies       policies
	// mayHoldBack says that nothing depends on when a row is written. backlog is made when the first is held.
	mayHoldBack bool
	backlog     *backlog
	// commands has one for each of writerEvents, or nil.
	commands [len(writerEvents)]*command
	// byRow says that the rows are written one at a time, and isMoving that those at hand are changing partitions.
	byRow, isMoving bool
}

// InputColumns returns the columns of a node's input that its Writer must be given.
func InputColumns(node *plan.Write) []*plan.Column {
	read := append([]*plan.Column{node.RowID, node.TableID, node.Choice}, node.Kept...)
	read = append(read, node.ViewRow...)
	for _, action := range node.Actions {
		read = append(read, action.Values...)
	}
	columns := make([]*plan.Column, 0, len(read))
	for _, column := range read {
		if column != nil && !slices.Contains(columns, column) {
			columns = append(columns, column)
		}
	}
	return columns
}

// NewWriter locks a node's table. The batches will have the given columns, which are its InputColumns.
func (s *Statement) NewWriter(
	node *plan.Write, columns []*plan.Column, expressions *eval.Context,
) (w *Writer, err error) {
	w = &Writer{statement: s, node: node, eval: expressions, columns: columns}
	w.policies = w.newPolicies()
	for _, check := range node.ViewChecks {
		w.viewChecks = append(w.viewChecks, expressions.NewPredicate(check.Condition, node.Output))
	}
	if err := w.lockToOverwrite(); err != nil {
		return nil, err
	}
	if w.target, err = w.newTarget(node.Table); err != nil {
		return nil, err
	}
	w.byRow = w.needsSingleRows()
	if node.Table.Partitioning != nil {
		w.leaves, w.emptied = map[types.OID]*target{}, map[types.OID]bool{}
		w.mayHoldBack = node.Command == plan.Insert && !node.Returns && !w.byRow
	}
	if err := w.beginCommands(); err != nil || node.Overwrite == nil {
		return w, err
	}
	return w, w.beginOverwrite()
}

// needsSingleRows reports whether a trigger or a check could tell that a batch is written at once, or out of order.
func (w *Writer) needsSingleRows() bool {
	node, s := w.node, w.statement
	if w.target.table.hasVolatileCheck {
		return true
	}
	// An upsert table may have one row replaced twice in a batch, and its second old value is then the first new one.
	if node.OnConflict != nil && node.OnConflict.Resolution == plan.ReplaceRow &&
		w.target.table.triggers.any(func(t *trigger) bool { return t.OldTable != "" && t.Events == catalog.OnUpdate }) {
		return true
	}
	if node.Table.Partitioning != nil || node.Command == plan.Merge || node.OnConflict != nil {
		return s.storage.Catalog().FiresForRows(node.Table, node.RowEvents(), s.schema.IsReplica()) ||
			w.target.table.triggers.haveRowLevel(node.RowEvents(), catalog.Before, catalog.After)
	}
	return w.target.table.triggers.haveRowLevel(node.Events(), catalog.Before, catalog.InsteadOf)
}

// Written returns the number of rows that have been inserted, updated or deleted.
func (w *Writer) Written() int64 { return w.written }

// Write acts on some rows of the input. If the node Returns, it returns the node's Columns for the rows written.
func (w *Writer) Write(in *vector.Batch) (*vector.Batch, error) {
	if err := w.checkRoom(in); err != nil {
		return nil, err
	}
	var results results
	flat, step := in.Flatten(), max(in.Rows, 1)
	if w.byRow {
		if err := w.target.lockTogether(flat); err != nil {
			return nil, err
		}
		step = 1
	}
	for chosen := range slices.Chunk(vector.AllRows(in.Rows), step) {
		if err := w.target.write(flat, chosen, &results); err != nil {
			return nil, w.inInput(err)
		}
	}
	w.taken += int64(in.Rows)
	if !w.node.Returns || len(results.origins) == 0 {
		return nil, nil
	}
	out, origins := results.inOrder()
	for _, column := range w.node.Kept {
		out.Columns = append(out.Columns, pick(w.input(in, column), origins))
	}
	return out, nil
}

// Finish writes the rows that were held back. It follows the last Write.
func (w *Writer) Finish() error {
	if w.backlog != nil {
		defer w.backlog.memory.Release()
		if err := w.backlog.drain(); err != nil {
			return w.inInput(err)
		}
	}
	if w.commands != [len(writerEvents)]*command{} {
		w.statement.unended = append(w.statement.unended, w)
	}
	return nil
}

// inInput has an error about a row of the present batch count from the start of the input.
func (w *Writer) inInput(err error) error {
	if failed, ok := errors.AsType[*RowError](err); ok {
		failed.Row += w.taken
	}
	return err
}

// checkRoom refuses rows that storage has no room to copy. Many columns may show one wide value, which was then
// charged for only once, or not at all if it is stored.
func (w *Writer) checkRoom(in *vector.Batch) error {
	budget := w.statement.eval.Function.Memory
	if budget == nil {
		return nil
	}
	width := in.WidthBound()
	for _, action := range w.node.Actions {
		if width*len(action.Values) <= vector.BatchBytes {
			continue
		}
		total, widest := 0, 0
		for _, column := range action.Values {
			if column != nil {
				bytes := w.input(in, column).Width()
				total, widest = total+bytes, max(widest, bytes)
			}
		}
		if copies := total - widest; copies > vector.BatchBytes {
			if err := budget.Resize(0, copies); err != nil {
				return err
			}
			_ = budget.Resize(copies, 0) // Only growth is refused.
		}
	}
	return nil
}

func (w *Writer) input(in *vector.Batch, column *plan.Column) *vector.Vector {
	return in.Columns[slices.Index(w.columns, column)]
}

// checkViews tests written rows, given as the node's Output, against the views that they were written through.
func (w *Writer) checkViews(written *vector.Batch) error {
	var first fault
	for i, predicate := range w.viewChecks {
		passed, err := predicate.Select(written)
		if err != nil {
			return err
		}
		if row := firstMissing(passed); row < written.Rows && first.isAfter(row) {
			first = fault{
				row, pgerr.New(pgerr.WithCheckOptionViolation,
					`new row violates check option for view "%s"`, w.node.ViewChecks[i].View).
					WithDetail("Failing row contains (%s).", w.statement.describe(written.Columns, row, longestValue)),
			}
		}
	}
	if first.err != nil {
		return first.err
	}
	return nil
}

// firstMissing returns the least row that is not in an ascending list.
func firstMissing(rows []int32) int {
	for i, row := range rows {
		if int(row) != i {
			return i
		}
	}
	return len(rows)
}

// results gathers the Output of the rows that one batch of input has written, which come in several parts.
type results struct {
	values *vector.Batch
	// origins has the row of the input that each comes from.
	origins []int32
}

func (r *results) add(values *vector.Batch, origins []int32) {
	if r.values == nil {
		r.values = vector.NewBatch(values.Types())
	}
	r.values.Append(values)
	r.origins = append(r.origins, origins...)
}

// inOrder returns the rows in the order of the input, with their origins.
func (r *results) inOrder() (*vector.Batch, []int32) {
	if slices.IsSorted(r.origins) {
		return r.values, r.origins
	}
	order := vector.Sequence(len(r.origins))
	slices.SortFunc(order, func(a, b int32) int { return int(r.origins[a] - r.origins[b]) })
	return &vector.Batch{Columns: pickEach(r.values.Columns, order), Rows: len(order)}, lists.Gather(r.origins, order)
}
