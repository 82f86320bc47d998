package json

import (
	"cmp"
	"slices"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/jsonb"
	"qserver/internal/types/jsontext"
)

// AssignSubscript is SET doc[a][b]... = value. It takes the document, what stands in for a NULL one, the subscripts as
// text, and the value.
var AssignSubscript = &function.Function{Name: "ASSIGN_SUBSCRIPT", SeesNulls: true, NewKernel: perRow(assignSubscript)}

// mostPaddedElements bounds the array that one far subscript can make.
const mostPaddedElements = 1 << 23

func assignSubscript(w *workspace, _ *function.Call, args []types.Value) (types.Value, error) {
	last := len(args) - 1
	doc := args[function.Bit(args[0].Null)].JSONB()
	edit := assignment{Builder: w.builder.Reset(), path: args[2:last], value: jsonb.Null}
	if slices.ContainsFunc(edit.path, func(step types.Value) bool { return step.Null }) {
		return types.Value{}, pgerr.New(pgerr.NullValueNotAllowed, "jsonb subscript in assignment must not be null")
	}
	if !args[last].Null {
		edit.value = args[last].JSONB()
	}
	if err := edit.descend(doc, 0); err != nil {
		return types.Value{}, err
	}
	return w.built()
}

// assignment copies a document to a builder with one value set. Unlike a pathEdit, it makes whatever the path lacks.
type assignment struct {
	*jsonb.Builder
	path  []types.Value
	value jsonb.Value
}

// descend adds doc, changed from a level of the path on. doc is empty where the path has led to nothing.
func (a *assignment) descend(doc jsonb.Value, level int) (err error) {
	if level == len(a.path) {
		a.Add(a.value)
		return nil
	}
	step := a.path[level].Bytes
	index, isIndex := parseIndex(step)
	if doc == "" {
		empty := "{}"
		if isIndex {
			empty, index = "[]", max(index, 0)
		}
		if doc, err = jsonb.Parse(empty); err != nil {
			return err
		}
	}
	switch {
	case doc.Kind().IsScalar():
		return invalid("cannot replace existing key").
			WithDetail("The path assumes key is a composite object, but it is a scalar value.")
	case doc.Kind() == jsontext.Object:
		a.Open(jsontext.Object)
		addParts(a.Builder, doc, func(_ int, key string, _ jsonb.Value) bool { return key != step })
		a.AddKey(step)
		err = a.descend(doc.Field(step), level+1)
	case !isIndex:
		return pgerr.New(pgerr.InvalidTextRepresentation,
			`path element at position %d is not an integer: "%s"`, level+1, step)
	default:
		a.Open(jsontext.Array)
		err = a.inArray(doc, index, level)
	}
	if err == nil {
		a.Close()
	}
	return err
}

func (a *assignment) inArray(doc jsonb.Value, index, level int) error {
	length := doc.Len()
	switch {
	case index < -length:
		return invalid("path element at position %d is out of range: %d", level+1, index)
	case index < 0:
		index += length
	case index > max(length, mostPaddedElements):
		return pgerr.New(pgerr.ProgramLimitExceeded,
			"number of jsonb array elements exceeds the maximum allowed (%d)", mostPaddedElements)
	}
	for i := range max(length, index+1) {
		if i != index {
			a.Add(cmp.Or(doc.Element(i), jsonb.Null))
		} else if err := a.descend(doc.Element(i), level+1); err != nil {
			return err
		}
	}
	return nil
}
