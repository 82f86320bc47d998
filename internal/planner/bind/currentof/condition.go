package currentof

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// Host is a statement's function.Session, as this package needs it.
type Host interface {
	// CurrentRow returns the tableoid and ctid of the row that a cursor is on, for a write to a table.
	CurrentRow(cursor string, table *catalog.Relation) ([]types.Value, error)
}

// Condition returns the one for a table, given its tableoid and ctid, and the name of a cursor.
func Condition(name plan.Expr, table *catalog.Relation, place [2]*plan.Column) plan.Expr {
	var terms []plan.Expr
	for i, column := range place {
		current := &function.Function{
			Name: "current_" + column.Name + "_of", Args: []*types.Type{name.Type()}, Result: column.Type(),
			NewKernel: function.PerRow(func(call *function.Call, args []types.Value) (types.Value, error) {
				if args[0].Null {
					return types.Value{}, pgerr.New(pgerr.UndefinedObject, "the cursor variable of CURRENT OF is null")
				}
				row, err := call.Session.(Host).CurrentRow(args[0].Bytes, table)
				if err != nil {
					return types.Value{}, err
				}
				return row[i], nil
			}),
		}
		call := &plan.Call{Function: current.Stable().OnNulls(), Args: []plan.Expr{name}, DataType: column.Type()}
		terms = append(terms, &plan.Compare{Op: types.Equal, Left: column, Right: call})
	}
	return plan.AllOf(terms...)
}

// Find returns the place among Tables of the one whose rows a write to a table, which may be a partition of it, means.
func (t Tracked) Find(cursor string, table *catalog.Relation, objects *catalog.Catalog) (int, error) {
	holds := func(scanned *catalog.Relation) bool {
		above := table
		for above != nil && above.ID != scanned.ID {
			above = objects.Parent(above)
		}
		return above != nil
	}
	refusal := func(format string) (int, error) {
		return 0, pgerr.New(pgerr.InvalidCursorState, format, cursor, table.Name)
	}
	switch i := slices.IndexFunc(t.Tables, holds); {
	case i < 0 && t.AreLocked:
		return refusal(`cursor "%s" does not have a FOR UPDATE/SHARE reference to table "%s"`)
	case i < 0:
		return refusal(`cursor "%s" is not a simply updatable scan of table "%s"`)
	case slices.ContainsFunc(t.Tables[i+1:], holds):
		return refusal(`cursor "%s" has multiple FOR UPDATE/SHARE references to table "%s"`)
	default:
		return i, nil
	}
}
