package generate

import (
	"fmt"
	"slices"

	"qserver/internal/lists"
)

func (c *composer) grouped(s *source, depth int) string {
	c.picksAmongEquals = true
	clauses, columns := c.clauses(s.part(), depth)
	hasSets := s.below(5) > 2
	if hasSets {
		// PostgreSQL 17 mixes up the keys of grouping sets when they turn out to be one expression. OFFSET hides that
		// from it.
		input := aliased("(select "+c.listOver(s.part(), columns)+clauses+" offset 0)", c.alias(), c.columns)
		clauses, columns = " from "+input.sql, input.qualified
	}
	var keys scope = subset(s, 0, 3, columns)
	if !hasSets && s.oneIn(3) {
		keys = append(keys, column{columns.scalar(s.part(), exact, 1), exact})
	}
	output := func(s *source, wanted *domain) string {
		switch form := s.below(8); {
		case form < 4 && len(keys.of(wanted)) > 0:
			return keys.scalar(s.part(), wanted, pick(s, 0, 0, 0, 1))
		case form == 4 && wanted == exact && len(keys) > 0:
			return "grouping(" + commas(lists.Map(subset(s, 1, 2, keys), column.String)) + ")"
		}
		return columns.aggregate(s.part(), wanted)
	}
	sql := "select " + c.list(s.part(), output) + clauses
	if names := lists.Map(keys, column.String); hasSets {
		sql += " group by " + groupingSets(s.part(), names)
	} else if len(names) > 0 {
		sql += " group by " + commas(names)
	}
	if s.oneIn(3) {
		sql += " having " + slices.Concat(scope{{columns.aggregate(s.part(), exact), exact}},
			keys).predicate(s.part(), 1)
	}
	return sql
}

func groupingSets(s *source, keys []string) string {
	if len(keys) == 0 {
		return pick(s, "()", "grouping sets ((), ())")
	}
	switch s.below(4) {
	case 1:
		return "cube (" + commas(keys) + ")"
	case 2:
		sets := repeat(s, 1, 2, func(s *source) string { return "(" + commas(subset(s, 0, 2, keys)) + ")" })
		return fmt.Sprintf("%sgrouping sets ((%s), %s)", pick(s, "", "distinct "), commas(keys), commas(sets))
	case 3:
		return fmt.Sprintf("%s, rollup (%s)", keys[0], commas(keys))
	}
	return "rollup (" + commas(keys) + ")"
}

// aggregate makes an expression with one aggregate call, whose value does not depend on the order of its rows.
func (columns scope) aggregate(s *source, wanted *domain) string {
	value, distinct, filter := columns.scalar(s.part(), wanted, pick(s, 0, 0, 1)),
		pick(s, "", "", "distinct "), columns.filter(s.part())
	switch form := s.below(12); {
	case form == 8:
		return fmt.Sprintf("(array_agg(%s order by %s%s, %[1]s)%[4]s)[%d]",
			value, pick(s, columns...), direction(s), filter, 1+s.below(2))
	case form == 9:
		return fmt.Sprintf("(array_agg(distinct %s order by %[1]s%s)%s)[%d]", value, direction(s), filter, 1+s.below(2))
	case form == 10:
		return fmt.Sprintf("%s within group (order by %s%s)%s",
			pick(s, "percentile_disc(0.5)", "mode()"), value, direction(s), filter)
	case form == 11 && wanted == exact:
		// The sign keeps the number short, and the same for values that are equal.
		return fmt.Sprintf("left(string_agg((sign(%s::numeric) + 1)::int::text, '' order by %s, %[1]s)%[3]s, 3)::int",
			value, pick(s, columns...), filter)
	}
	return columns.plainAggregate(s.part(), wanted, value, distinct, filter)
}

func (columns scope) filter(s *source) string {
	if s.oneIn(4) {
		return " filter (where " + columns.predicate(s.part(), s.below(2)) + ")"
	}
	return ""
}

// plainAggregate makes a call that can also stand over a window, which the suffix then gives.
func (columns scope) plainAggregate(s *source, wanted *domain, value, distinct, suffix string) string {
	if wanted != exact {
		return fmt.Sprintf("%s(%s%s)%s", pick(s, "min", "max"), distinct, value, suffix)
	}
	switch s.below(9) {
	case 0:
		return "count(*)" + suffix
	case 1, 2:
		return fmt.Sprintf("count(%s%s)%s", distinct, pick(s, columns...), suffix)
	case 3:
		// How many digits a quotient has depends on which of two equal values went into it.
		return fmt.Sprintf("round(%s(%s%s)%s, 3)",
			pick(s, "avg", "avg", "var_pop", "stddev_samp"), distinct, value, suffix)
	case 4:
		return fmt.Sprintf("(%s(%s)%s)::int", pick(s, "bool_and", "bool_or"), columns.predicate(s.part(), 0), suffix)
	}
	return fmt.Sprintf("%s(%s%s)%s", pick(s, "sum", "sum", "min", "max"), distinct, value, suffix)
}
