package casts

import (
	"strconv"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func registerStrings(r *function.Registry) {
	for _, t := range []*types.Type{types.Text, types.Varchar} {
		r.Cast(t, types.Bpchar, function.Implicit, nil)
		r.Cast(types.Bpchar, t, function.Implicit, prefixes(types.Unpad)).Cheap()
		r.Cast(t, types.Name, function.Implicit, prefixes(types.ClipName)).Cheap()
	}
	r.Cast(types.Text, types.Varchar, function.Implicit, nil)
	r.Cast(types.Varchar, types.Text, function.Implicit, nil)
	r.Cast(types.Bpchar, types.Name, function.Implicit, prefixes(func(text string) string {
		return types.Unpad(types.ClipName(text))
	}))
	for _, t := range []*types.Type{types.Text, types.Varchar, types.Bpchar} {
		coercion := function.Assignment
		if t.Preferred {
			coercion = function.Implicit
		}
		r.Cast(types.Name, t, coercion, nil)
		r.Cast(types.Char, t, coercion, function.ViaText(types.Char, t).NewKernel)
		r.Cast(t, types.Char, function.Assignment, function.ViaText(t, types.Char).NewKernel)
		r.Cast(types.Bool, t, function.Assignment, function.Total1(strconv.FormatBool))
	}
	r.Cast(types.Char, types.Int4, function.Explicit, function.Total1(types.Char.Wrap))
	r.Cast(types.Int4, types.Char, function.Explicit, function.Map1(func(n int64) (int64, error) {
		if types.Char.Wrap(n) != n {
			return 0, types.Char.OutOfRange()
		}
		return int64(byte(n)), nil
	}))
	r.Sizing(types.Varchar, fitStrings(false), fitStrings(true))
	r.Sizing(types.Bpchar, fitStrings(false), fitStrings(true))
}

// prefixes implements a cast that keeps the start of each string, without copying it.
func prefixes(cut func(string) string) function.Implementation {
	return function.Batch(func(args []*vector.Vector, out *vector.Vector) error {
		out.BorrowHeap(args[0].Heap)
		for row := range out.Words {
			out.Words[row] = vector.Subspan(args[0].Words[row], 0, len(cut(args[0].Text(row))))
		}
		return nil
	})
}

func fitStrings(truncate bool) function.Implementation {
	return func(call *function.Call) function.Kernel {
		return func(args []*vector.Vector, out *vector.Vector) error {
			for row := range out.Words {
				kept, padding, err := call.Result.FitText(args[0].Text(row), truncate)
				if err != nil {
					return err
				}
				start := len(out.Heap)
				out.Heap = append(out.Heap, kept...)
				for range padding {
					out.Heap = append(out.Heap, ' ')
				}
				out.EndText(row, start)
			}
			return nil
		}
	}
}
