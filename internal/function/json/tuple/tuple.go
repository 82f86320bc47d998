// Package tuple is json_tuple, which reads several top-level members of a document at once, as Spark's does.
//
// One pass checks the document and notes where the wanted values are. Only
// those are then unescaped or rewritten, straight into the result. No tree is
// built, and nothing is allocated for a row.
package tuple

import (
	"cmp"
	"slices"
	"strconv"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Register adds json_tuple to a registry.
func Register(r *function.Registry) {
	for _, document := range []*types.Type{types.Text, types.JSON, types.JSONB} {
		r.Func("json_tuple", types.Record, newKernel, document, types.Text).Variadic().OnNulls().ResultOf = resultOf
	}
}

func resultOf(args []*types.Type) *types.Type {
	fields := make([]types.Field, len(args)-1)
	for i := range fields {
		fields[i] = types.Field{Name: "c" + strconv.Itoa(i), Type: types.Text}
	}
	return types.RecordOf(fields)
}

func newKernel(call *function.Call) function.Kernel {
	s := &scanner{wanted: make([]wantedMember, len(call.Args)-1)}
	isBinary := call.Args[0].Is(types.JSONB)
	var printed []byte
	return func(args []*vector.Vector, out *vector.Vector) error {
		keysVary := slices.ContainsFunc(args[1:], func(keys *vector.Vector) bool { return !keys.IsConstant() })
		for row := range out.Len() {
			if row == 0 || keysVary {
				s.want(args[1:], row)
			}
			if args[0].IsNull(row) {
				out.SetNull(row)
				continue
			}
			for i := range s.wanted {
				s.wanted[i].value, s.wanted[i].isPlain = "", false
			}
			s.text = args[0].Text(row)
			if isBinary {
				printed = types.TextValue(s.text).JSONB().AppendText(printed[:0])
				s.text = types.AsText(printed)
			}
			if !s.document() {
				out.SetNull(row)
				continue
			}
			start := len(out.Heap)
			for i := range s.wanted {
				out.Heap = s.appendField(out.Heap, s.wanted[i].source)
			}
			out.EndText(row, start)
		}
		return nil
	}
}

func (s *scanner) want(keys []*vector.Vector, row int) {
	s.wishes++
	for i, key := range keys {
		w := &s.wanted[i]
		w.key, w.isNull = key.Text(row), key.IsNull(row)
		w.source = cmp.Or(s.wanting(key.Value(row)), w)
	}
}
