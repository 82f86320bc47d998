package statement

import (
	"qserver/internal/catalog"
	"qserver/internal/executor/write"
	"qserver/internal/function/triggers"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Firing is one call of a trigger's function.
type Firing struct {
	// Trigger is the ID of the trigger. The function's plans are kept for each trigger and version of its Table.
	Trigger  types.OID
	Name     string
	Function *catalog.Function
	// Timing is BEFORE, AFTER or INSTEAD OF, and Operation is INSERT, UPDATE, DELETE or TRUNCATE.
	Timing, Operation string
	ForEachRow        bool
	Table             *catalog.Relation
	Arguments         []string
	// Old and New are records of the table's row type, catalog.TypeOf. Each is NULL where the firing has no such row.
	Old, New types.Value
	// Invoker is the table whose owner's rights the function has, since a foreign key's action writes to it, or nil.
	Invoker *catalog.Relation

	// written has the transition tables, which are good until hasEnded.
	written  *write.Firing
	hasEnded bool
}

// Fire runs a trigger's function within the snapshot's statement. It returns a record of the table's row type, which
// the caller may keep, or NULL. Only one goroutine may call it at a time, and no routine may run beside it.
func (snap *Snapshot) Fire(firing *Firing) (types.Value, error) {
	outer := snap.caller.firing
	snap.caller.firing = firing
	defer func() { snap.caller.firing = outer }()
	return snap.runner.Routines.Fire(snap, firing)
}

// Firing returns the firing whose function the snapshot's statement stands in, or nil.
// It is nil too in the functions that such a statement calls.
func (snap *Snapshot) Firing() *Firing { return snap.caller.firing }

// Fire implements write.Schema.
func (w writeSchema) Fire(f *write.Firing) (types.Value, error) {
	if builtin := triggers.ByID(f.Trigger.Function); builtin != nil {
		return w.fireBuiltin(builtin, f)
	}
	// PostgreSQL carries out the action of a foreign key in a trigger too.
	defer func(depth int) { w.runner.triggerDepth = depth }(w.runner.triggerDepth)
	if w.runner.triggerDepth++; f.Cascade != nil {
		w.runner.triggerDepth++
	}
	function, exists := w.Storage.LatestCatalog().Object(f.Trigger.Function).(*catalog.Function)
	if !exists {
		return types.Null(), pgerr.New(pgerr.UndefinedFunction,
			`the function of trigger "%s" has been dropped while it was in use`, f.Trigger.Name)
	}
	firing := &Firing{
		Trigger: f.Trigger.ID, Name: f.Trigger.Name, Function: function,
		Timing: f.Trigger.Timing.String(), Operation: f.Event.String(), ForEachRow: f.Trigger.ForEachRow,
		Table: f.Table, Arguments: f.Trigger.Arguments, Old: f.Old, New: f.New, written: f,
	}
	if f.Cascade != nil {
		firing.Invoker = f.Cascade.Declarer
	}
	defer func() { firing.hasEnded = true }()
	return w.Snapshot.Fire(firing)
}

func (w writeSchema) fireBuiltin(builtin *triggers.Function, f *write.Firing) (types.Value, error) {
	unpack := func(record types.Value) []types.Value {
		if record.Null {
			return nil
		}
		return types.DecodeRecord([]types.Value{}, record)
	}
	row, err := builtin.Run(&triggers.Firing{
		Context: &w.Kernels, Timing: f.Trigger.Timing.String(), Operation: f.Event.String(),
		ForEachRow: f.Trigger.ForEachRow, Arguments: f.Trigger.Arguments, Columns: f.Table.Fields(),
		Old: unpack(f.Old), New: unpack(f.New), Listed: f.Listed,
	})
	if row == nil {
		return types.Null(), err
	}
	return types.RecordValue(row), err
}

// TriggerDepth implements system.Host.
func (c connection) TriggerDepth() int { return c.runner.triggerDepth }
