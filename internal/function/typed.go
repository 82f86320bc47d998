package function

import (
	"qserver/internal/types/decimal"
	"qserver/internal/vector"
)

// Native is a Go type that stands for SQL values: int64 for any RepInt type,
// float64 for either float, and string for any RepBytes type.
//
// Row1 to Row4 turn a plain Go function of such values into a strict kernel.
// String arguments are good only until it returns, and its result is copied.
type Native interface {
	int64 | float64 | bool | string | decimal.Decimal
}

func reader[T Native]() func(*vector.Vector, int) T {
	var read any
	switch any(*new(T)).(type) {
	case int64:
		read = func(v *vector.Vector, row int) int64 { return v.Words[row] }
	case float64:
		read = func(v *vector.Vector, row int) float64 { return v.Floats()[row] }
	case bool:
		read = func(v *vector.Vector, row int) bool { return v.Words[row] != 0 }
	case string:
		read = (*vector.Vector).Text
	case decimal.Decimal:
		read = (*vector.Vector).Decimal
	}
	return read.(func(*vector.Vector, int) T)
}

func writer[T Native]() func(*vector.Vector, int, T) {
	var write any
	switch any(*new(T)).(type) {
	case int64:
		write = func(v *vector.Vector, row int, n int64) { v.Words[row] = n }
	case float64:
		write = func(v *vector.Vector, row int, f float64) { v.Floats()[row] = f }
	case bool:
		write = func(v *vector.Vector, row int, b bool) { v.Words[row] = Bit(b) }
	case string:
		write = (*vector.Vector).SetText
	case decimal.Decimal:
		write = (*vector.Vector).SetDecimal
	}
	return write.(func(*vector.Vector, int, T))
}

// Bit returns the word of a boolean.
func Bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// eachRow stores what compute gives for each row. Rows of numerics and strings
// can be slow, so it watches for cancellation within the batch.
func eachRow[R Native](compute func(args []*vector.Vector, row int) (R, error)) Implementation {
	write := writer[R]()
	return func(call *Call) Kernel {
		return func(args []*vector.Vector, out *vector.Vector) error {
			for row := range out.Len() {
				result, err := compute(args, row)
				if err == nil && row%rowsPerCancelCheck == rowsPerCancelCheck-1 {
					err = call.Ctx.Err()
				}
				if err != nil {
					return err
				}
				write(out, row, result)
			}
			return nil
		}
	}
}

const rowsPerCancelCheck = 32

// Row1 implements a function of one argument.
func Row1[A, R Native](compute func(A) (R, error)) Implementation {
	a := reader[A]()
	return eachRow(func(args []*vector.Vector, row int) (R, error) { return compute(a(args[0], row)) })
}

// Row2 implements a function of two arguments.
func Row2[A, B, R Native](compute func(A, B) (R, error)) Implementation {
	a, b := reader[A](), reader[B]()
	return eachRow(func(args []*vector.Vector, row int) (R, error) { return compute(a(args[0], row), b(args[1], row)) })
}

// Row3 implements a function of three arguments.
func Row3[A, B, C, R Native](compute func(A, B, C) (R, error)) Implementation {
	a, b, c := reader[A](), reader[B](), reader[C]()
	return eachRow(func(args []*vector.Vector, row int) (R, error) {
		return compute(a(args[0], row), b(args[1], row), c(args[2], row))
	})
}

// Row4 implements a function of four arguments.
func Row4[A, B, C, D, R Native](compute func(A, B, C, D) (R, error)) Implementation {
	a, b, c, d := reader[A](), reader[B](), reader[C](), reader[D]()
	return eachRow(func(args []*vector.Vector, row int) (R, error) {
		return compute(a(args[0], row), b(args[1], row), c(args[2], row), d(args[3], row))
	})
}

// Total1 is Row1 for a function that cannot fail.
func Total1[A, R Native](compute func(A) R) Implementation {
	a := reader[A]()
	return eachRow(func(args []*vector.Vector, row int) (R, error) { return compute(a(args[0], row)), nil })
}

// Total2 is Row2 for a function that cannot fail.
func Total2[A, B, R Native](compute func(A, B) R) Implementation {
	a, b := reader[A](), reader[B]()
	return eachRow(func(args []*vector.Vector, row int) (R, error) {
		return compute(a(args[0], row), b(args[1], row)), nil
	})
}
