package function

import (
	"slices"
	"sync"

	"qserver/internal/types"
	"qserver/internal/vector"
)

// spreadForms has the one result of Spread for each function, so that calls written alike compare equal.
var spreadForms sync.Map

// Spread returns the form of a variadic scalar function that takes its trailing
// arguments in one array, as f(VARIADIC array) does.
func (f *Function) Spread() *Function {
	spread, _ := spreadForms.LoadOrStore(f,
		&Function{Name: f.Name, Volatility: f.Volatility, SeesNulls: true, NewKernel: f.spreadKernel})
	return spread.(*Function)
}

// spreadKernel calls f a row at a time, and keeps its kernel while the arrays have one length.
func (f *Function) spreadKernel(call *Call) Kernel {
	last := len(call.Args) - 1
	var array types.Array
	var kernel Kernel
	inputs, result := &vector.Batch{}, vector.New(call.Result)
	return PerRow(func(_ *Call, args []types.Value) (types.Value, error) {
		if err := call.ReserveElements(args); err != nil {
			return types.Value{}, err
		}
		array.Decode(args[last])
		values := slices.Concat(args[:last], array.Elems)
		if (args[last].Null && !f.SpreadsNullAsEmpty) || (!f.SeesNulls && slices.Contains(values, types.Null())) {
			return types.Null(), nil
		}
		if kernel == nil || len(values) != len(inputs.Columns) {
			inner := *call
			inner.Args = slices.Concat(call.Args[:last],
				slices.Repeat([]*types.Type{call.Args[last].Elem}, len(array.Elems)))
			kernel, inputs = f.NewKernel(&inner), vector.NewBatch(inner.Args)
		}
		inputs.Reset(1)
		for i, value := range values {
			inputs.Columns[i].Set(0, value)
		}
		result.Reset(1)
		if err := kernel(inputs.Columns, result); err != nil {
			return types.Value{}, err
		}
		return result.Value(0), nil
	})(call)
}
