package system

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/types"
)

var volatilities = []string{function.Immutable: "immutable", function.Stable: "stable", function.Volatile: "volatile"}

type routineKey types.OID

// userRoutine returns the same routine for a function each time, so that routines can be compared by identity.
func (n Namer) userRoutine(f *catalog.Function) *routine {
	return catalog.Derived(n.Catalog, routineKey(f.ID), func() *routine {
		r := newRoutine(n.entryOf(f))
		r.id, r.schema, r.name, r.declared = f.ID, f.Schema, f.Name, f
		r.args = each(f.Inputs, func(input catalog.Parameter) types.OID {
			return input.Type.In(n.object).DeclaredOID()
		})
		r.outputs = each(f.Outputs, func(output catalog.Parameter) types.Field {
			return types.Field{Name: output.Name, Type: output.Type.In(n.object)}
		})
		return r
	})
}

// entryOf describes a user's function as the registry would.
func (n Namer) entryOf(f *catalog.Function) *function.Function {
	entry := &function.Function{
		Kind:   either(f.ReturnsSet, function.SetReturning, function.Scalar),
		Result: f.Result.In(n.object), IsVariadic: f.Variadic,
		SeesNulls: !f.Strict, Volatility: function.Volatility(slices.Index(volatilities, f.Volatility)),
	}
	if f.IsProcedure {
		entry.Kind = function.Procedure
	} else if f.Aggregate != nil {
		entry.Kind = function.Aggregate
	}
	for i, input := range f.Inputs {
		t := input.Type.In(n.object)
		if f.Variadic && i == len(f.Inputs)-1 && t.IsArray() {
			t = t.Elem
		}
		entry.Args, entry.ArgNames = append(entry.Args, t), append(entry.ArgNames, input.Name)
		if input.Default != nil {
			entry.Defaults = append(entry.Defaults, function.NullDefault)
		}
	}
	return entry
}

// source returns pg_proc.prosrc.
func (r *routine) source() string {
	if r.declared == nil {
		return r.name
	}
	if r.declared.Aggregate != nil {
		return "aggregate_dummy"
	}
	return either(r.declared.IsQuoted, r.declared.Body.Text, "")
}
