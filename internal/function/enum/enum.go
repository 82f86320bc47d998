// Package enum has the functions that list the labels of an enum type.
package enum

import (
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Register adds the family to a registry.
func Register(r *function.Registry) {
	add := func(name string, result *types.Type, compute function.RowFunc, args ...*types.Type) {
		r.Func(name, result, function.PerRow(compute), args...).OnNulls().Stable()
	}
	add("enum_first", types.AnyEnum, labelAt(func(int) int { return 0 }), types.AnyEnum)
	add("enum_last", types.AnyEnum, labelAt(func(count int) int { return count - 1 }), types.AnyEnum)
	add("enum_range", types.AnyArray, func(call *function.Call, _ []types.Value) (types.Value, error) {
		return labelsBetween(call, []types.Value{types.Null(), types.Null()})
	}, types.AnyEnum)
	add("enum_range", types.AnyArray, labelsBetween, types.AnyEnum, types.AnyEnum)
}

func labelAt(index func(count int) int) function.RowFunc {
	return func(call *function.Call, _ []types.Value) (types.Value, error) {
		labels := call.Args[0].EnumLabels()
		if len(labels) == 0 {
			return types.Value{}, pgerr.New(pgerr.ObjectNotInPrerequisiteState,
				"enum %s contains no values", call.Args[0])
		}
		return types.IntValue(labels[index(len(labels))].Word), nil
	}
}

// labelsBetween reads a NULL bound as none.
func labelsBetween(call *function.Call, bounds []types.Value) (types.Value, error) {
	var between []types.Value
	for _, label := range call.Args[0].EnumLabels() {
		if (bounds[0].Null || label.Word >= bounds[0].Word) && (bounds[1].Null || label.Word <= bounds[1].Word) {
			between = append(between, types.IntValue(label.Word))
		}
	}
	return types.ListOf(between).Value(), nil
}
