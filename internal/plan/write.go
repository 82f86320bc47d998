package plan

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/types"
)

// Command is a kind of write.
type Command uint8

// The commands. An Action is never a Merge.
const (
	Insert Command = iota
	Update
	Delete
	Merge
)

func (c Command) String() string { return [...]string{"Insert", "Update", "Delete", "Merge"}[c] }

// Event returns the event that triggers know an action's command by.
func (c Command) Event() catalog.TriggerEvent {
	return [...]catalog.TriggerEvent{Insert: catalog.OnInsert, Update: catalog.OnUpdate, Delete: catalog.OnDelete}[c]
}

// Write changes a table, by one action for each row of Input. All is written before a row is put out.
//
// Input has only what the statement itself computes: the IDs of the rows to
// change and the values to assign. The executor fetches by ID whatever more it
// needs for the table's Constraints or for Output.
type Write struct {
	Command Command
	Table   *catalog.Relation
	Alias   string
	Input   Node
	// RowID is the row to update or delete. An INSERT has none.
	RowID *Column
	// TableID is the partition that has that row, where Table is partitioned.
	TableID *Column
	// ViewRow is that row itself, where Table is a view whose INSTEAD OF triggers do the writing.
	ViewRow []*Column
	Actions []Action
	// Choice is for MERGE: the index of each row's action, or NULL for none.
	Choice     *Column
	OnConflict *OnConflict
	Overwrite  *Overwrite

	// Output[i] is the table's column Stored[i] as it was written, or as it was deleted.
	Output []*Column
	Stored []*catalog.Column
	// Kept are the columns of Input that are put out too.
	Kept []*Column
	// Returns is false without RETURNING, and then no row is put out.
	Returns bool
	// ViewChecks read Output, which then has all of the table's columns. They pass over deleted rows.
	ViewChecks []ViewCheck
	// Checks is nil unless row security applies.
	Checks *RowChecks
}

func (n *Write) Columns() []*Column { return slices.Concat(n.Output, n.Kept) }

func (n *Write) Traits() Traits { return Traits{KeepsValues: true} }

// ChangesRows reports whether the write may update or delete a row, and not just add some.
func (n *Write) ChangesRows() bool {
	return n.Command != Insert || n.Overwrite != nil || (n.OnConflict != nil && n.OnConflict.Resolution != SkipRow)
}

// Events returns those whose statement triggers the write fires.
func (n *Write) Events() (events catalog.TriggerEvent) {
	for _, action := range n.Actions {
		events |= action.Command.Event()
	}
	if n.OnConflict != nil && n.OnConflict.Resolution != SkipRow {
		events |= catalog.OnUpdate
	}
	if n.Overwrite != nil {
		events |= catalog.OnDelete
	}
	return events
}

// RowEvents returns those whose row triggers it may fire. A row that leaves its partition is deleted and inserted.
func (n *Write) RowEvents() catalog.TriggerEvent {
	if events := n.Events(); events&catalog.OnUpdate == 0 || !n.Table.ShowsPartitions() {
		return events
	}
	return catalog.OnInsert | catalog.OnUpdate | catalog.OnDelete
}

// Narrowed returns the node without the columns that it puts out in vain.
func (n *Write) Narrowed(isRead func(*Column) bool) *Write {
	narrowed := *n
	narrowed.Kept = slices.DeleteFunc(slices.Clone(n.Kept), func(column *Column) bool { return !isRead(column) })
	if len(n.ViewChecks) == 0 {
		narrowed.Output, narrowed.Stored = nil, nil
		for i, column := range n.Output {
			if isRead(column) {
				narrowed.Output, narrowed.Stored = append(narrowed.Output, column), append(narrowed.Stored, n.Stored[i])
			}
		}
	}
	return &narrowed
}

// locals returns the columns that the node both defines and reads.
func (n *Write) locals() []*Column {
	locals := n.Output
	if c := n.OnConflict; c != nil {
		locals = slices.Concat(locals, c.Existing, c.Excluded, Assigned(c.Shared))
	}
	if n.Checks != nil {
		locals = slices.Concat(locals, n.Checks.Row)
	}
	return locals
}

func (n Write) rebuild(m mapper) Node {
	n.Input, n.RowID, n.TableID, n.Choice = m.node(n.Input), m.read(n.RowID), m.read(n.TableID), m.read(n.Choice)
	n.ViewRow = mapSlice(n.ViewRow, m.read)
	n.Actions = mapSlice(n.Actions, func(action Action) Action {
		action.Values = mapSlice(action.Values, m.read)
		return action
	})
	if n.OnConflict != nil {
		c := *n.OnConflict
		c.Existing, c.Excluded = mapSlice(c.Existing, m.define), mapSlice(c.Excluded, m.define)
		c.Condition, c.Shared, c.Values = m.expr(c.Condition), mapSlice(c.Shared, m.assignment), m.exprs(c.Values)
		n.OnConflict = &c
	}
	if n.Checks != nil {
		n.Checks = n.Checks.rebuild(m)
	}
	n.Output, n.Kept = mapSlice(n.Output, m.define), mapSlice(n.Kept, m.read)
	n.ViewChecks = mapSlice(n.ViewChecks, func(check ViewCheck) ViewCheck {
		return ViewCheck{View: check.View, Condition: m.expr(check.Condition)}
	})
	return &n
}

// Action is what becomes of a row.
type Action struct {
	Command Command
	// Values[i], a column of the input, goes into Columns[i]. An insert lists every column that is not generated.
	Columns []*catalog.Column
	Values  []*Column
}

// Overwrite says which rows an insert replaces. With neither field set, that is all of them.
type Overwrite struct {
	// Partitions are the direct partitions to replace. A row for any other is an error.
	Partitions []types.OID
	// Dynamic replaces each direct partition that gets a row.
	Dynamic bool
}

// Resolution is what becomes of a new row whose key is taken.
type Resolution uint8

const (
	// SkipRow is DO NOTHING.
	SkipRow Resolution = iota
	// UpdateRow is DO UPDATE.
	UpdateRow
	// ReplaceRow is the way of an upsert table: Columns take the new row's values, and the last row wins.
	ReplaceRow
)

// OnConflict says what an insert does about a row that has one of Keys already.
type OnConflict struct {
	Resolution Resolution
	Keys       []*catalog.Key
	// Columns are those that are assigned.
	Columns []*catalog.Column
	// RefusesNewKeys makes it an error for a ReplaceRow to find no row.
	RefusesNewKeys bool

	// The rest is for UpdateRow. Existing and Excluded stand for the stored row
	// and the new one, and have a column for each of the table's.
	Existing, Excluded []*Column
	// Condition may be nil. Shared is computed for the rows that pass it, and Values may read that too.
	Condition Expr
	Shared    []Assignment
	Values    []Expr
}

// ViewCheck is the condition of a view WITH CHECK OPTION, which each written row must make true.
type ViewCheck struct {
	View      string
	Condition Expr
}
