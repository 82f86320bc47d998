package construct

import (
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// The subscripts of a point, which passes for an array of two floats that counts from 0.
var (
	// Coordinate is point[i].
	Coordinate = &function.Function{Name: "COORDINATE", NewKernel: function.PerRow(coordinate)}
	// AssignCoordinate takes Coordinate's arguments and a new value. A NULL point or value changes nothing.
	AssignCoordinate = &function.Function{
		Name: "ASSIGN_COORDINATE", SeesNulls: true, NewKernel: function.PerRow(assignCoordinate),
	}
)

func coordinate(_ *function.Call, args []types.Value) (types.Value, error) {
	if index := args[1].Word; len(args) == 2 && (index == 0 || index == 1) {
		x, y := args[0].Point()
		return types.FloatValue([...]float64{x, y}[index]), nil
	}
	return types.Null(), nil
}

func assignCoordinate(_ *function.Call, args []types.Value) (types.Value, error) {
	point, index, value := args[0], args[1], args[len(args)-1]
	x, y := point.Point()
	switch {
	case index.Null:
		return point, pgerr.New(pgerr.NullValueNotAllowed, "array subscript in assignment must not be null")
	case point.Null || value.Null:
		return point, nil
	case len(args) > 3:
		return point, pgerr.New(pgerr.ArraySubscriptError, "wrong number of array subscripts")
	case index.Word == 0:
		return types.PointValue(value.Float(), y), nil
	case index.Word == 1:
		return types.PointValue(x, value.Float()), nil
	}
	return point, pgerr.New(pgerr.ArraySubscriptError, "array subscript out of range")
}
