package plpgsql

import (
	"math"
	"slices"

	"qserver/internal/function"
	"qserver/internal/parser/plsyntax"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// variable is the value of one in a frame. An array or a record is taken apart when a part of it is first used, and put
// together again only when the whole is next needed, so that a loop over its parts takes linear time.
type variable struct {
	// t is the declared type, or that of the value in a variable which takes any. It is types.Record itself in a record
	// that has no fields yet.
	t     *types.Type
	value types.Value
	// parts is nil unless the value has been taken apart. isChanged says that value is then out of date.
	parts     *types.Array
	isChanged bool
	// wholeBytes and partBytes are what the frame holds for the value as it was stored, and for its parts.
	wholeBytes, partBytes int
}

func (v *variable) whole() types.Value {
	if v.isChanged && v.t.IsArray() {
		v.value = v.parts.Value()
	} else if v.isChanged {
		v.value = types.RecordValue(v.parts.Elems)
	}
	v.isChanged = false
	return v.value
}

// partsOf takes a variable apart. A NULL array has no elements, and a NULL record has NULLs for its fields.
func (f *frame) partsOf(v *variable) (*types.Array, error) {
	if v.parts != nil {
		return v.parts, nil
	}
	parts, count := new(types.Array), len(v.t.Fields)
	if v.t.IsArray() {
		dims, _ := types.CutDims(nil, v.value)
		count, _ = types.CountElems(dims) // The array exists, so it is within the limits.
	}
	if err := f.hold(count * function.ValueBytes); err != nil {
		f.held -= count * function.ValueBytes
		return nil, err
	}
	switch {
	case v.t.IsArray():
		parts.Decode(v.value)
	case v.value.Null:
		parts.Elems = slices.Repeat([]types.Value{types.Null()}, count)
	default:
		parts.Elems = types.DecodeRecord(make([]types.Value, 0, count), v.value)
	}
	v.parts, v.partBytes = parts, count*function.ValueBytes
	return parts, nil
}

// field does not take a record apart for the sake of a look at one field.
func (v *variable) field(index int) (value types.Value) {
	if v.parts != nil {
		return v.parts.Elems[index]
	}
	if v.value.Null {
		return v.value
	}
	for rest := v.value.Bytes; index >= 0; index-- {
		value, rest = types.CutPacked(rest)
	}
	return value
}

// setPart replaces an element or a field of a variable that has been taken apart.
func (f *frame) setPart(v *variable, index int, value types.Value) error {
	grown := len(value.Bytes) - len(v.parts.Elems[index].Bytes)
	v.parts.Elems[index], v.isChanged, v.partBytes = value, true, v.partBytes+grown
	return f.hold(grown)
}

// store gives a variable a value that needs no converting. The type counts only if the variable takes any.
func (f *frame) store(declared *plsyntax.Variable, value types.Value, t *types.Type) error {
	v := &f.variables[declared.Index]
	if own := f.Types[declared.Index]; own == nil || own == types.Record {
		v.t = t
	}
	grown := len(value.Bytes) - v.wholeBytes - v.partBytes
	v.value, v.parts, v.isChanged, v.wholeBytes, v.partBytes = value, nil, false, len(value.Bytes), 0
	if grown == 0 {
		return nil
	}
	return f.hold(grown)
}

// assign converts a value for a variable, or for one of its fields, and stores it.
func (f *frame) assign(target plsyntax.Target, d datum) error {
	if target.Field != "" {
		return f.assignField(target, d)
	}
	declared := target.Variable
	switch t := f.Types[declared.Index]; {
	case t == d.t || t == nil:
	case t == types.Record && d.t.IsRecord() && !d.Null:
	case t == types.Record && d.Null:
		d.t = t
	default:
		var err error
		if d.Value, err = f.convert(d, t); err != nil {
			return err
		}
	}
	if d.Null && declared.NotNull {
		return pgerr.New(pgerr.NullValueNotAllowed,
			`null value cannot be assigned to variable "%s" declared NOT NULL`, declared.Name)
	}
	return f.store(declared, d.Value, d.t)
}

// findField returns the position of a field in a record.
func (f *frame) findField(record *plsyntax.Variable, name string) (int, error) {
	switch t := f.variables[record.Index].t; {
	case t == types.Record:
		return 0, pgerr.New(pgerr.ObjectNotInPrerequisiteState, `record "%s" is not assigned yet`, record.Name).
			WithDetail("The tuple structure of a not-yet-assigned record is indeterminate.")
	case !t.IsRecord():
		return 0, pgerr.New(pgerr.SyntaxError, `"%s.%s" is not a known variable`, record.Name, name)
	case types.FieldIndex(t.Fields, name) < 0:
		return 0, pgerr.New(pgerr.UndefinedColumn, `record "%s" has no field "%s"`, record.Name, name)
	default:
		return types.FieldIndex(t.Fields, name), nil
	}
}

func (f *frame) assignField(target plsyntax.Target, d datum) error {
	v := &f.variables[target.Variable.Index]
	index, err := f.findField(target.Variable, target.Field)
	if err != nil {
		return err
	}
	value, err := f.convert(d, v.t.Fields[index].Type)
	if err != nil {
		return err
	}
	parts, err := f.partsOf(v)
	if err != nil {
		return err
	}
	if v.t.Domain == nil {
		return f.setPart(v, index, value)
	}
	// The record is left as it was if its domain refuses the change.
	fields := slices.Clone(parts.Elems)
	fields[index] = value
	return f.assign(plsyntax.Target{Variable: target.Variable}, datum{types.RecordValue(fields), v.t.Plain()})
}

// isRow reports whether a target takes a whole row, and not one of its columns.
func (f *frame) isRow(into *plsyntax.Into) bool {
	first := into.Targets[0]
	return len(into.Targets) == 1 && first.Field == "" && f.Types[first.Variable.Index].IsRecord()
}

// assignRow gives the targets of an INTO the columns of a row of some type, whose values belong to a batch.
// Those that the row is too short for become NULL.
func (f *frame) assignRow(into *plsyntax.Into, row []types.Value, t *types.Type) error {
	if slices.ContainsFunc(t.Fields, func(field types.Field) bool { return field.Type.IsOpaque() }) {
		row, t = f.in.revealedRow(row, t)
	}
	if f.isRow(into) {
		target := into.Targets[0]
		if own := f.Types[target.Variable.Index]; own != types.Record && len(own.Fields) != len(row) {
			if err := f.checkStrictAssignment(); err != nil {
				return err
			}
		}
		return f.assign(target, datum{types.RecordValue(row), t})
	}
	if len(into.Targets) != len(row) {
		if err := f.checkStrictAssignment(); err != nil {
			return err
		}
	}
	for i, target := range into.Targets {
		d := datum{types.Null(), types.Text}
		if i < len(row) {
			d = datum{owned(row[i]), t.Fields[i].Type}
		}
		if err := f.assign(target, d); err != nil {
			return err
		}
	}
	return nil
}

// offsetOf returns the position of an element among all, or -1 if the array does not have it.
func offsetOf(array *types.Array, subscripts []types.Value) int {
	if len(subscripts) != len(array.Dims) {
		return -1
	}
	offset := 0
	for i, dim := range array.Dims {
		index := subscripts[i].Word - int64(dim.Lower)
		if index < 0 || index >= int64(dim.Length) {
			return -1
		}
		offset = offset*int(dim.Length) + int(index)
	}
	return offset
}

// setElement assigns to an element of an array that has been taken apart. One of at most one dimension grows as needed.
func (f *frame) setElement(v *variable, subscripts []types.Value, value types.Value) error {
	offset := offsetOf(v.parts, subscripts)
	if offset < 0 {
		if len(subscripts) > 1 {
			return pgerr.New(pgerr.ArraySubscriptError, "array subscript out of range")
		}
		if err := f.extend(v, subscripts[0].Word); err != nil {
			return err
		}
		offset = offsetOf(v.parts, subscripts)
	}
	return f.setPart(v, offset, value)
}

// extend adds NULLs to a list, at whichever end it takes to reach a subscript.
func (f *frame) extend(v *variable, subscript int64) error {
	array := v.parts
	lower, upper := subscript, subscript
	if len(array.Dims) > 0 {
		lower, upper = min(lower, int64(array.Dims[0].Lower)), max(upper, int64(array.Dims[0].Upper()))
	}
	dim := types.Dim{Lower: int32(lower), Length: int32(min(upper-lower+1, math.MaxInt32))}
	count, err := types.CountElems([]types.Dim{dim})
	if err != nil {
		return err
	}
	added := count - len(array.Elems)
	v.partBytes += added * function.ValueBytes
	if err := f.hold(added * function.ValueBytes); err != nil {
		return err
	}
	at := len(array.Elems)
	if subscript < upper {
		at = 0
	}
	array.Elems = slices.Insert(array.Elems, at, slices.Repeat([]types.Value{types.Null()}, added)...)
	array.Dims = append(array.Dims[:0], dim)
	return nil
}
