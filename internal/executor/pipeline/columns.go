package pipeline

import (
	"slices"

	"qserver/internal/eval"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/vector"
)

// Narrow returns a source that has the wanted columns, of those that input has.
func (s *Scope) Narrow(input Source, columns, wanted []*plan.Column) Source {
	if slices.Equal(columns, wanted) {
		return input
	}
	return s.Transform(input, func() Transform {
		choice := NewColumnChoice(columns, wanted)
		return func(in *vector.Batch) (*vector.Batch, error) { return choice.Of(in), nil }
	})
}

// ColumnChoice takes some of the columns of batches, without copying them.
type ColumnChoice struct {
	positions []int
	out       vector.Batch
}

// NewColumnChoice takes the wanted columns from batches that have the given ones.
func NewColumnChoice(columns, wanted []*plan.Column) *ColumnChoice {
	return Choose(lists.Map(wanted, func(column *plan.Column) int { return slices.Index(columns, column) }))
}

// Choose takes the columns at some positions.
func Choose(positions []int) *ColumnChoice {
	return &ColumnChoice{positions: positions, out: vector.Batch{Columns: make([]*vector.Vector, len(positions))}}
}

// Of returns the chosen columns of a batch. The result is good until the next call.
func (c *ColumnChoice) Of(in *vector.Batch) *vector.Batch {
	c.out.Rows = in.Rows
	for i, position := range c.positions {
		c.out.Columns[i] = in.Columns[position]
	}
	return &c.out
}

// ColumnsRead returns the columns of a node that are among those wanted, or that the expressions read.
func ColumnsRead(n plan.Node, wanted []*plan.Column, exprs ...plan.Expr) []*plan.Column {
	read := slices.Clip(wanted)
	for _, e := range exprs {
		if e != nil {
			read = append(read, plan.FreeColumns(e)...)
		}
	}
	return Among(n.Columns(), read)
}

// Among returns those of the columns that are also in the other list.
func Among(columns, other []*plan.Column) []*plan.Column {
	return lists.Without(columns, func(c *plan.Column) bool { return !slices.Contains(other, c) })
}

// IsVolatile reports whether e may differ each time that it is computed for the same row.
func IsVolatile(e plan.Expr) bool { return plan.VolatilityOf(e) == function.Volatile }

// ExprList gathers the expressions that an operator needs, each column once.
type ExprList []plan.Expr

// AddExprs returns the position of each expression in the list.
func AddExprs[E plan.Expr](list *ExprList, exprs ...E) []int {
	positions := make([]int, len(exprs))
	for i, e := range exprs {
		if positions[i] = slices.Index(*list, plan.Expr(e)); positions[i] < 0 {
			positions[i], *list = len(*list), append(*list, e)
		}
	}
	return positions
}

// NewBatch returns an empty batch with the types of some columns or expressions.
func NewBatch[E plan.Expr](exprs []E) *vector.Batch { return vector.NewBatch(eval.TypesOf(exprs)) }

// ResultColumns returns the columns that a statement puts out.
func ResultColumns(statement *plan.Statement) []*plan.Column {
	return lists.Map(statement.Results, func(result plan.Result) *plan.Column { return result.Column })
}

// Beside returns a batch of the columns of two, in the memory of out.
func Beside(out, left *vector.Batch, right ...*vector.Vector) *vector.Batch {
	out.Rows, out.Columns = left.Rows, append(append(out.Columns[:0], left.Columns...), right...)
	return out
}
