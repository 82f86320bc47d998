package parquet

import (
	"math"
	"slices"

	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
	"qserver/internal/types/jsonb"
	"qserver/internal/types/jsontext"
	"qserver/internal/vector"
)

// conversion takes the values of a column to another type. It holds buffers, so each goroutine has its own.
type conversion struct {
	from *types.Type
	out  *vector.Vector
	// env has the settings under which text is read, and plain those under which it is written.
	env, plain *types.Env
	scratch    []byte
	json       jsonBuilder
}

// conversions are applied one after another.
type conversions []*conversion

// then adds a conversion, unless the types are the same.
func (steps conversions) then(from, to *types.Type, env *types.Env) conversions {
	if from.Equal(to) {
		return steps
	}
	plain := types.DefaultEnv()
	plain.TimeZone = env.TimeZone
	return append(steps, &conversion{from: from, out: vector.New(to), env: env, plain: plain})
}

// apply converts a flat vector.
func (steps conversions) apply(v *vector.Vector) (*vector.Vector, error) {
	for _, step := range steps {
		if err := step.apply(v); err != nil {
			return nil, err
		}
		v = step.out
	}
	return v, nil
}

// keepOrder reports whether a lesser value never becomes a greater one.
func (steps conversions) keepOrder() bool {
	return !slices.ContainsFunc(steps, func(c *conversion) bool {
		from, to := c.from, c.out.Type
		keeps := from.Is(to) || (isExact(from) && isExact(to)) ||
			((isExact(from) || from.Rep == types.RepFloat) && to.Rep == types.RepFloat) ||
			(from.IsText() && to.IsText()) || (from.Is(types.Date) && to.Is(types.Timestamp))
		return !keeps
	})
}

func isExact(t *types.Type) bool { return t.IsInteger() || t.Is(types.Numeric) }

// sameValues reports whether each value of one type is, as it stands, the equal value of another.
func sameValues(from, to *types.Type) bool {
	if from.IsInteger() && to.IsInteger() {
		return from.Length <= to.Length
	}
	return from.Equal(to) || (to.Mod == types.NoMod && !to.IsArray() && from.Is(to)) ||
		(to.Mod == types.NoMod && from.IsText() && to.IsText()) ||
		(from.Is(types.Float4) && to.Is(types.Float8))
}

func (c *conversion) apply(in *vector.Vector) error {
	to := c.out.Type
	switch {
	case sameValues(c.from, to):
		c.out.Slice(in, 0, in.Len())
		return nil
	case c.from.IsInteger() && to.IsInteger():
		c.out.Slice(in, 0, in.Len())
		return checkRange(to, in.Words)
	}
	c.out.Reset(in.Len())
	for row := range in.Len() {
		value, err := c.value(in.Value(row), c.from, to)
		if err != nil {
			return err
		}
		c.out.Set(row, value)
	}
	return nil
}

// value converts by way of text, but where that would not do. The result is good until the next call.
func (c *conversion) value(value types.Value, from, to *types.Type) (types.Value, error) {
	switch {
	case value.Null, sameValues(from, to):
		return value, nil
	case from.IsArray() && to.IsArray():
		return c.array(value, from.Elem, to.Elem)
	case from.IsArray() && to.IsJSON():
		return c.arrayAsJSON(value, from.Elem, to)
	case from.Is(types.JSONB) && to.IsArray() && to.Elem.IsJSON():
		return c.documentsOf(value.JSONB(), to.Elem)
	case from.Is(types.JSONB) && (to.IsRecord() || to.IsArray()):
		c.scratch = value.JSONB().AppendText(c.scratch[:0])
		text, err := fileformat.TextOfJSON(to, jsontext.Value(c.scratch))
		if err != nil {
			return value, err
		}
		return to.ParseText(text, c.env)
	case from.Is(types.Bytea) && to.Is(types.UUID) && len(value.Bytes) == int(to.Length):
		return value, nil
	case from.Is(types.Bytea):
		// Some writers do not mark their strings as such.
		if err := pgerr.CheckEncoding(value.Bytes); err != nil {
			return value, err
		}
		return to.ParseText(value.Bytes, c.env)
	case from.Category == types.CategoryString:
		return to.ParseText(value.Bytes, c.env)
	case from.Is(types.Bool) && to.Category == types.CategoryString:
		return to.ParseText(jsonb.Bool(value.Bool()).Text(), c.env)
	case from.Is(types.Bool) && to.Category == types.CategoryNumeric:
		from = types.Int4
	case from.IsInteger() && to.Is(types.Float8):
		if f := float64(value.Word); f < math.MaxInt64 && int64(f) == value.Word {
			return types.FloatValue(f), nil
		}
		return value, pgerr.New(pgerr.NumericValueOutOfRange, `value "%d" has no equal of type %s`, value.Word, to)
	case from.Rep == types.RepFloat && to.IsInteger() &&
		value.Float() == math.Trunc(value.Float()) && math.Abs(value.Float()) < math.MaxInt64:
		value, from = types.IntValue(int64(value.Float())), types.Int8
	case from.Is(types.Numeric) && to.IsInteger() && value.Decimal().IsInteger():
		word, err := to.RoundDecimal(value.Decimal())
		return types.IntValue(word), err
	case from.IsInteger() && to.Is(types.Numeric) && to.Mod == types.NoMod:
		return types.NumericValue(decimal.FromInt(value.Word)), nil
	}
	c.scratch = from.AppendText(c.scratch[:0], value, c.plain)
	return to.ParseText(types.AsText(c.scratch), c.env)
}

func (c *conversion) array(value types.Value, from, to *types.Type) (types.Value, error) {
	dims, packed := types.CutDims(nil, value)
	converted := types.Array{Dims: dims}.AppendTo(nil)
	for packed != "" {
		value, packed = types.CutPacked(packed)
		element, err := c.value(value, from, to)
		if err != nil {
			return element, err
		}
		converted = types.AppendPacked(converted, element)
	}
	return types.TextValue(types.AsText(converted)), nil
}

func (c *conversion) arrayAsJSON(value types.Value, element, to *types.Type) (types.Value, error) {
	dims, packed := types.CutDims(nil, value)
	if len(dims) == 0 {
		dims = []types.Dim{{}}
	}
	var add func(dims []types.Dim) error
	add = func(dims []types.Dim) error {
		if len(dims) == 0 {
			value, packed = types.CutPacked(packed)
			return c.json.addScalar(element, value)
		}
		c.json.Open(jsontext.Array)
		for range dims[0].Length {
			if err := add(dims[1:]); err != nil {
				return err
			}
		}
		c.json.Close()
		return nil
	}
	c.json.Reset()
	if err := add(dims); err != nil {
		return value, err
	}
	document, err := c.json.Finish()
	if err != nil {
		return value, err
	}
	return c.value(types.TextValue(string(document)), types.JSONB, to)
}

// documentsOf makes an array of a list's elements, as json or jsonb.
func (c *conversion) documentsOf(list jsonb.Value, to *types.Type) (_ types.Value, err error) {
	if list.Kind() != jsontext.Array {
		return types.Value{}, pgerr.New(pgerr.DatatypeMismatch, "only a list can be read as an array")
	}
	documents := make([]types.Value, list.Len())
	for i := 0; i < len(documents) && err == nil; i++ {
		documents[i] = types.Null()
		if list.Element(i) != jsonb.Null {
			documents[i], err = to.ParseText(string(list.Element(i).AppendText(nil)), c.env)
		}
	}
	return types.ListOf(documents).Value(), err
}

// widen returns a type that has the values of two others, or nil.
func widen(a, b *types.Type) *types.Type {
	either := func(is func(a, b *types.Type) bool) bool { return is(a, b) || is(b, a) }
	switch {
	case sameValues(b, a):
		return a
	case sameValues(a, b):
		return b
	case a.IsArray() && b.IsArray():
		if element := widen(a.Elem, b.Elem); element != nil {
			return types.ArrayOf(element)
		}
	case isExact(a) && isExact(b):
		return types.Numeric
	case a.IsText() && b.IsText():
		return types.Text
	case a.Is(b):
		return a.Base()
	case either(func(a, b *types.Type) bool { return a.IsInteger() && b.Rep == types.RepFloat }):
		return types.Float8
	case either(func(a, b *types.Type) bool { return a.Is(types.Date) && b.Is(types.Timestamp) }):
		return types.Timestamp
	case a.IsJSON() && b.IsJSON():
		return types.JSONB
	}
	return nil
}
