package function

import (
	"encoding/binary"

	"qserver/internal/types"
	"qserver/internal/vector"
)

// ListFunc appends to dst the values that a function gives for one row of
// arguments. They may share memory with the arguments. A record is given field by field.
type ListFunc func(dst []types.Value, args []types.Value) ([]types.Value, error)

// Listed implements a set-returning function whose set is made at once. One that can be long calls ReserveList.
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

// Steps gives the values of a set one at a time, and then reports false. Each is good until the next call.
type Steps func() (value types.Value, ok bool, err error)

// StepsFunc begins the set of one row of arguments.
type StepsFunc func(args []types.Value) (Steps, error)

// Stepped implements a set-returning function of one column, whose set is never held whole.
func Stepped(newSteps func(*Call) StepsFunc) func(*Call) Generator {
	return func(call *Call) Generator { return &stepGenerator{begin: newSteps(call)} }
}

type stepGenerator struct {
	begin StepsFunc
	step  Steps
}

func (g *stepGenerator) Start(args []types.Value) (err error) {
	g.step, err = g.begin(args)
	return err
}

func (g *stepGenerator) Next(out []*vector.Vector, limit int) (int, error) {
	for rows := range limit {
		value, ok, err := g.step()
		if !ok || err != nil {
			return rows, err
		}
		out[0].AppendValue(value)
	}
	return limit, nil
}

// SteppedArray implements a function that gives the set as an array, or NULL if its first argument is NULL.
func SteppedArray(newSteps func(*Call) StepsFunc) Implementation {
	return func(call *Call) Kernel {
		begin := newSteps(call)
		var list ArrayBuilder
		return PerRow(func(_ *Call, args []types.Value) (types.Value, error) {
			if args[0].Null {
				return args[0], nil
			}
			step, err := begin(args)
			for list.Reset(); err == nil; {
				var value types.Value
				var ok bool
				value, ok, err = step()
				if !ok || err != nil {
					break
				}
				err = list.Add(call, value)
			}
			return list.Value(), err
		})(call)
	}
}

// ArrayBuilder makes an array of one dimension in its stored form, which is far smaller than a slice of values.
type ArrayBuilder struct {
	// stored has room for the longest header, and then the elements.
	stored []byte
	length int
}

const longestListHeader = 1 + 2*binary.MaxVarintLen32

// Reset begins an array.
func (b *ArrayBuilder) Reset() {
	b.stored, b.length = append(b.stored[:0], make([]byte, longestListHeader)...), 0
}

// Add copies an element, for which it reserves room in a call's space.
func (b *ArrayBuilder) Add(call *Call, element types.Value) error {
	if b.length == types.MaxArrayElems {
		return types.ErrArrayTooLarge
	}
	if err := call.ReserveValue(int64(len(b.stored) + len(element.Bytes))); err != nil {
		return err
	}
	b.stored, b.length = types.AppendPacked(b.stored, element), b.length+1
	return nil
}

// Value returns the array, which is good until the builder is next used.
func (b *ArrayBuilder) Value() types.Value {
	if b.length == 0 {
		return types.Array{}.Value()
	}
	shape := types.Array{Dims: []types.Dim{{Lower: 1, Length: int32(b.length)}}}
	header := shape.AppendTo(make([]byte, 0, longestListHeader))
	array := b.stored[longestListHeader-len(header):]
	copy(array, header)
	return Borrowed(array)
}
