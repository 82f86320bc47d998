// Package sequence has the functions that draw from sequences and move them.
package sequence

import (
	"qserver/internal/function"
	"qserver/internal/types"
)

// State gives the one row that selecting from a sequence shows. No SQL can name it.
var State = &function.Function{
	Name: "SEQUENCE", Volatility: function.Volatile,
	NewKernel: function.PerRow(func(call *function.Call, args []types.Value) (types.Value, error) {
		last, called, err := call.Sequences.Position(types.OID(args[0].Word))
		return types.RecordValue([]types.Value{types.IntValue(last), types.IntValue(0), types.BoolValue(called)}), err
	}),
}

// Register adds the family to a registry.
func Register(r *function.Registry) {
	for name, method := range map[string]func(function.Sequences, types.OID) (int64, error){
		"nextval": function.Sequences.Next, "currval": function.Sequences.Current,
	} {
		r.Func(name, types.Int8, func(call *function.Call) function.Kernel {
			return function.Map1(func(id int64) (int64, error) { return method(call.Sequences, types.OID(id)) })(call)
		}, types.RegClass).WithEffects()
	}
	r.Func("lastval", types.Int8, function.PerRow(lastValue)).WithEffects()
	r.Func("setval", types.Int8, function.PerRow(setValue), types.RegClass, types.Int8).WithEffects()
	r.Func("setval", types.Int8, function.PerRow(setValue), types.RegClass, types.Int8, types.Bool).WithEffects()
	r.Func("pg_sequence_last_value", types.Int8, function.PerRow(lastGiven), types.RegClass).Volatile()
	r.Func("pg_get_serial_sequence", types.Text, function.PerRow(ownedBy), types.Text, types.Text).Stable()
}

func lastValue(call *function.Call, _ []types.Value) (types.Value, error) {
	value, err := call.Sequences.Last()
	return types.IntValue(value), err
}

func setValue(call *function.Call, args []types.Value) (types.Value, error) {
	return args[1], call.Sequences.Set(types.OID(args[0].Word), args[1].Word, len(args) < 3 || args[2].Bool())
}

func lastGiven(call *function.Call, args []types.Value) (types.Value, error) {
	last, called, err := call.Sequences.Position(types.OID(args[0].Word))
	if !called {
		return types.Null(), err
	}
	return types.IntValue(last), err
}

func ownedBy(call *function.Call, args []types.Value) (types.Value, error) {
	name, err := call.Sequences.OwnedBy(args[0].Bytes, args[1].Bytes)
	return types.Value{Bytes: name, Null: name == ""}, err
}
