package generate

import (
	"fmt"

	"qserver/internal/lists"
)

// domain is a set of types that compare with each other, and values that they
// all accept. It has few values, so that joins and filters find matches. The
// first three ascend.
type domain struct {
	types  []string
	values []string
}

var (
	numbers = &domain{
		types:  []string{"int", "bigint", "smallint", "numeric", "numeric(4, 2)", "numeric(4, 1)", "float8", "float4"},
		values: []string{"1", "2", "3", "0", "1.0", "2.5"},
	}
	texts = &domain{
		types:  []string{"text", "varchar", "varchar(3)"},
		values: []string{"'a'", "'ab'", "'b'", "''"}, // sorted alike in every locale
	}
	instants = &domain{
		types:  []string{"date", "timestamp", "timestamptz"},
		values: []string{"'1999-12-31'", "'2024-01-01'", "'2024-01-02'", "'2024-01-01 12:00'"},
	}
)

func (d *domain) valueOrNull(s *source) string {
	if s.oneIn(5) {
		return "null"
	}
	return pick(s, d.values...)
}

// column is a way to name a column, and what it holds.
type column struct {
	name   string
	domain *domain
}

func (c column) String() string { return c.name }

// scope is the columns that an expression may use. It is never empty.
type scope []column

func (columns scope) of(wanted *domain) scope {
	return lists.Filter(columns, func(c column) bool { return c.domain == wanted })
}

// scalar makes an expression over one or more columns, all of one domain. Many
// of its forms swallow a NULL, which is where rewrites of outer joins go wrong.
func (columns scope) scalar(s *source, wanted *domain, depth int) string {
	base := pick(s, columns.of(wanted)...).name
	if depth == 0 {
		return base
	}
	switch s.below(10) {
	case 5, 6:
		return fmt.Sprintf("coalesce(%s, %s)", base, columns.operand(s.part(), wanted, depth-1))
	case 7:
		return fmt.Sprintf("case when %s then %s%s end", columns.predicate(s.part(), depth-1), base,
			pick(s, "", " else "+columns.operand(s.part(), wanted, depth-1)))
	case 8:
		return fmt.Sprintf("%s(%s, %s)", pick(s, "nullif", "greatest", "least"),
			base, columns.operand(s.part(), wanted, depth-1))
	case 9:
		if wanted == numbers || wanted == exact {
			return fmt.Sprintf("(%s %s 1)", base, pick(s, "+", "-", "*"))
		}
	}
	return base
}

func (columns scope) operand(s *source, wanted *domain, depth int) string {
	if s.oneIn(2) {
		return columns.scalar(s.part(), wanted, depth)
	}
	return pick(s, wanted.values...)
}

func (columns scope) predicate(s *source, depth int) string {
	inner := func() string { return columns.predicate(s.part(), depth-1) }
	if depth > 0 {
		switch s.below(8) {
		case 2:
			return columns.nullTest(s.part())
		case 3:
			return fmt.Sprintf("not (%s)", inner())
		case 4:
			return fmt.Sprintf("(%s and %s)", inner(), inner())
		case 5, 6:
			return fmt.Sprintf("(%s or %s)", inner(), inner())
		case 7:
			return fmt.Sprintf("(%s) is %s", inner(),
				pick(s, "true", "not true", "false", "not false", "unknown", "not null"))
		}
	}
	return columns.comparison(s.part(), min(depth, 1))
}

// nullTest hides a test for NULL under some negations, whose sign null rejection has to follow.
func (columns scope) nullTest(s *source) string {
	test := pick(s, columns...).name + pick(s, " is null", " is not null")
	for range 1 + s.below(3) {
		test = "not (" + test + ")"
	}
	return test
}

func (columns scope) comparison(s *source, depth int) string {
	kind := pick(s, columns...).domain
	left := columns.scalar(s.part(), kind, depth)
	operand := func() string { return columns.operand(s.part(), kind, depth) }
	switch not := pick(s, "", "not "); s.below(8) {
	case 0, 1:
		return fmt.Sprintf("%s is %snull", left, not)
	case 2:
		return fmt.Sprintf("%s is %sdistinct from %s", left, not, operand())
	case 3:
		return fmt.Sprintf("%s %sin (%s)", left, not, commas(repeat(s, 1, 3, kind.valueOrNull)))
	case 4:
		return fmt.Sprintf("%s %sbetween %s and %s", left, not, operand(), operand())
	}
	return fmt.Sprintf("%s %s %s", left, pick(s, "=", "<>", "<", "<=", ">", ">="), operand())
}

// where makes a WHERE clause, or none.
func (columns scope) where(s *source) string {
	if s.below(3) == 0 {
		return ""
	}
	return " where " + columns.predicate(s.part(), 2)
}
