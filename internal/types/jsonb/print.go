package jsonb

import (
	"strconv"

	"qserver/internal/types/jsontext"
)

// oneLine is the level of a value that is printed without line breaks.
const oneLine = -1

const indent = "    "

// AppendText appends the value as JSON text on one line.
func (v Value) AppendText(dst []byte) []byte { return v.print(dst, oneLine) }

// AppendIndented appends the value as JSON text with a line for each part.
func (v Value) AppendIndented(dst []byte) []byte { return v.print(dst, 0) }

// IndentBytes returns how many bytes of indentation AppendIndented writes.
// For a deep value that is far more than its size.
func (v Value) IndentBytes() int { return v.indentBytes(0) }

func (v Value) indentBytes(level int) int {
	if v.Kind().IsScalar() {
		return 0
	}
	bytes := len(indent) * level
	for part := range v.Elements() {
		bytes += len(indent)*(level+1) + part.indentBytes(level+1)
	}
	return bytes
}

func (v Value) print(dst []byte, level int) []byte {
	switch v.Kind() {
	case jsontext.Null:
		return append(dst, "null"...)
	case jsontext.Boolean:
		return strconv.AppendBool(dst, v == True)
	case jsontext.String:
		return jsontext.AppendString(dst, v.body())
	case jsontext.Number:
		return v.Decimal().AppendText(dst)
	case jsontext.Array:
		return append(v.printParts(append(dst, '['), level), ']')
	default:
		return append(v.printParts(append(dst, '{'), level), '}')
	}
}

func (v Value) printParts(dst []byte, level int) []byte {
	p, between, inner := v.parts(), ", ", oneLine
	if level != oneLine {
		between, inner = ",", level+1
	}
	for i := 0; i < p.count; i++ {
		if i > 0 {
			dst = append(dst, between...)
		}
		dst = breakLine(dst, inner)
		if v.Kind() == jsontext.Object {
			dst = append(jsontext.AppendString(dst, string(p.at(i))), ": "...)
			i++
		}
		dst = p.at(i).print(dst, inner)
	}
	return breakLine(dst, level)
}

func breakLine(dst []byte, level int) []byte {
	if level != oneLine {
		dst = append(dst, '\n')
	}
	for range level {
		dst = append(dst, indent...)
	}
	return dst
}
