package plan

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/function"
)

// AccessPath is the index through which a Scan reaches its rows. The Filter directly above keeps all its terms, and
// the index serves those that IndexTerms names. So a path changes the order of the rows, and never which they are,
// but for IndexOrder.Limit and Lists.
type AccessPath struct {
	// SortKey is in the column IDs of the Scan's table, even if that is partitioned.
	catalog.SortKey
	// Clustered says that the table is kept in this order, so the rows that the index finds lie side by side.
	Clustered bool
	// Order is nil where the index only finds the rows. They then come as from a plain scan.
	Order *IndexOrder
}

// IndexOrder is an order in which an index gives rows. It holds across the partitions of a table too.
type IndexOrder struct {
	// Series is the number of leading columns whose values make a series. It takes in any that follow them and are
	// fixed by the filter. Series come in ascending order with NULLs last, and each is read by one core.
	Series int
	// SeriesDescending reverses the order of the series, for a mixed one such as (priority DESC, id).
	SeriesDescending bool
	// Descending applies to the other columns, and to the order of insertion, which breaks ties.
	Descending bool
	// NullsFirst places the NULLs of the first column after Series. In later ones they are the greatest values.
	NullsFirst bool
	// Limit, unless 0, lets the scan leave out all but so many of the rows of each series that pass the filter.
	Limit int64
	// Lists, with a Limit of 1, says that the series are wanted only to be searched. So the scan may add some that have
	// no row that passes.
	Lists bool
	// Patience, unless 0, is the work, in rows sought one by one, after which the executor gives up on the index and
	// sorts the table. So a LIMIT that is not met as early as expected costs little more than without an index.
	Patience int64
}

// Direction returns how the rows are ordered by the index's column at a position.
func (o *IndexOrder) Direction(position int) function.Direction {
	switch {
	case position < o.Series:
		return function.Direction{Descending: o.SeriesDescending, NullsFirst: o.SeriesDescending}
	case position == o.Series:
		return function.Direction{Descending: o.Descending, NullsFirst: o.NullsFirst}
	}
	return function.Direction{Descending: o.Descending, NullsFirst: o.Descending}
}

// IndexTerms divides the terms of a scan's filter into those by which an index finds rows, and the rest.
// The first are on its leading columns, up to the first that they do not hold to a list of values.
func IndexTerms(n *Scan, key []catalog.ColumnID, terms []Expr) (served, rest []Expr) {
	rest = terms
	for _, id := range key {
		var others []Expr
		isListed := false
		for _, term := range rest {
			if simple, column, ok := n.StoredTerm(term); ok && column == id && simple.narrows() {
				served, isListed = append(served, term), isListed || simple.lists()
			} else {
				others = append(others, term)
			}
		}
		if rest = others; !isListed {
			break
		}
	}
	return served, rest
}

// IndexTerms divides the terms of a scan's filter into those that its path serves, and the rest.
// An ordered path searches each series, so it serves those on the column after them too.
func (n *Scan) IndexTerms(terms []Expr) (served, rest []Expr) {
	if n.Path == nil {
		return nil, terms
	}
	if served, rest = IndexTerms(n, n.Path.Columns, terms); n.Path.Order == nil {
		return served, rest
	}
	within, rest := IndexTerms(n, n.Path.Columns[n.Path.Order.Series:], rest)
	return append(served, within...), rest
}

// IsOrdered reports whether the rows come in the order of an index.
func (n *Scan) IsOrdered() bool { return n.Path != nil && n.Path.Order != nil }

// Fixes reports whether the terms of a scan's filter leave a column one value, which may be NULL.
func (n *Scan) Fixes(terms []Expr, id catalog.ColumnID) bool {
	return slices.ContainsFunc(terms, func(term Expr) bool {
		simple, column, ok := n.StoredTerm(term)
		return ok && column == id && simple.Fixes()
	})
}
