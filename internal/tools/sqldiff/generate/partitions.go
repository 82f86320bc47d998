package generate

import (
	"fmt"
	"slices"

	"qserver/internal/lists"
	"qserver/internal/tools/sqldiff"
)

func neverPartitioned(*source) bool       { return false }
func sometimesPartitioned(s *source) bool { return s.oneIn(4) }
func alwaysPartitioned(*source) bool      { return true }

// createPartitioned makes an empty table that is partitioned by some of the keys, and has a place for every row.
func (t table) createPartitioned(s *source, definitions []string, keys scope) sqldiff.Script {
	// PostgreSQL 17 can prune a default partition that holds matching rows. qserver prunes whatever this setting is.
	script := statements("set enable_partition_pruning = off")
	return append(script,
		partitioned(s, t.name, fmt.Sprintf("create table %s (%s)", t.name, commas(definitions)), keys, 1)...)
}

// partitioned finishes the statement that creates a table, and adds its partitions, to so many more levels.
func partitioned(s *source, name, create string, keys scope, depth int) sqldiff.Script {
	scheme, bounds := partitionScheme(s.part(), keys)
	script := statements(create + " partition by " + scheme)
	for i, bound := range bounds {
		child := fmt.Sprint(name, "_", i)
		create := fmt.Sprintf("create table %s partition of %s %s", child, name, bound)
		if depth > 0 && s.oneIn(8) {
			script = append(script, partitioned(s.part(), child, create, keys, depth-1)...)
		} else {
			script = append(script, statements(create)...)
		}
	}
	return script
}

func partitionScheme(s *source, keys scope) (scheme string, bounds []string) {
	key := pick(s, keys...)
	low, middle, high := key.domain.values[0], key.domain.values[1], key.domain.values[2]
	var choices []string
	// PostgreSQL 17 prunes wrongly when a key has one column twice.
	others := lists.Filter(keys, func(other column) bool { return other != key })
	switch form := s.below(6); {
	case form < 2:
		scheme = "list (" + key.name + ")"
		choices = []string{
			"in (" + low + pick(s, "", ", "+high) + ")",
			pick(s, "in ("+middle+")", "in (null)", "in ("+middle+", null)"),
		}
	case form < 4 || form == 4 && len(others) == 0:
		scheme = "range (" + key.name + ")"
		choices = ranges(pick(s, "minvalue", low), middle, high, "maxvalue")
	case form == 4:
		second := pick(s, others...)
		scheme = "range (" + key.name + ", " + second.name + ")"
		choices = ranges("minvalue, minvalue", low+", "+second.domain.values[1],
			middle+", "+pick(s, "minvalue", second.domain.values[2]), high+", maxvalue")
	default:
		return "hash (" + key.name + ")", []string{
			"for values with (modulus 2, remainder 0)", "for values with (modulus 4, remainder 1)",
			"for values with (modulus 4, remainder 3)",
		}
	}
	bounds = lists.Map(subset(s, 1, 3, choices), func(bound string) string { return "for values " + bound })
	return scheme, slices.Insert(bounds, s.below(len(bounds)+1), "default")
}

func ranges(edges ...string) (bounds []string) {
	for i := 1; i < len(edges); i++ {
		bounds = append(bounds, fmt.Sprintf("from (%s) to (%s)", edges[i-1], edges[i]))
	}
	return bounds
}
