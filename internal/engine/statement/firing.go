package statement

import (
	"qserver/internal/catalog"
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
	// Transitions are the tables that REFERENCING names.
	Transitions []Transition
}

// Transition is a transition table, which has the columns of the trigger's table.
type Transition struct {
	Name string
	// Scan starts a reading of all of its rows.
	Scan func() Rows
}

// Fire runs a trigger's function within the snapshot's statement. It returns a record of the table's row type, which
// the caller may keep, or NULL. Only one goroutine may call it at a time, and no routine may run beside it.
func (snap *Snapshot) Fire(firing *Firing) (types.Value, error) {
	outer := snap.caller.firing
	snap.caller.firing = firing
	defer func() { snap.caller.firing = outer }()
	return snap.routines().Fire(snap, firing)
}

// Firing returns the firing whose function the snapshot's statement stands in, or nil.
// It is nil too in the functions that such a statement calls.
func (snap *Snapshot) Firing() *Firing { return snap.caller.firing }
