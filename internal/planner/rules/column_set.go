package rules

import (
	"slices"

	"qserver/internal/plan"
)

// columnSet has a bit for each column, by ID.
type columnSet []uint64

func setOf(columns ...*plan.Column) columnSet {
	var set columnSet
	set.add(columns...)
	return set
}

// outputOf returns the columns that n puts out.
func outputOf(n plan.Node) columnSet { return setOf(n.Columns()...) }

func (s *columnSet) add(columns ...*plan.Column) {
	for _, column := range columns {
		word := int(column.ID / 64)
		if word >= len(*s) {
			*s = append(*s, make(columnSet, word+1-len(*s))...)
		}
		(*s)[word] |= 1 << (column.ID % 64)
	}
}

func (s columnSet) has(column *plan.Column) bool {
	word := int(column.ID / 64)
	return word < len(s) && s[word]&(1<<(column.ID%64)) != 0
}

func (s columnSet) hasAny(columns []*plan.Column) bool { return slices.ContainsFunc(columns, s.has) }

// isReadBy reports whether e reads a column of the set.
func (s columnSet) isReadBy(e plan.Expr) bool { return s.hasAny(plan.FreeColumns(e)) }

// among returns those of the columns that are in the set.
func (s columnSet) among(columns []*plan.Column) []*plan.Column { return keep(columns, s.has) }

// keep returns the items that are wanted, in a new slice.
func keep[T any](items []T, wanted func(T) bool) []T {
	kept := make([]T, 0, len(items))
	for _, item := range items {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// partition divides items into those that are wanted and the rest.
func partition[T any](items []T, wanted func(T) bool) (kept, rest []T) {
	for _, item := range items {
		if wanted(item) {
			kept = append(kept, item)
		} else {
			rest = append(rest, item)
		}
	}
	return kept, rest
}

func mapEach[T, R any](items []T, f func(T) R) []R {
	mapped := make([]R, len(items))
	for i, item := range items {
		mapped[i] = f(item)
	}
	return mapped
}
