// Package lists has the operations on slices that the standard library lacks.
package lists

import "slices"

// Map converts each item, in order. The result is never nil.
func Map[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// MapOrFail is Map that stops at the first error.
func MapOrFail[From, To any](items []From, convert func(From) (To, error)) ([]To, error) {
	converted := make([]To, len(items))
	for i, item := range items {
		var err error
		if converted[i], err = convert(item); err != nil {
			return nil, err
		}
	}
	return converted, nil
}

// Gather returns the items at the indexes.
func Gather[T any, Index int | int32](items []T, indexes []Index) []T {
	gathered := make([]T, len(indexes))
	for i, index := range indexes {
		gathered[i] = items[index]
	}
	return gathered
}

// Without is slices.DeleteFunc on a copy.
func Without[S ~[]T, T any](items S, unwanted func(T) bool) S {
	return slices.DeleteFunc(slices.Clone(items), unwanted)
}

// Filter returns the items that are wanted, or nil if none is.
func Filter[T any](items []T, wanted func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Indexes returns the numbers from 0 to count-1.
func Indexes(count int) []int {
	indexes := make([]int, count)
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}
