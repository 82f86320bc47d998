package segment

import (
	"qserver/internal/vector"
	"qserver/internal/vector/radix"
)

// SortOrder returns the rows of some flat vectors in the order of every index: ascending, with NULLs last.
// Ties keep their order.
func SortOrder(keys []*vector.Vector) []int32 {
	return radix.Order(keys, make([]radix.Direction, len(keys)), keys[0].Len(), vector.Serially)
}
