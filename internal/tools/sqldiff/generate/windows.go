package generate

import (
	"fmt"

	"qserver/internal/lists"
)

// windowed has at most one window that tells tied rows apart, named w. Its order
// is total, so however it sorts equal rows, the same rows come out.
func (c *composer) windowed(s *source, depth int) string {
	input, columns := c.input(s.part(), depth), c.columns
	list := c.list(s.part(), func(s *source, wanted *domain) string {
		switch s.below(5) {
		case 2, 3:
			return columns.overRows(s.part(), wanted)
		case 4:
			return columns.overPeers(s.part(), wanted)
		}
		return columns.scalar(s.part(), wanted, 0)
	})
	where := ""
	if s.oneIn(4) {
		where = columns.where(s.part())
	}
	return fmt.Sprintf("select %s from %s%s window w as (%sorder by %s%s)", list, input.sql, where,
		columns.partitionBy(s.part()), commas(c.totalOrder(s.part())), frame(s.part(), "rows", true))
}

func (columns scope) partitionBy(s *source) string {
	if keys := subset(s, 0, pick(s, 1, 1, 2), columns); len(keys) > 0 {
		return "partition by " + commas(lists.Map(keys, column.String)) + " "
	}
	return ""
}

func (columns scope) overRows(s *source, wanted *domain) string {
	value := columns.scalar(s.part(), wanted, pick(s, 0, 0, 1))
	switch form := s.below(8); {
	case form == 0 && wanted == exact:
		return pick(s, "row_number()", "row_number()", "ntile(3)") + " over w"
	case form == 1 || form == 2:
		return fmt.Sprintf("%s(%s%s) over w", pick(s, "lag", "lead"), value,
			pick(s, "", ", 2", ", -1", ", 0", ", 1, "+pick(s, columns.of(wanted)...).name))
	case form == 3 || form == 4:
		return fmt.Sprintf(pick(s, "first_value(%s)", "last_value(%s)", "nth_value(%s, 2)"), value) + " over w"
	}
	return columns.plainAggregate(s.part(), wanted, value, "", columns.filter(s.part())+" over w")
}

// overPeers makes a call over a window of its own, which treats tied rows alike.
func (columns scope) overPeers(s *source, wanted *domain) string {
	window, key := columns.partitionBy(s.part()), pick(s, columns...)
	if !s.oneIn(5) {
		unit := pick(s, "range", "groups")
		window += "order by " + key.name + direction(s) + frame(s.part(), unit, unit == "groups" || key.domain == exact)
	}
	over := " over (" + window + ")"
	if wanted == exact && s.oneIn(3) {
		return fmt.Sprintf(pick(s, "rank()%s", "dense_rank()%s",
			"(percent_rank()%s)::numeric(4, 3)", "(cume_dist()%s)::numeric(4, 3)"), over)
	}
	return columns.plainAggregate(s.part(), wanted,
		columns.scalar(s.part(), wanted, 0), "", columns.filter(s.part())+over)
}

// frame makes a frame clause, or none.
func frame(s *source, unit string, offsets bool) string {
	if s.below(3) == 0 {
		return ""
	}
	bounds := []string{"unbounded preceding", "current row", "unbounded following"}
	if offsets {
		bounds = []string{"unbounded preceding", "%d preceding", "current row", "%d following", "unbounded following"}
	}
	start := s.below(len(bounds) - 1)
	end := max(start, 1) + s.below(len(bounds)-max(start, 1))
	bound := func(index int) string {
		if offsets && index%2 == 1 {
			return fmt.Sprintf(bounds[index], pick(s, 1, 2, 0))
		}
		return bounds[index]
	}
	exclusions := []string{"", "", "", " exclude current row", " exclude group"}
	// PostgreSQL 17's first_value and its kin go wrong on EXCLUDE TIES if the frame lacks the current row.
	if current := len(bounds) / 2; unit != "rows" || start <= current && current <= end {
		exclusions = append(exclusions, " exclude ties")
	}
	return fmt.Sprintf(" %s between %s and %s%s", unit, bound(start), bound(end), pick(s, exclusions...))
}
