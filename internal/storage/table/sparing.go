package table

// Sparing returns limits by which a segment DeservesFile from 2 KB on, where a file begins to spare memory.
func (l Limits) Sparing() Limits {
	l.Bytes = min(l.Bytes, 256<<10)
	return l
}
