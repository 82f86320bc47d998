// Package triggers has the built-in functions that a trigger can call. To add one, list it in functions.
package triggers

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Firing is one call of a function.
type Firing struct {
	*function.Context
	// Timing is BEFORE, AFTER or INSTEAD OF, and Operation is INSERT, UPDATE, DELETE or TRUNCATE.
	Timing, Operation string
	ForEachRow        bool
	Arguments         []string
	Columns           []types.Field
	// Old and New have a value for each column, or are nil where there is no such row. The function may change them.
	Old, New []types.Value
	// Listed has the positions of the columns that an UPDATE names, in a BEFORE trigger for each row.
	Listed []int
}

// Function is one of pg_catalog, with the OID that it has in PostgreSQL.
type Function struct {
	ID   types.OID
	Name string
	// Run returns the row to be written, or nil for none.
	Run func(*Firing) ([]types.Value, error)
}

var functions = []*Function{
	{1291, "suppress_redundant_updates_trigger", suppressRedundantUpdates},
	{3752, "tsvector_update_trigger", updateVector},
	{3753, "tsvector_update_trigger_column", updateVectorByColumn},
}

// Register adds the functions to a registry, so that the catalogs have them. A call of one fails.
func Register(r *function.Registry) {
	for _, f := range functions {
		r.Func(f.Name, types.Trigger, function.PerRow(func(*function.Call, []types.Value) (types.Value, error) {
			return types.Null(), Misuse(f.Name, "must be called as trigger")
		})).Volatile()
	}
}

func find(matches func(*Function) bool) *Function {
	if i := slices.IndexFunc(functions, matches); i >= 0 {
		return functions[i]
	}
	return nil
}

// Named returns the function with a name, or nil.
func Named(name string) *Function { return find(func(f *Function) bool { return f.Name == name }) }

// ByID returns the function with an ID, or nil.
func ByID(id types.OID) *Function { return find(func(f *Function) bool { return f.ID == id }) }

// Misuse returns the error for a function that is called by the wrong kind of trigger.
func Misuse(name, complaint string) error {
	return pgerr.New(pgerr.TriggerProtocolViolated, "%s: %s", name, complaint)
}

func suppressRedundantUpdates(f *Firing) ([]types.Value, error) {
	const name = "suppress_redundant_updates_trigger"
	switch {
	case f.Operation != "UPDATE":
		return nil, Misuse(name, "must be called on update")
	case f.Timing != "BEFORE":
		return nil, Misuse(name, "must be called before update")
	case !f.ForEachRow:
		return nil, Misuse(name, "must be called for each row")
	case slices.EqualFunc(f.Old, f.New, func(a, b types.Value) bool { return a.Null == b.Null && (a.Null || a == b) }):
		return nil, nil
	}
	return f.New, nil
}
