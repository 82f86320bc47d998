package function

import (
	"slices"
	"unsafe"

	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// lengthWordBytes is the header that counts toward PostgreSQL's limit on a value.
const lengthWordBytes = 4

// CheckSize refuses a value that would be too large, before it is built.
func CheckSize(bytes int64) error {
	if bytes > vector.MaxValueBytes-lengthWordBytes {
		return pgerr.New(pgerr.ProgramLimitExceeded, "requested length too large")
	}
	return nil
}

// Memory is the budget that large values are charged to.
type Memory interface {
	// Resize changes the size of one charge, or fails with 53200.
	Resize(from, to int) error
}

// Space is the memory that one call may use.
type Space interface {
	// Reserve makes room for so many bytes, which are more than vector.BatchBytes.
	Reserve(bytes int) error
}

// Reserve is called before a kernel takes much more memory than its arguments have, and returns
// an error that the kernel must pass on. What it writes to its output is counted without this, but only afterwards.
func (c *Call) Reserve(bytes int) error {
	if bytes <= vector.BatchBytes || c.Space == nil {
		return nil
	}
	return c.Space.Reserve(bytes)
}

// ReserveValue is CheckSize and then Reserve, for a result that is about to be built.
func (c *Call) ReserveValue(bytes int64) error {
	if bytes <= vector.BatchBytes {
		return nil
	}
	if err := CheckSize(bytes); err != nil {
		return err
	}
	return c.Reserve(int(bytes))
}

// ReserveText is ReserveValue for the text of a value, where its nesting can make that far longer than the value.
func (c *Call) ReserveText(t *types.Type, v types.Value) error {
	return c.ReserveValue(t.NestedTextBytes(v, c.Env, vector.BatchBytes))
}

// ValueBytes is the size of each element of a slice of values.
const ValueBytes = int(unsafe.Sizeof(types.Value{}))

// ReserveList is Reserve for a slice of so many values.
func (c *Call) ReserveList(length int) error { return c.Reserve(length * ValueBytes) }

// ReserveElements is Reserve for taking apart each argument that is an array.
func (c *Call) ReserveElements(args []types.Value) error {
	// An element takes at least one byte, so a short array has few.
	const shortBytes = 4 << 10
	elements := 0
	for i, arg := range args {
		if len(arg.Bytes) > shortBytes && c.Args[i].IsArray() {
			dims, _ := types.CutDims(make([]types.Dim, 0, types.MaxArrayDims), arg)
			count, _ := types.CountElems(dims) // The array exists, so it is within the limits.
			elements += count
		}
	}
	return c.ReserveList(elements)
}

// AppendCopies appends count copies of text, for which the caller has reserved room. It can be cancelled.
func (c *Call) AppendCopies(dst []byte, text string, count int) ([]byte, error) {
	if count <= 0 {
		return dst, nil
	}
	start, size := len(dst), count*len(text)
	dst = append(slices.Grow(dst, size), text...)
	// Each step copies what has been written, and so doubles it, until the steps are long.
	for step := len(text); len(dst) < start+size; {
		dst = append(dst, dst[start:start+min(step, start+size-len(dst))]...)
		if step < vector.BatchBytes {
			step *= 2
		} else if err := c.Ctx.Err(); err != nil {
			return nil, err
		}
	}
	return dst, nil
}
