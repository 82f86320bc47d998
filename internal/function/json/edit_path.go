package json

import (
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/jsonb"
	"qserver/internal/types/jsontext"
)

// action is what an edit does at the end of its path. Those from upsert on also add what is missing there.
type action uint8

const (
	remove action = iota
	replace
	upsert
	insertBefore
	insertAfter
)

// pathEdit copies a document to a builder, and changes it at one place.
type pathEdit struct {
	*jsonb.Builder
	action action
	path   []types.Value
	value  jsonb.Value
}

func (w *workspace) editPath(value, path types.Value, edit pathEdit) (types.Value, error) {
	doc := value.JSONB()
	edit.path = w.list(path)
	switch {
	case len(w.array.Dims) > 1:
		return types.Value{}, errWrongSubscripts
	case doc.Kind().IsScalar() && edit.action == remove:
		return types.Value{}, invalid("cannot delete path in scalar")
	case doc.Kind().IsScalar():
		return types.Value{}, invalid("cannot set path in scalar")
	case len(edit.path) == 0, doc.Len() == 0 && edit.action < upsert:
		return value, nil
	}
	edit.Builder = w.builder.Reset()
	if err := edit.descend(doc, 0); err != nil {
		return types.Value{}, err
	}
	return w.built()
}

func (e *pathEdit) descend(doc jsonb.Value, level int) error {
	inContainer := e.inArray
	switch {
	case e.path[level].Null:
		return pgerr.New(pgerr.NullValueNotAllowed, "path element at position %d is null", level+1)
	case doc.Kind().IsScalar():
		e.Add(doc)
		return nil
	case doc.Kind() == jsontext.Object:
		inContainer = e.inObject
	}
	e.Open(doc.Kind())
	if err := inContainer(doc, level); err != nil {
		return err
	}
	e.Close()
	return nil
}

func (e *pathEdit) isLast(level int) bool { return level == len(e.path)-1 }

func (e *pathEdit) creates(level int) bool { return e.action >= upsert && e.isLast(level) }

func (e *pathEdit) inObject(doc jsonb.Value, level int) error {
	step := e.path[level].Bytes
	addParts(e.Builder, doc, func(_ int, key string, _ jsonb.Value) bool { return key != step })
	switch member := doc.Field(step); {
	case member == "" && e.creates(level):
		e.AddMember(step, e.value)
	case member == "":
	case !e.isLast(level):
		e.AddKey(step)
		return e.descend(member, level+1)
	case e.action == insertBefore || e.action == insertAfter:
		return invalid("cannot replace existing key").WithHint("Try using the function jsonb_set to replace key value.")
	case e.action != remove:
		e.AddMember(step, e.value)
	}
	return nil
}

func (e *pathEdit) inArray(doc jsonb.Value, level int) error {
	step, length := e.path[level].Bytes, doc.Len()
	index, valid := parseIndex(step)
	switch {
	case !valid:
		return pgerr.New(pgerr.InvalidTextRepresentation,
			`path element at position %d is not an integer: "%s"`, level+1, step)
	case index < 0:
		index += length
	}
	addParts(e.Builder, doc, func(i int, _ string, _ jsonb.Value) bool { return i < index })
	var err error
	switch {
	case 0 <= index && index < length:
		err = e.atElement(doc.Element(index), level)
	case e.creates(level):
		e.Add(e.value)
	}
	addParts(e.Builder, doc, func(i int, _ string, _ jsonb.Value) bool { return i > index })
	return err
}

func (e *pathEdit) atElement(element jsonb.Value, level int) error {
	switch {
	case !e.isLast(level):
		return e.descend(element, level+1)
	case e.action == insertBefore:
		e.Add(e.value)
		e.Add(element)
	case e.action == insertAfter:
		e.Add(element)
		e.Add(e.value)
	case e.action != remove:
		e.Add(e.value)
	}
	return nil
}
