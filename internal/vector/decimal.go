package vector

import (
	"qserver/internal/types"
	"qserver/internal/types/decimal"
)

// Decimal returns a row of a flat numeric vector. A wide one shares the vector's memory.
func (v *Vector) Decimal(row int) decimal.Decimal {
	switch {
	case v.High == nil:
		return decimal.New(v.Words[row], v.Scale)
	case v.High[row] == decimal.MarkWide:
		return decimal.Decimal{Scale: decimal.MarkWide, Wide: v.Text(row)}
	}
	return decimal.Decimal{Coefficient: v.Words[row], Scale: v.High[row]}
}

// SetDecimal copies a number into a row of a numeric vector.
func (v *Vector) SetDecimal(row int, d decimal.Decimal) { v.Set(row, types.NumericValue(d)) }
