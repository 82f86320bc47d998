package function

import (
	"qserver/internal/types"
	"qserver/internal/vector"
)

// ListFunc appends to dst the values that a function gives for one row of
// arguments. They may share memory with the arguments. A record is given field by field.
type ListFunc func(dst []types.Value, args []types.Value) ([]types.Value, error)

// Listed implements a set-returning function whose set is no larger than its arguments, and so can be made at once.
func Listed(newList func(*Call) ListFunc) func(*Call) Generator {
	return func(call *Call) Generator { return &listGenerator{list: newList(call)} }
}

type listGenerator struct {
	list   ListFunc
	values []types.Value
	next   int
}

func (g *listGenerator) Start(args []types.Value) (err error) {
	g.next = 0
	g.values, err = g.list(g.values[:0], args)
	return err
}

func (g *listGenerator) Next(out []*vector.Vector, limit int) (int, error) {
	rows := min(limit, (len(g.values)-g.next)/len(out))
	for range rows {
		for _, column := range out {
			column.AppendValue(g.values[g.next])
			g.next++
		}
	}
	return rows, nil
}

// ListedArray implements a function that gives the list as an array, or NULL if its first argument is NULL.
func ListedArray(newList func(*Call) ListFunc) Implementation {
	return func(call *Call) Kernel {
		list := newList(call)
		var values []types.Value
		return PerRow(func(_ *Call, args []types.Value) (_ types.Value, err error) {
			if args[0].Null {
				return args[0], nil
			}
			values, err = list(values[:0], args)
			return types.ListOf(values).Value(), err
		})(call)
	}
}
