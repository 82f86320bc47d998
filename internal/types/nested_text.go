package types

import (
	"bytes"
	"math"
)

// A record, an array or a range quotes the text of each of its parts, which doubles the quotes and backslashes in it.
// So the text of a value that is nested 30 deep has a gigabyte, however small the value is.

// MayHaveLongText reports whether the text of a value can be many times its size.
func (t *Type) MayHaveLongText() bool {
	return t.IsArray() || t.IsRecord() || t.Ranges != nil || t.Category == CategoryBitString
}

// NestedTextBytes returns about how long the text of a value is, without building it, if nested quoting may take
// that past a size. Otherwise it returns 0. A bit string counts too, since its text is eight times its size.
func (t *Type) NestedTextBytes(v Value, env *Env, past int) int64 {
	if t.Category == CategoryBitString && 8*len(v.Bytes) > past {
		return 8 * int64(len(v.Bytes))
	}
	if t.Elem == nil && t.Fields == nil && t.Ranges == nil {
		return 0
	}
	if depth := t.depth(); v.Null || depth < 2 || len(v.Bytes) < past>>depth {
		return 0
	}
	return (&textMeasurer{env: env}).container(t, v).bytes
}

// depth counts the levels of arrays, records and ranges.
func (t *Type) depth() (levels int) {
	if t.IsArray() {
		return 1 + t.Elem.depth()
	}
	if t.Ranges != nil {
		return 1 + t.Ranges.Subtype.depth()
	}
	for _, field := range t.Fields {
		levels = max(levels, 1+field.Type.depth())
	}
	return levels
}

// textSize is the length of a text, and how many of its bytes would be doubled if it were quoted.
type textSize struct{ bytes, escapes int64 }

type textMeasurer struct {
	env     *Env
	scratch []byte
}

func (m *textMeasurer) container(t *Type, v Value) textSize {
	packed := v.Bytes
	if t.IsArray() {
		_, packed = CutDims(make([]Dim, 0, MaxArrayDims), v)
	}
	if t.Ranges != nil {
		packed = packedBounds(v)
	}
	total := textSize{bytes: 1}
	for i := 0; packed != ""; i++ {
		var value Value
		value, packed = CutPacked(packed)
		var part textSize
		switch {
		case value.Null:
		case t.IsArray():
			part = m.part(t.Elem, value, arrayQuoting.apply)
		case t.Ranges != nil:
			part = m.part(t.Ranges.Subtype, value, rangeQuoting.apply)
		default:
			part = m.part(t.Fields[i].Type, value, recordQuoting.apply)
		}
		// Stopping far past the longest value keeps the doubling from overflowing.
		total.bytes = min(total.bytes+part.bytes+1, math.MaxUint32)
		total.escapes = min(total.escapes+part.escapes, math.MaxUint32)
	}
	return total
}

func packedBounds(v Value) string {
	var packed []byte
	for _, r := range DecodeRanges(nil, v.Bytes) {
		packed = AppendPacked(AppendPacked(packed, r.Lower.Value), r.Upper.Value)
	}
	return AsText(packed)
}

func (m *textMeasurer) part(t *Type, v Value, quote func(text []byte, start int, always bool) []byte) textSize {
	if t.IsArray() || t.IsRecord() || t.Ranges != nil {
		inner := m.container(t, v)
		return textSize{bytes: inner.bytes + inner.escapes + 2, escapes: 2*inner.escapes + 2}
	}
	m.scratch = quote(t.AppendText(m.scratch[:0], v, m.env), 0, false)
	escapes := bytes.Count(m.scratch, []byte{'"'}) + bytes.Count(m.scratch, []byte{'\\'})
	return textSize{bytes: int64(len(m.scratch)), escapes: int64(escapes)}
}
