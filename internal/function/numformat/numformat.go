// Package numformat has to_char for numbers, and to_number. Both follow a
// template such as 'FM9,999.00', in the C locale.
package numformat

import (
	"strings"
	"unsafe"

	"qserver/internal/function"
	"qserver/internal/types"
)

// Register adds the family to a registry.
func Register(r *function.Registry) {
	for _, t := range []*types.Type{types.Int4, types.Int8, types.Numeric, types.Float4, types.Float8} {
		r.Func("to_char", types.Text, withTemplate(toChar), t, types.Text).Stable()
	}
	r.Func("to_number", types.Numeric, withTemplate(toNumber), types.Text, types.Text).Stable()
}

// withTemplate parses the second argument whenever it changes.
func withTemplate(
	compute func(t template, valueType *types.Type, value types.Value) (types.Value, error),
) function.Implementation {
	return func(call *function.Call) function.Kernel {
		source, parsed := "", template{}
		return function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
			if args[1].Bytes != source {
				if err := call.Reserve(len(args[1].Bytes) * int(unsafe.Sizeof(item{}))); err != nil {
					return types.Value{}, err
				}
				text := strings.Clone(args[1].Bytes)
				t, err := parseTemplate(text)
				if err != nil {
					return types.Value{}, err
				}
				source, parsed = text, t
			}
			return compute(parsed, call.Args[0], args[0])
		})(call)
	}
}
