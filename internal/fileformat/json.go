package fileformat

import (
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/jsontext"
)

// TextOfJSON returns a value, which is not null, in the text format of a type.
func TextOfJSON(t *types.Type, value jsontext.Value) (string, error) {
	switch {
	case t.IsJSON():
		return string(value), nil
	case t.IsArray() && value.Kind() == jsontext.Array:
		literal, err := appendArray(nil, t.Elem, value)
		return string(literal), err
	case t.IsRecord() && value.Kind() == jsontext.Object:
		return recordText(t, value)
	}
	return UnquoteJSON(value)
}

// UnquoteJSON returns a string's content, and any other value as it is written.
func UnquoteJSON(value jsontext.Value) (string, error) {
	if value[0] == '"' && strings.IndexByte(string(value), '\\') >= 0 {
		if _, err := jsontext.Readable(string(value)); err != nil {
			return "", err
		}
	}
	return value.Text(), nil
}

var partEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// quotedPart returns an array's element or a record's field.
func quotedPart(t *types.Type, value jsontext.Value) (string, error) {
	text, err := TextOfJSON(t, value)
	return `"` + partEscaper.Replace(text) + `"`, err
}

func appendArray(literal []byte, elem *types.Type, array jsontext.Value) (_ []byte, err error) {
	literal = append(literal, '{')
	for element := range array.Elements() {
		if literal[len(literal)-1] != '{' {
			literal = append(literal, ',')
		}
		switch kind := element.Kind(); {
		case kind == jsontext.Null:
			literal = append(literal, "NULL"...)
		case kind == jsontext.Array && !elem.IsJSON():
			literal, err = appendArray(literal, elem, element)
		default:
			var text string
			text, err = quotedPart(elem, element)
			literal = append(literal, text...)
		}
		if err != nil {
			return nil, err
		}
	}
	return append(literal, '}'), nil
}

// recordText matches keys to fields as columns are matched. A key with no field would be lost, so it is an error.
func recordText(t *types.Type, object jsontext.Value) (_ string, err error) {
	parts := make([]string, len(t.Fields))
	for key, member := range object.Members() {
		switch at := FindColumn(t.Fields, key); {
		case at < 0:
			return "", pgerr.New(pgerr.UndefinedColumn, `type %s has no field "%s"`, t, types.ClipName(key))
		case member.Kind() == jsontext.Null:
			parts[at] = ""
		default:
			if parts[at], err = quotedPart(t.Fields[at].Type, member); err != nil {
				return "", err
			}
		}
	}
	return "(" + strings.Join(parts, ",") + ")", nil
}
