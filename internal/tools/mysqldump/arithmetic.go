package mysqldump

import (
	"errors"

	"vitess.io/vitess/go/vt/sqlparser"
)

const (
	// quotientScale is how many digits MySQL adds to those of the dividend, unless div_precision_increment is set.
	quotientScale = 4
	maxScale      = 30
	// wordDigits is how many digits MySQL computes at a time.
	wordDigits = 9
	// maxPrecision is the most digits that a divisor has.
	maxPrecision = 65
)

func (tr *translator) arithmetic(e *sqlparser.BinaryExpr) term {
	left, right := tr.number(tr.term(e.Left)), tr.number(tr.term(e.Right))
	of := max(left.class, right.class)
	// MySQL computes in 64 bits whatever the columns' types. A numeric holds all of its results.
	wide := left.sql + "::numeric"
	if of == floatClass {
		wide = left.sql + "::float8"
	}
	var result term
	switch e.Operator {
	case sqlparser.PlusOp, sqlparser.MinusOp, sqlparser.MultOp:
		result = typed(of, "(%s %s %s)", wide, e.Operator.ToString(), right)
	case sqlparser.ModOp:
		result = typed(of, "mod(%s, nullif(%s, 0))", wide, right)
	case sqlparser.IntDivOp:
		return typed(integerClass, "div(%s, nullif(%s, 0))", wide, right)
	case sqlparser.DivOp:
		if of == floatClass {
			return typed(of, "(%s / nullif(%s, 0))", wide, right)
		}
		return tr.quotient(left, right)
	default:
		return tr.unknown(e)
	}
	result.scale, result.ragged = max(left.scale, right.scale), left.ragged || right.ragged
	if e.Operator == sqlparser.MultOp {
		result.scale = left.scale + right.scale
	}
	if result.scale > maxScale && of == decimalClass {
		return tr.fail(errors.New("MySQL cuts its product short"))
	}
	return result
}

// quotient divides exact numbers. MySQL computes whole words of digits, and rounds those to 4 more than the dividend
// has: so 7/3*3 is 6.9999. Where the words hold no more than that, the quotient is in effect cut and not rounded.
func (tr *translator) quotient(dividend, divisor term) term {
	if (dividend.ragged || divisor.ragged) && dividend.scale > quotientScale {
		return tr.fail(errors.New("MySQL rounds its quotient in a way that depends on the row"))
	}
	inWords := func(digits int) int { return (digits + wordDigits - 1) / wordDigits * wordDigits }
	scale := min(dividend.scale+quotientScale, maxScale)
	computed := max(inWords(dividend.scale)+inWords(divisor.scale), inWords(dividend.scale+divisor.scale+quotientScale))
	shorten := "round"
	if computed <= scale {
		shorten = "trunc"
	}
	// PostgreSQL rounds a quotient to its dividend's scale, which must be too far out to carry.
	result := typed(decimalClass, "%s(round(%s::numeric, %d) / nullif(%s, 0), %d)",
		shorten, dividend, scale+maxPrecision, divisor, scale)
	result.scale = scale
	return result
}
