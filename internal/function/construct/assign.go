package construct

import (
	"math"
	"slices"

	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Each takes the arguments of Subscript or Slice and then the new value, and gives the changed array.
var (
	// AssignElement is SET array[i][j]... = value.
	AssignElement = &function.Function{
		Name: "ASSIGN_ELEMENT", SeesNulls: true, NewKernel: function.PerRow(assigning(assignElement)),
	}
	// AssignSlice is SET array[lower:upper]... = value.
	AssignSlice = &function.Function{
		Name: "ASSIGN_SLICE", SeesNulls: true, NewKernel: function.PerRow(assigning(assignSlice)),
	}
)

// AssignField is SET record.name = value. It takes the arguments of Field and then the value.
var AssignField = &function.Function{Name: "ASSIGN_FIELD", SeesNulls: true, NewKernel: function.PerRow(assignField)}

// assignField reads a NULL record as one of NULLs.
func assignField(call *function.Call, args []types.Value) (types.Value, error) {
	fields := slices.Repeat([]types.Value{types.Null()}, len(call.Result.Fields))
	if !args[0].Null {
		fields = types.DecodeRecord(fields[:0], args[0])
	}
	fields[args[1].Word] = args[2]
	return types.RecordValue(fields), nil
}

// mostAssignedElements bounds the array that one far subscript can make.
const mostAssignedElements = 1 << 23

// span is the subscripts from lower to upper, both included.
type span struct{ lower, upper int64 }

func spanOf(dim types.Dim) span {
	return span{int64(dim.Lower), int64(dim.Lower) + int64(dim.Length) - 1}
}

func (s span) length() int64 { return s.upper - s.lower + 1 }

func subscriptError(message string) *pgerr.Error {
	return pgerr.New(pgerr.ArraySubscriptError, "%s", message)
}

const wrongSubscriptCount = "wrong number of array subscripts"

// assigning takes apart the arguments. A NULL array counts as an empty one.
func assigning(
	assign func(target *types.Array, subscripts []types.Value, value types.Value) error,
) func(*function.Call, []types.Value) (types.Value, error) {
	return func(call *function.Call, args []types.Value) (types.Value, error) {
		subscripts := args[1 : len(args)-1]
		if slices.ContainsFunc(subscripts, func(v types.Value) bool { return v.Null }) {
			return types.Value{}, pgerr.New(pgerr.NullValueNotAllowed, "array subscript in assignment must not be null")
		}
		if err := call.ReserveElements(args); err != nil {
			return types.Value{}, err
		}
		var target types.Array
		if !args[0].Null {
			target.Decode(args[0])
		}
		err := assign(&target, subscripts, args[len(args)-1])
		return target.Value(), err
	}
}

func assignElement(target *types.Array, subscripts []types.Value, value types.Value) error {
	if len(target.Dims) > 0 && len(target.Dims) != len(subscripts) {
		return subscriptError(wrongSubscriptCount)
	}
	box := lists.Map(subscripts, func(subscript types.Value) span { return span{subscript.Word, subscript.Word} })
	return fillBox(target, box, []types.Value{value})
}

func assignSlice(target *types.Array, bounds []types.Value, value types.Value) error {
	if value.Null {
		return nil
	}
	given := len(bounds) / 2
	if len(target.Dims) > 0 && len(target.Dims) < given {
		return subscriptError(wrongSubscriptCount)
	}
	box := make([]span, max(given, len(target.Dims)))
	for i, dim := range target.Dims {
		box[i] = spanOf(dim)
	}
	for i := range given {
		lower, upper := bounds[2*i].Word, bounds[2*i+1].Word
		if len(target.Dims) == 0 && (lower == math.MinInt32 || upper == math.MaxInt32) {
			return subscriptError("array slice subscript must provide both boundaries").
				WithDetail("When assigning to a slice of an empty array value, slice boundaries must be fully specified.")
		}
		if lower != math.MinInt32 {
			box[i].lower = lower
		}
		if upper != math.MaxInt32 {
			box[i].upper = upper
		}
		if box[i].length() < 1 {
			return subscriptError("upper bound cannot be less than lower bound")
		}
	}
	var source types.Array
	source.Decode(value)
	return fillBox(target, box, source.Elems)
}

// fillBox puts the first of some values into a box of an array, in row-major order.
func fillBox(target *types.Array, box []span, values []types.Value) error {
	if err := cover(target, box); err != nil {
		return err
	}
	offsets := []int64{0}
	for i, dim := range target.Dims {
		var inner []int64
		for _, outer := range offsets {
			for index := box[i].lower; index <= box[i].upper; index++ {
				inner = append(inner, outer*int64(dim.Length)+index-int64(dim.Lower))
			}
		}
		offsets = inner
	}
	if len(values) < len(offsets) {
		return subscriptError("source array too small")
	}
	for i, offset := range offsets {
		target.Elems[offset] = values[i]
	}
	return nil
}

// cover grows an array with NULLs until it holds a box, which only an empty or one-dimensional array can.
func cover(target *types.Array, box []span) error {
	if len(target.Dims) > 1 {
		for i, dim := range target.Dims {
			if has := spanOf(dim); box[i].lower < has.lower || box[i].upper > has.upper {
				return subscriptError("array subscript out of range")
			}
		}
		return nil
	}
	whole, shift := slices.Clone(box), int64(0)
	if len(target.Dims) == 1 {
		has := spanOf(target.Dims[0])
		whole[0] = span{min(has.lower, box[0].lower), max(has.upper, box[0].upper)}
		shift = has.lower - whole[0].lower
	}
	target.Dims = nil
	size, most := int64(1), max(mostAssignedElements, int64(len(target.Elems)))
	for _, s := range whole {
		size *= s.length()
		if size > most {
			return pgerr.New(pgerr.ProgramLimitExceeded,
				"array size exceeds the maximum allowed (%d)", mostAssignedElements)
		}
		if s.upper >= math.MaxInt32 {
			return pgerr.New(pgerr.ProgramLimitExceeded, "array lower bound is too large: %d", s.lower)
		}
		target.Dims = append(target.Dims, types.Dim{Lower: int32(s.lower), Length: int32(s.length())})
	}
	elements := slices.Repeat([]types.Value{types.Null()}, int(size))
	copy(elements[shift:], target.Elems)
	target.Elems = elements
	return nil
}
