package plan

import (
	"slices"

	"qserver/internal/function"
)

// Properties are what is known of the rows that one run of a node puts out. They are derived from the node and its
// inputs whenever they are asked for, so no rewrite can leave them stale. The zero value knows nothing.
//
// "Equal" is meant as a sort means it: NULLs are equal, and so are 1.0 and 1.00. The columns that are named need not
// all be put out: rows that were sorted by a column stay so when a projection drops it.
type Properties struct {
	// Order is what the rows are sorted by. Each Value is a column.
	Order []SortKey
	// Fixed are the columns that are equal in all rows.
	Fixed []*Column
	// Keys are sets of columns in which no two rows are equal.
	Keys [][]*Column
	// Series, unless nil, are columns such that the rows that are equal in them lie in one morsel.
	Series []*Column
}

// deriver is a node that knows something of its rows. Of any other, nothing is known.
type deriver interface{ properties() Properties }

// PropertiesOf derives the properties of a node's rows.
func PropertiesOf(n Node) Properties {
	if n, ok := n.(deriver); ok {
		return n.properties()
	}
	return Properties{}
}

// IsSortedBy reports whether a stable sort by the keys would leave the rows as they are.
func (p Properties) IsSortedBy(keys []SortKey) bool {
	settled, order := slices.Clip(p.Fixed), p.Order
	for _, key := range keys {
		column, ok := Bare(key.Value).(*Column)
		if !ok {
			return false
		}
		if slices.Contains(settled, column) || p.AreUnique(settled) {
			continue
		}
		for len(order) > 0 && slices.Contains(settled, order[0].Value.(*Column)) {
			order = order[1:]
		}
		if len(order) == 0 || order[0] != (SortKey{Value: column, Direction: key.Direction}) {
			return false
		}
		settled = append(settled, column)
	}
	return true
}

// AreUnique reports whether no two rows are equal in some columns.
func (p Properties) AreUnique(columns []*Column) bool {
	return slices.ContainsFunc(p.Keys, func(key []*Column) bool { return p.follow(key, columns) })
}

// KeepsTogether reports whether the rows that are equal in some expressions lie in one morsel.
func (p Properties) KeepsTogether(keys []Expr) bool {
	var columns []*Column
	for _, key := range keys {
		if column, ok := Bare(key).(*Column); ok {
			columns = append(columns, column)
		}
	}
	return p.Series != nil && p.follow(p.Series, columns)
}

// follow reports whether rows that are equal in the given columns are equal in the others.
func (p Properties) follow(others, given []*Column) bool {
	return !slices.ContainsFunc(others, func(c *Column) bool {
		return !slices.Contains(given, c) && !slices.Contains(p.Fixed, c)
	})
}

// renamed gives each column the name under which some assignments copy it.
func (p Properties) renamed(assignments []Assignment) Properties {
	rename := func(column *Column) *Column {
		copied := column
		for _, a := range assignments {
			if a.Column == column {
				return column
			}
			if copied == column && Bare(a.Value) == Expr(column) {
				copied = a.Column
			}
		}
		return copied
	}
	renameAll := func(columns []*Column) []*Column { return mapSlice(columns, rename) }
	return Properties{
		Order: mapSlice(p.Order, func(key SortKey) SortKey {
			return SortKey{Value: rename(key.Value.(*Column)), Direction: key.Direction}
		}),
		Fixed: renameAll(p.Fixed), Keys: mapSlice(p.Keys, renameAll), Series: renameAll(p.Series),
	}
}

// sorted returns the properties of the same rows after a sort.
func (p Properties) sorted(keys []SortKey) Properties {
	p.Order, p.Series = nil, nil
	for _, key := range keys {
		column, ok := Bare(key.Value).(*Column)
		if !ok {
			break
		}
		p.Order = append(p.Order, SortKey{Value: column, Direction: key.Direction})
	}
	return p
}

// fixedBy returns the columns of a node that a condition fixes.
func fixedBy(n Node, condition Expr) (fixed []*Column) {
	for _, term := range Conjuncts(condition) {
		if simple, ok := SimpleTermOf(n, term); ok && simple.Fixes() && VolatilityOf(term) != function.Volatile {
			fixed = append(fixed, simple.Column)
		}
	}
	return fixed
}
