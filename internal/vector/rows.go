package vector

// A row list names some rows of a batch, in ascending order. The loops that
// make one store every candidate and advance by the outcome of the test, so
// they have no branch to mispredict. Each writes to a buffer at least as long
// as its input, which may be the input itself, and returns the part it filled.

var allRows = Sequence(BatchRows)

// AllRows returns the list of the first n rows. The caller must not change it.
func AllRows(n int) []int32 {
	if n <= len(allRows) {
		return allRows[:n:n]
	}
	return Sequence(n)
}

// Sequence returns a new list of the first n rows.
func Sequence(n int) []int32 {
	rows := make([]int32, n)
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}

// Sized returns n elements of a reused buffer, with undefined values.
func Sized[T any](buffer *[]T, n int) []T { return sized(buffer, n) }

// Gather returns the given elements of src, in a reused buffer.
func Gather[T any](buffer *[]T, src []T, rows []int32) []T { return gather(buffer, src, rows) }

// Bit returns 1 for true and 0 for false, without a branch.
func Bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// SelectFlagged returns the rows for which flags[row] is want.
func SelectFlagged(flags []bool, want bool, rows, out []int32) []int32 {
	n := 0
	for _, row := range rows {
		out[n] = row
		n += Bit(flags[row] == want)
	}
	return out[:n]
}

// SelectNotNull returns the rows at which none of the flat vectors is NULL.
// That is rows itself if they have no NULLs.
func SelectNotNull(vectors []*Vector, rows []int32, buffer *[]int32) []int32 {
	for _, v := range vectors {
		if v.Nulls != nil {
			rows = SelectFlagged(v.Nulls, false, rows, sized(buffer, len(rows)))
		}
	}
	return rows
}

// Subtract returns the rows that are not in removed, which is a part of them.
func Subtract(rows, removed, out []int32) []int32 {
	switch {
	case len(removed) == len(rows):
		return out[:0]
	case len(removed) == 0:
		return out[:copy(out, rows)]
	}
	var ofBatch [BatchRows]bool
	flags := ofBatch[:]
	if last := rows[len(rows)-1]; last >= BatchRows {
		flags = make([]bool, last+1)
	}
	for _, row := range removed {
		flags[row] = true
	}
	return SelectFlagged(flags, false, rows, out)
}

// The functions below test every row of their vectors, and return labels[i] for
// each row i that passes. The labels say where those rows are in a larger batch.

// SelectNulls returns the rows that are NULL, or those that are not.
func SelectNulls(v *Vector, want bool, labels, out []int32) []int32 {
	if v.pending && v.base.Nulls == nil || v.Flatten().Nulls == nil {
		if want {
			return out[:0]
		}
		return out[:copy(out, labels)]
	}
	n := 0
	for i, null := range v.Nulls[:len(labels)] {
		out[n] = labels[i]
		n += Bit(null == want)
	}
	return out[:n]
}

// SelectBool returns the rows of a boolean vector that are want, and not NULL.
func SelectBool(v *Vector, want bool, labels, out []int32) []int32 {
	word, n := int64(Bit(want)), 0
	switch {
	case v.pending && v.base.Nulls == nil:
		words := v.base.Words
		for i, row := range v.index[:len(labels)] {
			out[n] = labels[i]
			n += Bit(words[row] == word)
		}
	case v.Flatten().Nulls == nil:
		return selectRange(v.Words, word, word, labels, out)
	default:
		nulls := v.Nulls[:len(labels)]
		for i, value := range v.Words[:len(labels)] {
			out[n] = labels[i]
			n += Bit(value == word) &^ Bit(nulls[i])
		}
	}
	return out[:n]
}

// selectRange returns the words from low up to high. The range may wrap around.
func selectRange(words []int64, low, high int64, labels, out []int32) []int32 {
	width, n := uint64(high-low), 0
	for i, word := range words[:len(labels)] {
		out[n] = labels[i]
		n += Bit(uint64(word-low) <= width)
	}
	return out[:n]
}
