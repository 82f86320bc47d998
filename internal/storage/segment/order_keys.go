package segment

import (
	"encoding/binary"
	"math"
	"slices"

	"qserver/internal/storage/encoding"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// orderKeys returns an integer for each of some rows of a flat vector, by which blocks are skipped:
// a float's rank, a string's first eight bytes, or else the word. It may use room.
func orderKeys(v *vector.Vector, start, end int, room *[]int64) []int64 {
	if v.Type.Rep != types.RepFloat && v.Type.Rep != types.RepBytes {
		return v.Words[start:end]
	}
	*room = slices.Grow((*room)[:0], end-start)
	keys := (*room)[:end-start]
	if v.Type.Rep == types.RepFloat {
		for i, word := range v.Words[start:end] {
			keys[i] = floatKey(word)
		}
		return keys
	}
	for i := range keys {
		keys[i] = textKey(textOf(v, start+i))
	}
	return keys
}

// floatKey orders floats as SQL does: the zeros are equal, and so are the NaNs, which come last.
func floatKey(word int64) int64 {
	const infinity = 0x7ff << 52
	magnitude, sign := word&math.MaxInt64, word>>63
	if magnitude > infinity {
		return infinity + 1
	}
	return magnitude ^ sign - sign
}

func textKey(text string) int64 {
	if len(text) >= 8 {
		return int64(binary.BigEndian.Uint64([]byte(text[:8])) ^ 1<<63)
	}
	var prefix uint64
	for i := range len(text) {
		prefix |= uint64(text[i]) << (56 - 8*i)
	}
	return int64(prefix ^ 1<<63)
}

// boundsOf returns the least and greatest of the words that are not NULL. With none, low > high.
func boundsOf(words []int64, nulls []bool) (low, high int64) {
	if nulls == nil && len(words) > 0 {
		return encoding.Bounds(words)
	}
	low, high = math.MaxInt64, math.MinInt64
	for i, word := range words {
		if !nulls[i] {
			low, high = min(low, word), max(high, word)
		}
	}
	return low, high
}

func floatOfKey(key int64) types.Value {
	if key < 0 {
		return types.Value{Word: -key | math.MinInt64}
	}
	return types.Value{Word: key}
}
