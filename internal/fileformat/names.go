package fileformat

import (
	"strconv"
	"strings"

	"qserver/internal/types"
)

// DistinctNames turns the names that a file has for its columns into those of a Table.
// An empty one becomes column1 and so on, by its position, and a repeated one gets _2, _3 and so on.
func DistinctNames(names []string) []string {
	distinct := make([]string, len(names))
	// next has each name that is taken, with the last number that was tried after it.
	next := make(map[string]int, len(names))
	var repeated []int
	for i, name := range names {
		name = types.ClipName(strings.ReplaceAll(strings.ToValidUTF8(name, "\uFFFD"), "\x00", "\uFFFD"))
		if name == "" {
			name = "column" + strconv.Itoa(i+1)
		}
		distinct[i] = name
		if next[name] > 0 {
			repeated = append(repeated, i)
		}
		next[name] = 1
	}
	for _, i := range repeated {
		for name := distinct[i]; next[distinct[i]] > 0; {
			next[name]++
			suffix := "_" + strconv.Itoa(next[name])
			distinct[i] = strings.ToValidUTF8(name[:min(len(name), types.MaxNameBytes-len(suffix))], "") + suffix
		}
		next[distinct[i]] = 1
	}
	return distinct
}
