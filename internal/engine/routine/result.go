package routine

import (
	"strings"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// result takes the rows of a routine's last statement.
type result struct {
	call  *function.Call
	isSet bool
	set   function.ArrayBuilder
	// first is the value of a routine that returns no set, once found is set.
	first types.Value
	found bool
}

func (r *result) reset() {
	r.first, r.found = types.Null(), false
	if r.isSet {
		r.set.Reset()
	}
}

func (r *result) add(values *vector.Vector) error {
	if !r.isSet && !r.found {
		r.first, r.found = values.Value(0), true
		r.first.Bytes = strings.Clone(r.first.Bytes)
	}
	for row := 0; r.isSet && row < values.Len(); row++ {
		if err := r.set.Add(r.call, values.Value(row)); err != nil {
			return err
		}
	}
	return nil
}

func (r *result) value() types.Value {
	if r.isSet {
		return r.set.Value()
	}
	return r.first
}
