package vector

import (
	"math"
	"math/bits"
	"strings"

	"qserver/internal/types"
)

// Comparer compares two vectors row by row. It holds buffers, so each goroutine has its own.
type Comparer struct {
	left, right []int64
	positions   []int32
}

// Select returns labels[i] for each row i at which left op right is true. The
// vectors order alike. out is at least as long as labels, and is not labels.
func (c *Comparer) Select(op types.CompareOp, left, right *Vector, labels, out []int32) []int32 {
	if left.constant {
		op, left, right = op.Flipped(), right, left
	}
	left.Flatten()
	right.Flatten()
	if left.Nulls == nil && right.Nulls == nil {
		return c.selectValues(op, left, right, labels, out)
	}
	all := AllRows(len(labels))
	held := c.selectValues(op, left, right, all, sized(&c.positions, len(labels)))
	if !op.Strict() {
		return selectWithNulls(op, left, right, held, labels, out)
	}
	return gather(&out, labels, SelectNotNull([]*Vector{left, right}, held, &c.positions))
}

// selectWithNulls finishes IS [NOT] DISTINCT FROM, given the rows at which it holds for the values.
func selectWithNulls(op types.CompareOp, left, right *Vector, held, labels, out []int32) []int32 {
	n := 0
	for i, label := range labels {
		holds := len(held) > 0 && int(held[0]) == i
		held = held[Bit(holds):]
		if leftNull, rightNull := left.IsNull(i), right.IsNull(i); leftNull || rightNull {
			holds = op.Holds(Bit(leftNull != rightNull))
		}
		out[n] = label
		n += Bit(holds)
	}
	return out[:n]
}

// selectValues is Select with an undefined outcome for the rows that have a NULL.
func (c *Comparer) selectValues(op types.CompareOp, left, right *Vector, labels, out []int32) []int32 {
	if len(labels) == 0 {
		return out[:0]
	}
	if right.constant && left.Type.Rep == types.RepNumeric && left.High == nil {
		if floor, exact, ok := right.Decimal(0).FloorAt(left.Scale); ok {
			return selectAgainstFloor(op, left.Words, floor, exact, labels, out)
		}
	}
	if a, b, ok := c.orderedWords(left, right); ok {
		if right.constant {
			return selectAgainstWord(op, a, b[0], labels, out)
		}
		return selectWords(op, a, b, labels, out)
	}
	if left.Type.Rep == types.RepBytes && !left.Type.HasKey() {
		return selectTexts(op, left, right, labels, out)
	}
	n := 0
	for i, label := range labels {
		out[n] = label
		n += Bit(!left.IsNull(i) && !right.IsNull(i) && op.Holds(left.Type.Compare(left.Value(i), right.Value(i))))
	}
	return out[:n]
}

// orderedWords returns integers that compare as the rows do, if there are such.
// It returns only one for a constant on the right.
func (c *Comparer) orderedWords(left, right *Vector) (a, b []int64, ok bool) {
	a, b = left.Words, right.Words
	if right.constant {
		b = b[:1]
	}
	switch {
	case left.Type.Rep == types.RepFloat:
		return orderFloats(&c.left, a), orderFloats(&c.right, b), true
	case !left.WordsOrder() || !right.WordsOrder():
		return nil, nil, false
	case left.Scale < right.Scale:
		a, ok = rescale(&c.left, a, right.Scale-left.Scale)
	case left.Scale > right.Scale:
		b, ok = rescale(&c.right, b, left.Scale-right.Scale)
	default:
		ok = true
	}
	return a, b, ok
}

// WordsOrder reports whether the rows of a flat vector order as their words do.
func (v *Vector) WordsOrder() bool {
	return v.Type.Rep == types.RepNumeric && v.High == nil || IsPlainInt(v.Type)
}

// IsPlainInt reports whether the values of a type are equal and ordered just as their words are.
func IsPlainInt(t *types.Type) bool { return t.Rep == types.RepInt && !t.HasKey() }

// OrderedWords returns an integer for each row of a flat vector that orders as
// the row does, or nil if its values need more than that. The caller must not change them.
func (v *Vector) OrderedWords(buffer *[]int64) []int64 {
	switch {
	case v.Type.Rep == types.RepFloat:
		return orderFloats(buffer, v.Words)
	case v.WordsOrder():
		return v.Words
	}
	return nil
}

func orderFloats(buffer *[]int64, words []int64) []int64 {
	ordered := sized(buffer, len(words))
	for i, word := range words {
		ordered[i] = orderFloat(word)
	}
	return ordered
}

// orderFloat maps the bits of a float to an integer in SQL's order, in which the
// two zeros are equal, and every NaN is one value above infinity.
func orderFloat(word int64) int64 {
	const infinity = 0x7FF << 52
	magnitude, sign := word&math.MaxInt64, word>>63
	if magnitude > infinity {
		return math.MaxInt64
	}
	return (magnitude ^ sign) - sign
}

// rescale multiplies coefficients by a power of ten, unless one might overflow.
func rescale(buffer *[]int64, words []int64, digits int64) ([]int64, bool) {
	const maxDigits = 18
	if digits > maxDigits {
		return nil, false
	}
	factor := int64(math.Pow10(int(digits)))
	scaled, magnitudes := sized(buffer, len(words)), int64(0)
	for i, word := range words {
		scaled[i] = word * factor
		magnitudes |= word ^ word>>63
	}
	return scaled, bits.Len64(uint64(magnitudes))+bits.Len64(uint64(factor)) < 64
}

// selectAgainstFloor compares words with a number that, unless it is exact, lies between floor and the next integer.
func selectAgainstFloor(op types.CompareOp, words []int64, floor int64, exact bool, labels, out []int32) []int32 {
	switch below, above := op.Holds(-1), op.Holds(1); {
	case exact:
	case below && above:
		return out[:copy(out, labels)]
	case below:
		op = types.LessOrEqual
	case above:
		op = types.Greater
	default:
		return out[:0]
	}
	return selectAgainstWord(op, words, floor, labels, out)
}

func selectAgainstWord(op types.CompareOp, words []int64, word int64, labels, out []int32) []int32 {
	low, high := word, word
	switch op {
	case types.Equal, types.NotDistinct:
	case types.NotEqual, types.Distinct:
		low, high = word+1, word-1
	case types.LessOrEqual:
		low = math.MinInt64
	case types.GreaterOrEqual:
		high = math.MaxInt64
	case types.Less:
		if word == math.MinInt64 {
			return out[:0]
		}
		low, high = math.MinInt64, word-1
	case types.Greater:
		if word == math.MaxInt64 {
			return out[:0]
		}
		low, high = word+1, math.MaxInt64
	}
	return selectRange(words, low, high, labels, out)
}

func selectWords(op types.CompareOp, a, b []int64, labels, out []int32) []int32 {
	if op == types.Greater || op == types.LessOrEqual {
		op, a, b = op.Flipped(), b, a
	}
	a, b = a[:len(labels)], b[:len(labels)]
	onEqual, n := Bit(op.Holds(0)), 0
	if op == types.Less || op == types.GreaterOrEqual {
		for i, label := range labels {
			out[n] = label
			n += Bit(a[i] < b[i]) ^ onEqual
		}
		return out[:n]
	}
	for i, label := range labels {
		out[n] = label
		n += Bit(a[i] != b[i]) ^ onEqual
	}
	return out[:n]
}

func selectTexts(op types.CompareOp, left, right *Vector, labels, out []int32) []int32 {
	outcomes, n := [3]int{Bit(op.Holds(-1)), Bit(op.Holds(0)), Bit(op.Holds(1))}, 0
	if outcomes[0] == outcomes[2] {
		// Equality is settled by the lengths, for most rows.
		for i, label := range labels {
			out[n] = label
			n += outcomes[Bit(left.Text(i) == right.Text(i))]
		}
		return out[:n]
	}
	for i, label := range labels {
		out[n] = label
		n += outcomes[1+strings.Compare(left.Text(i), right.Text(i))]
	}
	return out[:n]
}

// MarkDistinct sets differs[i] where row aRows[i] of a is distinct from row
// bRows[i] of b, and leaves the other flags alone. Both vectors are flat.
func MarkDistinct(a *Vector, aRows []int32, b *Vector, bRows []int32, differs []bool) {
	bRows, differs = bRows[:len(aRows)], differs[:len(aRows)]
	switch {
	case a.WordsOrder() && b.WordsOrder() && a.Scale == b.Scale:
		markDistinctWords(a, aRows, b, bRows, differs)
	case a.Type.Rep == types.RepBytes && !a.Type.HasKey() && a.Nulls == nil && b.Nulls == nil:
		for i, row := range aRows {
			if a.Text(int(row)) != b.Text(int(bRows[i])) {
				differs[i] = true
			}
		}
	case a.Type.Rep == types.RepFloat:
		for i, row := range aRows {
			null, x, y := a.IsNull(int(row)), a.Words[row], b.Words[bRows[i]]
			if null != b.IsNull(int(bRows[i])) || x != y && !null && orderFloat(x) != orderFloat(y) {
				differs[i] = true
			}
		}
	default:
		for i, row := range aRows {
			x, y := a.Value(int(row)), b.Value(int(bRows[i]))
			if x != y && (x.Null || y.Null || a.Type.Compare(x, y) != 0) {
				differs[i] = true
			}
		}
	}
}

func markDistinctWords(a *Vector, aRows []int32, b *Vector, bRows []int32, differs []bool) {
	aWords, bWords := a.Words, b.Words
	if a.Nulls == nil && b.Nulls == nil {
		for i, row := range aRows {
			if aWords[row] != bWords[bRows[i]] {
				differs[i] = true
			}
		}
		return
	}
	for i, row := range aRows {
		null := a.IsNull(int(row))
		if null != b.IsNull(int(bRows[i])) || !null && aWords[row] != bWords[bRows[i]] {
			differs[i] = true
		}
	}
}
