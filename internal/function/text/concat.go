package text

import (
	"slices"
	"strconv"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/network"
	"qserver/internal/vector"
)

func registerConcatenation(r *function.Registry) {
	r.Operator("||", types.Text, growing(join), types.Text, types.Text).Cheap()
	r.Operator("||", types.Bytea, growing(join), types.Bytea, types.Bytea).Cheap()
	r.Operator("||", types.Text, joinCasts, types.Text, types.AnyNonArray).Stable()
	r.Operator("||", types.Text, joinCasts, types.AnyNonArray, types.Text).Stable()
	r.Func("concat", types.Text, concat(false), types.Any).Variadic().OnNulls().Stable()
	r.Func("concat_ws", types.Text, concat(true), types.Text, types.Any).Variadic().OnNulls().Stable()
}

func join(call *function.Call) appender {
	return func(dst []byte, args []*vector.Vector, row int) ([]byte, error) {
		a, b := args[0].Text(row), args[1].Text(row)
		if err := call.ReserveValue(int64(len(a) + len(b))); err != nil {
			return nil, err
		}
		return append(append(slices.Grow(dst, len(a)+len(b)), a...), b...), nil
	}
}

// appendCast appends a value as a cast to text gives it, which for a few types is not their text format.
func appendCast(dst []byte, t *types.Type, v types.Value, env *types.Env) []byte {
	switch {
	case t.Is(types.Bool):
		return strconv.AppendBool(dst, v.Bool())
	case t.Is(types.Inet):
		return network.AppendWithMask(dst, network.Load(v.Bytes))
	case t.Is(types.Bpchar):
		return append(dst, types.Unpad(v.Bytes)...)
	}
	return t.AppendText(dst, v, env)
}

func joinCasts(call *function.Call) function.Kernel {
	return built(func(dst []byte, args []*vector.Vector, row int) ([]byte, error) {
		for i, arg := range args {
			value := arg.Value(row)
			if err := call.ReserveText(call.Args[i], value); err != nil {
				return nil, err
			}
			dst = appendCast(dst, call.Args[i], value, call.Env)
		}
		return dst, nil
	})(call)
}

// concat skips NULLs. If it has a separator, that is the first argument.
func concat(hasSeparator bool) function.Implementation {
	first := int(function.Bit(hasSeparator))
	return func(call *function.Call) function.Kernel {
		return func(args []*vector.Vector, out *vector.Vector) error {
			for row := range out.Words {
				if hasSeparator && args[0].IsNull(row) {
					out.SetNull(row)
					continue
				}
				start, separator := len(out.Heap), ""
				for i := first; i < len(args); i++ {
					if args[i].IsNull(row) {
						continue
					}
					value := args[i].Value(row)
					if err := call.ReserveText(call.Args[i], value); err != nil {
						return err
					}
					out.Heap = call.Args[i].AppendText(append(out.Heap, separator...), value, call.Env)
					if err := call.ReserveValue(int64(len(out.Heap) - start)); err != nil {
						return err
					}
					if hasSeparator {
						separator = args[0].Text(row)
					}
				}
				out.EndText(row, start)
			}
			return nil
		}
	}
}
