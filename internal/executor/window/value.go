package window

import (
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// counted numbers the rows that an offset counts: all, or under IGNORE NULLS those that have a value.
type counted struct {
	// rows lists them, and before[i] is how many precede row i. Both are nil where all count.
	rows, before []int32
}

func countRows(values *vector.Vector, ignoreNulls bool) (c counted) {
	if !ignoreNulls || values.Nulls == nil {
		return c
	}
	c.before = make([]int32, values.Len()+1)
	for row, null := range values.Nulls {
		if !null {
			c.rows = append(c.rows, int32(row))
		}
		c.before[row+1] = int32(len(c.rows))
	}
	return c
}

// within returns the numbers of the counted rows in a span.
func (c counted) within(s span) span {
	if c.before == nil {
		return s
	}
	return span{c.before[s.start], c.before[s.end]}
}

func (c counted) row(number int64) int {
	if c.before == nil {
		return int(number)
	}
	return int(c.rows[number])
}

// shift computes lag and lead.
func (p *part) shift(c call, args []*vector.Vector, out *vector.Vector) {
	values, direction := args[0], int64(1)
	if c.Function.Intrinsic == function.Lag {
		direction = -1
	}
	counted := countRows(values, c.IgnoreNulls)
	valueFor := func(row int32, partition span) types.Value {
		offset := direction
		if len(args) > 1 {
			if args[1].IsNull(int(row)) {
				return types.Null()
			}
			offset *= args[1].Words[row]
		}
		here := counted.within(span{row, row + 1})
		number := int64(here.start) + offset
		if offset > 0 {
			number = int64(here.end) + offset - 1
		}
		switch {
		case offset == 0:
			return values.Value(int(row))
		case number >= int64(partition.start) && number < int64(partition.end):
			return values.Value(counted.row(number))
		case len(args) > 2:
			return args[2].Value(int(row))
		}
		return types.Null()
	}
	for i := range len(p.partitions) - 1 {
		partition := counted.within(span{p.partitions[i], p.partitions[i+1]})
		for row := p.partitions[i]; row < p.partitions[i+1]; row++ {
			out.Set(int(row), valueFor(row, partition))
		}
	}
}

// nthValue computes first_value, last_value and nth_value. before may have the rows that the first partition's frames begin with.
func (p *part) nthValue(c call, args []*vector.Vector, before *summary, out *vector.Vector) error {
	counted, wantsLast := countRows(args[0], c.IgnoreNulls), c.Function.Intrinsic == function.LastValue
	for row, spans := range p.frames {
		for i, s := range spans {
			spans[i] = counted.within(s)
		}
		nth := int64(1)
		switch {
		case wantsLast:
			nth = spans.length()
		case len(args) == 1:
		case args[1].IsNull(row):
			nth = 0
		default:
			if nth = args[1].Words[row]; nth <= 0 {
				return pgerr.New(pgerr.InvalidArgumentForNthValueFunction, "argument of nth_value must be greater than zero")
			}
		}
		value := types.Null()
		for _, s := range spans {
			if nth > 0 && nth <= int64(s.length()) {
				value = args[0].Value(counted.row(int64(s.start) + nth - 1))
			}
			nth -= int64(s.length())
		}
		if before != nil && before.found && row < int(p.partitions[1]) && (!wantsLast || spans.length() == 0) {
			value = before.value
		}
		out.Set(row, value)
	}
	return nil
}
