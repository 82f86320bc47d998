package function

import (
	"unsafe"

	"qserver/internal/types"
	"qserver/internal/vector"
)

// Folder combines the values of a RepBytes type, in any order and grouping. A state is such a value too.
type Folder interface {
	// Add returns a state with one more value in it. It may change the state, and keeps nothing of the value.
	Add(state []byte, value string) ([]byte, error)
	// Finish returns the result for a state, which it leaves as it is.
	Finish(state string) (string, error)
}

// Folded implements a strict aggregate of one argument, whose state begins as its first value.
func Folded(newFolder func(*Call) Folder) func(*Call) Accumulator {
	return func(call *Call) Accumulator { return &folding{folder: newFolder(call)} }
}

type folding struct {
	folder Folder
	// states has nil for a group with no rows.
	states    [][]byte
	heldBytes int
}

func (f *folding) Grow(groups int) {
	f.states = append(f.states, make([][]byte, max(0, groups-len(f.states)))...)
}

func (f *folding) add(group int32, value string) (err error) {
	state := f.states[group]
	f.heldBytes -= cap(state)
	if state == nil {
		state = append([]byte{}, value...)
	} else if state, err = f.folder.Add(state, value); err != nil {
		return err
	}
	f.states[group], f.heldBytes = state, f.heldBytes+cap(state)
	return CheckSize(int64(len(state)))
}

func (f *folding) Update(groups []int32, args []*vector.Vector, rows int) error {
	for row := range rows {
		var group int32
		if groups != nil {
			group = groups[row]
		}
		if err := f.add(group, args[0].Text(row)); err != nil {
			return err
		}
	}
	return nil
}

func (f *folding) Merge(other Accumulator, from, to []int32) error {
	for i, group := range to {
		if state := other.(*folding).states[from[i]]; state != nil {
			if err := f.add(group, types.AsText(state)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *folding) Result(first int, out *vector.Vector) error {
	for row, state := range f.states[first : first+out.Len()] {
		if state == nil {
			out.SetNull(row)
			continue
		}
		result, err := f.folder.Finish(types.AsText(state))
		if err != nil {
			return err
		}
		out.SetText(row, result)
	}
	return nil
}

func (f *folding) Reset() { f.states, f.heldBytes = nil, 0 }

func (f *folding) Size() int { return cap(f.states)*int(unsafe.Sizeof([]byte{})) + f.heldBytes }
