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

// rowCopier sets rows of out to rows of values. They share their strings, as one long string may be given to every row.
type rowCopier struct{ values, out *vector.Vector }

func newRowCopier(values, out *vector.Vector) rowCopier {
	if out.Type.Rep == types.RepBytes {
		out.BorrowHeap(values.Heap)
	}
	return rowCopier{values, out}
}

func (c rowCopier) copy(to, from int) {
	if c.out.Type.Rep == types.RepBytes && !c.values.IsNull(from) {
		c.out.Words[to] = c.values.Words[from]
	} else {
		c.out.Set(to, c.values.Value(from))
	}
}

// shift computes lag and lead.
func (p *part) shift(c call, args []*vector.Vector, out *vector.Vector) {
	values, direction := args[0], int64(1)
	if c.Function.Intrinsic == function.Lag {
		direction = -1
	}
	counted := countRows(values, c.IgnoreNulls)
	results := newRowCopier(values, out)
	set := func(row int32, partition span) {
		offset := direction
		if len(args) > 1 {
			if args[1].IsNull(int(row)) {
				out.SetNull(int(row))
				return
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
			results.copy(int(row), int(row))
		case number >= int64(partition.start) && number < int64(partition.end):
			results.copy(int(row), counted.row(number))
		case len(args) > 2:
			out.Set(int(row), args[2].Value(int(row)))
		default:
			out.SetNull(int(row))
		}
	}
	for i := range len(p.partitions) - 1 {
		partition := counted.within(span{p.partitions[i], p.partitions[i+1]})
		for row := p.partitions[i]; row < p.partitions[i+1]; row++ {
			set(row, partition)
		}
	}
}

// nthValue computes first_value, last_value and nth_value. before may have the rows that the first partition's frames
// begin with.
func (p *part) nthValue(c call, args []*vector.Vector, before *summary, out *vector.Vector) error {
	counted, wantsLast := countRows(args[0], c.IgnoreNulls), c.Function.Intrinsic == function.LastValue
	// summarized is the first row that was given before's value, or -1.
	results, summarized := newRowCopier(args[0], out), -1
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
			nth = args[1].Words[row]
			if nth <= 0 {
				return pgerr.New(pgerr.InvalidArgumentForNthValueFunction,
					"argument of nth_value must be greater than zero")
			}
		}
		from := -1
		for _, s := range spans {
			if nth > 0 && nth <= int64(s.length()) {
				from = counted.row(int64(s.start) + nth - 1)
			}
			nth -= int64(s.length())
		}
		isSummarized := before != nil && before.found && row < int(p.partitions[1]) &&
			(!wantsLast || spans.length() == 0)
		switch {
		case isSummarized && summarized >= 0:
			rowCopier{out, out}.copy(row, summarized)
		case isSummarized:
			out.Set(row, before.value)
			summarized = row
		case from >= 0:
			results.copy(row, from)
		default:
			out.SetNull(row)
		}
	}
	return nil
}
